//! Values that are asked as one field.

use std::ops::Bound;
use std::time::Duration;

use serde_json::Value;

use super::plan::{Answer, Planner, Walk, is_blank, reasons};
use super::spot::{Given, Spot, suggested};
use super::{Choice, Field, Input};
use crate::value::shape::{Bounds, Kind, Number, Variant};
use crate::value::{convert, json};

/// Whether a value of this kind is one field that holds one value.
pub(super) fn is_scalar(kind: &Kind) -> bool {
    use Kind::{Any, Bool, Duration, Float, Integer, String, Text};
    matches!(
        kind,
        Bool | Integer { .. } | Float { .. } | String | Text(_) | Duration | Any
    ) || kind.unit_variants().is_some()
}

pub(super) fn choices_of(variants: &[Variant]) -> Vec<Choice> {
    variants
        .iter()
        .map(|variant| Choice::new(variant.name, variant.shown()))
        .collect()
}

impl Planner<'_> {
    /// The input that asks for a whole value of this kind, if one does.
    pub(super) fn input_for(&self, kind: &Kind, bounds: &Bounds) -> Option<Input> {
        let offered = self.subject.choices.map(<[Choice]>::to_vec);
        if let Kind::List { item, .. } = kind {
            let choices = offered.or_else(|| item.get().core().unit_variants().map(choices_of))?;
            return Some(Input::MultiSelect {
                choices,
                min: bounds.min_len,
                max: bounds.max_len,
            });
        }
        if !is_scalar(kind) {
            return None;
        }
        if let Some(choices) = offered.or_else(|| kind.unit_variants().map(choices_of)) {
            return Some(Input::Choice(choices));
        }
        let range = bounds.range_of(kind);
        let end = |bound| match bound {
            Bound::Included(end) | Bound::Excluded(end) => Number::portable(end),
            Bound::Unbounded => None,
        };
        let (min, max) = (end(range.low), end(range.high));
        Some(match kind {
            Kind::Bool => Input::Boolean,
            Kind::Integer { .. } if !is_wide(kind) => Input::Integer {
                min: min.and_then(|n| n.as_i64()),
                max: max.and_then(|n| n.as_i64()),
            },
            Kind::Float { .. } => Input::Number {
                min: min.and_then(|n| n.as_f64()),
                max: max.and_then(|n| n.as_f64()),
            },
            _ => Input::Text {
                min_len: bounds.min_len,
                max_len: bounds.max_len,
                format: bounds.format,
            },
        })
    }

    pub(super) fn leaf(&mut self, kind: &Kind, input: Input, spot: Spot) -> Walk {
        let (depth, offered) = (self.depth_left(&spot), self.subject.choices);
        let read_value = |value: &Value| {
            convert::value(kind, spot.bounds.clone(), value, depth).map_err(|faults| {
                if spot.secret {
                    "this value is not accepted".to_owned()
                } else {
                    reasons(faults)
                }
            })
        };
        let read_answer = |answer: &Value| read_value(&from_answer(kind, offered, answer)?);

        let mut field = self.field_at(&spot, input);
        if let Given::Value(given) = &spot.given {
            match if offered.is_some() {
                read_answer(given)
            } else {
                read_value(given)
            } {
                Ok(value) => return Ok(Some(value)),
                Err(reason) => field.problem = Some(suggested(&reason)),
            }
        }
        let default = spot.default.as_ref().filter(|default| !default.is_null());
        let default = default
            .and_then(|default| to_answer(kind, &field.input, &read_value(default).ok()?, depth));
        let default = default.filter(|default| read_answer(default).is_ok());
        field.required = default.is_none() && !spot.optional;
        field.default = default.clone().filter(|_| !spot.secret);
        field.secret = spot.secret;
        add_hint(&mut field, kind, &spot.bounds);

        let (key, required) = (field.key.clone(), field.required);
        let is_list = matches!(kind, Kind::List { .. });
        let answer = self.ask(field, |answer| match (kind, answer) {
            // Empty text and spaces are answers here, unless a blank has a meaning.
            (Kind::String | Kind::Text(_), Value::String(text)) if required || !text.is_empty() => {
                read_answer(answer).map(Some).or_else(|reason| {
                    if is_blank(answer) && !required && !matches!(kind, Kind::String) {
                        Ok(None)
                    } else {
                        Err(reason)
                    }
                })
            }
            // Some clients leave out a multi-select in which nothing is ticked.
            _ if is_blank(answer) && is_list && required => {
                read_answer(&Value::Array(Vec::new())).map(Some)
            }
            _ if is_blank(answer) => Ok(None),
            _ => read_answer(answer).map(Some),
        })?;
        Ok(match (answer, default) {
            (Answer::Open, _) => None,
            (Answer::Read(value), _) => Some(value),
            (Answer::Blank, None) => Some(Value::Null),
            (Answer::Blank, Some(default)) => {
                let value = read_answer(&default).ok();
                // Kept as the answer, so that a later round cannot compute another default.
                self.sheet.answers.insert(key, default);
                value
            }
        })
    }
}

