//! Values that are asked as several fields: structs, tuples, lists and maps.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::{Map, Value};

use super::custom::is_left_to_serde;
use super::input::as_text;
use super::plan::{Planned, Planner};
use super::position::{Argument, Position};
use super::subject::Validator;
use crate::value::convert;
use crate::value::digest::Digest;
use crate::value::shape::{Field, Kind, Shape};
use crate::value::wording::clipped;

impl Planner<'_> {
    pub(super) fn structure(&mut self, fields: &[Field], mut at: Position) -> Planned {
        let given = match at.argument {
            Argument::Omitted => Some(Map::new()),
            Argument::Unused | Argument::Sent(_) => {
                at.read_argument("an object", |given| given.as_object().cloned())
            }
        };
        let (mut object, mut is_complete) = (Map::new(), true);
        for field in fields {
            let mut member = at.member(field);
            let default = at.default.as_ref().and_then(Value::as_object);
            member.default = default.and_then(|default| part_for(field, fields, default));
            let sent = given.as_ref().and_then(|all| part_for(field, fields, all));
            let sent = sent.filter(|sent| !convert::is_left_out(field, sent));
            if given.is_some() {
                member.argument = Argument::of(sent.as_ref());
            }
            if self.stays_out(field, sent.as_ref(), &mut member) {
                continue;
            }
            match self.field(field, member)? {
                None => is_complete = false,
                Some(value) if Some(&value) != sent.as_ref() && is_left_to_serde(field, &value) => {
                }
                Some(value) if field.flatten => object.extend(convert::entries(value)),
                Some(value) => _ = object.insert(field.name.to_owned(), value),
            }
        }
        Ok(is_complete.then_some(object.into()))
    }

    pub(super) fn tuple(
        &mut self,
        len: usize,
        mut at: Position,
        plan: &dyn Fn(&mut Self, usize, Position) -> Planned,
    ) -> Planned {
        let given = at.read_argument(&format!("a list of {len}"), |given| {
            given.as_array().filter(|items| items.len() == len).cloned()
        });
        let unsent = match (&at.argument, &at.default) {
            (Argument::Omitted, Some(_)) => Argument::Omitted,
            _ => Argument::Unused,
        };
        let items = (0..len).map(|index| at.fill(at.item(index), index, given.as_deref(), &unsent));
        all(items.enumerate().map(|(index, at)| plan(self, index, at)))
    }

    pub(super) fn list(&mut self, item: &Shape, unique: bool, mut at: Position) -> Planned {
        let lengths = at.bounds.lengths();
        let given = at.read_argument("a list of an allowed length", |given| {
            let items = given.as_array()?;
            lengths.contains(items.len()).then(|| items.clone())
        });
        let default_len = at.default.as_ref().and_then(Value::as_array).map(Vec::len);
        let Some((len, unsent)) = self.count(given.as_ref().map(Vec::len), default_len, &at)?
        else {
            return Ok(None);
        };
        let distinct = distinct("an earlier item is the same");
        let validator = unique.then_some(&distinct as Validator<'_>);
        all((0..len).map(|index| {
            let row = at.fill(at.row(index), index, given.as_deref(), &unsent);
            self.validated(validator, row, &|planner, at| planner.shape(item, at))
        }))
    }

    pub(super) fn map(&mut self, key: &Shape, value: &Shape, mut at: Position) -> Planned {
        let lengths = at.bounds.lengths();
        let given = at.read_argument("an object of an allowed size", |given| {
            let map = given.as_object()?;
            lengths.contains(map.len()).then(|| map.clone())
        });
        let default = at.default.as_ref().and_then(Value::as_object);
        let Some((len, unsent)) =
            self.count(given.as_ref().map(Map::len), default.map(Map::len), &at)?
        else {
            return Ok(None);
        };
        let distinct = distinct("an earlier entry has the same key");
        let (mut givens, mut defaults) =
            (given.into_iter().flatten(), default.into_iter().flatten());
        let mut entries = Vec::new();
        for index in 0..len {
            let row = at.row(index);
            let (mut key_at, mut value_at) = (row.part("key"), row.part("value"));
            (key_at.argument, value_at.argument) = (unsent.clone(), unsent.clone());
            if let Some((key, value)) = defaults.next() {
                (key_at.default, value_at.default) =
                    (Some(key.as_str().into()), Some(value.clone()));
            }
            if let Some((key, value)) = givens.next() {
                key_at.extend_path(&clipped(&key));
                value_at.path.clone_from(&key_at.path);
                (key_at.argument, value_at.argument) =
                    (Argument::Sent(key.into()), Argument::of(Some(&value)));
            }
            let key = self.validated(Some(&distinct), key_at, &|planner, at| {
                planner.shape(key, at)
            })?;
            entries.push(key.as_ref().map(as_text).zip(self.shape(value, value_at)?));
        }
        Ok(Option::from_iter(entries).map(Value::Object))
    }
}

impl Position {
    /// Gives an item its part of the default, and of what the model sent or else `unsent`.
    fn fill(
        &self,
        mut item: Self,
        index: usize,
        sent: Option<&[Value]>,
        unsent: &Argument,
    ) -> Self {
        item.extend_path(&index.to_string());
        let defaults = self.default.as_ref();
        item.default = defaults.and_then(|all| all.get(index)).cloned();
        item.argument = sent.map_or_else(|| unsent.clone(), |sent| Argument::of(sent.get(index)));
        item
    }
}

/// Plans every item, even after an open one, so that they share a round.
fn all(items: impl Iterator<Item = Planned>) -> Planned {
    Ok(items.collect::<Result<Vec<_>, _>>()?.into_iter().collect())
}

/// The part of a struct's object that belongs to one field.
fn part_for(field: &Field, fields: &[Field], object: &Map<String, Value>) -> Option<Value> {
    let names = |field: &Field, key: &str| {
        !field.flatten && (field.name == key || field.aliases.contains(&key))
    };
    if field.flatten {
        let mut rest = object.clone();
        rest.retain(|key, _| !fields.iter().any(|field| names(field, key)));
        let is_map = matches!(field.shape().core(), Kind::Map { .. });
        (is_map || !rest.is_empty()).then_some(rest.into())
    } else {
        let key = object.keys().find(|key| names(field, key))?;
        object.get(key).cloned()
    }
}

/// A validator that refuses any value that it has seen before.
fn distinct(reason: &'static str) -> impl Fn(&Value) -> Result<(), String> {
    let seen = RefCell::new(HashSet::new());
    move |value| {
        let digest = Digest::default().value(value).finish();
        match seen.borrow_mut().insert(digest) {
            true => Ok(()),
            false => Err(reason.to_owned()),
        }
    }
}
