//! Hands out the keys of an object to the fields that ask for them.

use std::borrow::Cow;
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
    /// Every name that was looked for, present or not. It stays empty for as long as those are
    /// the object's first `given` keys, which for most objects is to their end.
    names: BTreeSet<&'a str>,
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
            names: BTreeSet::new(),
            given: 0,
            drained: false,
            lacks_field: false,
            plain_parts: Vec::new(),
        }
    }

    /// Every name that was looked for, present or not.
    pub(super) fn claimed(&self) -> Cow<'_, BTreeSet<&'a str>> {
        if self.names.is_empty() {
            let first = self.object.keys().take(self.given);
            Cow::Owned(first.map(String::as_str).collect())
        } else {
            Cow::Borrowed(&self.names)
        }
    }

    fn claimed_mut(&mut self) -> &mut BTreeSet<&'a str> {
        if let Cow::Owned(names) = self.claimed() {
            self.names = names;
        }
        &mut self.names
    }

    pub(super) fn claim(&mut self, name: &'a str) -> Option<&'a Value> {
        let next = self.next.next_if(|(key, _)| *key == name);
        // An object has each key once, so one that comes in its turn has not been claimed yet.
        let is_in_turn = next.is_some() && self.names.is_empty() && !self.drained;
        let is_new = is_in_turn || self.claimed_mut().insert(name);
        if !is_new || self.drained {
            return None;
        }
        let value = match next {
            Some((_, value)) => value,
            None => self.object.get(name)?,
        };
        self.given += 1;
        Some(value)
    }

    /// Claims the names of a part that is absent, so that a misspelled key can be matched to them.
    pub(super) fn claim_names(&mut self, kind: &Kind) {
        self.claimed_mut().extend(KeySet::of(kind).known);
    }

    pub(super) fn has(&self, name: &str) -> bool {
        !self.drained && self.object.contains_key(name) && !self.claimed().contains(name)
    }

    pub(super) fn rest(&self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        let is_free = |key: &str| !self.drained && !self.names.contains(key);
        let entries = self.next.clone().filter(move |(key, _)| is_free(key));
        // In most objects every key is a field's, and then none needs to be looked up.
        entries.take(self.object.len() - self.given)
    }

    /// The entries that no field has named, even if a map has taken them.
    pub(super) fn unclaimed(&self) -> Value {
        let mut entries = Map::new();
        for (key, value) in self.next.clone() {
            if !self.names.contains(key.as_str()) {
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
        self.claimed_mut().extend(keys.known);
        self.drained |= keys.open;
    }
}
