//! Why a round stops short of a value.

use std::fmt::Display;

use crate::call::event::Reason;
use crate::call::response::{Refusal, Words};
use crate::error::ToolError;
use crate::form::PlanError;

/// Why a round stopped short of a value.
#[derive(Debug)]
pub enum Halt {
    /// Some parameter has no value yet, and it is still to be decided whether it can be asked for.
    Pending,
    /// The round's questions go out.
    Ask,
    /// Nothing runs.
    Refuse(Reason, Words),
    /// The body failed, or some of the author's code before it.
    Failed(ToolError),
    /// The body panicked, or some of the author's code before it.
    Panicked,
}

impl Halt {
    pub(crate) fn refuse(reason: Reason, cause: impl Display) -> Self {
        Self::Refuse(reason, Words::Cause(cause.to_string()))
    }

    pub(crate) fn failed(error: impl Display) -> Self {
        Self::Failed(ToolError::new(error))
    }

    pub(super) fn from_plan(error: PlanError) -> Self {
        let reason = match error {
            PlanError::Wrong { .. } => Reason::WrongAnswers,
            PlanError::NoChoices(_) => Reason::Error,
            PlanError::TooManyFields(_) | PlanError::TooDeep(_) => Reason::Limit,
        };
        Self::refuse(reason, error)
    }

    /// Takes out the causes of the author's error, which are for the operator alone.
    pub(crate) fn take_causes(&mut self) -> Vec<String> {
        match self {
            Self::Failed(error) => std::mem::take(&mut error.causes),
            _ => Vec::new(),
        }
    }

    /// What it comes to, given that the body has not begun.
    pub(crate) fn into_refusal(self) -> Refusal {
        match self {
            Self::Refuse(reason, words) => Refusal::in_words(reason, words),
            Self::Failed(error) => Refusal::in_words(Reason::Error, Words::Own(error.message)),
            Self::Panicked => Refusal::because(
                Reason::Error,
                "The server panicked before the tool began. This is a fault in the server: report it",
            ),
            Self::Pending | Self::Ask => Refusal::new(Reason::Error),
        }
    }
}

/// Lets `?` work in the expressions of options such as `choices`.
impl<E> From<E> for Halt
where
    ToolError: From<E>,
{
    fn from(error: E) -> Self {
        Self::Failed(ToolError::from(error))
    }
}
