//! Numbers of every width, and ranges over them.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Bound, RangeBounds};

/// A value of any of Rust's number types.
#[derive(Debug, Clone, Copy)]
pub struct Number(pub(crate) Digits);

#[derive(Debug, Clone, Copy)]
pub(crate) enum Digits {
    Signed(i128),
    /// Only for what `i128` cannot hold.
    Huge(u128),
    Single(f32),
    Double(f64),
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Number {
            fn from(value: $integer) -> Self {
                Self(Digits::Signed(value as i128))
            }
        }
    )*};
}

from_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize);

impl From<u128> for Number {
    fn from(value: u128) -> Self {
        match i128::try_from(value) {
            Ok(signed) => Self(Digits::Signed(signed)),
            Err(_) => Self(Digits::Huge(value)),
        }
    }
}

impl From<f32> for Number {
    fn from(value: f32) -> Self {
        Self(Digits::Single(value))
    }
}

impl From<f64> for Number {
    fn from(value: f64) -> Self {
        Self(Digits::Double(value))
    }
}

impl Number {
    pub(crate) fn of_json(value: &serde_json::Value) -> Option<Self> {
        let number = value.as_number()?;
        match number.as_i128() {
            Some(whole) => Some(whole.into()),
            None => number.as_f64().map(Self::from),
        }
    }

    pub(crate) fn as_f64(self) -> f64 {
        match self.0 {
            Digits::Signed(value) => value as f64,
            Digits::Huge(value) => value as f64,
            Digits::Single(value) => value.into(),
            Digits::Double(value) => value,
        }
    }

    /// Whether this is a whole multiple of `step`, in decimal, where 0.3 is one of 0.1.
    pub(crate) fn is_multiple_of(self, step: Self) -> bool {
        let Some((digits, exponent)) = self.decimal() else {
            // Zero has no such digits, and is a multiple of everything.
            return self == 0.into();
        };
        let Some((step, step_exponent)) = step.decimal() else {
            return false;
        };
        let mut remainder = digits % step;
        for _ in step_exponent..exponent {
            // A step comes from JSON and so fits in 64 bits, which leaves room for this.
            remainder = remainder * 10 % step;
        }
        exponent >= step_exponent && remainder == 0
    }

    /// The digits without any trailing zeros, and the power of ten that they are multiplied by.
    fn decimal(self) -> Option<(u128, isize)> {
        let text = self.to_string();
        let unsigned = text.trim_start_matches('-');
        let (units, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let all = [units, decimals].concat();
        let digits = all.trim_end_matches('0');
        let exponent = units.len() as isize - digits.len() as isize;
        Some((digits.parse().ok()?, exponent))
    }

    /// The number in JSON, unless it lies past ±2^53, where JavaScript would round it.
    pub(crate) fn portable(self) -> Option<serde_json::Number> {
        const EXACT: u128 = 1 << 53;
        match self.0 {
            Digits::Signed(value) if value.unsigned_abs() <= EXACT => {
                serde_json::Number::from_i128(value)
            }
            Digits::Signed(_) | Digits::Huge(_) => None,
            _ if self.as_f64().abs() > EXACT as f64 => None,
            // Through text, so that 0.1f32 is not shown as 0.10000000149.
            Digits::Single(_) | Digits::Double(_) => self.to_string().parse().ok(),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self.0, other.0) {
            (Digits::Signed(left), Digits::Signed(right)) => Some(left.cmp(&right)),
            (Digits::Huge(left), Digits::Huge(right)) => Some(left.cmp(&right)),
            (Digits::Signed(_), Digits::Huge(_)) => Some(Ordering::Less),
            (Digits::Huge(_), Digits::Signed(_)) => Some(Ordering::Greater),
            _ => self.as_f64().partial_cmp(&other.as_f64()),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Digits::Signed(value) => value.fmt(f),
            Digits::Huge(value) => value.fmt(f),
            Digits::Single(value) => value.fmt(f),
            Digits::Double(value) => value.fmt(f),
        }
    }
}

/// The numbers that a field admits.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Range {
    pub(crate) low: Bound<Number>,
    pub(crate) high: Bound<Number>,
}

