//! Values that are asked as several fields: structs, tuples, lists and maps.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::{Map, Value};

use super::Problem;
use super::custom::is_left_to_serde;
use super::input::as_text;
use super::parts::{self, Part};
use super::plan::{Planned, Planner};
use super::position::{Argument, Position};
use super::subject::Validator;
use crate::value::convert;
use crate::value::digest::Digest;
use crate::value::shape::{Field, Kind, Shape, learned};
use crate::value::wording::clipped;

/// Plans the item of a tuple that has this index.
type PlanItem<'f, 'a> = &'f dyn Fn(&mut Planner<'a>, usize, Position<'a>) -> Planned;

impl<'a> Planner<'a> {
    pub(super) fn structure(&mut self, fields: &'static [Field], mut at: Position<'a>) -> Planned {
        let fields = learned::with_aliases(fields);
        let sent = match at.argument {
            Argument::Omitted => Some(Vec::new()),
            Argument::Unused | Argument::Sent(_) => at.open_argument("an object", parts::entries),
        };
        let mut sent = sent.map(|entries| parts::by_field(fields, entries));
        let defaults = at.default.take().and_then(parts::entries);
        let mut defaults = defaults.map(|entries| parts::by_field(fields, entries));

        let mut object = Map::new();
        let mut is_complete = true;
        for (index, field) in fields.iter().enumerate() {
            let mut member = at.member(field);
            if let Some(defaults) = &mut defaults {
                member.start_from(field, defaults[index].take());
            }
            let mut keeps_default = false;
            if let Some(sent) = &mut sent {
                let part = sent[index].take();
                let part = part.filter(|part| !convert::is_left_out(field, part));
                // A default that the model has spelled out is passed on like any other value.
                keeps_default = matches!(&part, Some(part) if is_left_to_serde(field, part));
                member.receive(field, part);
            }
            if self.stays_out(field, &member) {
                continue;
            }
            member.allow_serde_default(field);
            match self.field(field, member)? {
                None => is_complete = false,
                Some(value) if !keeps_default && is_left_to_serde(field, &value) => {}
                Some(value) if field.flatten => object.extend(convert::entries(value)),
                Some(value) => _ = object.insert(field.name.to_owned(), value),
            }
        }
        if !is_complete {
            return Ok(None);
        }
        Ok(Some(object.into()))
    }

    pub(super) fn tuple(
        &mut self,
        len: usize,
        mut at: Position<'a>,
        plan: PlanItem<'_, 'a>,
    ) -> Planned {
        let sent = at.open_argument(&format!("a list of {len}"), |sent| {
            parts::items(sent).filter(|items| items.len() == len)
        });
        let unsent = match (&at.argument, &at.default) {
            (Argument::Omitted, Some(_)) => Argument::Omitted,
            _ => Argument::Unused,
        };
        let mut sources = ItemSources::new(&mut at, sent, unsent);
        let mut items = Vec::new();
        for index in 0..len {
            let item = sources.fill(at.item(index), index);
            items.push(plan(self, index, item)?);
        }
        Ok(all_or_none(items))
    }

    pub(super) fn list(&mut self, item: &Shape, unique: bool, mut at: Position<'a>) -> Planned {
        let lengths = at.bounds.lengths();
        let sent = at.open_argument("a list of an allowed length", |sent| {
            let items = if convert::is_lone_item(item, &sent) {
                vec![sent]
            } else {
                parts::items(sent)?
            };
            lengths.contains(items.len()).then_some(items)
        });
        let sent_len = sent.as_ref().map(Vec::len);
        let default_len = at.some_default().and_then(Value::as_array).map(Vec::len);
        let Some((len, unsent)) = self.count(sent_len, default_len, &at)? else {
            return Ok(None);
        };

        let distinct = distinct("an earlier item is the same");
        let validator: Option<Validator<'_>> = if unique { Some(&distinct) } else { None };
        let mut sources = ItemSources::new(&mut at, sent, unsent);
        let mut items = Vec::new();
        for index in 0..len {
            let mut row = sources.fill(at.row(index), index);
            row.bounds = at.bounds.of_items();
            items.push(self.validated(validator, row, &|planner, at| planner.shape(item, at))?);
        }
        Ok(all_or_none(items))
    }

