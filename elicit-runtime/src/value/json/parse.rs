//! Parses JSON in which no object has a key twice. `Value` would keep the last and say nothing.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Value};

use super::{RESERVED_KEY, RESERVED_PREFIX};

/// With serde_json's `arbitrary_precision`, a number comes as a map that has this key.
const NUMBER_KEY: &str = "$serde_json::private::Number";

pub(crate) enum Malformed {
    Syntax(serde_json::Error),
    TooDeep,
    /// The keys and indices that lead to the repeated key, which is the last.
    Repeated(Vec<String>),
}

/// serde_json refuses to open a level inside this many.
const MOST_LEVELS: usize = 127;

pub(crate) fn parse(text: &[u8]) -> Result<Value, Malformed> {
    let mut state = State::default();
    let mut deserializer = serde_json::Deserializer::from_slice(text);
    let value = Distinct::after(&mut state, None).deserialize(&mut deserializer);
    match value.and_then(|value| deserializer.end().map(|()| value)) {
        Ok(value) => Ok(value),
        Err(_) if state.levels >= MOST_LEVELS => Err(Malformed::TooDeep),
        Err(error) if state.trail.is_empty() => Err(Malformed::Syntax(error)),
        Err(_) => Err(Malformed::Repeated(state.trail.into_iter().rev().collect())),
    }
}

#[derive(Default)]
struct State {
    /// How many lists and objects are open. It stays as it is after an error.
    levels: usize,
    /// The way from a repeated key outwards, which grows as the error returns.
    trail: Vec<String>,
}

struct Distinct<'a> {
    state: &'a mut State,
    /// How many entries to make room for, if the value is an object.
    likely_len: usize,
}

impl<'a> Distinct<'a> {
    /// `previous` is the item before this one, if it is in a list. The rows of a table are alike.
    fn after(state: &'a mut State, previous: Option<&Value>) -> Self {
        let likely_len = previous.and_then(Value::as_object).map_or(0, Map::len);
        Self { state, likely_len }
    }

    fn leave(&mut self, step: &dyn fmt::Display) {
        if !self.state.trail.is_empty() {
            self.state.trail.push(step.to_string());
        }
    }
}

impl<'de> DeserializeSeed<'de> for Distinct<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident($scalar:ty))*) => {$(
        fn $visit<E>(self, scalar: $scalar) -> Result<Value, E> {
            Ok(scalar.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Distinct<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars! { visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str) }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut access: A) -> Result<Value, A::Error> {
        self.state.levels += 1;
        let mut items = Vec::new();
        while let Some(item) = access
            .next_element_seed(Distinct::after(self.state, items.last()))
            .inspect_err(|_| self.leave(&items.len()))?
        {
            items.push(item);
        }
        self.state.levels -= 1;
        items.shrink_to_fit();
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut access: A) -> Result<Value, A::Error> {
        self.state.levels += 1;
        let mut object = Map::with_capacity(self.likely_len);
        while let Some(key) = access.next_key::<String>()? {
            if key.starts_with(RESERVED_PREFIX) && key != NUMBER_KEY {
                return Err(Error::custom(RESERVED_KEY));
            }
            let value = access.next_value_seed(Distinct::after(self.state, None));
            let value = value.inspect_err(|_| self.leave(&key))?;
            match object.entry(key) {
                Entry::Vacant(entry) => _ = entry.insert(value),
                Entry::Occupied(entry) => {
                    self.state.trail.push(entry.key().clone());
                    return Err(Error::custom("a key is given twice"));
                }
            }
        }
        self.state.levels -= 1;
        if object.keys().eq([NUMBER_KEY]) {
            return serde_json::from_value(object.into()).map_err(Error::custom);
        }
        Ok(object.into())
    }
}
