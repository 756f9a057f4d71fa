//! Under `ask_missing`, a value with a gap in it is taken apart by the rules for a complete one.

use std::collections::{BTreeMap, BTreeSet};

use elicit_runtime::testing::{Called, Client, Protocol};
use elicit_runtime::{Server, elicit};
use serde_json::{Value, json};

use crate::arguments::properties::{for_all, nearly};
use crate::arguments::samples::{self, own::Sample};
use crate::arguments::session::Session;
use crate::people::from_pool;

#[elicit]
struct Route {
    path: String,
    #[serde(alias = "p")]
    port: u16,
}

#[elicit]
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Color {
    Red,
    Green,
}

#[elicit]
#[serde(tag = "kind")]
enum Figure {
    Circle { radius: u8 },
    Square { side: u8 },
}

#[elicit]
enum Volume {
    Off,
    Level(u8),
    Percent(u8),
}

#[elicit]
struct Extra {
    count: u8,
    data: Value,
}

#[elicit]
struct Retries {
    #[elicit(default = 3)]
    most: u8,
}

#[elicit]
struct Pair(u8, Value, #[elicit(default = 9)] u8);

#[elicit]
struct Parts {
    routes: Option<Vec<Route>>,
    names: Option<Vec<String>>,
    ports: Option<Vec<u16>>,
    grid: Option<Vec<Vec<u16>>>,
    sparse: Option<Vec<Option<Vec<u16>>>>,
    palettes: Option<Vec<Vec<Color>>>,
    colors: Option<BTreeSet<Color>>,
    figure: Option<Figure>,
    volume: Option<Volume>,
    extra: Option<Extra>,
    values: Option<Vec<(u8, Vec<Value>)>>,
    by_number: Option<BTreeMap<u8, Value>>,
    retries: Option<Vec<Retries>>,
    pair: Option<Pair>,
}

#[elicit(tool)]
fn mend(#[elicit(ask_missing)] parts: Parts) -> Parts {
    parts
}

#[elicit(tool)]
fn whole(parts: Parts) -> Parts {
    parts
}

#[elicit(tool)]
fn mend_sample(#[elicit(ask_missing)] parts: Sample) -> Sample {
    parts
}

#[elicit(tool)]
fn whole_sample(parts: Sample) -> Sample {
    parts
}

#[elicit(tool)]
fn flat(#[elicit(flatten, ask_missing)] route: Route) -> Route {
    route
}

async fn call(tool: &str, arguments: Value, answers: Value) -> Called {
    let server = Server::new("test").module(module_path!());
    let mut client = Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap();
    let person = from_pool(answers);
    client.call(tool, arguments, &person).await.unwrap()
}

/// Sends one part, and checks that exactly the keys of `answers` are asked.
async fn assert_mended(part: &str, sent: Value, answers: Value, read: Value) -> Called {
    let arguments = json!({ "parts": { part: sent } });
    let called = call("mend", arguments, answers.clone()).await;
    assert!(!called.is_error, "{sent}: {}", called.text);
    let fields = called.forms.iter().flat_map(|form| &form.fields);
    let asked = BTreeSet::from_iter(fields.map(|field| &field.key));
    let answered = BTreeSet::from_iter(answers.as_object().unwrap().keys());
    assert_eq!(asked, answered, "{sent}");
    assert_eq!(called.structured["result"][part], read, "{sent}");
    called
}

#[tokio::test]
async fn a_field_under_two_of_its_keys_is_refused_in_either_order() {
    for route in [
        json!({ "path": "/", "port": 1, "p": 2 }),
        json!({ "p": 2, "port": 1 }),
        json!({ "path": "/", "port": 1, "p": "junk" }),
    ] {
        let nested = json!({ "parts": { "routes": [route] } });
        for (tool, arguments) in [("mend", nested), ("flat", route)] {
            let called = call(tool, arguments, json!({ "path": "/" })).await;
            assert!(
                called.is_error && called.forms.is_empty(),
                "{}",
                called.text
            );
            assert!(
                called.text.contains("twice, as `port` and `p`"),
                "{}",
                called.text
            );
        }
    }
}

#[tokio::test]
async fn a_lone_item_is_a_list_of_one_even_if_it_has_a_gap() {
    let routes = json!([{ "path": "/a", "port": 80 }]);
    for sent in [json!({ "path": "/a" }), json!(r#"{"path": "/a"}"#)] {
        assert_mended(
            "routes",
            sent,
            json!({ "routes.value.0.port": 80 }),
            routes.clone(),
        )
        .await;
    }
    assert_mended(
        "ports",
        json!("x"),
        json!({ "ports.value.0": 80 }),
        json!([80]),
    )
    .await;
}

#[tokio::test]
async fn what_may_not_be_a_lone_item_is_asked_and_not_guessed() {
    for sent in ["a, b", "[a"] {
        assert_mended("names", json!(sent), json!({ "names.value": 0 }), json!([])).await;
    }
    let answers = json!({ "grid.value.1": 0 });
    assert_mended("grid", json!([[1], 2]), answers, json!([[1], []])).await;
    let answers = json!({ "sparse.value.1.value": 0 });
    assert_mended("sparse", json!([null, 2]), answers, json!([null, []])).await;
    let answers = json!({ "palettes.value.0": ["Green"] });
    assert_mended("palettes", json!(["Red"]), answers, json!([["Green"]])).await;
}

#[tokio::test]
async fn a_null_beside_a_gap_means_what_it_would_without_one() {
    let rows = [
        (
            "extra",
            json!({ "data": null }),
            "extra.count",
            json!({ "count": 1, "data": null }),
        ),
        (
            "pair",
            json!(["x", null, null]),
            "pair.0",
            json!([1, null, 9]),
        ),
        (
            "values",
            json!([["x", [null]]]),
            "values.value.0.0",
            json!([[1, [null]]]),
        ),
        (
            "by_number",
            json!({ "x": null }),
            "by_number.value.0.key",
            json!({ "1": null }),
        ),
        // A complete argument would be refused, so this is not a struct of defaults.
        (
            "retries",
            json!([null]),
            "retries.value.0.most",
            json!([{ "most": 1 }]),
        ),
    ];
    for (part, sent, key, read) in rows {
        assert_mended(part, sent, json!({ key: 1 }), read).await;
    }
}

#[tokio::test]
async fn a_wrong_member_leaves_the_others_ticked() {
    let (sent, answers) = (json!(["Red", "Pink"]), json!({ "colors.value": null }));
    let called = assert_mended("colors", sent, answers, json!(["Red"])).await;
    assert_eq!(called.forms[0].fields[0].default, Some(json!(["Red"])));
}

#[tokio::test]
async fn a_wrong_tag_is_told_with_the_variants_names_intact() {
    let sent = json!({ "kind": "Oval" });
    let answers = json!({ "figure.value": "Circle", "figure.value.radius": 2 });
    let read = json!({ "kind": "Circle", "radius": 2 });
    let called = assert_mended("figure", sent, answers, read).await;
    let message = &called.forms[0].message;
    assert!(
        message.contains("(expected one of `Circle`, `Square`)."),
        "{message}"
    );
}

#[tokio::test]
async fn a_variant_with_a_stray_part_is_asked_and_not_trimmed() {
    for sent in [json!({ "Off": 3 }), json!({ "Level": 3, "Percent": 4 })] {
        assert_mended(
            "volume",
            sent,
            json!({ "volume.value": "Off" }),
            json!("Off"),
        )
        .await;
    }
}

#[test]
fn exactly_what_would_be_accepted_as_an_argument_runs_unasked() {
    let route = json!({ "path": "/", "port": 1 });
    let valid = vec![
        json!({ "routes": [route, route], "names": ["a"], "ports": [1], "grid": [[1], []] }),
        json!({ "sparse": [null, [1]], "palettes": [["Red"]], "colors": ["Red", "Green"] }),
        json!({ "figure": { "kind": "Circle", "radius": 1 }, "retries": [{ "most": 1 }] }),
        json!({ "extra": { "count": 1, "data": 2 }, "pair": [1, 2, 3] }),
        json!({ "values": [[1, [2]]], "by_number": { "1": 2 } }),
    ];
    let mut session = Session::current(module_path!());
    for (whole, mend, valid) in [
        ("whole", "mend", valid),
        ("whole_sample", "mend_sample", samples::valid()),
    ] {
        for_all(750, nearly(valid), |parts| {
            // For the parameter itself, `null` and a blank mean that it was left out.
            if !parts.is_object() {
                return false;
            }
            let arguments = json!({ "parts": parts });
            let complete = session.call(whole, arguments.clone());
            let unasked = session.call_unless_asked(mend, arguments);
            assert_eq!(unasked, complete.ok(), "{parts}");
            unasked.is_some()
        });
    }
}