    pub(super) fn map(&mut self, key: &Shape, value: &Shape, mut at: Position<'a>) -> Planned {
        let lengths = at.bounds.lengths();
        let sent = at.open_argument("an object of an allowed size", |sent| {
            parts::entries(sent).filter(|entries| lengths.contains(entries.len()))
        });
        let sent_len = sent.as_ref().map(Vec::len);
        let default_len = at.some_default().and_then(Value::as_object).map(Map::len);
        let Some((len, unsent)) = self.count(sent_len, default_len, &at)? else {
            return Ok(None);
        };

        let distinct = distinct("an earlier entry has the same key");
        let mut sent = sent.unwrap_or_default().into_iter();
        let defaults = at.default.take().and_then(parts::entries);
        let mut defaults = defaults.unwrap_or_default().into_iter();
        let mut object = Map::new();
        let mut is_complete = true;
        for index in 0..len {
            let row = at.row(index);
            let mut key_at = row.part("key");
            let mut value_at = row.part("value");
            if let Some((key, value)) = defaults.next() {
                key_at.default = Some(Cow::Owned(key.into()));
                value_at.default = Some(value);
            }
            if let Some((key, value)) = sent.next() {
                key_at.extend_path(&clipped(&key));
                key_at.argument = Argument::Sent(Cow::Owned(key.into()));
                value_at.path.clone_from(&key_at.path);
                value_at.receive_item(value);
            } else {
                key_at.argument = unsent.clone();
                value_at.argument = unsent.clone();
            }
            let key = self.validated(Some(&distinct), key_at, &|planner, at| {
                planner.shape(key, at)
            })?;
            match (key, self.shape(value, value_at)?) {
                (Some(key), Some(value)) => _ = object.insert(as_text(&key), value),
                _ => is_complete = false,
            }
        }
        if !is_complete {
            return Ok(None);
        }
        Ok(Some(object.into()))
    }
}

impl<'a> Position<'a> {
    /// Gives a struct's field its part of the struct's default.
    fn start_from(&mut self, field: &Field, default: Option<Part<'a>>) {
        self.default = default;
        // `skip_serializing_if` leaves a `None` out, and the field's default is not that value.
        let is_option = matches!(field.shape().core(), Kind::Option(_));
        if self.editing && field.may_be_skipped && is_option {
            self.default.get_or_insert(Cow::Owned(Value::Null));
        }
    }

    /// Gives a struct's field its part of what the model sent.
    fn receive(&mut self, field: &Field, sent: Option<Part<'a>>) {
        let is_null = sent.as_deref().is_some_and(Value::is_null);
        self.argument = Argument::of(sent);
        if is_null {
            self.take_null(field);
        }
        if field.flatten {
            self.forget_faults_of_siblings();
        }
    }
}

/// What the items of a list or a tuple start from. Each item takes its own part out.
struct ItemSources<'a> {
    defaults: std::vec::IntoIter<Part<'a>>,
    sent: std::vec::IntoIter<Part<'a>>,
    /// The argument of every item, if the model sent no list.
    unsent: Argument<'a>,
}

impl<'a> ItemSources<'a> {
    fn new(list: &mut Position<'a>, sent: Option<Vec<Part<'a>>>, unsent: Argument<'a>) -> Self {
        let defaults = list.default.take().and_then(parts::items);
        Self {
            defaults: defaults.unwrap_or_default().into_iter(),
            sent: sent.unwrap_or_default().into_iter(),
            unsent,
        }
    }

    /// Completes the position of the next item.
    fn fill(&mut self, mut item: Position<'a>, index: usize) -> Position<'a> {
        item.extend_path(&index.to_string());
        item.default = self.defaults.next();
        match self.sent.next() {
            Some(sent) => item.receive_item(sent),
            None => item.argument = self.unsent.clone(),
        }
        item
    }
}

/// The list of the items, unless one is open. All are planned first, so that they share a round.
fn all_or_none(items: Vec<Option<Value>>) -> Option<Value> {
    items.into_iter().collect()
}

/// A validator that refuses any value that it has seen before.
fn distinct(reason: &'static str) -> impl Fn(&Value) -> Result<(), Problem> {
    let seen = RefCell::new(HashSet::new());
    move |value| {
        let digest = Digest::default().value(value).finish();
        if seen.borrow_mut().insert(digest) {
            Ok(())
        } else {
            Err(Problem::new(reason))
        }
    }
}
