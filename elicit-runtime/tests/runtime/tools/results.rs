//! The form of a result, by what the tool returns and whether it may ask.

use std::collections::BTreeMap;

use elicit_runtime::rmcp::model::{CallToolResult, ContentBlock};
use elicit_runtime::testing::{Client, Protocol, Script, Value, json};
use elicit_runtime::{Server, elicit};
use serde::ser::SerializeMap;

#[elicit]
struct Project {
    name: String,
    owner: Option<String>,
}

type Fallible<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[elicit(tool)]
fn object() -> Project {
    Project {
        name: "blog".into(),
        owner: None,
    }
}

#[elicit(tool)]
fn optional() -> Option<Project> {
    None
}

#[elicit(tool)]
fn map() -> BTreeMap<&'static str, u8> {
    BTreeMap::from([("a", 1)])
}

#[elicit(tool, name = "no-value")]
async fn nothing() {}

#[elicit(tool)]
async fn parse(text: String) -> Fallible<u8> {
    Ok(text.parse()?)
}

#[elicit(tool, confirm = "Sure?")]
fn confirmed(text: String) -> Fallible<Project> {
    text.parse::<u8>()?;
    Ok(object())
}

#[elicit(tool)]
fn image() -> Fallible<CallToolResult> {
    Ok(CallToolResult::success(vec![ContentBlock::image(
        "AAAA",
        "image/png",
    )]))
}

/// Each of the next three gives `value` inside lists, and has another envelope around its result.
#[elicit(tool)]
async fn nested(value: Value, levels: usize) -> Value {
    (0..levels).fold(value, |value, _| json!([value]))
}

#[elicit(tool)]
async fn nested_in_map(value: Value, levels: usize) -> BTreeMap<&'static str, Value> {
    BTreeMap::from([("key", nested(value, levels).await)])
}

#[elicit(tool, confirm = "Sure?")]
async fn nested_once_confirmed(value: Value, levels: usize) -> Value {
    nested(value, levels).await
}

#[elicit(tool)]
async fn awkward_numbers(divisor: f64) -> (f32, u128, Option<f64>, f64) {
    (0.1, u128::MAX, Some(f64::NAN), 1.0 / divisor)
}

#[elicit]
struct Labelled {
    name: String,
    #[serde(flatten)]
    labels: BTreeMap<String, String>,
}

#[elicit(tool)]
async fn labelled(key: String) -> Vec<Labelled> {
    let name = "field".to_owned();
    let labels = BTreeMap::from([(key, "label".to_owned())]);
    vec![Labelled { name, labels }]
}

#[derive(schemars::JsonSchema)]
struct Miscounted {}

impl serde::Serialize for Miscounted {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(0))?;
        map.serialize_entry("key", &1)?;
        map.end()
    }
}

#[elicit(tool)]
async fn miscounted() -> Vec<Miscounted> {
    vec![Miscounted {}]
}

async fn connect(protocol: &Protocol) -> Client {
    Client::connect(Server::new("test").module(module_path!()), protocol)
        .await
        .unwrap()
}

async fn output_schema(client: &mut Client, name: &str) -> Option<Value> {
    let tools = client.list_tools().await.unwrap();
    tools
        .iter()
        .find(|tool| tool["name"] == name)
        .unwrap()
        .get("outputSchema")
        .cloned()
}

#[tokio::test]
async fn each_outcome_has_its_structure_and_the_advertised_schema_covers_it() {
    let yes = || Script::new().accept(json!({ "decision": "yes" }));
    let (none, one) = (json!({}), json!({ "text": "1" }));
    let blog = json!({ "name": "blog", "owner": null });
    for protocol in Protocol::ALL {
        let mut client = connect(protocol).await;
        for (tool, arguments, person, structured) in [
            ("object", &none, yes(), blog.clone()),
            ("optional", &none, yes(), json!({ "result": null })),
            ("no-value", &none, yes(), json!({ "result": null })),
            ("map", &none, yes(), json!({ "a": 1 })),
            ("parse", &one, yes(), json!({ "result": 1 })),
            (
                "confirmed",
                &one,
                yes(),
                json!({ "status": "completed", "result": blog }),
            ),
            (
                "confirmed",
                &one,
                Script::new().decline(),
                json!({ "status": "declined" }),
            ),
            (
                "confirmed",
                &one,
                Script::new().cancel(),
                json!({ "status": "cancelled" }),
            ),
        ] {
            let called = client.call(tool, arguments.clone(), &person).await.unwrap();
            assert_eq!(
                (&called.structured, called.is_error),
                (&structured, false),
                "{tool}"
            );
            assert_ne!(called.text, "");
            let schema = output_schema(&mut client, tool).await.unwrap();
            assert_eq!(schema["type"], "object");
            assert!(
                jsonschema::is_valid(&schema, &structured),
                "{tool}: {schema}"
            );
        }
    }
}

