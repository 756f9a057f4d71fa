//! The fields whose answer decides which others are asked: a count, a yes-or-no and a variant.

use serde_json::Value;

use super::custom::text_alternative;
use super::input::{is_blank, is_scalar, read_boolean, read_variant};
use super::parts::Part;
use super::plan::{Planned, Planner};
use super::position::{Argument, Position};
use super::wording::choices_of;
use super::{Field, Input, PlanError, Problem};
use crate::value::convert;
use crate::value::shape::{Bounds, Enum, Kind, Number, Shape, Tagging, Variant};

/// What was chosen, and how to fill what follows from it. `None` while the field is open.
type Chosen<'a, T> = Result<Option<(T, Argument<'a>)>, PlanError>;

impl<'a> Planner<'a> {
    /// Asks one such field.
    ///
    /// A person who skips it takes a declared default whole, without another round. A value that is
    /// being edited always goes on to its parts.
    fn branch<T: PartialEq>(
        &mut self,
        mut field: Field,
        at: &Position<'_>,
        read: impl Fn(&Value) -> Result<T, Problem>,
    ) -> Chosen<'a, T> {
        field.required = field.default.is_none();
        let default = field.default.clone();
        let declared = match &default {
            Some(default) if at.default.is_some() && !at.editing => read(default).ok(),
            _ => None,
        };
        if let Argument::Omitted = at.argument
            && let Some(declared) = declared
        {
            return Ok(Some((declared, Argument::Omitted)));
        }
        let was_left_alone = self.answers.skipped.contains(&field.key);
        let can_clear = at.editing && field.input == Input::Boolean;
        self.ask(field, |answer| {
            let chosen = if can_clear && answer == "" {
                read(&false.into())?
            } else if is_blank(answer) {
                read(default.as_ref().ok_or_else(Problem::required)?)?
            } else {
                read(answer)?
            };
            let is_skipped = was_left_alone || is_blank(answer);
            if is_skipped && declared.as_ref() == Some(&chosen) {
                Ok((chosen, Argument::Omitted))
            } else {
                Ok((chosen, Argument::Unused))
            }
        })
    }

    /// How many items a collection has: as many as the model sent, else as the person says.
    pub(super) fn count(
        &mut self,
        sent: Option<usize>,
        default: Option<usize>,
        at: &Position<'_>,
    ) -> Chosen<'a, usize> {
        if let Some(len) = sent {
            return Ok(Some((len, Argument::Unused)));
        }
        let min = at.bounds.min_len;
        let start = default.unwrap_or(min);
        // The limit on items never rules out the default, or the least length.
        let limit = self.settings.limits.items.max(start).max(min);
        let max = at.bounds.max_len.unwrap_or(limit);
        let input = Input::Integer {
            min: i64::try_from(min).ok(),
            max: Number::from(max).portable().and_then(|max| max.as_i64()),
        };
        let mut field = self.field_at(at, input);
        field.title.push_str(" (how many?)");
        if (min..=max).contains(&start) {
            field.default = Some(start.into());
        }

        let kind = Kind::Integer {
            min: min as i128,
            max: max as u128,
            nonzero: false,
        };
        let read = |answer: &Value| match convert::value(&kind, Bounds::NONE, answer, 1) {
            Ok(count) => serde_json::from_value(count).map_err(Problem::new),
            Err(faults) if at.bounds.max_len.is_some() => Err(faults.into()),
            Err(faults) => {
                let problem = Problem::from(faults);
                Err(Problem::new(format!(
                    "{problem} (the limit is {max} items)"
                )))
            }
        };
        let chosen = self.branch(field, at, read)?;
        if let Some((len, Argument::Unused)) = chosen {
            self.reserve(len)?;
        }
        Ok(chosen)
    }

    pub(super) fn option(&mut self, inner: &Shape, mut at: Position<'a>) -> Planned {
        let is_none = match &at.argument {
            Argument::Sent(sent) => sent.is_null(),
            Argument::Omitted => at.some_default().is_none(),
            Argument::Unused => false,
        };
        if is_none {
            return Ok(Some(Value::Null));
        }
        let core = inner.core();
        if is_scalar(core) || text_alternative(core).is_some() || self.subject.offered.is_some() {
            at.optional = true;
            return self.shape(inner, at);
        }

        let is_sent = matches!(at.argument, Argument::Sent(_));
        if !is_sent {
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
        // Any other content has a field of its own, whose key must differ from the yes-or-no's.
        let mut content = match core {
            Kind::Struct(_) | Kind::Tuple(_) | Kind::Array { .. } => at.content(None),
            _ => at.content(Some("value")),
        };
        content.default = at.default.filter(|default| !default.is_null());
        content.introduced = !is_sent;
        content.is_item = at.is_item;
        content.bounds = at.bounds;
        content.hint = at.hint;
        content.argument = at.argument;
        self.shape(inner, content)
    }

    pub(super) fn variant(&mut self, choice: Enum, mut at: Position<'a>) -> Planned {
        let depth = self.depth_left(&at);
        let default = match &at.default {
            Some(default) => convert::variant(choice, default, depth),
            None => None,
        };
        let default_variant = default.as_ref().map(|&(variant, _)| variant);
        let Some((variant, argument)) = self.choose_variant(choice, default_variant, &mut at)?
        else {
            return Ok(None);
        };

        let mut content = match variant.payload {
            Kind::Newtype(_) => at.content(Some("0")),
            _ => at.content(None),
        };
        match variant.tagging(choice.tagging) {
            Tagging::External => content.extend_path(variant.name),
            Tagging::Adjacent(_, key) => content.extend_path(key),
            Tagging::Internal(_) => {}
            Tagging::Untagged => content.is_item = at.is_item,
        }
        content.outer_prompt = variant.doc;
        content.argument = argument;
        if let Some((default_variant, payload)) = default
            && default_variant.name == variant.name
        {
            content.default = at.default.map(|default| payload.take(default));
        }
        let Some(payload) = self.kind(&variant.payload, content)? else {
            return Ok(None);
        };
        let value = variant.wrap(choice.tagging, payload);

        // serde takes the first untagged variant that fits, whichever the person picked.
        if !choice.is_tagged(variant)
            && self.answers.by_key.contains_key(&at.key)
            && let Some((other, _)) = convert::variant(choice, &value, depth)
            && other.name != variant.name
        {
            let problem = Problem::new(format!(
                "the server would read this `{}` as `{}`",
                variant.name, other.name
            ));
            let key = at.key;
            return Err(PlanError::Wrong { key, problem });
        }
        Ok(Some(value))
    }

    /// The variant that the model sent, else the one that the person picks.
    fn choose_variant(
        &mut self,
        choice: Enum,
        default: Option<&Variant>,
        at: &mut Position<'a>,
    ) -> Chosen<'a, &'static Variant> {
        let depth = self.depth_left(at);
        let names: Vec<_> = choice.variants.iter().map(|variant| variant.name).collect();
        let expected = match names.len() {
            count if count > convert::FEW_CHOICES => format!("one of its {count} variants"),
            _ => format!("one of `{}`", names.join("`, `")),
        };
        let split = |sent: Part<'a>| {
            let (variant, payload) = convert::variant(choice, &sent, depth)?;
            if has_stray_part(choice, variant, &sent, depth) {
                return None;
            }
            Some((variant, Argument::of(Some(payload.take(sent)))))
        };
        if let Some(sent) = at.open_argument(&expected, split) {
            return Ok(Some(sent));
        }

        let mut field = self.field_at(at, Input::Choice(choices_of(choice)));
        field.default = default.map(|variant| variant.name.into());
        let read = |answer: &Value| read_variant(choice, answer).map(Named);
        let chosen = self.branch(field, at, read)?;
        Ok(chosen.map(|(Named(variant), argument)| (variant, argument)))
    }
}

/// Whether a value has more than its variant and that one's payload, which alone would be kept.
fn has_stray_part(choice: Enum, variant: &Variant, sent: &Value, depth: usize) -> bool {
    let Value::Object(object) = sent else {
        return false;
    };
    if variant.is_unit() {
        return convert::value(&Kind::Enum(choice), Bounds::NONE, sent, depth).is_err();
    }
    variant.tagging(choice.tagging) == Tagging::External && object.len() > 1
}

/// A variant that equals another of the same name.
struct Named(&'static Variant);

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        self.0.name == other.0.name
    }
}
