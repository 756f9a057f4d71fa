//! The input for a value that is asked as one field, and the translation of its answers.

use std::collections::HashSet;
use std::ops::Bound;
use std::time::Duration;

use serde_json::Value;

use super::wording::choices_of;
use super::{Choice, Input, Offered, Problem};
use crate::value::shape::{Bounds, Enum, Kind, Number, Variant, scalars};
use crate::value::{convert, json};

/// Whether a value of this kind is one field that holds one value.
pub(crate) fn is_scalar(kind: &Kind) -> bool {
    match kind {
        scalars!() | Kind::Duration | Kind::Any => true,
        Kind::Enum(_) => kind.unit_variants().is_some(),
        Kind::Unit | Kind::Option(_) | Kind::Newtype(_) | Kind::List { .. } => false,
        Kind::Array { .. } | Kind::Tuple(_) | Kind::Map { .. } | Kind::Struct(_) => false,
    }
}

/// Whether an answer says nothing.
pub(crate) fn is_blank(answer: &Value) -> bool {
    answer.is_null() || answer.as_str().is_some_and(|text| text.trim().is_empty())
}

pub(super) fn read_boolean(answer: &Value) -> Result<bool, Problem> {
    let value = convert::value(&Kind::Bool, Bounds::NONE, answer, 1)?;
    Ok(value == true)
}

/// The variant that an answer names, as an argument would or by its title in the form.
pub(super) fn read_variant(choice: Enum, answer: &Value) -> Result<&'static Variant, Problem> {
    if let Some(variant) = convert::pick(choice, answer) {
        return Ok(variant);
    }
    if !choice.exact
        && let Some(index) = convert::choose(choices_of(choice).iter().map(value_and_label), answer)
    {
        return Ok(&choice.variants[index]);
    }
    Err(Problem::new(convert::unknown_variant(choice, answer)))
}

/// A string as it is, and any other value as JSON.
pub(super) fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub(super) fn value_and_label(choice: &Choice) -> (&str, &str) {
    (&choice.value, &choice.label)
}

/// The values of the choices that an answer to a multi-select has ticked.
pub(super) fn ticked_in(answer: Option<&Value>) -> HashSet<&str> {
    match answer {
        Some(Value::Array(members)) => members.iter().filter_map(Value::as_str).collect(),
        _ => HashSet::new(),
    }
}

/// The input for a scalar, or for a list of choices. `offered` takes the place of an enum's own.
pub(super) fn input_for(kind: &Kind, bounds: &Bounds, offered: Option<&Offered<'_>>) -> Input {
    if let Kind::List { item, .. } = kind {
        return Input::MultiSelect {
            choices: choices_for(item.get().core(), offered).unwrap_or_default(),
            min: bounds.min_len,
            max: bounds.max_len,
        };
    }
    if let Some(choices) = choices_for(kind, offered) {
        return Input::Choice(choices);
    }
    let range = bounds.range_of(kind);
    let low = portable_end(range.low);
    let high = portable_end(range.high);
    match *kind {
        Kind::Bool => Input::Boolean,
        Kind::Integer { max, .. } if max <= u64::MAX.into() => Input::Integer {
            min: low.and_then(|end| end.as_i64()),
            max: high.and_then(|end| end.as_i64()),
        },
        Kind::Float { .. } => Input::Number {
            min: low.and_then(|end| end.as_f64()),
            max: high.and_then(|end| end.as_f64()),
        },
        // Any other scalar can be typed, a 128-bit integer included.
        _ => Input::Text {
            min_len: bounds.min_len,
            max_len: bounds.max_len,
            format: bounds.format,
        },
    }
}

fn choices_for(kind: &Kind, offered: Option<&Offered<'_>>) -> Option<Vec<Choice>> {
    match (offered, *kind) {
        (Some(offered), _) => Some(offered.choices.to_vec()),
        (None, Kind::Enum(choice)) if is_scalar(kind) => Some(choices_of(choice)),
        (None, _) => None,
    }
}

/// The end of a range, if it has one that every client can hold.
fn portable_end(end: Bound<Number>) -> Option<serde_json::Number> {
    match end {
        Bound::Included(end) | Bound::Excluded(end) => end.portable(),
        Bound::Unbounded => None,
    }
}

/// Rewrites an answer in serde's terms, where a form has terms of its own.
pub(super) fn from_answer(
    kind: &Kind,
    offered: Option<&Offered<'_>>,
    answer: &Value,
) -> Result<Value, Problem> {
    if let Kind::List { item, .. } = kind {
        let member = |answer| from_answer(item.get().core(), offered, answer);
        return match &*convert::unquote(answer) {
            Value::Array(answers) => answers.iter().map(member).collect(),
            answer => Ok(Value::Array(vec![member(answer)?])),
        };
    }
    let answer = match offered {
        Some(offered) => offered.choose(answer)?.value.as_str().into(),
        None => answer.clone(),
    };
    match (*kind, answer) {
        (Kind::Enum(choice), answer) => {
            let variant = read_variant(choice, &answer)?;
            Ok(variant.wrap(choice.tagging, Value::Null))
        }
        (Kind::Any, Value::String(text)) => convert::json_or_text(&text).map_err(Problem::new),
        (_, answer) => Ok(answer),
    }
}

/// Writes a value as a person would answer it.
pub(super) fn to_answer(kind: &Kind, input: &Input, value: &Value, depth: usize) -> Option<Value> {
    let takes_text = !matches!(
        input,
        Input::Boolean | Input::Integer { .. } | Input::Number { .. }
    );
    match *kind {
        Kind::List { item, .. } => {
            let member = |value| to_answer(item.get().core(), input, value, depth);
            value.as_array()?.iter().map(member).collect()
        }
        Kind::Enum(choice) => {
            let (variant, _) = convert::variant(choice, value, depth)?;
            Some(variant.name.into())
        }
        Kind::Duration => {
            let duration: Duration = json::from_value(value).ok()?;
            Some(humantime::format_duration(duration).to_string().into())
        }
        Kind::Any => Some(value.to_string().into()),
        scalars!() if takes_text => Some(as_text(value).into()),
        scalars!() => Some(value.clone()),
        Kind::Unit | Kind::Option(_) | Kind::Newtype(_) | Kind::Array { .. } => None,
        Kind::Tuple(_) | Kind::Map { .. } | Kind::Struct(_) => None,
    }
}

/// An answer, which may be wrong, as far as this input can show it.
pub(super) fn showable(input: &Input, answer: &Value) -> Option<Value> {
    let number = || match answer {
        Value::String(text) => text.trim().parse().ok(),
        other => other.as_number().cloned(),
    };
    match input {
        Input::Text { .. } if answer.is_number() => Some(answer.to_string().into()),
        Input::Text { .. } => answer.as_str().map(Value::from),
        Input::Integer { .. } => number().filter(|n| !n.is_f64()).map(Value::Number),
        Input::Number { .. } => number().map(Value::Number),
        Input::Boolean => read_boolean(answer).ok().map(Value::from),
        Input::Choice(choices) => {
            let chosen = choices.iter().find(|choice| *answer == *choice.value)?;
            Some(chosen.value.as_str().into())
        }
        Input::MultiSelect { choices, .. } => {
            let offered: HashSet<_> = choices.iter().map(|choice| &*choice.value).collect();
            let members = answer.as_array()?.iter().filter_map(Value::as_str);
            Some(members.filter(|member| offered.contains(member)).collect())
        }
    }
}
