//! Results that cross the wire as a proxy.

use std::cmp::Ordering;
use std::io::ErrorKind;
use std::sync::Arc;

use elicit_runtime::testing::json;
use elicit_runtime::{Server, elicit};

#[elicit(remote = std::cmp::Ordering)]
enum Rank {
    Less,
    Equal,
    Greater,
}

#[elicit(remote = std::io::ErrorKind, non_exhaustive)]
enum Failure {
    NotFound,
}

type Fallible<T> = Result<T, &'static str>;

#[elicit(tool, with = Rank)]
fn compare(left: f32, right: f32) -> Fallible<Ordering> {
    (left / right).partial_cmp(&1.0).ok_or("they have no order")
}

#[elicit(tool, with = Vec<Option<Rank>>)]
async fn ranks() -> std::io::Result<&'static [Option<Ordering>]> {
    Ok(&[Some(Ordering::Less), None])
}

#[elicit(tool, with = Failure)]
fn failure(known: bool) -> Arc<ErrorKind> {
    Arc::new(if known {
        ErrorKind::NotFound
    } else {
        ErrorKind::Other
    })
}

#[tokio::test]
async fn a_result_is_sent_and_described_as_its_proxy() {
    let tools = Server::new("test").module(module_path!()).build().unwrap();
    let schema = json!(tools.list()[0].output_schema);
    assert_eq!(
        schema["properties"]["result"]["enum"],
        json!(["Less", "Equal", "Greater"])
    );
    let unsent = "the tool ran, but its `std::io::error::ErrorKind` cannot be sent: \
        the mirror of `std::io::ErrorKind` has no such variant";
    for (tool, arguments, expected) in [
        (
            "compare",
            json!({ "left": 1, "right": 2 }),
            Ok(json!("Less")),
        ),
        (
            "compare",
            json!({ "left": 0, "right": 0 }),
            Err("they have no order"),
        ),
        ("ranks", json!({}), Ok(json!(["Less", null]))),
        ("failure", json!({ "known": true }), Ok(json!("NotFound"))),
        ("failure", json!({ "known": false }), Err(unsent)),
    ] {
        let result = tools.call(tool, arguments).await;
        let text = &*result.content[0].as_text().unwrap().text;
        let value = result
            .structured_content
            .as_ref()
            .map(|all| all["result"].clone());
        assert_eq!(value.ok_or(text), expected);
    }
}
