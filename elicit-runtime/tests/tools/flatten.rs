//! `flatten`: a parameter whose fields are arguments of their own.

use std::collections::BTreeMap;

use elicit_runtime::testing::{Profile, Protocol, Script, json};
use elicit_runtime::{Server, elicit};

use crate::{argument_keys, call, form_keys, listed, outcome};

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
            let person =
                Script::new().accept(json!({ "address": "Via 1", "city": "Rome", "zip": 118 }));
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
