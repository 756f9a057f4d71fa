//! Fields that serde reads or fills in its own way, and types that are known by a schema alone.

use serde_json::Value;

use super::input::is_scalar;
use super::plan::{Planned, Planner};
use super::position::{Argument, Position};
use super::wording::{reasons, refused_argument};
use crate::value::convert;
use crate::value::shape::{Field, Kind, Tagging};

impl Planner<'_> {
    /// Plans a field by its description, and asks again until its own reader takes the value.
    pub(super) fn for_custom_reader(&mut self, field: &Field, mut at: Position) -> Planned {
        let limits = self.settings.limits;
        let read = |value: &Value| convert::field(field, value, limits).map_err(reasons);
        if let Argument::Sent(sent) = std::mem::take(&mut at.argument) {
            let is_open =
                self.answers.has_any_at(&at) || self.answers.refused_arguments.contains(&at.id());
            match read(&sent) {
                _ if is_open => {}
                Ok(sent) => return Ok(Some(sent)),
                Err(reason) => at.problem = Some(refused_argument(&reason)),
            }
        }
        let validator = |value: &Value| match is_left_to_serde(field, value) {
            true => Ok(()),
            false => read(value).map(drop),
        };
        self.validated(Some(&validator), at, &|planner, at| {
            let key = at.key.clone();
            let value = planner.shape(field.shape(), at)?;
            // The reader may want `"90s"` or `"7"`, where the field's type has other JSON.
            let is_duration = matches!(field.shape().kind.innermost(), Kind::Duration);
            let as_text = |value: &Value| match value {
                Value::Number(_) | Value::Bool(_) => Some(value.to_string().into()),
                Value::Object(_) if is_duration => planner.answers.by_key.get(&key).cloned(),
                _ => None,
            };
            Ok(value.map(|value| match as_text(&value) {
                Some(text) if !field.reader_takes(&value) && field.reader_takes(&text) => text,
                _ => value,
            }))
        })
    }

    /// Prepares the position of a struct's field. Says whether it needs no question and no key.
    pub(super) fn stays_out(&self, field: &Field, sent: Option<&Value>, at: &mut Position) -> bool {
        if sent.is_some_and(Value::is_null) {
            at.take_null(field);
        }
        let is_omitted = matches!(at.argument, Argument::Omitted) && at.default.is_none();
        if is_omitted && field.stays_out() && !self.answers.has_any_at(at) {
            return true;
        }
        if at.default.is_none() && field.shown_default.is_some() {
            (at.default, at.editing) = (field.shown_default.cloned(), false);
        }
        let has_default = at.default.is_some() || field.default.is_some();
        at.optional |= field.omittable && !has_default && is_scalar(field.shape().core());
        false
    }
}

/// Whether a person's answer stands for the default, which serde has and might not read as it is.
pub(super) fn is_left_to_serde(field: &Field, value: &Value) -> bool {
    let is_option = matches!(field.shape().core(), Kind::Option(_));
    field.omittable
        && match field.default {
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
    let is_text = |one: &&Field| matches!(one.shape().core(), Kind::String);
    let text = alternatives.iter().copied().find(is_text);
    text.filter(|_| alternatives.iter().all(is_inferred_scalar))
}
