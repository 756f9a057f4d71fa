//! What a transcription for Verus or Creusot is written from.

use super::{Filter, IntegerRules};
use crate::value::shape::Number;

/// Each has what was declared, for the contract, and apart from it what the code does, for the body.
pub(crate) enum Model {
    Labels(Vec<Word>),
    LabelCount {
        declared: usize,
        /// How many `Select` gives.
        labels: usize,
        options: usize,
    },
    /// The check of a range, over the field's own type.
    Range(Filter),
    /// The reader of a standard integer, over `i128`.
    Limits(Filter),
    Default {
        declared: IntegerRules,
        given: i128,
    },
    Lifetime {
        /// The text of the file that has `is_alive`, and that function.
        source: String,
        is_alive: fn(u64, u64, u64) -> bool,
    },
}

/// A name, an alias or a label, and the position of an option.
pub(crate) struct Word {
    pub(crate) text: &'static str,
    pub(crate) declared: usize,
    /// What the reader makes of it.
    pub(crate) read: Option<usize>,
}

impl Model {
    pub(crate) fn domain(&self) -> String {
        match self {
            Self::Labels(_) => "every name, alias and label, as it is declared".into(),
            Self::LabelCount { .. } => "the numbers of labels and options".into(),
            Self::Range(filter) => format!("every {}", filter.declared.ty),
            Self::Limits(_) => "every i128".into(),
            Self::Default { .. } => "the default".into(),
            Self::Lifetime { .. } => "every three u64".into(),
        }
    }

    /// A value on which the body and the real code differ.
    ///
    /// Only a filter can have one. The other bodies list every answer of the code, or are its text.
    pub(crate) fn disagreement(&self) -> Option<Number> {
        match self {
            Self::Range(filter) | Self::Limits(filter) => filter.disagreement(),
            _ => None,
        }
    }
}
