//! Takes an argument or a default apart as the planner descends, so that no subtree is copied.
//!
//! The parts of a borrowed value are borrowed, and those of an owned one are moved.

use std::borrow::Cow;
use std::ptr;

use serde_json::{Map, Value};

use crate::value::shape::{Field, KeyOwners, Kind};

pub(super) type Part<'a> = Cow<'a, Value>;

/// The items of a list, or `None` for any other value.
pub(super) fn items(list: Part<'_>) -> Option<Vec<Part<'_>>> {
    match list {
        Cow::Borrowed(Value::Array(items)) => Some(items.iter().map(Cow::Borrowed).collect()),
        Cow::Owned(Value::Array(items)) => Some(items.into_iter().map(Cow::Owned).collect()),
        _ => None,
    }
}

/// The entries of an object, or `None` for any other value.
pub(super) fn entries(object: Part<'_>) -> Option<Vec<(String, Part<'_>)>> {
    let mut entries = Vec::new();
    match object {
        Cow::Borrowed(Value::Object(object)) => {
            for (key, value) in object {
                entries.push((key.clone(), Cow::Borrowed(value)));
            }
        }
        Cow::Owned(Value::Object(object)) => {
            for (key, value) in object {
                entries.push((key, Cow::Owned(value)));
            }
        }
        _ => return None,
    }
    Some(entries)
}

/// Shares a struct's entries out among its fields, and gives each field's part in their order.
///
/// The part of a flattened field is a new object. Its entries are copied into it once, and are
/// moved from there on.
pub(super) fn by_field<'a>(
    fields: &[Field],
    entries: Vec<(String, Part<'a>)>,
) -> Vec<Option<Part<'a>>> {
    let mut parts = vec![None; fields.len()];
    for (field, part) in fields.iter().zip(&mut parts) {
        // A flattened map is never left out: without a key of its own, it is empty.
        if field.flatten && matches!(field.shape().core(), Kind::Map { .. }) {
            *part = Some(empty_object());
        }
    }
    let owners = KeyOwners::new(fields);
    // A key that no shape lists may still be one that a flattened field's own reader takes.
    let last_flattened = owners.in_order().filter(|field| field.flatten).last();
    for (key, value) in entries {
        let Some(owner) = owners.owner_of(&key).or(last_flattened) else {
            continue;
        };
        let Some(index) = fields.iter().position(|field| ptr::eq(field, owner)) else {
            continue;
        };
        if owner.flatten {
            let object = parts[index].get_or_insert_with(empty_object);
            object.to_mut()[key] = value.into_owned();
        } else {
            parts[index].get_or_insert(value);
        }
    }
    parts
}

fn empty_object<'a>() -> Part<'a> {
    Cow::Owned(Map::new().into())
}
