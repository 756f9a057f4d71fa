//! Tells the typed reader what serde cannot ask for.
//!
//! Under `tag`, `untagged` or `flatten`, serde copies a value into a buffer before it knows the
//! value's type. By then a `null` must already be `Some(None)`, and a key must be a number. The
//! shape knows where that is so, and the hints name those parts of one value by their addresses.

use std::collections::BTreeSet;
use std::ptr;

use serde_json::Value;

#[derive(Default)]
pub(crate) struct Hints(BTreeSet<Hint>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Hint {
    SomeNone(usize),
    NumberKey(usize),
}

impl Hint {
    /// This `null` is the `Some(None)` of an `Option<Option<T>>`.
    pub(crate) fn some_none(null: &Value) -> Self {
        Self::SomeNone(ptr::from_ref(null).addr())
    }

    /// This key of a map is a number.
    pub(crate) fn number_key(key: &str) -> Self {
        Self::NumberKey(key.as_ptr().addr())
    }
}

impl Hints {
    pub(crate) const NONE: Self = Self(BTreeSet::new());

    pub(crate) fn has(&self, hint: Hint) -> bool {
        self.0.contains(&hint)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn add(&mut self, hint: Hint) {
        self.0.insert(hint);
    }

    pub(crate) fn remove(&mut self, hint: Hint) {
        self.0.remove(&hint);
    }
}

impl FromIterator<Hint> for Hints {
    fn from_iter<I: IntoIterator<Item = Hint>>(hints: I) -> Self {
        Self(hints.into_iter().collect())
    }
}

/// Whether any object in the value has a key that could be a number.
pub(crate) fn has_number_key(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_number_key),
        Value::Object(object) => object
            .iter()
            .any(|(key, inner)| is_number(key) || has_number_key(inner)),
        _ => false,
    }
}

pub(super) fn is_number(key: &str) -> bool {
    key.ends_with(|last: char| last.is_ascii_digit())
        && (key.parse::<u64>().is_ok() || key.parse::<i64>().is_ok())
}
