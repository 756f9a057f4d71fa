//! Free-form dialogue from inside a tool's body.

use std::fmt;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::{Ask, Halt, Live, Replies, Round, Stopped, dismissal_in, no_reply};
use crate::call::continuation::Turn;
use crate::call::decision::Approval;
use crate::call::event::Reason;
use crate::form::communicator::{Communicator, ElicitError};
use crate::form::{Form, Input, Reply};
use crate::limits::Limits;
use crate::value::digest::Digest;

/// Lets a tool's body ask questions as it goes, with `T::elicit(interview)`.
///
/// **On protocol 2026-07-28 the body is replayed from the top in every round**, with the recorded
/// answers. So whatever it does before its last question happens more than once: ask first, then
/// act. Parameters marked `ask` have no such catch, and should be the first choice.
///
/// An `elicit` that is not answered never returns: the body is dropped there, and the call goes
/// on in the next round, or ends as declined or cancelled. Each answer is bound to its question.
/// Where a replay asks something else, that answer and all later ones are dropped.
pub struct Interview(Arc<Round>);

type Answers = Vec<Map<String, Value>>;

impl Round {
    /// The interview of this round.
    pub fn interview(self: &Arc<Self>) -> Interview {
        Interview(Arc::clone(self))
    }

    /// The answers that the continuation or this request holds for the next turn.
    fn replay(&self, forms: &[Form]) -> Option<Answers> {
        let question = fingerprint(forms);
        let mut ledger = self.ledger();
        let index = ledger.turn;
        let turns = &mut ledger.progress.interview;
        let Some(turn) = turns
            .get_mut(index)
            .filter(|turn| turn.question == question)
        else {
            turns.truncate(index);
            turns.push(Turn {
                question,
                replies: None,
            });
            return None;
        };
        if turn.replies.is_none() {
            turn.replies = answers_to(forms, &self.replies);
        }
        let answers = turn.replies.clone()?;
        ledger.turn += 1;
        Some(answers)
    }

    async fn ask_live(&self, live: &dyn Live, forms: &[Form]) -> Result<Answers, Halt> {
        loop {
            self.ledger().asks = forms.iter().cloned().map(Ask::Form).collect();
            match self.settle(false, Approval::Unprotected) {
                Err(Halt(Stopped::Ask)) | Ok(()) => {}
                Err(halt) => return Err(halt),
            }
            let asks = std::mem::take(&mut self.ledger().asks);
            let replies = live.ask(&asks, self.host.limits.answer_wait).await;
            let replies = replies
                .map_err(|cause| Halt(Stopped::Refuse(Reason::NoReply, Some(no_reply(&cause)))))?;

            let mut ledger = self.ledger();
            ledger.progress.round += 1;
            ledger.dismissal = dismissal_in(&replies);
            if let Some(answers) = answers_to(forms, &replies) {
                return Ok(answers);
            }
        }
    }

    /// Ends the attempt from inside the body, which is dropped where it stands.
    async fn suspend<T>(&self, halt: Halt) -> T {
        self.ledger().halt.get_or_insert(halt);
        self.suspended.notify_one();
        std::future::pending().await
    }
}

impl Communicator for Interview {
    async fn ask(&self, form: &Form) -> Result<Reply, ElicitError> {
        let mut replies = self.ask_all(std::slice::from_ref(form)).await?;
        Ok(replies.pop().unwrap_or(Reply::Cancel))
    }

    async fn ask_all(&self, forms: &[Form]) -> Result<Vec<Reply>, ElicitError> {
        let round = &*self.0;
        // Two questions awaited together take turns, so the second waits for a later round.
        if round.ledger().halt.is_some() {
            return std::future::pending().await;
        }
        let answers = match &round.live {
            Some(live) => round.ask_live(&**live, forms).await,
            None => round.replay(forms).ok_or_else(|| {
                round
                    .ledger()
                    .asks
                    .extend(forms.iter().cloned().map(Ask::Form));
                Halt::PENDING
            }),
        };
        match answers {
            Ok(answers) => Ok(answers.into_iter().map(Reply::Accept).collect()),
            Err(halt) => round.suspend(halt).await,
        }
    }

    fn style(&self) -> Option<&str> {
        self.0.style()
    }

    fn draws_multi_select(&self) -> bool {
        self.0.abilities.multi_select
    }

    fn limits(&self) -> Limits {
        self.0.host.limits
    }
}

impl fmt::Debug for Interview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interview").finish_non_exhaustive()
    }
}

/// The answers to the asked fields of each form, if every form was accepted.
fn answers_to(forms: &[Form], replies: &Replies) -> Option<Answers> {
    let asked_only = |form: &Form| {
        let answers = replies.get(&form.name)?.answers()?;
        let asked = form
            .fields
            .iter()
            .filter_map(|field| answers.get_key_value(&field.key));
        Some(
            asked
                .map(|(key, answer)| (key.clone(), answer.clone()))
                .collect(),
        )
    };
    forms.iter().map(asked_only).collect()
}

fn fingerprint(forms: &[Form]) -> String {
    let mut digest = Digest::default();
    for form in forms {
        digest = digest.text(&form.message);
        for field in &form.fields {
            digest = digest.text(&field.key);
            if let Input::Choice(choices) | Input::MultiSelect { choices, .. } = &field.input {
                digest = choices
                    .iter()
                    .fold(digest, |digest, choice| digest.text(&choice.value));
            }
        }
    }
    digest.finish()
}
