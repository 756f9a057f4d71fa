//! The fields whose answer decides which others are asked: a count, a yes-or-no and a variant.

use serde_json::Value;

use super::custom::text_alternative;
use super::input::{is_blank, is_scalar, read_boolean, read_variant};
use super::plan::{Planned, Planner};
use super::position::{Argument, Position};
use super::wording::{REQUIRED, choices_of, reasons};
use super::{Field, Input, PlanError};
use crate::value::convert;
use crate::value::shape::{Bounds, Enum, Kind, Number, Shape, Tagging, Variant};

/// What was chosen, and how to fill what follows from it. `None` while the field is open.
type Chosen<T> = Result<Option<(T, Argument)>, PlanError>;

impl Planner<'_> {
    /// Skipping such a field takes a declared default whole, without another round. A value that
    /// is being edited always goes on to its parts.
    fn branch<T: PartialEq>(
        &mut self,
        mut field: Field,
        at: &Position,
        read: impl Fn(&Value) -> Result<T, String>,
    ) -> Chosen<T> {
        field.required = field.default.is_none();
        let default = field.default.clone();
        let is_declared = at.default.is_some() && !at.editing;
        let declared = (default.as_ref().filter(|_| is_declared)).and_then(|one| read(one).ok());
        if let Argument::Omitted = at.argument
            && let Some(declared) = declared
        {
            return Ok(Some((declared, Argument::Omitted)));
        }
        let skipped = self.answers.skipped.contains(&field.key);
        let can_clear = at.editing && field.input == Input::Boolean;
        self.ask(field, |answer| {
            let chosen = match answer {
                _ if can_clear && answer == "" => read(&false.into())?,
                _ if is_blank(answer) => read(default.as_ref().ok_or(REQUIRED)?)?,
                _ => read(answer)?,
            };
            let is_default = (skipped || is_blank(answer)) && declared.as_ref() == Some(&chosen);
            Ok(match is_default {
                true => (chosen, Argument::Omitted),
                false => (chosen, Argument::Unused),
            })
        })
    }

    /// How many items a collection has: as many as the model sent, else as the person says.
    pub(super) fn count(
        &mut self,
        sent: Option<usize>,
        default: Option<usize>,
        at: &Position,
    ) -> Chosen<usize> {
        if let Some(len) = sent {
            return Ok(Some((len, Argument::Unused)));
        }
        let min = at.bounds.min_len;
        let limit = (self.settings.limits.items).max(default.unwrap_or(0).max(min));
        let max = at.bounds.max_len.unwrap_or(limit);
        let input = Input::Integer {
            min: i64::try_from(min).ok(),
            max: Number::from(max).portable().and_then(|max| max.as_i64()),
        };
        let mut field = self.field_at(at, input);
        field.title.push_str(" (how many?)");
        let default = Some(default.unwrap_or(min)).filter(|len| (min..=max).contains(len));
        field.default = default.map(Value::from);

        let kind = Kind::Integer {
            min: min as i128,
            max: max as u128,
            nonzero: false,
        };
        let read = |answer: &Value| match convert::value(&kind, Bounds::NONE, answer, 1) {
            Ok(count) => serde_json::from_value(count).map_err(|error| error.to_string()),
            Err(faults) if at.bounds.max_len.is_some() => Err(reasons(faults)),
            Err(faults) => Err(format!("{} (the limit is {max} items)", reasons(faults))),
        };
        let chosen = self.branch(field, at, read)?;
        if let Some((len, Argument::Unused)) = chosen {
            self.reserve(len)?;
        }
        Ok(chosen)
    }

    pub(super) fn option(&mut self, inner: &Shape, mut at: Position) -> Planned {
        if matches!(at.argument, Argument::Sent(Value::Null))
            || matches!(at.argument, Argument::Omitted) && at.some_default().is_none()
        {
            return Ok(Some(Value::Null));
        }
        let core = inner.core();
        if is_scalar(core) || text_alternative(core).is_some() || self.subject.choices.is_some() {
            at.optional = true;
            return self.shape(inner, at);
        }
        if !matches!(at.argument, Argument::Sent(_)) {
            at.prompt = at.prompt.or(inner.prompts.in_style(self.settings.style));
            let mut field = self.field_at(&at, Input::Boolean);
            field.title.push_str(" (include?)");
            field.default = Some(at.some_default().is_some().into());
            at.argument = match self.branch(field, &at, read_boolean)? {
                None => return Ok(None),
                Some((false, _)) => return Ok(Some(Value::Null)),
                Some((true, argument)) => argument,
            };
        }
        let spreads = matches!(core, Kind::Struct(_) | Kind::Tuple(_) | Kind::Array { .. });
        let mut content = at.content((!spreads).then_some("value"));
        content.default = at.some_default().cloned();
        content.introduced = !matches!(at.argument, Argument::Sent(_));
        (content.bounds, content.hint, content.argument) = (at.bounds, at.hint, at.argument);
        self.shape(inner, content)
    }

    pub(super) fn variant(&mut self, choice: Enum, mut at: Position) -> Planned {
        let depth = self.depth_left(&at);
        let split = |value: &Value| convert::variant(choice, value, depth);
        let default = at.default.as_ref().and_then(split);
        let names = Vec::from_iter(choice.variants.iter().map(|variant| variant.name));
        let expected = format!("one of `{}`", names.join("`, `"));
        let (variant, argument) = match at.read_argument(&expected, split) {
            Some((variant, payload)) => (variant, Argument::of(Some(&payload))),
            None => {
                let mut field = self.field_at(&at, Input::Choice(choices_of(choice)));
                field.default = default.as_ref().map(|(variant, _)| variant.name.into());
                let read = |answer: &Value| read_variant(choice, answer).map(Named);
                let Some((Named(variant), argument)) = self.branch(field, &at, read)? else {
                    return Ok(None);
                };
                (variant, argument)
            }
        };
        let mut content = at.content(matches!(variant.payload, Kind::Newtype(_)).then_some("0"));
        match variant.tagging(choice.tagging) {
            Tagging::External => content.extend_path(variant.name),
            Tagging::Adjacent(_, key) => content.extend_path(key),
            Tagging::Internal(_) | Tagging::Untagged => {}
        }
        content.outer_prompt = variant.doc;
        content.default = default
            .filter(|(default, _)| default.name == variant.name)
            .map(|(_, payload)| payload);
        content.argument = argument;
        let payload = self.kind(&variant.payload, content)?;
        let value = payload.map(|payload| variant.wrap(choice.tagging, payload));
        // serde takes the first untagged variant that fits, whichever the person picked.
        if !choice.is_tagged(variant)
            && self.answers.by_key.contains_key(&at.key)
            && let Some((other, _)) = value.as_ref().and_then(split)
            && other.name != variant.name
        {
            let (picked, other) = (variant.name, other.name);
            let reason = format!("the server would read this `{picked}` as `{other}`");
            return Err(PlanError::Wrong {
                key: at.key,
                reason,
            });
        }
        Ok(value)
    }
}

/// A variant that equals another of the same name.
struct Named(&'static Variant);

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        self.0.name == other.0.name
    }
}
