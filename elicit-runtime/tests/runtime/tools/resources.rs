//! Resources: their contents, and the values in their URIs.

use elicit_runtime::rmcp::model::ResourceContents;
use elicit_runtime::testing::{Client, Protocol, Script, Value, json};
use elicit_runtime::{Plugin, Server, ToolError, elicit};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::tools::prompts::refusal;

const NEW: Protocol = Protocol::V2026_07_28;

/// A project's log.
#[elicit(resource = "project://{name}/log", mime = "text/x-log")]
async fn log(name: String) -> Option<String> {
    (name != "gone").then_some(name)
}

#[elicit(resource = "project://all/log")]
fn all_logs() -> &'static str {
    "all"
}

#[elicit(resource = "project://{+path}")]
fn anything(path: &str) -> String {
    format!("path {path}")
}

#[elicit(resource = "search://{+within}{?limit,words}")]
fn search(within: String, #[elicit(default = 10)] limit: u8, words: Option<String>) -> String {
    format!("{within} {limit} {words:?}")
}

#[elicit(resource = "raw://{path}")]
fn raw(#[elicit(raw)] path: String) -> String {
    path
}

#[elicit(resource = "find://all?q={words}")]
fn find(words: String) -> String {
    words
}

#[elicit]
struct Place {
    #[elicit(default = "/")]
    root: String,
    #[serde(alias = "files")]
    paths: Option<Vec<std::path::PathBuf>>,
}

#[elicit(resource = "tree://all{?root,paths,files}")]
fn tree(#[elicit(flatten)] place: Place) -> String {
    format!("{} {:?}", place.root, place.paths)
}

#[derive(serde::Serialize)]
struct Status {
    up: bool,
}

#[elicit(resource = "kind://json")]
fn status() -> Result<Option<Status>, ToolError> {
    Ok(Some(Status { up: true }))
}

#[elicit(resource = "kind://bytes")]
fn bytes() -> Vec<u8> {
    vec![0, 255]
}

#[elicit(resource = "kind://image", mime = "image/png")]
fn image() -> &'static [u8; 3] {
    b"PNG"
}

#[elicit(resource = "kind://own")]
fn own() -> Vec<ResourceContents> {
    vec![ResourceContents::text("part", "kind://own/1").with_mime_type("text/csv")]
}

#[elicit(resource = "pay://{year}", confirm = "Show the pay of {year}?")]
fn pay(year: u16, #[elicit(ask)] team: String) -> String {
    format!("{team} in {year}")
}

fn server() -> Server {
    Server::new("resources").module(module_path!())
}

async fn text(client: &mut Client, uri: &str) -> String {
    client
        .read_resource(uri, &Script::new())
        .await
        .unwrap()
        .text
}

#[tokio::test]
async fn a_uri_with_a_placeholder_is_listed_as_a_template() {
    let mut client = Client::connect(server(), NEW).await.unwrap();
    let fixed = client.request("resources/list", json!({})).await.unwrap();
    let uris = fixed["resources"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| &one["uri"]);
    assert_eq!(
        Vec::from_iter(uris),
        [
            "project://all/log",
            "kind://bytes",
            "kind://image",
            "kind://own",
            "kind://json"
        ]
    );
    let templates = client
        .request("resources/templates/list", json!({}))
        .await
        .unwrap();
    assert_eq!(templates["resourceTemplates"].as_array().unwrap().len(), 7);
    assert_eq!(
        templates["resourceTemplates"][2],
        json!({
            "uriTemplate": "project://{name}/log", "name": "log", "description": "A project's log.", "mimeType": "text/x-log",
        })
    );
}

