//! Learns the secrets of a call, and keeps them out of the words that leave its round.

use std::collections::BTreeSet;

use rmcp::model::ContentBlock;
use serde::Serialize;
use serde_json::Value;

use super::{Halt, Round, RoundState};
use crate::call::ask::Ask;
use crate::call::event::Reason;
use crate::call::response::Words;
use crate::call::tool::{Arguments, Output, Tool};
use crate::lock::locked;
use crate::value::json::for_each_text;
use crate::value::secret::Secrets;
use crate::value::shape::{Field, Shape};

/// The secrets in a call's converted arguments.
pub(super) fn in_arguments(tool: &Tool, arguments: &Arguments) -> Secrets {
    let mut secrets = Secrets::default();
    for param in &tool.params {
        if param.has_secret
            && let Some(value) = arguments.get(param.field.name)
        {
            secrets.extend(Secrets::of_field(&param.field, value));
        }
    }
    secrets
}

impl Round {
    /// Learns the secrets in a value that the author's code has made.
    pub(crate) fn note_secrets<T: Serialize + ?Sized>(
        &self,
        value: &T,
        shape: Option<&'static Shape>,
    ) {
        // The author's `Serialize` runs before the lock is taken.
        let found = Secrets::of_value(value, shape);
        self.state().secrets.extend(found);
    }

    /// Learns the secrets in a proposal.
    pub(super) fn note_proposal(&self, proposal: &impl Serialize) {
        let shape = self.tool().approval.and_then(|approval| approval.proposal);
        self.note_secrets(proposal, shape);
    }

    /// Learns the secrets in what the person gave for a field.
    pub(super) fn note_answer(&self, field: &Field, answer: &Value) {
        if field.holds_secret() {
            let found = Secrets::of_field(field, answer);
            self.state().secrets.extend(found);
            self.keep_secrets_from_progress();
        }
    }

    /// A task's progress is read by the model, and is stored.
    pub(super) fn keep_secrets_from_progress(&self) {
        if self.tool().reports {
            *locked(&self.call.secrets) = self.secrets();
        }
    }

    /// All the secrets that the round has met so far.
    pub fn secrets(&self) -> Secrets {
        self.state().secrets.clone()
    }

    /// Ends the call if one of these parts of a question holds a secret.
    ///
    /// A mask would not do here: whoever chose the secret could blank out any words, such as a price.
    pub(super) fn check_showable<'a>(
        &self,
        parts: impl IntoIterator<Item = &'a String>,
    ) -> Result<(), Halt> {
        let state = self.state();
        if state.secrets.is_empty() {
            return Ok(());
        }
        let mut found = BTreeSet::new();
        for part in parts {
            found.extend(state.secrets.find_in(part).map(|(_, secret)| secret));
        }
        if found
            .iter()
            .all(|secret| self.is_sent_openly(&state, secret))
        {
            return Ok(());
        }
        let cause = "Its question would show a secret. If that secret is a common word, use \
            another. Otherwise this is a fault in the server: report it";
        Err(Halt::refuse(Reason::Error, cause))
    }

    /// Whether the text is also a part of an argument or an answer that is no secret.
    fn is_sent_openly(&self, state: &RoundState, secret: &str) -> bool {
        let mut is_found = false;
        for param in self.tool().params.iter().filter(|param| !param.has_secret) {
            let name = param.field.name;
            let given = [self.arguments.get(name), state.answered.get(name)];
            for value in given.into_iter().flatten() {
                for_each_text(value, &mut |text| is_found |= text.contains(secret));
            }
        }
        is_found
    }

    /// Takes the call's secrets out of the reasons in the forms that are about to go out.
    pub(super) fn redact_problems(&self) {
        self.state().redact_problems();
    }

    /// Takes the call's secrets out of the round's error, its causes and its forms' reasons.
    pub(in crate::call) fn redact(&self, result: &mut Result<Output, Halt>) {
        let state = &mut *self.state();
        if state.secrets.is_empty() {
            return;
        }
        state.redact_problems();
        let secrets = &state.secrets;
        for cause in &mut state.causes {
            secrets.redact(cause);
        }
        match result {
            Err(Halt::Failed(error)) => secrets.redact(&mut error.message),
            Err(Halt::Refuse(_, Words::Own(text) | Words::Cause(text))) => secrets.redact(text),
            Ok(Output::Raw(raw)) if raw.is_error == Some(true) => {
                for block in &mut raw.content {
                    if let ContentBlock::Text(block) = block {
                        secrets.redact(&mut block.text);
                    }
                }
                if let Some(json) = &mut raw.structured_content {
                    secrets.redact_json(json);
                }
            }
            _ => {}
        }
    }
}

impl RoundState {
    fn redact_problems(&mut self) {
        for ask in &mut self.asks {
            let Ask::Form(form) = ask else { continue };
            for field in &mut form.fields {
                if let Some(problem) = &mut field.problem {
                    self.secrets.redact(problem);
                }
            }
        }
    }
}
