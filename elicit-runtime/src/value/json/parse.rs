//! Parses JSON in which no object has a key twice. `Value` would keep the last and say nothing.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Value};

pub(crate) enum Malformed {
    Syntax(serde_json::Error),
    /// The keys and indices that lead to the repeated key, which is the last.
    Repeated(Vec<String>),
}

pub(crate) fn parse(text: &[u8]) -> Result<Value, Malformed> {
    let mut trail = Vec::new();
    let mut deserializer = serde_json::Deserializer::from_slice(text);
    let value = Distinct(&mut trail).deserialize(&mut deserializer);
    match value.and_then(|value| deserializer.end().map(|()| value)) {
        Ok(value) => Ok(value),
        Err(error) if trail.is_empty() => Err(Malformed::Syntax(error)),
        Err(_) => Err(Malformed::Repeated(trail.into_iter().rev().collect())),
    }
}

/// Holds the trail from a repeated key outwards, which grows as the error returns.
struct Distinct<'a>(&'a mut Vec<String>);

impl Distinct<'_> {
    fn leave(&mut self, step: &dyn fmt::Display) {
        if !self.0.is_empty() {
            self.0.push(step.to_string());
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
        let mut items = Vec::new();
        while let Some(item) = access
            .next_element_seed(Distinct(self.0))
            .inspect_err(|_| self.leave(&items.len()))?
        {
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut access: A) -> Result<Value, A::Error> {
        let mut object = Map::new();
        while let Some(key) = access.next_key::<String>()? {
            let value = access.next_value_seed(Distinct(self.0));
            let value = value.inspect_err(|_| self.leave(&key))?;
            match object.entry(key) {
                Entry::Vacant(entry) => _ = entry.insert(value),
                Entry::Occupied(entry) => {
                    self.0.push(entry.key().clone());
                    return Err(Error::custom("a key is given twice"));
                }
            }
        }
        // With serde_json's `arbitrary_precision`, which any crate may turn on, a number comes as a map.
        match object.get("$serde_json::private::Number") {
            Some(_) => serde_json::from_value(object.into()).map_err(Error::custom),
            None => Ok(object.into()),
        }
    }
}
