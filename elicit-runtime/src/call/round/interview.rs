//! Free-form dialogue from inside a tool's body.

use std::fmt::{self, Display};
use std::sync::Arc;

use serde_json::Value;

use super::Round;
use crate::call::approval::{Answer, Consent, DECISION, Review, reason_in};
use crate::call::ask::Carrier;
use crate::call::decision::{Approval, Dismissal};
use crate::form::communicator::{Communicator, ElicitError};
use crate::form::{Answers, Form, Plan, Replies, Reply, Subject, WholeForms};
use crate::limits::Limits;
use crate::value::shape::Field;

const CONFIRM: &str = "confirm";

/// Lets a tool's body ask questions as it goes, with `T::elicit(interview)`.
///
/// The body runs once, in the process that began it, and waits at each question. An answer that
/// reaches another replica gets there through the [store](crate::Server::store). Prefer parameters
/// marked `ask` where they are enough, since those hold nothing while the person thinks.
///
/// A question that is declined, dismissed or never answered gives an [`ElicitError`]. Pass it on with
/// `?`, and the call ends as declined, cancelled or failed, and says that the tool had begun.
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
///     interview.confirm(format!("Order {} items?", items.len())).await?;
///     Ok(items)
/// }
/// ```
pub struct Interview(Arc<Round>);

impl Round {
    /// The interview of this round.
    pub fn interview(self: &Arc<Self>) -> Interview {
        Interview(Arc::clone(self))
    }
}

impl Interview {
    /// Asks for consent to go on, in the form of an approval. Only a yes gives `Ok`.
    ///
    /// Pass any text that the caller chose through [`quoted`](crate::quoted).
    ///
    /// # Errors
    ///
    /// [`ElicitError::Declined`] for a no, and the errors of any other question.
    pub async fn confirm(&self, message: impl Display) -> Result<(), ElicitError> {
        let round = &*self.0;
        let message = message.to_string();
        let review = Review {
            is_destructive: round.tool().info.destructive == Some(true),
            offers_reason: round.request.abilities.view.is_some(),
            ..Review::default()
        };
        let mut answers = Answers::default();
        let mut replies = None;
        loop {
            let mut forms = match self.plan_consent(&message, &mut answers, replies.as_ref())? {
                Plan::Ask(forms) => forms,
                Plan::Done(decision) if decision == "yes" => {
                    return round.go_on(Approval::Given, None);
                }
                Plan::Done(_) => {
                    let sent = replies.as_ref().and_then(|it| it.get(CONFIRM)?.answers());
                    if review.offers_reason {
                        round.state().dialogue.reason = sent.and_then(reason_in);
                    }
                    return round.go_on(Approval::Outstanding, Some(Dismissal::Declined));
                }
            };
            let text = forms[0].message.clone();
            review.add_to(&mut forms[0], text, true);
            replies = Some(round.exchange(forms).await?);
        }
    }

    fn plan_consent(
        &self,
        message: &str,
        answers: &mut Answers,
        replies: Option<&Replies>,
    ) -> Result<Plan, ElicitError> {
        let field = <Consent as Answer>::field(DECISION);
        let subject = Subject {
            form_name: CONFIRM,
            // With a validator it is read as an approval, which no default can answer.
            validator: Some(&|_| Ok(())),
            ..Subject::new(&field, message)
        };
        let plan = answers.advance(&subject, self.0.form_settings(), replies);
        plan.map_err(|error| ElicitError::Failed(error.to_string()))
    }
}

impl Communicator for Interview {
    async fn ask(&self, form: &Form) -> Result<Reply, ElicitError> {
        let mut replies = self.ask_all(std::slice::from_ref(form)).await?;
        Ok(replies.pop().unwrap_or(Reply::Cancel))
    }

    async fn ask_all(&self, forms: &[Form]) -> Result<Vec<Reply>, ElicitError> {
        // A client may answer a task's forms one by one, so each is a question of its own.
        let together = if self.0.tool().is_task { 1 } else { usize::MAX };
        let mut all = Vec::new();
        for forms in forms.chunks(together) {
            let mut replies = self.0.exchange(forms.to_vec()).await?;
            all.extend(forms.iter().filter_map(|form| replies.remove(&form.name)));
        }
        Ok(all)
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
