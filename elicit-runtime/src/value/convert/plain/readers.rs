//! Leaves a field of a plain type unconverted if its `deserialize_with` reads what was sent.

use std::borrow::Cow;

use serde_json::Value;

use crate::value::convert::Converted;
use crate::value::convert::location::Location;
use crate::value::convert::question::{ask, is_shallow, offer};
use crate::value::convert::reader::Reader;
use crate::value::convert::untagged::hides_variant;
use crate::value::json::{Objection, Probe, Verdict};
use crate::value::shape::learned::{self, FieldReader, JsonType, Mistype};
use crate::value::shape::{Bounds, Field, Kind, Link};

impl Reader {
    /// Reads a field of a plain type. It gives the value as it was sent if the field takes it so.
    pub(in crate::value::convert) fn plain_field<'v>(
        &mut self,
        field: &Field,
        bounds: &Bounds,
        sent: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        let start = self.checkpoint();
        let lists_faults = self.lists_faults();
        let converted = self.shape(field.shape(), bounds, sent, at);
        let kind = field.shape().kind.innermost();
        let mistype = match converted {
            None if sent.is_null() => Some(Mistype::of(sent)),
            _ => mistype(kind, sent),
        };
        let Some(mistype) = mistype else {
            return converted;
        };
        // What serde takes beyond the schema would be a hidden variant, and no reader's value.
        if !is_shallow(sent) || hides_variant(field.shape()) {
            return converted;
        }
        let is_taken = match (learned::reader(field, mistype), &converted) {
            (Some(FieldReader::Schema), _) => false,
            // A value that converts has failed by a rule.
            (_, None) if converts_as_scalar(kind, sent) => false,
            // A form reads this part by itself, and reads the whole value again when it is complete.
            (known, _) if !at.is_plain() => known == Some(FieldReader::Own),
            (_, Some(converted)) if self.trial.is_some() => {
                variant_takes(field, sent, converted, at)
            }
            // Past the faults that are listed, the call has failed whatever serde says.
            _ if !lists_faults => false,
            (Some(FieldReader::Own), _) => offer(at, sent.into()).is_taken(),
            (None, _) => learn_reader(field, mistype, sent, converted.as_deref(), at),
        };
        if !is_taken {
            return converted;
        }
        self.rewind(start);
        Some(Cow::Borrowed(sent))
    }
}

/// Whether the field is known to have a reader for values like this one.
pub(crate) fn has_own_reader_for(field: &Field, sent: &Value) -> bool {
    let mistype = mistype(field.shape().kind.innermost(), sent);
    mistype.and_then(|mistype| learned::reader(field, mistype)) == Some(FieldReader::Own)
}

/// `"200"` is a number all the same, so it is held to the range that the schema gives.
fn converts_as_scalar(kind: &Kind, sent: &Value) -> bool {
    if let Kind::List { item, .. } = kind {
        // One word can only be one item, so it is held to the rules of an item.
        let is_one_word = sent
            .as_str()
            .is_none_or(|text| !text.contains([' ', ',', ';', '\n']));
        return is_one_word && converts(item.get().core(), sent);
    }
    converts(kind, sent)
}

fn converts(kind: &Kind, sent: &Value) -> bool {
    let is_scalar = matches!(
        kind,
        Kind::Integer { .. } | Kind::Float { .. } | Kind::String
    );
    is_scalar && crate::value::convert::value(kind, Bounds::NONE, sent, 0).is_ok()
}

/// Whether the field has a reader of its own that takes this value. Keeps what that shows.
fn learn_reader(
    field: &Field,
    mistype: Mistype,
    sent: &Value,
    converted: Option<&Value>,
    at: &Location<'_>,
) -> bool {
    let as_sent = offer(at, sent.into());
    if as_sent.is_taken() {
        // A field that takes nonsense too is a `Value`, for which the schema must hold.
        let takes_anything = offer(at, Probe::nonsense()).is_taken();
        let follows_schema = takes_anything || sent.is_null() && is_option(field, at);
        let reader = if follows_schema {
            FieldReader::Schema
        } else {
            FieldReader::Own
        };
        learned::keep_reader(field, mistype, reader);
        return !follows_schema;
    }
    if let Some(converted) = converted
        && is_shallow(converted)
    {
        let control = offer(at, converted.into());
        if control.is_taken() && differs_by_wrong_type(&as_sent.verdict, &control.verdict) {
            learned::keep_reader(field, mistype, FieldReader::Schema);
        }
    }
    false
}

