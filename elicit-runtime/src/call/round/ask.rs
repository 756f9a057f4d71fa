//! Resolves a parameter that the person is asked for.

use std::collections::HashSet;

use serde_json::Value;

use super::{Halt, Round};
use crate::call::ask::Ask;
use crate::call::continuation::QuestionState;
use crate::call::event::Reason;
use crate::call::tool::FilledBy;
use crate::error::ToolError;
use crate::form::{self, Answers, Choice, FormSettings, Plan, PlanError, Subject};
use crate::value::digest::Digest;
use crate::value::json;
use crate::value::traits::Elicitation;

/// The parts of a question that are computed afresh in each round.
#[derive(Debug)]
pub struct Question {
    message: Option<String>,
    choices: Option<Vec<Choice>>,
}

impl Question {
    /// A question that is the same in every round.
    pub const NEW: Self = Self {
        message: None,
        choices: None,
    };

    /// Sets the prompt, with its placeholders filled.
    #[must_use]
    pub fn message(self, message: Option<String>) -> Self {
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
}

impl Round {
    /// The value of an asked parameter, or `None` while some of its fields are open.
    pub fn ask<T: Elicitation>(&self, name: &str, question: Question) -> Result<Option<T>, Halt> {
        let value = self
            .resolve(name, question)?
            .map(|value| json::from_value(&value))
            .transpose();
        value.map_err(|error| {
            Halt::refuse(
                Reason::WrongAnswers,
                format_args!("the answers do not make a `{name}`: {error}"),
            )
        })
    }

    /// The style of prompt that the server prefers.
    pub fn style(&self) -> Option<&str> {
        self.settings().style.as_deref()
    }

    fn resolve(&self, name: &str, question: Question) -> Result<Option<Value>, Halt> {
        let param = self.tool().asked().find(|param| param.field.name == name);
        let param = param
            .ok_or_else(|| ToolError::new(format_args!("`{name}` is not an asked parameter")))?;
        if question.choices.as_ref().is_some_and(Vec::is_empty) {
            return Err(ToolError::new(format_args!(
                "There is nothing to choose from for `{name}`, so nothing was run."
            ))
            .into());
        }
        let message = question
            .message
            .unwrap_or_else(|| form::message_for(&param.field, self.style()));
        let subject = Subject {
            argument: (param.filled_by == FilledBy::Both)
                .then(|| self.arguments.get(name).unwrap_or(&Value::Null)),
            choices: question.choices.as_deref(),
            ..Subject::new(&param.field, &message)
        };
        let earlier = self.state().progress.questions.remove(name);
        let (asked, value) =
            self.resume(&subject, Digest::default().text(&message).finish(), earlier)?;

        let mut state = self.state();
        state.progress.questions.insert(name.to_owned(), asked);
        state
            .answered
            .extend(value.clone().map(|value| (name.to_owned(), value)));
        Ok(value)
    }

    /// Takes a question one round further. Earlier answers count only if it is the same question.
    pub(super) fn resume(
        &self,
        subject: &Subject<'_>,
        question: String,
        earlier: Option<QuestionState>,
    ) -> Result<(QuestionState, Option<Value>), Halt> {
        let is_open = self.incoming.is_open(subject.form_name);
        let mut answers = match earlier {
            Some(earlier) if earlier.question == question => earlier.answers,
            Some(_) if is_open => {
                self.state().changed = true;
                return Err(Halt::Pending);
            }
            _ => Answers::default(),
        };
        self.advance(
            subject,
            &mut answers,
            is_open.then_some(&self.incoming.replies),
        )
        .map(|value| (QuestionState { question, answers }, value))
    }

    /// Gives the value if it is complete, and else adds the next forms to this round.
    pub(super) fn advance(
        &self,
        subject: &Subject<'_>,
        answers: &mut Answers,
        replies: Option<&form::Replies>,
    ) -> Result<Option<Value>, Halt> {
        let settings = FormSettings {
            style: self.style(),
            multi_select: self.request.abilities.multi_select,
            limits: &self.settings().limits,
            fields_used: self.state().fields_used,
        };
        let plan = answers
            .advance(subject, settings, replies)
            .map_err(|error| match error {
                PlanError::Wrong { .. } => Halt::refuse(Reason::WrongAnswers, error),
                PlanError::TooManyFields(_) | PlanError::TooDeep(_) => {
                    Halt::refuse(Reason::Limit, error)
                }
            })?;

        let mut state = self.state();
        state.fields_used += answers.len();
        Ok(match plan {
            Plan::Done(value) => Some(value),
            Plan::Ask(forms) => {
                state.fields_used += forms.iter().map(|form| form.fields.len()).sum::<usize>();
                state.asks.extend(forms.into_iter().map(Ask::Form));
                None
            }
        })
    }
}
