//! Writes a typed value as JSON, with 128-bit integers as strings of digits.
//!
//! It goes through text, which also writes `0.1f32` as 0.1 and not as 0.10000000149.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::ser::Serializer;
use serde_json::{Error, Value};

use super::finite;
use super::notes::Notes;
use crate::value::secret;
use crate::value::shape::Shape;

/// serde_json parses 127 levels, and a message or a store's entry has several around a result.
const MOST_LEVELS: usize = 120;

/// A tool's result. Most go out as they were written, and never need a tree.
#[derive(Debug)]
pub enum LazyJson {
    /// Any value.
    Tree(Value),
    /// A list or an object, on one line and with no key twice.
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
    if notes.deepest > MOST_LEVELS {
        return Err(format!(
            "The tool ran, but its result nests deeper than {MOST_LEVELS} levels."
        ));
    }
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
    if notes.is_plain_collection() && with_secret.is_none() {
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
