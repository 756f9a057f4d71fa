//! A translated pattern means what the original does, for generated patterns.

use std::borrow::Cow;
use std::sync::Mutex;

use elicit_runtime::elicit;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::json;

use crate::arguments::session::Session;

static PATTERN: Mutex<String> = Mutex::new(String::new());

#[derive(Deserialize)]
struct Text(String);

impl JsonSchema for Text {
    fn schema_name() -> Cow<'static, str> {
        "Text".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": *PATTERN.lock().unwrap()})
    }
}

#[elicit(tool)]
fn text(text: Text) -> String {
    text.0
}

#[test]
fn an_advertised_pattern_admits_just_what_the_server_does() {
    let pieces = r"a b 1 - \- ] } \. \d \W \A \z ^ $ | * +? {1,2} (a|1) (?:b-) (?P<n>a) [^a] [a-] [-a] [--1] []a] [[:digit:]-] [\^\&b] [a\-1] \x61 \b";
    let patterns = prop::collection::vec(select(Vec::from_iter(pieces.split(' '))), 1..5);
    let texts = prop::collection::vec(select(vec!['a', 'b', '1', '-', ']', '.', '&']), 0..4);
    let (mut runner, mut advertised) = (TestRunner::deterministic(), 0);
    for _ in 0..150 {
        let pattern = patterns.new_tree(&mut runner).unwrap().current().concat();
        if regex_lite::Regex::new(&pattern).is_err() {
            continue;
        }
        PATTERN.lock().unwrap().clone_from(&pattern);
        let mut session = Session::current(module_path!());
        let schema = session.tool("text")["inputSchema"]["properties"]["text"].take();
        if schema.get("pattern").is_none() {
            continue;
        }
        advertised += 1;
        let validator = jsonschema::validator_for(&schema).unwrap();
        for _ in 0..8 {
            let text = String::from_iter(texts.new_tree(&mut runner).unwrap().current());
            let is_read = session.call("text", json!({"text": text})).is_ok();
            assert_eq!(
                validator.is_valid(&json!(text)),
                is_read,
                "{pattern} as {schema}: {text}"
            );
        }
    }
    assert!(advertised > 100, "{advertised}");
}
