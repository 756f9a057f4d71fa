//! Why a round stops short of a value.

use std::fmt::Display;

use crate::call::event::Reason;
use crate::call::response;
use crate::error::ToolError;

/// Why a round stopped short of a value.
#[derive(Debug)]
pub enum Halt {
    /// Some parameter has no value yet, and it is still to be decided whether it can be asked for.
    Pending,
    /// The round's questions go out.
    Ask,
    /// Nothing runs. The text is `None` where the reason says it all.
    Refuse(Reason, Option<String>),
    /// The body ran and failed.
    Failed(String),
}

impl Halt {
    pub(crate) fn refuse(reason: Reason, cause: impl Display) -> Self {
        Self::Refuse(reason, Some(response::explain(reason, cause)))
    }

    pub(crate) fn failed(error: impl Display) -> Self {
        Self::Failed(error.to_string())
    }

    /// The panic's own message may hold anything, so it goes to stderr alone.
    pub(crate) fn panicked() -> Self {
        Self::failed(
            "The tool panicked, and may have done part of its work. This is a fault in the server: \
             report it, and check the result before you try again.",
        )
    }
}

/// Lets `?` work in the expressions of options such as `choices`.
impl<E> From<E> for Halt
where
    ToolError: From<E>,
{
    fn from(error: E) -> Self {
        Self::Refuse(Reason::Error, Some(ToolError::from(error).to_string()))
    }
}
