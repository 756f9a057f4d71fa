//! Anything that can show a form to a person, and the loop that fills a value through one.

use std::fmt;

use serde_json::Value;

use crate::form::{self, Answers, Form, FormSettings, Plan, Replies, Reply, Subject};
use crate::limits::Limits;
use crate::value::shape::Field;

/// Shows forms to a person. An [`Interview`](crate::Interview), a `Terminal` and a
/// [`Script`](crate::testing::Script) are all communicators.
///
/// A communicator need check nothing: a wrong answer comes back as a new form, with its
/// [`problem`](form::Field::problem).
///
/// ```
/// use elicit_runtime::form::{Form, Reply};
/// use elicit_runtime::{Communicator, ElicitError, Elicitation};
///
/// /// Types the same text into every field.
/// struct Always(&'static str);
///
/// impl Communicator for Always {
///     async fn ask(&self, form: &Form) -> Result<Reply, ElicitError> {
///         let answers = form.fields.iter().map(|field| (field.key.clone(), self.0.into()));
///         Ok(Reply::Accept(answers.collect()))
///     }
/// }
///
/// # #[tokio::main] async fn main() {
/// assert_eq!(<(u8, String)>::elicit(&Always("7")).await, Ok((7, "7".to_owned())));
/// assert!(u8::elicit(&Always("seven")).await.is_err());
/// # }
/// ```
pub trait Communicator: Sync {
    /// Shows one form and waits for the reply.
    fn ask(&self, form: &Form) -> impl Future<Output = Result<Reply, ElicitError>> + Send;

    /// Shows forms that do not depend on each other. By default, one after another.
    fn ask_all(
        &self,
        forms: &[Form],
    ) -> impl Future<Output = Result<Vec<Reply>, ElicitError>> + Send {
        async move {
            let mut replies = Vec::new();
            for form in forms {
                replies.push(accepted(self.ask(form).await?)?);
            }
            Ok(replies)
        }
    }

    /// The style of prompt to prefer, such as `terse`.
    fn style(&self) -> Option<&str> {
        None
    }

    /// Whether a `secret` field may be asked, because it is masked and goes nowhere else.
    fn keeps_secrets(&self) -> bool {
        false
    }

    /// Whether a multi-select can be drawn. If not, each member becomes a boolean.
    fn draws_multi_select(&self) -> bool {
        true
    }

    /// How much may be asked.
    fn limits(&self) -> Limits {
        Limits::default()
    }

    /// The planner of one form for a whole value, which only an interview in a card or on a page has.
    #[doc(hidden)]
    fn whole_forms(&self) -> Option<form::WholeForms> {
        None
    }

    /// Hears each finished value, so that an interview can keep its secrets out of an error.
    #[doc(hidden)]
    fn note_secrets(&self, _: &Field, _: &Value) {}
}

/// Why [`Elicitation::elicit`](crate::Elicitation::elicit) gave no value.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ElicitError {
    /// The person said no.
    Declined,
    /// The person dismissed the form.
    Cancelled,
    /// Asking could not go on, for the reason given: three wrong answers, a limit, a lost terminal.
    Failed(String),
}

impl fmt::Display for ElicitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Declined => "the form was declined",
            Self::Cancelled => "the form was cancelled",
            Self::Failed(reason) => reason,
        })
    }
}

impl std::error::Error for ElicitError {}

fn accepted(reply: Reply) -> Result<Reply, ElicitError> {
    match reply {
        Reply::Accept(_) => Ok(reply),
        Reply::Decline => Err(ElicitError::Declined),
        Reply::Cancel => Err(ElicitError::Cancelled),
    }
}

/// Asks round after round until the field has a value.
pub(crate) async fn fill(
    communicator: &impl Communicator,
    field: Field,
    prompt: Option<&str>,
) -> Result<Value, ElicitError> {
    form::audit(field.shape()).map_err(ElicitError::Failed)?;
    if let Some(secret) = field.shape().find_secret()
        && !communicator.keeps_secrets()
    {
        let reason = format!("`{secret}` is a secret, and cannot be asked for here");
        return Err(ElicitError::Failed(reason));
    }
    let style = communicator.style();
    let limits = communicator.limits();
    let settings = FormSettings {
        style,
        multi_select: communicator.draws_multi_select(),
        limits: &limits,
        fields_used: 0,
        whole: communicator.whole_forms(),
    };
    let message = match prompt {
        Some(prompt) => prompt.to_owned(),
        None => form::message_for(&field, style),
    };
    let mut answers = Answers::default();
    let mut replies = None;
    loop {
        let plan = answers.advance(&Subject::new(&field, &message), settings, replies.as_ref());
        let forms = match plan.map_err(|error| ElicitError::Failed(error.to_string()))? {
            Plan::Done(value) => {
                communicator.note_secrets(&field, &value);
                return Ok(value);
            }
            Plan::Ask(forms) => forms,
        };
        let given = communicator.ask_all(&forms).await?;
        if given.len() != forms.len() {
            let reason = "the communicator did not give one reply per form";
            return Err(ElicitError::Failed(reason.into()));
        }
        let mut by_form = Replies::new();
        for (form, reply) in forms.into_iter().zip(given) {
            by_form.insert(form.name, accepted(reply)?);
        }
        replies = Some(by_form);
    }
}
