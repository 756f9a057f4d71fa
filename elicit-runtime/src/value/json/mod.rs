//! Moves typed values to and from JSON, with 128-bit integers as strings of digits.

mod error;
mod finite;
mod fuel;
mod hints;
mod notes;
mod parse;
mod probe;
mod read;
mod size;
mod write;

use serde_json::Value;

pub(crate) use error::{Objection, TOO_MUCH_WORK};
pub(crate) use hints::{Hint, Hints, has_number_key};
pub(crate) use parse::{Malformed, parse};
pub(crate) use probe::{Probe, Verdict};
pub use read::deserializer;
pub(crate) use read::{
    from_answers, from_argument, from_value, is_double_option, needs_call, verdict,
};
pub(crate) use size::Size;

pub(crate) use write::{LazyJson, to_result, to_value};

/// With one of its features, which any crate may turn on, serde_json reads an object that has such a
/// key as the JSON or the number in its value.
const RESERVED_PREFIX: &str = "$serde_json::private::";
const RESERVED_KEY: &str = "a key begins with `$serde_json::private::`, which serde_json reserves";

/// Visits every string and every key in a value.
pub(crate) fn for_each_text(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter().for_each(|item| for_each_text(item, visit)),
        Value::Object(entries) => {
            for (key, value) in entries {
                visit(key);
                for_each_text(value, visit);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
