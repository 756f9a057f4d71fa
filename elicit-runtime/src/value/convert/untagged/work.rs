//! Works out how long serde may take to read a value, before serde gets it.
//!
//! serde tries the variants of an untagged enum in turn, and reads each one's fields afresh. If two
//! variants hold the enum again under the same key, each level of nesting doubles the time. Nothing
//! can stop serde once it has begun, so such a value must not reach it.

use std::ptr;

use serde_json::{Map, Value};

use crate::value::convert::reader::{ByAddress, MOST_HOPS};
use crate::value::shape::{Enum, Field, Kind, Tagging, Variant, learned};

/// How many steps serde may take for each part of a value before they count as excess. Each level
/// of untagged enums copies all that lies below it.
const STEPS_PER_PART: usize = 100;

/// How many excess steps one reading may cause.
pub(super) const MOST_EXCESS: usize = 2_000_000;

/// The steps beyond those that the value's size accounts for.
pub(super) fn excess(choice: Enum, value: &Value) -> usize {
    let mut estimate = Estimate::default();
    let steps = estimate.enumeration(choice, value, 0).steps;
    steps.saturating_sub(estimate.size(value) * STEPS_PER_PART)
}

/// Whether the value has the JSON types and the fields that serde needs for this kind.
pub(super) fn may_fit(kind: &Kind, value: &Value) -> bool {
    Estimate::default().kind(kind, value, 0).may_fit
}

/// The most that serde does to read a value as one type.
#[derive(Clone, Copy)]
struct Work {
    steps: usize,
    /// It is false only if serde is sure to refuse. No value is sure to be read, since any type may
    /// have a parser of its own.
    may_fit: bool,
}

impl Work {
    const MISFIT: Self = Self {
        steps: 1,
        may_fit: false,
    };

    const fn fitting(steps: usize) -> Self {
        Self {
            steps,
            may_fit: true,
        }
    }

    /// Adds the work on the next part, unless serde has stopped already.
    fn followed_by(self, next: impl FnOnce() -> Self) -> Self {
        if !self.may_fit {
            return self;
        }
        let next = next();
        Self {
            steps: self.steps.saturating_add(next.steps),
            may_fit: next.may_fit,
        }
    }
}

/// Remembers its results, so that it takes linear time where serde would not.
#[derive(Default)]
struct Estimate {
    sizes: ByAddress<*const Value, usize>,
    enums: ByAddress<(*const Value, *const [Variant]), Work>,
}

impl Estimate {
    /// The steps that one copy of the value takes.
    fn size(&mut self, value: &Value) -> usize {
        if let Some(&size) = self.sizes.get(&ptr::from_ref(value)) {
            return size;
        }
        let parts: usize = match value {
            Value::Array(items) => items.iter().map(|item| self.size(item)).sum(),
            Value::Object(object) => object.values().map(|inner| self.size(inner)).sum(),
            Value::String(text) => return 1 + text.len() / 256,
            _ => return 1,
        };
        self.sizes.insert(value, 1 + parts);
        1 + parts
    }

    /// `hops` counts the types that have been opened at this one value.
    fn kind(&mut self, kind: &Kind, value: &Value, hops: usize) -> Work {
        let hops = hops + 1;
        let start = Work::fitting(1);
        match (*kind, value) {
            _ if hops > MOST_HOPS => Work::MISFIT,
            (Kind::Newtype(field), _) => self.field(field, value, hops),
            (Kind::Option(_), Value::Null) => start,
            (Kind::Option(inner), _) => self.kind(&inner.get().kind, value, hops),
            (Kind::Enum(choice), _) => self.enumeration(choice, value, hops),
            (Kind::List { item, .. } | Kind::Array { item, .. }, Value::Array(items)) => {
                self.each(&item.get().kind, items)
            }
            (Kind::Map { value: item, .. }, Value::Object(object)) => {
                self.each(&item.get().kind, object.values())
            }
            (Kind::Tuple(fields) | Kind::Struct(fields), Value::Array(items)) => {
                let members = fields.iter().zip(items);
                members.fold(start, |work, (field, item)| {
                    work.followed_by(|| self.field(field, item, 0))
                })
            }
            (Kind::Struct(fields), Value::Object(object)) => {
                let mut work = self.named_fields(fields, object);
                for field in fields.iter().filter(|field| field.flatten) {
                    // A flattened part sees the keys of its neighbours too, so it may always fit.
                    work = work.followed_by(|| Work::fitting(self.size(value)));
                    work = work.followed_by(|| Work::fitting(self.field(field, value, hops).steps));
                }
                work
            }
            (Kind::Any, _)
            | (Kind::Unit, Value::Null)
            | (Kind::Bool, Value::Bool(_))
            | (Kind::Integer { .. } | Kind::Float { .. }, Value::Number(_))
            | (Kind::String | Kind::Text(_), Value::String(_))
            | (Kind::Duration, Value::Object(_) | Value::Array(_)) => {
                Work::fitting(self.size(value))
            }
            (Kind::Integer { max, .. }, Value::String(_)) if max > u64::MAX.into() => start,
            _ => Work::MISFIT,
        }
    }

