//! Flat forms, as a [`Communicator`](crate::Communicator) shows them.
//!
//! Planning is pure: a shape and the answers so far give the next forms, or the value.

mod answers;
mod audit;
mod branch;
pub(crate) mod communicator;
mod compound;
pub(crate) mod custom;
pub(crate) mod input;
mod known_texts;
mod layout;
mod leaf;
mod offered;
mod parts;
pub(crate) mod plan;
mod position;
mod problem;
pub(crate) mod shown;
pub(crate) mod stored;
mod subject;
#[cfg(feature = "terminal")]
pub(crate) mod terminal;
pub(crate) mod wording;

use std::collections::BTreeMap;
use std::fmt::Display;

use serde_json::{Map, Value};

pub(crate) use answers::{Answers, Plan};
pub(crate) use audit::{audit, can_offer_choices};
pub(crate) use known_texts::KnownTexts;
pub(crate) use offered::Offered;
pub(crate) use problem::Problem;
pub(crate) use subject::{FormSettings, PlanError, SharedForm, Subject, Validator, WholeForms};
pub(crate) use wording::message_for;

use self::wording::SpellingNote;
use crate::value::escape::{escaped, escaped_str};
use crate::value::shape::Format;

/// The value and the label of the first choice for an `Option`, which stands for `None`.
pub(crate) const NO_CHOICE: &str = "(none)";

/// A message and the fields that go with it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Form {
    /// Tells the forms of one round apart.
    pub name: String,
    /// What the form is for.
    pub message: String,
    /// The fields, in the order of their declaration.
    pub fields: Vec<Field>,
    /// Whether the call goes on if the person declines it.
    pub(crate) optional: bool,
    /// What a card or a page draws in place of the fields. It is answered for every depth at once.
    pub(crate) whole: Option<Value>,
}

/// One thing to fill in.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The key of the answer, such as `routes.0.path`.
    pub key: String,
    /// A short label.
    pub title: String,
    /// The prompt, and any hint on spelling.
    pub description: Option<String>,
    /// The sentences of the description that say how to spell the answer.
    pub(crate) spelling: Vec<SpellingNote>,
    /// The kind of answer.
    pub input: Input,
    /// Whether the field must be answered.
    pub required: bool,
    /// What the field starts with, and an absent answer stands for. It is written as an answer would be.
    pub default: Option<Value>,
    /// Why the last answer was refused.
    pub problem: Option<String>,
    /// Whether the answer must be masked.
    pub secret: bool,
    /// Whether the default is a value to edit, which an empty answer clears.
    pub(crate) editing: bool,
    /// Where in its arguments the model could send this instead, if it may.
    pub(crate) argument_path: Option<String>,
}

impl Field {
    /// A field that is not required, and says no more than its title.
    pub(crate) fn new(key: String, title: String, input: Input) -> Self {
        Self {
            key,
            title,
            description: None,
            spelling: Vec::new(),
            input,
            required: false,
            default: None,
            problem: None,
            secret: false,
            editing: false,
            argument_path: None,
        }
    }
}

/// The kind of answer that a field takes. Any of them may be answered in text, such as `"7"`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A string.
    #[non_exhaustive]
    Text {
        /// The fewest characters.
        min_len: usize,
        /// The most characters.
        max_len: Option<usize>,
        /// The spelling, if it is a well-known one.
        format: Option<Format>,
    },
    /// A whole number.
    #[non_exhaustive]
    Integer {
        /// The least value.
        min: Option<i64>,
        /// The greatest value.
        max: Option<i64>,
    },
    /// Any number.
    #[non_exhaustive]
    Number {
        /// No answer is below this.
        min: Option<f64>,
        /// No answer is above this.
        max: Option<f64>,
    },
    /// Yes or no.
    Boolean,
    /// The value of one choice.
    Choice(Vec<Choice>),
    /// An array of the values of some choices.
    #[non_exhaustive]
    MultiSelect {
        /// What there is to choose from.
        choices: Vec<Choice>,
        /// The fewest to choose.
        min: usize,
        /// The most to choose.
        max: Option<usize>,
    },
}

impl Input {
    pub(crate) const TEXT: Self = Self::Text {
        min_len: 0,
        max_len: None,
        format: None,
    };

    /// Whether every client with forms can draw it.
    fn is_plain(&self) -> bool {
        matches!(self, Self::Text { .. } | Self::Boolean | Self::Choice(_))
    }
}

/// One of the things that a person can pick.
///
/// The `choices` option takes an iterator of these, or of anything that has `Display`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// What the answer holds.
    pub value: String,
    /// What the person sees.
    pub label: String,
}

impl Choice {
    /// A choice whose label differs from its value.
    pub fn new(value: impl Display, label: impl Display) -> Self {
        Self {
            value: value.to_string(),
            label: escaped(label),
        }
    }
}

impl<T: Display> From<T> for Choice {
    fn from(value: T) -> Self {
        let value = value.to_string();
        let label = escaped_str(&value).into_owned();
        Self { value, label }
    }
}

/// Replies, by the name of the form that each is for.
pub(crate) type Replies = BTreeMap<String, Reply>;

/// What a person did with a form.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Reply {
    /// They sent these answers, by [`Field::key`].
    Accept(Map<String, Value>),
    /// They said no.
    Decline,
    /// They dismissed the form without saying yes or no.
    Cancel,
}

impl Reply {
    /// Accepts with the entries of a JSON object. Any other JSON counts as no answers.
    pub fn accept(answers: Value) -> Self {
        match answers {
            Value::Object(answers) => Self::Accept(answers),
            _ => Self::Accept(Map::new()),
        }
    }

    pub(crate) fn answers(&self) -> Option<&Map<String, Value>> {
        match self {
            Self::Accept(answers) => Some(answers),
            Self::Decline | Self::Cancel => None,
        }
    }
}