/// Whether the untagged variant that is being tried takes the value, and not another variant.
fn variant_takes(field: &Field, sent: &Value, converted: &Value, at: &Location<'_>) -> bool {
    if at.field_name() != Some(field.name) || !is_shallow(converted) {
        return false;
    }
    // Each variant raises one objection, so the place of this one tells which variant read the value.
    let taker = |probe| {
        let mut objections = offer(at, probe).verdict.objections.into_iter();
        objections.position(|one| matches!(one, Objection::DuplicateField(_)))
    };
    let Some(of_sent) = taker(sent.into()) else {
        return false;
    };
    let is_this_variant = taker(converted.into()).is_none_or(|other| other == of_sent);
    is_this_variant && taker(Probe::nonsense()).is_none()
}

/// Whether serde lets a field be left out although its schema requires it. It is then an `Option`
/// under a `required` rule, and takes `null` for that reason alone.
fn is_option(field: &Field, at: &Location<'_>) -> bool {
    let objections = ask(at, Probe::Absent).objections;
    !objections.contains(&Objection::MissingField(field.name))
}

/// Whether the first value was refused for its JSON type alone, where the second was read.
/// Any other objection comes from a reader that may take other values of that type.
fn differs_by_wrong_type(refused: &Verdict, read: &Verdict) -> bool {
    let mut expected = read.objections.clone();
    let repeated = |one: &Objection| matches!(one, Objection::DuplicateField(_));
    match expected.iter().position(repeated) {
        Some(position) => expected[position] = Objection::WrongType,
        None => expected.push(Objection::WrongType),
    }
    refused.objections == expected
}

impl Mistype {
    fn of(value: &Value) -> Self {
        let sent = match value {
            Value::Null => JsonType::Null,
            Value::Bool(_) => JsonType::Bool,
            Value::Number(number) if number.is_f64() => JsonType::Float,
            Value::Number(_) => JsonType::Integer,
            Value::String(_) => JsonType::Text,
            Value::Array(_) => JsonType::List,
            Value::Object(_) => JsonType::Object,
        };
        Self { depth: 0, sent }
    }
}

/// Finds a JSON type that serde's own reader for this kind would refuse.
fn mistype(kind: &Kind, value: &Value) -> Option<Mistype> {
    let is_mistyped = match (*kind, value) {
        (_, Value::Null) => false,
        (Kind::List { item, .. }, Value::Array(items)) => return mistype_among(item, items),
        (Kind::Map { value, .. }, Value::Object(map)) => return mistype_among(value, map.values()),
        (Kind::Bool, _) => !value.is_boolean(),
        (Kind::Integer { max, .. }, Value::String(_)) => max <= u64::MAX.into(),
        (Kind::Integer { .. }, _) => !value.is_i64() && !value.is_u64(),
        (Kind::Float { .. }, _) => !value.is_number(),
        (Kind::String | Kind::Text(_), _) => !value.is_string(),
        (Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_), _) => !value.is_array(),
        (Kind::Map { .. }, _) => true,
        // serde would read a list as the fields in their order, past all rules.
        (Kind::Struct(_) | Kind::Duration, _) => !value.is_object() && !value.is_array(),
        (Kind::Enum(_), _) => kind.unit_variants().is_some() && !value.is_string(),
        (Kind::Unit | Kind::Any | Kind::Option(_) | Kind::Newtype(_), _) => false,
    };
    if !is_mistyped {
        return None;
    }
    Some(Mistype::of(value))
}

fn mistype_among<'a>(link: Link, values: impl IntoIterator<Item = &'a Value>) -> Option<Mistype> {
    let kind = link.get().kind.innermost();
    let mut found = values.into_iter().find_map(|value| mistype(kind, value))?;
    found.depth += 1;
    Some(found)
}
