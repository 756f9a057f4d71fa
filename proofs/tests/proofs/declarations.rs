//! A user's own types, however they are declared, compile with the feature on and are found.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZero;
use std::sync::Arc;

use elicit_runtime::proofs::{Engine, Runner, Status};
use elicit_runtime::shape::Shape;
use elicit_runtime::{Elicit, Elicitation, elicit};
use serde::{Deserialize, Serialize};

mod private {
    #[elicit_runtime::elicit(range = 1..=5)]
    struct Hidden(i8);
}

#[elicit]
enum Gated {
    Kept,
    #[cfg(any())]
    Dropped,
    #[elicit(skip)]
    Skipped(u8),
}

/// Words that differ only in case, and a label that is another option's name.
#[elicit]
enum Alike {
    #[serde(rename = "mb", alias = "straße")]
    Millibit,
    #[serde(rename = "MB")]
    Megabyte,
    #[elicit(label = "Megabit")]
    Kilobit,
    #[elicit(label = " ")]
    Megabit,
}

#[elicit(validate = |level: &Level| matches!(level, Level::ReadOnly).then_some(()).ok_or("is too much"))]
#[serde(tag = "level")]
enum Level {
    ReadOnly,
    Admin,
    #[serde(other)]
    Unknown,
}

#[elicit]
struct Chain {
    next: Option<Box<Chain>>,
    #[cfg(any())]
    #[elicit(range = 1..=2)]
    absent: u8,
    #[elicit(skip)]
    cache: Vec<u8>,
    #[elicit(pattern = "^[a-z]+$")]
    name: String,
    #[elicit(range = -3..3)]
    step: NonZero<i8>,
}

#[elicit]
struct Generic<T> {
    #[elicit(range = 1..=9)]
    weight: u8,
    value: T,
}

#[elicit]
#[serde(tag = "kind")]
enum Tagged {
    Empty,
    Sized {
        #[elicit(range = 2..)]
        size: u8,
    },
}

#[elicit(newtype)]
struct Shared(Arc<(HashSet<bool>, BTreeMap<u8, String>, Tagged)>);

#[elicit(range = 0..)]
struct Anything(u8);

#[elicit(pattern = "^tok_[0-9a-f]{32}$")]
struct Token(String);

#[derive(Serialize, Deserialize, Elicit)]
struct Derived {
    #[elicit(range = 1..=9)]
    weight: u8,
}

#[derive(Serialize, Deserialize)]
struct ByHand;

impl Elicitation for ByHand {
    const SHAPE: &'static Shape = &Shape::unit::<Self>("declarations::ByHand");
}

#[test]
fn each_gets_the_harnesses_that_it_can_have() {
    #[elicit]
    enum Local {
        Only,
    }

    let runner = Runner::new()
        .subject::<Generic<ByHand>>()
        .matching("declarations::");
    let report = runner.engines([Engine::Test]).run();
    assert!(report.passed(), "{report}");
    for (subject, property, status) in [
        ("Hidden", "constraint", Status::Exhaustive),
        ("Hidden", "lossless", Status::Exhaustive),
        ("Gated", "labels", Status::Exhaustive),
        ("Alike", "labels", Status::Exhaustive),
        ("Alike", "unknown-label", Status::Sampled),
        ("Level", "unknown-label", Status::Sampled),
        ("Local", "labels", Status::Exhaustive),
        ("Chain", "constraint(name)", Status::Sampled),
        ("Chain", "constraint(step)", Status::Exhaustive),
        ("ByHand>", "answer(weight)", Status::Exhaustive),
        ("Tagged", "constraint(Sized.size)", Status::Exhaustive),
        ("Shared", "lossless", Status::Sampled),
        ("Anything", "constraint", Status::Exhaustive),
        ("Token", "constraint", Status::Trusted),
        ("Derived", "answer(weight)", Status::Exhaustive),
        ("ByHand", "source", Status::Trusted),
    ] {
        let mut rows = report.rows().iter();
        let row = rows.find(|row| row.subject.ends_with(subject) && row.property == property);
        assert_eq!(
            row.map(|row| row.status),
            Some(status),
            "{subject} {property}"
        );
    }
    assert!(matches!(Gated::Skipped(1), Gated::Skipped(1)));
    let chain: Chain = serde_json::from_str(r#"{"name": "a", "step": 1}"#).unwrap();
    assert!(chain.cache.is_empty());
}
