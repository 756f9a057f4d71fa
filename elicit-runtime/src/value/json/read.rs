//! Reads a typed value from converted JSON.

use std::any::type_name;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::{Error, Number, Value};

use super::error::{Objection, ReadError, TOO_MUCH_WORK, with_objections};
use super::fuel;
use super::hints::{Hint, Hints, has_number_key, is_number};
use super::probe::{Probe, Verdict};

/// How many errors one read may build, and how many more for each part of a large value.
const FUEL: usize = 500_000;
const FUEL_PER_PART: usize = 100;

static NO_HINTS: Hints = Hints::NONE;

/// Reads JSON that serde wrote, or that has no shape at hand.
pub(crate) fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    from_answers(value, &NO_HINTS)
}

/// Reads a value that forms have made. A `null` is `None`, unless a hint says otherwise.
pub(crate) fn from_answers<T: DeserializeOwned>(value: &Value, hints: &Hints) -> Result<T, Error> {
    let source = Source::new(Node::Value(value), Mode::Stored, hints);
    source.read().map_err(|error| error.0)
}

/// Reads a tool's argument, in which `null` for an `Option<Option<T>>` is `Some(None)`.
pub(crate) fn from_argument<T: DeserializeOwned>(value: &Value, hints: &Hints) -> Result<T, Error> {
    let source = Source::new(Node::Value(value), Mode::Argument, hints);
    source.read().map_err(|error| error.0)
}

/// What a field's `deserialize_with` is given, as it would be within a tool's argument.
pub fn deserializer(value: &Value) -> impl Deserializer<'_, Error = ReadError> {
    Source::new(Node::Value(value), Mode::Argument, &NO_HINTS)
}

/// Puts a probe to the `Deserialize` of `T`.
pub(crate) fn verdict<T: DeserializeOwned>(probe: &Probe<'_>) -> Verdict {
    let source = Source::new(Node::of(probe), Mode::Strict, &NO_HINTS);
    let (error, objections) = with_objections(|| source.read::<T>().err());
    Verdict { error, objections }
}

impl Probe<'_> {
    /// The number of values inside it.
    pub(crate) fn parts(&self) -> usize {
        Node::of(self).parts()
    }
}

/// Whether a value cannot be read as `T` before the call has looked up its handles.
pub(crate) fn needs_call<T: DeserializeOwned>(value: &Value) -> bool {
    let (_, objections) = with_objections(|| from_value::<T>(value));
    objections.contains(&Objection::NeedsCall)
}

/// Goes by the type's name, because serde reads the outer `Option` as it reads any other.
pub(crate) fn is_double_option(rust_type: &str) -> bool {
    let option = type_name::<Option<()>>().trim_end_matches("()>");
    let inner = rust_type.strip_prefix(option);
    inner.is_some_and(|inner| inner.starts_with(option))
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
    List(&'a [Probe<'a>]),
    Object(&'a [(&'a str, Probe<'a>)]),
    DoubleOption,
    Bytes,
}

impl<'a> Node<'a> {
    fn of(probe: &'a Probe<'a>) -> Self {
        match probe {
            Probe::Json(value) => Self::Value(value),
            Probe::List(items) => Self::List(items),
            Probe::Object(entries) => Self::Object(entries),
            Probe::DoubleOption => Self::DoubleOption,
            Probe::Bytes => Self::Bytes,
            Probe::Absent => Self::Value(&Value::Null),
        }
    }

    fn text(self) -> Option<&'a str> {
        match self {
            Self::Value(value) => value.as_str(),
            Self::Key(key) => Some(key),
            Self::List(_) | Self::Object(_) | Self::DoubleOption | Self::Bytes => None,
        }
    }

    /// The items of a list, of whichever of the two sorts it is. Anything else has none.
    fn items(self) -> impl Iterator<Item = Self> {
        let (values, probes): (&[Value], &[Probe<'_>]) = match self {
            Self::Value(Value::Array(values)) => (values, &[]),
            Self::List(probes) => (&[], probes),
            _ => (&[], &[]),
        };
        let probes = probes.iter().map(Self::of);
        values.iter().map(Self::Value).chain(probes)
    }

    /// The same for the entries of an object.
    fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let (values, probes): (_, &[(&str, Probe<'_>)]) = match self {
            Self::Value(Value::Object(values)) => (Some(values), &[]),
            Self::Object(probes) => (None, probes),
            _ => (None, &[]),
        };
        let values = values.into_iter().flatten();
        let values = values.map(|(key, value)| (key.as_str(), Self::Value(value)));
        let probes = probes.iter();
        let probes = probes.filter(|(_, probe)| !matches!(probe, Probe::Absent));
        values.chain(probes.map(|(key, probe)| (*key, Self::of(probe))))
    }

    /// The number of values inside this one.
    fn parts(self) -> usize {
        let inside = self.items().chain(self.entries().map(|(_, value)| value));
        inside.map(|part| 1 + part.parts()).sum()
    }

    fn has_number_key(self) -> bool {
        if let Self::Value(value) = self {
            return has_number_key(value);
        }
        let mut entries = self.entries();
        self.items().any(Self::has_number_key)
            || entries.any(|(key, inner)| is_number(key) || inner.has_number_key())
    }
}

/// Reads as `&Value` does, but also takes a number from a string where a number is wanted.
#[derive(Clone, Copy)]
struct Source<'a> {
    node: Node<'a>,
    mode: Mode,
    hints: &'a Hints,
    /// Each key that is all digits is given as a number, as if it had a hint.
    all_number_keys: bool,
}

