//! Literals of annotated and foreign types are assembled and built, and the program prints them back.

use std::fmt::Debug;

use chrono::{DateTime, FixedOffset};
use elicit_runtime::literal::{Code, Program};
use elicit_runtime::{ToCodeLiteral, code};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use specimens::*;

const AWKWARD: &str = "\"'{}\\ \0\r\n\t\u{7f}\u{202e}\u{2066} */ // 日本語";

/// The steps of a program, and the line that each must print.
#[derive(Default)]
struct Proof(Vec<(Code, String)>);

impl Proof {
    fn expect(&mut self, ty: &str, literal: Code, original: &dyn Debug) {
        let step = code!(
            "let value: {} = {}; println!(\"{{value:?}}\");",
            Code::new(ty),
            literal
        );
        self.0.push((step.unwrap(), format!("{original:?}")));
    }

    fn value(&mut self, ty: &str, value: impl ToCodeLiteral + Debug) {
        self.expect(ty, Code::of(&value).unwrap(), &value);
    }

    fn sample(&mut self, ty: &str, values: impl Strategy<Value: ToCodeLiteral>) {
        let mut runner = TestRunner::deterministic();
        for _ in 0..12 {
            self.value(ty, values.new_tree(&mut runner).unwrap().current());
        }
    }

    fn mirror<T: Debug>(&mut self, ty: &str, mirror: impl ToCodeLiteral + Into<T>) {
        self.expect(ty, mirror.to_code_literal().unwrap(), &mirror.into());
    }
}

fn kinds() -> impl Strategy<Value = Kind> {
    let redirects = any::<(String, i64)>().prop_map(|(to, status)| Kind::Redirect(to, status));
    prop_oneof![Just(Kind::Static), redirects].prop_recursive(4, 12, 3, |kinds| {
        let weights = prop::collection::btree_map(any::<char>(), any::<f64>(), 0..3);
        (prop::collection::vec(kinds, 0..3), weights)
            .prop_map(|(to, weights)| Kind::Proxy { to, weights })
    })
}

fn sites<T: Debug>(extras: impl Strategy<Value = T>) -> impl Strategy<Value = Site<T>> {
    (kinds(), 1024u16.., extras).prop_map(|(r#type, port, extra)| Site {
        r#type,
        port: Port::new(port).unwrap(),
        extra,
        started: None,
    })
}

fn annotated(proof: &mut Proof) {
    let names = any::<String>().prop_map(|text| Name::new(text + AWKWARD).unwrap());
    proof.sample("specimens::Site<specimens::Name>", sites(names));
    let pairs = any::<Option<(f32, u8)>>().prop_map(|pair| pair.map(|(a, b)| Pair(a, Exported(b))));
    proof.sample(
        "specimens::Site<Option<specimens::Pair<f32, specimens::Exported>>>",
        sites(pairs),
    );
    proof.sample(
        "specimens::Percent",
        any::<u8>().prop_map(|n| n.to_string().parse::<Percent>().unwrap()),
    );
    proof.value(
        "specimens::Pair<_, Vec<u8>>",
        Pair(Marker, Vec::<u8>::new()),
    );
    let to = vec![Kind::Redirect(AWKWARD.into(), i64::MIN)];
    let weights = [('\u{202e}', f64::NAN), ('\'', f64::NEG_INFINITY)].into();
    proof.value("specimens::Kind", Kind::Proxy { to, weights });
    let wrap = |inner, _| Kind::Proxy {
        to: vec![inner],
        weights: [].into(),
    };
    proof.value("specimens::Kind", (0..20).fold(Kind::Static, wrap));
}

