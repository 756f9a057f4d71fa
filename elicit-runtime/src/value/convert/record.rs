//! Reads objects, whose keys are shared out among named and flattened fields.

use std::collections::BTreeSet;
use std::iter;

use serde_json::{Map, Value};

use super::blank::is_left_out;
use super::choice::nearest;
use super::fault::Place;
use super::first_release;
use super::reader::Reader;
use super::scalar::expected;
use crate::value::json::DOUBLE_OPTION;
use crate::value::shape::{Bounds, Field, Kind, Shape, Tagging, scalars};

/// The keys of one object, each of which goes to the first field that claims it.
#[derive(Clone)]
pub(super) struct Keys<'a> {
    pub(super) object: &'a Map<String, Value>,
    /// Every name that was looked for, present or not.
    pub(super) claimed: BTreeSet<&'a str>,
    /// A map took whatever was left.
    pub(super) drained: bool,
    /// The fields that were not given, with their addresses. Kept only during an inquiry.
    pub(super) absent: Vec<(*const Field, Field)>,
}

impl<'a> Keys<'a> {
    pub(super) fn claim(&mut self, name: &'a str) -> Option<&'a Value> {
        let is_free = self.claimed.insert(name) && !self.drained;
        self.object.get(name).filter(|_| is_free)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        !self.drained && !self.claimed.contains(name) && self.object.contains_key(name)
    }

    pub(super) fn rest(&self) -> impl Iterator<Item = (&'a String, &'a Value)> {
        let is_free = |key: &str| !self.drained && !self.claimed.contains(key);
        self.object.iter().filter(move |(key, _)| is_free(key))
    }

    /// The entries that no field has named, even if a map has taken them.
    fn unclaimed(&self) -> Value {
        let mut entries = self.object.clone();
        entries.retain(|key, _| !self.claimed.contains(key.as_str()));
        entries.into()
    }

    fn drain(&mut self) -> Vec<(&'a String, &'a Value)> {
        let rest = self.rest().collect();
        self.drained = true;
        rest
    }

    /// Claims every key of a part that could not be read, so that none is called unknown as well.
    pub(super) fn claim_all(&mut self, kind: &Kind) {
        let names = Names::of(kind);
        self.claimed.extend(names.known);
        self.drained |= names.open;
    }
}

/// The keys that a type can put into an object.
#[derive(Default)]
pub(crate) struct Names {
    pub(crate) known: Vec<&'static str>,
    /// It takes any key.
    pub(crate) open: bool,
}

impl Names {
    pub(crate) fn of(kind: &Kind) -> Self {
        let mut names = Self::default();
        names.add(kind, &mut Vec::new());
        names
    }

    fn follow(&mut self, shape: &'static Shape, seen: &mut Vec<*const Shape>) {
        if !seen.contains(&std::ptr::from_ref(shape)) {
            seen.push(shape);
            self.add(&shape.kind, seen);
        }
    }

    fn add(&mut self, kind: &Kind, seen: &mut Vec<*const Shape>) {
        match *kind {
            Kind::Any | Kind::Map { .. } => self.open = true,
            Kind::Duration => self.add(&Kind::Struct(super::DURATION_FIELDS), seen),
            Kind::Option(inner) => self.follow(inner.get(), seen),
            Kind::Newtype(field) => self.follow(field.shape(), seen),
            Kind::Struct(fields) => {
                for field in fields {
                    if field.flatten {
                        self.follow(field.shape(), seen);
                    } else {
                        self.known.push(field.name);
                        self.known.extend(field.aliases);
                    }
                }
            }
            Kind::Enum(choice) => {
                for variant in choice.variants {
                    match variant.tagging(choice.tagging) {
                        Tagging::Untagged => self.add(&variant.payload, seen),
                        Tagging::External => {
                            self.known.push(variant.name);
                            self.known.extend(variant.aliases);
                        }
                        Tagging::Internal(tag) => {
                            self.known.push(tag);
                            self.add(&variant.payload, seen);
                        }
                        Tagging::Adjacent(tag, content) => self.known.extend([tag, content]),
                    }
                }
            }
            scalars!() | Kind::Unit | Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) => {}
        }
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
    pub(super) fn object(
        &mut self,
        kind: &Kind,
        bounds: Bounds,
        value: &Value,
        at: Place<'_>,
    ) -> Option<Value> {
        let parsed = self.unquote(value, at)?;
        let value = parsed.as_deref().unwrap_or(value);
        let Value::Object(object) = value else {
            return self.wrong(at, || at.mismatch("an object", value));
        };
        let at = self.enter(at)?;
        self.closed(object, at, |reader, keys| {
            reader.spread(kind, bounds, keys, at)
        })
    }

