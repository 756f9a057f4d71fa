//! Keeps a value whose fields no macro has seen: a plain type, or one behind a proxy.
//!
//! Only a trip there and back shows whether such a value has hidden parts. If it has, it stays
//! whole while the person leaves it alone, and a change to it is refused.

use std::collections::HashSet;
use std::ptr;

use serde_json::Value;

use super::{Cause, Hidden, Keeper, Lost, Surroundings, keys};
use crate::value::json;
use crate::value::shape::{Kind, Shape};
use crate::value::traits::Elicitation;

/// What the compiler has found that a type can do.
pub struct Traits<T> {
    /// Its `Clone`.
    pub clone: Option<fn(&T) -> T>,
    /// Compares by `PartialEq`, or else by `Debug`.
    pub same: Option<fn(&T, &T) -> bool>,
}

/// The ways between a `T` and the `Wire` that stands for it in a form.
pub struct Conversion<T, Wire> {
    /// From the value.
    pub write: fn(&T) -> Option<Wire>,
    /// Back to it.
    pub read: fn(Wire) -> Option<T>,
}

/// Sets the fields that a mirror lists in its original. A mirror that lists all needs none.
type Overlay<Mirror, T> = Option<fn(Mirror, &mut T)>;

impl<Mirror: 'static> Keeper<Mirror> {
    /// Says that the type mirrors a `T` field by field.
    pub fn mirrors<T: 'static>(mut self, overlay: Overlay<Mirror, T>) -> Self {
        self.mirrored = Some(Box::new(overlay));
        self
    }
}

impl<T: 'static> Keeper<T> {
    /// For a value that serde's functions turn into JSON of this shape.
    pub fn plain(shape: &'static Shape, traits: Traits<T>, via: Conversion<T, Value>) -> Self {
        let Conversion { write, read } = via;
        let unlisted_keys = move |old: &T| {
            let old = write(old).unwrap_or_default();
            // Carrying into a copy only finds out whether there is any such key.
            if let Ok(false) = keys::carry(&shape.kind, &old, &mut old.clone()) {
                return Hidden::none();
            }
            Hidden::new(move |new, answers| {
                let mut merged = match answers {
                    Value::Null => write(new).unwrap_or_default(),
                    answers => answers.clone(),
                };
                if keys::carry(&shape.kind, &old, &mut merged)? {
                    *new = read(merged).ok_or(Cause::Unreachable)?;
                }
                Ok(())
            })
        };
        let keeper = Self::none().with(|_, _| Ok(()), unlisted_keys);
        keeper.whole(shape, traits, via, |json| Some(json.clone()))
    }

    /// For a value that a form shows as a `P`.
    pub(crate) fn proxied<P: Elicitation>(traits: Traits<T>, via: Conversion<T, P>) -> Self {
        let Conversion { write, read } = via;
        let keeper = Self::none().with(
            |seen, around| P::prefill_keeper().audit(seen, around),
            move |old| {
                let Some(old) = write(old) else {
                    return Hidden::none();
                };
                let kept = P::prefill_keeper().take(&old);
                kept.inside(move |kept, new: &mut T, answers| {
                    let mut proxy = write(new).ok_or(Cause::Unreachable)?;
                    kept.restore(&mut proxy, answers)?;
                    *new = read(proxy).ok_or(Cause::Unreachable)?;
                    Ok(())
                })
            },
        );
        let mirrored = P::prefill_keeper().mirrored;
        match mirrored.and_then(|any| any.downcast_ref::<Overlay<P, T>>().copied()) {
            // A mirror that lists every field loses none.
            Some(None) => keeper,
            Some(Some(overlay)) => keeper.overlaid(traits, via, overlay),
            None => keeper.whole(P::SHAPE, traits, via, |proxy| json::to_value(proxy).ok()),
        }
    }

    /// Keeps the fields that a mirror does not list, by editing a copy of the old value.
    fn overlaid<P: 'static>(
        self,
        traits: Traits<T>,
        via: Conversion<T, P>,
        overlay: fn(P, &mut T),
    ) -> Self {
        let Traits { clone, same } = traits;
        let Conversion { write, read } = via;
        self.with(
            move |_, around| match same {
                None if around.in_row => Err(Cause::InRow.into()),
                _ => can_compare(around, true),
            },
            move |old| {
                if let Some(back) = write(old).and_then(read)
                    && let Some(same) = same
                    && same(old, &back)
                {
                    return Hidden::none();
                }
                let Some(mut copy) = clone.map(|clone| clone(old)) else {
                    return Hidden::lost(Cause::NoClone);
                };
                Hidden::new(move |new, _| {
                    overlay(write(new).ok_or(Cause::Unreachable)?, &mut copy);
                    *new = copy;
                    Ok(())
                })
            },
        )
    }

    /// Keeps the old value, if the trip loses some of it and the person has changed none of it.
    fn whole<Wire: 'static>(
        self,
        shape: &'static Shape,
        traits: Traits<T>,
        via: Conversion<T, Wire>,
        to_json: fn(&Wire) -> Option<Value>,
    ) -> Self {
        let Traits { clone, same } = traits;
        let Conversion { write, read } = via;
        let shown = move |value: &T| to_json(&write(value)?);
        // A value without fields, such as a time that is shown in seconds, is replaced whole.
        let has_fields = has_fields(shape);
        self.with(
            move |_, around| {
                if has_fields {
                    can_compare(around, same.is_some())?;
                }
                Ok(())
            },
            move |old| {
                let back = write(old).and_then(read);
                let is_lossless = match (same, &back) {
                    (Some(same), Some(back)) => same(old, back),
                    _ => !has_fields,
                };
                if is_lossless {
                    return Hidden::none();
                }
                let before = shown(back.as_ref().unwrap_or(old));
                let copy = clone.map(|clone| clone(old));
                Hidden::new(move |new, _| {
                    let after = shown(new);
                    if after == before {
                        *new = copy.ok_or(Cause::NoClone)?;
                    } else if has_fields && after != Some(Value::Null) {
                        return Err(Cause::Unreachable.into());
                    }
                    Ok(())
                })
            },
        )
    }
}

fn can_compare(around: Surroundings, has_comparison: bool) -> Result<(), Lost> {
    if around.is_borrowed {
        Err(Cause::Borrowed.into())
    } else if has_comparison {
        Ok(())
    } else {
        Err(Cause::NoComparison.into())
    }
}

/// Whether there is a struct or a tuple anywhere in the shape.
fn has_fields(shape: &'static Shape) -> bool {
    let is_record = |kind: &Kind| matches!(kind, Kind::Struct(_) | Kind::Tuple(_));
    let mut seen = HashSet::new();
    let mut shapes = vec![shape];
    while let Some(shape) = shapes.pop() {
        let found = match &shape.kind {
            Kind::Enum(choice) => choice.variants.iter().any(|one| is_record(&one.payload)),
            kind => is_record(kind),
        };
        if found {
            return true;
        }
        let parts = shape.kind.links().into_iter().map(|link| link.get());
        shapes.extend(parts.filter(|&part| seen.insert(ptr::from_ref(part))));
    }
    false
}
