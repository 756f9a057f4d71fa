//! A made-up value that is put to a type's `Deserialize`, and what serde says of it.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::error::{Objection, ReadError};

/// JSON that borrows its parts, and in which an object may have a key twice.
pub(crate) enum Probe<'a> {
    Json(Cow<'a, Value>),
    List(Vec<Probe<'a>>),
    Object(Vec<(&'a str, Probe<'a>)>),
    /// Raises [`Objection::DoubleOption`] if it is read as an `Option<Option<T>>`.
    DoubleOption,
    /// Bytes that are no text, which even a `serde_json::Value` refuses.
    Bytes,
    /// As the value of a key, it leaves that key out.
    Absent,
}

impl<'a> Probe<'a> {
    pub(crate) const NULL: Self = Self::Json(Cow::Owned(Value::Null));

    /// A value that only a type such as `serde_json::Value` takes.
    pub(crate) fn nonsense() -> Self {
        json!([[-0.5, null, {}]]).into()
    }

    /// An object with one entry.
    pub(crate) fn entry(key: &'a str, value: impl Into<Self>) -> Self {
        Self::Object(vec![(key, value.into())])
    }
}

impl<'a> From<&'a Value> for Probe<'a> {
    fn from(value: &'a Value) -> Self {
        Self::Json(Cow::Borrowed(value))
    }
}

impl From<Value> for Probe<'_> {
    fn from(value: Value) -> Self {
        Self::Json(Cow::Owned(value))
    }
}

/// What serde made of a probe.
#[derive(Default)]
pub(crate) struct Verdict {
    pub(crate) error: Option<ReadError>,
    /// In their order, with those that an untagged enum dropped.
    pub(crate) objections: Vec<Objection>,
}

impl Verdict {
    /// The field that serde was given twice.
    pub(crate) fn duplicates(&self) -> impl Iterator<Item = &'static str> {
        self.objections
            .iter()
            .filter_map(|objection| match *objection {
                Objection::DuplicateField(name) => Some(name),
                _ => None,
            })
    }

    /// Whether serde went the same way for both probes.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.error.is_some() == other.error.is_some() && self.objections == other.objections
    }
}
