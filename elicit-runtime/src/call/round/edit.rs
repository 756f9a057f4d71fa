//! Lets the person change the `editable` arguments before they approve.
//!
//! An edit is *open* from the choice of `edit` until the approval is reached again. Its values replace
//! the model's before the tool's code reads any, so every `check`, `load` and `prepare` sees them.

use std::borrow::Cow;
use std::mem::take;

use serde_json::{Map, Value};

use super::resolution::Resolution;
use super::{Halt, Round};
use crate::call::approval::Wish;
use crate::call::decision::StateStatus;
use crate::call::event::Reason;
use crate::call::response::edited;
use crate::call::tool::Param;
use crate::form::{Answers, FormSettings, Plan, Problem, Subject};
use crate::value::convert;
use crate::value::wording::readable;

/// What a round knows of the person's edit.
#[derive(Default)]
pub(in crate::call) struct Edit {
    /// The arguments that differ from the model's, with the values that this round uses.
    changed: Map<String, Value>,
    /// What the model is told of that.
    pub(in crate::call) difference: Map<String, Value>,
    /// What the forms of an open edit start from.
    prefill: Map<String, Value>,
    /// Whether the edit was given up, since a value is too large for a form.
    pub(super) is_too_large: bool,
}

impl Round {
    /// Leaves the approval, if the person has chosen to edit or to go back to their answers.
    pub(super) fn leave_approval(&self) {
        let incoming = &self.incoming;
        if !matches!(incoming.status, StateStatus::Current | StateStatus::Lapsed) {
            return;
        }
        let has_view = self.request.abilities.view.is_some();
        let mut state = self.state();
        match incoming.wish {
            Some(Wish::Edit) if self.tool().is_editable() => {
                state.progress.edit.get_or_insert_default().is_open = true;
            }
            Some(Wish::Back) if has_view && state.progress.has_answers() => {
                state.progress.questions.clear();
            }
            _ => return,
        }
        state.signed = None;
        // The limit on rounds is for clients that loop. In a view, each round takes a click.
        if has_view {
            state.progress.round = 0;
        }
    }

    /// Puts the person's values in place of the model's, and asks for those that are still open.
    pub(super) fn apply_edit(&mut self) -> Result<(), Halt> {
        let Some(edit) = self.state().progress.edit.clone() else {
            return Ok(());
        };
        let mut changed = edit.values;
        if edit.is_open && self.incoming.dismissal.is_none() {
            match self.read_edit(&changed) {
                Ok(values) => changed = values,
                Err(Halt::Refuse(Reason::Limit, _)) => {
                    self.state().asks.clear();
                    self.state().edit.is_too_large = true;
                }
                Err(halt) => return Err(halt),
            }
        }
        let mut difference = Map::new();
        for param in self.request.tool.editable() {
            let name = param.field.name;
            if let Some(value) = changed.get(name) {
                let sent = self.unedited(param);
                difference.extend(edited::difference(&param.field, &sent, value));
            }
        }
        for (name, value) in &changed {
            self.arguments.insert(name, Cow::Borrowed(value));
        }
        let mut state = self.state();
        state.edit.changed = changed;
        state.edit.difference = difference;
        Ok(())
    }

    /// The arguments that the forms have changed. Those that are unfinished are added to the round.
    fn read_edit(&self, earlier: &Map<String, Value>) -> Result<Map<String, Value>, Halt> {
        let mut changed = Map::new();
        for param in self.tool().editable() {
            let name = param.field.name;
            let sent = self.arguments.get(name).unwrap_or(&Value::Null);
            let prefill = earlier.get(name).unwrap_or(sent).clone();
            self.state().edit.prefill.insert(name.to_owned(), prefill);
            let Some(answer) = self.edited_value(param, None)? else {
                continue;
            };
            // The tool reads it as an argument, so it must pass as one.
            match convert::field(&param.field, &answer, &self.settings().limits) {
                Ok(value) if *value == self.unedited(param) => {}
                Ok(value) => _ = changed.insert(name.to_owned(), value.into_owned()),
                Err(faults) => {
                    self.edited_value(param, Some(&Problem::from(faults).to_string()))?;
                }
            }
        }
        Ok(changed)
    }

    /// The model's argument as an untouched form would give it back, which is with its defaults spelled out.
    fn unedited(&self, param: &Param) -> Value {
        let sent = self.arguments.get(param.field.name).unwrap_or(&Value::Null);
        let mut subject = Subject::new(&param.field, "");
        subject.prefill = Some(sent);
        let settings = FormSettings {
            whole: None,
            fields_used: 0,
            ..self.form_settings()
        };
        let mut answers = Answers::default();
        for field in subject.preview(settings).unwrap_or_default() {
            let shown = field.default.unwrap_or_default();
            answers.by_key.insert(field.key, shown);
        }
        if let Ok(Plan::Done(value)) = answers.advance(&subject, settings, None)
            && let Ok(value) = convert::field(&param.field, &value, settings.limits)
        {
            return value.into_owned();
        }
        sent.clone()
    }

    /// The value of an argument's form. With a `refusal` the form is asked again.
    fn edited_value(&self, param: &Param, refusal: Option<&str>) -> Result<Option<Value>, Halt> {
        let name = param.field.name;
        if refusal.is_some() {
            self.forget_answer(name);
        }
        let prefill = self.state().edit.prefill.get(name).cloned();
        let message = format!(
            "Edit: {}\nNothing runs until you have approved it again.",
            readable(name)
        );
        let mut subject = Subject::new(&param.field, &message);
        subject.prefill = prefill.as_ref();
        let shared = "Edit the request\nNothing runs until you have approved it again.";
        self.share_form(&mut subject, shared);
        let value = Resolution::begin(self, param, &subject, refusal)?.finish(&[])?;
        if let Some(value) = &value {
            self.state().answered.insert(name.to_owned(), value.clone());
        }
        Ok(value)
    }

    /// Asks for an open edit again, since the argument `name` has been refused. `None` if none is open.
    pub(super) fn refuse_edit(&self, name: &str, reason: &str) -> Option<Halt> {
        let state = self.state();
        if !state.progress.is_editing() || state.edit.is_too_large {
            return None;
        }
        // The check of one argument may read another.
        let tool = self.tool();
        let is_changed = |param: &&Param| state.edit.changed.contains_key(param.field.name);
        let (param, reason) = match tool.editable().find(|param| param.field.name == name) {
            Some(param) => (param, reason.to_owned()),
            None => (
                tool.editable().find(is_changed)?,
                format!("{}: {reason}", readable(name)),
            ),
        };
        drop(state);
        self.state().asks.clear();
        let asked = self.edited_value(param, Some(&reason));
        Some(asked.err().unwrap_or(Halt::Pending))
    }

    /// Closes an open edit. From here on the state holds its values, and not its forms' answers.
    pub(super) fn close_edit(&self) {
        let state = &mut *self.state();
        let Some(edit) = &mut state.progress.edit else {
            return;
        };
        if !take(&mut edit.is_open) {
            return;
        }
        edit.values = state.edit.changed.clone();
        for param in self.tool().editable() {
            state.progress.questions.remove(param.field.name);
            state.answered.remove(param.field.name);
        }
    }
}
