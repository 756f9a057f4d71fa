//! The one place where arguments and form answers are converted and checked.
//!
//! A value is converted only where nothing is lost, guided by its shape. What comes out is exactly
//! what serde wants, in one canonical spelling.

mod blank;
mod choice;
mod collection;
mod custom;
mod duration;
mod enumeration;
mod fault;
mod first_release;
mod inquiry;
mod nulls;
mod number;
mod quoted;
mod reader;
mod record;
mod scalar;
pub(crate) mod spelling;
mod text;
mod untagged;

use serde_json::{Map, Value};

pub(crate) use blank::is_left_out;
pub(crate) use choice::{choose, nearest, pick, position};
pub(crate) use duration::DURATION_FIELDS;
pub(crate) use fault::{Fault, path};
pub(crate) use first_release::as_first_release;
pub(crate) use nulls::{as_argument, marked};
pub(crate) use quoted::{json_or_text, unquote};
pub(crate) use record::{Names, entries};

use crate::limits::Limits;
use crate::value::shape::{Bounds, Enum, Field, Kind, Shape, Variant};
use fault::Place;
use reader::Reader;

/// Gives the value exactly as serde wants it, or every fault.
///
/// `bounds` is what the enclosing fields and newtypes declared, and `depth` is the levels of
/// nesting still allowed.
pub(crate) fn value(
    kind: &Kind,
    bounds: Bounds,
    value: &Value,
    depth: usize,
) -> Result<Value, Vec<Fault>> {
    Reader::new(depth).run(|reader, at| reader.value(kind, bounds, value, at))
}

/// Reads as [`value`] does, and applies the shape's own rules.
pub(crate) fn shape(
    shape: &Shape,
    bounds: Bounds,
    value: &Value,
    depth: usize,
) -> Result<Value, Vec<Fault>> {
    Reader::new(depth).run(|reader, at| reader.shape(shape, bounds, value, at))
}

/// Reads as [`shape`] does, and applies the field's rules. Paths leave out the field's name.
pub(crate) fn field(field: &Field, value: &Value, limits: &Limits) -> Result<Value, Vec<Fault>> {
    field_listing(reader::MOST_FAULTS, field, value, limits)
}

/// Reads as [`field`] does. Past the first `most`, faults are counted and not put into words.
pub(crate) fn field_listing(
    most: usize,
    field: &Field,
    value: &Value,
    limits: &Limits,
) -> Result<Value, Vec<Fault>> {
    let reader = Reader::within(limits).listing(most);
    reader.run(|reader, at| reader.field(field, Bounds::NONE, value, at))
}

/// Reads a tool's arguments. The object that holds them is no part of any value's nesting.
pub(crate) fn arguments(
    fields: &[Field],
    object: &Map<String, Value>,
    limits: &Limits,
) -> Result<Map<String, Value>, Vec<Fault>> {
    Reader::within(limits).run(|reader, mut at| match fields {
        // Read as one value, so that serde can be asked about it.
        [only] if only.flatten && only.shape().deserializes.is_some() && !object.is_empty() => {
            at.depth += 1;
            let read = reader.given(only, Bounds::NONE, &object.clone().into(), at);
            read.map(entries)
        }
        _ => reader.record(fields.iter(), object, at),
    })
}

/// Why a field's own rules refuse its default. No `validate` function is called.
pub(crate) fn misfit_default(field: &Field) -> Option<Fault> {
    let default = field.default.filter(|_| !field.stays_out())?();
    let reader = Reader::within(&Limits::default()).unchecked();
    let read = reader.run(|reader, at| reader.given(field, Bounds::NONE, &default, at));
    read.err()?.into_iter().next()
}

/// Reads the body of a struct. Each field may nest `depth` levels.
pub(crate) fn record(
    fields: &[&Field],
    object: &Map<String, Value>,
    depth: usize,
) -> Result<Map<String, Value>, Vec<Fault>> {
    Reader::new(depth).run(|reader, at| reader.record(fields.iter().copied(), object, at))
}

/// The variant that a value means, and its raw payload, even if that is wrong or partial.
///
/// A payload that was left out is `null`.
pub(crate) fn variant(
    choice: Enum,
    value: &Value,
    depth: usize,
) -> Option<(&'static Variant, Value)> {
    Reader::new(depth).intended(choice, value, Place::root(depth))
}
