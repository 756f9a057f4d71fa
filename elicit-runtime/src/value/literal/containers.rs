//! The literals of options, pointers, collections and tuples.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::RandomState;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::paths::Literal;
use super::{Code, NoLiteral, ToCodeLiteral};

/// Writes one item, as its own type or as its original.
type Spell = fn(&dyn ToCodeLiteral) -> Literal;

fn each<'a, T: ToCodeLiteral + 'a>(
    spell: Spell,
    items: impl IntoIterator<Item = &'a T>,
) -> impl Iterator<Item = Literal> {
    items.into_iter().map(move |item| spell(item))
}

/// Each entry of a map as `(key, value)`.
fn entries<'a, K: ToCodeLiteral + 'a, V: ToCodeLiteral + 'a>(
    spell: Spell,
    map: impl IntoIterator<Item = (&'a K, &'a V)>,
) -> impl Iterator<Item = Literal> {
    map.into_iter()
        .map(move |(key, value)| Ok(Code::list([spell(key)?, spell(value)?]).between("(", ")")))
}

fn listed(before: &str, items: impl Iterator<Item = Literal>, after: &str) -> Literal {
    let items = items.collect::<Result<Vec<_>, _>>()?;
    Ok(Code::list(items).between(before, after))
}

/// A collection with the hasher `S`. Its items are sorted, so that one value always gives the same code.
fn hashed<S>(collection: &str, items: impl Iterator<Item = Literal>) -> Literal {
    let mut items = items.collect::<Result<Vec<_>, _>>()?;
    items.sort_by(|left, right| left.source.cmp(&right.source));
    let path = format!("std::collections::{collection}");
    // Only the default hasher has `from`, and `from_iter` cannot tell the type of no items.
    if type_name::<S>() == type_name::<RandomState>() {
        Ok(Code::list(items).between(&format!("{path}::from(["), "])"))
    } else if items.is_empty() {
        Ok(Code::new(format!("{path}::default()")))
    } else {
        Ok(Code::list(items).between(&format!("{path}::from_iter(["), "])"))
    }
}

/// Writes both methods from one expression, in which `$item` is the `Spell` that suits each.
macro_rules! both_spellings {
    (|$value:ident, $item:ident| $code:expr) => {
        // The alias `Literal` is private, and rustdoc would show it here.
        fn to_code_literal(&self) -> Result<Code, NoLiteral> {
            let $value = self;
            let $item: Spell = Code::of;
            $code
        }

        fn original_literal(&self) -> Literal {
            let $value = self;
            let $item: Spell = |item| item.original_literal();
            $code
        }
    };
}

/// Each row has the parameters beside `T`, a container of `T`, and the expression for its literal.
macro_rules! literals {
    ($item:ident; $([$($generics:tt)*] $ty:ty, |$value:ident| $code:expr;)*) => {$(
        impl<T: ToCodeLiteral, $($generics)*> ToCodeLiteral for $ty {
            both_spellings!(|$value, $item| $code);
        }
    )*};
}

literals! {
    item;
    [] Range<T>, |range| {
        let start = item(&range.start)?.between("start: ", "");
        let end = item(&range.end)?.between("end: ", "");
        Ok(Code::list([start, end]).between("std::ops::Range { ", " }"))
    };
    [] RangeInclusive<T>, |range| {
        listed("std::ops::RangeInclusive::new(", each(item, [range.start(), range.end()]), ")")
    };
    [] Option<T>, |option| match option {
        Some(value) => Ok(item(value)?.between("Some(", ")")),
        None => Ok(Code::new("None")),
    };
    [] Box<T>, |value| Ok(item(&**value)?.between("Box::new(", ")"));
    [] Arc<T>, |value| Ok(item(&**value)?.between("std::sync::Arc::new(", ")"));
    [] Vec<T>, |items| listed("vec![", each(item, items.iter()), "]");
    [] Box<[T]>, |items| listed("vec![", each(item, items.iter()), "].into_boxed_slice()");
    [] Arc<[T]>, |items| listed("std::sync::Arc::<[_]>::from(vec![", each(item, items.iter()), "])");
    [const N: usize] [T; N], |items| listed("[", each(item, items.iter()), "]");
    [] VecDeque<T>, |items| listed("std::collections::VecDeque::from([", each(item, items.iter()), "])");
    [] BTreeSet<T>, |items| listed("std::collections::BTreeSet::from([", each(item, items.iter()), "])");
    [S] HashSet<T, S>, |items| hashed::<S>("HashSet", each(item, items.iter()));
    [K: ToCodeLiteral] BTreeMap<K, T>, |map| listed("std::collections::BTreeMap::from([", entries(item, map), "])");
    [K: ToCodeLiteral, S] HashMap<K, T, S>, |map| hashed::<S>("HashMap", entries(item, map));
    [] (T,), |tuple| Ok(item(&tuple.0)?.between("(", ",)"));
}

/// Implements the trait for the items in brackets and one more, and then moves that one into the brackets.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($position:tt $item:ident)*] $next_position:tt $next:ident $($rest:tt)*) => {
        impl<$($item: ToCodeLiteral,)* $next: ToCodeLiteral> ToCodeLiteral for ($($item,)* $next) {
            both_spellings!(|tuple, item| {
                let items = [$(item(&tuple.$position)?,)* item(&tuple.$next_position)?];
                Ok(Code::list(items).between("(", ")"))
            });
        }
        tuples!([$($position $item)* $next_position $next] $($rest)*);
    };
}

tuples!([0 A] 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L);
