//! Moves typed values to and from JSON, with 128-bit integers as strings of digits.

mod finite;
mod parse;

use std::io;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};
use serde::{Serialize, forward_to_deserialize_any};
use serde_json::ser::Formatter;
use serde_json::{Error, Value};

pub(crate) use parse::{Malformed, parse};

pub(crate) fn to_value<T: Serialize + ?Sized>(value: &T) -> Result<Value, Error> {
    // Through text, which also writes 0.1f32 as 0.1 and not as 0.10000000149.
    let mut text = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut text,
        QuoteWide { in_string: false },
    ))?;
    serde_json::from_slice(&text)
}

/// A tool's result, or the text that says why it would not fit the tool's output schema.
pub(crate) fn to_result<T: Serialize + ?Sized>(value: &T) -> Result<Value, String> {
    let json = to_value(value)
        .map_err(|error| format!("the tool ran, but its result is not JSON: {error}"))?;
    match finite::check(value) {
        Ok(()) => Ok(json),
        Err(error) => Err(format!(
            "The tool ran, but {error}, which JSON cannot hold. With null in its place: {json}"
        )),
    }
}

pub(crate) fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    T::deserialize(Source::Value(value))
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

/// Reads as `&Value` does, but also takes a number from a string where a number is wanted.
#[derive(Clone, Copy)]
enum Source<'a> {
    Value(&'a Value),
    Key(&'a str),
}

impl<'a> Source<'a> {
    fn text(self) -> Option<&'a str> {
        match self {
            Self::Value(value) => value.as_str(),
            Self::Key(key) => Some(key),
        }
    }
}

fn entries(
    object: &serde_json::Map<String, Value>,
) -> MapDeserializer<'_, impl Iterator<Item = (Source<'_>, Source<'_>)>, Error> {
    MapDeserializer::new(
        object
            .iter()
            .map(|(key, value)| (Source::Key(key), Source::Value(value))),
    )
}

impl<'de> IntoDeserializer<'de, Error> for Source<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! parse_text {
    ($($deserialize:ident $visit:ident)*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            match self.text() {
                Some(text) => visitor.$visit(text.parse().map_err(Error::custom)?),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Source<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Key(key) => visitor.visit_borrowed_str(key),
            Self::Value(Value::Array(items)) => {
                SeqDeserializer::new(items.iter().map(Self::Value)).deserialize_any(visitor)
            }
            Self::Value(Value::Object(object)) => entries(object).deserialize_any(visitor),
            Self::Value(scalar) => scalar.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            Self::Value(Value::Null) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match (self, self.text()) {
            (_, Some(name)) => visitor.visit_enum(name.into_deserializer()),
            (Self::Value(Value::Object(object)), _) if object.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(object)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    parse_text! {
        deserialize_bool visit_bool
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32
        deserialize_i64 visit_i64 deserialize_i128 visit_i128
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32
        deserialize_u64 visit_u64 deserialize_u128 visit_u128
    }

    forward_to_deserialize_any! {
        f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}
