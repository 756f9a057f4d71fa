//! Each limit can be set. `examples/limits` tries the defaults, on a process with a memory cap.

use std::time::Duration;

use elicit_runtime::testing::{Client, Protocol};
use elicit_runtime::{Limits, Server, elicit};
use serde_json::{Value, json};

#[elicit(tool)]
fn label(extra: Option<Value>, #[elicit(ask)] names: Vec<String>) -> usize {
    names.len() + usize::from(extra.is_none())
}

async fn connect(protocol: Protocol, set: fn(&mut Limits)) -> Client {
    let mut limits = Limits::default();
    set(&mut limits);
    let server = Server::new("limits").module(module_path!()).limits(limits);
    Client::connect(server, protocol).await.unwrap()
}

/// How one and the same call ends, in words.
async fn ending(protocol: Protocol, set: fn(&mut Limits)) -> String {
    let mut client = connect(protocol, set).await;

    let answers = json!({"names": 2, "names.0": "a", "names.1": "b"});
    let person = crate::people::from_pool(answers);
    let called = client
        .call("label", json!({"extra": [[[vec![0; 500]]]]}), &person)
        .await;
    called.map_or_else(|error| error.to_string(), |called| called.text)
}

#[tokio::test]
async fn a_lowered_limit_is_the_one_that_is_named() {
    type Row = (fn(&mut Limits), &'static str);
    let rows: [Row; 7] = [
        (|limits| limits.request_bytes = 900, "limit of 900 bytes"),
        (|limits| limits.request_values = 400, "limit of 400 values"),
        (|limits| limits.depth = 3, "limit of 3 levels"),
        (|limits| limits.items = 1, "limit is 1 item"),
        (|limits| limits.fields = 2, "limit of 2 fields"),
        (|limits| limits.rounds = 1, "limit of 1 round"),
        (|limits| limits.continuation_bytes = 99, "limit of 99 bytes"),
    ];
    for protocol in crate::arguments::session::ERAS {
        assert_eq!(ending(protocol, |_| {}).await, "2");
        for (set, words) in rows {
            let text = ending(protocol, set).await;
            assert!(text.contains(words), "{words}: {text}");
        }
    }
}

#[tokio::test]
async fn a_live_form_is_withdrawn_after_the_wait() {
    let set = |limits: &mut Limits| limits.answer_wait = Duration::from_millis(1);
    let mut client = connect(Protocol::V2025_11_25, set).await;
    client
        .begin("tools/call", json!({"name": "label"}))
        .await
        .unwrap();
    for method in ["elicitation/create", "notifications/cancelled"] {
        assert_eq!(client.receive().await.unwrap()["method"], method);
    }
    let result = client.receive().await.unwrap()["result"].to_string();
    assert!(result.contains("limit of 1ms"), "{result}");
}
