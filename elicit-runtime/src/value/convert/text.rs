//! Reads plain text, and types that are written as text.

use std::borrow::Cow;

use serde_json::Value;

use super::scalar::Miss;
use super::{Converted, spelling};
use crate::value::constraint::admit_text;
use crate::value::shape::{Bounds, Format, Kind, Shape, Syntax};

/// A whole number has one spelling. A float has lost its own: `1.10` arrives as `1.1`.
pub(super) fn as_text(value: &Value, converts: bool) -> Result<Cow<'_, str>, Miss> {
    match value {
        Value::String(text) => Ok(text.into()),
        Value::Number(number) if converts && !number.is_f64() => Ok(number.to_string().into()),
        Value::Number(_) => Err(Miss::Hint("put it in quotes, so that no digit is lost")),
        _ => Err(Miss::Plain),
    }
}

pub(super) fn string<'v>(
    bounds: &Bounds,
    value: &'v Value,
    converts: bool,
) -> Result<Converted<'v>, Miss> {
    let mut text = as_text(value, converts)?;
    if converts && let Some(format) = bounds.format {
        text = spelling::standard(format, &text).into();
    }
    admit(bounds, &text)?;
    match text {
        Cow::Owned(text) if value.as_str() != Some(&text) => Ok(Cow::Owned(text.into())),
        _ => Ok(Cow::Borrowed(value)),
    }
}

/// Reads a text type, and gives its canonical spelling.
pub(super) fn spelled(
    syntax: Syntax,
    bounds: &Bounds,
    value: &Value,
    converts: bool,
) -> Result<Value, Miss> {
    let text = as_text(value, converts)?;
    let mut parsed = (syntax.parse)(&text);
    if converts && parsed.is_err() {
        let trimmed = text.trim();
        parsed = (syntax.parse)(trimmed)
            .or_else(|error| (syntax.parse)(&spelling::date_time(trimmed)).map_err(|_| error));
    }
    let text = parsed.map_err(Miss::Syntax)?;
    admit(bounds, &text)?;
    Ok(text.into())
}

fn admit(bounds: &Bounds, text: &str) -> Result<(), Miss> {
    admit_text(bounds, text).map_err(Miss::Rule)?;
    if bounds.format == Some(Format::Uri) {
        spelling::meant_as_url(text).map_err(Miss::Syntax)?;
    }
    Ok(())
}

/// Whether this is the shape of `PathBuf`. No shape from outside this crate is a `Kind::String`.
pub(crate) fn is_path(shape: &Shape) -> bool {
    matches!(shape.kind, Kind::String) && shape.name == "PathBuf"
}

/// A path without the quotes that Explorer's "Copy as path" puts around it, if it has them.
pub(crate) fn unquoted_path(value: &Value) -> Option<Value> {
    let quoted = value.as_str()?.trim();
    let path = quoted.strip_prefix('"')?.strip_suffix('"')?;
    if path.is_empty() || path.contains('"') {
        return None;
    }
    Some(path.into())
}
