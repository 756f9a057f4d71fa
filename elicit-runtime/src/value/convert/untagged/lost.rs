//! Finds the keys that serde would drop by reading a value as an earlier untagged variant.
//!
//! The reader passes over a variant that lacks one of the value's keys. serde ignores unknown keys,
//! so it may take that variant after all.

use serde_json::Value;

use super::LazyVerdict;
use crate::value::convert::fault::path;
use crate::value::convert::keys::Keys;
use crate::value::convert::location::Location;
use crate::value::convert::question::ask;
use crate::value::json::Probe;

/// An object that a variant refused although it has all of that variant's required fields.
#[derive(PartialEq)]
pub(in crate::value::convert) struct Shadowed {
    path: Vec<String>,
    /// The keys that the variant has.
    known: Vec<String>,
    is_secret: bool,
}

impl Shadowed {
    pub(in crate::value::convert) fn new(keys: &Keys<'_>, at: &Location<'_>) -> Self {
        Self {
            path: at.true_keys(),
            known: keys.claimed().iter().map(|&key| key.to_owned()).collect(),
            is_secret: at.secret,
        }
    }

    /// A copy of the value in which each key that the variant lacks comes again, with nonsense.
    /// Whatever reads such a key objects to that. Adds those keys to `spoiled`.
    fn spoil<'a>(
        &self,
        value: &'a Value,
        inside: &[String],
        spoiled: &mut Vec<&'a str>,
    ) -> Probe<'a> {
        match (value, inside.split_first()) {
            (Value::Object(object), None) => {
                let mut entries = Vec::new();
                for (key, inner) in object {
                    entries.push((key.as_str(), inner.into()));
                    if !self.known.contains(key) {
                        entries.push((key, Probe::nonsense()));
                        spoiled.push(key);
                    }
                }
                Probe::Object(entries)
            }
            (Value::Object(object), Some((next, rest))) => {
                let entries = object.iter().map(|(key, inner)| {
                    if key == next {
                        (key.as_str(), self.spoil(inner, rest, spoiled))
                    } else {
                        (key.as_str(), inner.into())
                    }
                });
                Probe::Object(entries.collect())
            }
            (Value::Array(items), Some((next, rest))) => {
                let items = items.iter().enumerate().map(|(index, item)| {
                    if next.parse() == Ok(index) {
                        self.spoil(item, rest, spoiled)
                    } else {
                        item.into()
                    }
                });
                Probe::List(items.collect())
            }
            _ => value.into(),
        }
    }
}

/// How many lost keys a refusal names.
const MOST_NAMED: usize = 10;

/// Why the value of an enum must be refused, if serde would drop some of its keys.
/// The paths in it start at the type that was asked.
pub(super) fn reason(
    shadowed: &[Shadowed],
    output: &Value,
    untouched: &LazyVerdict<'_>,
    at: &Location<'_>,
) -> Option<String> {
    if shadowed.is_empty() || at.serde.is_none() {
        return None;
    }
    let depth = at.true_keys().len();
    for object in shadowed {
        let inside = &object.path[depth..];
        let mut keys = Vec::new();
        let probe = object.spoil(output, inside, &mut keys);
        if keys.is_empty() || !ask(at, probe).is_like(untouched) {
            continue;
        }
        let mut lost = "a key".to_owned();
        if !object.is_secret {
            let way = &object.path[at.asked_type().keys().len()..];
            let quoted = |key: &&str| format!("`{}`", path(&[way, &[key.to_string()]].concat()));
            let paths: Vec<_> = keys.iter().take(MOST_NAMED).map(quoted).collect();
            lost = paths.join(", ");
        }
        return Some(format!(
            "{lost} would be lost: the server reads this as an earlier variant, without it"
        ));
    }
    None
}

/// The value as a probe to which the fields beside a flattened enum can be added.
pub(super) fn whole(value: &Value) -> Probe<'_> {
    let Value::Object(object) = value else {
        return value.into();
    };
    let entries = object.iter();
    let entries = entries.map(|(key, inner)| (key.as_str(), inner.into()));
    Probe::Object(entries.collect())
}
