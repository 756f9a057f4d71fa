//! Resolves a parameter that the person is asked for.

use std::collections::HashSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::resolution::Resolution;
use super::{Halt, Round};
use crate::call::ask::{Ask, Replies};
use crate::call::continuation::Progress;
use crate::call::event::Reason;
use crate::call::tool::{FilledBy, Param, Tool};
use crate::form::{self, Answers, Choice, FormSettings, Offered, Plan, Reply, SharedForm, Subject};
use crate::value::hidden::{Hidden, Keeper};
use crate::value::message::FilledText;
use crate::value::shape::Field;
use crate::value::wording::readable;
use crate::value::{convert, json};

/// The parts of a question that are computed afresh in each round.
#[derive(Debug)]
pub struct Question {
    message: Option<FilledText>,
    choices: Option<Vec<Choice>>,
    prefill: Option<Result<Value, serde_json::Error>>,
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
    pub fn message(self, message: Option<FilledText>) -> Self {
        Self { message, ..self }
    }

    /// Sets the choices. A value that comes twice is offered once.
    #[must_use]
    pub fn choices(self, choices: impl IntoIterator<Item: Into<Choice>>) -> Self {
        let choices = choices.into_iter().map(Into::into).collect();
        Self {
            choices: Some(without_repeats(choices)),
            ..self
        }
    }

    /// Sets the value that the forms start from.
    #[must_use]
    pub fn prefill(self, value: &impl Serialize) -> Self {
        let prefill = Some(json::to_value(value));
        Self { prefill, ..self }
    }

    /// That value, for the parameter `name`.
    fn prefilled_value(&self, name: &str) -> Result<Option<&Value>, Halt> {
        match &self.prefill {
            None => Ok(None),
            Some(Ok(value)) => Ok(Some(value)),
            Some(Err(error)) => {
                let cause = format!("The current value of `{name}` cannot be shown: {error}");
                Err(Halt::refuse(Reason::Error, cause))
            }
        }
    }
}

impl Round {
    /// The value of an asked parameter, or `None` while some of its fields are open.
    pub fn ask<T: DeserializeOwned>(
        &self,
        name: &str,
        question: &Question,
    ) -> Result<Option<T>, Halt> {
        let Some(json) = self.resolve(name, question, None)? else {
            return Ok(None);
        };
        let shape = self.asked_param(name)?.field.shape();
        let typed = convert::typed_answer(shape, &json, self.arguments.get(name));
        self.state().answered.insert(name.to_owned(), json);
        match typed {
            Ok(value) => Ok(Some(value)),
            Err(error) => {
                let cause = format!("the answers do not make a `{name}`: {error}");
                Err(Halt::refuse(Reason::WrongAnswers, cause))
            }
        }
    }

