//! Walks a value beside its shape, and collects the faults.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::mem;
use std::rc::Rc;

use serde_json::Value;

use super::fault::{Fault, Place, path};
use super::inquiry::Inquiry;
use super::untagged::Picks;
use super::{blank, first_release, number, scalar, text};
use crate::limits::Limits;
use crate::value::shape::{Bounds, Field, Kind, Rules, Shape};
use crate::value::wording::{count, excerpt, repeats};

/// Past this many, faults are only counted.
pub(super) const MOST_FAULTS: usize = 100;

/// Stops a type that contains itself with no nesting in between, such as `struct A(Option<Box<A>>)`.
const MOST_HOPS: usize = 32;

/// Each method gives `None` if, and only if, it has noted a fault.
#[derive(Default)]
pub(super) struct Reader {
    pub(super) depth: usize,
    /// How many absent fields may be filled in, since `[{}, {}, …]` is small until then.
    most_filled: usize,
    filled: usize,
    /// The bytes of JSON parsed out of strings.
    pub(super) quoted: usize,
    faults: Vec<Fault>,
    most_listed: usize,
    unlisted: usize,
    unlisted_fatal: bool,
    /// Off while looking for the untagged variant that serde would take as it is.
    pub(super) converts: bool,
    /// Set while an untagged variant is tried, when faults are not reported.
    pub(super) trial: Option<Trial>,
    pub(super) cache: Cache,
    /// Set inside a value that serde can be asked about.
    pub(super) inquiry: Option<Inquiry>,
    /// The `validate` functions are not called.
    skips_checks: bool,
    /// The `null` of an `Option<Option<T>>` field comes out [`marked`](super::marked).
    pub(super) marks_nulls: bool,
}

/// What a reader had counted at some point.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub(super) faults: usize,
    unlisted: (usize, bool),
    filled: usize,
}

/// How the try of an untagged variant is going.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trial {
    Fits,
    Failed,
    TooDeep,
}

/// No caller chooses an address, so this needs no random seed, which angr could not follow.
pub(super) type ByAddress<K, V> = HashMap<K, V, BuildHasherDefault<DefaultHasher>>;

/// Work already done on parts of the input, which are told apart by their addresses in RAM.
#[derive(Default)]
pub(super) struct Cache {
    pub(super) picks: Picks,
    /// The JSON found inside strings. Keeping it alive also keeps its addresses from being reused.
    pub(super) parsed: ByAddress<*const Value, Rc<Value>>,
}

impl Reader {
    pub(super) fn new(depth: usize) -> Self {
        Self {
            depth,
            most_filled: usize::MAX,
            most_listed: MOST_FAULTS,
            converts: true,
            ..Default::default()
        }
    }

    pub(super) fn within(limits: &Limits) -> Self {
        Self {
            most_filled: limits.request_values,
            ..Self::new(limits.depth)
        }
    }

    pub(super) fn listing(mut self, most: usize) -> Self {
        self.most_listed = most;
        self
    }

    pub(super) fn unchecked(mut self) -> Self {
        self.skips_checks = true;
        self
    }

