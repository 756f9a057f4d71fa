//! Resolves a tool's approval, once every other value is final.

use std::cell::Cell;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::loaded::ChangedLoad;
use super::review::Presentation;
use super::{Halt, Round};
use crate::call::approval::{
    Answer, Approved, DECISION, Decision, Grounds, Kept, Policy, Prepared, Wish,
};
use crate::call::ask::dismissal_in;
use crate::call::continuation::{AlwaysOffer, QuestionState};
use crate::call::decision::{self, Action, Approval, Dismissal, StateStatus};
use crate::call::event::Reason;
use crate::call::response::Words;
use crate::error::ToolError;
use crate::form::{Answers, Problem, Subject, Validator};
use crate::value::json;

/// Reads a finished answer and says what it means.
type Decide<'a> = &'a dyn Fn(&Value) -> Result<Decision, Problem>;

const TOO_LARGE_TO_EDIT: &str = "This is too large to edit in a form, so it is unchanged.";

/// Why an approval that has been shown is prepared and asked anew.
enum Renewal {
    TimedOut,
    Reloaded(ChangedLoad),
}

impl Renewal {
    fn notice(&self) -> &'static str {
        match self {
            Self::TimedOut => "This approval timed out, so it is asked again.",
            Self::Reloaded(_) => {
                "What this is about has changed since it was shown, so it is asked again."
            }
        }
    }

    fn check(&self) -> Result<(), Halt> {
        match self {
            Self::TimedOut => Ok(()),
            Self::Reloaded(change) => change.check(),
        }
    }
}

/// Where a proposal comes from.
enum Origin {
    /// The policy has just prepared it, and wants it asked.
    Prepared,
    /// The policy has just prepared it, and needs no answer.
    Unneeded,
    /// The policy would ask, and the person has said `always` to such calls.
    Remembered,
    /// The request's state has it, so it has been shown.
    Shown(Box<QuestionState>),
}

/// How an approval stands, once the request's reply to it has been read.
struct Standing {
    approval: Approval,
    /// The answer, if it is consent that counts.
    consent: Option<Value>,
    /// What that consent extends to, if it is an `always`.
    always: Option<AlwaysOffer>,
    renewal: Option<Renewal>,
}

impl Round {
    /// Gives the approved proposal, or halts the round to ask or to refuse.
    pub async fn approve<P: Policy, A: Kept<P::Answer>>(
        &self,
        policy: P,
    ) -> Result<Approved<P::Proposal, A>, Halt> {
        self.close_edit();
        let signed = self.state().signed.take();
        let (json, origin) = match signed {
            Some((asked, json)) => (json, Origin::Shown(Box::new(asked))),
            None => match policy.prepare().await? {
                Prepared::Ask(proposal) if self.is_remembered(policy.remember()).await => {
                    (written(&proposal)?, Origin::Remembered)
                }
                Prepared::Ask(proposal) => (written(&proposal)?, Origin::Prepared),
                Prepared::Proceed(proposal) => (written(&proposal)?, Origin::Unneeded),
            },
        };
        // The body always gets the proposal as it is deserialized, so it is the same on every path.
        let proposal: P::Proposal = read(&json)?;
        self.note_proposal(&proposal);

        let mut standing = self.standing(&policy, &proposal, json, origin)?;
        if let Some(renewed) = self.renewed_proposal(&policy, &proposal, &standing).await? {
            self.note_proposal(&renewed);
            let json = written(&renewed)?;
            let shown = self.presentation(&policy, &read(&json)?)?;
            self.ask_first_time(shown, json, standing.renewal)?;
            standing.approval = Approval::Outstanding;
        }

        let decided = self.decide_protected(standing.approval, standing.always.as_ref());
        let (reason, words) = match decided.await {
            Ok(grounds) => {
                return Ok(Approved {
                    proposal,
                    answer: standing.consent.as_ref().and_then(A::read),
                    interaction_id: self.call.interaction_id.clone(),
                    grounds,
                });
            }
            Err(Halt::Refuse(reason @ Reason::Declined, _)) => (reason, policy.declined(&proposal)),
            Err(Halt::Refuse(reason @ Reason::Cancelled, _)) => {
                (reason, policy.cancelled(&proposal))
            }
            Err(halt) => return Err(halt),
        };
        match words {
            Some(words) => Err(Halt::Refuse(reason, Words::Own(words))),
            None => Err(Halt::Refuse(reason, Words::Usual)),
        }
    }

