//! A person whose replies are written beforehand.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Mutex;

use serde_json::Value;

use crate::form::communicator::{Communicator, ElicitError};
use crate::form::{Form, Reply};
use crate::lock::locked;

type Rule = Box<dyn Fn(&Form) -> Reply + Send + Sync>;

/// Gives one reply per form, in order. A form past the end of the script is an error.
#[derive(Default)]
pub struct Script {
    replies: Mutex<VecDeque<Reply>>,
    rest: Option<Rule>,
    style: Option<String>,
    shown: Mutex<Vec<Form>>,
}

impl Script {
    /// A script without replies, for a call that should ask nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Accepts the next form with these answers, by key.
    #[must_use]
    pub fn accept(self, answers: Value) -> Self {
        self.then(Reply::accept(answers))
    }

    /// Declines the next form.
    #[must_use]
    pub fn decline(self) -> Self {
        self.then(Reply::Decline)
    }

    /// Dismisses the next form.
    #[must_use]
    pub fn cancel(self) -> Self {
        self.then(Reply::Cancel)
    }

    /// Replies by this rule to every form after the scripted ones.
    #[must_use]
    pub fn otherwise(self, rule: impl Fn(&Form) -> Reply + Send + Sync + 'static) -> Self {
        Self {
            rest: Some(Box::new(rule)),
            ..self
        }
    }

    /// Prefers the prompts of this style, when a type is elicited straight from the script.
    #[must_use]
    pub fn in_style(self, style: impl Into<String>) -> Self {
        Self {
            style: Some(style.into()),
            ..self
        }
    }

    /// The forms shown so far.
    pub fn shown(&self) -> Vec<Form> {
        locked(&self.shown).clone()
    }

    /// Checks that every scripted reply was asked for.
    ///
    /// # Panics
    ///
    /// If a reply is left over. The message has those replies, and the forms that were shown.
    #[track_caller]
    pub fn assert_finished(&self) {
        let left = locked(&self.replies).clone();
        let asked: Vec<_> = self.shown().into_iter().map(|form| form.message).collect();
        assert!(
            left.is_empty(),
            "the script has replies left over: {left:?}. The forms were {asked:?}"
        );
    }

    fn then(self, reply: Reply) -> Self {
        locked(&self.replies).push_back(reply);
        self
    }
}

impl Communicator for Script {
    async fn ask(&self, form: &Form) -> Result<Reply, ElicitError> {
        locked(&self.shown).push(form.clone());
        let scripted = locked(&self.replies).pop_front();
        scripted
            .or_else(|| self.rest.as_ref().map(|rule| rule(form)))
            .ok_or_else(|| {
                let keys: Vec<_> = form.fields.iter().map(|field| &field.key).collect();
                ElicitError::Failed(format!(
                    "the script has no reply to {:?}, which asks for {keys:?}",
                    form.message
                ))
            })
    }

    fn style(&self) -> Option<&str> {
        self.style.as_deref()
    }

    fn keeps_secrets(&self) -> bool {
        true
    }
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Script")
            .field("replies", &self.replies)
            .finish_non_exhaustive()
    }
}