    /// Reads an object, and refuses each key that `read` leaves unclaimed.
    pub(super) fn closed<T>(
        &mut self,
        object: &Map<String, Value>,
        at: Place<'_>,
        read: impl FnOnce(&mut Self, &mut Keys<'_>) -> Option<T>,
    ) -> Option<T> {
        let mut keys = Keys {
            object,
            claimed: BTreeSet::new(),
            drained: false,
            absent: Vec::new(),
        };
        let mut output = read(self, &mut keys);
        let lacks_field = || keys.absent.iter().any(|(_, field)| field.is_required());
        match &mut self.inquiry {
            Some(inquiry) if self.trial.is_none() => inquiry.doubt_keys(&keys),
            Some(inquiry) if keys.rest().next().is_some() && !lacks_field() => {
                inquiry.note_shadowed(&keys, at);
            }
            _ => {}
        }
        for (key, _) in keys.rest() {
            output = self.fatal(at.key(key), || {
                match nearest(key, keys.claimed.iter().copied()) {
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

    pub(super) fn record<'f>(
        &mut self,
        fields: impl Iterator<Item = &'f Field> + Clone,
        object: &Map<String, Value>,
        at: Place<'_>,
    ) -> Option<Map<String, Value>> {
        self.closed(object, at, |reader, keys| reader.fields(fields, keys, at))
    }

    pub(super) fn fields<'f>(
        &mut self,
        fields: impl Iterator<Item = &'f Field> + Clone,
        keys: &mut Keys<'_>,
        at: Place<'_>,
    ) -> Option<Map<String, Value>> {
        let mut output = Map::new();
        let mut fits = true;
        for field in fields.clone().filter(|field| !field.flatten) {
            fits &= self.named(field, keys, &mut output, at).is_some();
        }
        let mut flattened: Vec<_> = fields.filter(|field| field.flatten).collect();
        flattened.sort_by_cached_key(|field| {
            let takes_any = field.reader.is_some() || field.shape().catch_all.is_some();
            (takes_any, Names::of(&field.shape().kind).open)
        });
        for field in flattened {
            match self.spread_field(field, Bounds::NONE, keys, at) {
                Some(value) => output.extend(entries(value)),
                None => fits = false,
            }
        }
        fits.then_some(output)
    }

    fn named(
        &mut self,
        field: &Field,
        keys: &mut Keys<'_>,
        output: &mut Map<String, Value>,
        at: Place<'_>,
    ) -> Option<()> {
        let at = at.name(field.name);
        let inquiry = self.inquiry.as_ref();
        let learned = inquiry.map_or(Vec::new(), |inquiry| inquiry.aliases_of(field, keys));
        let names = iter::once(field.name).chain(field.aliases.iter().map(|alias| &**alias));
        let mut given = (names.chain(learned)).filter_map(|name| Some((name, keys.claim(name)?)));
        let (first, last) = (given.next(), given.last());
        if first.is_none() && self.inquiry.is_some() {
            keys.absent.push((field, *field));
        }
        if let (Some((first, _)), Some((last, _))) = (first, last) {
            return self.wrong(at, || format!("is given twice, as `{first}` and `{last}`"));
        }
        let shape = field.shape();
        let may_stay_out = || field.stays_out() || shape.is_double_option();
        let given = first.map(|(_, value)| value);
        let given =
            given.filter(|value| !(self.converts && is_left_out(field, value) && may_stay_out()));
        let value = match given {
            Some(value) => self.field(field, Bounds::NONE, value, at)?,
            None if field.stays_out() => return Some(()),
            None => self.absent(field, at)?,
        };
        // For an `Option<Option<T>>`, a `null` is kept only if the caller sent it.
        let is_cleared = value.is_null() && shape.is_double_option() && !first_release::is_active();
        if is_cleared && (given.is_none() || at.written_by_serde) {
            return Some(());
        }
        let is_marked = is_cleared && self.marks_nulls && field.reader.is_none();
        let value = if is_marked {
            DOUBLE_OPTION.into()
        } else {
            value
        };
        output.insert(field.name.to_owned(), value);
        Some(())
    }

    /// What stands in for a field that was left out.
    pub(super) fn absent(&mut self, field: &Field, at: Place<'_>) -> Option<Value> {
        self.fill(at)?;
        match (field.default, field.shape().core()) {
            (Some(default), _) => self.default(field, Bounds::NONE, default, at),
            (None, Kind::Option(_)) => self.field(field, Bounds::NONE, &Value::Null, at),
            _ => self.wrong(at, || {
                let shape = field.shape();
                let bounds = Bounds::NONE.and(&field.rules).and(&shape.rules);
                format!("is required; expected {}", expected(&shape.kind, &bounds))
            }),
        }
    }

    fn spread_field(
        &mut self,
        field: &Field,
        bounds: Bounds,
        keys: &mut Keys<'_>,
        at: Place<'_>,
    ) -> Option<Value> {
        let (shape, at) = (field.shape(), at.hiding(field.secret));
        if field.reader.is_some() {
            let rest = keys.unclaimed();
            keys.drained = true;
            return self.uncached(|reader| reader.given(field, bounds, &rest, at));
        }
        if let Some(default) = field.default
            && !is_present(&shape.kind, keys)
        {
            keys.claimed.extend(Names::of(&shape.kind).known);
            return self.default(field, bounds, default, at);
        }
        let value = self.spread_shape(shape, bounds.and(&field.rules), keys, at)?;
        self.check(&field.rules, value, at)
    }

    fn spread_shape(
        &mut self,
        shape: &Shape,
        bounds: Bounds,
        keys: &mut Keys<'_>,
        at: Place<'_>,
    ) -> Option<Value> {
        let other = (shape.catch_all).and_then(|_| self.catch_all(shape, &keys.unclaimed()));
        keys.drained |= other.is_some();
        let value =
            other.or_else(|| self.spread(&shape.kind, bounds.and(&shape.rules), keys, at))?;
        self.check(&shape.rules, value, at)
    }

    /// Reads a flattened value from its parent's keys, and gives it as serde would write it alone.
    pub(super) fn spread(
        &mut self,
        kind: &Kind,
        bounds: Bounds,
        keys: &mut Keys<'_>,
        at: Place<'_>,
    ) -> Option<Value> {
        let at = self.hop(at)?;
        match *kind {
            Kind::Unit => Some(Value::Null),
            Kind::Struct(fields) => self.fields(fields.iter(), keys, at).map(Value::from),
            Kind::Duration => self.spread(&Kind::Struct(super::DURATION_FIELDS), bounds, keys, at),
            Kind::Map { key, value } => {
                (self.map((key, value), &bounds, &keys.drain(), at)).map(Value::from)
            }
            Kind::Any => {
                let read = keys.drain().into_iter().map(|(key, value)| {
                    let value = self.value(kind, Bounds::NONE, value, at.key(key))?;
                    Some((key.clone(), value))
                });
                read.collect::<Option<Map<_, _>>>().map(Value::from)
            }
            Kind::Newtype(field) => self.spread_field(field, bounds, keys, at),
            Kind::Option(inner) if is_present(kind, keys) => {
                self.spread_shape(inner.get(), bounds, keys, at)
            }
            Kind::Option(_) => {
                keys.claimed.extend(Names::of(kind).known);
                Some(Value::Null)
            }
            Kind::Enum(choice) => self.spread_enum(choice, keys, at),
            scalars!() | Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) => {
                self.fatal(at, || {
                    let expected = expected(kind, &bounds);
                    format!(
                        "the server flattens {expected} into this object, which serde cannot read"
                    )
                })
            }
        }
    }
}

/// Whether the object holds any key of a flattened part.
fn is_present(kind: &Kind, keys: &Keys<'_>) -> bool {
    let names = Names::of(kind);
    names.known.iter().any(|name| keys.has(name)) || names.open && keys.rest().next().is_some()
}
