//! Booleans and units, and the words for a value that does not fit.

use serde_json::Value;

use super::location::Location;
use crate::value::constraint::format;
use crate::value::shape::{Bounds, Kind};
use crate::value::wording::excerpt;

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
    pub(super) fn reason(
        self,
        kind: &Kind,
        bounds: &Bounds,
        got: &Value,
        at: &Location<'_>,
    ) -> String {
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
        let shape = if let Kind::Newtype(field) = kind {
            bounds = bounds.and(&field.rules);
            field.shape()
        } else if let Kind::Option(inner) = kind {
            inner.get()
        } else {
            break;
        };
        kind = &shape.kind;
        bounds = bounds.and(&shape.rules);
    }
    match *kind {
        Kind::Unit => "null".into(),
        Kind::Bool => "true or false".into(),
        Kind::Integer { .. } | Kind::Float { .. } => super::number::expected(kind, &bounds),
        Kind::String => bounds.format.map_or("text", format::expected).into(),
        Kind::Text(syntax) => syntax.expected.into(),
        Kind::Duration => "a duration such as 90s or 1h 30m".into(),
        Kind::Any | Kind::Option(_) | Kind::Newtype(_) => "a value".into(),
        Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) => "a list".into(),
        Kind::Map { .. } | Kind::Struct(_) => "an object".into(),
        Kind::Enum(choice) => choice.expected(),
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
    if value.is_boolean() {
        return Ok(value.clone());
    }
    if !converts {
        return Err(Miss::Plain);
    }
    let word = super::text::as_text(value, true).map_err(|_| Miss::Plain)?;
    match &*word.trim().to_ascii_lowercase() {
        "true" | "yes" | "y" | "on" | "1" => Ok(true.into()),
        "false" | "no" | "n" | "off" | "0" => Ok(false.into()),
        _ => Err(Miss::Plain),
    }
}