#[tokio::test]
async fn a_tool_without_a_value_says_that_it_is_done() {
    let mut client = connect(&Protocol::V2026_07_28).await;
    for (tool, text) in [("no-value", "Done."), ("optional", "null")] {
        assert_eq!(
            client
                .call(tool, json!({}), &Script::new())
                .await
                .unwrap()
                .text,
            text
        );
    }
}

#[tokio::test]
async fn an_error_is_text_alone_even_behind_an_alias() {
    let mut client = connect(&Protocol::V2026_07_28).await;
    for tool in ["parse", "confirmed"] {
        let person = Script::new().accept(json!({ "decision": "yes" }));
        let called = client
            .call(tool, json!({ "text": "x" }), &person)
            .await
            .unwrap();
        assert_eq!(
            (&*called.text, called.structured, called.is_error),
            ("invalid digit found in string", Value::Null, true)
        );
    }
}

#[tokio::test]
async fn rmcps_own_result_passes_through_without_a_schema() {
    let mut client = connect(&Protocol::V2026_07_28).await;
    let result = client
        .request("tools/call", json!({ "name": "image" }))
        .await
        .unwrap();
    assert_eq!(
        result["content"],
        json!([{ "type": "image", "data": "AAAA", "mimeType": "image/png" }])
    );
    assert_eq!(result.get("structuredContent"), None);
    assert_eq!(output_schema(&mut client, "image").await, None);
}

#[tokio::test]
async fn a_results_text_and_its_structure_are_the_same_value() {
    let values = [
        json!({}),
        json!([]),
        json!({ "}}": "\"}}\n", "structuredContent": null, "é\u{2028}": [1.5, -2, true] }),
    ];
    for protocol in Protocol::ALL {
        let mut client = connect(protocol).await;
        for (value, levels) in values.iter().flat_map(|it| [(it, 0), (it, 2), (it, 105)]) {
            let arguments = json!({ "value": value, "levels": levels });
            let whole = nested(value.clone(), levels).await;
            let in_map = json!({ "key": whole });
            let completed = json!({ "status": "completed", "result": whole });
            for (tool, text, structured) in [
                ("nested", &whole, &json!({ "result": whole })),
                ("nested_in_map", &in_map, &in_map),
                ("nested_once_confirmed", &whole, &completed),
            ] {
                let person = Script::new().accept(json!({ "decision": "yes" }));
                let called = client.call(tool, arguments.clone(), &person).await.unwrap();
                assert_eq!(&called.structured, structured, "{tool}");
                assert_eq!(called.text, text.to_string(), "{tool}");
            }
        }
    }
}

#[tokio::test]
async fn a_result_has_only_what_json_can_hold() {
    let mut client = connect(&Protocol::V2026_07_28).await;
    let nobody = Script::new();
    let mut call = async |tool, arguments| client.call(tool, arguments, &nobody).await.unwrap();

    let called = call("awkward_numbers", json!({ "divisor": 2 })).await;
    let numbers = json!([0.1, u128::MAX.to_string(), null, 0.5]);
    assert_eq!(called.structured, json!({ "result": numbers }));

    let called = call("awkward_numbers", json!({ "divisor": 0 })).await;
    assert!(called.is_error);
    assert!(called.text.contains("`3` is inf"), "{}", called.text);

    let called = call("labelled", json!({ "key": "name" })).await;
    assert_eq!(called.text, r#"[{"name":"label"}]"#);

    let reserved = json!({ "key": "$serde_json::private::RawValue" });
    for (tool, arguments, cause) in [
        (
            "nested",
            json!({ "value": 1, "levels": 121 }),
            "deeper than 120 levels",
        ),
        ("labelled", reserved, "which serde_json reserves"),
        ("miscounted", json!({}), "gave its length as 0"),
    ] {
        let called = call(tool, arguments).await;
        assert!(
            called.is_error && called.text.contains(cause),
            "{}",
            called.text
        );
    }
}

#[tokio::test]
async fn an_argument_with_a_key_that_serde_json_reserves_is_refused() {
    let mut client = connect(&Protocol::V2026_07_28).await;
    let value = json!({ "$serde_json::private::RawValue": "[1]" });
    let params = json!({ "name": "nested", "arguments": { "value": value, "levels": 0 } });
    let error = client.request("tools/call", params).await.unwrap_err();
    assert!(
        error.to_string().contains("which serde_json reserves"),
        "{error}"
    );
}
