//! Copies a value with one part replaced, to see what serde makes of the change.

use std::ptr;

use serde_json::{Map, Value};

use crate::value::convert::reader::Cache;
use crate::value::convert::untagged::Address;

/// A copy of `value` that has `part` at an address, or `None` if the address is not inside it.
///
/// The keys that lead to the part come first, so that serde meets no other error before it.
pub(super) fn replaced(value: &Value, at: Address, part: &Value, cache: &Cache) -> Option<Value> {
    if at == Address::Value(value) {
        return Some(part.clone());
    }
    match value {
        Value::Object(object) if at == Address::Object(object) => Some(part.clone()),
        Value::Object(object) => object.iter().find_map(|(key, inner)| {
            let first = [(key.clone(), replaced(inner, at, part, cache)?)];
            Some(with_first(first, object))
        }),
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| {
            let changed = replaced(item, at, part, cache)?;
            let mut items = items.clone();
            items[index] = changed;
            Some(items.into())
        }),
        _ => replaced(cache.parsed.get(&ptr::from_ref(value))?, at, part, cache),
    }
}

/// An object with these entries first, and then the other ones of `rest`.
pub(super) fn with_first(
    first: impl IntoIterator<Item = (String, Value)>,
    rest: &Map<String, Value>,
) -> Value {
    let mut object = Map::from_iter(first);
    for (key, value) in rest {
        object.entry(key).or_insert_with(|| value.clone());
    }
    object.into()
}

/// A value that next to no type reads.
pub(super) fn misfit() -> Value {
    serde_json::json!([[-0.5, null, {}]])
}