    /// Copies out of a prefilled value what its form does not show.
    pub fn take_hidden<T: 'static>(
        &self,
        name: &str,
        keeper: fn(&Field) -> Keeper<T>,
        old: &T,
    ) -> Hidden<T> {
        match self.tool().asked_named(name) {
            Some(param) => keeper(&param.field).take(old),
            None => Hidden::none(),
        }
    }

    /// Puts those parts into the value that [`ask`](Self::ask) has just given, if it gave one.
    pub fn restore_hidden<T: 'static>(
        &self,
        name: &'static str,
        kept: Hidden<T>,
        value: Option<T>,
    ) -> Result<Option<T>, Halt> {
        let Some(mut value) = value else {
            return Ok(None);
        };
        if !kept.is_empty() {
            self.state().with_hidden.push(name);
        }
        let answers = self.state().answered.get(name).cloned();
        match kept.restore(&mut value, &answers.unwrap_or_default()) {
            Ok(()) => Ok(Some(value)),
            Err(lost) => Err(Halt::refuse(Reason::Error, lost.within(name))),
        }
    }

    /// The parameters that have had hidden parts put into them.
    pub fn with_hidden(&self) -> Vec<&'static str> {
        self.state().with_hidden.clone()
    }

    /// Asks again for the value that [`ask`](Self::ask) has just given, saying why.
    pub fn ask_again(&self, name: &str, question: &Question, reason: String) -> Result<(), Halt> {
        self.forget_answer(name);
        if let Some(json) = self.resolve(name, question, Some(&reason))? {
            self.state().answered.insert(name.to_owned(), json);
        }
        Ok(())
    }

    /// Takes back a value that this round has given, so that it can be resolved once more.
    pub(super) fn forget_answer(&self, name: &str) {
        let mut state = self.state();
        state.answered.remove(name);
        // The answers will be counted again.
        if let Some(asked) = state.progress.questions.get(name) {
            state.fields_used -= asked.answers.len();
        }
    }

    /// The style of prompt that the server prefers.
    pub fn style(&self) -> Option<&str> {
        self.settings().style.as_deref()
    }

    fn asked_param(&self, name: &str) -> Result<&Param, Halt> {
        let param = self.tool().asked_named(name);
        param.ok_or_else(|| Halt::failed(format!("`{name}` is not an asked parameter")))
    }

    /// The JSON of an asked parameter, or `None` once its next forms are in the round.
    fn resolve(
        &self,
        name: &str,
        question: &Question,
        refusal: Option<&str>,
    ) -> Result<Option<Value>, Halt> {
        let tool = self.tool();
        let param = self.asked_param(name)?;
        let message = match &question.message {
            Some(message) => message,
            None => &form::message_for(&param.field, self.style()).into(),
        };
        let offered = question.choices.as_deref().map(Offered::new);
        let mut subject = Subject::new(&param.field, &message.text);
        subject.offered = offered.as_ref();
        subject.prefill = question.prefilled_value(name)?;
        if param.filled_by == FilledBy::Both {
            let sent = self.arguments.get(name);
            subject.argument = Some(sent.unwrap_or(&Value::Null));
            subject.argument_faults = self.arguments.faults_in(name);
            subject.is_null_sent = sent.is_some_and(Value::is_null);
        }
        let summary;
        if tool.one_form {
            summary = shared_message(tool);
            self.share_form(&mut subject, &summary);
        }
        Resolution::begin(self, param, &subject, refusal)?.finish(&message.values)
    }

    /// Under `one_form`, has the subject's fields go into the tool's form, which has this message.
    pub(super) fn share_form<'a>(&'a self, subject: &mut Subject<'a>, message: &'a str) {
        // A card or a page shows all the questions of a round together anyway.
        if self.tool().one_form && self.request.abilities.view.is_none() {
            subject.form_name = self.tool().name();
            subject.shared = Some(SharedForm {
                message,
                fields_before: self.state().asks.iter().flat_map(Ask::fields).count(),
            });
        }
    }

    /// Gives the value if it is complete, and else adds the next forms to this round.
    pub(super) fn advance(
        &self,
        subject: &Subject<'_>,
        answers: &mut Answers,
        replies: Option<&Replies>,
    ) -> Result<Option<Value>, Halt> {
        let plan = answers.advance(subject, self.form_settings(), replies);
        Ok(self.follow(plan.map_err(Halt::from_plan)?, answers))
    }

    pub(super) fn draws_multi_select(&self) -> bool {
        let plain_forms = self.settings().plain_forms.as_ref();
        self.request.abilities.multi_select
            && !plain_forms.is_some_and(|is_plain| is_plain(&self.request.caller))
    }

    pub(super) fn form_settings(&self) -> FormSettings<'_> {
        FormSettings {
            style: self.style(),
            multi_select: self.draws_multi_select(),
            limits: &self.settings().limits,
            fields_used: self.state().fields_used,
            whole: self.request.abilities.whole_forms(),
        }
    }

    /// Gives a plan's value, or adds its forms to the round's. Forms of one name become one.
    pub(super) fn follow(&self, plan: Plan, answers: &Answers) -> Option<Value> {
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

/// The first choice of each value. There may be thousands, so no value is copied to find them.
fn without_repeats(mut choices: Vec<Choice>) -> Vec<Choice> {
    let mut seen = HashSet::with_capacity(choices.len());
    let mut is_first = Vec::with_capacity(choices.len());
    for choice in &choices {
        is_first.push(seen.insert(choice.value.as_str()));
    }
    let mut is_first = is_first.into_iter();
    choices.retain(|_| is_first.next() == Some(true));
    choices
}

/// The message of the form that a tool's parameters share: the start of its description.
fn shared_message(tool: &Tool) -> String {
    let description = tool.description.as_deref();
    let summary = description.and_then(|text| text.split("\n\n").next());
    match summary.or(tool.title) {
        Some(text) => text.to_owned(),
        None => readable(tool.name()),
    }
}

/// Takes out the declines of forms that held only `optional` parameters, and notes them there.
pub(super) fn take_optional_declines(tool: &Tool, progress: &mut Progress, replies: &mut Replies) {
    let is_optional = |name: &str| tool.asked_named(name).is_some_and(|param| param.optional);
    replies.retain(|form_name, reply| {
        if *reply != Reply::Decline {
            return true;
        }
        let mut in_form = Vec::new();
        for (name, asked) in &mut progress.questions {
            if asked.asked_in == Some(progress.round) && asked.answers.is_shown_in(form_name) {
                in_form.push((name, asked));
            }
        }
        if in_form.is_empty() || !in_form.iter().all(|(name, _)| is_optional(name)) {
            return true;
        }
        for (_, asked) in in_form {
            asked.declined = true;
        }
        false
    });
}
