//! The built-in policies behind the `confirm` option.

use super::{Consent, Decision, Policy, Prepared};
use crate::error::ToolError;
use crate::value::escape::escaped;
use crate::value::message::{FilledText, quoted};

/// Asks yes or no.
#[derive(Debug)]
pub struct Confirm {
    /// The question, with its placeholders filled.
    pub message: FilledText,
    /// Whether to ask at all.
    pub when: bool,
}

impl Policy for Confirm {
    const ID: &'static str = "confirm";
    const VERSION: u32 = 1;
    type Proposal = ();
    type Answer = Consent;

    async fn prepare(&self) -> Result<Prepared<()>, ToolError> {
        Ok(if self.when {
            Prepared::Ask(())
        } else {
            Prepared::Proceed(())
        })
    }

    fn question(&self, (): &()) -> String {
        self.message.text.clone()
    }

    fn placeholders(&self) -> Option<&[String]> {
        Some(&self.message.values)
    }

    fn decide(&self, (): &(), answer: Consent) -> Decision {
        answer.into()
    }
}

/// Has the person type a value again.
#[derive(Debug)]
pub struct Retype {
    /// The question and its condition.
    pub confirm: Confirm,
    /// What must be typed.
    pub expected: String,
}

impl Policy for Retype {
    const ID: &'static str = "confirm-retype";
    const VERSION: u32 = 1;
    type Proposal = ();
    type Answer = String;

    async fn prepare(&self) -> Result<Prepared<()>, ToolError> {
        self.confirm.prepare().await
    }

    fn question(&self, (): &()) -> String {
        self.confirm.message.text.clone()
    }

    fn placeholders(&self) -> Option<&[String]> {
        self.confirm.placeholders()
    }

    fn decide(&self, (): &(), answer: String) -> Decision {
        // A host that shows no Markdown shows the backticks, and the person may type them.
        let expected = self.expected.trim();
        let shown = [expected.to_owned(), escaped(expected), quoted(expected)];
        if shown.iter().any(|shown| shown == answer.trim()) {
            Decision::Run
        } else {
            Decision::AskAgain(format!(
                "type {} exactly to go ahead, or decline",
                quoted(expected)
            ))
        }
    }
}
