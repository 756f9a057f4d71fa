//! A plain type is read as serde reads it, also where its schema does not say so.

use elicit_runtime::elicit;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::arguments::session::Session;

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Query {
    #[serde(alias = "max", alias = "top")]
    #[schemars(range(max = 50))]
    limit: u8,
    offset: u8,
    #[serde(deserialize_with = "comma_separated")]
    labels: Vec<String>,
    #[serde(deserialize_with = "only_text")]
    #[schemars(range(max = 9000))]
    size: u32,
    #[schemars(with = "Option<bool>")]
    raw: Value,
    levels: Vec<Level>,
    #[serde(alias = "steps")]
    actions: Vec<Action>,
    source: Option<Source>,
    target: Option<Target>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Page {
    #[serde(alias = "after")]
    cursor: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
enum Level {
    Info,
    #[serde(alias = "w")]
    Warning,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "do", deny_unknown_fields)]
enum Action {
    Wait {
        seconds: u8,
    },
    #[serde(alias = "nap")]
    Sleep {
        #[serde(alias = "s")]
        #[schemars(range(max = 9))]
        seconds: u8,
    },
}

#[derive(Deserialize, Serialize, JsonSchema)]
enum Source {
    File {
        name: String,
    },
    #[serde(alias = "db")]
    Table {
        name: String,
        rows: u8,
    },
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Target {
    Number(u8),
    Named {
        #[serde(alias = "title")]
        name: String,
    },
}

fn comma_separated<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(text) => Ok(text.split([',', ' ']).map(str::to_owned).collect()),
        other => Vec::deserialize(other).map_err(serde::de::Error::custom),
    }
}

fn only_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let digits = String::deserialize(deserializer)?.replace('k', "000");
    digits.parse().map_err(serde::de::Error::custom)
}

#[elicit(tool)]
fn query(query: Query) -> Query {
    query
}

#[elicit(tool)]
fn flattened(#[elicit(flatten)] query: Query) -> Query {
    query
}

#[elicit(tool)]
fn beside(maximum: Option<u8>, #[elicit(flatten)] query: Query) -> (Option<u8>, u8) {
    (maximum, query.limit)
}

#[test]
fn an_alias_is_found_beside_a_parameter_that_is_spelled_more_like_it() {
    let output = Session::current(module_path!()).call("beside", json!({"max": 7}));
    assert_eq!(output.unwrap()["result"], json!([null, 7]));
}

/// The result of each tool.
fn calls(query: &Value) -> [Result<Value, String>; 2] {
    let mut session = Session::current(module_path!());
    let nested = session.call("query", json!({"query": query}));
    [nested, session.call("flattened", query.clone())]
}

fn read_by_serde(query: &Value) -> Value {
    json!(Query::deserialize(query).unwrap())
}

#[test]
fn aliases_and_readers_give_what_serde_gives() {
    for query in [
        json!({"max": 7}),
        json!({"top": 7, "after": "x"}),
        json!({"labels": "a,b"}),
        json!({"labels": "a b"}),
        json!({"size": "2k"}),
        json!({"size": "20", "labels": "a b"}),
        json!({"levels": ["Info", "w"]}),
        json!({"actions": [{"do": "nap", "seconds": 1}]}),
        json!({"steps": vec![json!({"do": "nap", "s": 1}); 300]}),
        json!({"source": {"db": {"name": "a", "rows": 1}}}),
        json!({"target": {"title": "a"}}),
    ] {
        for output in calls(&query) {
            assert_eq!(output, Ok(read_by_serde(&query)), "{query}");
        }
    }
}

#[test]
fn they_go_together_with_conversions() {
    let sent = json!({"offset": "3", "max": "7", "labels": "a b", "size": "20", "levels": "w"});
    let meant = json!({"offset": 3, "max": 7, "labels": "a b", "size": "20", "levels": ["w"]});
    for output in calls(&sent) {
        assert_eq!(output, Ok(read_by_serde(&meant)));
    }
}

#[test]
fn they_get_past_no_rule_and_excuse_no_unknown_name() {
    for (query, words) in [
        (
            json!({"max": 51}),
            "limit`: expected a whole number from 0 to 50",
        ),
        (json!({"max": 1, "top": 2}), "given twice"),
        (json!({"maximum": 1}), "maximum`: is unknown"),
        (json!({"raw": "many"}), "raw`: expected true or false"),
        (json!({"size": "9001"}), "from 0 to 9000"),
        (
            json!({"offset": "many"}),
            "offset`: expected a whole number",
        ),
        (json!({"levels": ["x"]}), "levels.0`: expected one of"),
        (json!({"steps": [{"do": "nap", "s": 10}]}), "from 0 to 9"),
        (json!({"steps": [{"do": "Wait", "s": 1}]}), "s`: is unknown"),
        (
            json!({"source": {"db": {"name": "a", "rows": 1, "x": 1}}}),
            "x`: is unknown",
        ),
        (
            json!({"target": {"name": "a", "note": "b"}}),
            "note`: is unknown",
        ),
    ] {
        for output in calls(&query) {
            let error = output.unwrap_err();
            assert!(error.contains(words), "{query}: {error}");
        }
    }
}

#[test]
fn whatever_both_serde_and_the_server_read_is_the_same_value() {
    let keys = [
        "limit", "max", "top", "labels", "size", "levels", "steps", "after", "target", "x",
    ];
    let values = json!([
        7, 51, "7", "2k", "a b", "w", ["w"], ["a"], {"title": "a"}, [{"do": "nap", "s": 1}], [[1]],
    ]);
    let entry = (
        select(keys.to_vec()),
        select(values.as_array().unwrap().clone()),
    );
    let queries = prop::collection::vec(entry, 1..3).prop_map(Value::from_iter);
    let (mut runner, mut session) = (
        TestRunner::deterministic(),
        Session::current(module_path!()),
    );
    let mut compared = 0;
    for _ in 0..400 {
        let query = queries.new_tree(&mut runner).unwrap().current();
        let output = session.call("flattened", query.clone());
        if let (Ok(output), Ok(expected)) = (output, Query::deserialize(&query)) {
            assert_eq!(output, json!(expected), "{query}");
            assert!(expected.limit <= 50 && query.get("x").is_none(), "{query}");
            compared += 1;
        }
    }
    assert!(compared > 30, "{compared}");
}