    pub(super) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            faults: self.faults.len(),
            unlisted: (self.unlisted, self.unlisted_fatal),
            filled: self.filled,
        }
    }

    /// Forgets the faults since a checkpoint.
    pub(super) fn rewind(&mut self, to: Checkpoint) {
        self.faults.truncate(to.faults);
        (self.unlisted, self.unlisted_fatal) = to.unlisted;
        self.filled = to.filled;
    }

    pub(super) fn run<T>(
        mut self,
        read: impl FnOnce(&mut Self, Place<'_>) -> Option<T>,
    ) -> Result<T, Vec<Fault>> {
        let root = Place::root(self.depth);
        let value = read(&mut self, root);
        let overall = |reason, fatal| Fault {
            path: String::new(),
            reason,
            fatal,
        };
        if self.filled > self.most_filled {
            let limit = self.most_filled;
            let reason = format!("the fields left out pass the limit of {limit} values");
            return Err(vec![overall(reason, true)]);
        }
        if self.unlisted > 0 {
            let reason = format!("and {}", count(self.unlisted, "more fault"));
            self.faults.push(overall(reason, self.unlisted_fatal));
        }
        value.ok_or(self.faults)
    }

    /// Counts a field that was left out. Past the limit, the whole reading fails.
    pub(super) fn fill(&mut self, at: Place<'_>) -> Option<()> {
        self.filled += 1;
        if self.filled > self.most_filled {
            return self.fatal(at, String::new);
        }
        Some(())
    }

    /// Whether the next fault would be put into words.
    pub(super) fn lists_faults(&self) -> bool {
        self.trial.is_none() && self.faults.len() < self.most_listed
    }

    fn note(&mut self, at: Place<'_>, fatal: bool, reason: impl FnOnce() -> String) {
        match self.trial {
            Some(Trial::Fits) => self.trial = Some(Trial::Failed),
            Some(_) => {}
            None if self.lists_faults() => self.faults.push(Fault {
                path: path(&at.keys()),
                reason: format!("{}{}", at.preface, reason()),
                fatal,
            }),
            None => {
                self.unlisted += 1;
                self.unlisted_fatal |= fatal;
            }
        }
    }

    /// Notes a fault that a better answer would mend.
    pub(super) fn wrong<T>(&mut self, at: Place<'_>, reason: impl FnOnce() -> String) -> Option<T> {
        self.note(at, false, reason);
        None
    }

    /// Notes a fault that no answer would mend.
    pub(super) fn fatal<T>(&mut self, at: Place<'_>, reason: impl FnOnce() -> String) -> Option<T> {
        self.note(at, true, reason);
        None
    }

    pub(super) fn too_deep<T>(&mut self, at: Place<'_>) -> Option<T> {
        self.trial = self.trial.map(|_| Trial::TooDeep);
        let limit = self.depth;
        self.fatal(at, || {
            format!("nests deeper than the limit of {}", count(limit, "level"))
        })
    }

    /// Goes into a list or an object.
    pub(super) fn enter<'a>(&mut self, at: Place<'a>) -> Option<Place<'a>> {
        let mut inside = at;
        inside.depth = at.depth.checked_sub(1).or_else(|| self.too_deep(at))?;
        Some(inside)
    }

    /// Counts one more shape for the same value. Stops a failed trial, and an endless type.
    pub(super) fn hop<'a>(&mut self, mut at: Place<'a>) -> Option<Place<'a>> {
        at.hops += 1;
        match self.trial {
            Some(Trial::Failed | Trial::TooDeep) => None,
            _ if at.hops > MOST_HOPS => self.too_deep(at),
            _ => Some(at),
        }
    }

    /// Reads a temporary value, such as a default, whose address the cache must not keep.
    pub(super) fn uncached<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let cache = mem::take(&mut self.cache);
        let converts = mem::replace(&mut self.converts, true);
        let value = read(self);
        (self.cache, self.converts) = (cache, converts);
        value
    }

    pub(super) fn field(
        &mut self,
        field: &Field,
        bounds: Bounds,
        value: &Value,
        at: Place<'_>,
    ) -> Option<Value> {
        let is_option = || matches!(field.shape().core(), Kind::Option(_));
        if !self.converts
            || !value.is_null() && !blank::says_nothing(field, value)
            || field.reader_takes(value)
        {
            return self.given(field, bounds, value, at);
        }
        match field.default {
            Some(default) if !is_option() || blank::is_empty(value) => {
                self.default(field, bounds, default, at)
            }
            _ if is_option() => self.given(field, bounds, &Value::Null, at),
            _ => self.given(field, bounds, value, at),
        }
    }

    pub(super) fn default(
        &mut self,
        field: &Field,
        bounds: Bounds,
        default: fn() -> Value,
        mut at: Place<'_>,
    ) -> Option<Value> {
        at.preface = "is required, as its default does not fit: ";
        at.written_by_serde = true;
        self.uncached(|reader| reader.given(field, bounds, &default(), at))
    }

    pub(super) fn given(
        &mut self,
        field: &Field,
        bounds: Bounds,
        value: &Value,
        at: Place<'_>,
    ) -> Option<Value> {
        let at = at.hiding(field.secret);
        if let Some(read) = field.reader {
            return self.by_custom_reader(field, read, bounds.and(&field.rules), value, at);
        }
        let start = self.checkpoint();
        let mut output = self.shape(field.shape(), bounds.and(&field.rules), value, at);
        if self.inquiry.is_some() {
            output = self.converted_or_sent(field, value, output, start);
        }
        let value = output?;
        self.check(&field.rules, value, at)
    }

    pub(super) fn shape(
        &mut self,
        shape: &Shape,
        bounds: Bounds,
        value: &Value,
        at: Place<'_>,
    ) -> Option<Value> {
        if let Some(other) = self.catch_all(shape, value) {
            return self.check(&shape.rules, other, at);
        }
        let bounds = bounds.and(&shape.rules);
        let value = match shape.deserializes {
            Some(serde) if self.inquiry.is_none() && self.trial.is_none() => {
                let read = |reader: &mut Self| reader.value(&shape.kind, bounds.clone(), value, at);
                self.inquire(serde, value, at, read)?
            }
            _ => self.value(&shape.kind, bounds, value, at)?,
        };
        let wraps_secret = matches!(shape.kind, Kind::Newtype(field) if field.secret);
        self.check(&shape.rules, value, at.hiding(wraps_secret))
    }

    pub(super) fn check(&mut self, rules: &Rules, value: Value, at: Place<'_>) -> Option<Value> {
        let check = rules.check.filter(|_| !self.skips_checks);
        match check.map_or(Ok(()), |check| check(&value)) {
            Ok(()) => Some(value),
            Err(reason) => self.refuse(&reason, &value, at),
        }
    }

    /// Notes a reason that the user's code gave.
    pub(super) fn refuse<T>(&mut self, reason: &str, value: &Value, at: Place<'_>) -> Option<T> {
        self.wrong(at, || match at.secret && repeats(reason, value) {
            true => "is not valid".into(),
            false => excerpt(reason, 500),
        })
    }

    pub(super) fn value(
        &mut self,
        kind: &Kind,
        bounds: Bounds,
        value: &Value,
        at: Place<'_>,
    ) -> Option<Value> {
        let at = self.hop(at)?;
        let scalar = match *kind {
            Kind::Unit => scalar::unit(value, self.converts),
            Kind::Bool => scalar::boolean(value, self.converts),
            Kind::Integer { .. } => number::integer(kind, &bounds, value, self.converts),
            Kind::Float {
                keeps_integers: true,
                ..
            } if !first_release::is_active() => number::any(&bounds, value, self.converts),
            Kind::Float { single, .. } => number::float(single, &bounds, value, self.converts),
            Kind::String => text::string(&bounds, value, self.converts),
            Kind::Text(syntax) => text::spelled(syntax, &bounds, value, self.converts),
            Kind::Duration => return self.duration(value, at),
            Kind::Any if nests_past(value, at.depth) => return self.too_deep(at),
            Kind::Any => Ok(value.clone()),
            Kind::Option(_) if value.is_null() => Ok(Value::Null),
            Kind::Option(inner) if self.converts && blank::spells_null(inner.get(), value) => {
                Ok(Value::Null)
            }
            Kind::Option(inner) => return self.shape(inner.get(), bounds, value, at),
            Kind::Newtype(field) => return self.field(field, bounds, value, at),
            Kind::List { item, unique } => return self.list(item, unique, &bounds, value, at),
            Kind::Array { item, len } => return self.array(item, len, value, at),
            Kind::Tuple(fields) => return self.tuple(fields, value, at),
            Kind::Map { .. } | Kind::Struct(_) => return self.object(kind, bounds, value, at),
            Kind::Enum(choice) => return self.enumeration(choice, value, at),
        };
        match scalar {
            Ok(value) => Some(value),
            Err(miss) => self.wrong(at, || miss.reason(kind, &bounds, value, at)),
        }
    }
}

fn nests_past(value: &Value, depth: usize) -> bool {
    let past = |inner| nests_past(inner, depth - 1);
    match value {
        Value::Array(items) => depth == 0 || items.iter().any(past),
        Value::Object(object) => depth == 0 || object.values().any(past),
        _ => false,
    }
}