fn mirrors(proof: &mut Proof) {
    use serde_json::error::Category as Original;
    proof.mirror::<Original>("serde_json::error::Category", Category::Eof);
    proof.mirror::<versions::Op>("versions::Op", Op::Caret);
    proof.mirror::<versions::Version>("versions::Version", Release { major: u64::MAX });
    proof.mirror::<std::ops::Range<i8>>(
        "std::ops::Range<i8>",
        Span {
            start: i8::MIN,
            end: 0,
        },
    );
    proof.value(
        "(specimens::Op, specimens::Span<char>)",
        (
            Op::Exact,
            Span {
                start: 'a',
                end: '\n',
            },
        ),
    );
    let borrowed = Borrowed {
        categories: vec![Original::Io, Original::Data],
        op: Some(versions::Op::Exact),
        span: -3..4,
        version: versions::Version::new(2, 0, 0),
    };
    proof.value("specimens::Borrowed", borrowed);
}

fn foreign(proof: &mut Proof) {
    proof.sample(
        "specimens::Id",
        any::<u128>().prop_map(|bits| Id::from(uuid::Uuid::from_u128(bits))),
    );
    let urls = any::<String>().prop_map(|rest| format!("https://example.com/{rest}{AWKWARD}"));
    proof.sample(
        "url::Url",
        urls.prop_map(|text| text.parse::<url::Url>().unwrap()),
    );
    proof.value(
        "serde_json::Value",
        serde_json::json!({"z": [0.1, null, i64::MIN], AWKWARD: {}}),
    );

    // From about 7500 BC to 9900 AD, at any offset in minutes.
    let instants = || {
        (
            -300_000_000_000i64..250_000_000_000,
            0..1_000_000_000u32,
            -1439..1440i32,
        )
    };
    let chrono = instants().prop_map(|(seconds, nanos, minutes)| {
        let utc = DateTime::from_timestamp(seconds, nanos).unwrap();
        let fixed = utc.with_timezone(&FixedOffset::east_opt(minutes * 60).unwrap());
        (utc, fixed, utc.naive_utc(), utc.date_naive(), utc.time())
    });
    proof.sample("(chrono::DateTime<chrono::Utc>, _, _, _, _)", chrono);
    let jiff = instants().prop_map(|(seconds, nanos, minutes)| {
        let stamp = jiff::Timestamp::new(seconds, nanos.cast_signed()).unwrap();
        let offset = jiff::tz::Offset::from_seconds(minutes * 60).unwrap();
        let civil = offset.to_datetime(stamp);
        let zoned = stamp.to_zoned_datetime(offset.to_time_zone());
        let span = jiff::Span::new().days(minutes).minutes(minutes);
        (
            stamp,
            zoned,
            civil,
            civil.date(),
            civil.time(),
            stamp.as_duration(),
            span,
        )
    });
    proof.sample("(jiff::Timestamp, _, _, _, _, _, _)", jiff);
}

#[test]
fn literals_compile_and_equal_their_originals() {
    let mut proof = Proof::default();
    annotated(&mut proof);
    mirrors(&mut proof);
    foreign(&mut proof);
    let secrets = [
        ("LOGIN_PASSWORD", "hunter2 \"quoted\""),
        ("LOGIN_PORT", "54329"),
        ("LOGIN_DATABASE", "postgres://ada:hunter3@db/"),
    ];
    let login = Login {
        user: "ada".into(),
        password: Some(secrets[0].1.into()),
        port: Port::new(54329).unwrap(),
        database: secrets[2].1.parse().unwrap(),
    };
    assert!(!Code::of(&login).unwrap().source().contains("54329"));
    proof.value("specimens::Login", login);

    let (steps, expected): (Vec<_>, Vec<_>) = proof.0.into_iter().unzip();
    let program = steps
        .into_iter()
        .fold(Program::new("literals"), Program::step);
    let project = program.assemble().unwrap();
    assert!(!project.main_rs.contains("hunter"));
    let binary = testbed::project!(project.main_rs, project.cargo_toml).build();
    assert_eq!(binary.warnings(), "");
    let printed = testbed::stdout(binary.command().envs(secrets));
    assert_eq!(printed.lines().count(), expected.len());
    for (printed, expected) in printed.lines().zip(expected) {
        assert_eq!(printed, expected);
    }
}
