//! Any JSON as arguments and as replies, in every era.
//!
//! An input is a byte for the tool, a byte for the protocol, a line of arguments, and a line for
//! each reply.

#![no_main]

use elicit_fuzz::{HARNESS, Harness, reply, responses, seed, value};
use elicit_runtime::testing::{Client, Protocol};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(init: HARNESS.with(seed_corpus), |input: &[u8]| {
    let [tool, protocol, text @ ..] = input else { return };
    let protocol = Protocol::ALL[usize::from(*protocol) % Protocol::ALL.len()];
    let lines = text.split(|&byte| byte == b'\n').map(value);
    let message = HARNESS.with(|harness| {
        harness.connect(protocol, async |client| call(client, harness.example(*tool).tool, lines).await)
    });
    assert!(message["result"]["content"][0]["text"].is_string() || message["error"]["code"].is_i64());
    assert_ne!(message["error"]["code"], -32603, "an internal error");
});

/// Gives the call's last message. A call that never ends is a timeout to libFuzzer.
async fn call(client: &mut Client, tool: &str, mut lines: impl Iterator<Item = Value>) -> Value {
    let mut params = json!({"name": tool, "arguments": lines.next()});
    let mut next_reply = || lines.next().map_or(json!({"action": "cancel"}), reply);
    client.begin("tools/call", params.clone()).await.unwrap();
    loop {
        let message = client.receive().await.unwrap();
        let result = &message["result"];
        if message["method"] == "elicitation/create" {
            let response = json!({"jsonrpc": "2.0", "id": message["id"], "result": next_reply()});
            client.send(response).await.unwrap();
        } else if result["inputRequests"].is_object() {
            params["inputResponses"] = responses(result, &next_reply());
            params["requestState"] = result["requestState"].clone();
            client.begin("tools/call", params.clone()).await.unwrap();
        } else {
            return message;
        }
    }
}

fn seed_corpus(harness: &Harness) {
    for (tool, example) in (0..).zip(&harness.examples) {
        let lines = || std::iter::once(&example.arguments).chain(&example.answers);
        for (era, &protocol) in (0..).zip(Protocol::ALL) {
            let message = harness.connect(protocol, async |client| {
                call(client, example.tool, lines().cloned()).await
            });
            let result = &message["result"];
            let ran =
                result["isError"] == false && result["structuredContent"]["status"] != "cancelled";
            assert!(ran, "{}: {message}", example.tool);
            let name = format!("{}-{}", example.tool, protocol.as_str());
            seed(
                "calls",
                &name,
                [tool, era],
                &Vec::from_iter(lines().map(Value::to_string)),
            );
        }
    }
}
