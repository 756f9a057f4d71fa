//! A mirror or a newtype converts to the other type and back without loss.

use super::choice::Labelled;
use crate::__private::Wrapper;
use crate::proofs::any::{Any, Stop, Verdict, assume, claim, cover, ever};
use crate::proofs::harness::{Harness, Plan, Reach};
use crate::proofs::sample::{Builder, Sample};
use crate::value::json;
use crate::value::shape::{Bounds, Digits, Number};
use crate::value::traits::Elicitation;

/// Both generated conversions, one after the other.
pub trait RoundTrip: Elicitation {
    /// Gives nothing if the way back is refused.
    fn round_trip(self) -> Option<Self>;
}

/// Converts with `there`, and back with `TryFrom`, which every `From` gives too.
pub fn through<T: TryFrom<Other>, Other>(value: T, there: fn(T) -> Other) -> Option<T> {
    T::try_from(there(value)).ok()
}

const REFUSED: Stop = Stop::Broken("the way back is refused");
const NO_VALUE: Reach = Reach::Trusted("no value of the type could be made");

impl Harness {
    /// Compares the values as serde writes them.
    pub const fn lossless<T: RoundTrip>() -> Self {
        let plan = |_: &Self| plan_built::<T>("lossless");
        Self::new(plan, |_, any| survives(assume(built::<T>(any))?, written))
    }

    /// For a mirror with `build` or `get`, whose first trip is free to fill in and to normalise.
    pub const fn settles<T: RoundTrip>() -> Self {
        let plan = |_: &Self| plan_built::<T>("settles");
        Self::new(plan, |_, any| {
            let settled = assume(built::<T>(any))?.round_trip();
            survives(settled.ok_or(REFUSED)?, written)
        })
    }

    /// Compares the options' positions.
    pub const fn lossless_choice<T: RoundTrip + Labelled>() -> Self {
        let plan = |_: &Self| Plan::new("lossless", "every option", Reach::Symbolic);
        Self::new(plan, |_, any| {
            let option = T::options().into_iter().nth(any.index(T::LABELS.len()));
            survives(assume(option)?, T::position)
        })
        .about(T::SHAPE, 0)
    }

    /// Compares the numbers' bits.
    pub const fn lossless_number<T: RoundTrip + Wrapper<Inner: Copy + Into<Number>>>() -> Self {
        let plan = |harness: &Self| {
            let Some(site) = harness.site() else {
                return Plan::new("lossless", "", NO_VALUE);
            };
            let reach = match site.is_validated() || harness.shape.rules.check.is_some() {
                false => Reach::Symbolic,
                true if ever(|any| offered::<T>(harness, any).is_some()) => Reach::Executed,
                true => NO_VALUE,
            };
            Plan::new("lossless", site.domain(), reach)
        };
        Self::new(plan, |harness, any| {
            let value = assume(offered::<T>(harness, any))?;
            survives(value, |value| {
                value.inner().map(|&number| bits(number.into()))
            })
        })
        .about(T::SHAPE, 0)
    }
}

fn plan_built<T: Elicitation>(property: &str) -> Plan {
    let possible = ever(|any| built::<T>(any).is_some());
    let reach = if possible { Reach::Executed } else { NO_VALUE };
    Plan::new(property, "every value that can be asked for", reach)
}

fn written<T: Elicitation>(value: &T) -> Option<serde_json::Value> {
    json::to_value(value).ok()
}

fn built<T: Elicitation>(any: &mut Any<'_>) -> Option<T> {
    Builder::new(any).shape(T::SHAPE, Bounds::NONE)?.read()
}

fn offered<T: Elicitation>(harness: &Harness, any: &mut Any<'_>) -> Option<T> {
    Sample::read(&harness.site()?.offer(any)?)
}

/// By its bits, so that NaN is itself and -0.0 is not 0.0.
fn bits(number: Number) -> u128 {
    match number.0 {
        Digits::Signed(whole) => whole as u128,
        Digits::Huge(whole) => whole,
        Digits::Single(float) => float.to_bits().into(),
        Digits::Double(float) => float.to_bits().into(),
    }
}

fn survives<T: RoundTrip, K: PartialEq>(value: T, key: fn(&T) -> Option<K>) -> Verdict {
    let before = assume(key(&value))?;
    let back = value.round_trip().ok_or(REFUSED)?;
    claim(key(&back) == Some(before), "the value comes back changed")?;
    cover(&["a value that is converted"], [true])
}
