//! Carries a `null` that the model sent for an `Option<Option<T>>` through a form, which writes
//! `null` for `None` as well.

use serde_json::Value;

use super::reader::Reader;
use crate::value::shape::{Bounds, Shape};

/// A finished value in which such a field is `null` only where `sent` has it so, and else missing.
///
/// Gives `None` if the type has no such field.
pub(crate) fn as_argument(shape: &'static Shape, value: &Value, sent: &Value) -> Option<Value> {
    let fields = shape
        .reachable()
        .into_iter()
        .flat_map(|shape| shape.kind.fields());
    let mut shapes = fields.map(|field| field.shape());
    (!value.is_null() && shapes.any(Shape::is_double_option)).then_some(())?;
    let read = Reader::new(usize::MAX).unchecked().run(|reader, mut at| {
        at.written_by_serde = true;
        reader.shape(shape, Bounds::NONE, value, at)
    });
    let mut argument = read.ok()?;
    restore(&mut argument, value, &super::unquote(sent));
    Some(argument)
}

fn restore(argument: &mut Value, value: &Value, sent: &Value) {
    match (argument, sent) {
        (Value::Object(object), Value::Object(sent)) => {
            for (key, sent) in sent {
                match (object.get_mut(key), value.get(key)) {
                    (Some(inner), Some(value)) => restore(inner, value, sent),
                    (None, Some(Value::Null)) if sent.is_null() => {
                        object.insert(key.clone(), Value::Null);
                    }
                    _ => {}
                }
            }
        }
        (Value::Array(items), Value::Array(sent)) => {
            for (index, (item, sent)) in items.iter_mut().zip(sent).enumerate() {
                restore(item, &value[index], sent);
            }
        }
        _ => {}
    }
}
