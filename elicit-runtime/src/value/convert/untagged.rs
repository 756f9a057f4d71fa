//! Finds the variant of an enum by trying each in turn, where no tag names it.

use std::{mem, ptr};

use serde_json::Value;

use super::Names;
use super::fault::Place;
use super::quoted::looks_like_json;
use super::reader::{ByAddress, Reader, Trial};
use super::record::Keys;
use super::scalar::expected;
use crate::value::shape::{Bounds, Enum, Kind, Variant};

/// One way to read a value.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    /// As whichever variant its tag names.
    Tagged,
    Untagged(&'static Variant),
}

/// Identifies a part of the input: a value, or an object whose keys are shared out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Address {
    Value(*const Value),
    Object(*const serde_json::Map<String, Value>),
}

/// The results of earlier searches. The key is the part of the input, the enum, and whether
/// conversions were allowed. The value is the reading that fitted, and whether it needed them.
///
/// Without it each variant would search its parts afresh, in time exponential in the depth.
pub(super) type Picks = ByAddress<(Address, *const [Variant], bool), Option<(Reading, bool)>>;

enum Search<T> {
    Found(Reading, T),
    Nothing,
    TooDeep,
}

impl Enum {
    /// In serde's order.
    fn readings(self) -> impl Iterator<Item = Reading> + Clone {
        let tagged = self.tagged().next().map(|_| Reading::Tagged);
        (tagged.into_iter()).chain(self.untagged().map(Reading::Untagged))
    }

    /// Completes "expected …".
    pub(super) fn expected(self) -> String {
        let mut forms = Vec::new();
        for reading in self.readings() {
            let form = match reading {
                Reading::Tagged => self.expected_tag(),
                Reading::Untagged(variant) => expected_payload(variant),
            };
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
        match forms.is_empty() {
            true => self.names(),
            false => forms.join(", or "),
        }
    }

    /// The one untagged variant that a wrong value is most like.
    fn likeliest(self, value: &Value) -> Option<&'static Variant> {
        let value = super::unquote(value);
        self.best(|payload| match (&*value, payload.core()) {
            (Value::Object(object), _) => shared_keys(payload, |name| object.contains_key(name)),
            (Value::Array(_), Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_)) => 1,
            (Value::Number(_), Kind::Integer { .. } | Kind::Float { .. }) => 1,
            (Value::String(_), Kind::String) => 1,
            _ => 0,
        })
    }

    fn best(self, score: impl Fn(&Kind) -> usize) -> Option<&'static Variant> {
        let scores = self
            .untagged()
            .map(|variant| (score(&variant.payload), variant));
        let scores: Vec<_> = scores.filter(|&(score, _)| score > 0).collect();
        let most = scores.iter().map(|&(score, _)| score).max()?;
        let mut best = scores.into_iter().filter(|&(score, _)| score == most);
        let (_, variant) = best.next()?;
        best.next().is_none().then_some(variant)
    }

    fn holds_secret(self) -> bool {
        let mut fields = Kind::Enum(self).fields().into_iter();
        fields.any(|field| field.secret || field.shape().find_secret().is_some())
    }
}

/// Completes "expected …". An untagged enum inside is only named, as it may be this one again.
fn expected_payload(variant: &Variant) -> String {
    match variant.payload.innermost() {
        Kind::Enum(inner) if !inner.is_all_tagged() => {
            format!("a value of the form `{}`", variant.shown())
        }
        kind @ Kind::Struct([_, ..]) => {
            format!("an object with `{}`", Names::of(kind).known.join("`, `"))
        }
        _ => expected(&variant.payload, &Bounds::NONE),
    }
}

/// Scores a variant against an object: one for being an object, and one for each key in common.
fn shared_keys(payload: &Kind, has: impl Fn(&str) -> bool) -> usize {
    let names = Names::of(payload);
    let is_object = names.open || !names.known.is_empty();
    usize::from(is_object) + names.known.into_iter().filter(|name| has(name)).count()
}

