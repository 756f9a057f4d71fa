//! A refusal that comes before a call's own code speaks of its request alone, which may be a resent approval.

use std::time::Duration;

use elicit_runtime::testing::{self, ClientError, Value, json};
use elicit_runtime::{Limits, Plugin, Server, elicit};
use tokio_util::sync::CancellationToken;

use crate::http::client::{Client, NEW, promptly, text};
use crate::http::shop::{KEY, host};

const OPENING: &str = "This request ran nothing";

#[elicit(tool)]
fn plain() {}

#[elicit(tool, scopes = "admin")]
fn guarded() {}

#[elicit(resource = "page://{name}")]
fn page(name: String) -> String {
    name
}

struct Lamp;

#[elicit(plugin = "lamp")]
impl Lamp {
    pub fn on(&self) {}
}

fn server() -> Server {
    let server = Server::new("refusals").module(module_path!());
    server.plugin(Lamp.lazy()).key(KEY)
}

async fn connect(server: Server) -> Client {
    let server = server.actor(crate::http::shop::user);
    let address = host(server.into_router().unwrap()).await;
    Client::new(address, NEW).with("user", "ada@acme")
}

fn card(arguments: Value) -> Value {
    json!({ "name": "elicit_card", "arguments": arguments })
}

/// The message of the error that each transport gives for these calls, or nothing for a result.
async fn errors(server: impl Fn() -> Server, calls: &[Value]) -> [Vec<String>; 2] {
    let http = connect(server()).await;
    let mut stdio = testing::Client::connect(server(), NEW).await.unwrap();
    let mut over_http = Vec::new();
    let mut on_stdio = Vec::new();
    for params in calls {
        let response = http.request("tools/call", params.clone()).await;
        let message = response["error"]["message"].as_str();
        over_http.push(message.unwrap_or_default().to_owned());
        on_stdio.push(match stdio.request("tools/call", params.clone()).await {
            Err(ClientError::Rpc { message, .. }) => message,
            _ => String::new(),
        });
    }
    [over_http, on_stdio]
}

#[track_caller]
fn assert_opens(text: &str, opening: &str) {
    assert!(text.starts_with(opening), "{text}");
}

#[tokio::test]
async fn a_full_server_speaks_only_for_the_request() {
    let mut limits = Limits::default();
    limits.calls = 0;
    let calls = [
        json!({ "name": "plain" }),
        json!({ "name": "plain", "requestState": "any" }),
        card(json!({ "tool": "plain" })),
        card(json!({ "tool": "plain", "ticket": "any" })),
    ];
    for errors in errors(|| server().limits(limits), &calls).await {
        for error in &errors {
            assert_opens(error, OPENING);
        }
    }
}

#[tokio::test]
async fn state_is_an_answer_only_for_a_function_that_will_check_it() {
    let calls = [
        json!({ "name": "plain" }),
        json!({ "name": "plain", "arguments": { "flow": "any" } }),
        // This client shows no cards.
        card(json!({ "tool": "plain", "ticket": "any" })),
        json!({ "name": "lamp", "requestState": "any" }),
        json!({ "name": "plain", "requestState": "any" }),
    ];
    let hour = Duration::from_secs(3600);
    for errors in errors(|| server().rate_limit(1, hour), &calls).await {
        let is_limited = errors.iter().map(|error| error.contains("rate limit"));
        assert_eq!(Vec::from_iter(is_limited), [false, true, true, true, false]);
    }
}

#[cfg(feature = "cards")]
#[tokio::test]
async fn a_card_s_call_with_a_ticket_or_a_flow_is_an_answer_and_runs_nothing_if_that_is_made_up() {
    let server = server().cards().rate_limit(1, Duration::from_secs(3600));
    let profile = testing::Profile::new(NEW).cards();
    let mut client = testing::Client::connect(server, profile).await.unwrap();
    client
        .request("tools/call", json!({ "name": "plain" }))
        .await
        .unwrap();
    let without = card(json!({ "tool": "plain" }));
    let refusal = client.request("tools/call", without).await.unwrap_err();
    assert!(refusal.to_string().contains("rate limit"), "{refusal}");
    for key in ["ticket", "flow"] {
        let with = card(json!({ "tool": "plain", key: "any" }));
        let result = client.request("tools/call", with).await.unwrap();
        assert_opens(
            result["content"][0]["text"].as_str().unwrap(),
            "This card is over",
        );
    }
}

#[tokio::test]
async fn a_message_that_is_not_parsed_may_be_a_continuation() {
    let client = connect(server()).await;
    for body in [r#"{"id": 1, "method": "tools/call", "params": NaN}"#, "[]"] {
        let mut response = client.http("POST", "/mcp", body.to_owned()).await;
        let response = response.next().await;
        assert_opens(response["error"]["message"].as_str().unwrap(), OPENING);
    }
}

#[tokio::test]
async fn a_403_speaks_only_for_the_request() {
    let client = connect(server()).await;
    let params = json!({ "name": "guarded", "requestState": "any" });
    let mut response = client.send("tools/call", params).await;
    assert_eq!(response.status, 403);
    assert_opens(&response.text().await, OPENING);
}

#[tokio::test]
async fn a_continuation_that_reaches_no_tool_speaks_only_for_itself() {
    let client = connect(server()).await;
    let params = json!({ "name": "lamp", "arguments": { "tool": "gone" }, "requestState": "any" });
    let response = client.request("tools/call", params).await;
    assert_opens(text(&response), OPENING);

    let params = json!({ "uri": "page://%FF", "requestState": "any" });
    let response = client.request("resources/read", params).await;
    assert_opens(response["error"]["message"].as_str().unwrap(), OPENING);
}

#[tokio::test]
async fn a_stopping_http_server_speaks_only_for_the_request_that_it_has_not_read() {
    let stop = CancellationToken::new();
    let server = server().shutdown_on(stop.clone().cancelled_owned());
    let stopped = server.stopped();
    let client = connect(server).await;
    stop.cancel();
    promptly(stopped).await;
    let response = client.call("plain").await;
    assert_opens(response["error"]["message"].as_str().unwrap(), OPENING);
}
