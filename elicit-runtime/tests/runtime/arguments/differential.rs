//! `derive(Elicit)` and `#[elicit]` never make a type accept more, or say less, than it did without.

use std::collections::BTreeSet;

use jsonschema::Validator;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::arguments::corpus::{annotated, cases, derived, plain};
use crate::arguments::session::Session;

/// For a longer run, set `INPUTS_PER_TYPE`.
fn inputs_per_type() -> usize {
    match std::env::var("INPUTS_PER_TYPE") {
        Ok(count) => count.parse().unwrap(),
        Err(_) => 150,
    }
}

/// Their own readers, or a catch-all, take values of a type or a name that no schema lists.
const LENIENT: [&str; 6] = ["lenient", "lists", "patch", "tree", "states", "event"];

/// These hold a `serde_json::Value` under a schema. In a plain type it takes any JSON type unconverted.
const UNTYPED: [&str; 2] = ["substituted", "styled"];

/// A value that breaks one of these is out of bounds, however it is converted.
const RULES: [&str; 8] = [
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
    "format",
];

fn replacements() -> Vec<Value> {
    let all = json!([
        -6, -1, 0, 1, 2, 6, 10, 11, 17, 18, 50, 51, 61, 100, 101, 256, 0.05, 0.1, 0.95, 2.5,
        "", "a", "ab", "abc", "ABC", "abcdef", "thirteen-long", "a.b", "axb", "a,b,c", "7", "#7",
        "#700", "#00ff00", "desc", "OPEN", "merged", "Debug", "internal", "ada@example.com",
        "https://example.com/", "192.0.2.1", "2026-03-04", "2026-02-30",
        true, null, [], ["a"], [1], {}, {"name": "a"},
    ]);
    all.as_array().unwrap().clone()
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    let items = value.as_array().into_iter().flatten().enumerate();
    items.for_each(|(index, item)| pointers(item, format!("{at}/{index}"), found));
    let entries = value.as_object().into_iter().flatten();
    entries.for_each(|(key, inner)| pointers(inner, format!("{at}/{key}"), found));
    found.push(at);
}

/// Changes one place in a value: mostly to another of its JSON type, which no conversion hides.
fn mutate(value: &mut Value, (place, how, pick): (Index, u8, Index)) {
    let mut places = Vec::new();
    pointers(value, String::new(), &mut places);
    let place = value
        .pointer_mut(&places[place.index(places.len())])
        .unwrap();
    let mut others = replacements();
    match (how, &mut *place) {
        (0..6, Value::Array(items)) if !items.is_empty() => {
            items.resize(pick.index(5), items[0].clone());
            return;
        }
        (0..6, Value::Object(object)) if !object.is_empty() => {
            let key = object.keys().nth(pick.index(object.len())).unwrap().clone();
            object.shift_remove(&key);
            return;
        }
        (6, Value::Object(object)) => {
            let key = pick.get(&["admin", "used", "session", "query", "cache"]);
            object.insert((*key).to_owned(), true.into());
            return;
        }
        (0..6, Value::Number(_)) => others.retain(Value::is_number),
        (0..6, Value::String(_)) => others.retain(Value::is_string),
        _ => {}
    }
    *place = pick.get(&others).clone();
}

fn validator(schema: &Value) -> Validator {
    let options = jsonschema::options().should_validate_formats(true);
    options.build(schema).unwrap()
}

/// The keywords of the schema that a value breaks. Blank text stands for a value left out.
fn broken(validator: &Validator, value: &Value) -> Vec<String> {
    let errors = validator.iter_errors(value);
    let paths = errors.map(|error| match error.instance().as_str() {
        Some("") if error.schema_path().as_str().ends_with("format") => "type".to_owned(),
        _ => error.schema_path().to_string(),
    });
    let keywords = paths.map(|path| path.rsplit('/').next().unwrap().to_owned());
    keywords.collect()
}