impl<'a> Source<'a> {
    fn new(node: Node<'a>, mode: Mode, hints: &'a Hints) -> Self {
        Self {
            node,
            mode,
            hints,
            all_number_keys: false,
        }
    }

    /// The inner `None` of a `Some(None)`.
    fn none() -> Self {
        Self::new(Node::Value(&Value::Null), Mode::Stored, &NO_HINTS)
    }

    fn read<T: DeserializeOwned>(self) -> Result<T, ReadError> {
        let is_scalar = self.node.items().next().is_none() && self.node.entries().next().is_none();
        if is_scalar {
            return T::deserialize(self);
        }
        // Few reads use up the first amount, so the others need not be measured.
        let mut read = fuel::within(FUEL, || self.read_with_any_keys());
        if read.is_err() {
            let fuel = FUEL_PER_PART * self.node.parts();
            if fuel > FUEL {
                read = fuel::within(fuel, || self.read_with_any_keys());
            }
        }
        read.unwrap_or_else(|_| Err(ReadError(Error::custom(TOO_MUCH_WORK))))
    }

    fn read_with_any_keys<T: DeserializeOwned>(mut self) -> Result<T, ReadError> {
        let error = match T::deserialize(self) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        // Without a shape there are no hints, and serde may have buffered number keys as text.
        if !self.node.has_number_key() {
            return Err(error);
        }
        self.all_number_keys = true;
        T::deserialize(self).map_err(|_| error)
    }

    fn at(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    fn entries(self) -> MapDeserializer<'a, impl Iterator<Item = (Self, Self)>, ReadError> {
        let entries = self.node.entries();
        let entries = entries.map(move |(key, value)| (self.at(Node::Key(key)), self.at(value)));
        MapDeserializer::new(entries)
    }

    fn visit_key<V: Visitor<'a>>(self, key: &'a str, visitor: V) -> Result<V::Value, ReadError> {
        if self.all_number_keys || self.hints.has(Hint::number_key(key)) {
            if let Ok(unsigned) = key.parse() {
                return visitor.visit_u64(unsigned);
            }
            if let Ok(signed) = key.parse() {
                return visitor.visit_i64(signed);
            }
        }
        visitor.visit_borrowed_str(key)
    }

    fn visit_number<V: Visitor<'a>>(
        self,
        number: &'a Number,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        // serde_json's own way keeps every digit, but its error type would hide the objection.
        if self.mode != Mode::Strict {
            return number.deserialize_any(visitor).map_err(ReadError);
        }
        if let Some(unsigned) = number.as_u64() {
            visitor.visit_u64(unsigned)
        } else if let Some(signed) = number.as_i64() {
            visitor.visit_i64(signed)
        } else {
            visitor.visit_f64(number.as_f64().unwrap_or_default())
        }
    }
}

impl<'de> IntoDeserializer<'de, ReadError> for Source<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! parse_text {
    ($($deserialize:ident $visit:ident)*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
            let is_wide = stringify!($visit).ends_with("128");
            let parses = self.mode != Mode::Strict || is_wide || matches!(self.node, Node::Key(_));
            match self.node.text() {
                Some(text) if parses => visitor.$visit(text.parse().map_err(ReadError::custom)?),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Source<'de> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.node {
            Node::Key(key) => self.visit_key(key, visitor),
            Node::Value(null @ Value::Null) if self.hints.has(Hint::some_none(null)) => {
                visitor.visit_some(Source::none())
            }
            Node::Value(Value::Null) | Node::DoubleOption => visitor.visit_unit(),
            Node::Bytes => visitor.visit_bytes(&[0xff]),
            Node::Value(Value::Bool(value)) => visitor.visit_bool(*value),
            Node::Value(Value::Number(number)) => self.visit_number(number, visitor),
            Node::Value(Value::String(text)) => visitor.visit_borrowed_str(text),
            Node::Value(Value::Array(_)) | Node::List(_) => {
                let items = self.node.items().map(|item| self.at(item));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Node::Value(Value::Object(_)) | Node::Object(_) => {
                self.entries().deserialize_any(visitor)
            }
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.node.text() {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let is_double = || is_double_option(type_name::<V::Value>());
        match self.node {
            Node::DoubleOption if is_double() => {
                let error = Error::custom("a double option");
                Err(ReadError::new(Objection::DoubleOption, error))
            }
            Node::Value(null @ Value::Null) => {
                let is_cleared = self.mode == Mode::Argument && is_double();
                if is_cleared || self.hints.has(Hint::some_none(null)) {
                    visitor.visit_some(Source::none())
                } else {
                    visitor.visit_none()
                }
            }
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        if let Some(name) = self.node.text() {
            visitor.visit_enum(name.into_deserializer())
        } else if self.node.entries().count() == 1 {
            visitor.visit_enum(MapAccessDeserializer::new(self.entries()))
        } else {
            self.deserialize_any(visitor)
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
