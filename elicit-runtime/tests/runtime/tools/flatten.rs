//! `flatten`: a parameter whose fields are arguments of their own.

use std::collections::BTreeMap;

use elicit_runtime::testing::{Profile, Protocol, Script, json};
use elicit_runtime::{Server, elicit};

use crate::people::from_pool;
use crate::tools::{argument_keys, call, form_keys, listed, outcome};

#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
struct Lookup {
    word: String,
    #[serde(default)]
    exact: bool,
}

#[elicit]
#[derive(Debug)]
struct Page {
    #[elicit(range = 1..=50)]
    #[serde(alias = "size")]
    limit: u8,
    #[elicit(default)]
    offset: u32,
}

#[elicit]
#[derive(Debug)]
#[serde(tag = "by", rename_all = "snake_case")]
enum Order {
    Date,
    Field { name: String },
}

#[elicit(tool)]
fn search(
    #[elicit(flatten)] Lookup { word, exact }: Lookup,
    lookup_in: Option<String>,
    #[elicit(flatten)] page: Option<Page>,
) -> String {
    format!("{word} {exact} {lookup_in:?} {page:?}")
}

#[elicit(tool)]
async fn sort(
    #[elicit(flatten)] rest: BTreeMap<String, u8>,
    #[elicit(flatten)] order: &Order,
    table: String,
) -> String {
    format!("{table} {order:?} {rest:?}")
}

fn is_aligned(page: &Page) -> Result<(), &'static str> {
    page.offset
        .is_multiple_of(page.limit.into())
        .then_some(())
        .ok_or("the offset must start a page")
}

#[elicit(tool)]
fn turn(#[elicit(flatten, check = is_aligned(page))] page: Page) -> u32 {
    page.offset
}

#[elicit]
#[derive(Debug)]
struct Address {
    address: String,
    city: String,
    zip: u32,
}

#[elicit(tool)]
fn ship(item: String, #[elicit(flatten, ask_missing)] address: Address) -> String {
    format!("{item} {address:?}")
}

fn server() -> Server {
    Server::new("test").module(module_path!())
}

#[test]
fn the_fields_stand_beside_the_other_arguments_in_the_schema() {
    assert_eq!(
        argument_keys(server(), "search"),
        ["word", "exact", "lookup_in", "limit", "offset"]
    );
    assert_eq!(
        listed(server(), "search")["inputSchema"]["required"],
        json!(["word"])
    );
    assert_eq!(
        argument_keys(server(), "ship"),
        ["item", "address", "city", "zip"]
    );
    assert_eq!(
        listed(server(), "ship")["inputSchema"]["required"],
        json!(["item"])
    );
}

#[tokio::test]
async fn each_key_goes_to_the_parameter_that_has_it_and_is_converted() {
    for (tool, arguments, text) in [
        ("search", json!({ "word": "a" }), "a false None None"),
        (
            "search",
            json!({ "size": "5", "word": 7, "lookup_in": "b", "exact": "yes" }),
            r#"7 true Some("b") Some(Page { limit: 5, offset: 0 })"#,
        ),
        ("sort", json!({ "table": "t", "by": "date" }), "t Date {}"),
        (
            "sort",
            json!({ "rest": 1, "order": "2", "table": "t", "by": "field", "name": "n" }),
            r#"t Field { name: "n" } {"order": 2, "rest": 1}"#,
        ),
    ] {
        assert_eq!(outcome(server(), tool, arguments).await.unwrap(), text);
    }
}

#[tokio::test]
async fn a_fault_names_the_key_that_the_model_knows() {
    for (tool, arguments, faults) in [
        (
            "search",
            json!({ "limit": 99, "lookup_in": [] }),
            &["- `lookup_in`:", "- `word`: is required", "- `limit`:"][..],
        ),
        (
            "search",
            json!({ "word": "a", "offset": 5 }),
            &["- `limit`: is required"],
        ),
        (
            "search",
            json!({ "word": "a", "limt": 5 }),
            &["- `limt`: is unknown; the nearest known name is `limit`"],
        ),
        (
            "search",
            json!({ "word": "a", "lookupin": "b" }),
            &["- `lookupin`: is unknown; the nearest known name is `lookup_in`"],
        ),
        (
            "turn",
            json!({ "page": { "limit": 5 } }),
            &["- `limit`: is required", "- `page`: is unknown"],
        ),
        (
            "turn",
            json!({ "limit": 5, "offset": 7 }),
            &["- the offset must start a page"],
        ),
        (
            "ship",
            json!({ "item": "a", "citty": "Rome" }),
            &["- `citty`: is unknown; the nearest known name is `city`"],
        ),
    ] {
        let refusal = outcome(server(), tool, arguments).await.unwrap_err();
        let lines: Vec<_> = refusal.lines().skip(1).collect();
        let matches = lines
            .iter()
            .zip(faults)
            .all(|(line, fault)| line.starts_with(fault));
        assert!(matches && lines.len() == faults.len(), "{refusal}");
    }
}

