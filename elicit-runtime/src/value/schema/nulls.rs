//! Offers `null` for the `Option<Option<T>>` fields of a plain type, which its schema does not mark.

use serde_json::{Value, json};

use super::node::{Node, list, or_null, subschemas};
use crate::value::json::DOUBLE_OPTION;

/// `reads` gives serde a value of this schema, inside whatever leads to it from the parameter.
pub(super) fn offer(schema: &mut Node, reads: &dyn Fn(Value) -> Result<(), String>) {
    let required = list(schema, "required").to_vec();
    for (keyword, name, inner) in subschemas(schema) {
        let Value::Object(inner) = inner else {
            continue;
        };
        let reads = |value| match (keyword, name) {
            (_, Some(name)) => reads(json!({name: value})),
            ("items", _) => reads(json!([value])),
            ("additionalProperties", _) => reads(json!({"0": value})),
            _ => reads(value),
        };
        offer(inner, &reads);
        let is_optional = name.is_some_and(|name| !required.contains(&name.into()));
        if is_optional && reads(DOUBLE_OPTION.into()).is_err_and(|error| error == DOUBLE_OPTION) {
            *inner = or_null(std::mem::take(inner));
        }
    }
}
