//! The input for a value that is asked as one field, and the translation of its answers.

use std::ops::Bound;
use std::time::Duration;

use serde_json::Value;

use super::wording::{choices_of, reasons};
use super::{Choice, Input};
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

pub(super) fn read_boolean(answer: &Value) -> Result<bool, String> {
    let read = convert::value(&Kind::Bool, Bounds::NONE, answer, 1);
    read.map(|value| value == true).map_err(reasons)
}

/// The variant that an answer names, as an argument would or by its title in the form.
pub(super) fn read_variant(choice: Enum, answer: &Value) -> Result<&'static Variant, String> {
    convert::pick(choice.variants, choice.exact, answer).or_else(|reason| {
        match choose(&choices_of(choice), answer) {
            Ok(index) if !choice.exact => Ok(&choice.variants[index]),
            _ => Err(reason),
        }
    })
}

/// A string as it is, and any other value as JSON.
pub(super) fn as_text(value: &Value) -> String {
    (value.as_str()).map_or_else(|| value.to_string(), str::to_owned)
}

fn choose(choices: &[Choice], answer: &Value) -> Result<usize, String> {
    convert::choose(choices.iter().map(|one| (&*one.value, &*one.label)), answer)
}

/// The input for a scalar, or for a list of choices. `offered` takes the place of an enum's own.
pub(super) fn input_for(kind: &Kind, bounds: &Bounds, offered: Option<&[Choice]>) -> Input {
    let (min, max) = (bounds.min_len, bounds.max_len);
    let choices = |kind: &Kind| match (offered, *kind) {
        (Some(offered), _) => Some(offered.to_vec()),
        (None, Kind::Enum(choice)) if is_scalar(kind) => Some(choices_of(choice)),
        (None, _) => None,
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

/// Rewrites an answer in serde's terms, where a form has terms of its own.
pub(super) fn from_answer(
    kind: &Kind,
    offered: Option<&[Choice]>,
    answer: &Value,
) -> Result<Value, String> {
    if let Kind::List { item, .. } = kind {
        let one = |answer| from_answer(item.get().core(), offered, answer);
        match &*convert::unquote(answer) {
            Value::Array(answers) => answers.iter().map(one).collect(),
            answer => Ok(Value::Array(vec![one(answer)?])),
        }
    } else if let Some(offered) = offered {
        let chosen = &offered[choose(offered, &as_text(answer).into())?];
        from_answer(kind, None, &chosen.value.as_str().into())
    } else if let Kind::Enum(choice) = *kind {
        Ok(read_variant(choice, answer)?.wrap(choice.tagging, Value::Null))
    } else if let (Kind::Any, Some(text)) = (kind, answer.as_str()) {
        convert::json_or_text(text)
    } else {
        Ok(answer.clone())
    }
}

/// Writes a value as a person would answer it.
pub(super) fn to_answer(kind: &Kind, input: &Input, value: &Value, depth: usize) -> Option<Value> {
    let takes_text = !matches!(
        input,
        Input::Boolean | Input::Integer { .. } | Input::Number { .. }
    );
    Some(match *kind {
        Kind::List { item, .. } => {
            let one = |value| to_answer(item.get().core(), input, value, depth);
            value.as_array()?.iter().map(one).collect::<Option<_>>()?
        }
        Kind::Enum(choice) => convert::variant(choice, value, depth)?.0.name.into(),
        Kind::Duration => humantime::format_duration(json::from_value::<Duration>(value).ok()?)
            .to_string()
            .into(),
        Kind::Any => value.to_string().into(),
        scalars!() if takes_text => as_text(value).into(),
        scalars!() => value.clone(),
        Kind::Unit | Kind::Option(_) | Kind::Newtype(_) | Kind::Array { .. } => return None,
        Kind::Tuple(_) | Kind::Map { .. } | Kind::Struct(_) => return None,
    })
}

/// An answer, which may be wrong, as far as this input can show it.
pub(super) fn showable(input: &Input, answer: &Value) -> Option<Value> {
    let is_offered =
        |choices: &[Choice], answer: &Value| choices.iter().any(|one| *answer == *one.value);
    let number = || {
        let typed = answer.as_str().and_then(|text| text.trim().parse().ok());
        typed.or_else(|| answer.as_number().cloned())
    };
    match input {
        Input::Text { .. } if answer.is_number() => Some(answer.to_string().into()),
        Input::Text { .. } => answer.as_str().map(Value::from),
        Input::Integer { .. } => number().filter(|n| !n.is_f64()).map(Value::Number),
        Input::Number { .. } => number().map(Value::Number),
        Input::Boolean => read_boolean(answer).ok().map(Value::from),
        Input::Choice(choices) => is_offered(choices, answer).then(|| answer.clone()),
        Input::MultiSelect { choices, .. } => {
            let members = answer.as_array()?.iter().cloned();
            Some(members.filter(|one| is_offered(choices, one)).collect())
        }
    }
}
