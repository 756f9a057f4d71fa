//! How long a text or a collection may be.

use std::ops::{Bound, RangeBounds};

use crate::value::wording::count;

/// A range of lengths, with both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Lengths {
    pub(crate) min: usize,
    pub(crate) max: Option<usize>,
}

impl Lengths {
    pub(crate) const ANY: Self = Self { min: 0, max: None };

    pub(crate) fn new(range: impl RangeBounds<usize>) -> Self {
        let end = |bound: Bound<&usize>, inward| match bound {
            Bound::Included(&end) => Some(end),
            Bound::Excluded(end) => Some(end.saturating_add_signed(inward)),
            Bound::Unbounded => None,
        };
        let min = end(range.start_bound(), 1);
        let max = end(range.end_bound(), -1);
        Self {
            min: min.unwrap_or(0),
            max,
        }
    }

    pub(crate) fn contains(self, len: usize) -> bool {
        len >= self.min && self.max.is_none_or(|max| len <= max)
    }

    pub(crate) fn admit(self, len: usize, unit: &str) -> Result<(), String> {
        if self.contains(len) {
            return Ok(());
        }
        Err(format!("expected {}, but got {len}", self.in_words(unit)))
    }

    /// Completes "expected …", as in `1 to 3 characters`.
    pub(crate) fn in_words(self, unit: &str) -> String {
        match (self.min, self.max) {
            (min, Some(max)) if min == max => format!("exactly {}", count(max, unit)),
            (0, Some(max)) => format!("at most {}", count(max, unit)),
            (min, Some(max)) => format!("{min} to {}", count(max, unit)),
            (min, None) => format!("at least {}", count(min, unit)),
        }
    }
}