fn is_wide(kind: &Kind) -> bool {
    matches!(*kind, Kind::Integer { max, .. } if max > u64::MAX.into())
}

/// Rewrites an answer in serde's terms, where a form has terms of its own.
fn from_answer(kind: &Kind, offered: Option<&[Choice]>, answer: &Value) -> Result<Value, String> {
    match (*kind, offered) {
        (Kind::List { item, .. }, _) => {
            let one = |answer| from_answer(item.get().core(), offered, answer);
            match &*convert::unquote(answer) {
                Value::Array(answers) => answers.iter().map(one).collect(),
                answer => Ok(Value::Array(vec![one(answer)?])),
            }
        }
        (_, Some(offered)) => {
            let text = answer
                .as_str()
                .map_or_else(|| answer.to_string(), str::to_owned);
            let names = offered
                .iter()
                .map(|choice| (&*choice.value, &*choice.label));
            let chosen = &offered[convert::choose(names, &text.into())?];
            from_answer(kind, None, &chosen.value.as_str().into())
        }
        (
            Kind::Enum {
                tagging,
                variants,
                exact,
            },
            None,
        ) => Ok(convert::pick(variants, exact, answer)?.wrap(tagging, Value::Null)),
        (Kind::Any, None) => answer
            .as_str()
            .map_or_else(|| Ok(answer.clone()), convert::json_or_text),
        _ => Ok(answer.clone()),
    }
}

/// Writes a value as a person would answer it.
fn to_answer(kind: &Kind, input: &Input, value: &Value, depth: usize) -> Option<Value> {
    Some(match *kind {
        Kind::List { item, .. } => {
            let items = value.as_array()?.iter();
            items
                .map(|value| to_answer(item.get().core(), input, value, depth))
                .collect::<Option<_>>()?
        }
        Kind::Enum {
            tagging,
            variants,
            exact,
        } => convert::variant(tagging, variants, exact, value, depth)?
            .0
            .name
            .into(),
        Kind::Duration => humantime::format_duration(json::from_value::<Duration>(value).ok()?)
            .to_string()
            .into(),
        Kind::Any => value.to_string().into(),
        _ if value.is_string()
            || matches!(
                input,
                Input::Boolean | Input::Integer { .. } | Input::Number { .. }
            ) =>
        {
            value.clone()
        }
        _ => value.to_string().into(),
    })
}

/// Says in words what the input cannot enforce.
fn add_hint(field: &mut Field, kind: &Kind, bounds: &Bounds) {
    if !matches!(field.input, Input::Text { .. }) {
        return;
    }
    match kind {
        Kind::Duration => field.describe("A duration, such as 90s or 1h 30m."),
        Kind::Integer { .. } => {
            field.describe(&format!("A whole number {}.", bounds.range_of(kind)))
        }
        Kind::Text(syntax) => field.describe(&format!("Enter {}.", syntax.expected)),
        Kind::Any => field.describe("JSON, or plain text."),
        _ => {}
    }
    for pattern in &bounds.patterns {
        field.describe(&format!("Must match {pattern}"));
    }
}

impl Field {
    /// Adds a sentence to the description.
    pub(super) fn describe(&mut self, sentence: &str) {
        self.description = Some(match &self.description {
            Some(description) => format!("{description} {sentence}"),
            None => sentence.to_owned(),
        });
    }
}
