//! Keeps what options, pointers, arrays, maps and lists hold.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::{Cause, Hidden, Keeper, Surroundings};
use crate::value::json;
use crate::value::traits::Elicitation;

/// Makes a keeper only when it is needed, since a type may hold itself.
type Inner<T> = fn() -> Keeper<T>;

type Entries<M, K, V> = fn(&M) -> Vec<(&K, &V)>;
type EntriesMut<M, K, V> = fn(&mut M) -> Vec<(&K, &mut V)>;

impl<T: 'static> Keeper<Option<T>> {
    /// The parts are kept while there is a value.
    pub fn option(inner: Inner<T>) -> Self {
        Self::wrapping(inner, Option::as_ref, Option::as_mut)
    }
}

impl<T: 'static> Keeper<Box<T>> {
    /// The parts of what the box holds.
    pub fn boxed(inner: Inner<T>) -> Self {
        Self::wrapping(inner, |old| Some(&**old), |new| Some(&mut **new))
    }
}

impl<T: 'static> Keeper<Arc<T>> {
    /// The edited value has just been read, so nothing shares it yet.
    pub fn shared(inner: Inner<T>) -> Self {
        Self::wrapping(inner, |old| Some(&**old), Arc::get_mut)
    }
}

impl<T: 'static> Keeper<Vec<T>> {
    /// Refuses rows that have hidden parts.
    pub fn list(row: Inner<T>) -> Self {
        Self::none().rows(row, |old| old.iter().collect())
    }
}

impl<T: 'static, const N: usize> Keeper<[T; N]> {
    /// No item of an array can be added or removed, so each is known by its position.
    pub(crate) fn array(item: Inner<T>) -> Self {
        Self::none().with(
            move |seen, around| item().audit(seen, around),
            move |old| {
                let keeper = item();
                let kept = old.iter().enumerate().flat_map(|(index, old)| {
                    let restore = move |kept: Hidden<T>, new: &mut [T; N], answers: &Value| {
                        kept.restore(&mut new[index], &answers[index])
                    };
                    keeper.take(old).inside(restore).0
                });
                Hidden(kept.collect())
            },
        )
    }
}

impl<C: 'static> Keeper<C> {
    fn wrapping<T: 'static>(
        inner: Inner<T>,
        get: fn(&C) -> Option<&T>,
        get_mut: fn(&mut C) -> Option<&mut T>,
    ) -> Self {
        Self::none().with(
            move |seen, around| inner().audit(seen, around),
            move |old| {
                let Some(old) = get(old) else {
                    return Hidden::none();
                };
                let kept = inner().take(old);
                kept.inside(move |kept, new, answers| match get_mut(new) {
                    Some(new) => kept.restore(new, answers),
                    None => Ok(()),
                })
            },
        )
    }

    /// A person can remove a row, or type over it, so its position does not say which row it is.
    pub(crate) fn rows<T: 'static>(self, row: Inner<T>, rows: fn(&C) -> Vec<&T>) -> Self {
        self.with(
            move |seen, around| {
                let in_row = true;
                row().audit(seen, Surroundings { in_row, ..around })
            },
            move |old| {
                let keeper = row();
                if rows(old).into_iter().all(|old| keeper.take(old).is_empty()) {
                    Hidden::none()
                } else {
                    Hidden::lost(Cause::InRow)
                }
            },
        )
    }

    /// An entry of a map is known by its key.
    pub(crate) fn map<K: Elicitation, V: Elicitation>(
        entries: Entries<C, K, V>,
        entries_mut: EntriesMut<C, K, V>,
    ) -> Self {
        Self::none().with(
            |seen, mut around| {
                around.beside_map = false;
                V::prefill_keeper().audit(seen, around)?;
                around.in_row = true;
                K::prefill_keeper().audit(seen, around)
            },
            move |old| {
                let keeper = V::prefill_keeper();
                let mut by_key = HashMap::new();
                for (key, value) in entries(old) {
                    let kept = keeper.take(value);
                    if !kept.is_empty() {
                        by_key.insert(spelling(key), kept);
                    }
                }
                if by_key.is_empty() {
                    return Hidden::none();
                }
                Hidden::new(move |new, answers| {
                    for (key, value) in entries_mut(new) {
                        let key = spelling(key);
                        if let Some(kept) = by_key.remove(&key) {
                            kept.restore(value, &answers[&key])?;
                        }
                    }
                    Ok(())
                })
            },
        )
    }
}

/// A key as JSON spells it.
fn spelling<K: Elicitation>(key: &K) -> String {
    match json::to_value(key).unwrap_or_default() {
        Value::String(text) => text,
        other => other.to_string(),
    }
}
