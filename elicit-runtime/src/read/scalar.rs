//! Booleans, units and durations, and the words for a value that does not fit.

use std::time::Duration;

use humantime::DurationError;
use serde_json::{Value, json};

use super::fault::{Place, excerpt};
use super::quoted::looks_like_json;
use super::reader::Reader;
use crate::shape::{Bounds, Field, Kind, Link, Shape};

const TOO_LONG: Miss = Miss::Hint("that is too long, or too finely divided, to hold");

/// Why a scalar does not fit. It is put into words only if the fault is listed.
pub(super) enum Miss {
    /// What was expected says it all.
    Plain,
    Hint(&'static str),
    /// A parser's own words, which may repeat the input.
    Syntax(String),
    /// The whole reason, which does not repeat the input.
    Rule(String),
}

impl Miss {
    pub(super) fn reason(self, kind: &Kind, bounds: &Bounds, got: &Value, at: Place<'_>) -> String {
        let mismatch = at.mismatch(&expected(kind, bounds), got);
        match self {
            Self::Hint(hint) => format!("{mismatch}; {hint}"),
            Self::Syntax(error) if !at.secret => format!("{mismatch} ({})", excerpt(&error, 120)),
            Self::Plain | Self::Syntax(_) => mismatch,
            Self::Rule(reason) => reason,
        }
    }
}

/// Completes "expected …".
pub(super) fn expected(kind: &Kind, bounds: &Bounds) -> String {
    let mut kind = kind;
    let mut bounds = bounds.clone();
    // Bounded, since a type can wrap itself.
    for _ in 0..16 {
        let shape = match kind {
            Kind::Option(inner) => inner.get(),
            Kind::Newtype(field) => {
                bounds = bounds.and(&field.rules);
                field.shape()
            }
            _ => break,
        };
        (kind, bounds) = (&shape.kind, bounds.and(&shape.rules));
    }
    match *kind {
        Kind::Unit => "null".into(),
        Kind::Bool => "true or false".into(),
        Kind::Integer { .. } | Kind::Float { .. } => super::number::expected(kind, &bounds),
        Kind::String => bounds.format.map_or("text", super::text::expected).into(),
        Kind::Text(syntax) => syntax.expected.into(),
        Kind::Duration => "a duration such as 90s or 1h 30m".into(),
        Kind::Any | Kind::Option(_) | Kind::Newtype(_) => "a value".into(),
        Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) => "a list".into(),
        Kind::Map { .. } | Kind::Struct(_) => "an object".into(),
        Kind::Enum {
            tagging,
            variants,
            exact,
        } => super::enumeration::Enum {
            tagging,
            variants,
            exact,
        }
        .expected(),
    }
}

pub(super) fn unit(value: &Value, converts: bool) -> Result<Value, Miss> {
    match value {
        Value::Null => Ok(Value::Null),
        Value::Object(object) if converts && object.is_empty() => Ok(Value::Null),
        _ => Err(Miss::Plain),
    }
}

pub(super) fn boolean(value: &Value, converts: bool) -> Result<Value, Miss> {
    const WORDS: [(&str, bool); 4] = [
        ("true", true),
        ("yes", true),
        ("false", false),
        ("no", false),
    ];
    match value {
        Value::Bool(_) => Ok(value.clone()),
        Value::String(text) if converts => WORDS
            .iter()
            .find(|(word, _)| word.eq_ignore_ascii_case(text.trim()))
            .map(|&(_, meaning)| meaning.into())
            .ok_or(Miss::Plain),
        _ => Err(Miss::Plain),
    }
}

const fn up_to(max: u128) -> Shape {
    let (min, nonzero) = (0, false);
    Shape::new::<u64>("u64", Kind::Integer { min, max, nonzero })
}

/// A `Duration` as serde writes it.
pub(crate) const DURATION_FIELDS: &[Field] = {
    const SECS: &Shape = &up_to(u64::MAX as u128);
    const NANOS: &Shape = &up_to(999_999_999);
    &[
        Field::linked("secs", Link::Declared(|| SECS)),
        Field::linked("nanos", Link::Declared(|| NANOS)),
    ]
};

impl Reader {
    pub(super) fn duration(&mut self, value: &Value, at: Place<'_>) -> Option<Value> {
        let miss = match value {
            Value::String(text) if self.converts && !looks_like_json(text) => {
                match parse_duration(text.trim()) {
                    Ok(time) => {
                        return Some(json!({"secs": time.as_secs(), "nanos": time.subsec_nanos()}));
                    }
                    Err(miss) => miss,
                }
            }
            Value::String(_) | Value::Object(_) => {
                return self.object(&Kind::Struct(DURATION_FIELDS), Bounds::NONE, value, at);
            }
            Value::Number(_) => Miss::Hint("a number needs a unit"),
            _ => Miss::Plain,
        };
        self.wrong(at, || {
            miss.reason(&Kind::Duration, &Bounds::NONE, value, at)
        })
    }
}

/// Adds the terms up here, since humantime's own sum panics at exactly 2^64 seconds.
fn parse_duration(text: &str) -> Result<Duration, Miss> {
    let (mut total, mut rest) = (Duration::ZERO, text);
    loop {
        let unit = rest.find(char::is_alphabetic).unwrap_or(rest.len());
        let next = rest[unit..].find(|character: char| character.is_ascii_digit());
        let (term, after) = rest.split_at(next.map_or(rest.len(), |next| unit + next));
        let time = humantime::parse_duration(term).map_err(|error| match error {
            DurationError::NumberOverflow => TOO_LONG,
            _ => Miss::Hint("the units are ns, us, ms, s, m, h, d and w"),
        })?;
        total = total.checked_add(time).ok_or(TOO_LONG)?;
        if after.is_empty() {
            return Ok(total);
        }
        rest = after;
    }
}
