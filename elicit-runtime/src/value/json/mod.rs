//! Moves typed values to and from JSON, with 128-bit integers as strings of digits.

mod error;
mod finite;
mod fuel;
mod hints;
mod parse;
mod probe;
mod read;
mod size;

use std::io;

use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Error, Value};

pub(crate) use error::{Objection, TOO_MUCH_WORK};
pub(crate) use hints::{Hint, Hints, has_number_key};
pub(crate) use parse::{Malformed, parse};
pub(crate) use probe::{Probe, Verdict};
pub use read::deserializer;
pub(crate) use read::{
    from_answers, from_argument, from_value, is_double_option, needs_call, verdict,
};
pub(crate) use size::Size;

use super::secret;
use super::shape::Shape;

pub(crate) fn to_value<T: Serialize + ?Sized>(value: &T) -> Result<Value, Error> {
    // Through text, which also writes 0.1f32 as 0.1 and not as 0.10000000149.
    let mut text = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut text,
        QuoteWide { in_string: false },
    ))?;
    serde_json::from_slice(&text)
}

/// A tool's result without its secrets, or the text that says why it would not fit the tool's output schema.
pub(crate) fn to_result<T: Serialize + ?Sized>(
    value: &T,
    shape: Option<&'static Shape>,
) -> Result<Value, String> {
    let json = secret::to_public(value, shape)
        .map_err(|error| format!("the tool ran, but its result is not JSON: {error}"))?;
    match secret::hiding(|| finite::check(value)) {
        Ok(()) => Ok(json),
        Err(error) => Err(format!(
            "The tool ran, but {error}, which JSON cannot hold. With null in its place: {json}"
        )),
    }
}

/// Visits every string and every key in a value.
pub(crate) fn for_each_text(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter().for_each(|item| for_each_text(item, visit)),
        Value::Object(entries) => {
            for (key, value) in entries {
                visit(key);
                for_each_text(value, visit);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// Quotes the integers that `Value` cannot hold.
struct QuoteWide {
    /// A map's key is quoted already.
    in_string: bool,
}

impl QuoteWide {
    fn write<W: io::Write + ?Sized>(
        &self,
        writer: &mut W,
        digits: impl std::fmt::Display,
        fits: bool,
    ) -> io::Result<()> {
        let quote = if fits || self.in_string { "" } else { "\"" };
        write!(writer, "{quote}{digits}{quote}")
    }
}

impl Formatter for QuoteWide {
    fn begin_string<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.in_string = true;
        writer.write_all(b"\"")
    }

    fn end_string<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.in_string = false;
        writer.write_all(b"\"")
    }

    fn write_i128<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: i128) -> io::Result<()> {
        self.write(
            writer,
            value,
            serde_json::Number::from_i128(value).is_some(),
        )
    }

    fn write_u128<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: u128) -> io::Result<()> {
        self.write(writer, value, u64::try_from(value).is_ok())
    }
}
