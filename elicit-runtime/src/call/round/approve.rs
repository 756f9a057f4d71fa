//! Resolves a tool's approval, once every other value is final.

use std::cell::Cell;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Halt, Round};
use crate::call::approval::{Answer, Approved, Decision, Grounds, Policy, Prepared};
use crate::call::continuation::QuestionState;
use crate::call::decision::{Approval, Dismissal};
use crate::call::event::Reason;
use crate::error::ToolError;
use crate::form::{Answers, Subject};
use crate::value::digest::Digest;
use crate::value::json;

/// Reads a finished answer and says what it means.
type Decide<'a> = &'a dyn Fn(&Value) -> Result<Decision, String>;

impl Round {
    /// Gives the approved proposal, or halts the round to ask or to refuse.
    pub async fn approve<P: Policy>(&self, policy: P) -> Result<Approved<P::Proposal>, Halt> {
        let signed = self.state().signed.take();
        let (earlier, json, needed) = match signed {
            Some((asked, json)) => (Some(asked), json, true),
            None => match policy.prepare().await? {
                Prepared::Ask(proposal) => (None, written(&proposal)?, true),
                Prepared::Proceed(proposal) => (None, written(&proposal)?, false),
            },
        };
        // Always the proposal as deserialized, so that the body gets the same one on every path.
        let proposal: P::Proposal = read(&json)?;

        let mut approval = if !needed {
            Approval::Unneeded
        } else if self.settings().waived.contains(self.tool().name()) {
            Approval::Waived
        } else {
            let decide = |answer: &Value| Ok(policy.decide(&proposal, P::Answer::read(answer)?));
            self.read_reply(&policy.question(&proposal), json, earlier, &decide)?
        };
        if approval == Approval::Given
            && let Some(renewed) = policy.recheck(&proposal).await?
        {
            let json = written(&renewed)?;
            self.ask_first_time(&policy.question(&read(&json)?), json)?;
            approval = Approval::Outstanding;
        }

        match self.decide(true, approval) {
            Ok(()) => Ok(Approved::new(
                proposal,
                self.call.interaction_id.clone(),
                self.grant(approval),
            )),
            Err(Halt::Refuse(Reason::Declined, _)) => {
                Err(Halt::Refuse(Reason::Declined, policy.declined(&proposal)))
            }
            Err(Halt::Refuse(Reason::Cancelled, _)) => {
                Err(Halt::Refuse(Reason::Cancelled, policy.cancelled(&proposal)))
            }
            Err(halt) => Err(halt),
        }
    }

    /// Reads the reply to the approval, if this request brings one, and else adds its form.
    fn read_reply(
        &self,
        message: &str,
        proposal: Value,
        earlier: Option<QuestionState>,
        decide: Decide<'_>,
    ) -> Result<Approval, Halt> {
        let Some(earlier) = earlier else {
            return self
                .ask_first_time(message, proposal)
                .map(|()| Approval::Outstanding);
        };
        let decision = Cell::new(None);
        let validator = |answer: &Value| match decide(answer)? {
            Decision::AskAgain(reason) => Err(reason),
            verdict => {
                decision.set(Some(verdict));
                Ok(())
            }
        };
        let (asked, _) = self.resume(
            &self.subject(message, &validator)?,
            self.fingerprint(message),
            Some(earlier),
        )?;

        let mut state = self.state();
        (state.progress.approval, state.proposal) = (Some(asked), proposal);
        match decision.take() {
            Some(Decision::Run) if state.dismissal.is_none() => return Ok(Approval::Given),
            Some(Decision::Decline) => state.dismissal = Some(Dismissal::Declined),
            _ => {}
        }
        Ok(Approval::Outstanding)
    }

    /// Adds the form for a proposal that has not been shown. No reply can count for it.
    fn ask_first_time(&self, message: &str, proposal: Value) -> Result<(), Halt> {
        let mut answers = Answers::default();
        let unanswered = |_: &Value| Err("the approval has not been answered".to_owned());
        self.advance(&self.subject(message, &unanswered)?, &mut answers, None)?;
        let asked = QuestionState {
            question: self.fingerprint(message),
            answers,
            ..QuestionState::default()
        };
        let mut state = self.state();
        (state.progress.approval, state.proposal) = (Some(asked), proposal);
        Ok(())
    }

    fn subject<'a>(
        &'a self,
        message: &'a str,
        validator: &'a dyn Fn(&Value) -> Result<(), String>,
    ) -> Result<Subject<'a>, Halt> {
        let approval = self
            .tool()
            .approval
            .as_ref()
            .ok_or_else(|| ToolError::new("this tool has no approval"))?;
        Ok(Subject {
            form_name: approval.form_name,
            validator: Some(validator),
            ..Subject::new(&approval.answer, message)
        })
    }

    /// Binds consent to the words that were shown, to every value that the person gave, and to the
    /// values behind the call's handles.
    fn fingerprint(&self, message: &str) -> String {
        let shown = Digest::default()
            .text(message)
            .object(&self.state().answered);
        let revisions = self
            .lease
            .get()
            .into_iter()
            .flat_map(|lease| lease.revisions());
        revisions
            .fold(shown, |digest, revision| digest.text(&revision))
            .finish()
    }

    fn grant(&self, approval: Approval) -> Grounds {
        *self.call.grounds.get_or_init(|| match approval {
            Approval::Given => Grounds::Consent,
            Approval::Waived => Grounds::Waived,
            _ => Grounds::Unneeded,
        })
    }
}

fn written(proposal: &impl Serialize) -> Result<Value, ToolError> {
    json::to_value(proposal).map_err(|error| {
        ToolError::new(format_args!(
            "The proposal cannot be written as JSON: {error}"
        ))
    })
}

fn read<P: DeserializeOwned>(json: &Value) -> Result<P, Halt> {
    json::from_value(json).map_err(|error| {
        Halt::refuse(
            Reason::Changed,
            format_args!("its proposal cannot be read back: {error}"),
        )
    })
}
