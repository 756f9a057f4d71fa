//! Draws numbers from their whole domain, and orders them without Rust's own comparison of floats.

use std::ops::Bound;

use crate::proofs::any::Any;
use crate::value::shape::{Digits, Kind, Number, Range};

/// The whole numbers from `low`, in two's complement, to `low + span`.
#[derive(Clone, Copy)]
pub(crate) struct Integers {
    low: u128,
    span: u128,
    signed: bool,
}

fn bits(number: Number) -> u128 {
    match number.0 {
        Digits::Signed(whole) => whole as u128,
        Digits::Huge(whole) => whole,
        Digits::Single(_) | Digits::Double(_) => number.as_f64() as i128 as u128,
    }
}

impl Integers {
    /// All that 64 bits can hold, with a sign or without, and so all that JSON holds exactly.
    pub(crate) const JSON: Self = Self::between(i64::MIN as i128, u64::MAX as u128);

    pub(crate) const fn between(min: i128, max: u128) -> Self {
        Self {
            low: min as u128,
            span: max.wrapping_sub(min as u128),
            signed: min < 0,
        }
    }

    /// Those in a range that has both ends.
    pub(crate) fn within(range: Range) -> Option<Self> {
        let end = |bound, inward: i128| match bound {
            Bound::Included(end) => Some(bits(end)),
            Bound::Excluded(end) => Some(bits(end).wrapping_add_signed(inward)),
            Bound::Unbounded => None,
        };
        let (low, high) = (end(range.low, 1)?, end(range.high, -1)?);
        let negative = |end| matches!(end, Number(Digits::Signed(..0)));
        Some(Self {
            low,
            span: high.wrapping_sub(low),
            signed: matches!(range.low, Bound::Included(end) | Bound::Excluded(end) if negative(end)),
        })
    }

    pub(crate) fn at(self, offset: u128) -> Number {
        let bits = self.low.wrapping_add(offset);
        if self.signed {
            Number::from(bits as i128)
        } else {
            Number::from(bits)
        }
    }

    pub(crate) fn ends(self) -> [Number; 2] {
        [self.at(0), self.at(self.span)]
    }

    /// The distance from the least number to the greatest.
    pub(crate) fn last(self) -> u128 {
        self.span
    }

    /// The distances of these numbers, and of those where 64 bits and a float's exact range run out.
    pub(crate) fn edges(self, edges: Vec<Number>) -> Vec<u128> {
        let usual = [0, 1 << 53, 1 << 63, 1 << 64, 1 << 127];
        let edges = edges.into_iter().map(bits).chain(usual);
        edges.map(|edge| edge.wrapping_sub(self.low)).collect()
    }

    pub(crate) fn any(self, any: &mut Any<'_>, edges: &dyn Fn() -> Vec<Number>) -> Number {
        self.at(any.around(self.span, &|| self.edges(edges())))
    }
}

/// Any bit pattern, so NaN, the infinities and both zeros too.
pub(crate) fn any_float(
    any: &mut Any<'_>,
    single: bool,
    edges: &dyn Fn() -> Vec<Number>,
) -> Number {
    let patterns = || {
        let usual = [0.0, 0.1, 1.0, f64::INFINITY, f64::NAN];
        let edges = edges().into_iter().map(Number::as_f64).chain(usual);
        let pattern = |edge: f64| match single {
            true => u128::from((edge as f32).to_bits()),
            false => u128::from(edge.to_bits()),
        };
        edges.flat_map(|edge| [edge, -edge]).map(pattern).collect()
    };
    if single {
        f32::from_bits(any.around(u32::MAX.into(), &patterns) as u32).into()
    } else {
        f64::from_bits(any.around(u64::MAX.into(), &patterns) as u64).into()
    }
}

/// A number's place in the order of its type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rank {
    /// In two's complement, with a bit more for the sign.
    At {
        negative: bool,
        bits: u128,
    },
    NotANumber,
}

impl Rank {
    pub(crate) fn of(number: Number, kind: &Kind) -> Self {
        let float = |bits: u64, sign: u64, infinity: u64| match bits & !sign {
            size if size > infinity => Self::NotANumber,
            size if bits & sign == 0 => Self::whole(size.into()),
            size => Self::whole(-i128::from(size)),
        };
        let single = |value: f32| float(value.to_bits().into(), 1 << 31, 0xff << 23);
        match (number.0, kind) {
            (Digits::Single(value), Kind::Float { single: true, .. }) => single(value),
            (_, Kind::Float { single: true, .. }) => single(number.as_f64() as f32),
            (_, Kind::Float { .. }) => float(number.as_f64().to_bits(), 1 << 63, 0x7ff << 52),
            (Digits::Huge(bits), _) => Self::At {
                negative: false,
                bits,
            },
            _ => Self::whole(bits(number) as i128),
        }
    }

    fn whole(whole: i128) -> Self {
        Self::At {
            negative: whole < 0,
            bits: whole as u128,
        }
    }

    /// NaN is on neither side of anything. No `&&`, as each would split a symbolic engine's path.
    fn is_below(self, other: Self, or_equal: bool) -> bool {
        let (
            Self::At { negative, bits },
            Self::At {
                negative: other_negative,
                bits: other_bits,
            },
        ) = (self, other)
        else {
            return false;
        };
        let by_bits = (bits < other_bits) | (or_equal & (bits == other_bits));
        (negative & !other_negative) | ((negative == other_negative) & by_bits)
    }

    pub(crate) fn is_within(self, range: Range, kind: &Kind) -> bool {
        let above = match range.low {
            Bound::Included(low) => Self::of(low, kind).is_below(self, true),
            Bound::Excluded(low) => Self::of(low, kind).is_below(self, false),
            Bound::Unbounded => true,
        };
        let below = match range.high {
            Bound::Included(high) => self.is_below(Self::of(high, kind), true),
            Bound::Excluded(high) => self.is_below(Self::of(high, kind), false),
            Bound::Unbounded => true,
        };
        above & below
    }
}
