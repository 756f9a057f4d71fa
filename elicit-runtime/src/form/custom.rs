//! Fields that serde reads or fills in its own way, and types that are known by a schema alone.

use std::borrow::Cow;
use std::mem;

use serde_json::Value;

use super::Problem;
use super::input::is_scalar;
use super::plan::{Planned, Planner};
use super::position::{Argument, Position};
use crate::value::convert;
use crate::value::shape::{Field, Kind, Tagging};

impl<'a> Planner<'a> {
    /// Plans a field by its description, and asks again until its own reader takes the value.
    pub(super) fn for_custom_reader(&mut self, field: &Field, mut at: Position<'a>) -> Planned {
        let limits = self.settings.limits;
        // Only the reader knows the parts of such a value, so the model's counts whole or not at all.
        if let Argument::Sent(sent) = mem::take(&mut at.argument)
            && !self.answers.has_any_at(&at)
            && !self.answers.refused_arguments.contains(&at.id())
        {
            match convert::field(field, &sent, limits) {
                Ok(value) => return Ok(Some(value.into_owned())),
                Err(faults) => at.problem = Some(Problem::from(faults).in_argument()),
            }
        }
        let validator = |value: &Value| {
            if !is_left_to_serde(field, value) {
                convert::field(field, value, limits)?;
            }
            Ok(())
        };
        self.validated(Some(&validator), at, &|planner, at| {
            let key = at.key.clone();
            let value = planner.shape(field.shape(), at)?;
            Ok(value.map(|value| planner.as_reader_wants(field, &key, value)))
        })
    }

    /// What the model sent for a field of a plain type, if it is for the field's own reader.
    pub(super) fn for_plain_reader(&self, field: &Field, at: &Position<'_>) -> Option<Value> {
        let Argument::Sent(sent) = &at.argument else {
            return None;
        };
        let is_refused = at.is_fault() || at.holds_fault();
        if !field.is_inferred() || is_refused || self.answers.has_any_at(at) {
            return None;
        }
        if !convert::has_own_reader_for(field, sent) {
            return None;
        }
        let read = convert::field(field, sent, self.settings.limits).ok()?;
        Some(read.into_owned())
    }

    /// A reader may want `"90s"` or `"7"`, where the field's type has other JSON.
    fn as_reader_wants(&self, field: &Field, key: &str, value: Value) -> Value {
        let is_duration = matches!(field.shape().kind.innermost(), Kind::Duration);
        let text = match &value {
            Value::Number(_) | Value::Bool(_) => Some(value.to_string().into()),
            Value::Object(_) if is_duration => self.answers.by_key.get(key).cloned(),
            _ => None,
        };
        match text {
            Some(text) if !field.reader_takes(&value) && field.reader_takes(&text) => text,
            _ => value,
        }
    }

    /// Whether a struct's field needs no question and no key, since serde will fill it in.
    pub(super) fn stays_out(&self, field: &Field, at: &Position<'_>) -> bool {
        let is_omitted = matches!(at.argument, Argument::Omitted) && at.default.is_none();
        is_omitted && field.stays_out() && !self.answers.has_any_at(at)
    }
}

impl Position<'_> {
    /// Shows the default that a field's schema gives, or else lets a field with a default be blank.
    pub(super) fn allow_serde_default(&mut self, field: &Field) {
        if self.default.is_none()
            && let Some(shown) = field.shown_default
        {
            self.default = Some(Cow::Borrowed(shown));
            self.editing = false;
        }
        let has_default = self.default.is_some() || field.default.is_some();
        self.optional |= field.omittable && !has_default && is_scalar(field.shape().core());
    }
}

/// Whether a value stands for the field's default, which serde has and might not read as it is.
pub(super) fn is_left_to_serde(field: &Field, value: &Value) -> bool {
    if !field.omittable {
        return false;
    }
    let is_option = matches!(field.shape().core(), Kind::Option(_));
    match field.default {
        Some(default) => field.reader.is_some() && *value == default(),
        None => value.is_null() && (field.reader.is_some() || !is_option),
    }
}

/// The text among the scalars that a schema admits for one value, as that of a decimal does.
pub(crate) fn text_alternative(kind: &Kind) -> Option<&'static Field> {
    if !matches!(kind, Kind::Enum(choice) if choice.tagging == Tagging::Untagged) {
        return None;
    }
    let alternatives = kind.fields();
    let is_inferred_scalar =
        |one: &&Field| one.link.declared().is_none() && is_scalar(one.shape().core());
    if !alternatives.iter().all(is_inferred_scalar) {
        return None;
    }
    let is_text = |one: &&Field| matches!(one.shape().core(), Kind::String);
    alternatives.into_iter().find(is_text)
}
