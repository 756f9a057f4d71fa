//! Why a typed value was refused.

use std::fmt;

use crate::value::shape::{Lengths, Range};

/// A value breaks a constraint of its type.
#[derive(Debug, Clone, PartialEq)]
pub struct Invalid {
    /// Empty for the value as a whole.
    pub(crate) field: &'static str,
    // Boxed, so that a `Result` of a small newtype stays small.
    pub(crate) reason: Box<Reason>,
}

/// Holds facts, not words, so that a verifier can follow a failed check without formatting code.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Reason {
    Range(Range),
    /// The lengths allowed, and what they count.
    Len(Lengths, &'static str),
    Unmirrored(&'static str),
    Stated(String),
}

impl Invalid {
    pub(crate) fn new(field: &'static str, reason: Reason) -> Self {
        Self {
            field,
            reason: Box::new(reason),
        }
    }

    /// serde's name for the field at fault, unless it is the value as a whole.
    pub fn field(&self) -> Option<&'static str> {
        match self.field {
            "" => None,
            field => Some(field),
        }
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = self.field() {
            write!(f, "{field}: ")?;
        }
        match &*self.reason {
            Reason::Range(range) => write!(f, "expected a number {range}"),
            Reason::Len(lengths, unit) => write!(f, "expected {}", lengths.in_words(unit)),
            Reason::Unmirrored(original) => {
                write!(f, "the mirror of `{original}` has no such variant")
            }
            Reason::Stated(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for Invalid {}
