//! Keeps the forms of a round in the order of their parameters.
//!
//! rmcp holds them in a map that is sorted by name. So the order goes into the result's `_meta`,
//! and a transport applies it to the JSON on its way out.

use rmcp::model::InputRequiredResult;
use serde_json::{Map, Value};

use crate::call::ask::Ask;

pub(super) const KEY: &str = "elicit/order";

/// The names of the forms in their order, or `None` if they are already sorted by name.
pub(super) fn of(asks: &[Ask]) -> Option<Value> {
    let names = asks.iter().map(Ask::name);
    if names.clone().is_sorted() {
        return None;
    }
    Some(names.collect())
}

pub(crate) fn is_noted(result: &InputRequiredResult) -> bool {
    result
        .meta
        .as_ref()
        .is_some_and(|meta| meta.contains_key(KEY))
}

/// A JSON-RPC response with its forms in the noted order, if it notes one.
pub(crate) fn applied(mut response: Value) -> Option<Value> {
    let result = response.get_mut("result")?;
    let order = result["_meta"][KEY].as_array()?.clone();
    let forms = result.get_mut("inputRequests")?.as_object_mut()?;
    let mut ordered = Map::new();
    for name in &order {
        let (name, form) = forms.shift_remove_entry(name.as_str()?)?;
        ordered.insert(name, form);
    }
    *forms = ordered;
    Some(response)
}
