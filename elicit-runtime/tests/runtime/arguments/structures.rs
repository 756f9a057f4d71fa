//! Enums of every tagging, flattened fields, and what only serde knows about a foreign type.

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::arguments::samples::{foreign, own};
use crate::arguments::session::Session;

#[test]
fn conversions_reach_into_every_layout() {
    let rows = json!([
        ["external", " off ", "Off"],
        ["external", {"level": "3"}, {"Level": 3}],
        ["external", r#"{"Pair": "[1.0, \"yes\"]"}"#, {"Pair": [1, true]}],
        ["internal", "empty", {"kind": "Empty"}],
        ["internal", {"kind": "AT", "x": "1"}, {"kind": "At", "x": 1, "y": 0}],
        ["internal", {"kind": "At", "x": 1, "y": null}, {"kind": "At", "x": 1, "y": 0}],
        ["adjacent", {"t": "say", "c": 12}, {"t": "Say", "c": "12"}],
        ["untagged", "7", "7"],
        ["untagged", "[1]", "[1]"],
        ["untagged", 7.0, 7],
        ["untagged", [{"key": "no"}, "7"], [{"key": false}, "7"]],
        ["mixed", "AUTO", "Auto"],
        ["mixed", "4", 4],
        ["labelled", {"x": "1", "a": "2"}, {"x": 1, "y": 0, "a": 2}],
        ["drawn", {"id": "1", "kind": "empty", "t": "stop"}, {"id": 1, "kind": "Empty", "t": "Stop"}],
        ["tree", {"name": 1, "children": [r#"{"name": 2}"#]}, {"name": "1", "children": [{"name": "2"}]}],
        ["pair", ["-1", 5], [-1, "5"]],
        ["blob", "[1]", "[1]"],
    ]);
    for tools in [own::TOOLS, foreign::TOOLS] {
        let mut session = Session::current(tools);
        for [field, given, read] in serde_json::from_value::<Vec<[Value; 3]>>(rows.clone()).unwrap()
        {
            let field = field.as_str().unwrap();
            let output = session.call("echo", json!({"sample": {field: given}}));
            assert_eq!(
                output.map(|output| output[field].clone()),
                Ok(read),
                "{tools}"
            );
        }
    }
}

#[test]
fn a_fault_inside_any_layout_names_its_path() {
    let rows = json!([
        ["external", {"Named": {"id": -1}}, "`sample.external.Named.id`: expected a whole number"],
        ["external", "Level", "`sample.external.Level`: is required"],
        ["external", {"Up": 1}, r#"expected one of "Off", "Level", "Pair", "Named""#],
        ["external", {"Level": 1, "Off": null}, "as an object's only key"],
        ["external", {"Pair": [1]}, "expected exactly 2 items, but got 1"],
        ["internal", {"x": 1}, "`sample.internal.kind`: is required"],
        ["internal", {"kind": "Circle", "radios": 1}, "the nearest known name is `radius`"],
        ["internal", {"kind": "Empty", "x": 1}, "`sample.internal.x`: is unknown"],
        ["adjacent", {"t": "Move", "c": {"to": {}}}, "`sample.adjacent.c.to.x`: is required"],
        ["untagged", [[{"key": 3}]], "`sample.untagged.0.0.key`: expected true or false"],
        ["untagged", true, "or text, or a list, or an object with `key`, but got true"],
        ["labelled", {"x": 1, "a": 300}, "`sample.labelled.a`: expected a whole number"],
        ["drawn", {"id": 1, "kind": "Empty", "t": "Stop", "z": 1}, "`sample.drawn.z`: is unknown"],
        ["colors", ["red", "RED"], "`sample.colors.1`: repeats item 0"],
        ["triple", [1, 2], "expected exactly 3 items"],
    ]);
    for tools in [own::TOOLS, foreign::TOOLS] {
        let mut session = Session::current(tools);
        for (field, given, words) in
            serde_json::from_value::<Vec<(String, Value, String)>>(rows.clone()).unwrap()
        {
            let error = session.call("echo", json!({"sample": {field: given}}));
            let error = error.unwrap_err();
            assert!(error.contains(&words), "{tools}: {words}: {error}");
        }
    }
}

#[elicit]
#[derive(Debug)]
struct Login {
    #[serde(alias = "username")]
    user: String,
    port: u16,
}

#[elicit]
#[derive(Debug)]
enum Source {
    Path(String),
    Inline { text: String },
}

#[elicit]
#[derive(Debug)]
struct Job {
    #[serde(flatten)]
    login: Option<Login>,
    #[serde(flatten)]
    source: Source,
}

#[elicit(tool)]
fn job(job: Job) -> String {
    format!("{:?} {:?}", job.login, job.source)
}

#[test]
fn a_flattened_option_is_whole_or_absent() {
    let mut session = Session::current(module_path!());
    let mut call = |job| session.call("job", json!({"job": job}));
    assert_eq!(
        call(json!({"path": 1})).unwrap()["result"],
        r#"None Path("1")"#
    );
    assert_eq!(
        call(json!({"username": "a", "port": "22", "Path": "p"})).unwrap()["result"],
        r#"Some(Login { user: "a", port: 22 }) Path("p")"#
    );
    // serde alone would make this `None`, and drop the user.
    let error = call(json!({"user": "a", "Path": "p"})).unwrap_err();
    assert!(error.contains("`job.port`: is required"), "{error}");
    let error = call(json!({"user": "a", "username": "b", "port": 1, "Path": "p"})).unwrap_err();
    assert!(
        error.contains("given twice, as `user` and `username`"),
        "{error}"
    );
}

#[elicit]
#[derive(Debug)]
#[serde(untagged)]
enum Chain {
    Left { next: Box<Chain>, left: u8 },
    Right { next: Box<Chain>, right: u8 },
    End(u8),
}

#[elicit(tool)]
fn chain(chain: Chain) -> usize {
    format!("{chain:?}").matches("Right").count()
}

/// Trying each variant afresh at each level would take 2^60 steps, and never end.
#[test]
fn nested_untagged_enums_are_searched_once() {
    let chain = (0..60).fold(json!("end"), |next, _| json!({"next": next, "right": "1"}));
    let error = Session::current(module_path!()).call("chain", json!({"chain": chain}));
    let path = format!("`chain{}`: expected", ".next".repeat(60));
    assert!(error.unwrap_err().contains(&path));
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Search {
    #[serde(default = "twenty")]
    #[schemars(range(min = 1, max = 50))]
    limit: u32,
    #[serde(default = "english")]
    language: Option<String>,
    #[schemars(length(max = 3), regex(pattern = "^[a-z]+$"))]
    code: Option<String>,
}

fn twenty() -> u32 {
    20
}

fn english() -> Option<String> {
    Some("en".into())
}

#[elicit(tool)]
fn search(search: Search) -> String {
    format!("{} {:?} {:?}", search.limit, search.language, search.code)
}

#[test]
fn a_foreign_type_keeps_its_defaults_and_advertised_bounds() {
    let mut session = Session::current(module_path!());
    let mut call = |search| session.call("search", json!({"search": search}));
    assert_eq!(call(json!({})).unwrap()["result"], r#"20 Some("en") None"#);
    let nulls = json!({"limit": null, "language": null});
    assert_eq!(call(nulls).unwrap()["result"], "20 None None");
    let error = call(json!({"limit": 51, "code": "AB"})).unwrap_err();
    assert!(error.contains("from 1 to 50, but got 51"), "{error}");
    assert!(error.contains("^[a-z]+$"), "{error}");
}
