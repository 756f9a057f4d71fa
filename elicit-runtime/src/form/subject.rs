//! What the planner is given, and how it can fail.

use std::fmt;

use serde_json::Value;

use super::{Answers, Offered, Plan, Problem, Replies};
use crate::limits::Limits;
use crate::value::convert::Fault;
use crate::value::shape::Field;

/// A test of a finished value. Its error is shown to the person, who is asked again.
pub(crate) type Validator<'a> = &'a dyn Fn(&Value) -> Result<(), Problem>;

/// What is being asked for.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) form_name: &'a str,
    pub(crate) message: &'a str,
    pub(crate) field: &'a Field,
    /// For `ask_missing`, the model's argument, which is `null` if it gave none.
    pub(crate) argument: Option<&'a Value>,
    /// Whether the model sent that `null` itself.
    pub(crate) is_null_sent: bool,
    /// What is known to be wrong with the argument, which spares the planner a reading of all of it.
    pub(crate) argument_faults: &'a [Fault],
    /// Choices computed at run time, in place of the type's own input.
    pub(crate) offered: Option<&'a Offered<'a>>,
    /// The value that the person edits.
    pub(crate) prefill: Option<&'a Value>,
    pub(crate) shared: Option<SharedForm<'a>>,
    /// The policy's test of the answer, which only an approval has. There, a reply without any answer
    /// counts as wrong, even where defaults could fill it, and a refused answer is not shown again.
    pub(crate) validator: Option<Validator<'a>>,
}

/// A form that holds the fields of several subjects.
#[derive(Clone, Copy)]
pub(crate) struct SharedForm<'a> {
    pub(crate) message: &'a str,
    /// How many fields the earlier subjects have put into it.
    pub(crate) fields_before: usize,
}

impl<'a> Subject<'a> {
    /// Asks the person for all of `field`, in a form of the same name.
    pub(crate) fn new(field: &'a Field, message: &'a str) -> Self {
        Self {
            form_name: field.name,
            message,
            field,
            argument: None,
            is_null_sent: false,
            argument_faults: &[],
            offered: None,
            prefill: None,
            shared: None,
            validator: None,
        }
    }

    pub(crate) fn is_approval(&self) -> bool {
        self.validator.is_some()
    }
}

/// How to word and draw forms for this person, and how much may be asked.
#[derive(Clone, Copy)]
pub(crate) struct FormSettings<'a> {
    pub(crate) style: Option<&'a str>,
    pub(crate) multi_select: bool,
    pub(crate) limits: &'a Limits,
    /// What other questions of the same call have used of `limits.fields`.
    pub(crate) fields_used: usize,
    pub(crate) whole: Option<WholeForms>,
}

/// Plans one form for a whole value, in place of [`Answers::advance`] and [`Answers::refuse`].
#[derive(Debug, Clone, Copy)]
pub struct WholeForms(pub(crate) Advance);

/// Takes the replies, if any came, and the reason to ask again, if there is one.
type Advance = fn(
    &mut Answers,
    &Subject<'_>,
    FormSettings<'_>,
    Option<&Replies>,
    Option<&str>,
) -> Result<Plan, PlanError>;

/// Why asking cannot go on.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum PlanError {
    Wrong { key: String, problem: Problem },
    NoChoices(String),
    TooManyFields(usize),
    TooDeep(usize),
}

impl fmt::Display for PlanError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wrong { key, problem } => {
                write!(f, "no acceptable answer was given for `{key}`: {problem}")
            }
            Self::NoChoices(key) => write!(f, "There is nothing to choose from for `{key}`"),
            Self::TooManyFields(n) => {
                write!(f, "this would ask for more than the limit of {n} fields")
            }
            Self::TooDeep(n) => write!(
                f,
                "this value is nested deeper than the limit of {n} levels"
            ),
        }
    }
}
