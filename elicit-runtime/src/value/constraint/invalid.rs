//! Why a typed value was refused.

use std::fmt;
use std::ops::Bound;

use crate::value::shape::Range;

/// A value breaks a constraint of its type.
#[derive(Debug, Clone, PartialEq)]
pub struct Invalid {
    /// Empty for the value as a whole.
    pub(crate) field: &'static str,
    // Boxed, so that a `Result` of a small newtype stays small.
    pub(crate) reason: Box<Reason>,
}

/// The facts alone. They become words only when the error is shown.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Reason {
    Range(Range),
    Len {
        min: Bound<usize>,
        max: Bound<usize>,
        unit: &'static str,
    },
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
        Some(self.field).filter(|field| !field.is_empty())
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(field) = self.field() {
            write!(f, "{field}: ")?;
        }
        match &*self.reason {
            Reason::Range(range) => write!(f, "expected a number {range}"),
            Reason::Len { min, max, unit } => {
                let (words, last) = match (*min, *max) {
                    (Bound::Included(min), Bound::Included(max)) if min == max => {
                        ("exactly".to_owned(), max)
                    }
                    (Bound::Included(min @ 1..), Bound::Included(max)) => {
                        (format!("{min} to"), max)
                    }
                    (_, Bound::Included(max)) => ("at most".to_owned(), max),
                    (Bound::Included(min), _) => ("at least".to_owned(), min),
                    _ => return f.write_str("expected another length"),
                };
                let plural = if last == 1 { "" } else { "s" };
                write!(f, "expected {words} {last} {unit}{plural}")
            }
            Reason::Unmirrored(original) => {
                write!(f, "the mirror of `{original}` has no such variant")
            }
            Reason::Stated(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for Invalid {}
