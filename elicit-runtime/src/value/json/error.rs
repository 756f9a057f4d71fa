//! The error of a typed read, which also tells what serde objected to.
//!
//! serde builds each error through a constructor of the deserializer's error type, such as
//! `duplicate_field(name)`. So the kind of each objection is known without a look at its text,
//! even where an untagged enum goes on to drop the error.

use std::cell::RefCell;
use std::fmt;

use serde::de::{self, Expected, Unexpected};
use serde_json::Error;

use super::fuel;

/// The reason for a value that would take serde too long.
pub(crate) const TOO_MUCH_WORK: &str = "nests too deep: its untagged variants are so alike that telling them apart would take too long";

/// Why serde could not read a value, in serde_json's words.
#[derive(Debug)]
pub struct ReadError(pub(super) Error);

/// The kind of an error that serde has built.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Objection {
    WrongType,
    WrongValue,
    /// A type has refused a [`Probe::Bytes`](super::Probe::Bytes).
    Bytes,
    UnknownField,
    /// Has every name that the enum takes, aliases included.
    UnknownVariant(&'static [&'static str]),
    MissingField(&'static str),
    /// Has the field's own name, even if it was given under an alias.
    DuplicateField(&'static str),
    /// An `Option<Option<T>>` was read from a [`Probe::DoubleOption`](super::Probe::DoubleOption).
    DoubleOption,
    /// A part such as a handle can be read only once the call has looked it up.
    NeedsCall,
    Other,
}

thread_local! {
    static OBJECTIONS: RefCell<Option<Vec<Objection>>> = const { RefCell::new(None) };
}

/// Runs `read`, and gives every objection that serde made meanwhile.
pub(super) fn with_objections<T>(read: impl FnOnce() -> T) -> (T, Vec<Objection>) {
    /// Ends the recording, even if the type's `Deserialize` panics.
    struct Recording;

    impl Drop for Recording {
        fn drop(&mut self) {
            OBJECTIONS.set(None);
        }
    }

    let _recording = Recording;
    OBJECTIONS.set(Some(Vec::new()));
    let result = read();
    (result, OBJECTIONS.take().unwrap_or_default())
}

impl Objection {
    /// Whether it may come from a type's own parser, whose rules no shape shows.
    pub(crate) fn is_by_parser(&self) -> bool {
        matches!(self, Self::WrongValue | Self::Other)
    }

    /// This objection, unless what was refused is bytes, which only a probe has.
    fn unless_bytes(self, got: Unexpected<'_>) -> Self {
        match got {
            Unexpected::Bytes(_) => Self::Bytes,
            _ => self,
        }
    }

    /// Adds this to the recording, if there is one.
    pub(crate) fn note(self) {
        OBJECTIONS.with_borrow_mut(|objections| {
            if let Some(objections) = objections {
                objections.push(self);
            }
        });
    }
}

impl ReadError {
    pub(super) fn new(objection: Objection, error: Error) -> Self {
        fuel::burn();
        objection.note();
        Self(error)
    }
}

impl de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(Objection::Other, Error::custom(message))
    }

    fn invalid_type(got: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let objection = Objection::WrongType.unless_bytes(got);
        Self::new(objection, Error::invalid_type(got, expected))
    }

    fn invalid_value(got: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let objection = Objection::WrongValue.unless_bytes(got);
        Self::new(objection, Error::invalid_value(got, expected))
    }

    fn unknown_field(name: &str, names: &'static [&'static str]) -> Self {
        Self::new(Objection::UnknownField, Error::unknown_field(name, names))
    }

    fn unknown_variant(name: &str, names: &'static [&'static str]) -> Self {
        let error = Error::unknown_variant(name, names);
        Self::new(Objection::UnknownVariant(names), error)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(Objection::MissingField(name), Error::missing_field(name))
    }

    fn duplicate_field(name: &'static str) -> Self {
        let error = Error::duplicate_field(name);
        Self::new(Objection::DuplicateField(name), error)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for ReadError {}
