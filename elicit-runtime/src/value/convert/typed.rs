//! Makes the typed value of a parameter from its converted JSON.

use serde::de::DeserializeOwned;
use serde_json::{Error, Value};

use super::reader::Reader;
use super::walk::NO_BOUNDS;
use crate::value::json::{self, Hint, Hints};
use crate::value::shape::Shape;

/// Reads an argument that the model sent, or left out.
pub(crate) fn typed_argument<T: DeserializeOwned>(
    shape: &'static Shape,
    value: Option<&Value>,
) -> Result<T, Error> {
    match value {
        Some(value) => json::from_argument(value, &hints(shape, value)),
        None => json::from_value(&Value::Null),
    }
}

/// Reads a value that forms have made. They write `null` for every `None`, so an
/// `Option<Option<T>>` is `Some(None)` only where the model `sent` a `null`.
pub(crate) fn typed_answer<T: DeserializeOwned>(
    shape: &'static Shape,
    value: &Value,
    sent: Option<&Value>,
) -> Result<T, Error> {
    json::from_answers(value, &hints_for_answer(shape, value, sent))
}

fn hints_for_answer(shape: &'static Shape, value: &Value, sent: Option<&Value>) -> Hints {
    let mut hints = hints(shape, value);
    if shape.is_double_option() {
        hints.add(Hint::some_none(value));
    }
    if !hints.is_empty() {
        remove_unsent_nulls(&mut hints, value, sent);
    }
    hints
}

/// Reads the value once more, if it may need hints, and notes the addresses of those parts.
fn hints(shape: &'static Shape, value: &Value) -> Hints {
    let may_be_cleared = holds_null(value) && holds_double_option(shape);
    if !may_be_cleared && !json::has_number_key(value) {
        return Hints::NONE;
    }
    let mut reader = Reader::new(usize::MAX).unchecked();
    reader.gives_hints = true;
    let found = reader.run(|reader, at| {
        reader.shape(shape, &NO_BOUNDS, value, at);
        Some(reader.hints.drain(..).collect())
    });
    found.unwrap_or_default()
}

fn holds_null(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Object(object) => object.values().any(holds_null),
        Value::Array(items) => items.iter().any(holds_null),
        _ => false,
    }
}

fn holds_double_option(shape: &'static Shape) -> bool {
    let shapes = shape.reachable().into_iter();
    let mut fields = shapes.flat_map(|shape| shape.kind.fields());
    fields.any(|field| field.shape().is_double_option())
}

fn remove_unsent_nulls(hints: &mut Hints, value: &Value, sent: Option<&Value>) {
    let sent = sent.map(super::unquote);
    let sent = sent.as_deref();
    match value {
        Value::Null if sent.is_some_and(|sent| sent.is_null() || sent == "null") => {}
        Value::Null => hints.remove(Hint::some_none(value)),
        Value::Object(object) => {
            for (key, inner) in object {
                remove_unsent_nulls(hints, inner, sent.and_then(|sent| sent.get(key)));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                remove_unsent_nulls(hints, item, sent.and_then(|sent| sent.get(index)));
            }
        }
        _ => {}
    }
}
