//! Values that are asked as several fields: structs, tuples, lists and maps.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::{Map, Value};

use super::custom::is_left_to_serde;
use super::plan::{Planned, Planner};
use super::position::{Argument, Position};
use super::subject::Validator;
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
        let mut object = Some(Map::new());
        for field in fields {
            let mut member = at.member(field);
            let default = at.default.as_ref().and_then(Value::as_object);
            member.default = default.and_then(|default| part_for(field, fields, default));
            let sent = given
                .as_ref()
                .and_then(|given| part_for(field, fields, given));
            if given.is_some() {
                member.argument = Argument::of(sent.as_ref());
            }
            if self.stays_out(field, sent.as_ref(), &mut member) {
                continue;
            }
            match (self.field(field, member)?, &mut object) {
                (Some(value), _)
                    if Some(&value) != sent.as_ref() && is_left_to_serde(field, &value) => {}
                (Some(Value::Object(inner)), Some(object)) if field.flatten => object.extend(inner),
                // A flattened unit variant is an entry without a value.
                (Some(Value::String(name)), Some(object)) if field.flatten => {
                    _ = object.insert(name, Value::Null)
                }
                (Some(value), Some(object)) if !field.flatten => {
                    _ = object.insert(field.name.to_owned(), value)
                }
                (Some(_), _) => {}
                (None, _) => object = None,
            }
        }
        Ok(object.map(Value::Object))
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
        let item = |index| {
            plan(
                self,
                index,
                at.fill(at.item(index), index, given.as_deref(), &unsent),
            )
        };
        all((0..len).map(item))
    }

    pub(super) fn list(&mut self, item: &Shape, unique: bool, mut at: Position) -> Planned {
        let lengths = at.bounds.lengths();
        let given = at.read_argument("a list of an allowed length", |given| {
            given
                .as_array()
                .filter(|items| lengths.contains(items.len()))
                .cloned()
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
            given
                .as_object()
                .filter(|map| lengths.contains(map.len()))
                .cloned()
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
            let key = key.map(|key| key.as_str().map_or_else(|| key.to_string(), str::to_owned));
            entries.push(key.zip(self.shape(value, value_at)?));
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
        item.default = self
            .default
            .as_ref()
            .and_then(|all| all.get(index))
            .cloned();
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
        let rest = object
            .iter()
            .filter(|(key, _)| !fields.iter().any(|field| names(field, key)));
        let rest: Map<_, _> = rest
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        let is_map = matches!(field.shape().core(), Kind::Map { .. });
        (is_map || !rest.is_empty()).then_some(rest.into())
    } else {
        object
            .iter()
            .find(|(key, _)| names(field, key))
            .map(|(_, value)| value.clone())
    }
}

/// A validator that refuses any value that it has seen before.
fn distinct(reason: &'static str) -> impl Fn(&Value) -> Result<(), String> {
    let seen = RefCell::new(HashSet::new());
    move |value| {
        let is_new = seen
            .borrow_mut()
            .insert(Digest::default().value(value).finish());
        if is_new {
            Ok(())
        } else {
            Err(reason.to_owned())
        }
    }
}