#[tokio::test]
async fn what_is_missing_or_wrong_is_asked_in_one_form() {
    for protocol in Protocol::ALL {
        for (arguments, asked) in [
            (
                json!({ "item": "pen" }),
                vec![vec!["address", "city", "zip"]],
            ),
            (
                json!({ "item": "pen", "address": "Via 1", "zip": "none" }),
                vec![vec!["city", "zip"]],
            ),
            (
                json!({ "item": "pen", "address": "Via 1", "city": "Rome", "zip": "118" }),
                vec![],
            ),
        ] {
            let person = from_pool(json!({ "address": "Via 1", "city": "Rome", "zip": 118 }));
            let called = call(server(), protocol, "ship", arguments, &person).await;
            assert_eq!(form_keys(&called), asked);
            assert_eq!(
                called.text,
                r#"pen Address { address: "Via 1", city: "Rome", zip: 118 }"#
            );
        }
    }
}

#[tokio::test]
async fn a_model_without_forms_is_told_the_flat_keys() {
    let formless = Profile::new(Protocol::V2026_07_28).capabilities(json!({}));
    let called = call(
        server(),
        formless,
        "ship",
        json!({ "item": "pen", "zip": 1 }),
        &Script::new(),
    )
    .await;
    assert!(
        called.text.contains("- `address`: required") && called.text.contains("- `city`: required"),
        "{}",
        called.text
    );
}

#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
struct Open {
    #[serde(alias = "path")]
    file: String,
    #[serde(flatten)]
    rest: BTreeMap<String, u8>,
}

#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
struct Edit {
    #[serde(alias = "path")]
    file: String,
}

#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(tag = "op")]
enum Operation {
    Undo,
    Move { by: i8 },
}

#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
struct Empty {}

#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
struct Unit;

struct Plain;

#[elicit(plugin = "plain")]
impl Plain {
    pub fn open(&self, #[elicit(flatten)] open: Open, mode: u8) -> String {
        format!("{} {:?} {mode}", open.file, open.rest)
    }

    pub fn edit(&self, #[elicit(flatten)] edit: Option<Edit>, patch: u8) -> String {
        format!("{:?} {patch}", edit.map(|edit| edit.file))
    }

    pub fn apply(&self, #[elicit(flatten)] operation: Operation) -> i8 {
        match operation {
            Operation::Undo => 0,
            Operation::Move { by } => by,
        }
    }

    pub fn nothing(&self, #[elicit(flatten)] _: Empty, #[elicit(flatten)] _: Unit) {}
}

#[tokio::test]
async fn a_type_without_the_attribute_is_read_as_serde_reads_it() {
    for (tool, arguments, text) in [
        (
            "plain__open",
            json!({ "file": "a", "mode": 1, "x": 2 }),
            r#"a {"x": 2} 1"#,
        ),
        ("plain__open", json!({ "path": "a", "mode": 1 }), "a {} 1"),
        (
            "plain__edit",
            json!({ "path": "a", "patch": 1 }),
            r#"Some("a") 1"#,
        ),
        ("plain__edit", json!({ "patch": 1 }), "None 1"),
        ("plain__apply", json!({ "op": "Undo" }), "0"),
        ("plain__apply", json!({ "op": "Move", "by": "-3" }), "-3"),
        ("plain__nothing", json!({}), "Done."),
    ] {
        let got = outcome(Server::new("test").plugin(Plain), tool, arguments).await;
        assert_eq!(got.as_deref(), Ok(text));
    }
}

#[elicit(tool)]
fn deliver(
    by_post: bool,
    #[elicit(flatten, ask_missing, when = *by_post)] page: Option<Page>,
) -> String {
    format!("{page:?}")
}

#[tokio::test]
async fn a_key_for_a_question_that_does_not_apply_is_refused_as_it_was_sent() {
    for (arguments, text) in [
        (json!({ "by_post": false }), "None"),
        (
            json!({ "by_post": false, "limit": null, "offset": "" }),
            "None",
        ),
        (
            json!({ "by_post": false, "size": 5 }),
            "- `size`: does not apply to this call; leave it out",
        ),
        (
            json!({ "by_post": true, "size": 5 }),
            "Some(Page { limit: 5, offset: 0 })",
        ),
    ] {
        let (Ok(got) | Err(got)) = outcome(server(), "deliver", arguments).await;
        assert!(got.ends_with(text), "{got}");
    }
}

struct Clashing;

#[elicit(plugin = "clash")]
impl Clashing {
    pub fn named(
        &self,
        #[elicit(flatten)] _lookup: Lookup,
        #[elicit(alias = "word")] _term: String,
    ) {
    }
    pub fn twice(
        &self,
        #[elicit(flatten)] _page: Page,
        #[elicit(flatten, ask_missing)] _next: Page,
    ) {
    }
    pub fn open(
        &self,
        #[elicit(flatten)] _a: BTreeMap<String, u8>,
        #[elicit(flatten)] _b: serde_json::Value,
    ) {
    }
    #[elicit(one_form)]
    pub fn form(&self, #[elicit(flatten, ask_missing)] _to: Address, #[elicit(ask)] _city: u8) {}
    pub fn scalar(&self, #[elicit(flatten)] _count: Option<u8>) {}
}

#[test]
fn keys_that_collide_and_a_type_without_keys_stop_the_server() {
    let error = Server::new("test")
        .plugin(Clashing)
        .build()
        .unwrap_err()
        .to_string();
    for problem in [
        "`lookup` and `term` both take the key `word`",
        "`page` and `next` both take the key `limit`",
        "`to` and `city` both take the key `city`",
        "`a` and `b` both take any key",
        "`count` has `flatten`, so it must be a struct",
    ] {
        assert!(error.contains(problem), "{error}");
    }
}
