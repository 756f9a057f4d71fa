//! What serde is asked about a plain type, how often, and what stays unknown.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

use crate::arguments::session::Session;

#[derive(Deserialize, Serialize, JsonSchema)]
struct Search {
    #[serde(default, alias = "max")]
    #[schemars(range(max = 50))]
    limit: u32,
    #[serde(default)]
    #[schemars(skip)]
    is_admin: u32,
    #[serde(flatten)]
    page: Page,
    #[serde(flatten)]
    weights: BTreeMap<String, u32>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Page {
    #[serde(default, alias = "n")]
    #[schemars(range(max = 9))]
    number: u32,
}

#[elicit(tool)]
fn search(search: Search) -> Value {
    json!([search.limit, search.page.number, search.weights])
}

#[elicit(tool)]
fn search_flat(#[elicit(flatten)] search: Search) -> Value {
    self::search(search)
}

#[elicit]
struct Saved {
    name: Option<String>,
    #[serde(flatten)]
    #[elicit(from_schema)]
    search: Search,
}

#[elicit(tool)]
fn search_saved(saved: Saved) -> Value {
    search(saved.search)
}

fn searches(sent: &Value) -> [Result<Value, String>; 3] {
    let mut session = Session::current(module_path!());
    let outputs = [
        session.call("search", json!({"search": sent})),
        session.call("search_flat", sent.clone()),
        session.call("search_saved", json!({"saved": sent})),
    ];
    outputs.map(|output| Ok(output?["result"].clone()))
}

#[test]
fn an_alias_beside_a_flattened_map_meets_its_fields_rules() {
    for (sent, words) in [
        (json!({"max": 51}), "from 0 to 50"),
        (json!({"a": 1, "max": "51"}), "from 0 to 50"),
        (json!({"n": 10, "a": 1}), "from 0 to 9"),
        (json!({"is_admin": 1}), "would set the field `is_admin`"),
    ] {
        for output in searches(&sent) {
            let error = output.unwrap_err();
            assert!(error.contains(words), "{sent}: {error}");
        }
    }
    for output in searches(&json!({"max": "7", "a": 70, "n": 2})) {
        assert_eq!(output, Ok(json!([7, 2, {"a": 70}])));
    }
}

#[derive(Deserialize, JsonSchema)]
struct Crowded {
    #[serde(default, alias = "max")]
    #[schemars(range(max = 50))]
    limit: u32,
    #[serde(flatten)]
    rest: BTreeMap<String, u32>,
}

#[elicit(tool)]
fn crowded(crowded: Crowded) -> (u32, usize) {
    (crowded.limit, crowded.rest.len())
}

fn keys(count: usize) -> Map<String, Value> {
    let entries = (0..count).map(|index| (format!("k{index}"), json!(1)));
    entries.collect()
}

#[test]
fn an_alias_behind_many_keys_of_a_map_is_refused_by_name() {
    let mut session = Session::current(module_path!());
    let mut sent = keys(1_000);
    let output = session.call("crowded", json!({"crowded": sent}));
    assert_eq!(output.unwrap()["result"], json!([0, 1_000]));
    sent.insert("max".into(), json!(51));
    let error = session.call("crowded", json!({"crowded": sent}));
    assert!(error.unwrap_err().contains("would set the field `limit`"));
}

#[elicit]
struct Weighted {
    #[serde(flatten)]
    #[elicit(from_schema)]
    page: Page,
    #[serde(flatten)]
    weights: BTreeMap<String, u32>,
}

#[elicit(tool)]
fn weighted(weighted: Weighted) -> (u32, usize) {
    (weighted.page.number, weighted.weights.len())
}

#[test]
fn an_alias_of_a_plain_part_does_not_hide_in_the_map_of_an_annotated_struct() {
    let mut session = Session::current(module_path!());
    let mut call = |sent| session.call("weighted", json!({"weighted": sent}));
    let mut sent = keys(100);
    assert_eq!(call(json!(sent)).unwrap()["result"], json!([0, 100]));
    sent.insert("n".into(), json!(10));
    let error = call(json!(sent)).unwrap_err();
    assert!(error.contains("would set the field `number`"), "{error}");
    let error = call(json!({"n": 10, "a": 1})).unwrap_err();
    assert!(error.contains("from 0 to 9"), "{error}");
    let output = call(json!({"n": "9", "a": 10}));
    assert_eq!(output.unwrap()["result"], json!([9, 1]));
}

/// One for each test, since they run side by side.
static RUNS: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

/// Counts the runs of its `Deserialize`.
#[derive(Serialize, JsonSchema)]
#[serde(transparent)]
struct Counted<const TEST: usize>(Item);

impl<'de, const TEST: usize> Deserialize<'de> for Counted<TEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        RUNS[TEST].fetch_add(1, Relaxed);
        Item::deserialize(deserializer).map(Self)
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Item {
    #[serde(alias = "n")]
    count: u8,
    note: Option<String>,
}

#[elicit(tool)]
fn counted(item: Counted<0>) -> u8 {
    item.0.count
}

#[elicit]
struct Line {
    #[elicit(from_schema)]
    item: Counted<1>,
}

#[elicit(tool)]
fn lines(lines: Vec<Line>) -> usize {
    lines.len()
}

#[test]
fn an_alias_and_a_conversion_are_asked_about_once() {
    let mut session = Session::current(module_path!());
    let mut runs = || {
        let output = session.call("counted", json!({"item": {"n": "7"}}));
        assert_eq!(output.unwrap()["result"], 7);
        RUNS[0].swap(0, Relaxed)
    };
    assert!(runs() > 1);
    assert_eq!(runs(), 1);
}

#[test]
fn unknown_keys_cost_a_bounded_number_of_runs_for_the_whole_call() {
    let mut session = Session::current(module_path!());
    let mut runs = |count: usize| {
        let mut item = keys(64);
        item.insert("count".into(), json!(1));
        let lines = vec![json!({"item": item}); count];
        let error = session.call("lines", json!({"lines": lines})).unwrap_err();
        assert!(error.contains("`lines.0.item.k0`: is unknown"), "{error}");
        RUNS[1].swap(0, Relaxed)
    };
    // The first call also pays for the schema.
    runs(1);
    let few = runs(2);
    assert!((1..=200).contains(&few), "{few}");
    assert_eq!(runs(10), few);
}

/// No made-up text is one.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct Repository(String);

impl TryFrom<String> for Repository {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        if !name.contains('/') {
            return Err("has no owner");
        }
        Ok(Self(name))
    }
}

