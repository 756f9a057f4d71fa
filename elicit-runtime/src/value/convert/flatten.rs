//! Reads flattened fields, which take their keys from the object around them.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::keys::Keys;
use super::location::{Location, Step};
use super::reader::Reader;
use super::scalar::expected;
use super::walk::NO_BOUNDS;
use crate::value::shape::{Bounds, Field, KeySet, Kind, Shape, scalars};

impl Reader {
    pub(super) fn spread_field(
        &mut self,
        field: &Field,
        bounds: &Bounds,
        keys: &mut Keys<'_>,
        at: &Location<'_>,
    ) -> Option<Value> {
        let shape = field.shape();
        let at = &at.hiding(field.secret);
        // A plain type with a map must see its keys as one value, since some may be aliases.
        if field.reader.is_some() || shape.is_plain() && KeySet::of(&shape.kind).open {
            let rest = keys.unclaimed();
            keys.drained = true;
            let read = self.uncached(|reader| reader.given(field, bounds, &rest, at));
            return read.map(Cow::into_owned);
        }
        if let Some(default) = field.default
            && !is_present(&shape.kind, keys)
        {
            keys.claim_names(&shape.kind);
            return self.default(field, bounds, default, at);
        }
        let value = self.spread_shape(shape, &bounds.clone().and(&field.rules), keys, at)?;
        self.check(&field.rules, value, at)
    }

    fn spread_shape(
        &mut self,
        shape: &'static Shape,
        bounds: &Bounds,
        keys: &mut Keys<'_>,
        at: &Location<'_>,
    ) -> Option<Value> {
        if shape.catch_all.is_some()
            && let Some(other) = self.catch_all(shape, &keys.unclaimed())
        {
            keys.drained = true;
            return self.check(&shape.rules, other, at);
        }
        let mut inside = *at;
        if let Some(serde) = &shape.deserializes {
            inside = at.asking(shape);
            if serde.is_plain {
                // Its unknown keys are no fault of its own, so no second reading would ask.
                inside.looks_for_aliases = true;
                keys.plain_parts.push(shape);
            }
        } else if shape.union.is_some() {
            inside = at.within(Step::Union(shape));
        }
        let mut value = self.spread(
            &shape.kind,
            &bounds.clone().and(&shape.rules),
            keys,
            &inside,
        )?;
        if shape.union.is_some() && at.is_plain() {
            value = self.check_flattened_union(shape, value, at)?;
        }
        self.check(&shape.rules, value, at)
    }

    /// Reads a flattened value from its parent's keys, and gives it as serde would write it alone.
    pub(super) fn spread(
        &mut self,
        kind: &Kind,
        bounds: &Bounds,
        keys: &mut Keys<'_>,
        at: &Location<'_>,
    ) -> Option<Value> {
        let at = &self.hop(at)?;
        match *kind {
            Kind::Unit => Some(Value::Null),
            Kind::Struct(fields) => Some(self.structure(fields, keys, at)?.into_map().into()),
            Kind::Duration => self.spread(&Kind::Struct(super::DURATION_FIELDS), bounds, keys, at),
            Kind::Map { key, value } => {
                let map = self.map(key, value, bounds, &keys.drain(), at)?;
                Some(map.into())
            }
            Kind::Any => {
                let mut object = Map::new();
                for (key, value) in keys.drain() {
                    let value = self.value(kind, &NO_BOUNDS, value, &at.key(key))?;
                    object.insert(key.clone(), value.into_owned());
                }
                Some(object.into())
            }
            Kind::Newtype(field) => self.spread_field(field, bounds, keys, at),
            Kind::Option(inner) if is_present(kind, keys) => {
                self.spread_shape(inner.get(), bounds, keys, at)
            }
            Kind::Option(_) => {
                keys.claim_names(kind);
                Some(Value::Null)
            }
            Kind::Enum(choice) => self.spread_enum(choice, keys, at),
            scalars!() | Kind::List { .. } | Kind::Array { .. } | Kind::Tuple(_) => {
                self.fatal(at, || {
                    let expected = expected(kind, bounds);
                    format!(
                        "the server flattens {expected} into this object, which serde cannot read"
                    )
                })
            }
        }
    }
}

/// Whether the object holds any key of a flattened part.
fn is_present(kind: &Kind, keys: &Keys<'_>) -> bool {
    let own = KeySet::of(kind);
    let has_other_key = own.open && keys.rest().next().is_some();
    has_other_key || own.known.iter().any(|name| keys.has(name))
}
