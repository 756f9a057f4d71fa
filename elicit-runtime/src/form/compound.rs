//! Values that are asked as several fields, some of which decide what the others are.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::{Map, Value};

use super::Input;
use super::leaf::{choices_of, is_scalar};
use super::plan::{Answer, Judge, Planner, Stop, Walk, is_blank, reasons};
use super::spot::{Given, Spot, suggested};
use crate::value::convert;
use crate::value::digest::Digest;
use crate::value::shape::{Bounds, Field, Kind, Shape, Tagging, Variant};

impl Planner<'_> {
    pub(super) fn structure(&mut self, fields: &[Field], mut spot: Spot) -> Walk {
        let given = match spot.given {
            Given::Absent => Some(Map::new()),
            _ => spot.take_given("an object", |given| given.as_object().cloned()),
        };
        let mut object = Some(Map::new());
        for field in fields {
            let mut member = spot.member(field);
            let default = spot.default.as_ref().and_then(Value::as_object);
            member.default = default.and_then(|default| share_of(field, fields, default));
            if let Some(given) = &given {
                member.given = Given::of(share_of(field, fields, given).as_ref());
            }
            match (self.field(field, member)?, &mut object) {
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
        mut spot: Spot,
        walk: &dyn Fn(&mut Self, usize, Spot) -> Walk,
    ) -> Walk {
        let given = spot.take_given(&format!("a list of {len}"), |given| {
            given.as_array().filter(|items| items.len() == len).cloned()
        });
        self.items(len, given.as_deref(), &spot, walk)
    }

    fn items(
        &mut self,
        len: usize,
        given: Option<&[Value]>,
        spot: &Spot,
        walk: &dyn Fn(&mut Self, usize, Spot) -> Walk,
    ) -> Walk {
        let mut items = Vec::new();
        for index in 0..len {
            let mut item = spot.item(index);
            item.default = spot
                .default
                .as_ref()
                .and_then(|default| default.get(index))
                .cloned();
            if let Some(given) = given {
                item.given = Given::of(given.get(index));
            }
            items.push(walk(self, index, item)?);
        }
        Ok(items.into_iter().collect())
    }

    pub(super) fn list(&mut self, item: &Shape, unique: bool, mut spot: Spot) -> Walk {
        let bounds = spot.bounds.clone();
        let given = spot.take_given("a list of an allowed length", |given| {
            given
                .as_array()
                .filter(|items| bounds.admits_len(items.len()))
                .cloned()
        });
        let default_len = spot
            .default
            .as_ref()
            .and_then(Value::as_array)
            .map(Vec::len);
        let len = match self.count(given.as_ref().map(Vec::len), default_len, &spot)? {
            Answer::Open => return Ok(None),
            Answer::Blank => return Ok(spot.default),
            Answer::Read(len) => len,
        };
        let distinct = distinct("an earlier item is the same");
        let judge = unique.then_some(&distinct as Judge<'_>);
        self.items(len, given.as_deref(), &spot, &|planner, _, spot| {
            planner.judged(judge, spot, &|planner, spot| planner.shape(item, spot))
        })
    }

    pub(super) fn map(&mut self, key: &Shape, value: &Shape, mut spot: Spot) -> Walk {
        let bounds = spot.bounds.clone();
        let given = spot.take_given("an object of an allowed size", |given| {
            given
                .as_object()
                .filter(|map| bounds.admits_len(map.len()))
                .cloned()
        });
        let default = spot.default.as_ref().and_then(Value::as_object);
        let len = match self.count(given.as_ref().map(Map::len), default.map(Map::len), &spot)? {
            Answer::Open => return Ok(None),
            Answer::Blank => return Ok(spot.default),
            Answer::Read(len) => len,
        };
        let distinct = distinct("an earlier entry has the same key");
        let (mut givens, mut defaults) =
            (given.into_iter().flatten(), default.into_iter().flatten());
        let mut entries = Vec::new();
        for index in 0..len {
            let entry = spot.item(index);
            let (mut key_spot, mut value_spot) = (entry.part("key"), entry.part("value"));
            if let Some((key, value)) = defaults.next() {
                (key_spot.default, value_spot.default) =
                    (Some(key.as_str().into()), Some(value.clone()));
            }
            if let Some((key, value)) = givens.next() {
                (key_spot.given, value_spot.given) =
                    (Given::Value(key.into()), Given::of(Some(&value)));
            }
            let key = self.judged(Some(&distinct), key_spot, &|planner, spot| {
                planner.shape(key, spot)
            })?;
            let key = key.map(|key| key.as_str().map_or_else(|| key.to_string(), str::to_owned));
            entries.push(key.zip(self.shape(value, value_spot)?));
        }
        Ok(entries
            .into_iter()
            .collect::<Option<Map<_, _>>>()
            .map(Value::Object))
    }

    /// How many items a collection has: as many as the model gave, else as the person says.
    fn count(
        &mut self,
        given: Option<usize>,
        default: Option<usize>,
        spot: &Spot,
    ) -> Result<Answer<usize>, Stop> {
        if let Some(len) = given {
            return Ok(Answer::Read(len));
        }
        let min = spot.bounds.min_len;
        let max = spot
            .bounds
            .max_len
            .unwrap_or(self.conditions.limits.items.max(min));
        let input = Input::Integer {
            min: i64::try_from(min).ok(),
            max: crate::value::shape::Number::from(max)
                .portable()
                .and_then(|max| max.as_i64()),
        };
        let mut field = self.field_at(spot, input);
        field.title.push_str(" (how many?)");
        field.default = default
            .filter(|len| spot.bounds.admits_len(*len))
            .map(Value::from);
        field.required = field.default.is_none();

        let kind = Kind::Integer {
            min: min as i128,
            max: max as u128,
            nonzero: false,
        };
        let limit = if spot.bounds.max_len.is_none() {
            format!(" (the limit is {max} items)")
        } else {
            String::new()
        };
        let answer = self.ask(field, |answer| {
            match convert::value(&kind, Bounds::NONE, answer, 1) {
                _ if is_blank(answer) => Ok(None),
                Ok(count) => Ok(count.as_u64().and_then(|count| usize::try_from(count).ok())),
                Err(faults) => Err(reasons(faults) + &limit),
            }
        })?;
        if let Answer::Read(len) = answer {
            self.reserve(len)?;
        }
        Ok(answer)
    }

    pub(super) fn option(&mut self, inner: &Shape, mut spot: Spot) -> Walk {
        if matches!(spot.given, Given::Absent) {
            return Ok(Some(Value::Null));
        }
        let core = inner.core();
        if is_scalar(core) || self.subject.choices.is_some() {
            spot.optional = true;
            return self.shape(inner, spot);
        }
        if matches!(spot.given, Given::NoSay) {
            spot.prompt = spot
                .prompt
                .or(inner.prompts.in_style(self.conditions.style));
            let mut field = self.field_at(&spot, Input::Boolean);
            field.title.push_str(" (include?)");
            field.required = false;
            field.default = spot
                .default
                .as_ref()
                .map(|default| (!default.is_null()).into());
            match self.ask(field, read_boolean)? {
                Answer::Open => return Ok(None),
                Answer::Blank => return Ok(Some(spot.default.unwrap_or_default())),
                Answer::Read(false) => return Ok(Some(Value::Null)),
                Answer::Read(true) => {}
            }
        }
        let spreads = matches!(core, Kind::Struct(_) | Kind::Tuple(_) | Kind::Array { .. });
        let mut content = spot.content((!spreads).then_some("value"));
        content.default = spot.default.filter(|default| !default.is_null());
        (content.bounds, content.given) = (spot.bounds, spot.given);
        self.shape(inner, content)
    }

    pub(super) fn variant(
        &mut self,
        tagging: Tagging,
        variants: &'static [Variant],
        exact: bool,
        mut spot: Spot,
    ) -> Walk {
        let depth = self.depth_left(&spot);
        let split = |value: &Value| convert::variant(tagging, variants, exact, value, depth);
        let default = spot.default.as_ref().and_then(split);
        let (variant, given) = match spot.take_given(&one_of(variants), split) {
            Some((variant, payload)) => (variant, Given::of(Some(&payload))),
            None => {
                let mut field = self.field_at(&spot, Input::Choice(choices_of(variants)));
                field.default = default.as_ref().map(|(variant, _)| variant.name.into());
                field.required = default.is_none();
                let read = |answer: &Value| {
                    (!is_blank(answer))
                        .then(|| convert::pick(variants, exact, answer))
                        .transpose()
                };
                match self.ask(field, read)? {
                    Answer::Open => return Ok(None),
                    Answer::Blank => return Ok(spot.default),
                    Answer::Read(variant) => (variant, Given::NoSay),
                }
            }
        };
        let mut content = spot.content(matches!(variant.payload, Kind::Newtype(_)).then_some("0"));
        content.outer_prompt = variant.doc;
        content.default = default
            .filter(|(default, _)| default.name == variant.name)
            .map(|(_, payload)| payload);
        content.given = given;
        Ok(self
            .kind(&variant.payload, content)?
            .map(|payload| variant.wrap(tagging, payload)))
    }
}

impl Spot {
    /// Opens what the model gave. If it is of the wrong sort, the person is told so and asked.
    fn take_given<T>(
        &mut self,
        expected: &str,
        open: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        let Given::Value(given) = &self.given else {
            return None;
        };
        let opened = open(&convert::unquote(given));
        if opened.is_none() {
            self.problem = Some(suggested(&format!("expected {expected}")));
        }
        opened
    }
}

fn one_of(variants: &[Variant]) -> String {
    let names: Vec<_> = variants.iter().map(|variant| variant.name).collect();
    format!("one of `{}`", names.join("`, `"))
}

pub(super) fn read_boolean(answer: &Value) -> Result<Option<bool>, String> {
    if is_blank(answer) {
        return Ok(None);
    }
    convert::value(&Kind::Bool, Bounds::NONE, answer, 1)
        .map(|value| value.as_bool())
        .map_err(reasons)
}

/// The part of a struct's object that belongs to one field.
fn share_of(field: &Field, fields: &[Field], object: &Map<String, Value>) -> Option<Value> {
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

/// A judge that refuses any value that it has seen before.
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
