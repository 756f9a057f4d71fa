//! A value for a harness to offer a type: like JSON, but with NaN, and with nothing to hash or format.

mod build;
mod numbers;
mod texts;

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::Value;

pub(super) use build::Builder;
pub(super) use numbers::{Integers, Rank, any_float};
pub(super) use texts::{example_of, near_miss, respellings, words};

use crate::value::shape::{Digits, Number};

#[derive(Debug, Clone)]
pub(super) enum Sample {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    /// The name of a field or a variant.
    Name(&'static str),
    List(Vec<Self>),
    Map(Vec<(Self, Self)>),
}

impl Sample {
    /// Calls the type's own `Deserialize`.
    pub(super) fn read<T: DeserializeOwned>(&self) -> Option<T> {
        T::deserialize(self).ok()
    }

    /// As a client would send it: a number that JSON cannot hold goes as text.
    pub(super) fn json(&self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Number(number) => match number.0 {
                Digits::Signed(whole) => serde_json::Number::from_i128(whole),
                Digits::Huge(_) => None,
                _ => serde_json::Number::from_f64(number.as_f64()),
            }
            .map_or_else(|| number.to_string().into(), Value::Number),
            Self::Text(text) => text.as_str().into(),
            Self::Name(name) => (*name).into(),
            Self::List(items) => items.iter().map(Self::json).collect(),
            Self::Map(entries) => (entries.iter())
                .map(|(key, value)| match key.json() {
                    Value::String(key) => (key, value.json()),
                    key => (key.to_string(), value.json()),
                })
                .collect(),
        }
    }
}

/// Drops the reason unread, since putting a symbolic number into words never ends.
#[derive(Debug)]
pub(super) struct Refused;

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("refused")
    }
}

impl std::error::Error for Refused {}

impl de::Error for Refused {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

impl<'de> IntoDeserializer<'de, Refused> for &'de Sample {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn entries(
    entries: &[(Sample, Sample)],
) -> MapDeserializer<'_, impl Iterator<Item = (&Sample, &Sample)>, Refused> {
    MapDeserializer::new(entries.iter().map(|(key, value)| (key, value)))
}

impl<'de> Deserializer<'de> for &'de Sample {
    type Error = Refused;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        match self {
            Sample::Null => visitor.visit_unit(),
            Sample::Bool(value) => visitor.visit_bool(*value),
            Sample::Number(Number(digits)) => match *digits {
                Digits::Signed(whole) if whole >> 64 == 0 => visitor.visit_u64(whole as u64),
                Digits::Signed(whole) if whole >> 63 == -1 => visitor.visit_i64(whole as i64),
                Digits::Signed(whole) => visitor.visit_i128(whole),
                Digits::Huge(whole) => visitor.visit_u128(whole),
                Digits::Single(float) => visitor.visit_f32(float),
                Digits::Double(float) => visitor.visit_f64(float),
            },
            Sample::Text(text) => visitor.visit_borrowed_str(text),
            Sample::Name(name) => visitor.visit_borrowed_str(name),
            Sample::List(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Sample::Map(pairs) => entries(pairs).deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refused> {
        match self {
            Sample::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refused> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refused> {
        match self {
            Sample::Name(name) => visitor.visit_enum(name.into_deserializer()),
            Sample::Map(pairs) => visitor.visit_enum(MapAccessDeserializer::new(entries(pairs))),
            _ => Err(Refused),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
