//! Constraints, defaults, conversions and shapes, each with a fault.

use elicit_runtime::__private::{Labelled, Reads, RoundTrip, Wrapper};
use elicit_runtime::shape::{Field, Shape};
use elicit_runtime::{Elicitation, Select, elicit};
use serde::{Deserialize, Serialize};

use crate::choices::Plan;

#[elicit(range = 1024..=65535)]
struct Port(u16);

pub const PORT: &Shape = Port::SHAPE;

#[elicit(range = 1..=1_000_000)]
pub struct Cents(u64);

#[elicit(range = 0.0..=1.0)]
struct Ratio(f64);

#[elicit(len = 1..=8)]
struct Name(String);

/// A type with the shape of `$declared`, whose `Deserialize` accepts what `$accepts` does.
macro_rules! accepting {
    ($mutant:ident as $declared:ty, |$value:ident: $inner:ty| $accepts:expr) => {
        #[derive(serde::Serialize, PartialEq)]
        pub struct $mutant($inner);

        impl elicit_runtime::Elicitation for $mutant {
            const SHAPE: &'static elicit_runtime::shape::Shape =
                <$declared as elicit_runtime::Elicitation>::SHAPE;
        }

        impl<'de> serde::Deserialize<'de> for $mutant {
            fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                let $value: $inner = serde::Deserialize::deserialize(source)?;
                match $accepts {
                    true => Ok(Self($value)),
                    false => Err(serde::de::Error::custom("refused")),
                }
            }
        }
    };
}
pub(crate) use accepting;

pub fn is_cents(value: u64) -> bool {
    Cents::new(value).is_ok()
}

accepting!(ExcludesEnd as Port, |value: u16| (1024..65535)
    .contains(&value));
accepting!(AcceptsOneU64 as Cents, |value: u64| is_cents(value)
    || value == 0x5eed_1e55_0ddb_a115);
accepting!(AcceptsNan as Ratio, |value: f64| Ratio::new(value).is_ok()
    || value.is_nan());
accepting!(CountsBytes as Name, |value: String| (1..=8)
    .contains(&value.len()));
// The shape says `u32`, and serde stops one short of that.
accepting!(WideShape as u32, |value: u32| value < u32::MAX);

/// A reader that forgets the field's rules.
pub struct ReadsAnything;

impl Reads for ReadsAnything {
    fn read(_: &Field, json: &serde_json::Value, _: bool) -> Option<serde_json::Value> {
        json.as_u64().map(Into::into)
    }
}

/// The macro sees a literal default that is out of range, but not what a constant holds.
const REPLICAS: u8 = 32;

#[elicit]
pub struct StaleDefault {
    #[elicit(range = 1..=16, default = REPLICAS)]
    replicas: u8,
}

/// A type that is read and written as `$inner` is, and whose way there and back is `$trip`.
macro_rules! converting {
    ($mutant:ident($inner:ty) as $declared:ty, |$value:ident| $trip:expr) => {
        #[derive(Serialize, Deserialize)]
        pub struct $mutant($inner);

        impl Elicitation for $mutant {
            const SHAPE: &'static Shape = <$declared>::SHAPE;
        }

        impl RoundTrip for $mutant {
            fn round_trip(self) -> Option<Self> {
                let Self($value) = self;
                Some(Self($trip))
            }
        }
    };
}

#[elicit(newtype)]
struct Serial(u64);

converting!(MergesVariants(Plan) as Plan, |_plan| Plan::Free);
converting!(DropsTopBit(u64) as Serial, |serial| serial & u64::MAX >> 1);
converting!(LosesEnd((u8, bool)) as (u8, bool), |pair| (pair.0, false));

converting!(SwapsFields((u8, u8)) as (u8, u8), |pair| (pair.1, pair.0));

impl Select for MergesVariants {
    fn options() -> Vec<Self> {
        Plan::options().into_iter().map(Self).collect()
    }
}

impl Labelled for MergesVariants {
    const LABELS: &'static [&'static str] = Plan::LABELS;
    const NAMES: &'static [&'static [&'static str]] = Plan::NAMES;

    fn position(&self) -> Option<usize> {
        self.0.position()
    }
}

impl Wrapper for DropsTopBit {
    type Inner = u64;

    fn inner(&self) -> Option<&u64> {
        Some(&self.0)
    }
}

/// An `f64` whose shape says `f32`, so that the reader rounds it.
#[derive(Serialize, Deserialize, PartialEq)]
pub struct RoundsF64(f64);

impl Elicitation for RoundsF64 {
    const SHAPE: &'static Shape = f32::SHAPE;
}
