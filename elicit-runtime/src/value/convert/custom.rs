//! Reads the values on which serde has the last word: `deserialize_with` and `#[serde(other)]`.

use serde_json::Value;

use super::choice;
use super::fault::Place;
use super::reader::{Reader, Trial};
use crate::value::shape::{Bounds, CustomReader, Field, Kind, Shape, Tagging, Variant};

impl Reader {
    /// Gives the value as it was sent, if the field's own reader takes it and its rules hold.
    pub(super) fn by_custom_reader(
        &mut self,
        field: &Field,
        read: CustomReader,
        bounds: Bounds,
        sent: &Value,
        at: Place<'_>,
    ) -> Option<Value> {
        let unchanged = self.value(&Kind::Any, Bounds::NONE, sent, at)?;
        let result = match read(sent) {
            Ok(result) => result,
            Err(reason) => return self.refuse(&reason, sent, at),
        };
        // The rules speak of the type that is advertised, so they hold for whichever value is of it.
        let (shape, declared) = (field.shape(), field.link.parts().0);
        // Reading twice at each level of a type that holds itself would take exponential time.
        let is_read_once = !declared.reads_back();
        let mut fits = || is_read_once || self.fits(declared, sent, at);
        let judged = match (has_type(shape, sent), has_type(shape, &result)) {
            _ if sent.is_null() => return Some(unchanged),
            (true, _) if fits() => sent,
            (_, true) => &result,
            (false, _) if !matches!(declared.kind, Kind::Any) && fits() => sent,
            _ => return Some(unchanged),
        };
        self.uncached(|reader| reader.shape(shape, bounds, judged, at))?;
        Some(unchanged)
    }

    fn fits(&mut self, shape: &Shape, value: &Value, at: Place<'_>) -> bool {
        let outer = self.trial.replace(Trial::Fits);
        let read = self.uncached(|reader| reader.shape(shape, Bounds::NONE, value, at));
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
        let is_unknown = choice::variant(choice.tagged(), name, self.converts).is_none();
        is_unknown.then(|| other.wrap(choice.tagging, Value::Null))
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
