//! Makes the least value of a kind, for a question to serde.

use serde_json::{Map, Value, json};

use super::record::entries;
use crate::value::shape::{Field, Kind};

/// A type can require itself, so a sample stops somewhere.
const MOST_LEVELS: usize = 12;

/// A value of the right JSON types. It heeds no rule, since serde knows none.
pub(super) fn sample(kind: &Kind) -> Value {
    // With few levels first, an enum that holds itself gives a variant that does not.
    let shallowest = (1..=MOST_LEVELS).find_map(|levels| sample_within(kind, levels));
    shallowest.unwrap_or_default()
}

fn sample_within(kind: &Kind, levels: usize) -> Option<Value> {
    let levels = levels.checked_sub(1)?;
    let of_field = |field: &Field| sample_within(&field.shape().kind, levels);
    Some(match *kind {
        Kind::Unit | Kind::Any | Kind::Option(_) => Value::Null,
        Kind::Bool => false.into(),
        Kind::Integer { .. } | Kind::Float { .. } => 1.into(),
        Kind::String | Kind::Text(_) => "a".into(),
        Kind::Duration => json!({"secs": 1, "nanos": 0}),
        Kind::List { .. } | Kind::Array { .. } => json!([]),
        Kind::Map { .. } => json!({}),
        Kind::Newtype(field) => of_field(field)?,
        Kind::Tuple(fields) => fields.iter().map(of_field).collect::<Option<_>>()?,
        Kind::Struct(fields) => {
            let mut object = Map::new();
            for field in fields {
                if field.flatten {
                    object.extend(entries(of_field(field)?));
                } else if field.is_required() {
                    object.insert(field.name.to_owned(), of_field(field)?);
                }
            }
            object.into()
        }
        Kind::Enum(choice) => choice.variants.iter().find_map(|variant| {
            let payload = sample_within(&variant.payload, levels)?;
            Some(variant.wrap(choice.tagging, payload))
        })?,
    })
}
