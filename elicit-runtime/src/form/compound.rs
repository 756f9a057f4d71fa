//! Values that are asked as several fields, some of which decide what the others are.

use std::cell::RefCell;
use std::collections::HashSet;

use serde_json::{Map, Value};

use super::Input;
use super::leaf::{choices_of, is_scalar};
use super::plan::{FieldState, PlanError, Planned, Planner, Validator, is_blank, reasons};
use super::position::{Argument, Position, refused_argument};
use crate::value::convert;
use crate::value::digest::Digest;
use crate::value::shape::{Bounds, Field, Kind, Shape, Tagging, Variant};

impl Planner<'_> {
    pub(super) fn structure(&mut self, fields: &[Field], mut at: Position) -> Planned {
        let given = match at.argument {
            Argument::Omitted => Some(Map::new()),
            _ => at.read_argument("an object", |given| given.as_object().cloned()),
        };
        let mut object = Some(Map::new());
        for field in fields {
            let mut member = at.member(field);
            let default = at.default.as_ref().and_then(Value::as_object);
            member.default = default.and_then(|default| part_for(field, fields, default));
            if let Some(given) = &given {
                member.argument = Argument::of(part_for(field, fields, given).as_ref());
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
        mut at: Position,
        walk: &dyn Fn(&mut Self, usize, Position) -> Planned,
    ) -> Planned {
        let given = at.read_argument(&format!("a list of {len}"), |given| {
            given.as_array().filter(|items| items.len() == len).cloned()
        });
        self.items(len, given.as_deref(), &at, walk)
    }

    fn items(
        &mut self,
        len: usize,
        given: Option<&[Value]>,
        at: &Position,
        walk: &dyn Fn(&mut Self, usize, Position) -> Planned,
    ) -> Planned {
        let mut items = Vec::new();
        for index in 0..len {
            let mut item = at.item(index);
            item.default = at
                .default
                .as_ref()
                .and_then(|default| default.get(index))
                .cloned();
            if let Some(given) = given {
                item.argument = Argument::of(given.get(index));
            }
            items.push(walk(self, index, item)?);
        }
        Ok(items.into_iter().collect())
    }

    pub(super) fn list(&mut self, item: &Shape, unique: bool, mut at: Position) -> Planned {
        let bounds = at.bounds.clone();
        let given = at.read_argument("a list of an allowed length", |given| {
            given
                .as_array()
                .filter(|items| bounds.lengths().contains(items.len()))
                .cloned()
        });
        let default_len = at.default.as_ref().and_then(Value::as_array).map(Vec::len);
        let len = match self.count(given.as_ref().map(Vec::len), default_len, &at)? {
            FieldState::Open => return Ok(None),
            FieldState::Blank => return Ok(at.default),
            FieldState::Answered(len) => len,
        };
        let distinct = distinct("an earlier item is the same");
        let validator = unique.then_some(&distinct as Validator<'_>);
        self.items(len, given.as_deref(), &at, &|planner, _, at| {
            planner.validated(validator, at, &|planner, at| planner.shape(item, at))
        })
    }

    pub(super) fn map(&mut self, key: &Shape, value: &Shape, mut at: Position) -> Planned {
        let bounds = at.bounds.clone();
        let given = at.read_argument("an object of an allowed size", |given| {
            given
                .as_object()
                .filter(|map| bounds.lengths().contains(map.len()))
                .cloned()
        });
        let default = at.default.as_ref().and_then(Value::as_object);
        let len = match self.count(given.as_ref().map(Map::len), default.map(Map::len), &at)? {
            FieldState::Open => return Ok(None),
            FieldState::Blank => return Ok(at.default),
            FieldState::Answered(len) => len,
        };
        let distinct = distinct("an earlier entry has the same key");
        let (mut givens, mut defaults) =
            (given.into_iter().flatten(), default.into_iter().flatten());
        let mut entries = Vec::new();
        for index in 0..len {
            let entry = at.item(index);
            let (mut key_at, mut value_at) = (entry.part("key"), entry.part("value"));
            if let Some((key, value)) = defaults.next() {
                (key_at.default, value_at.default) =
                    (Some(key.as_str().into()), Some(value.clone()));
            }
            if let Some((key, value)) = givens.next() {
                (key_at.argument, value_at.argument) =
                    (Argument::Sent(key.into()), Argument::of(Some(&value)));
            }
            let key = self.validated(Some(&distinct), key_at, &|planner, at| {
                planner.shape(key, at)
            })?;
            let key = key.map(|key| key.as_str().map_or_else(|| key.to_string(), str::to_owned));
            entries.push(key.zip(self.shape(value, value_at)?));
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
        at: &Position,
    ) -> Result<FieldState<usize>, PlanError> {
        if let Some(len) = given {
            return Ok(FieldState::Answered(len));
        }
        let min = at.bounds.min_len;
        let max = at
            .bounds
            .max_len
            .unwrap_or(self.settings.limits.items.max(min));
        let input = Input::Integer {
            min: i64::try_from(min).ok(),
            max: crate::value::shape::Number::from(max)
                .portable()
                .and_then(|max| max.as_i64()),
        };
        let mut field = self.field_at(at, input);
        field.title.push_str(" (how many?)");
        field.default = default
            .filter(|len| at.bounds.lengths().contains(*len))
            .map(Value::from);
        field.required = field.default.is_none();

        let kind = Kind::Integer {
            min: min as i128,
            max: max as u128,
            nonzero: false,
        };
        let limit = if at.bounds.max_len.is_none() {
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
        if let FieldState::Answered(len) = answer {
            self.reserve(len)?;
        }
        Ok(answer)
    }

    pub(super) fn option(&mut self, inner: &Shape, mut at: Position) -> Planned {
        if matches!(at.argument, Argument::Omitted) {
            return Ok(Some(Value::Null));
        }
        let core = inner.core();
        if is_scalar(core) || self.subject.choices.is_some() {
            at.optional = true;
            return self.shape(inner, at);
        }
        if matches!(at.argument, Argument::Unused) {
            at.prompt = at.prompt.or(inner.prompts.in_style(self.settings.style));
            let mut field = self.field_at(&at, Input::Boolean);
            field.title.push_str(" (include?)");
            field.required = false;
            field.default = at
                .default
                .as_ref()
                .map(|default| (!default.is_null()).into());
            match self.ask(field, read_boolean)? {
                FieldState::Open => return Ok(None),
                FieldState::Blank => return Ok(Some(at.default.unwrap_or_default())),
                FieldState::Answered(false) => return Ok(Some(Value::Null)),
                FieldState::Answered(true) => {}
            }
        }
        let spreads = matches!(core, Kind::Struct(_) | Kind::Tuple(_) | Kind::Array { .. });
        let mut content = at.content((!spreads).then_some("value"));
        content.default = at.default.filter(|default| !default.is_null());
        (content.bounds, content.argument) = (at.bounds, at.argument);
        self.shape(inner, content)
    }

    pub(super) fn variant(
        &mut self,
        tagging: Tagging,
        variants: &'static [Variant],
        exact: bool,
        mut at: Position,
    ) -> Planned {
        let depth = self.depth_left(&at);
        let split = |value: &Value| convert::variant(tagging, variants, exact, value, depth);
        let default = at.default.as_ref().and_then(split);
        let (variant, given) = match at.read_argument(&one_of(variants), split) {
            Some((variant, payload)) => (variant, Argument::of(Some(&payload))),
            None => {
                let mut field = self.field_at(&at, Input::Choice(choices_of(variants)));
                field.default = default.as_ref().map(|(variant, _)| variant.name.into());
                field.required = default.is_none();
                let read = |answer: &Value| {
                    (!is_blank(answer))
                        .then(|| convert::pick(variants, exact, answer))
                        .transpose()
                };
                match self.ask(field, read)? {
                    FieldState::Open => return Ok(None),
                    FieldState::Blank => return Ok(at.default),
                    FieldState::Answered(variant) => (variant, Argument::Unused),
                }
            }
        };
        let mut content = at.content(matches!(variant.payload, Kind::Newtype(_)).then_some("0"));
        content.outer_prompt = variant.doc;
        content.default = default
            .filter(|(default, _)| default.name == variant.name)
            .map(|(_, payload)| payload);
        content.argument = given;
        Ok(self
            .kind(&variant.payload, content)?
            .map(|payload| variant.wrap(tagging, payload)))
    }
}

impl Position {
    /// Takes apart what the model sent. If `open` cannot, the person is told what was expected.
    fn read_argument<T>(
        &mut self,
        expected: &str,
        open: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        let Argument::Sent(given) = &self.argument else {
            return None;
        };
        let opened = open(&convert::unquote(given));
        if opened.is_none() {
            self.problem = Some(refused_argument(&format!("expected {expected}")));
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
