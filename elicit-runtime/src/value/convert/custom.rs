//! Reads the values on which serde has the last word: `deserialize_with` and `#[serde(other)]`.

use serde_json::Value;

use super::location::Location;
use super::reader::{Reader, Trial};
use super::walk::NO_BOUNDS;
use super::{Converted, choice};
use crate::value::shape::{Bounds, CustomReader, Field, Kind, Shape, Tagging, Variant};

impl Reader {
    /// Gives the value as it was sent, if the field's own reader takes it and its rules hold.
    pub(super) fn by_custom_reader<'v>(
        &mut self,
        field: &Field,
        read: CustomReader,
        bounds: &Bounds,
        sent: &'v Value,
        at: &Location<'_>,
    ) -> Option<Converted<'v>> {
        let unchanged = self.value(&Kind::Any, &NO_BOUNDS, sent, at)?;
        let result = match read(sent) {
            Ok(result) => result,
            Err(reason) => return self.refuse(&reason, sent, at),
        };
        if let Some(judged) = self.judged(field, sent, &result, at) {
            self.uncached(|reader| reader.shape(field.shape(), bounds, judged, at))?;
        }
        Some(unchanged)
    }

    /// Which of the sent value and the reader's result must meet the field's rules. The rules speak
    /// of the type in the schema, so they hold for whichever is of that type.
    fn judged<'v>(
        &mut self,
        field: &Field,
        sent: &'v Value,
        result: &'v Value,
        at: &Location<'_>,
    ) -> Option<&'v Value> {
        if sent.is_null() {
            return None;
        }
        let shape = field.shape();
        let declared = field.link.parts().0;
        // Reading twice at each level of a type that holds itself would take exponential time.
        let is_read_once = !declared.reads_back();
        let mut fits = || is_read_once || self.fits(declared, sent, at);
        match (has_type(shape, sent), has_type(shape, result)) {
            (true, _) if fits() => Some(sent),
            (_, true) => Some(result),
            (false, _) if !matches!(declared.kind, Kind::Any) && fits() => Some(sent),
            _ => None,
        }
    }

    /// Whether the value can be read as this shape. No fault is noted.
    fn fits(&mut self, shape: &Shape, value: &Value, at: &Location<'_>) -> bool {
        let outer = self.trial.replace(Trial::Fits);
        let read = self.uncached(|reader| reader.shape(shape, &NO_BOUNDS, value, at));
        self.trial = outer;
        read.is_some()
    }

    /// The catch-all variant, if the enum has one and the value names no other.
    pub(super) fn catch_all(&self, shape: &Shape, value: &Value) -> Option<Value> {
        let other = Variant::unit(shape.catch_all?);
        let Kind::Enum(choice) = shape.kind else {
            return None;
        };
        let value = super::unquote(value);
        let name = match (choice.tagging, &*value) {
            (Tagging::External, Value::String(name)) => name,
            (Tagging::Internal(tag) | Tagging::Adjacent(tag, _), _) => value.get(tag)?.as_str()?,
            _ => return None,
        };
        match choice::variant(choice.tagged(), name, self.converts) {
            Some(_) => None,
            None => Some(other.wrap(choice.tagging, Value::Null)),
        }
    }
}

/// Whether the value is of the JSON type that a shape's schema gives.
fn has_type(shape: &Shape, value: &Value) -> bool {
    match shape.kind.innermost() {
        Kind::Integer { .. } | Kind::Float { .. } => value.is_number(),
        Kind::String | Kind::Text(_) => value.is_string(),
        Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) => value.is_array(),
        Kind::Map { .. } | Kind::Struct(_) => value.is_object(),
        Kind::Enum(_) => value.is_string() || value.is_object(),
        Kind::Unit | Kind::Bool | Kind::Duration | Kind::Any => false,
        Kind::Option(_) | Kind::Newtype(_) => false,
    }
}
