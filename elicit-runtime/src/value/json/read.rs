//! Reads a typed value from converted JSON.

use std::any::type_name;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::{Error, Map, Value};

/// Stands for the `Some(None)` of an `Option<Option<T>>` in an argument. Where [`reads`] finds
/// this text in the place of one, it is also the error.
pub(crate) const DOUBLE_OPTION: &str = "\0a double option";

pub(crate) fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    read(value, Mode::Stored)
}

/// Reads a tool's argument, in which `null` for an `Option<Option<T>>` is `Some(None)`.
///
/// JSON that serde wrote must not be read this way, since it has `null` for `None` as well.
pub(crate) fn from_argument<T: DeserializeOwned>(value: Option<&Value>) -> Result<T, Error> {
    value.map_or_else(
        || from_value(&Value::Null),
        |value| read(value, Mode::Argument),
    )
}

/// What a field's `deserialize_with` is given, as it would be within a tool's argument.
pub fn deserializer(value: &Value) -> impl Deserializer<'_, Error = Error> {
    Lenient {
        node: Node::Value(value),
        mode: Mode::Argument,
        number_keys: false,
    }
}

/// Whether serde reads the value just as it is, and if not, its own words.
pub(crate) fn reads<T: DeserializeOwned>(value: &Value) -> Result<(), String> {
    let read = read::<T>(value, Mode::Strict);
    read.map(drop).map_err(|error| error.to_string())
}

/// Goes by the type's name, because serde reads the outer `Option` as it reads any other.
pub(crate) fn is_double_option(rust_type: &str) -> bool {
    let option = type_name::<Option<()>>().trim_end_matches("()>");
    (rust_type.strip_prefix(option)).is_some_and(|inner| inner.starts_with(option))
}

fn read<T: DeserializeOwned>(value: &Value, mode: Mode) -> Result<T, Error> {
    let node = Node::Value(value);
    let attempt = |number_keys| {
        T::deserialize(Lenient {
            node,
            mode,
            number_keys,
        })
    };
    attempt(false).or_else(|error| {
        // Under `tag` and `flatten` serde buffers a map before it knows that its keys are numbers.
        let message = error.to_string();
        let text = message.strip_prefix("invalid type: string \"");
        match text.and_then(|text| text.split('"').next()?.parse::<i128>().ok()) {
            Some(_) => attempt(true).map_err(|_| error),
            None => Err(error),
        }
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Stored,
    Argument,
    /// A string is a number only as a key, or past 64 bits.
    Strict,
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Value(&'a Value),
    Key(&'a str),
}

/// Reads as `&Value` does, but also takes a number from a string where a number is wanted.
#[derive(Clone, Copy)]
struct Lenient<'a> {
    node: Node<'a>,
    mode: Mode,
    /// A key that is all digits is given as a number, unless text is asked for.
    number_keys: bool,
}

impl<'a> Lenient<'a> {
    fn at(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    fn text(self) -> Option<&'a str> {
        match self.node {
            Node::Value(value) => value.as_str(),
            Node::Key(key) => Some(key),
        }
    }

    fn entries(
        self,
        object: &'a Map<String, Value>,
    ) -> MapDeserializer<'a, impl Iterator<Item = (Self, Self)>, Error> {
        let entries = object.iter();
        MapDeserializer::new(
            entries.map(move |(key, value)| (self.at(Node::Key(key)), self.at(Node::Value(value)))),
        )
    }
}

impl<'de> IntoDeserializer<'de, Error> for Lenient<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! parse_text {
    ($($deserialize:ident $visit:ident)*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            let is_wide = stringify!($visit).ends_with("128");
            let parses = self.mode != Mode::Strict || is_wide || matches!(self.node, Node::Key(_));
            match self.text().filter(|_| parses) {
                Some(text) => visitor.$visit(text.parse().map_err(Error::custom)?),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Lenient<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node {
            Node::Key(key) if self.number_keys => match (key.parse(), key.parse()) {
                (Ok(unsigned), _) => visitor.visit_u64(unsigned),
                (_, Ok(signed)) => visitor.visit_i64(signed),
                _ => visitor.visit_borrowed_str(key),
            },
            Node::Key(key) => visitor.visit_borrowed_str(key),
            Node::Value(Value::Array(items)) => {
                let items = items.iter().map(|item| self.at(Node::Value(item)));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Node::Value(Value::Object(object)) => self.entries(object).deserialize_any(visitor),
            Node::Value(mark) if self.mode == Mode::Argument && mark == DOUBLE_OPTION => {
                visitor.visit_some(self.at(Node::Value(&Value::Null)))
            }
            Node::Value(scalar) => scalar.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.text() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let is_double = || is_double_option(type_name::<V::Value>());
        match self.node {
            Node::Value(probe)
                if self.mode == Mode::Strict && probe == DOUBLE_OPTION && is_double() =>
            {
                Err(Error::custom(DOUBLE_OPTION))
            }
            Node::Value(mark) if self.mode == Mode::Argument && mark == DOUBLE_OPTION => {
                self.deserialize_any(visitor)
            }
            Node::Value(Value::Null) if !(self.mode == Mode::Argument && is_double()) => {
                visitor.visit_none()
            }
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
        match (self.node, self.text()) {
            (_, Some(name)) => visitor.visit_enum(name.into_deserializer()),
            (Node::Value(Value::Object(object)), _) if object.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(object)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    parse_text! {
        deserialize_bool visit_bool deserialize_f32 visit_f32 deserialize_f64 visit_f64
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32
        deserialize_i64 visit_i64 deserialize_i128 visit_i128
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32
        deserialize_u64 visit_u64 deserialize_u128 visit_u128
    }

    forward_to_deserialize_any! {
        char str bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}
