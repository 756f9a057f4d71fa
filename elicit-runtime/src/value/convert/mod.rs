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
mod flatten;
mod keys;
mod location;
mod number;
mod payload;
mod plain;
mod question;
mod quoted;
mod reader;
mod record;
mod sample;
mod scalar;
pub(crate) mod separated;
pub(crate) mod spelling;
mod text;
mod typed;
mod untagged;
mod walk;

use std::borrow::Cow;
use std::ptr;

use serde_json::{Map, Value};

pub(crate) use blank::is_left_out;
pub(crate) use choice::{
    FEW_CHOICES, choose, folded, nearest, pick, position, unknown_choice, unknown_variant,
    without_listing,
};
pub(crate) use collection::is_lone_item;
pub(crate) use duration::DURATION_FIELDS;
pub(crate) use fault::{Fault, path};
pub(crate) use payload::{Payload, unquoted};
pub(crate) use plain::has_own_reader_for;
pub(crate) use quoted::{json_or_text, unquote};
pub(crate) use record::{Record, entries};
pub(crate) use text::{is_path, unquoted_path};
pub(crate) use typed::{typed_answer, typed_argument};

use crate::limits::Limits;
use crate::value::shape::{Bounds, Enum, Field, KeyOwners, KeySet, Kind, Shape, Variant};
use reader::Reader;

/// A value as serde wants it. It is borrowed if it was sent so, which spares a large one its copy.
pub(crate) type Converted<'v> = Cow<'v, Value>;

/// Whether a reading has given back the very value that it was sent.
pub(crate) fn is_as_sent(read: &Value, sent: &Value) -> bool {
    ptr::eq(read, sent)
}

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
    let read = Reader::new(depth).run(|reader, at| reader.value(kind, &bounds, value, at));
    read.map(Cow::into_owned)
}

/// Reads as [`value`] does, and applies the shape's own rules.
pub(crate) fn shape<'v>(
    shape: &Shape,
    bounds: Bounds,
    value: &'v Value,
    depth: usize,
) -> Result<Converted<'v>, Vec<Fault>> {
    Reader::new(depth).run(|reader, at| reader.shape(shape, &bounds, value, at))
}

/// Reads as [`shape`] does, a value that is an item of a list.
pub(crate) fn item<'v>(
    shape: &Shape,
    bounds: Bounds,
    value: &'v Value,
    depth: usize,
) -> Result<Converted<'v>, Vec<Fault>> {
    Reader::new(depth).run(|reader, at| {
        let mut at = *at;
        at.is_item = true;
        reader.shape(shape, &bounds, value, &at)
    })
}

/// Reads as [`shape`] does, a value that forms have made without any argument.
pub(crate) fn answered<'v>(
    shape: &Shape,
    bounds: Bounds,
    value: &'v Value,
    depth: usize,
) -> Result<Converted<'v>, Vec<Fault>> {
    let mut reader = Reader::new(depth);
    reader.is_from_forms = true;
    reader.run(|reader, at| reader.shape(shape, &bounds, value, at))
}

/// Reads as [`shape`] does, and applies the field's rules. Paths leave out the field's name.
pub(crate) fn field<'v>(
    field: &Field,
    value: &'v Value,
    limits: &Limits,
) -> Result<Converted<'v>, Vec<Fault>> {
    field_listing(reader::MOST_FAULTS, field, value, limits)
}

/// Reads as [`field`] does. Past the first `most`, faults are counted and not put into words.
pub(crate) fn field_listing<'v>(
    most: usize,
    field: &Field,
    value: &'v Value,
    limits: &Limits,
) -> Result<Converted<'v>, Vec<Fault>> {
    let reader = Reader::within(limits).listing(most);
    reader.run(|reader, at| reader.field(field, &Bounds::NONE, value, at))
}

/// Reads a tool's arguments. The object that holds them is no part of any value's nesting.
pub(crate) fn arguments<'v>(
    fields: &[Field],
    object: &'v Map<String, Value>,
    limits: &Limits,
) -> Result<Record<'v>, Vec<Fault>> {
    Reader::within(limits).run(|reader, at| reader.record(fields.iter(), object, at))
}

/// Reads the keys that a flattened parameter was given, which are an object. They are converted in place.
pub(crate) fn flattened(
    field: &Field,
    keys: &mut Value,
    limits: &Limits,
) -> Result<(), Vec<Fault>> {
    let Value::Object(object) = keys else {
        return Ok(());
    };
    if field.shape().deserializes.is_none() || object.is_empty() {
        *object = arguments(&[*field], object, limits)?.into_map();
        return Ok(());
    }
    // Read as one value, so that serde can be asked about it.
    let read = Reader::within(limits).run(|reader, at| {
        let mut outside = *at;
        outside.depth += 1;
        reader.given(field, &Bounds::NONE, keys, &outside)
    })?;
    if !is_as_sent(&read, keys) {
        *keys = entries(read.into_owned()).into();
    }
    Ok(())
}

/// Learns which of these keys are aliases in a flattened plain type, so that its [`KeySet`] has them.
/// A key that another of the `owners` has is not asked about.
pub(crate) fn learn_aliases(
    field: &Field,
    owners: &KeyOwners<'_>,
    object: &Map<String, Value>,
    limits: &Limits,
) {
    let shape = field.shape();
    if shape.deserializes.is_none() {
        return;
    }
    let own = KeySet::of_field(field).known;
    // The value is read for what serde tells meanwhile. Its faults are found later.
    _ = Reader::within(limits).listing(0).run(|reader, at| {
        let mut at = at.asking(shape);
        at.looks_for_aliases = true;
        reader.closed(object, &at, |reader, keys| {
            for key in owners.known().filter(|key| !own.contains(key)) {
                keys.claim(key);
            }
            reader.spread(shape.kind.innermost(), &Bounds::NONE, keys, &at)
        })
    });
}

/// Why a field's own rules refuse its default. No `validate` function is called.
pub(crate) fn misfit_default(field: &Field) -> Option<Fault> {
    if field.stays_out() {
        return None;
    }
    let default = field.default?();
    let reader = Reader::within(&Limits::default()).unchecked();
    let read = reader.run(|reader, at| reader.given(field, &Bounds::NONE, &default, at));
    read.err()?.into_iter().next()
}

/// Reads the body of a struct. Each field may nest `depth` levels.
pub(crate) fn record(
    fields: &[&Field],
    object: &Map<String, Value>,
    depth: usize,
) -> Result<Map<String, Value>, Vec<Fault>> {
    let read =
        Reader::new(depth).run(|reader, at| reader.record(fields.iter().copied(), object, at));
    read.map(Record::into_map)
}

/// The variant that a value means, and where its payload is, even if that is wrong or partial.
pub(crate) fn variant(
    choice: Enum,
    value: &Value,
    depth: usize,
) -> Option<(&'static Variant, Payload)> {
    let found = Reader::new(depth).run(|reader, at| reader.intended(choice, value, at));
    found.ok()
}
