//! The literals of options, pointers, collections and tuples.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::RandomState;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{Code, NoLiteral, ToCodeLiteral};

type Literal = Result<Code, NoLiteral>;

/// Writes one item, as its own type or as its original.
type Spell = fn(&dyn ToCodeLiteral) -> Literal;

fn entry(item: Spell, (key, value): (&impl ToCodeLiteral, &impl ToCodeLiteral)) -> Literal {
    Ok(Code::list([item(key)?, item(value)?]).between("(", ")"))
}

fn listed(before: &str, items: impl Iterator<Item = Literal>, after: &str) -> Literal {
    Ok(Code::list(items.collect::<Result<Vec<_>, _>>()?).between(before, after))
}

/// Sorts the items, so that one value always gives the same code.
fn hashed<S>(collection: &str, items: impl Iterator<Item = Literal>) -> Literal {
    let mut items = items.collect::<Result<Vec<_>, _>>()?;
    items.sort_by(|left, right| left.source.cmp(&right.source));
    let function = match (
        type_name::<S>() == type_name::<RandomState>(),
        items.is_empty(),
    ) {
        (true, _) => "from",
        (false, false) => "from_iter",
        (false, true) => {
            return Ok(Code::new(format!(
                "std::collections::{collection}::default()"
            )));
        }
    };
    Ok(Code::list(items).between(
        &format!("std::collections::{collection}::{function}(["),
        "])",
    ))
}

macro_rules! both_spellings {
    (|$value:ident, $item:ident| $code:expr) => {
        fn to_code_literal(&self) -> Literal {
            let ($value, $item): (_, Spell) = (self, Code::of);
            $code
        }

        fn original_literal(&self) -> Literal {
            let ($value, $item): (_, Spell) = (self, |item| item.original_literal());
            $code
        }
    };
}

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
        let (start, end) = (item(&range.start)?, item(&range.end)?);
        let ends = [start.between("start: ", ""), end.between("end: ", "")];
        Ok(Code::list(ends).between("std::ops::Range { ", " }"))
    };
    [] RangeInclusive<T>, |range| {
        listed("std::ops::RangeInclusive::new(", [range.start(), range.end()].into_iter().map(|one| item(one)), ")")
    };
    [] Option<T>, |option| match option {
        Some(value) => Ok(item(value)?.between("Some(", ")")),
        None => Ok(Code::new("None")),
    };
    [] Box<T>, |value| Ok(item(&**value)?.between("Box::new(", ")"));
    [] Arc<T>, |value| Ok(item(&**value)?.between("std::sync::Arc::new(", ")"));
    [] Vec<T>, |items| listed("vec![", items.iter().map(|one| item(one)), "]");
    [] Box<[T]>, |items| listed("vec![", items.iter().map(|one| item(one)), "].into_boxed_slice()");
    [] Arc<[T]>, |items| listed("std::sync::Arc::<[_]>::from(vec![", items.iter().map(|one| item(one)), "])");
    [const N: usize] [T; N], |items| listed("[", items.iter().map(|one| item(one)), "]");
    [] VecDeque<T>, |items| listed("std::collections::VecDeque::from([", items.iter().map(|one| item(one)), "])");
    [] BTreeSet<T>, |items| listed("std::collections::BTreeSet::from([", items.iter().map(|one| item(one)), "])");
    [S] HashSet<T, S>, |items| hashed::<S>("HashSet", items.iter().map(|one| item(one)));
    [K: ToCodeLiteral] BTreeMap<K, T>, |map| listed("std::collections::BTreeMap::from([", map.iter().map(|pair| entry(item, pair)), "])");
    [K: ToCodeLiteral, S] HashMap<K, T, S>, |map| hashed::<S>("HashMap", map.iter().map(|pair| entry(item, pair)));
    [] (T,), |tuple| Ok(item(&tuple.0)?.between("(", ",)"));
}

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
