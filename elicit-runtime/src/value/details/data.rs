//! A value as its `Serialize` wrote it, before any choice of words or layout.

use std::fmt::{self, Display};
use std::time::Duration;

use serde_json::Value;

use crate::value::wording::excerpt;

/// The most values that are read. With `MOST_BYTES`, it stops a `Serialize` that never ends.
pub(super) const MOST_VALUES: usize = 1_000_000;
pub(super) const MOST_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Data {
    Null,
    Bool(bool),
    /// The whole part comes first so that 9 sorts before 10.
    Number {
        whole: i128,
        text: String,
    },
    Text(String),
    List(Vec<Data>),
    /// Items that came in no fixed order.
    Set(Vec<Data>),
    /// A struct or a map.
    Record(Vec<Entry>),
    Variant(&'static str, Box<Data>),
    /// Stands for a secret. It holds a digest, which tells whether two secrets differ.
    Secret(String),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Entry {
    pub(crate) key: String,
    /// Whether the key is the name of a field. The key of a map is data, and is shown as it is.
    pub(crate) is_field: bool,
    pub(crate) value: Data,
}

/// Why a value cannot be shown.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Failure {
    Serialize(String),
    TooLarge,
    TooDeep,
    /// It passes `Limits::depth`, which is this.
    PastDepth(usize),
    /// It passes `Limits::details_bytes`, which is this.
    PastBytes(usize),
}

impl Data {
    /// The duration that this is, if it has the two fields that serde gives one.
    pub(super) fn as_duration(&self) -> Option<Duration> {
        let Self::Record(entries) = self else {
            return None;
        };
        let [secs, nanos] = entries.as_slice() else {
            return None;
        };
        let secs = secs.whole_field("secs")?;
        let nanos = u32::try_from(nanos.whole_field("nanos")?).ok()?;
        if nanos >= 1_000_000_000 {
            return None;
        }
        Some(Duration::new(secs, nanos))
    }

    /// Gives every set one order.
    pub(super) fn sort_sets(&mut self) {
        self.for_each_child(Self::sort_sets);
        if let Self::Set(items) = self {
            items.sort_unstable();
        }
    }

    /// A copy that is the same for equal values, whatever the order of their keys.
    pub(super) fn canonical(&self) -> Self {
        let mut copy = self.clone();
        copy.sort_all();
        copy
    }

    fn sort_all(&mut self) {
        self.for_each_child(Self::sort_all);
        match self {
            Self::Set(items) => items.sort_unstable(),
            Self::Record(entries) => entries.sort_unstable(),
            _ => {}
        }
    }

    fn for_each_child(&mut self, visit: fn(&mut Self)) {
        match self {
            Self::List(items) | Self::Set(items) => items.iter_mut().for_each(visit),
            Self::Record(entries) => entries.iter_mut().for_each(|entry| visit(&mut entry.value)),
            Self::Variant(_, payload) => visit(payload),
            _ => {}
        }
    }

    /// JSON with the structure that serde_json would give. Numbers are texts, so that each one fits.
    pub(super) fn to_json(&self) -> Value {
        match self {
            Self::Null | Self::Secret(_) => Value::Null,
            Self::Bool(value) => Value::Bool(*value),
            Self::Number { text, .. } | Self::Text(text) => text.as_str().into(),
            Self::List(items) | Self::Set(items) => items.iter().map(Self::to_json).collect(),
            Self::Record(entries) => entries
                .iter()
                .map(|entry| (entry.key.as_str(), entry.value.to_json()))
                .collect(),
            Self::Variant(name, payload) => Value::from_iter([(*name, payload.to_json())]),
        }
    }

    /// The text that stands for this value as the key of a map.
    pub(super) fn into_key(self) -> String {
        match self {
            Self::Number { text, .. } | Self::Text(text) => text,
            Self::List(items) | Self::Set(items) => {
                let keys = Vec::from_iter(items.into_iter().map(Self::into_part_of_key));
                format!("({})", keys.join(", "))
            }
            other => other.to_json().to_string(),
        }
    }

    fn into_part_of_key(self) -> String {
        match self {
            Self::Text(text) => format!("{text:?}"),
            other => other.into_key(),
        }
    }
}

impl Entry {
    fn whole_field(&self, name: &str) -> Option<u64> {
        match &self.value {
            Data::Number { text, .. } if self.is_field && self.key == name => text.parse().ok(),
            _ => None,
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("what it would show ")?;
        match self {
            Self::PastDepth(limit) => {
                write!(f, "is nested deeper than the limit of {limit} (`depth`)")
            }
            Self::PastBytes(limit) => write!(
                f,
                "is longer than the limit of {limit} bytes (`details_bytes`)"
            ),
            Self::Serialize(cause) => write!(f, "cannot be serialized: {}", excerpt(cause, 500)),
            Self::TooLarge => write!(
                f,
                "has more than {MOST_VALUES} values or {MOST_BYTES} bytes, which no `details_bytes` allows"
            ),
            Self::TooDeep => f.write_str("is nested deeper than any `depth` allows"),
        }
    }
}

impl std::error::Error for Failure {}

impl serde::ser::Error for Failure {
    fn custom<T: Display>(cause: T) -> Self {
        Self::Serialize(cause.to_string())
    }
}
