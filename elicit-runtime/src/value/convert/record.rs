//! Reads objects and their named fields.

use std::borrow::Cow;
use std::{iter, mem};

use serde_json::{Map, Value};

use super::blank::is_left_out;
use super::choice::nearest;
use super::keys::Keys;
use super::location::Location;
use super::reader::Reader;
use super::scalar::expected;
use super::untagged::Shadowed;
use super::walk::NO_BOUNDS;
use super::{Converted, is_as_sent};
use crate::value::json::Hint;
use crate::value::shape::{Bounds, Field, KeyOwners, Kind, learned};

/// What was read of a struct's fields.
#[derive(Default)]
pub(crate) struct Record<'v> {
    /// The fields that have a key of their own, in their order.
    pub(crate) named: Vec<(&'static str, Converted<'v>)>,
    /// The entries that follow those.
    rest: Map<String, Value>,
}

impl Record<'_> {
    /// Whether it has the very entries of the object that was sent, in their order.
    fn is_as_sent(&self, sent: &Map<String, Value>) -> bool {
        let mut pairs = self.named.iter().zip(sent);
        self.rest.is_empty()
            && self.named.len() == sent.len()
            && pairs.all(|((name, read), (key, sent))| is_as_sent(read, sent) && name == key)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        match self.named.iter().find(|(own, _)| *own == name) {
            Some((_, value)) => Some(value),
            None => self.rest.get(name),
        }
    }

    /// All of its entries, which are copied where they were borrowed.
    pub(super) fn as_map(&mut self) -> &Map<String, Value> {
        self.rest = mem::take(self).into_map();
        &self.rest
    }

    pub(crate) fn into_map(self) -> Map<String, Value> {
        if self.named.is_empty() {
            return self.rest;
        }
        let mut map = Map::with_capacity(self.named.len() + self.rest.len());
        for (name, value) in self.named {
            map.insert(name.to_owned(), value.into_owned());
        }
        // If two fields have one key, serde gives it to the first, and the second has no value.
        for (key, value) in self.rest {
            map.entry(key).or_insert(value);
        }
        map
    }
}

/// The entries that a flattened value adds to its parent. A unit variant is one without a value.
pub(crate) fn entries(value: Value) -> Map<String, Value> {
    match value {
        Value::Object(object) => object,
        Value::String(unit_variant) => Map::from_iter([(unit_variant, Value::Null)]),
        _ => Map::new(),
    }
}

