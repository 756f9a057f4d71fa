//! Leaves a field unconverted if its `deserialize_with` reads the JSON type that was sent.

use std::ptr;

use serde_json::Value;

use super::probe::misfit;
use super::{MOST_DOUBTS, Reread};
use crate::value::convert::reader::{Checkpoint, Reader};
use crate::value::shape::{Bounds, Field, Kind, Link};

impl Reader {
    /// Notes a field that was sent as another JSON type, or gives it as it was sent.
    ///
    /// `output` is what reading it gave since `start`.
    pub(in crate::value::convert) fn converted_or_sent(
        &mut self,
        field: &Field,
        value: &Value,
        output: Option<Value>,
        start: Checkpoint,
    ) -> Option<Value> {
        let kind = field.shape().kind.innermost();
        let is_plain = (self.inquiry.as_ref()).is_some_and(|inquiry| inquiry.serde.is_plain);
        let is_null_or_mistyped = value.is_null() && output.is_none() || is_mistyped(kind, value);
        if !is_plain || self.trial.is_some() || !is_null_or_mistyped {
            return output;
        }
        // `"200"` is a number all the same, and is held to the range that was advertised.
        let is_scalar = matches!(
            kind,
            Kind::Integer { .. } | Kind::Float { .. } | Kind::String
        );
        let converts =
            || Self::new(0).run(|reader, at| reader.value(kind, Bounds::NONE, value, at));
        if output.is_none() && is_scalar && converts().is_ok() {
            return None;
        }
        let (inquiry, address) = (self.inquiry.as_mut()?, ptr::from_ref(field));
        if inquiry.as_sent.contains(&address) {
            let is_spoiled = inquiry.spoiled == Some(address);
            self.rewind(start);
            return Some(if is_spoiled { misfit() } else { value.clone() });
        }
        let mistyped = &mut inquiry.mistyped;
        let has_room = mistyped.len() < MOST_DOUBTS;
        match mistyped.iter_mut().find(|(other, _)| *other == address) {
            Some((_, converted)) => *converted &= output.is_some(),
            None if has_room => mistyped.push((address, output.is_some())),
            None => {}
        }
        output
    }

    /// The reading that serde accepts with the most fields as they were sent, if there is one.
    pub(super) fn prefer_as_sent(
        &mut self,
        output: Option<Value>,
        reread: &Reread<'_>,
    ) -> Option<Value> {
        let mistyped = self.inquiry.as_ref()?.mistyped.clone();
        if mistyped.is_empty() {
            return output;
        }
        let all = Vec::from_iter(mistyped.iter().map(|&(field, _)| field));
        let unconverted = mistyped.iter().filter(|(_, converted)| !converted);
        let least = Vec::from_iter(unconverted.map(|&(field, _)| field));
        let with = |fields: &[_], one| [fields, &[one]].concat();
        let mut is_accepted = |fields: &Vec<_>| self.try_as_sent(fields, reread).is_some();
        // To try every subset would take too long, so the search starts from these.
        let without = |one| Vec::from_iter(all.iter().copied().filter(|&other| other != one));
        let nearly = (all.iter()).flat_map(|&one| [with(&least, one), without(one)]);
        let mut starts = [least.clone(), all.clone()].into_iter().chain(nearly);
        let mut best = starts.find(&mut is_accepted);
        if let Some(best) = &mut best {
            for &field in &all {
                if !best.contains(&field) && is_accepted(&with(best, field)) {
                    best.push(field);
                }
            }
        }
        // A field that takes nonsense too is a `Value`, for which the advertised schema must hold.
        let (best, mut as_sent) = (best.unwrap_or_default(), Vec::new());
        for &field in &best {
            self.inquiry.as_mut()?.spoiled = Some(field);
            if self.try_as_sent(&best, reread).is_none() {
                as_sent.push(field);
            }
        }
        let inquiry = self.inquiry.as_mut()?;
        (inquiry.as_sent, inquiry.spoiled) = (as_sent, None);
        reread(self)
    }

    /// Succeeds if the value has no fault with these fields unconverted, and serde reads it so.
    fn try_as_sent(&mut self, fields: &[*const Field], reread: &Reread<'_>) -> Option<()> {
        let inquiry = self.inquiry.as_mut()?;
        inquiry.budget.set(inquiry.budget.get().checked_sub(1)?);
        inquiry.as_sent = fields.to_vec();
        let output = reread(self)?;
        self.inquiry.as_ref()?.reads(&output).ok()
    }
}

/// Whether the value has a JSON type that serde's own reader for this kind would refuse.
fn is_mistyped(kind: &Kind, value: &Value) -> bool {
    let inner = |link: Link, value| is_mistyped(link.get().kind.innermost(), value);
    match (*kind, value) {
        (_, Value::Null) => false,
        (Kind::Bool, _) => !value.is_boolean(),
        (Kind::Integer { max, .. }, Value::String(_)) => max <= u64::MAX.into(),
        (Kind::Integer { .. }, _) => !value.is_i64() && !value.is_u64(),
        (Kind::Float { .. }, _) => !value.is_number(),
        (Kind::String | Kind::Text(_), _) => !value.is_string(),
        (Kind::List { item, .. }, Value::Array(items)) => items.iter().any(|one| inner(item, one)),
        (Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_), _) => !value.is_array(),
        (Kind::Map { value, .. }, Value::Object(map)) => map.values().any(|one| inner(value, one)),
        (Kind::Map { .. }, _) => true,
        // serde would read a list as the fields in their order, past all rules.
        (Kind::Struct(_) | Kind::Duration, _) => !value.is_object() && !value.is_array(),
        (Kind::Enum(_), _) => kind.unit_variants().is_some() && !value.is_string(),
        (Kind::Unit | Kind::Any | Kind::Option(_) | Kind::Newtype(_), _) => false,
    }
}
