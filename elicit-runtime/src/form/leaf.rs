//! Values that are asked as one field.

use std::ops::Bound;
use std::time::Duration;

use serde_json::Value;

use super::plan::{FieldState, Planned, Planner, is_blank, reasons};
use super::position::{Argument, Position, refused_argument};
use super::{Choice, Field, Input};
use crate::value::shape::{Bounds, Kind, Number, Variant, scalars};
use crate::value::{convert, json};

/// Whether a value of this kind is one field that holds one value.
pub(super) fn is_scalar(kind: &Kind) -> bool {
    match kind {
        scalars!() | Kind::Duration | Kind::Any => true,
        Kind::Enum { .. } => kind.unit_variants().is_some(),
        Kind::Unit | Kind::Option(_) | Kind::Newtype(_) | Kind::List { .. } => false,
        Kind::Array { .. } | Kind::Tuple(_) | Kind::Map { .. } | Kind::Struct(_) => false,
    }
}

pub(super) fn choices_of(variants: &[Variant]) -> Vec<Choice> {
    variants
        .iter()
        .map(|variant| Choice::new(variant.name, variant.shown()))
        .collect()
}

/// The input for a scalar, or for a list of choices. `offered` takes the place of an enum's own.
fn input_for(kind: &Kind, bounds: &Bounds, offered: Option<&[Choice]>) -> Input {
    let (min, max) = (bounds.min_len, bounds.max_len);
    let choices = |kind: &Kind| {
        let offered = offered.map(<[Choice]>::to_vec);
        offered.or_else(|| kind.unit_variants().map(choices_of))
    };
    let range = bounds.range_of(kind);
    let [low, high] = [range.low, range.high].map(|bound| match bound {
        Bound::Included(end) | Bound::Excluded(end) => Number::portable(end),
        Bound::Unbounded => None,
    });
    if let Kind::List { item, .. } = kind {
        let choices = choices(item.get().core()).unwrap_or_default();
        Input::MultiSelect { choices, min, max }
    } else if let Some(choices) = choices(kind) {
        Input::Choice(choices)
    } else if let Kind::Bool = kind {
        Input::Boolean
    } else if matches!(*kind, Kind::Integer { max, .. } if max <= u64::MAX.into()) {
        let [min, max] = [low, high].map(|end| end?.as_i64());
        Input::Integer { min, max }
    } else if let Kind::Float { .. } = kind {
        let [min, max] = [low, high].map(|end| end?.as_f64());
        Input::Number { min, max }
    } else {
        // Any other scalar can be typed, a 128-bit integer included.
        Input::Text {
            min_len: min,
            max_len: max,
            format: bounds.format,
        }
    }
}

impl Planner<'_> {
    /// Plans a value that is asked as one field.
    pub(super) fn leaf(&mut self, kind: &Kind, at: Position) -> Planned {
        let (depth, offered) = (self.depth_left(&at), self.subject.choices);
        let read_value = |value: &Value| {
            convert::value(kind, at.bounds.clone(), value, depth).map_err(|faults| {
                if at.secret {
                    "this value is not accepted".to_owned()
                } else {
                    reasons(faults)
                }
            })
        };
        let read_answer = |answer: &Value| read_value(&from_answer(kind, offered, answer)?);

        let mut field = self.field_at(&at, input_for(kind, &at.bounds, offered));
        if let Argument::Sent(given) = &at.argument {
            match if offered.is_some() {
                read_answer(given)
            } else {
                read_value(given)
            } {
                Ok(value) => return Ok(Some(value)),
                Err(reason) => field.problem = Some(refused_argument(&reason)),
            }
        }
        let default = at.default.as_ref().filter(|default| !default.is_null());
        let default = default
            .and_then(|default| to_answer(kind, &field.input, &read_value(default).ok()?, depth));
        let default = default.filter(|default| read_answer(default).is_ok());
        field.required = default.is_none() && !at.optional;
        field.default = default.clone().filter(|_| !at.secret);
        field.secret = at.secret;
        add_hint(&mut field, kind, &at.bounds);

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
            (FieldState::Open, _) => None,
            (FieldState::Answered(value), _) => Some(value),
            (FieldState::Blank, None) => Some(Value::Null),
            (FieldState::Blank, Some(default)) => {
                let value = read_answer(&default).ok();
                // Kept as the answer, so that a later round cannot compute another default.
                self.answers.by_key.insert(key, default);
                value
            }
        })
    }
}

/// Rewrites an answer in serde's terms, where a form has terms of its own.
fn from_answer(kind: &Kind, offered: Option<&[Choice]>, answer: &Value) -> Result<Value, String> {
    if let Kind::List { item, .. } = kind {
        let one = |answer| from_answer(item.get().core(), offered, answer);
        match &*convert::unquote(answer) {
            Value::Array(answers) => answers.iter().map(one).collect(),
            answer => Ok(Value::Array(vec![one(answer)?])),
        }
    } else if let Some(offered) = offered {
        let text = answer
            .as_str()
            .map_or_else(|| answer.to_string(), str::to_owned);
        let names = offered.iter().map(|one| (&*one.value, &*one.label));
        let chosen = &offered[convert::choose(names, &text.into())?];
        from_answer(kind, None, &chosen.value.as_str().into())
    } else if let Kind::Enum {
        tagging,
        variants,
        exact,
    } = *kind
    {
        Ok(convert::pick(variants, exact, answer)?.wrap(tagging, Value::Null))
    } else if let (Kind::Any, Some(text)) = (kind, answer.as_str()) {
        convert::json_or_text(text)
    } else {
        Ok(answer.clone())
    }
}

/// Writes a value as a person would answer it.
fn to_answer(kind: &Kind, input: &Input, value: &Value, depth: usize) -> Option<Value> {
    let takes_text = !matches!(
        input,
        Input::Boolean | Input::Integer { .. } | Input::Number { .. }
    );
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
        scalars!() if value.is_string() || !takes_text => value.clone(),
        scalars!() => value.to_string().into(),
        Kind::Unit | Kind::Option(_) | Kind::Newtype(_) | Kind::Array { .. } => return None,
        Kind::Tuple(_) | Kind::Map { .. } | Kind::Struct(_) => return None,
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
        Kind::Unit | Kind::Bool | Kind::Float { .. } | Kind::String | Kind::Enum { .. } => {}
        Kind::Option(_) | Kind::Newtype(_) | Kind::List { .. } | Kind::Array { .. } => {}
        Kind::Tuple(_) | Kind::Map { .. } | Kind::Struct(_) => {}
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
