//! Walks a value beside its shape: from a field to its shape, and from there to the kind's reader.

use std::borrow::Cow;

use serde_json::Value;

use super::location::Location;
use super::reader::{Excess, Reader};
use super::scalar::Miss;
use super::{Converted, blank, number, scalar, text};
use crate::value::shape::{Bounds, Field, Kind, Shape, scalars};

// The walk is recursive, so it passes bounds and locations by reference to keep its frames small.
pub(super) static NO_BOUNDS: Bounds = Bounds::NONE;

impl Reader {
    /// Reads what was sent for a field. A `null` or a blank stands for its default, or for `None`.
    pub(super) fn field<'v>(
        &mut self,
        field: &Field,
        bounds: &Bounds,
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        let is_no_value = self.converts
            && (value.is_null() || blank::says_nothing(field, value))
            && !field.reader_takes(value);
        if !is_no_value {
            return self.given(field, bounds, value, at);
        }
        let is_option = matches!(field.shape().core(), Kind::Option(_));
        match field.default {
            Some(default) if !is_option || blank::is_empty(value) => {
                self.default(field, bounds, default, at).map(Cow::Owned)
            }
            _ if is_option => self.given(field, bounds, &Value::Null, at),
            _ => self.given(field, bounds, value, at),
        }
    }

    /// Reads a field's default, which must meet the field's rules like any value.
    pub(super) fn default(
        &mut self,
        field: &Field,
        bounds: &Bounds,
        default: fn() -> Value,
        at: &Location<'_>,
    ) -> Option<Value> {
        let mut at = *at;
        at.preface = "is required, as its default does not fit: ";
        at.written_by_serde = true;
        let default = default();
        let read = self.uncached(|reader| reader.given(field, bounds, &default, &at));
        read.map(Cow::into_owned)
    }

    /// Reads a value under a field's rules, with no regard for its default.
    pub(super) fn given<'v>(
        &mut self,
        field: &Field,
        bounds: &Bounds,
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        let at = &at.hiding(field.secret);
        let bounds = &*bounds.with(&field.rules);
        if let Some(read) = field.reader {
            return self.by_custom_reader(field, read, bounds, value, at);
        }
        let output = if field.is_inferred() {
            self.plain_field(field, bounds, value, at)?
        } else {
            self.shape(field.shape(), bounds, value, at)?
        };
        self.check(&field.rules, output, at)
    }

    /// Reads a value under its type's rules.
    pub(super) fn shape<'v>(
        &mut self,
        shape: &Shape,
        bounds: &Bounds,
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        if let Some(other) = self.catch_all(shape, value) {
            return self.check(&shape.rules, Cow::Owned(other), at);
        }
        let is_path = self.converts && !at.written_by_serde && text::is_path(shape);
        if is_path && let Some(path) = text::unquoted_path(value) {
            let read = self.shape(shape, bounds, &path, at)?;
            return Some(Cow::Owned(read.into_owned()));
        }
        let bounds = &*bounds.with(&shape.rules);
        let output = if shape.is_plain() {
            self.plain(&shape.kind, bounds, value, &at.asking(shape))
        } else if shape.deserializes.is_some() {
            self.value(&shape.kind, bounds, value, &at.asking(shape))
        } else if let Some(union) = shape.union {
            self.union(shape, union, bounds, value, at)
        } else {
            self.value(&shape.kind, bounds, value, at)
        }?;
        if shape.rules.check.is_none() {
            return Some(output);
        }
        let wraps_secret = matches!(shape.kind, Kind::Newtype(field) if field.secret);
        self.check(&shape.rules, output, &at.hiding(wraps_secret))
    }

    /// Reads a value of one kind.
    pub(super) fn value<'v>(
        &mut self,
        kind: &Kind,
        bounds: &Bounds,
        value: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        let at = &self.hop(at)?;
        match *kind {
            Kind::Option(_) if value.is_null() => Some(Cow::Borrowed(value)),
            Kind::Option(inner) if self.converts && blank::spells_null(inner.get(), value) => {
                Some(Cow::Owned(Value::Null))
            }
            Kind::Option(inner) => self.shape(inner.get(), bounds, value, at),
            Kind::Newtype(field) => self.field(field, bounds, value, at),
            Kind::List { item, unique } => self.list(item, unique, bounds, value, at),
            Kind::Array { item, len } => self.array(item, len, bounds, value, at),
            Kind::Tuple(fields) => self.tuple(fields, value, at),
            Kind::Map { .. } | Kind::Struct(_) => self.object(kind, bounds, value, at),
            Kind::Enum(choice) => Some(in_place_of(value, self.enumeration(choice, value, at)?)),
            Kind::Duration => self.duration(value, at),
            Kind::Any if nests_past(value, at.depth) => self.stop(Excess::Depth, at),
            Kind::Any => Some(Cow::Borrowed(value)),
            scalars!() | Kind::Unit => match read_scalar(kind, bounds, value, self.converts) {
                Ok(read) => Some(read),
                Err(miss) => self.wrong(at, || miss.reason(kind, bounds, value, at)),
            },
        }
    }

    /// Reads a variant's payload, which goes into a new value.
    pub(super) fn owned(&mut self, kind: &Kind, value: &Value, at: &Location<'_>) -> Option<Value> {
        self.value(kind, &NO_BOUNDS, value, at).map(Cow::into_owned)
    }
}

fn read_scalar<'v>(
    kind: &Kind,
    bounds: &Bounds,
    value: &'v Value,
    converts: bool,
) -> Result<Converted<'v>, Miss> {
    let read = match *kind {
        Kind::Bool => scalar::boolean(value, converts),
        Kind::Integer { .. } => number::integer(kind, bounds, value, converts),
        Kind::Float {
            keeps_integers: true,
            ..
        } => number::any(bounds, value, converts),
        Kind::Float { single, .. } => number::float(single, bounds, value, converts),
        Kind::String => return text::string(bounds, value, converts),
        Kind::Text(syntax) => text::spelled(syntax, bounds, value, converts),
        _ => scalar::unit(value, converts),
    };
    Ok(in_place_of(value, read?))
}

/// Gives what was sent, if that is a scalar and was read as itself.
fn in_place_of(sent: &Value, read: Value) -> Converted<'_> {
    let is_scalar = !sent.is_array() && !sent.is_object();
    if is_scalar && *sent == read {
        Cow::Borrowed(sent)
    } else {
        Cow::Owned(read)
    }
}

/// Whether the value has more than `depth` levels of lists and objects.
pub(super) fn nests_past(value: &Value, depth: usize) -> bool {
    let past = |inner| nests_past(inner, depth - 1);
    match value {
        Value::Array(items) => depth == 0 || items.iter().any(past),
        Value::Object(object) => depth == 0 || object.values().any(past),
        _ => false,
    }
}
