//! Propositions, handles, recording and recovery, through the public API.

mod concurrency;
mod handles;
mod lifetime;
#[cfg(feature = "code")]
mod logs;
mod propositions;
#[cfg(feature = "code")]
mod recording;

use elicit_runtime::Server;
use elicit_runtime::testing::{Called, Client, Protocol, Script, Value};

async fn connect(server: Server) -> Client {
    Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap()
}

async fn call(client: &mut Client, tool: &str, arguments: Value) -> Called {
    client.call(tool, arguments, &Script::new()).await.unwrap()
}

/// The value of a call that must succeed.
async fn value(client: &mut Client, tool: &str, arguments: Value) -> Value {
    let called = call(client, tool, arguments).await;
    assert!(!called.is_error, "{tool}: {}", called.text);
    called
        .structured
        .get("result")
        .unwrap_or(&called.structured)
        .clone()
}

/// The text of a call that must fail.
async fn error(client: &mut Client, tool: &str, arguments: Value) -> String {
    let called = call(client, tool, arguments).await;
    assert!(called.is_error, "{tool} gave {}", called.text);
    called.text
}
