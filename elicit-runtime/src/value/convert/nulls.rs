//! Marks each `null` that stands for `Some(None)` in an `Option<Option<T>>` field.
//!
//! A form writes `null` for `None` as well, and under `tag`, `untagged` or `flatten` serde reads
//! a value before it knows the type. So the typed reader cannot tell by itself.

use serde_json::Value;

use super::reader::Reader;
use crate::value::json::DOUBLE_OPTION;
use crate::value::shape::{Bounds, Shape};

/// A converted argument with the `null` of each such field marked, if it may have any.
pub(crate) fn marked(shape: &'static Shape, value: &Value) -> Option<Value> {
    let has_double_option = |shape: &Shape| {
        let mut fields = shape.kind.fields().into_iter();
        fields.any(|field| field.shape().is_double_option())
    };
    if !holds_null(value) || !shape.reachable().into_iter().any(has_double_option) {
        return None;
    }
    let mut reader = Reader::new(usize::MAX).unchecked();
    reader.marks_nulls = true;
    let read = reader.run(|reader, at| reader.shape(shape, Bounds::NONE, value, at));
    read.ok()
}

/// The same for a form's value, in which such a field is left out unless `sent` has it as `null`.
pub(crate) fn as_argument(shape: &'static Shape, value: &Value, sent: &Value) -> Option<Value> {
    if value.is_null() && sent.is_null() && shape.is_double_option() {
        return Some(DOUBLE_OPTION.into());
    }
    let mut argument = marked(shape, value)?;
    keep_sent(&mut argument, sent);
    Some(argument)
}

fn holds_null(value: &Value) -> bool {
    match value {
        Value::Object(object) => (object.values()).any(|one| one.is_null() || holds_null(one)),
        Value::Array(items) => items.iter().any(holds_null),
        _ => false,
    }
}

fn keep_sent(argument: &mut Value, sent: &Value) {
    let sent = super::unquote(sent);
    match argument {
        Value::Object(object) => object.retain(|key, inner| {
            keep_sent(inner, &sent[key]);
            inner != DOUBLE_OPTION
                || sent
                    .get(key)
                    .is_some_and(|one| one.is_null() || one == "null")
        }),
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                keep_sent(item, &sent[index]);
            }
        }
        _ => {}
    }
}