#[derive(Deserialize, JsonSchema)]
struct Listing {
    #[serde(flatten)]
    window: Window,
    repository: Repository,
    depth: u8,
}

#[derive(Deserialize, JsonSchema)]
struct Window {
    #[serde(alias = "after")]
    cursor: u8,
}

#[elicit(tool)]
fn listing(listing: Listing) -> (u8, String, u8) {
    (listing.window.cursor, listing.repository.0, listing.depth)
}

#[test]
fn an_alias_in_a_flattened_struct_is_found_beside_a_field_with_its_own_parser() {
    let sent = json!({"listing": {"after": "3", "repository": "a/b", "depth": "2"}});
    let output = Session::current(module_path!()).call("listing", sent);
    assert_eq!(output.unwrap()["result"], json!([3, "a/b", 2]));
}

/// Each alias sorts between two names, so serde's list does not say whose it is.
#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase", tag = "do")]
enum Command {
    Add {
        item: u8,
    },
    #[serde(alias = "delete")]
    Remove {
        item: u8,
    },
    #[serde(alias = "say")]
    Shout {
        text: String,
    },
    #[serde(alias = "sleep")]
    Wait {
        #[schemars(range(max = 9))]
        seconds: u8,
    },
    #[serde(alias = "wake")]
    Watch {
        #[schemars(range(max = 99))]
        seconds: u8,
    },
}

#[derive(Deserialize, Serialize, JsonSchema)]
enum Role {
    Reader,
    #[schemars(skip)]
    Root,
    Writer,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    #[serde(alias = "n")]
    Number(u8),
    Text(String),
}

#[elicit(tool)]
fn command(command: Option<Command>, role: Option<Role>, adjacent: Option<Adjacent>) -> Value {
    json!([command, role, adjacent])
}

#[test]
fn a_variants_alias_is_read_if_its_variant_can_be_told() {
    let mut session = Session::current(module_path!());
    for (sent, read) in [
        (
            json!({"do": "delete", "item": "1"}),
            json!({"do": "remove", "item": 1}),
        ),
        (
            json!({"do": "say", "text": 7}),
            json!({"do": "shout", "text": "7"}),
        ),
        (
            json!({"do": "sleep", "seconds": 9}),
            json!({"do": "wait", "seconds": 9}),
        ),
    ] {
        let output = session.call("command", json!({"command": sent}));
        assert_eq!(output.unwrap()["result"][0], read);
    }
    let output = session.call("command", json!({"adjacent": {"t": "n", "c": "7"}}));
    assert_eq!(output.unwrap()["result"][2], json!({"t": "Number", "c": 7}));
}

#[test]
fn a_name_that_cannot_be_told_is_refused() {
    let mut session = Session::current(module_path!());
    for (sent, words) in [
        (json!({"command": {"do": "sleep", "seconds": 10}}), "0 to 9"),
        (
            json!({"command": {"do": "wake", "seconds": 10}}),
            "\"wake\"",
        ),
        (json!({"role": "Root"}), "\"Root\""),
    ] {
        let error = session.call("command", sent).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}