    /// Reads the reply to a proposal that has been shown, or asks about one that has not.
    fn standing<P: Policy>(
        &self,
        policy: &P,
        proposal: &P::Proposal,
        json: Value,
        origin: Origin,
    ) -> Result<Standing, Halt> {
        let status = self.incoming.status;
        let is_late = matches!(status, StateStatus::Lapsed | StateStatus::Expired);
        let may_skip = !is_late && self.state().progress.edit.is_none();
        let is_waived = self.settings().waived.contains(self.tool().name());
        let mut standing = Standing {
            approval: Approval::Outstanding,
            consent: None,
            always: None,
            renewal: None,
        };
        if status == StateStatus::Lapsed {
            standing.renewal = Some(Renewal::TimedOut);
        }
        match origin {
            Origin::Unneeded if may_skip => standing.approval = Approval::Unneeded,
            _ if is_waived && may_skip => standing.approval = Approval::Waived,
            Origin::Remembered if may_skip => standing.approval = Approval::Remembered,
            Origin::Prepared | Origin::Unneeded | Origin::Remembered => {
                self.ask_first_time(self.presentation(policy, proposal)?, json, None)?;
            }
            Origin::Shown(earlier) => {
                if !is_late {
                    standing.renewal = self.changed_load(&earlier).map(Renewal::Reloaded);
                }
                let shown = self.presentation(policy, proposal)?;
                // A reply that comes late, or to other values, is read only to hear a no.
                let may_approve =
                    !is_late && standing.renewal.is_none() && self.still_reads(&shown, &earlier);
                let decide = |answer: &Value| {
                    let answer = Answer::read(answer).map_err(Problem::new)?;
                    Ok(policy.decide(proposal, answer))
                };
                let offered = earlier.always.clone();
                let consent = self.read_reply(shown, json, *earlier, &decide)?;
                if may_approve && consent.is_some() {
                    standing.approval = Approval::Given;
                    standing.consent = consent;
                    if self.incoming.wish == Some(Wish::Always) {
                        standing.always = offered;
                    }
                }
            }
        }
        Ok(standing)
    }

    /// The proposal to ask about in place of this one, if this one is out of date.
    async fn renewed_proposal<P: Policy>(
        &self,
        policy: &P,
        proposal: &P::Proposal,
        standing: &Standing,
    ) -> Result<Option<P::Proposal>, Halt> {
        match &standing.renewal {
            // A no ends the flow, even if it came late.
            Some(_) if self.state().dismissal.is_some() => Ok(None),
            Some(renewal) => {
                renewal.check()?;
                let (Prepared::Ask(renewed) | Prepared::Proceed(renewed)) =
                    policy.prepare().await?;
                Ok(Some(renewed))
            }
            None if standing.approval == Approval::Given => Ok(policy.recheck(proposal).await?),
            None => Ok(None),
        }
    }

    /// Asks `decide` whether the body may run, and says on which grounds. If it may, `always` is stored.
    pub(super) async fn decide_protected(
        &self,
        approval: Approval,
        always: Option<&AlwaysOffer>,
    ) -> Result<Grounds, Halt> {
        let facts = self.claimed_facts(approval).await?;
        let grounds = match approval {
            Approval::Given => Grounds::Consent,
            Approval::Waived => Grounds::Waived,
            Approval::Remembered => Grounds::Remembered,
            _ => Grounds::Unneeded,
        };
        if decision::decide(facts) == Action::Run {
            _ = self.call.grounds.set(grounds);
            if let Some(offer) = always {
                // Boxed, so that the future of every other call stays small.
                Box::pin(self.save_always(offer)).await;
            }
        }
        self.enter(facts).await?;
        Ok(grounds)
    }

