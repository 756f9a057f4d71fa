//! Finds out which integers the real code refuses by running it, and says which ones it should.

use std::collections::BTreeMap;
use std::ops::{Bound, RangeInclusive};
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;

use crate::proofs::any::{Domain, Seeded};
use crate::proofs::harness::Harness;
use crate::proofs::sample::Integers;
use crate::value::shape::{Digits, Kind, Number, Range};

/// A filter is compared with the code on every value of up to 16 bits, else on this many.
const SAMPLES: usize = 2048;

/// An integer type, and what a declaration asks of it. Neither verifier reasons about floats.
pub(crate) struct IntegerRules {
    pub(super) ty: String,
    /// Pairs of an operator and its right side.
    pub(super) conditions: Vec<(&'static str, Number)>,
}

impl IntegerRules {
    /// Gives nothing unless the ranges bound an integer.
    pub(crate) fn ranges(kind: &Kind, ranges: impl Iterator<Item = Range>) -> Option<Self> {
        let Kind::Integer { min, max, nonzero } = *kind else {
            return None;
        };
        let mut conditions = Vec::from_iter(nonzero.then(|| ("!=", 0.into())));
        for Range { low, high } in ranges {
            for (bound, included, excluded) in [(low, ">=", ">"), (high, "<=", "<")] {
                conditions.extend(match bound {
                    Bound::Included(end) => Some((included, end)),
                    Bound::Excluded(end) => Some((excluded, end)),
                    Bound::Unbounded => None,
                });
            }
        }
        let ty = match min {
            ..0 => format!("i{}", max.count_ones() + 1),
            _ => format!("u{}", max.count_ones()),
        };
        let whole = |(_, end): &(_, Number)| matches!(end.0, Digits::Signed(_));
        (!conditions.is_empty() && conditions.iter().all(whole)).then_some(Self { ty, conditions })
    }

    /// A standard integer that `i128` holds with room to spare, by the compiler's name for it.
    pub(crate) fn standard(rust_type: &str) -> Option<Self> {
        let nonzero = rust_type
            .strip_suffix('>')
            .and_then(|ty| ty.split_once('<'));
        let ty = nonzero.map_or(rust_type, |(_, primitive)| primitive);
        (!ty.ends_with("128")).then(|| Self {
            ty: ty.replace("size", &usize::BITS.to_string()),
            conditions: Vec::from_iter(nonzero.map(|_| ("!=", 0.into()))),
        })
    }
}

/// Whether the real code accepts a number.
pub(crate) type Accepts = fn(&Harness, Number) -> bool;

/// Code that accepts some integers and refuses the others.
pub(crate) struct Filter {
    pub(super) declared: IntegerRules,
    pub(super) domain: Integers,
    /// The code's answers, by distance from the least number, on both sides of each change.
    pub(super) answers: BTreeMap<u128, bool>,
    code: (Harness, Accepts),
    disagreement: OnceLock<Option<Number>>,
}

impl Filter {
    /// Tries the numbers around each of `edges`, and bisects wherever two neighbours' answers differ.
    pub(crate) fn probe(
        declared: IntegerRules,
        domain: Integers,
        edges: &[Number],
        code: (Harness, Accepts),
    ) -> Self {
        let mut filter = Self {
            declared,
            domain,
            answers: BTreeMap::new(),
            code,
            disagreement: OnceLock::new(),
        };
        let (last, edges) = (domain.last(), &|| domain.edges(edges.to_vec()));
        let places = Domain { last, edges }.boundaries();
        let mut known = (0, filter.accepts(0));
        filter.answers.insert(known.0, known.1);
        for place in places {
            let answer = filter.accepts(place);
            if answer != known.1 {
                let (mut before, mut after) = (known.0, place);
                while after - before > 1 {
                    match before.midpoint(after) {
                        middle if filter.accepts(middle) == answer => after = middle,
                        middle => before = middle,
                    }
                }
                filter.answers.extend([(before, !answer), (after, answer)]);
            }
            known = (place, answer);
        }
        filter.answers.insert(known.0, known.1);
        filter
    }

    /// A panic counts as a refusal here. It is for the harness to report.
    fn accepts(&self, place: u128) -> bool {
        let (harness, accepts) = &self.code;
        let accepts = AssertUnwindSafe(|| accepts(harness, self.domain.at(place)));
        panic::catch_unwind(accepts).unwrap_or(false)
    }

    /// The runs of refused numbers, by distance from the least number.
    pub(super) fn refused(&self) -> Vec<RangeInclusive<u128>> {
        let answers = Vec::from_iter(self.answers.iter());
        let runs = answers.chunk_by(|left, right| left.1 == right.1);
        let refused = runs.filter(|run| !run[0].1);
        refused
            .map(|run| *run[0].0..=*run[run.len() - 1].0)
            .collect()
    }

    /// A number that the probes misjudged.
    pub(super) fn disagreement(&self) -> Option<Number> {
        *self.disagreement.get_or_init(|| {
            let (refused, last) = (self.refused(), self.domain.last());
            let differs = |place: &u128| {
                self.accepts(*place) == refused.iter().any(|run| run.contains(place))
            };
            let (mut seeded, edges) = (Seeded::default(), &|| {
                self.answers.keys().copied().collect()
            });
            let samples = (0..SAMPLES).map(|_| seeded.draw(Domain { last, edges }));
            let found = match last <= u16::MAX.into() {
                true => (0..=last).find(differs),
                false => samples.into_iter().find(differs),
            };
            found.map(|place| self.domain.at(place))
        })
    }
}
