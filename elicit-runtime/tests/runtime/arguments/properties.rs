//! What holds for any input: schemas, the reader and serde agree, and nothing panics.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use elicit_runtime::elicit;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use schemars::schema_for;
use serde_json::{Value, json};

use crate::arguments::samples::{self, foreign, own};
use crate::arguments::session::{ERAS, Session};

const CASES: u32 = 1500;

/// Runs `test` on seeded cases, and demands that it says yes to some and no to some.
#[track_caller]
pub(super) fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl FnMut(S::Value) -> bool) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    };
    let (test, yes) = (RefCell::new(test), Cell::new(0));
    let outcome = TestRunner::new(config).run(&strategy, |case| {
        yes.set(yes.get() + u32::from(test.borrow_mut()(case)));
        Ok(())
    });
    outcome.unwrap_or_else(|error| panic!("{error}"));
    let share = f64::from(yes.get()) / f64::from(cases);
    assert!((0.03..0.97).contains(&share), "one-sided cases: {share}");
}

fn word() -> impl Strategy<Value = String> {
    let words = "x y id kind t c key name children radius to red Off Level At Empty Say Stop Auto \
        7 -1 +7.0 1,5 1e400 yes NaN 90s 03/04/2026 [1] {} [[ secs nanos ::1";
    let words: Vec<_> = words.split(' ').map(str::to_owned).collect();
    prop_oneof![4 => select(words), 1 => ".{0,6}", 1 => "[-+0-9.eE hms]{0,24}"]
}

fn any_json() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-2..300).prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (-9..9).prop_map(|whole| Value::from(f64::from(whole) + 0.5)),
        // JSON Schema calls 0.0 an integer and serde does not. The table of conversions covers that.
        any::<f64>().prop_map(|float| Value::from(if float == 0.0 { 0.5 } else { float })),
        word().prop_map(Value::from),
    ];
    scalar.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((word(), inner.clone()), 0..4).prop_map(Value::from_iter),
            inner.prop_map(|value| value.to_string().into()),
        ]
    })
}

fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    let children: Vec<(String, _)> = match value {
        Value::Array(items) => ((0..).map(|index: u8| index.to_string()).zip(items)).collect(),
        Value::Object(object) => object.iter().map(|(k, v)| (k.clone(), v)).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        found.push(format!("{at}/{key}"));
        pointers(child, &format!("{at}/{key}"), found);
    }
}

/// A valid value with one part changed, since JSON at random is nearly always wrong at its root.
pub(super) fn nearly(valid: Vec<Value>) -> impl Strategy<Value = Value> {
    let parts = (select(valid), any::<Index>(), 0..6, word(), any_json());
    parts.prop_map(|(mut value, index, change, key, other)| {
        let mut found = Vec::new();
        pointers(&value, "", &mut found);
        match (
            change,
            value.pointer_mut(index.get::<String>(&found)).unwrap(),
        ) {
            (0, _) => {}
            (1, part) => *part = part.to_string().into(),
            (2, Value::Object(object)) => _ = object.insert(key, other),
            (2, Value::Array(items)) => items.push(other),
            (3, Value::Object(object)) => {
                let gone = object.keys().next_back().cloned();
                object.retain(|key, _| Some(key) != gone.as_ref());
            }
            (_, part) => *part = other,
        }
        value
    })
}

#[test]
fn our_schema_agrees_with_schemars_and_with_serde() {
    let ours = jsonschema::validator_for(schema_for!(own::Sample).as_value()).unwrap();
    let theirs = jsonschema::validator_for(schema_for!(foreign::Sample).as_value()).unwrap();
    for_all(CASES * 2, nearly(samples::valid()), |sample| {
        let is_valid = ours.is_valid(&sample);
        assert_eq!(is_valid, theirs.is_valid(&sample), "{sample}");
        // serde takes more than any schema says, such as a list for a struct, so the other
        // direction is checked on what it writes.
        match serde_json::from_value::<own::Sample>(sample.clone()) {
            Ok(read) => assert!(ours.is_valid(&json!(read)), "{sample}"),
            Err(error) => assert!(!is_valid, "{sample}: {error}"),
        }
        is_valid
    });
}

#[test]
fn a_tool_takes_what_it_advertises_and_returns_what_it_advertises() {
    for tools in [own::TOOLS, foreign::TOOLS] {
        let mut session = Session::current(tools);
        let tool = session.tool("echo");
        let input = jsonschema::validator_for(&tool["inputSchema"]).unwrap();
        let output = jsonschema::validator_for(&tool["outputSchema"]).unwrap();
        for_all(CASES, nearly(samples::valid()), |sample| {
            let arguments = json!({"sample": sample});
            let outcome = session.call("echo", arguments.clone());
            match &outcome {
                Ok(result) => {
                    assert!(output.is_valid(result), "{tools}: {result}");
                    if input.is_valid(&arguments) {
                        let by_serde: foreign::Sample = serde_json::from_value(sample).unwrap();
                        assert_eq!(*result, json!(by_serde), "{tools}");
                    }
                }
                Err(error) => {
                    assert!(error.contains("`sample"), "{tools}: {error}");
                    assert!(
                        !input.is_valid(&arguments) || error.contains("is unknown"),
                        "{error}"
                    );
                }
            }
            outcome.is_ok()
        });
    }
}