impl Reader {
    /// Tries each reading as serde would, and only then each with conversions.
    fn search<T>(
        &mut self,
        choice: Enum,
        address: Option<Address>,
        mut read: impl FnMut(&mut Self, Reading) -> Option<T>,
    ) -> Search<T> {
        let key = address.map(|at| (at, ptr::from_ref(choice.variants), self.converts));
        let known = key.and_then(|key| self.cache.picks.get(&key).copied());
        let modes = [false, true]
            .into_iter()
            .take(1 + usize::from(self.converts));
        let all = modes.flat_map(|mode| choice.readings().map(move |reading| (reading, mode)));
        let tries = (known.flatten().into_iter()).chain(all.filter(|_| known.is_none()));
        let mut found = None;
        for (reading, converts) in tries {
            let outer = self.trial.replace(Trial::Fits);
            let converted = mem::replace(&mut self.converts, converts);
            let output = read(self, reading);
            self.converts = converted;
            if mem::replace(&mut self.trial, outer) == Some(Trial::TooDeep) {
                return Search::TooDeep;
            }
            if let Some(output) = output {
                found = Some(((reading, converts), output));
                break;
            }
        }
        // Only what lies inside another search is ever read twice.
        if let Some(key) = key.filter(|_| self.trial.is_some()) {
            let pick = found.as_ref().map(|&(pick, _)| pick);
            self.cache.picks.insert(key, pick);
        }
        found.map_or(Search::Nothing, |((reading, _), output)| {
            Search::Found(reading, output)
        })
    }

    fn search_value(&mut self, choice: Enum, value: &Value, at: Place<'_>) -> Search<Value> {
        let nests =
            value.is_array() || value.is_object() || value.as_str().is_some_and(looks_like_json);
        let address = nests.then_some(Address::Value(value));
        self.search(choice, address, |reader, reading| match reading {
            Reading::Tagged => reader.tagged(choice, value, at),
            Reading::Untagged(variant) => reader.value(&variant.payload, Bounds::NONE, value, at),
        })
    }

    pub(super) fn enumeration(
        &mut self,
        choice: Enum,
        value: &Value,
        at: Place<'_>,
    ) -> Option<Value> {
        if choice.is_all_tagged() {
            let aliased = self.aliased(choice, value, at);
            return aliased.unwrap_or_else(|| self.tagged(choice, value, at));
        }
        match self.search_value(choice, value, at) {
            Search::Found(_, output) => Some(output),
            Search::TooDeep => self.too_deep(at),
            Search::Nothing if !self.lists_faults() => self.wrong(at, String::new),
            // Nothing fits, so the likeliest reading is run again for its faults.
            Search::Nothing if choice.split(value).is_some() => self.tagged(choice, value, at),
            Search::Nothing => {
                let at = at.hiding(choice.holds_secret());
                match choice.likeliest(value) {
                    Some(variant) => self.value(&variant.payload, Bounds::NONE, value, at),
                    None => self.wrong(at, || at.mismatch(&choice.expected(), value)),
                }
            }
        }
    }

    pub(super) fn spread_enum(
        &mut self,
        choice: Enum,
        keys: &mut Keys<'_>,
        at: Place<'_>,
    ) -> Option<Value> {
        if choice.is_all_tagged() {
            return self.spread_tagged(choice, keys, at);
        }
        let address = Some(Address::Object(keys.object));
        let search = self.search(choice, address, |reader, reading| {
            let mut keys = keys.clone();
            let output = match reading {
                Reading::Tagged => reader.spread_tagged(choice, &mut keys, at),
                // serde never takes an object for an untagged unit.
                Reading::Untagged(variant) if variant.is_unit() => None,
                Reading::Untagged(variant) => {
                    reader.spread(&variant.payload, Bounds::NONE, &mut keys, at)
                }
            };
            Some((output?, keys))
        });
        let output = match search {
            Search::Found(_, (output, left)) => {
                *keys = left;
                return Some(output);
            }
            Search::TooDeep => self.too_deep(at),
            Search::Nothing if !self.lists_faults() => self.wrong(at, String::new),
            Search::Nothing => match choice.best(|kind| shared_keys(kind, |key| keys.has(key))) {
                Some(variant) => self.spread(&variant.payload, Bounds::NONE, keys, at),
                None => self.wrong(at, || format!("expected {}", choice.expected())),
            },
        };
        keys.claim_all(&Kind::Enum(choice));
        output
    }

    /// The variant that a value means, and its raw payload.
    pub(super) fn intended(
        &mut self,
        choice: Enum,
        value: &Value,
        at: Place<'_>,
    ) -> Option<(&'static Variant, Value)> {
        if choice.is_all_tagged() {
            return choice.split(value);
        }
        match self.search_value(choice, value, at) {
            Search::Found(Reading::Untagged(variant), _) => Some((variant, value.clone())),
            _ => (choice.split(value)).or_else(|| Some((choice.likeliest(value)?, value.clone()))),
        }
    }
}
