//! Values under `tag`, `untagged` and `flatten`, which serde buffers before it knows their types.

use std::collections::BTreeMap;

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arguments::session::Session;

#[elicit]
#[derive(Debug)]
#[serde(tag = "kind")]
enum Patch {
    Note { note: Option<Option<String>> },
}

#[elicit(tool)]
fn patch(patch: Patch, text: Option<String>, any: Option<Value>) -> (String, Value) {
    (format!("{patch:?}"), json!([text, any]))
}

#[test]
fn no_text_stands_for_null() {
    let text = "\0a double option";
    let mut session = Session::current(module_path!());
    let sent = json!({"patch": {"kind": "Note", "note": text}, "text": text, "any": text});
    let output = session.call("patch", sent).unwrap();
    let patch = format!("Note {{ note: Some(Some({text:?})) }}");
    assert_eq!(output["result"], json!([patch, [text, text]]));
    let output = session.call("patch", json!({"patch": {"kind": "Note", "note": null}}));
    assert_eq!(output.unwrap()["result"][0], "Note { note: Some(None) }");
}

#[elicit]
#[serde(tag = "kind")]
enum Report {
    Yearly {
        totals: BTreeMap<u32, u8>,
        notes: BTreeMap<String, String>,
    },
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "kind")]
enum PlainReport {
    Yearly {
        totals: BTreeMap<u32, u8>,
        notes: BTreeMap<String, String>,
    },
}

#[elicit(tool)]
fn report(report: Report) -> Value {
    json!(report)
}

#[elicit(tool)]
fn plain_report(report: PlainReport) -> Value {
    json!(report)
}

#[elicit(tool)]
fn mended_report(#[elicit(ask_missing)] report: Report) -> Value {
    json!(report)
}

#[test]
fn a_key_is_a_number_in_a_map_of_numbers_and_text_in_a_map_of_texts() {
    let report = json!({"kind": "Yearly", "totals": {"2027": 1}, "notes": {"2027": "a"}});
    for tool in ["report", "plain_report", "mended_report"] {
        let output = Session::current(module_path!()).call(tool, json!({"report": report}));
        assert_eq!(output.unwrap()["result"], report, "{tool}");
    }
}

#[elicit]
struct Outer {
    verbose: bool,
    #[serde(flatten)]
    inner: Inner,
}

#[elicit]
struct Inner {
    verbose: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct PlainOuter {
    verbose: bool,
    #[serde(flatten)]
    inner: Inner,
}

#[elicit(tool)]
fn shared(outer: Outer, plain: PlainOuter) -> Value {
    let outer = (outer.verbose, outer.inner.verbose);
    json!([outer, (plain.verbose, plain.inner.verbose)])
}

#[test]
fn a_key_that_two_fields_have_goes_to_the_one_that_serde_gives_it_to() {
    let sent = json!({"outer": {"verbose": true}, "plain": {"verbose": "yes"}});
    let output = Session::current(module_path!()).call("shared", sent);
    assert_eq!(
        output.unwrap()["result"],
        json!([[true, null], [true, null]])
    );
}

#[elicit]
#[serde(untagged)]
enum Twins {
    Left { next: Box<Twins>, left: u8 },
    Right { next: Box<Twins>, right: u8 },
    End(u8),
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum PlainTwins {
    Left { next: Box<PlainTwins>, left: u8 },
    Right { next: Box<PlainTwins>, right: u8 },
    End(u8),
}

#[elicit]
#[serde(untagged)]
enum Filter {
    Not { not: Box<Filter> },
    Any { any: Vec<Filter> },
    Word(String),
}

#[elicit(tool)]
fn twins(own: Option<Twins>, plain: Option<PlainTwins>, filter: Option<Filter>) -> Value {
    json!({"own": own, "plain": plain, "filter": filter})
}

#[test]
fn a_recursive_untagged_value_is_refused_only_where_serde_would_take_too_long() {
    let mut session = Session::current(module_path!());
    let chain = |levels| (0..levels).fold(json!(1), |next, _| json!({"next": next, "right": 1}));
    for name in ["own", "plain"] {
        let output = session.call("twins", json!({name: chain(8)}));
        assert_eq!(output.unwrap()["result"][name], chain(8));
        for levels in [30, 60] {
            let error = session.call("twins", json!({name: chain(levels)}));
            assert!(error.unwrap_err().contains("would take too long"));
        }
    }
    let filter = (0..60).fold(json!("a"), |inner, _| json!({"not": inner}));
    let output = session.call("twins", json!({"filter": filter}));
    assert_eq!(output.unwrap()["result"]["filter"], filter);
}
