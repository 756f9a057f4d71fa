//! A fault in the code changes the body of its transcription, and never the contract.

use elicit_proofs::specimens::{Port, Tier};
use elicit_runtime::__private::{Flow, Harness, Labelled, Proven, Subject, flow_mutants};
use elicit_runtime::proofs::{Engine, Runner, Status};
use elicit_runtime::shape::{Field, Range, Shape, Tagging, Variant};
use elicit_runtime::{Elicitation, Select};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

macro_rules! subject {
    ($harness:expr) => {
        Subject::mutant("Subject", const { &[$harness] })
    };
}

/// The lines of the contracts, and the other lines of the functions, for Verus and then Creusot.
fn split(subject: &Subject) -> [(Vec<String>, Vec<String>); 2] {
    let [_, verus, creusot] = subject.sources();
    [verus, creusot].map(|source| {
        let lines = source.lines().skip(2).map(|line| line.trim().to_owned());
        let lines = lines.take_while(|line| line != "#[test]");
        lines.partition(|line| line.contains("ensures") || line.contains("==>"))
    })
}

/// `changes` has, for each verifier that gets the row, a line that only one of the two bodies has.
#[track_caller]
fn assert_only_body_changes(sound: &Subject, faulty: &Subject, changes: [Option<&str>; 2]) {
    for ((sound, faulty), line) in split(sound).into_iter().zip(split(faulty)).zip(changes) {
        assert_eq!(sound.0, faulty.0);
        assert_eq!(sound.0.is_empty(), line.is_none());
        let has = |body: &[String]| body.iter().any(|own| Some(own.as_str()) == line);
        assert!(
            line.is_none() || has(&sound.1) != has(&faulty.1),
            "{sound:#?} {faulty:#?}"
        );
    }
}

/// Declared as `Port` is, with a check that also refuses the ports from `FIRST` to `LAST`.
#[derive(Serialize)]
struct Refuses<const FIRST: u16, const LAST: u16>(Port);

impl<const FIRST: u16, const LAST: u16> Elicitation for Refuses<FIRST, LAST> {
    const SHAPE: &'static Shape = Port::SHAPE;
}

impl<'de, const FIRST: u16, const LAST: u16> Deserialize<'de> for Refuses<FIRST, LAST> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let port = u16::deserialize(source)?;
        let port = Port::new(port)
            .ok()
            .filter(|_| !(FIRST..=LAST).contains(&port));
        port.map(Self).ok_or_else(|| D::Error::custom("refused"))
    }
}

#[test]
fn a_range_has_the_ends_that_the_check_keeps() {
    let sound = subject!(Harness::constraint::<Port>(0));
    for (faulty, line) in [
        (
            subject!(Harness::constraint::<Refuses<1024, 1024>>(0)),
            "if value < 1025 { return None; }",
        ),
        (
            subject!(Harness::constraint::<Refuses<40000, 65535>>(0)),
            "if value > 39999 { return None; }",
        ),
        (
            subject!(Harness::constraint::<Refuses<1025, 1025>>(0)),
            "if value == 1025 { return None; }",
        ),
    ] {
        assert_only_body_changes(&sound, &faulty, [Some(line); 2]);
    }
}

#[test]
fn a_transcription_that_misses_a_fault_fails_its_row() {
    let subjects = vec![subject!(Harness::constraint::<Refuses<4242, 4242>>(0))];
    let report = Runner::of(subjects)
        .engines([Engine::Verus, Engine::Creusot])
        .run();
    let rows = Vec::from_iter(report.rows().iter().map(|row| (row.status, &*row.bound)));
    let failed = (
        Status::Failed,
        "the transcription differs from the real code at 4242",
    );
    assert_eq!(rows, [failed; 2]);
}

/// A type whose shape is written here.
macro_rules! shaped {
    ($name:ident($inner:ty) = $shape:expr) => {
        #[derive(Serialize, Deserialize)]
        struct $name($inner);

        impl Elicitation for $name {
            const SHAPE: &'static Shape = &$shape;
        }
    };
}

#[test]
fn limits_are_those_that_the_reader_keeps() {
    shaped!(Narrow(u32) = Shape::newtype::<u32>("u32", &Field::new::<u16>("0")));
    assert_only_body_changes(
        &subject!(Harness::limits::<u32>()),
        &subject!(Harness::limits::<Narrow>()),
        [Some("if value > 65535 { return None; }"); 2],
    );
}

#[test]
fn a_default_is_the_value_that_the_code_gives() {
    const REPLICAS: Field = Field::new::<u8>("0").range(|| Range::new(1..=16));
    shaped!(Two(u8) = Shape::newtype::<Self>("Replicas", &REPLICAS.default(|| 2.into())));
    shaped!(Zero(u8) = Shape::newtype::<Self>("Replicas", &REPLICAS.default(|| 0.into())));
    assert_only_body_changes(
        &subject!(Harness::default::<Two>(0)),
        &subject!(Harness::default::<Zero>(0)),
        [Some("0"); 2],
    );
}

// Declared as `Tier` is. Its alias has moved to another option, and its last option is not listed.
shaped!(
    Muddled(Tier) = Shape::enumeration::<Self>(
        "Tier",
        Tagging::External,
        &[
            Variant::unit("free"),
            Variant::unit("pro").label("Pro, $25").aliases(&["gratis"]),
            Variant::unit("small_business").label("Café"),
        ]
    )
);

impl Select for Muddled {
    fn options() -> Vec<Self> {
        vec![Self(Tier::Free), Self(Tier::Pro)]
    }
}

impl Labelled for Muddled {
    const LABELS: &'static [&'static str] = Tier::LABELS;
    const NAMES: &'static [&'static [&'static str]] = Tier::NAMES;

    fn position(&self) -> Option<usize> {
        self.0.position()
    }
}

#[test]
fn a_word_leads_where_the_reader_takes_it() {
    assert_only_body_changes(
        &subject!(Harness::labels::<Tier>()),
        &subject!(Harness::labels::<Muddled>()),
        [Some(r#"if text == "gratis" { return Some(1); }"#), None],
    );
}

#[test]
fn options_are_as_many_as_select_lists() {
    let [_, sound] = split(&subject!(Harness::label_count::<Tier>()));
    let [_, faulty] = split(&subject!(Harness::label_count::<Muddled>()));
    assert_eq!(sound.0, faulty.0);
    let pushes = |body: &[String]| body.iter().filter(|line| line.contains("push")).count();
    assert_eq!((pushes(&sound.1), pushes(&faulty.1)), (3 + 3, 3 + 2));
}

#[test]
fn the_lifetime_check_is_its_own_text() {
    let alive_at_expiry = flow_mutants().swap_remove(0);
    assert_only_body_changes(
        &Subject::mutant("Subject", Flow::HARNESSES),
        &alive_at_expiry,
        [Some("now <= exp && iat <= now.saturating_add(SKEW)"); 2],
    );
}
