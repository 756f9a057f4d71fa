//! Why an answer or a value is not accepted.

use std::fmt;

use crate::value::convert::Fault;

/// The reason that a person reads beside a field that is asked again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Problem(String);

impl Problem {
    pub(crate) fn new(reason: impl fmt::Display) -> Self {
        Self(reason.to_string())
    }

    pub(crate) fn required() -> Self {
        Self::new("an answer is required")
    }

    /// Stands in for a reason that could show a secret.
    pub(super) fn withheld() -> Self {
        Self::new("this value is not accepted")
    }

    /// The same problem in a value that the model gave, worded for a person who has not seen it.
    pub(super) fn in_argument(self) -> Self {
        Self(format!("the model's value was refused ({self})"))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<Vec<Fault>> for Problem {
    fn from(faults: Vec<Fault>) -> Self {
        let reasons: Vec<_> = faults.into_iter().map(|fault| fault.reason).collect();
        Self(reasons.join("; "))
    }
}

impl From<Problem> for String {
    fn from(problem: Problem) -> Self {
        problem.0
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
