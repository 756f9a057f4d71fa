//! Reads a plain type: one that has only `Deserialize` and `JsonSchema`.
//!
//! Its schema shows no `#[serde(alias)]` and no `deserialize_with`. When a call has a name or a
//! JSON type that the schema lacks, the reader puts a small question to the type's `Deserialize`,
//! and keeps the answer in [`learned`]. Such answers hold also where a form reads one part of the
//! value by itself, and serde cannot be asked.

mod fields;
mod optional;
mod readers;
mod variants;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use serde_json::Value;

pub(crate) use readers::has_own_reader_for;

use super::Converted;
use super::location::Location;
use super::reader::Reader;
use crate::value::shape::{Bounds, Kind, learned};

/// The most questions about names that may come to nothing in one reading. Any further unknown
/// name is refused unasked.
const MOST_FRUITLESS: usize = 64;

/// The names that serde was asked about in vain, by the address of their struct or enum.
///
/// They are not kept beyond the reading, since a caller can make up any number of them.
#[derive(Default)]
pub(super) struct Fruitless {
    names: BTreeMap<usize, BTreeSet<String>>,
    count: usize,
}

impl Fruitless {
    fn is_full(&self) -> bool {
        self.count >= MOST_FRUITLESS
    }

    fn has(&self, owner: usize, name: &str) -> bool {
        let names = self.names.get(&owner);
        names.is_some_and(|names| names.contains(name))
    }

    fn add(&mut self, owner: usize, name: &str) {
        self.names.entry(owner).or_default().insert(name.to_owned());
        self.count += 1;
    }
}

impl Reader {
    /// Reads a plain type. A reading during which something was learned is done again, so that
    /// the first call gets the same result as any later one.
    pub(super) fn plain<'v>(
        &mut self,
        kind: &Kind,
        bounds: &Bounds,
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        let mut at = *at;
        let start = self.checkpoint();
        let outer_picks = mem::take(&mut self.cache.picks);
        let output = loop {
            let known = learned::count();
            let output = self.value(kind, bounds, value, &at);
            if output.is_none() && !at.looks_for_aliases {
                // Right values have unknown keys too, for a map or for another untagged variant.
                // So keys are asked about only once the value has failed without.
                at.looks_for_aliases = true;
            } else if learned::count() == known {
                break output;
            }
            self.rewind(start);
            self.cache.picks.clear();
        };
        self.cache.picks = outer_picks;
        output
    }
}