impl Reader {
    /// Reads a struct or a map.
    pub(super) fn object<'v>(
        &mut self,
        kind: &Kind,
        bounds: &Bounds,
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        if let Some(parsed) = self.unquote(value, at)? {
            let read = self.object(kind, bounds, &parsed, at)?;
            return Some(Cow::Owned(read.into_owned()));
        }
        let Value::Object(object) = value else {
            return self.wrong(at, || at.mismatch("an object", value));
        };
        let at = &self.enter(at)?;
        let Kind::Struct(fields) = *kind else {
            let read = self.closed(object, at, |reader, keys| {
                reader.spread(kind, bounds, keys, at)
            });
            return read.map(Cow::Owned);
        };
        let record = self.closed(object, at, |reader, keys| {
            let at = &reader.hop(at)?;
            reader.structure(fields, keys, at)
        })?;
        if record.is_as_sent(object) {
            Some(Cow::Borrowed(value))
        } else {
            Some(Cow::Owned(record.into_map().into()))
        }
    }

    pub(super) fn structure<'v>(
        &mut self,
        fields: &'static [Field],
        keys: &mut Keys<'v>,
        at: &Location<'_>,
    ) -> Option<Record<'v>> {
        if at.is_plain() {
            self.plain_fields(fields, keys, at)
        } else {
            self.fields(learned::with_aliases(fields).iter(), keys, at)
        }
    }

    /// Reads an object, and refuses each key that `read` leaves unclaimed.
    pub(super) fn closed<'v, T>(
        &mut self,
        object: &'v Map<String, Value>,
        at: &Location<'_>,
        read: impl FnOnce(&mut Self, &mut Keys<'v>) -> Option<T>,
    ) -> Option<T> {
        let mut keys = Keys::new(object);
        let mut output = read(self, &mut keys);
        let is_shadowed = self.trial.is_some() && !keys.lacks_field && !at.written_by_serde;
        if is_shadowed && keys.rest().next().is_some() {
            let shadowed = Shadowed::new(&keys, at);
            if !self.shadowed.contains(&shadowed) {
                self.shadowed.push(shadowed);
            }
        }
        for (key, _) in keys.rest() {
            output = self.fatal(&at.key(key), || {
                match nearest(key, keys.claimed().iter().copied()) {
                    Some(name) => format!("is unknown; the nearest known name is `{name}`"),
                    None => "is unknown; nothing is expected here".into(),
                }
            });
            if self.trial.is_some() {
                break;
            }
        }
        output
    }

    pub(super) fn record<'f, 'v>(
        &mut self,
        fields: impl Iterator<Item = &'f Field> + Clone,
        object: &'v Map<String, Value>,
        at: &Location<'_>,
    ) -> Option<Record<'v>> {
        self.closed(object, at, |reader, keys| reader.fields(fields, keys, at))
    }

    pub(super) fn fields<'f, 'v>(
        &mut self,
        fields: impl Iterator<Item = &'f Field> + Clone,
        keys: &mut Keys<'v>,
        at: &Location<'_>,
    ) -> Option<Record<'v>> {
        let mut output = Record::default();
        output.named.reserve_exact(fields.size_hint().0);
        let mut fits = true;
        for field in fields.clone().filter(|field| !field.flatten) {
            fits &= self.named(field, keys, &mut output, at).is_some();
        }
        let earlier_parts = keys.plain_parts.len();
        let flattened = KeyOwners::new(fields.clone().filter(|field| field.flatten));
        for field in flattened.in_order() {
            let Some(part) = self.spread_field(field, &NO_BOUNDS, keys, at) else {
                fits = false;
                continue;
            };
            for (key, value) in entries(part) {
                output.rest.entry(key).or_insert(value);
            }
        }
        if !fits {
            return None;
        }
        if keys.drained {
            let holds_secret = || fields.clone().any(Field::holds_secret);
            for part in &keys.plain_parts[earlier_parts..] {
                let at = at.asking(part);
                // The question has the values of this struct's own fields too.
                self.check_map_keys(output.as_map(), keys, &at.hiding(holds_secret()))?;
            }
        }
        Some(output)
    }

    /// Reads a field that has a key of its own into `output`.
    fn named<'v>(
        &mut self,
        field: &Field,
        keys: &mut Keys<'v>,
        output: &mut Record<'v>,
        at: &Location<'_>,
    ) -> Option<()> {
        let at = &at.name(field.name);
        let mut given = self.claim_field(field, keys, at)?;
        let is_double_option = field.shape().is_double_option();
        if let Some(value) = given
            && self.converts
            && is_left_out(field, value)
            && (field.stays_out() || is_double_option)
        {
            given = None;
        }
        let value = match given {
            Some(value) => self.field(field, &NO_BOUNDS, value, at)?,
            None if field.stays_out() => return Some(()),
            None => {
                keys.lacks_field |= field.is_required();
                Cow::Owned(self.absent(field, at)?)
            }
        };
        if value.is_null() && is_double_option {
            // This `null` means `Some(None)`, so it is kept only if the caller sent it.
            match given {
                Some(_) if at.written_by_serde => return Some(()),
                Some(null) if field.reader.is_none() => self.hint(Hint::some_none(null)),
                Some(_) => {}
                None => return Some(()),
            }
        }
        output.named.push((field.name, value));
        Some(())
    }

    /// The value under a field's name or under one of its aliases. Two of them are a fault.
    fn claim_field<'a>(
        &mut self,
        field: &Field,
        keys: &mut Keys<'a>,
        at: &Location<'_>,
    ) -> Option<Option<&'a Value>> {
        let names = iter::once(field.name).chain(field.aliases.iter().copied());
        let mut given = names.filter_map(|name| Some((name, keys.claim(name)?)));
        let Some((first, value)) = given.next() else {
            return Some(None);
        };
        if let Some((last, _)) = given.last() {
            return self.fatal(at, || format!("is given twice, as `{first}` and `{last}`"));
        }
        Some(Some(value))
    }

    /// What stands in for a field that was left out.
    pub(super) fn absent(&mut self, field: &Field, at: &Location<'_>) -> Option<Value> {
        self.fill(at)?;
        match (field.default, field.shape().core()) {
            (Some(default), _) => self.default(field, &NO_BOUNDS, default, at),
            (None, Kind::Option(_)) => {
                let read = self.field(field, &NO_BOUNDS, &Value::Null, at);
                read.map(Cow::into_owned)
            }
            _ => self.wrong(at, || {
                let shape = field.shape();
                let bounds = Bounds::NONE.and(&field.rules).and(&shape.rules);
                format!("is required; expected {}", expected(&shape.kind, &bounds))
            }),
        }
    }
}
