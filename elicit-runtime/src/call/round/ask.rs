//! Resolves a parameter that the person is asked for.

use std::collections::HashSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Halt, Round};
use crate::call::ask::{Ask, Replies};
use crate::call::continuation::{Progress, QuestionState};
use crate::call::event::Reason;
use crate::call::tool::{FilledBy, Param, Tool};
use crate::error::ToolError;
use crate::form::{
    self, Answers, Choice, FormSettings, Plan, PlanError, Reply, SharedForm, Subject,
};
use crate::value::digest::Digest;
use crate::value::message::Message;
use crate::value::wording::readable;
use crate::value::{convert, json};

const PREFILL_CHANGED: &str = "the current value has changed since it was shown";

/// The parts of a question that are computed afresh in each round.
#[derive(Debug)]
pub struct Question {
    message: Option<Message>,
    choices: Option<Vec<Choice>>,
    prefill: Option<Result<Value, String>>,
}

impl Question {
    /// A question that is the same in every round.
    pub const NEW: Self = Self {
        message: None,
        choices: None,
        prefill: None,
    };

    /// Sets the prompt, with its placeholders filled.
    #[must_use]
    pub fn message(self, message: Option<Message>) -> Self {
        Self { message, ..self }
    }

    /// Sets the choices. A value that comes twice is offered once.
    #[must_use]
    pub fn choices(self, choices: impl IntoIterator<Item: Into<Choice>>) -> Self {
        let mut seen = HashSet::new();
        let choices = choices
            .into_iter()
            .map(Into::into)
            .filter(|choice: &Choice| seen.insert(choice.value.clone()));
        Self {
            choices: Some(choices.collect()),
            ..self
        }
    }

    /// Sets the value that the forms start from.
    #[must_use]
    pub fn prefill(self, value: &impl Serialize) -> Self {
        let prefill = Some(json::to_value(value).map_err(|error| error.to_string()));
        Self { prefill, ..self }
    }
}

impl Round {
    /// The value of an asked parameter, or `None` while some of its fields are open.
    pub fn ask<T: DeserializeOwned>(
        &self,
        name: &str,
        question: &Question,
    ) -> Result<Option<T>, Halt> {
        let value = self
            .resolve(name, question, None)?
            .map(|value| {
                let param = self.tool().asked().find(|param| param.field.name == name);
                let argument = (param.zip(self.arguments.get(name))).and_then(|(param, sent)| {
                    convert::as_argument(param.field.shape(), &value, sent)
                });
                match argument {
                    Some(argument) => json::from_argument(Some(&argument)),
                    None => json::from_value(&value),
                }
            })
            .transpose();
        value.map_err(|error| {
            Halt::refuse(
                Reason::WrongAnswers,
                format_args!("the answers do not make a `{name}`: {error}"),
            )
        })
    }

    /// Asks again for the value that [`ask`](Self::ask) has just given, saying why.
    pub fn ask_again(&self, name: &str, question: &Question, reason: String) -> Result<(), Halt> {
        let mut state = self.state();
        state.answered.remove(name);
        let asked = state.progress.questions.get(name);
        state.fields_used -= asked.map_or(0, |asked| asked.answers.len());
        drop(state);
        self.resolve(name, question, Some(&reason)).map(drop)
    }

    /// The style of prompt that the server prefers.
    pub fn style(&self) -> Option<&str> {
        self.settings().style.as_deref()
    }

