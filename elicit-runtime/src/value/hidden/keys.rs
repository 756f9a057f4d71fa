//! Carries over the keys that serde writes for a plain type and that its schema leaves out.

use std::borrow::Cow;

use serde_json::Value;

use super::{Cause, Lost};
use crate::value::convert;
use crate::value::shape::{KeyOwners, Kind, Tagging, Variant};

/// Copies each such key from `old` to `new`, and tells whether there was any.
pub(super) fn carry(kind: &Kind, old: &Value, new: &mut Value) -> Result<bool, Lost> {
    let mut carried = false;
    match (*kind.innermost(), old, new) {
        (kind @ (Kind::Struct(_) | Kind::Map { .. }), Value::Object(old), Value::Object(new)) => {
            for (key, old) in old {
                match (kind_at(&kind, key), new.get_mut(key)) {
                    (Some(kind), Some(new)) => carried |= carry(&kind, old, new)?,
                    (Some(_), None) => {}
                    (None, _) => {
                        new.insert(key.clone(), old.clone());
                        carried = true;
                    }
                }
            }
        }
        (Kind::Tuple(fields), Value::Array(old), Value::Array(new)) => {
            for ((field, old), new) in fields.iter().zip(old).zip(new) {
                carried |= carry(&field.shape().kind, old, new)?;
            }
        }
        (Kind::Array { item, .. }, Value::Array(old), Value::Array(new)) => {
            for (old, new) in old.iter().zip(new) {
                carried |= carry(&item.get().kind, old, new)?;
            }
        }
        (Kind::List { item, .. }, Value::Array(rows), _) => {
            for row in rows {
                if carry(&item.get().kind, row, &mut row.clone())? {
                    return Err(Cause::InRow.into());
                }
            }
        }
        (Kind::Enum(choice), old, new) => {
            if let Some((before, old_payload)) = convert::variant(choice, old, usize::MAX)
                && let Some((after, new_payload)) = convert::variant(choice, new, usize::MAX)
                && before.name == after.name
            {
                let old_payload = old_payload.take(Cow::Borrowed(old));
                let mut new_payload = new_payload.take(Cow::Borrowed(new)).into_owned();
                carried = carry(&after.payload, &old_payload, &mut new_payload)?;
                if carried {
                    *new = after.wrap(choice.tagging, new_payload);
                }
            }
        }
        _ => {}
    }
    Ok(carried)
}

/// What a form asks under this key of an object, if it has the key at all.
fn kind_at(kind: &Kind, key: &str) -> Option<Kind> {
    match *kind.innermost() {
        Kind::Struct(fields) => {
            let owner = KeyOwners::new(fields).owner_of(key)?;
            if owner.flatten {
                kind_at(&owner.shape().kind, key)
            } else if owner.name == key {
                Some(owner.shape().kind)
            } else {
                // serde reads this key as an alias, but a form never asks under one.
                None
            }
        }
        Kind::Map { value, .. } => Some(value.get().kind),
        Kind::Enum(choice) => {
            let in_variant = |variant: &Variant| match variant.tagging(choice.tagging) {
                Tagging::External if variant.name == key => Some(variant.payload),
                Tagging::Internal(tag) if tag == key => Some(Kind::Any),
                Tagging::Adjacent(tag, content) if tag == key || content == key => Some(Kind::Any),
                Tagging::Internal(_) | Tagging::Untagged => kind_at(&variant.payload, key),
                Tagging::External | Tagging::Adjacent(..) => None,
            };
            choice.variants.iter().find_map(in_variant)
        }
        Kind::Any => Some(Kind::Any),
        _ => None,
    }
}
