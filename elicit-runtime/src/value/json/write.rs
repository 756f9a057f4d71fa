//! Writes a typed value as JSON, with 128-bit integers as strings of digits.
//!
//! It goes through text, which also writes `0.1f32` as 0.1 and not as 0.10000000149.

use std::borrow::Cow;
use std::io;

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::{Error, Value};

use super::finite;
use crate::value::secret;
use crate::value::shape::Shape;

/// A text of no more levels is sure to parse.
const SHALLOW: usize = 100;

/// A tool's result. Most go out as they were written, and never need a tree.
#[derive(Debug)]
pub enum LazyJson {
    /// Any value.
    Tree(Value),
    /// A list or an object, on one line.
    Text(String),
}

impl LazyJson {
    pub(crate) fn to_value(&self) -> Cow<'_, Value> {
        match self {
            Self::Tree(value) => Cow::Borrowed(value),
            Self::Text(text) => Cow::Owned(serde_json::from_str(text).unwrap_or_default()),
        }
    }

    pub(crate) fn into_value(self) -> Value {
        match self {
            Self::Tree(value) => value,
            text => text.to_value().into_owned(),
        }
    }
}

pub(crate) fn to_value<T: Serialize + ?Sized>(value: &T) -> Result<Value, Error> {
    let (text, _) = write(value)?;
    serde_json::from_slice(&text)
}

/// A tool's result without its secrets, or the text that says why it would not fit the tool's output schema.
///
/// `with_secret` is the shape of its type, if that has a secret.
pub(crate) fn to_result<T: Serialize + ?Sized>(
    value: &T,
    with_secret: Option<&'static Shape>,
) -> Result<LazyJson, String> {
    let not_json = |error| format!("the tool ran, but its result is not JSON: {error}");
    let (text, notes) = secret::hiding(|| write(value)).map_err(not_json)?;
    let json = public(text, &notes, with_secret).map_err(not_json)?;
    // A float that is not finite has been written as `null`.
    if notes.has_null
        && let Err(error) = secret::hiding(|| finite::check(value))
    {
        let json = json.to_value();
        return Err(format!(
            "The tool ran, but {error}, which JSON cannot hold. With null in its place: {json}"
        ));
    }
    Ok(json)
}

/// The text if it can go out as it is, and else its tree without the secrets.
fn public(
    text: Vec<u8>,
    notes: &Notes,
    with_secret: Option<&'static Shape>,
) -> Result<LazyJson, Error> {
    if (1..=SHALLOW).contains(&notes.deepest) && !notes.has_raw_text && with_secret.is_none() {
        let text = String::from_utf8(text).map_err(serde::ser::Error::custom)?;
        return Ok(LazyJson::Text(text));
    }
    let mut tree = serde_json::from_slice(&text)?;
    if let Some(shape) = with_secret {
        secret::strip_written(shape, &mut tree);
    }
    Ok(LazyJson::Tree(tree))
}

fn write<T: Serialize + ?Sized>(value: &T) -> Result<(Vec<u8>, Notes), Error> {
    let mut text = Vec::with_capacity(128);
    let mut notes = Notes::default();
    value.serialize(&mut Serializer::with_formatter(&mut text, &mut notes))?;
    Ok((text, notes))
}

/// What has been written so far. As a formatter, it also quotes the integers that `Value` cannot hold.
#[derive(Default)]
struct Notes {
    /// A map's key is quoted already.
    in_string: bool,
    has_null: bool,
    /// A `RawValue` may hold line breaks, and any number of levels.
    has_raw_text: bool,
    depth: usize,
    deepest: usize,
}

impl Notes {
    fn write_wide<W: io::Write + ?Sized>(
        &self,
        writer: &mut W,
        digits: impl std::fmt::Display,
        fits: bool,
    ) -> io::Result<()> {
        let quote = if fits || self.in_string { "" } else { "\"" };
        write!(writer, "{quote}{digits}{quote}")
    }

    fn enter(&mut self) {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
    }
}

impl Formatter for &mut Notes {
    fn begin_string<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.in_string = true;
        writer.write_all(b"\"")
    }

    fn end_string<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.in_string = false;
        writer.write_all(b"\"")
    }

    fn begin_array<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.enter();
        writer.write_all(b"[")
    }

    fn end_array<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(b"]")
    }

    fn begin_object<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.enter();
        writer.write_all(b"{")
    }

    fn end_object<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(b"}")
    }

    fn write_null<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.has_null = true;
        writer.write_all(b"null")
    }

    fn write_raw_fragment<W: io::Write + ?Sized>(
        &mut self,
        writer: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        self.has_raw_text = true;
        writer.write_all(fragment.as_bytes())
    }

    fn write_i128<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: i128) -> io::Result<()> {
        let fits = serde_json::Number::from_i128(value).is_some();
        self.write_wide(writer, value, fits)
    }

    fn write_u128<W: io::Write + ?Sized>(&mut self, writer: &mut W, value: u128) -> io::Result<()> {
        self.write_wide(writer, value, u64::try_from(value).is_ok())
    }
}