    fn resolve(
        &self,
        name: &str,
        question: &Question,
        mut refusal: Option<&str>,
    ) -> Result<Option<Value>, Halt> {
        let tool = self.tool();
        let param = tool.asked().find(|param| param.field.name == name);
        let param = param.ok_or_else(|| format!("`{name}` is not an asked parameter"))?;
        let Message {
            text: message,
            plain,
        } = (question.message.clone())
            .unwrap_or_else(|| form::message_for(&param.field, self.style()).into());
        // A card or a page shows all the questions of a round together anyway.
        let one_form = tool.one_form && self.request.abilities.view.is_none();
        let shared_message = one_form.then(|| shared_message(tool));
        let subject = self.param_subject(param, question, &message, shared_message.as_deref())?;

        let (earlier, round) = {
            let progress = &mut self.state().progress;
            (progress.questions.remove(name), progress.round)
        };
        // A shared form may have been open without this parameter in it.
        let is_open = self.incoming.is_open(subject.form_name)
            && (!one_form
                || earlier
                    .as_ref()
                    .is_some_and(|earlier| earlier.asked_in == Some(round)));
        let mut asked = self.if_same(earlier, Digest::default().text(&plain).finish(), is_open)?;
        if asked.declined {
            asked.answers.restart();
            asked.declined = refusal.is_none();
        }

        let settings = self.form_settings();
        let prefill = subject.prefill_digest(settings).map_err(halt)?;
        let has_changed = asked.prefill.is_some() && prefill.is_some() && asked.prefill != prefill;
        if has_changed && asked.answers.restart() {
            refusal = Some(PREFILL_CHANGED);
        }
        asked.prefill = prefill;

        let replies = is_open.then_some(&self.incoming.replies);
        let plan = match refusal {
            _ if asked.declined => Ok(Plan::Done(Value::Null)),
            Some(reason) => asked.answers.refuse(&subject, settings, reason),
            None => asked.answers.advance(&subject, settings, replies),
        };
        let mut plan = plan.map_err(halt)?;
        if let Plan::Ask(forms) = &mut plan {
            // A value that was refused, or that the model sent, is not dropped for want of a form.
            let may_skip =
                param.optional && refusal.is_none() && subject.argument.is_none_or(Value::is_null);
            if may_skip && self.request.abilities.forms.is_err() {
                plan = Plan::Done(Value::Null);
            } else {
                forms
                    .iter_mut()
                    .for_each(|form| form.optional = param.optional);
                asked.asked_in = Some(round + 1);
            }
        }
        let value = self.follow(plan, &asked.answers);

        let mut state = self.state();
        state.progress.questions.insert(name.to_owned(), asked);
        (state.answered).extend(value.clone().map(|value| (name.to_owned(), value)));
        Ok(value)
    }

