//! Hands out the keys of an object to the fields that ask for them.

use std::collections::BTreeSet;
use std::iter::Peekable;

use serde_json::{Map, Value, map};

use crate::value::shape::{KeySet, Kind, Shape};

/// The keys of one object, each of which goes to the first field that claims it.
#[derive(Clone)]
pub(super) struct Keys<'a> {
    pub(super) object: &'a Map<String, Value>,
    /// The entries after those that were claimed in their order, which need no look-up.
    next: Peekable<map::Iter<'a>>,
    /// Every name that was looked for, present or not.
    pub(super) claimed: BTreeSet<&'a str>,
    /// How many of the object's keys `claim` has given out.
    given: usize,
    /// A map took whatever was left.
    pub(super) drained: bool,
    /// A required field was not given.
    pub(super) lacks_field: bool,
    /// The flattened plain types that have taken keys. They may have aliases among the others.
    pub(super) plain_parts: Vec<&'static Shape>,
}

impl<'a> Keys<'a> {
    pub(super) fn new(object: &'a Map<String, Value>) -> Self {
        Self {
            object,
            next: object.iter().peekable(),
            claimed: BTreeSet::new(),
            given: 0,
            drained: false,
            lacks_field: false,
            plain_parts: Vec::new(),
        }
    }

    pub(super) fn claim(&mut self, name: &'a str) -> Option<&'a Value> {
        let is_new = self.claimed.insert(name);
        if !is_new || self.drained {
            return None;
        }
        let value = match self.next.next_if(|(key, _)| *key == name) {
            Some((_, value)) => value,
            None => self.object.get(name)?,
        };
        self.given += 1;
        Some(value)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        !self.drained && !self.claimed.contains(name) && self.object.contains_key(name)
    }

    pub(super) fn rest(&self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        let is_free = |key: &str| !self.drained && !self.claimed.contains(key);
        let entries = self.object.iter().filter(move |(key, _)| is_free(key));
        // In most objects every key is a field's, and then none needs to be looked up.
        entries.take(self.object.len() - self.given)
    }

    /// The entries that no field has named, even if a map has taken them.
    pub(super) fn unclaimed(&self) -> Value {
        let mut entries = Map::new();
        for (key, value) in self.object {
            if !self.claimed.contains(key.as_str()) {
                entries.insert(key.clone(), value.clone());
            }
        }
        entries.into()
    }

    /// Gives a map all the entries that are left.
    pub(super) fn drain(&mut self) -> Vec<(&'a String, &'a Value)> {
        let rest = self.rest().collect();
        self.drained = true;
        rest
    }

    /// Claims every key of a part that could not be read, so that none is called unknown as well.
    pub(super) fn claim_all(&mut self, kind: &Kind) {
        let keys = KeySet::of(kind);
        self.claimed.extend(keys.known);
        self.drained |= keys.open;
    }
}
