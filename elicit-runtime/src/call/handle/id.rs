//! The id of a handle, and its spelling.

use std::fmt;

use serde_json::Value;

const PREFIX: &str = "h_";
const DIGITS: usize = 32;

/// 128 random bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(u128);

impl Id {
    pub(super) fn random() -> Self {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the system gives random bytes");
        Self(u128::from_le_bytes(bytes))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix(PREFIX)?;
        if digits.len() != DIGITS || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        u128::from_str_radix(digits, 16).ok().map(Self)
    }

    /// Adds every text in `value` that is spelled like an id.
    pub(crate) fn find_in(value: &Value, found: &mut Vec<Self>) {
        match value {
            Value::String(text) => found.extend(Self::parse(text)),
            Value::Array(items) => items.iter().for_each(|item| Self::find_in(item, found)),
            Value::Object(object) => object.values().for_each(|item| Self::find_in(item, found)),
            _ => {}
        }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{:0DIGITS$x}", self.0)
    }
}
