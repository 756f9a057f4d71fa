//! Free-form dialogue from inside a tool's body.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Map, Value};
use tokio::sync::Notify;

use super::{Halt, Round};
use crate::call::ask::{Ask, Carrier, Channel, Delivery, Replies, dismissal_in};
use crate::call::continuation::Turn;
use crate::call::decision::Approval;
use crate::call::event::Reason;
use crate::form::communicator::{Communicator, ElicitError};
use crate::form::{Form, Input, Reply, WholeForms};
use crate::limits::Limits;
use crate::lock::locked;
use crate::value::digest::Digest;
use crate::value::shape::Field;

/// Lets a tool's body ask questions as it goes, with `T::elicit(interview)`.
///
/// **On protocol 2026-07-28 the body is replayed from the top in every round**, with the recorded
/// answers. So whatever it does before its last question happens more than once: ask first, then
/// act. Parameters marked `ask` have no such catch, and should be the first choice.
///
/// An `elicit` that is not answered never returns: the body is dropped there, and the call goes
/// on in the next round, or ends as declined or cancelled. Each answer is bound to its question.
/// Where a replay asks something else, that answer and all later ones are dropped.
///
/// ```
/// use elicit_runtime::{ElicitError, Elicitation, Interview, elicit};
///
/// /// Collect a shopping list.
/// #[elicit(tool)]
/// async fn shop(interview: &Interview) -> Result<Vec<String>, ElicitError> {
///     let mut items = Vec::new();
///     while bool::elicit_with(interview, "Add an item?").await? {
///         items.push(String::elicit_with(interview, "Which?").await?);
///     }
///     Ok(items)
/// }
/// ```
pub struct Interview(Arc<Round>);

/// The answers to each form of one turn.
type TurnAnswers = Vec<Map<String, Value>>;

/// How far a round's interview has come.
#[derive(Default)]
pub(super) struct Dialogue {
    turns_replayed: AtomicUsize,
    /// Why it can go no further.
    halt: Mutex<Option<Halt>>,
    halted: Notify,
}

impl Dialogue {
    /// Ends the round from inside the body, which is dropped where it stands.
    async fn suspend<T>(&self, halt: Halt) -> T {
        locked(&self.halt).get_or_insert(halt);
        self.halted.notify_one();
        std::future::pending().await
    }

    pub(super) async fn suspended(&self) -> Halt {
        self.halted.notified().await;
        locked(&self.halt).take().unwrap_or(Halt::Pending)
    }
}

impl Round {
    /// The interview of this round.
    pub fn interview(self: &Arc<Self>) -> Interview {
        Interview(Arc::clone(self))
    }

    /// The answers to an interview's next forms, or the halt that ends the round for want of them.
    async fn interview_answers(&self, forms: &[Form]) -> Result<TurnAnswers, Halt> {
        let mut forms = forms.to_vec();
        for form in &mut forms {
            form.message = self.authors_question(std::mem::take(&mut form.message))?;
        }
        if let Delivery::Live(channel) = &self.request.delivery {
            return self.ask_live(&**channel, &forms).await;
        }
        if let Some(answers) = self.replay(&forms) {
            return Ok(answers);
        }
        self.state().asks.extend(forms.into_iter().map(Ask::Form));
        Err(Halt::Pending)
    }

    /// The answers that the continuation or this request holds for the next turn.
    fn replay(&self, forms: &[Form]) -> Option<TurnAnswers> {
        let question = fingerprint(forms);
        let mut state = self.state();
        let index = self.dialogue.turns_replayed.load(Ordering::Relaxed);
        let turns = &mut state.progress.interview;
        if turns
            .get(index)
            .is_none_or(|turn| turn.question != question)
        {
            // The body asks something new, so this answer and all later ones are of no use.
            turns.truncate(index);
            turns.push(Turn {
                question,
                replies: None,
            });
            return None;
        }
        let turn = &mut turns[index];
        if turn.replies.is_none() {
            turn.replies = answers_to(forms, &self.incoming.replies);
        }
        let answers = turn.replies.clone()?;
        self.dialogue.turns_replayed.fetch_add(1, Ordering::Relaxed);
        Some(answers)
    }

    async fn ask_live(&self, channel: &dyn Channel, forms: &[Form]) -> Result<TurnAnswers, Halt> {
        loop {
            self.state().asks = forms.iter().cloned().map(Ask::Form).collect();
            match self.decide(false, Approval::Unprotected) {
                Err(Halt::Ask) | Ok(()) => {}
                Err(halt) => return Err(halt),
            }
            self.redact_problems();
            let asks = std::mem::take(&mut self.state().asks);
            let replies = channel.ask(&asks, self.settings().limits.answer_wait).await;
            let replies = replies.map_err(|cause| Halt::refuse(Reason::NoReply, cause))?;
            self.request.offload_if_large(None, &replies).await;

            let mut state = self.state();
            state.progress.round += 1;
            state.dismissal = dismissal_in(&replies);
            if let Some(answers) = answers_to(forms, &replies) {
                return Ok(answers);
            }
        }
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
        if locked(&round.dialogue.halt).is_some() {
            return std::future::pending().await;
        }
        match round.interview_answers(forms).await {
            Ok(answers) => Ok(answers.into_iter().map(Reply::Accept).collect()),
            Err(halt) => round.dialogue.suspend(halt).await,
        }
    }

    fn style(&self) -> Option<&str> {
        self.0.style()
    }

    fn draws_multi_select(&self) -> bool {
        self.0.draws_multi_select()
    }

    fn keeps_secrets(&self) -> bool {
        self.0.call.carrier() == Some(Carrier::Page) && self.0.tool().page_only
    }

    fn whole_forms(&self) -> Option<WholeForms> {
        self.0.request.abilities.whole_forms()
    }

    fn note_secrets(&self, field: &Field, value: &Value) {
        self.0.note_answer(field, value);
    }

    fn limits(&self) -> Limits {
        self.0.settings().limits
    }
}

impl fmt::Debug for Interview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interview").finish_non_exhaustive()
    }
}

/// The answers to the asked fields of each form, if every form was accepted.
fn answers_to(forms: &[Form], replies: &Replies) -> Option<TurnAnswers> {
    let mut all = Vec::new();
    for form in forms {
        let sent = replies.get(&form.name)?.answers()?;
        // A view answers for every depth at once, so it has more keys than the form has fields.
        if form.whole.is_some() {
            all.push(sent.clone());
            continue;
        }
        let mut answers = Map::new();
        for field in &form.fields {
            if let Some(answer) = sent.get(&field.key) {
                answers.insert(field.key.clone(), answer.clone());
            }
        }
        all.push(answers);
    }
    Some(all)
}

/// A digest of what the forms ask, by which a replay knows that it asks the same.
fn fingerprint(forms: &[Form]) -> String {
    let mut digest = Digest::default();
    for form in forms {
        digest = digest.text(&form.message);
        for field in &form.fields {
            digest = digest.text(&field.key);
            if let Input::Choice(choices) | Input::MultiSelect { choices, .. } = &field.input {
                for choice in choices {
                    digest = digest.text(&choice.value).text(&choice.label);
                }
            }
        }
    }
    digest.finish()
}
