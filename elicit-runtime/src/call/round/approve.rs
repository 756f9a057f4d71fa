//! Resolves a tool's approval, once every other value is final.

use std::cell::Cell;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Halt, Round};
use crate::call::approval::{Answer, Approved, Decision, Grounds, Kept, Policy, Prepared};
use crate::call::continuation::QuestionState;
use crate::call::decision::{self, Action, Approval, Dismissal, StateStatus};
use crate::call::event::Reason;
use crate::error::ToolError;
use crate::form::{Answers, Subject};
use crate::value::digest::Digest;
use crate::value::{convert, json};

/// Reads a finished answer and says what it means.
type Decide<'a> = &'a dyn Fn(&Value) -> Result<Decision, String>;

impl Round {
    /// Gives the approved proposal, or halts the round to ask or to refuse.
    pub async fn approve<P: Policy, A: Kept<P::Answer>>(
        &self,
        policy: P,
    ) -> Result<Approved<P::Proposal, A>, Halt> {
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

        let lapsed = self.incoming.status == StateStatus::Lapsed;
        let mut consent = None;
        let mut approval = if !needed && !lapsed {
            Approval::Unneeded
        } else if self.settings().waived.contains(self.tool().name()) && !lapsed {
            Approval::Waived
        } else if let Some(earlier) = earlier {
            let decide = |answer: &Value| Ok(policy.decide(&proposal, Answer::read(answer)?));
            consent = self.read_reply(&policy.question(&proposal), json, earlier, &decide)?;
            consent
                .as_ref()
                .map_or(Approval::Outstanding, |_| Approval::Given)
        } else {
            self.ask_first_time(&policy.question(&proposal), json)?;
            Approval::Outstanding
        };
        let renewed = if lapsed && self.state().dismissal.is_none() {
            let (Prepared::Ask(renewed) | Prepared::Proceed(renewed)) = policy.prepare().await?;
            Some(renewed)
        } else if approval == Approval::Given {
            policy.recheck(&proposal).await?
        } else {
            None
        };
        if let Some(renewed) = renewed {
            let json = written(&renewed)?;
            self.ask_first_time(&policy.question(&read(&json)?), json)?;
            approval = Approval::Outstanding;
        }

        match self.decide_protected(approval).await {
            Ok(grounds) => Ok(Approved {
                proposal,
                answer: consent.as_ref().and_then(A::read),
                interaction_id: self.call.interaction_id.clone(),
                grounds,
            }),
            Err(Halt::Refuse(Reason::Declined, _)) => {
                Err(Halt::Refuse(Reason::Declined, policy.declined(&proposal)))
            }
            Err(Halt::Refuse(Reason::Cancelled, _)) => {
                Err(Halt::Refuse(Reason::Cancelled, policy.cancelled(&proposal)))
            }
            Err(halt) => Err(halt),
        }
    }

    /// Has the run decided, with the flow claimed if it comes to that, and announces it.
    async fn decide_protected(&self, approval: Approval) -> Result<Grounds, Halt> {
        let mut facts = self.facts(true, approval)?;
        if let Some(flow) = &self.incoming.flow
            && decision::decide(facts) == Action::Claim
        {
            facts.claim = Box::pin(flow.claim()).await;
        }
        self.act(facts)?;
        let grounds = *self.call.grounds.get_or_init(|| match approval {
            Approval::Given => Grounds::Consent,
            Approval::Waived => Grounds::Waived,
            _ => Grounds::Unneeded,
        });
        if let Some(listener) = &self.settings().run_listener {
            listener(&self.call, &self.tool().info);
        }
        Ok(grounds)
    }

    /// Reads the reply to an approval that has been shown, and gives the answer if it is consent.
    fn read_reply(
        &self,
        message: &str,
        proposal: Value,
        mut earlier: QuestionState,
        decide: Decide<'_>,
    ) -> Result<Option<Value>, Halt> {
        let decision = Cell::new(None);
        let validator = |answer: &Value| match decide(answer)? {
            Decision::AskAgain(reason) => Err(reason),
            verdict => {
                decision.set(Some(verdict));
                Ok(())
            }
        };
        // A late reply is read only to hear a no, which holds whatever has changed since.
        let question = match self.incoming.status {
            StateStatus::Lapsed => earlier.question.clone(),
            _ => self.fingerprint(message, &self.state().answered),
        };
        if earlier.question != question
            && self.state().progress.spelling == 0
            && earlier.question == self.fingerprint(message, &self.answered_as_first_release())
        {
            earlier.question.clone_from(&question);
        }
        let (asked, answer) =
            self.resume(&self.subject(message, &validator)?, question, Some(earlier))?;

        let mut state = self.state();
        (state.progress.approval, state.proposal) = (Some(asked), proposal);
        match decision.take() {
            Some(Decision::Run) if state.dismissal.is_none() => return Ok(answer),
            Some(Decision::Decline) => state.dismissal = Some(Dismissal::Declined),
            _ => {}
        }
        Ok(None)
    }

    /// Makes the form for a proposal that has not been shown the round's one question. No reply can
    /// count for it.
    fn ask_first_time(&self, message: &str, proposal: Value) -> Result<(), Halt> {
        let shown = match self.incoming.status {
            StateStatus::Lapsed => {
                &format!("This approval timed out, so it is asked again.\n{message}")
            }
            _ => message,
        };
        self.state().asks.clear();
        let mut answers = Answers::default();
        let unanswered = |_: &Value| Err("the approval has not been answered".to_owned());
        self.advance(&self.subject(shown, &unanswered)?, &mut answers, None)?;
        let asked = QuestionState {
            question: self.fingerprint(message, &self.state().answered),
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
    fn fingerprint(&self, message: &str, answered: &Map<String, Value>) -> String {
        let shown = Digest::default().text(message).object(answered);
        let revisions = self
            .lease
            .get()
            .into_iter()
            .flat_map(|lease| lease.revisions());
        revisions
            .fold(shown, |digest, revision| digest.text(&revision))
            .finish()
    }

    fn answered_as_first_release(&self) -> Map<String, Value> {
        let mut answered = self.state().answered.clone();
        for param in self.tool().asked() {
            let read = |value: &Value| convert::field(&param.field, value, &self.settings().limits);
            if let Some(value) = answered.get_mut(param.field.name)
                && let Ok(spelled) = convert::as_first_release(|| read(value))
            {
                *value = spelled;
            }
        }
        answered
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
