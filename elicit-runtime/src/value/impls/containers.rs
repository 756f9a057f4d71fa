//! Options, pointers, collections, ranges and tuples.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::value::hidden::Keeper;
use crate::value::shape::{Field, Kind, Link, Shape};
use crate::value::traits::Elicitation;

const fn list<T: Elicitation>(unique: bool) -> Kind {
    Kind::List {
        item: Link::to::<T>(),
        unique,
    }
}

const fn map<K: Elicitation, V: Elicitation>() -> Kind {
    Kind::Map {
        key: Link::to::<K>(),
        value: Link::to::<V>(),
    }
}

impl<T: Elicitation> Elicitation for Option<T> {
    const SHAPE: &'static Shape = &Shape::new::<Self>("Option", Kind::Option(Link::to::<T>()));

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::option(T::prefill_keeper)
    }
}

impl<T: Elicitation> Elicitation for Box<T> {
    const SHAPE: &'static Shape = T::SHAPE;

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::boxed(T::prefill_keeper)
    }
}

impl<T: Elicitation> Elicitation for Arc<T> {
    const SHAPE: &'static Shape = T::SHAPE;

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::shared(T::prefill_keeper)
    }
}

impl<T: Elicitation> Elicitation for Vec<T> {
    const SHAPE: &'static Shape = &Shape::new::<Self>("Vec", list::<T>(false));

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::list(T::prefill_keeper)
    }
}

impl<T: Elicitation> Elicitation for Box<[T]> {
    const SHAPE: &'static Shape = Vec::<T>::SHAPE;

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::<Self>::none().rows(T::prefill_keeper, |old| old.iter().collect())
    }
}

impl<T: Elicitation> Elicitation for Arc<[T]> {
    const SHAPE: &'static Shape = Vec::<T>::SHAPE;

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::<Self>::none().rows(T::prefill_keeper, |old| old.iter().collect())
    }
}

impl<T: Elicitation> Elicitation for VecDeque<T> {
    const SHAPE: &'static Shape = &Shape::new::<Self>("VecDeque", list::<T>(false));

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::<Self>::none().rows(T::prefill_keeper, |old| old.iter().collect())
    }
}

impl<T: Elicitation + Ord> Elicitation for BTreeSet<T> {
    const SHAPE: &'static Shape = &Shape::new::<Self>("BTreeSet", list::<T>(true));

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::<Self>::none().rows(T::prefill_keeper, |old| old.iter().collect())
    }
}

impl<T: Elicitation + Eq + Hash, S: BuildHasher + Default + 'static> Elicitation for HashSet<T, S> {
    const SHAPE: &'static Shape = &Shape::new::<Self>("HashSet", list::<T>(true));

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::<Self>::none().rows(T::prefill_keeper, |old| old.iter().collect())
    }
}

impl<K: Elicitation + Ord, V: Elicitation> Elicitation for BTreeMap<K, V> {
    const SHAPE: &'static Shape = &Shape::new::<Self>("BTreeMap", map::<K, V>());

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::<Self>::map(|old| old.iter().collect(), |new| new.iter_mut().collect())
    }
}

impl<K, V, S> Elicitation for HashMap<K, V, S>
where
    K: Elicitation + Eq + Hash,
    V: Elicitation,
    S: BuildHasher + Default + 'static,
{
    const SHAPE: &'static Shape = &Shape::new::<Self>("HashMap", map::<K, V>());

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::<Self>::map(|old| old.iter().collect(), |new| new.iter_mut().collect())
    }
}

impl Elicitation for serde_json::Map<String, Value> {
    const SHAPE: &'static Shape = &Shape::new::<Self>("Map", map::<String, Value>());
}

impl<T: Elicitation> Elicitation for Range<T> {
    const SHAPE: &'static Shape =
        &Shape::structure::<Self>("Range", &[Field::new::<T>("start"), Field::new::<T>("end")]);

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::<Self>::none().rows(T::prefill_keeper, |old| vec![&old.start, &old.end])
    }
}

impl<T: Elicitation> Elicitation for RangeInclusive<T> {
    const SHAPE: &'static Shape = &Shape::new::<Self>("RangeInclusive", Range::<T>::SHAPE.kind);

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::<Self>::none().rows(T::prefill_keeper, |old| vec![old.start(), old.end()])
    }
}

/// serde reads and writes arrays of up to 32 items.
impl<T: Elicitation, const N: usize> Elicitation for [T; N]
where
    Self: Serialize + DeserializeOwned,
{
    const SHAPE: &'static Shape = &Shape::new::<Self>(
        "array",
        Kind::Array {
            item: Link::to::<T>(),
            len: N,
        },
    );

    fn prefill_keeper() -> Keeper<Self> {
        Keeper::array(T::prefill_keeper)
    }
}

/// Adds one item of a tuple to its keeper.
macro_rules! item {
    ($keeper:ident, $position:tt, $item:ident) => {
        $keeper.field(
            "",
            stringify!($position),
            |old| Some(&old.$position),
            |new| Some(&mut new.$position),
            |_| $item::prefill_keeper(),
        )
    };
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($position:tt $item:ident)*] $next_position:tt $next:ident $($rest:tt)*) => {
        impl<$($item: Elicitation,)* $next: Elicitation> Elicitation for ($($item,)* $next,) {
            const SHAPE: &'static Shape = &Shape::tuple::<Self>("tuple", &[
                $(Field::new::<$item>(stringify!($position)),)*
                Field::new::<$next>(stringify!($next_position)),
            ]);

            fn prefill_keeper() -> Keeper<Self> {
                let keeper = Keeper::<Self>::none();
                $(let keeper = item!(keeper, $position, $item);)*
                item!(keeper, $next_position, $next)
            }
        }
        tuples!([$($position $item)* $next_position $next] $($rest)*);
    };
}

tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L);
