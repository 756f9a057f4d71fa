//! What a transcription for Verus or Creusot is written from.

use std::ops::Bound;

use crate::proofs::sample::Integers;
use crate::value::shape::{Digits, Kind, Number, Range};

pub(crate) enum Model {
    Labels(&'static [&'static str]),
    UnknownLabel(&'static [&'static str]),
    Range(Bounded),
    Default(Bounded, i128),
    /// The limits that a standard integer's shape states.
    Limits(Bounded),
    /// A mirror of an enum with this many variants.
    Mirror(usize),
    /// A newtype over this integer.
    Newtype(String),
    ZeroSized,
    Lifetime,
}

/// An integer, and what is asked of it. Neither verifier reasons about floats.
pub(crate) struct Bounded {
    pub(super) ty: String,
    /// The ends of the type.
    pub(super) ends: [Number; 2],
    pub(super) conditions: Vec<Condition>,
}

/// `value holds number`, whose opposite is `value fails number`.
pub(super) struct Condition {
    pub(super) holds: &'static str,
    pub(super) fails: &'static str,
    pub(super) number: Number,
}

/// The primitive that has this kind's width and sign.
pub(crate) fn integer_type(kind: &Kind) -> Option<String> {
    match *kind {
        Kind::Integer { min: ..0, max, .. } => Some(format!("i{}", max.count_ones() + 1)),
        Kind::Integer { max, .. } => Some(format!("u{}", max.count_ones())),
        _ => None,
    }
}

impl Bounded {
    pub(crate) fn new(kind: &Kind, ranges: impl IntoIterator<Item = Range>) -> Option<Self> {
        let Kind::Integer { min, max, nonzero } = *kind else {
            return None;
        };
        let [least, most] = Integers::between(min.min(0), max).ends();
        let condition = |holds, fails, number| Condition {
            holds,
            fails,
            number,
        };
        let mut conditions = Vec::from_iter(nonzero.then(|| condition("!=", "==", 0.into())));
        for range in ranges {
            // A bound that the type already keeps would be a useless comparison to the compiler.
            conditions.extend(match range.low {
                Bound::Included(low) if low > least => Some(condition(">=", "<", low)),
                Bound::Excluded(low) => Some(condition(">", "<=", low)),
                _ => None,
            });
            conditions.extend(match range.high {
                Bound::Included(high) if high < most => Some(condition("<=", ">", high)),
                Bound::Excluded(high) => Some(condition("<", ">=", high)),
                _ => None,
            });
        }
        let whole = |condition: &Condition| matches!(condition.number.0, Digits::Signed(_));
        conditions.iter().all(whole).then_some(Self {
            ty: integer_type(kind)?,
            ends: [least, most],
            conditions,
        })
    }
}