#[test]
fn annotated_types_accept_no_more_and_read_the_same_values() {
    let mut plain = Session::current(plain::MODULE);
    let mut others =
        [derived::MODULE, annotated::MODULE].map(|name| (name, Session::current(name)));
    let mut runner = TestRunner::deterministic();
    let mutations = prop::collection::vec((any::<Index>(), 0..9u8, any::<Index>()), 1..3);
    let mut wrong = Vec::new();
    assert!(cases().len() >= 25);
    for (tool, sample) in cases() {
        let input = validator(&plain.tool(tool)["inputSchema"]);
        let outputs =
            (others.each_mut()).map(|(_, other)| validator(&other.tool(tool)["outputSchema"]));
        let (mut accepted, mut refused) = (0, 0);
        for round in 0..inputs_per_type() {
            let mut value = sample.clone();
            let changes = mutations.new_tree(&mut runner).unwrap().current();
            let changes = changes.into_iter().filter(|_| round > 0);
            changes.for_each(|change| mutate(&mut value, change));
            let arguments = json!({"value": value});
            let broken = broken(&input, &arguments);
            let expected = plain.call(tool, arguments.clone());
            for ((module, other), output) in others.iter_mut().zip(&outputs) {
                let got = other.call(tool, arguments.clone());
                *(if got.is_ok() {
                    &mut accepted
                } else {
                    &mut refused
                }) += 1;
                let fault = match (&expected, &got) {
                    (_, Ok(_)) if broken.iter().any(|keyword| RULES.contains(&&**keyword)) => {
                        "breaks a rule"
                    }
                    (Err(_), Ok(_)) if !broken.is_empty() && !LENIENT.contains(&tool) => {
                        "is forbidden"
                    }
                    (Ok(_), Ok(_)) if !broken.is_empty() && UNTYPED.contains(&tool) => continue,
                    // In a plain type a blank is the default. Under `#[elicit]` the field's reader gets it.
                    (Ok(expected), Ok(got)) if tool == "lists" && value["tags"] == "" => {
                        assert_eq!(expected["value"]["tags"], json!([]));
                        assert_eq!(got["value"]["tags"], json!([""]));
                        continue;
                    }
                    (Ok(expected), Ok(got)) if expected != got => "is read differently",
                    // With the derive, the output schema is still schemars' own.
                    (_, Ok(got)) if *module == annotated::MODULE && !output.is_valid(got) => {
                        "gives a result that breaks its schema"
                    }
                    (Ok(_), Err(_)) if broken.is_empty() => "is refused",
                    (_, Err(_)) if round == 0 => "is the sample",
                    _ => continue,
                };
                wrong.push(format!(
                    "{module} {tool}: {value} {fault}: {expected:?}, {got:?}"
                ));
            }
        }
        assert!(
            accepted > 10 && refused > 10,
            "{tool}: {accepted}, {refused}; {wrong:#?}"
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// What a schema says, each with the name of the property that it is said of.
fn statements(schema: &Value, of: &str, found: &mut BTreeSet<(String, String, String)>) {
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let mut say = |said: String| found.insert((of.to_owned(), keyword.clone(), said));
        match (keyword.as_str(), value) {
            ("properties", Value::Object(named)) => {
                (named.iter()).for_each(|(name, inner)| statements(inner, name, found));
            }
            ("$defs", Value::Object(named)) => {
                named
                    .values()
                    .for_each(|inner| statements(inner, of, found));
            }
            ("anyOf" | "allOf" | "prefixItems", Value::Array(all)) => {
                all.iter().for_each(|inner| statements(inner, of, found));
            }
            ("items" | "additionalProperties", Value::Object(_)) => statements(value, of, found),
            ("required", Value::Array(names)) => {
                names.iter().for_each(|name| _ = say(name.to_string()))
            }
            ("description", Value::String(text)) => {
                text.lines().for_each(|line| _ = say(line.to_owned()))
            }
            ("$ref", _) => {}
            // The catch-all is not offered.
            ("enum", Value::Array(names)) => {
                let offered = names
                    .iter()
                    .filter(|name| *name != "unknown" && *name != "ignored");
                offered.for_each(|name| _ = say(name.to_string()));
            }
            (_, Value::Number(number)) => _ = say(number.as_f64().unwrap().to_string()),
            _ => _ = say(value.to_string()),
        }
    }
}

#[test]
fn annotated_types_say_all_that_plain_ones_do() {
    let said = |session: &mut Session, tool| {
        let mut found = BTreeSet::new();
        statements(&session.tool(tool)["inputSchema"], "", &mut found);
        found
    };
    let mut plain = Session::current(plain::MODULE);
    let mut lost = Vec::new();
    for module in [derived::MODULE, annotated::MODULE] {
        let mut other = Session::current(module);
        for (tool, _) in cases() {
            let (expected, got) = (said(&mut plain, tool), said(&mut other, tool));
            lost.extend(
                expected
                    .difference(&got)
                    .map(|said| format!("{module} {tool}: {said:?}")),
            );
        }
    }
    assert!(lost.is_empty(), "{}", lost.join("\n"));
}

/// A schema written by hand says that a `Value` or a `String` holds less than it can.
const NARROWED: [&str; 3] = ["styled", "substituted", "extended"];

/// schemars' own derive applies `required`, `rename` and `skip` to results, which serde does not.
const MISSTATED: [&str; 3] = ["required", "renamed", "commands"];

#[test]
fn generated_results_validate_against_their_output_schema() {
    type Result = fn(&str, &Value) -> Option<Value>;
    let modules: [(_, Result); 3] = [
        (plain::MODULE, plain::result),
        (derived::MODULE, derived::result),
        (annotated::MODULE, annotated::result),
    ];
    let mut runner = TestRunner::deterministic();
    let mutations = prop::collection::vec((any::<Index>(), 0..9u8, any::<Index>()), 0..3);
    let mut wrong = BTreeSet::new();
    for (module, result) in modules {
        let mut session = Session::current(module);
        let is_ours = module == annotated::MODULE;
        let is_fair =
            |tool: &&str| !NARROWED.contains(tool) && (is_ours || !MISSTATED.contains(tool));
        for (tool, sample) in cases().into_iter().filter(|(tool, _)| is_fair(tool)) {
            let schema = validator(&session.tool(tool)["outputSchema"]);
            let results = (0..inputs_per_type()).filter_map(|_| {
                let mut value = sample.clone();
                let changes = mutations.new_tree(&mut runner).unwrap().current();
                changes
                    .into_iter()
                    .for_each(|change| mutate(&mut value, change));
                result(tool, &value)
            });
            let results = Vec::from_iter(results);
            assert!(results.len() > 20, "{module} {tool}: {}", results.len());
            let errors = results.iter().flat_map(|result| schema.iter_errors(result));
            wrong.extend(errors.map(|error| format!("{module} {tool}: {error}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
