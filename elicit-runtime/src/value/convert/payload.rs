//! Finds what a variant holds inside the value of its enum, without copying it.

use std::borrow::Cow;

use serde_json::Value;

/// Where the payload of a variant is, in the value that names the variant.
pub(crate) enum Payload {
    /// The variant has none, or it was left out.
    Absent,
    /// The variant is untagged, so the value is its payload.
    Whole,
    /// The payload is under this key.
    Under(String),
    /// The payload is all of the object but this tag.
    Beside(&'static str),
}

impl Payload {
    /// Takes the payload out of `value`. One that is absent is `null`.
    ///
    /// Only a borrowed object that must lose its tag is copied. Its parts are owned from then on, so
    /// a walk down a tree copies each part once at most.
    pub(crate) fn take(self, value: Cow<'_, Value>) -> Cow<'_, Value> {
        match self {
            Self::Absent => Cow::Owned(Value::Null),
            Self::Whole => value,
            Self::Under(key) => match unquoted(value) {
                Cow::Borrowed(object) => Cow::Borrowed(&object[&key]),
                Cow::Owned(mut object) => {
                    Cow::Owned(object.get_mut(&key).map(Value::take).unwrap_or_default())
                }
            },
            Self::Beside(tag) => {
                let mut value = unquoted(value).into_owned();
                if let Value::Object(object) = &mut value {
                    object.shift_remove(tag);
                }
                Cow::Owned(value)
            }
        }
    }
}

/// Does what [`unquote`](super::unquote) does, to a value that may be owned.
pub(crate) fn unquoted(value: Cow<'_, Value>) -> Cow<'_, Value> {
    match super::unquote(&value) {
        Cow::Owned(parsed) => Cow::Owned(parsed),
        Cow::Borrowed(_) => value,
    }
}
