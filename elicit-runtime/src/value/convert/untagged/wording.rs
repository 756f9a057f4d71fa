//! Says what an untagged enum expects, and which variant a wrong value was most likely meant as.

use serde_json::Value;

use super::Reading;
use crate::value::convert::scalar::expected;
use crate::value::convert::unquote;
use crate::value::shape::{Bounds, Enum, KeySet, Kind, Variant};

impl Enum {
    /// Completes "expected …".
    pub(in crate::value::convert) fn expected(self) -> String {
        let mut forms = Vec::new();
        for reading in self.readings() {
            let form = match reading {
                Reading::Tagged => self.expected_tag(),
                Reading::Untagged(variant) => expected_payload(variant),
            };
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
        if forms.is_empty() {
            return self.names();
        }
        forms.join(", or ")
    }

    /// The one untagged variant that a wrong value is most like.
    pub(super) fn likeliest(self, value: &Value) -> Option<&'static Variant> {
        let value = unquote(value);
        self.best(|payload| match (&*value, payload.core()) {
            (Value::Object(object), _) => shared_keys(payload, |name| object.contains_key(name)),
            (Value::Array(_), Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_)) => 1,
            (Value::Number(_), Kind::Integer { .. } | Kind::Float { .. }) => 1,
            (Value::String(_), Kind::String) => 1,
            _ => 0,
        })
    }

    /// The untagged variant with the highest score, unless that is 0 or two variants share it.
    pub(super) fn best(self, score: impl Fn(&Kind) -> usize) -> Option<&'static Variant> {
        let mut best = None;
        let mut highest = 0;
        for variant in self.untagged() {
            let score = score(&variant.payload);
            if score > highest {
                best = Some(variant);
                highest = score;
            } else if score == highest {
                best = None;
            }
        }
        best
    }

    pub(super) fn holds_secret(self) -> bool {
        let mut fields = Kind::Enum(self).fields().into_iter();
        fields.any(|field| field.holds_secret())
    }
}

/// Completes "expected …". An untagged enum inside is only named, as it may be this one again.
fn expected_payload(variant: &Variant) -> String {
    match variant.payload.innermost() {
        Kind::Enum(inner) if !inner.is_all_tagged() => {
            format!("a value of the form `{}`", variant.shown())
        }
        kind @ Kind::Struct([_, ..]) => {
            format!("an object with `{}`", KeySet::of(kind).known.join("`, `"))
        }
        _ => expected(&variant.payload, &Bounds::NONE),
    }
}

/// Scores a variant against an object: one for being an object, and one for each key in common.
pub(super) fn shared_keys(payload: &Kind, has: impl Fn(&str) -> bool) -> usize {
    let keys = KeySet::of(payload);
    let is_object = keys.open || !keys.known.is_empty();
    usize::from(is_object) + keys.known.into_iter().filter(|name| has(name)).count()
}
