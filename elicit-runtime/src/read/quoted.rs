//! Lists and objects that arrive as JSON inside a string.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::fault::{Place, excerpt};
use super::reader::Reader;

/// A string that holds a JSON object or array, parsed; else the value.
///
/// A string with a repeated key stays a string, so that reading it gives the fault.
pub(crate) fn unquote(value: &Value) -> Cow<'_, Value> {
    let text = value.as_str().filter(|text| looks_like_json(text));
    (text.and_then(|text| parse(text).ok())).map_or(Cow::Borrowed(value), Cow::Owned)
}

pub(super) fn looks_like_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

fn parse(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str::<DistinctKeys>(text)?;
    serde_json::from_str(text)
}

/// A value, out of its string if it came in one.
pub(super) enum Unquoted<'a> {
    Plain(&'a Value),
    Parsed(Rc<Value>),
}

impl Deref for Unquoted<'_> {
    type Target = Value;

    fn deref(&self) -> &Value {
        match self {
            Self::Plain(value) => value,
            Self::Parsed(value) => value,
        }
    }
}

impl Reader {
    pub(super) fn unquote<'a>(&mut self, value: &'a Value, at: Place<'_>) -> Option<Unquoted<'a>> {
        let text = match value {
            Value::String(text) if self.converts && looks_like_json(text) => text,
            _ => return Some(Unquoted::Plain(value)),
        };
        let address = std::ptr::from_ref(value);
        if let Some(parsed) = self.memory.parsed.get(&address) {
            return Some(Unquoted::Parsed(Rc::clone(parsed)));
        }
        match parse(text).map(Rc::new) {
            Ok(parsed) => {
                self.memory.parsed.insert(address, Rc::clone(&parsed));
                Some(Unquoted::Parsed(parsed))
            }
            Err(error) if error.to_string().starts_with("recursion limit") => self.too_deep(at),
            Err(_) if at.secret => self.wrong(at, || "the JSON in this string is not valid".into()),
            Err(error) => self.wrong(at, || {
                format!("the JSON in this string is not valid: {error}")
            }),
        }
    }
}

/// Any JSON in which no object has a key twice. `Value` would keep the last and say nothing.
struct DistinctKeys;

impl<'de> Deserialize<'de> for DistinctKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($scalar:ty)?))*) => {$(
        fn $visit<E>(self $(, _: $scalar)?) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for DistinctKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    accept! {
        visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut seen = HashSet::new();
        while let Some((key, Self)) = entries.next_entry::<String, Self>()? {
            if let Some(key) = seen.replace(key) {
                let key = excerpt(&key, 40);
                return Err(Error::custom(format!("the key \"{key}\" is given twice")));
            }
        }
        Ok(self)
    }
}
