//! Reads plain text, and types that are written as text.

use std::borrow::Cow;

use serde_json::Value;

use super::scalar::Miss;
use crate::value::constraint::admit_text;
use crate::value::shape::{Bounds, Syntax};

/// A whole number has one spelling. A float has lost its own: `1.10` arrives as `1.1`.
pub(super) fn as_text(value: &Value, converts: bool) -> Result<Cow<'_, str>, Miss> {
    match value {
        Value::String(text) => Ok(text.into()),
        Value::Number(number) if converts && !number.is_f64() => Ok(number.to_string().into()),
        Value::Number(_) => Err(Miss::Hint("put it in quotes, so that no digit is lost")),
        _ => Err(Miss::Plain),
    }
}

/// The ASCII character that a full-width one, or a true minus, stands for.
pub(super) fn half_width(character: char) -> char {
    match character {
        '−' => '-',
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        _ => character,
    }
}

pub(super) fn string(bounds: &Bounds, value: &Value, converts: bool) -> Result<Value, Miss> {
    let text = as_text(value, converts)?;
    // No format has room for spaces at its ends, so nothing is lost with them.
    let text = if converts && bounds.format.is_some() {
        text.trim()
    } else {
        &text
    };
    admit_text(bounds, text).map_err(Miss::Rule)?;
    Ok(text.into())
}

/// Reads a text type, and gives its canonical spelling.
pub(super) fn spelled(
    syntax: Syntax,
    bounds: &Bounds,
    value: &Value,
    converts: bool,
) -> Result<Value, Miss> {
    let text = as_text(value, converts)?;
    let parsed = (syntax.parse)(&text).or_else(|error| match text.trim() {
        trimmed if converts && trimmed.len() < text.len() => (syntax.parse)(trimmed),
        _ => Err(error),
    });
    let canonical = parsed.map_err(Miss::Syntax)?;
    admit_text(bounds, &canonical).map_err(Miss::Rule)?;
    Ok(canonical.into())
}
