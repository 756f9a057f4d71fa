//! The shapes of the standard numbers say what serde accepts, and the reader gives each value back.

use std::num::NonZero;

use super::constraint::agree;
use crate::limits::Limits;
use crate::proofs::any::{Any, Verdict, assume, claim, cover};
use crate::proofs::harness::{Harness, Plan, Reach};
use crate::proofs::sample::{Integers, Rank, Sample, any_float};
use crate::proofs::source::{Filter, IntegerRules, Model};
use crate::proofs::subject::Entry;
use crate::value::shape::{Bounds, Field, Kind, Number, Range};
use crate::value::traits::Elicitation;
use crate::value::{convert, json};

impl Harness {
    /// The oracle is serde's own impl for the integer, and the shape is what is checked.
    pub const fn limits<T: Elicitation>() -> Self {
        let plan = |harness: &Self| {
            let [least, most] = wider(&harness.shape.kind).ends();
            let domain = format!("every integer from {least} to {most}");
            Plan::new("limits", domain, Reach::Symbolic).modelled(narrowing::<T>(harness))
        };
        Self::new(plan, limits::<T>).about(T::SHAPE, 0)
    }

    /// What serde writes, the reader gives back unchanged.
    pub const fn read_back<T: Elicitation + PartialEq>() -> Self {
        let plan = |harness: &Self| {
            Plan::new(
                "read-back",
                format!("every {}", harness.shape.name),
                Reach::Executed,
            )
        };
        Self::new(plan, |_, any| read_back::<T>(any)).about(T::SHAPE, 0)
    }
}

/// What the reader takes for the type, which only its shape tells it, against the type's name.
fn narrowing<T: Elicitation>(harness: &Harness) -> Option<Model> {
    let declared = IntegerRules::standard((harness.shape.rust_type)())?;
    let accepts = |_: &Harness, number| {
        let (field, json) = (Field::new::<T>("value"), Sample::Number(number).json());
        convert::field_listing(0, &field, &json, &Limits::default()).is_ok()
    };
    let domain = Integers::between(i128::MIN, i128::MAX.unsigned_abs());
    Some(Model::Limits(Filter::probe(
        declared,
        domain,
        &[],
        (*harness, accepts),
    )))
}

/// A type of more than 64 bits gets its own domain, and 0.
fn wider(kind: &Kind) -> Integers {
    match *kind {
        Kind::Integer { min, max, .. } if max > u64::MAX.into() => {
            Integers::between(min.min(0), max)
        }
        _ => Integers::JSON,
    }
}

fn limits<T: Elicitation>(harness: &Harness, any: &mut Any<'_>) -> Verdict {
    let kind = &harness.shape.kind;
    let (min, max, nonzero) = assume(match *kind {
        Kind::Integer { min, max, nonzero } => Some((min, max, nonzero)),
        _ => None,
    })?;
    let ends = [Number::from(min), Number::from(max)];
    let number = wider(kind).any(any, &|| ends.to_vec());
    let rank = Rank::of(number, kind);
    let stated = rank.is_within(Range::new(ends[0]..=ends[1]), kind)
        && !(nonzero && rank == Rank::of(0.into(), kind));
    let accepted = Sample::Number(number).read::<T>().is_some();
    agree(stated, accepted, nonzero || max <= u64::MAX.into())
}

fn read_back<T: Elicitation + PartialEq>(any: &mut Any<'_>) -> Verdict {
    let sample = match T::SHAPE.kind {
        Kind::Integer { min, max, .. } => {
            Sample::Number(Integers::between(min, max).any(any, &Vec::new))
        }
        Kind::Float { single, .. } => Sample::Number(any_float(any, single, &Vec::new)),
        Kind::Bool => Sample::Bool(any.bool()),
        _ => {
            let point = any.around(u32::from(char::MAX).into(), &|| {
                vec![0x20, 0x80, 0xd800, 0xe000]
            });
            Sample::Text(assume(char::from_u32(point as u32))?.into())
        }
    };
    let value: T = assume(sample.read())?;
    let written = assume(json::to_value(&value).ok().filter(|json| !json.is_null()))?;
    let read = convert::shape(T::SHAPE, Bounds::NONE, &written, Limits::default().depth).ok();
    let back = read.and_then(|json| json::from_value::<T>(&json).ok());
    claim(
        back == Some(value),
        "the value is refused or changed on its way in",
    )?;
    cover(&["a value that is read"], [true])
}

macro_rules! standard {
    ($($integer:ty: $limits:ident, $nonzero_limits:ident;)* => $($other:ty),*) => {
        $(
            standard!(@integer $integer, $limits);
            standard!(@integer NonZero<$integer>, $nonzero_limits);
        )*
        $(crate::__elicit_harnesses!($other; Harness::read_back::<$other>(););)*

        /// These are not registered, as a program's report lists only the ones that it uses.
        pub(crate) static ENTRIES: &[Entry] = &[
            $(Entry::of::<$integer>(), Entry::of::<NonZero<$integer>>(),)*
            $(Entry::of::<$other>(),)*
        ];
    };
    (@integer $ty:ty, $limits:ident) => {
        crate::__elicit_harnesses!($ty; Harness::read_back::<$ty>(); $limits: Harness::limits::<$ty>(),);
    };
}

standard! {
    i8: limits_of_i8, limits_of_nonzero_i8;
    i16: limits_of_i16, limits_of_nonzero_i16;
    i32: limits_of_i32, limits_of_nonzero_i32;
    i64: limits_of_i64, limits_of_nonzero_i64;
    i128: limits_of_i128, limits_of_nonzero_i128;
    isize: limits_of_isize, limits_of_nonzero_isize;
    u8: limits_of_u8, limits_of_nonzero_u8;
    u16: limits_of_u16, limits_of_nonzero_u16;
    u32: limits_of_u32, limits_of_nonzero_u32;
    u64: limits_of_u64, limits_of_nonzero_u64;
    u128: limits_of_u128, limits_of_nonzero_u128;
    usize: limits_of_usize, limits_of_nonzero_usize;
    => bool, char, f32, f64
}