    fn param_subject<'a>(
        &'a self,
        param: &'a Param,
        question: &'a Question,
        message: &'a str,
        shared_message: Option<&'a str>,
    ) -> Result<Subject<'a>, Halt> {
        let name = param.field.name;
        let prefill = question.prefill.as_ref().map(Result::as_ref).transpose();
        let prefill = prefill.map_err(|error| {
            format!("The current value of `{name}` cannot be shown, so nothing was run: {error}")
        })?;
        let fields_in = |ask: &Ask| match ask {
            Ask::Form(form) => form.fields.len(),
            Ask::Visit { .. } => 0,
        };
        let shared = shared_message.map(|message| SharedForm {
            message,
            fields_before: self.state().asks.iter().map(fields_in).sum(),
        });
        Ok(Subject {
            form_name: shared.map_or(name, |_| self.tool().name()),
            argument: (param.filled_by == FilledBy::Both)
                .then(|| self.arguments.get(name).unwrap_or(&Value::Null)),
            is_null_sent: self.arguments.get(name).is_some_and(Value::is_null),
            choices: question.choices.as_deref(),
            prefill,
            shared,
            ..Subject::new(&param.field, message)
        })
    }

    /// The earlier answers, which count only if they were given to the same question.
    fn if_same(
        &self,
        earlier: Option<QuestionState>,
        question: String,
        is_open: bool,
    ) -> Result<QuestionState, Halt> {
        match earlier {
            Some(earlier) if earlier.question == question => Ok(earlier),
            Some(_) if is_open => {
                self.state().changed = true;
                Err(Halt::Pending)
            }
            _ => Ok(QuestionState {
                question,
                ..QuestionState::default()
            }),
        }
    }

    /// Takes a question that has a form of its own one round further.
    pub(super) fn resume(
        &self,
        subject: &Subject<'_>,
        question: String,
        earlier: Option<QuestionState>,
    ) -> Result<(QuestionState, Option<Value>), Halt> {
        let is_open = self.incoming.is_open(subject.form_name);
        let mut asked = self.if_same(earlier, question, is_open)?;
        let replies = is_open.then_some(&self.incoming.replies);
        let value = self.advance(subject, &mut asked.answers, replies)?;
        Ok((asked, value))
    }

    /// Gives the value if it is complete, and else adds the next forms to this round.
    pub(super) fn advance(
        &self,
        subject: &Subject<'_>,
        answers: &mut Answers,
        replies: Option<&Replies>,
    ) -> Result<Option<Value>, Halt> {
        let plan = answers.advance(subject, self.form_settings(), replies);
        Ok(self.follow(plan.map_err(halt)?, answers))
    }

    pub(super) fn draws_multi_select(&self) -> bool {
        let plain_forms = self.settings().plain_forms.as_ref();
        self.request.abilities.multi_select
            && !plain_forms.is_some_and(|is_plain| is_plain(&self.request.caller))
    }

    fn form_settings(&self) -> FormSettings<'_> {
        FormSettings {
            style: self.style(),
            multi_select: self.draws_multi_select(),
            limits: &self.settings().limits,
            fields_used: self.state().fields_used,
            whole: self.request.abilities.whole_forms(),
        }
    }

    /// Gives a plan's value, or adds its forms to the round's. Forms of one name become one.
    fn follow(&self, plan: Plan, answers: &Answers) -> Option<Value> {
        let mut state = self.state();
        state.fields_used += answers.len();
        let forms = match plan {
            Plan::Done(value) => return Some(value),
            Plan::Ask(forms) => forms,
        };
        for form in forms {
            state.fields_used += form.fields.len();
            match state.asks.iter_mut().rfind(|ask| ask.name() == form.name) {
                Some(Ask::Form(shared)) if self.tool().one_form => {
                    shared.optional &= form.optional;
                    shared.fields.extend(form.fields);
                }
                _ => state.asks.push(Ask::Form(form)),
            }
        }
        None
    }
}

fn halt(error: PlanError) -> Halt {
    match error {
        PlanError::Wrong { .. } => Halt::refuse(Reason::WrongAnswers, error),
        PlanError::NoChoices(_) => {
            ToolError::new(format_args!("{error}, so nothing was run.")).into()
        }
        PlanError::TooManyFields(_) | PlanError::TooDeep(_) => Halt::refuse(Reason::Limit, error),
    }
}

/// The message of the form that a tool's parameters share: the start of its description.
fn shared_message(tool: &Tool) -> String {
    let description = tool.description.as_deref();
    let summary = description.and_then(|text| text.split("\n\n").next());
    (summary.or(tool.title)).map_or_else(|| readable(tool.name()), str::to_owned)
}

/// Takes out the declines of forms that held only `optional` parameters, and notes them there.
pub(super) fn take_optional_declines(tool: &Tool, progress: &mut Progress, replies: &mut Replies) {
    let is_optional = |name: &str| {
        tool.asked()
            .any(|param| param.optional && param.field.name == name)
    };
    replies.retain(|form_name, reply| {
        let in_form = progress.questions.iter_mut().filter(|(_, asked)| {
            *reply == Reply::Decline
                && asked.asked_in == Some(progress.round)
                && asked.answers.is_shown_in(form_name)
        });
        let in_form = Vec::from_iter(in_form);
        if in_form.is_empty() || !in_form.iter().all(|(name, _)| is_optional(name)) {
            return true;
        }
        in_form
            .into_iter()
            .for_each(|(_, asked)| asked.declined = true);
        false
    });
}