#[test]
fn a_foreign_type_is_converted_as_its_twin_with_a_shape_is() {
    let (mut own, mut foreign) = (
        Session::current(own::TOOLS),
        Session::current(foreign::TOOLS),
    );
    for_all(CASES, nearly(samples::valid()), |sample| {
        let arguments = json!({"sample": sample});
        let ours = own.call("echo", arguments.clone()).ok();
        assert_eq!(ours, foreign.call("echo", arguments).ok());
        ours.is_some()
    });
}

#[elicit]
struct Scalars {
    wide: i128,
    #[elicit(range = 0.0..1.0, default = 0.5)]
    share: f32,
    letter: Option<char>,
    wait: Duration,
    address: Option<std::net::IpAddr>,
    #[elicit(format = "date-time")]
    time: Option<String>,
    #[serde(default)]
    colors: BTreeSet<own::Color>,
    color: own::Color,
}

#[elicit(tool)]
fn given(scalars: Scalars, ports: Option<BTreeMap<u16, bool>>) -> (Scalars, usize) {
    (scalars, ports.map_or(0, |ports| ports.len()))
}

#[elicit(tool)]
fn mended(#[elicit(ask_missing)] scalars: Scalars) -> Scalars {
    scalars
}

#[test]
fn any_json_as_arguments_or_answers_gets_a_valid_result_or_a_reason() {
    let scalars = json!({
        "wide": "-170141183460469231731687303715884105728", "share": 0.25, "letter": "é",
        "wait": "1h", "address": "::1", "time": "2026-03-04T09:30:00Z", "colors": ["red"],
        "color": "red",
    });
    let arguments = json!({"scalars": scalars, "ports": {"80": true}});
    for era in ERAS {
        let mut session = Session::new(module_path!(), era);
        let schemas = ["given", "mended"].map(|name| session.tool(name)["outputSchema"].take());
        let [given, mended] = schemas.map(|schema| jsonschema::validator_for(&schema).unwrap());
        let settled = |outcome: Result<Value, String>, schema: &jsonschema::Validator| {
            match &outcome {
                Ok(result) => assert!(schema.is_valid(result), "{result}"),
                // A caught panic is an error too, but it names no field.
                Err(error) => assert!(error.contains('`') && !error.contains("panic"), "{error}"),
            }
            outcome.is_ok()
        };
        for_all(CASES / 2, nearly(vec![arguments.clone()]), |arguments| {
            settled(session.call("given", arguments), &given)
        });
        let reply = prop_oneof![3 => nearly(vec![scalars.clone()]), 1 => any_json()];
        let start = prop_oneof![Just(json!({})), nearly(vec![scalars.clone()]), any_json()];
        for_all(CASES / 4, (start, reply), |(start, reply)| {
            let outcome = session.insist("mended", json!({"scalars": start}), reply);
            settled(outcome, &mended)
        });
    }
}

#[test]
fn any_json_as_a_whole_reply_ends_the_call_with_a_result() {
    let content = json!({"wide": "1", "wait": "1h", "color": "red"});
    let accepted = json!({"action": "accept", "content": content});
    let replies = vec![
        accepted.clone(),
        accepted,
        json!({"action": "decline", "content": {}}),
    ];
    for era in ERAS {
        let mut session = Session::new(module_path!(), era);
        let schema = jsonschema::validator_for(&session.tool("mended")["outputSchema"]).unwrap();
        for_all(
            CASES / 5,
            prop_oneof![nearly(replies.clone()), any_json()],
            |reply| {
                let message = session.reply("mended", &reply);
                let result = &message["result"];
                let text = result["content"][0]["text"].as_str().unwrap_or_default();
                let is_refused = result["isError"] == true && text.contains("Nothing was run");
                assert!(
                    is_refused || schema.is_valid(&result["structuredContent"]),
                    "{message}"
                );
                result["structuredContent"]["status"] == "completed"
            },
        );
    }
}

#[elicit(tool)]
fn numbers(whole: i128, double: f64, single: f32, wait: Duration) -> String {
    format!("{whole} {double:?} {single:?} {wait:?}")
}

#[test]
fn numbers_survive_as_text() {
    let mut session = Session::current(module_path!());
    let parts = (any::<i128>(), any::<f64>(), any::<f32>(), any::<u32>());
    for_all(CASES / 4, parts, |(whole, double, single, millis)| {
        let arguments = json!({
            "whole": format!(" {whole:+}.0 "),
            "double": format!("{double:e}"),
            "single": single.to_string(),
            "wait": format!("{}m {}ms", millis / 60_000, millis % 60_000),
        });
        let expected = numbers(whole, double, single, Duration::from_millis(millis.into()));
        assert_eq!(
            session.call("numbers", arguments),
            Ok(json!({"result": expected}))
        );
        whole < 0
    });
}