#[tokio::test]
async fn the_type_decides_the_contents() {
    let mut client = Client::connect(server(), NEW).await.unwrap();
    for (uri, mime, key, value) in [
        ("project://blog/log", "text/x-log", "text", "blog"),
        ("project://all/log", "text/plain", "text", "all"),
        ("kind://json", "application/json", "text", r#"{"up":true}"#),
        ("kind://bytes", "application/octet-stream", "blob", "AP8="),
        ("kind://image", "image/png", "blob", "UE5H"),
    ] {
        let read = client
            .request("resources/read", json!({ "uri": uri }))
            .await
            .unwrap();
        assert_eq!(
            read["contents"],
            json!([{ "uri": uri, "mimeType": mime, key: value }])
        );
        assert_eq!(
            (&read["cacheScope"], &read["ttlMs"]),
            (&json!("private"), &json!(0))
        );
    }
    let read = client
        .read_resource("kind://own", &Script::new())
        .await
        .unwrap();
    assert_eq!(
        read.content,
        [json!({ "uri": "kind://own/1", "mimeType": "text/csv", "text": "part" })]
    );
}

#[tokio::test]
async fn a_value_is_decoded_once() {
    let mut client = Client::connect(server(), NEW).await.unwrap();
    for (uri, expected) in [
        ("project://a%2Fb/log", "a/b"),
        ("project://a%252Fb/log", "a%2Fb"),
        ("project://a..b/log", "a..b"),
        ("raw://%2E%2E%2Fetc", "../etc"),
        ("find://all?q=a%26b", "a&b"),
        ("project://caf%C3%A9/log", "café"),
        ("project://café 東京/log", "café 東京"),
        ("project://a+b%20100%/log", "a+b 100%"),
        ("project://a/.../b/log", "path a/.../b/log"),
        ("project://a/log/", "path a/log/"),
        ("search://a/b", "a/b 10 None"),
        (
            "search://a?words=x%26limit%3D1&limit=2",
            r#"a 2 Some("x&limit=1")"#,
        ),
    ] {
        assert_eq!(text(&mut client, uri).await, expected, "{uri}");
    }
}

#[tokio::test]
async fn any_text_survives_its_encoding() {
    let mut client = Client::connect(server(), NEW).await.unwrap();
    let (mut runner, names) = (
        TestRunner::deterministic(),
        r"xx([^.\pC]|[%/?#&= \n]|%2F){0,12}".boxed(),
    );
    for _ in 0..200 {
        let name = names.new_tree(&mut runner).unwrap().current();
        let uri = format!(
            "project://{}/log",
            utf8_percent_encode(&name, NON_ALPHANUMERIC)
        );
        assert_eq!(text(&mut client, &uri).await, name);
    }
}

#[tokio::test]
async fn a_value_that_would_leave_a_directory_is_refused() {
    for &protocol in Protocol::ALL {
        let mut client = Client::connect(server(), protocol).await.unwrap();
        for (uri, expected) in [
            ("project://..%2F..%2Fkey.pem/log", "`name`: has a `..`"),
            ("project://../log", "`name`: has a `..`"),
            ("project://a%5C..%5Cb/log", "`name`: has a `..`"),
            ("project://a/../b", "`path`: has a `..`"),
            ("project:///etc/passwd", "`path`: starts with a separator"),
            (
                "project://%5C%5Chost/log",
                "`name`: starts with a separator",
            ),
            ("project://C:%5CWindows/log", "`name`: starts with a drive"),
            ("project://a%00/log", "`name`: holds a NUL"),
            ("search://a?words=..", "`words`: has a `..`"),
            ("tree://all?root=%2Fetc", "`root`: starts with a separator"),
            (r#"tree://all?paths=["../a"]"#, "`paths`: has a `..`"),
            (r#"tree://all?root=a&files=["../a"]"#, "`paths`: has a `..`"),
        ] {
            let (code, text) = refusal(client.read_resource(uri, &Script::new()).await);
            let names_the_fix = text.contains(expected) && text.contains("`raw`");
            assert!(code == -32602 && names_the_fix, "{uri}: {code} {text}");
        }
        assert_eq!(text(&mut client, "tree://all").await, "/ None");
    }
}

#[tokio::test]
async fn whatever_gets_through_stays_below_the_directory_that_it_is_joined_to() {
    use std::path::{Component, Path};

    let mut client = Client::connect(server(), NEW).await.unwrap();
    let mut runner = TestRunner::deterministic();
    let mut served = 0;
    for _ in 0..500 {
        let value = r"([./a]|\.\.|%2[EFef]|%5C|%25|%00){1,6}".new_tree(&mut runner);
        let uri = format!("project://{}", value.unwrap().current());
        if let Ok(read) = client.read_resource(&uri, &Script::new()).await {
            let mut parts = Path::new(&read.text["path ".len()..]).components();
            let stays = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            assert!(parts.all(stays), "{uri}");
            served += 1;
        }
    }
    assert!((100..400).contains(&served), "{served}");
}

#[tokio::test]
async fn a_bad_value_is_named() {
    let mut client = Client::connect(server(), NEW).await.unwrap();
    for (uri, expected) in [
        (
            "project://%FF/log",
            "`name` in the URI: its percent-encoding is not UTF-8",
        ),
        ("pay://soon", "`year`"),
        (
            "find://all?q=a&page=2",
            "`words` in the URI: another key follows",
        ),
        ("search://a?limit=300", "`limit`"),
        (
            "search://a?limit=1&limit=2",
            "`limit` in the URI: it is given twice",
        ),
        (
            "search://a?within=b",
            "`within` in the URI: the template has no such key",
        ),
    ] {
        let (code, text) = refusal(client.read_resource(uri, &Script::new()).await);
        assert!(
            code == -32602 && text.contains(expected),
            "{uri}: {code} {text}"
        );
    }
}

#[tokio::test]
async fn what_is_missing_hidden_or_none_is_not_found() {
    for (protocol, code) in [(NEW, -32602), (Protocol::V2025_11_25, -32002)] {
        let server = server().filter(|_, item| item.uri.as_deref() != Some("project://all/log"));
        let mut client = Client::connect(server, protocol).await.unwrap();
        for uri in [
            "nothing://here",
            "project://gone/log",
            "project://all/log",
            "kind://json/",
        ] {
            let expected = (code, format!("There is no resource at `{uri}`."));
            assert_eq!(
                refusal(client.read_resource(uri, &Script::new()).await),
                expected
            );
        }
    }
}

#[tokio::test]
async fn a_resource_asks_in_every_protocol() {
    for &protocol in Protocol::ALL {
        let mut client = Client::connect(server(), protocol).await.unwrap();
        let person = |decision: &str| {
            Script::new()
                .accept(json!({ "team": "ops" }))
                .accept(json!({ "decision": decision }))
        };
        assert_eq!(
            client
                .read_resource("pay://2026", &person("yes"))
                .await
                .unwrap()
                .text,
            "ops in 2026"
        );
        assert_eq!(
            refusal(client.read_resource("pay://2026", &person("no")).await).0,
            -1
        );
    }
}

#[tokio::test]
async fn state_is_bound_to_the_values_in_the_uri() {
    let mut client = Client::connect(server(), NEW).await.unwrap();
    let mut asked: Value = client
        .request("resources/read", json!({ "uri": "pay://2025" }))
        .await
        .unwrap();
    let retry = json!({ "uri": "pay://2026", "requestState": asked["requestState"].take() });
    let (code, text) = refusal(client.request("resources/read", retry).await);
    assert!(
        code == -32602 && text.contains("The arguments differ"),
        "{code} {text}"
    );
}

#[test]
fn two_resources_cannot_share_their_uris() {
    struct Shelf;

    #[elicit(plugin = "shelf")]
    impl Shelf {
        #[elicit(resource = "book://{title}")]
        fn book(&self, title: String) -> String {
            title
        }
    }

    let server = Server::new("library")
        .plugin(Shelf)
        .plugin(Shelf.named("attic"));
    let error = server.build().unwrap_err().to_string();
    assert!(
        error.contains("two resources are at `book://{title}`"),
        "{error}"
    );
}