    fn each<'a>(&mut self, kind: &Kind, values: impl IntoIterator<Item = &'a Value>) -> Work {
        values.into_iter().fold(Work::fitting(1), |work, value| {
            work.followed_by(|| self.kind(kind, value, 0))
        })
    }

    fn field(&mut self, field: &Field, value: &Value, hops: usize) -> Work {
        let mut work = self.kind(&field.shape().kind, value, hops);
        work.may_fit |= field.reader.is_some();
        work
    }

    /// serde reads the keys in the order in which they come.
    fn named_fields(&mut self, fields: &'static [Field], object: &Map<String, Value>) -> Work {
        let fields = learned::with_aliases(fields);
        let mut work = Work::fitting(1);
        let mut required = fields.iter().filter(|field| is_needed(field)).count();
        let mut has_unknown_key = false;
        for (key, value) in object {
            let has_key = |field: &&Field| field.name == key || field.aliases.contains(&&**key);
            let field = fields.iter().find(has_key);
            required = required.saturating_sub(usize::from(field.is_some_and(is_needed)));
            has_unknown_key |= field.is_none();
            work = work.followed_by(|| match field {
                Some(field) if !field.flatten => self.field(field, value, 0),
                _ => Work::fitting(1),
            });
        }
        // In a plain type, an unknown key may be an alias of the field that seems to be missing.
        let may_have_alias = has_unknown_key && fields.iter().any(Field::is_inferred);
        work.may_fit &= required == 0 || may_have_alias;
        work
    }

    fn enumeration(&mut self, choice: Enum, value: &Value, hops: usize) -> Work {
        if choice.is_all_tagged() {
            return self.tagged(choice, value, hops);
        }
        let key = (ptr::from_ref(value), ptr::from_ref(choice.variants));
        if let Some(&work) = self.enums.get(&key) {
            return work;
        }
        let mut work = self.tagged(choice, value, hops);
        work.steps = work.steps.saturating_add(self.size(value));
        for variant in choice.untagged() {
            let tried = self.kind(&variant.payload, value, hops);
            work.steps = work.steps.saturating_add(tried.steps);
            work.may_fit |= tried.may_fit;
        }
        self.enums.insert(key, work);
        work
    }

    fn tagged(&mut self, choice: Enum, value: &Value, hops: usize) -> Work {
        let (name, payload) = match (choice.tagging, value) {
            (Tagging::External, Value::String(name)) => (Some(&**name), &Value::Null),
            (Tagging::External, Value::Object(object)) => {
                let is_variant = |(key, _): &(&String, _)| variant_named(choice, key).is_some();
                match object.iter().find(is_variant) {
                    Some((name, payload)) => (Some(&**name), payload),
                    None => return Work::MISFIT,
                }
            }
            (Tagging::Internal(tag), _) => (value[tag].as_str(), value),
            (Tagging::Adjacent(tag, content), _) => (value[tag].as_str(), &value[content]),
            _ => return Work::MISFIT,
        };
        let Some(variant) = name.and_then(|name| variant_named(choice, name)) else {
            return Work::MISFIT;
        };
        if variant.is_unit() {
            return Work::fitting(1);
        }
        if ptr::eq(payload, value) {
            // serde copies the whole object while it looks for an internal tag.
            let copy = Work::fitting(self.size(value));
            return copy.followed_by(|| self.kind(&variant.payload, value, hops));
        }
        self.kind(&variant.payload, payload, 0)
    }
}

fn is_needed(field: &Field) -> bool {
    !field.flatten && field.is_required()
}

fn variant_named(choice: Enum, name: &str) -> Option<&'static Variant> {
    let has_name = |variant: &&Variant| variant.name == name || variant.aliases.contains(&name);
    let declared = choice.tagged().find(has_name);
    declared.or_else(|| learned::variant_aliases(choice)?.iter().find(has_name))
}