impl Range {
    pub(crate) const ALL: Self = Self {
        low: Bound::Unbounded,
        high: Bound::Unbounded,
    };

    /// Takes any of Rust's ranges, such as `1..=16` or `0.0..1.0`.
    pub fn new<N: Copy + Into<Number>>(range: impl RangeBounds<N>) -> Self {
        Self {
            low: range.start_bound().map(|&low| low.into()),
            high: range.end_bound().map(|&high| high.into()),
        }
    }

    /// The numbers from `min` to `max`, both included. A missing end is open.
    pub(crate) fn between<N: Into<Number>>(min: Option<N>, max: Option<N>) -> Self {
        let included = |end: Option<N>| match end {
            Some(end) => Bound::Included(end.into()),
            None => Bound::Unbounded,
        };
        Self {
            low: included(min),
            high: included(max),
        }
    }

    /// The range in words that stand alone, as in `at least 1`. A range without ends has none.
    pub(crate) fn caption(self) -> Option<String> {
        use Bound::{Excluded, Included, Unbounded};
        Some(match (self.low, self.high) {
            (Unbounded, Unbounded) => return None,
            (Included(low), Included(high)) => format!("from {low} to {high}"),
            (Included(low), Excluded(high)) => format!("at least {low} and below {high}"),
            (Included(low), Unbounded) => format!("at least {low}"),
            (Excluded(low), Included(high)) => format!("above {low} and at most {high}"),
            (Excluded(low), Excluded(high)) => format!("above {low} and below {high}"),
            (Excluded(low), Unbounded) => format!("above {low}"),
            (Unbounded, Included(high)) => format!("at most {high}"),
            (Unbounded, Excluded(high)) => format!("below {high}"),
        })
    }

    /// NaN lies in no range that has an end.
    pub(crate) fn contains(&self, number: Number) -> bool {
        (self.low, self.high).contains(&number)
    }

    /// The numbers that lie in both ranges.
    pub(crate) fn intersect(self, other: Self) -> Self {
        Self {
            low: tighter(self.low, other.low, Ordering::Greater),
            high: tighter(self.high, other.high, Ordering::Less),
        }
    }

    /// The same range for an `f32`, whose 0.1 lies above the 0.1 of an `f64`.
    pub(crate) fn single(self) -> Self {
        let round = |end: Number| match end.0 {
            Digits::Double(double) => Number::from(double as f32),
            _ => end,
        };
        Self {
            low: self.low.map(round),
            high: self.high.map(round),
        }
    }

    /// The same whole numbers, with both ends included.
    pub(crate) fn closed(self) -> Self {
        let close = |bound, step: i8| match bound {
            Bound::Excluded(Number(Digits::Signed(end))) => match end.checked_add(step.into()) {
                Some(end) => Bound::Included(end.into()),
                None => bound,
            },
            bound => bound,
        };
        Self {
            low: close(self.low, 1),
            high: close(self.high, -1),
        }
    }
}

fn tighter(left: Bound<Number>, right: Bound<Number>, inward: Ordering) -> Bound<Number> {
    use Bound::{Excluded, Included, Unbounded};
    match (left, right) {
        (Unbounded, bound) | (bound, Unbounded) => bound,
        (Excluded(a), Included(b)) if a == b => left,
        (Included(a) | Excluded(a), Included(b) | Excluded(b))
            if a.partial_cmp(&b) == Some(inward) =>
        {
            left
        }
        _ => right,
    }
}

/// Completes "a number …", as in `from 1 to 16` or `above 0`.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.caption() {
            None => f.write_str("of any size"),
            Some(words) if words.starts_with("at ") => write!(f, "of {words}"),
            Some(words) => f.write_str(&words),
        }
    }
}
