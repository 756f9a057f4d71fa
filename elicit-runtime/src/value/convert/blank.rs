//! Tells when `""` or `"null"` stands for no value, as models often write it.

use serde_json::Value;

use super::choice;
use crate::value::shape::{Field, Kind, Rules, Shape};

/// Whether the value is `""` or `"null"`, spaces aside.
pub(super) fn is_blank(value: &Value) -> bool {
    matches!(value.as_str().map(str::trim), Some("" | "null"))
}

/// Whether the value is `""`, which never means an explicit `null`.
pub(super) fn is_empty(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// Whether the value is blank, and the field's type has no value that is written so.
pub(super) fn says_nothing(field: &Field, value: &Value) -> bool {
    is_blank(value) && !could_mean(field.shape(), &field.rules, value, 16)
}

/// The same for `"null"` alone, in a place that cannot be left out, such as the item of a list.
pub(super) fn spells_null(shape: &Shape, value: &Value) -> bool {
    value == "null" && !could_mean(shape, &Rules::NONE, value, 16)
}

/// Whether `null` or a blank is as if the field had not been sent, and is no value of its own.
pub(crate) fn is_left_out(field: &Field, value: &Value) -> bool {
    if !value.is_null() && !says_nothing(field, value) {
        return false;
    }
    if field.reader.is_some() {
        return !field.reader_takes(value);
    }
    let takes_null = matches!(
        field.shape().core(),
        Kind::Option(_) | Kind::Unit | Kind::Any
    );
    is_empty(value) || !takes_null
}

/// Whether a blank word is a value of this type. `depth` stops a type that wraps itself.
fn could_mean(shape: &Shape, outer: &Rules, word: &Value, depth: usize) -> bool {
    let has_format = outer.has_format() || shape.rules.has_format();
    !has_format && depth > 0 && takes(&shape.kind, word, depth - 1)
}

fn takes(kind: &Kind, word: &Value, depth: usize) -> bool {
    let text = word.as_str().unwrap_or_default();
    match *kind {
        Kind::String | Kind::Any => true,
        Kind::Text(syntax) => (syntax.parse)(text).is_ok(),
        Kind::Option(inner) => could_mean(inner.get(), &Rules::NONE, word, depth),
        Kind::Newtype(field) => could_mean(field.shape(), &field.rules, word, depth),
        Kind::Enum(choice) => {
            let mut untagged = choice.untagged();
            choice::variant(choice.tagged(), text, !choice.exact).is_some()
                || untagged.any(|variant| takes(&variant.payload, word, depth))
        }
        Kind::Unit | Kind::Bool | Kind::Integer { .. } | Kind::Float { .. } => false,
        Kind::Duration | Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) => false,
        Kind::Map { .. } | Kind::Struct(_) => false,
    }
}