    /// Whether the approval reads as it did when it was shown. If not, the round notes the change.
    fn still_reads(&self, shown: &Presentation, earlier: &QuestionState) -> bool {
        let is_same = earlier.question == self.fingerprint(shown);
        self.state().changed |= !is_same;
        is_same
    }

    /// Reads the reply to an approval that has been shown, and gives the answer if it is consent.
    fn read_reply(
        &self,
        shown: Presentation,
        proposal: Value,
        mut asked: QuestionState,
        decide: Decide<'_>,
    ) -> Result<Option<Value>, Halt> {
        let decision = Cell::new(None);
        let decide = |answer: &Value| {
            if let Some(approval) = &self.tool().approval {
                self.note_answer(&approval.answer, answer);
            }
            decide(answer)
        };
        let validator = |answer: &Value| match decide(answer)? {
            Decision::AskAgain(reason) => Err(Problem::new(reason)),
            verdict => {
                decision.set(Some(verdict));
                Ok(())
            }
        };
        let replies = &*self.incoming.replies;
        let answer = match self.plain_yes() {
            Some(yes) if validator(yes).is_ok() => Some(yes.clone()),
            _ => {
                let subject = self.subject(&shown.message, &validator)?;
                self.advance(&subject, &mut asked.answers, Some(replies))?
            }
        };
        self.add_review(&shown.review)?;
        asked.always = shown.always;

        let mut state = self.state();
        state.progress.approval = Some(asked);
        state.proposal = proposal;
        // An answer of `no` was taken for a decline until now. From here on, the policy's verdict counts.
        state.dismissal = dismissal_in(replies);
        match decision.take() {
            Some(Decision::Run) if state.dismissal.is_none() => return Ok(answer),
            Some(Decision::Decline) => state.dismissal = Some(Dismissal::Declined),
            _ => {}
        }
        Ok(None)
    }

    /// The answer to a `confirm` in a host's own form, if it is exactly `yes` and so needs no reading.
    fn plain_yes(&self) -> Option<&Value> {
        let tool = self.tool();
        let approval = tool.approval.as_ref()?;
        if !approval.is_consent || tool.has_own_policy() || self.request.abilities.view.is_some() {
            return None;
        }
        let answers = self.incoming.replies.get(approval.form_name)?.answers()?;
        answers.get(DECISION).filter(|decision| *decision == "yes")
    }

    /// Asks about a proposal that has not been shown, and about nothing else in this round. No reply
    /// of this request can count for it.
    fn ask_first_time(
        &self,
        shown: Presentation,
        proposal: Value,
        renewal: Option<Renewal>,
    ) -> Result<(), Halt> {
        let message = &shown.message;
        let message = match &renewal {
            Some(renewal) => &format!("{}\n{message}", renewal.notice()),
            None if self.state().edit.is_too_large => &format!("{TOO_LARGE_TO_EDIT}\n{message}"),
            None => message,
        };
        self.state().asks.clear();
        let mut answers = Answers::default();
        let unanswered = |_: &Value| Err(Problem::new("the approval has not been answered"));
        self.advance(&self.subject(message, &unanswered)?, &mut answers, None)?;
        self.add_review(&shown.review)?;
        let question = self.fingerprint(&shown);

        let mut state = self.state();
        let mut asked = QuestionState {
            question,
            answers,
            loaded: state.loaded.clone(),
            always: shown.always,
            ..QuestionState::default()
        };
        if let Some(Renewal::Reloaded(change)) = renewal {
            asked.reloads = Some(change.times);
            state.renewed_for = Some(Reason::Changed);
        }
        state.progress.approval = Some(asked);
        state.proposal = proposal;
        Ok(())
    }

    fn subject<'a>(
        &'a self,
        message: &'a str,
        validator: Validator<'a>,
    ) -> Result<Subject<'a>, Halt> {
        let Some(approval) = &self.tool().approval else {
            return Err(Halt::failed("this tool has no approval"));
        };
        Ok(Subject {
            form_name: approval.form_name,
            validator: Some(validator),
            ..Subject::new(&approval.answer, message)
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
    // serde's error quotes the value that it could not read.
    json::from_value(json)
        .map_err(|_| Halt::refuse(Reason::Changed, "its proposal cannot be read back"))
}
