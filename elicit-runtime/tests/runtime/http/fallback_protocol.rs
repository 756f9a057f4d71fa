//! A fallback keeps its own versions and cursors, and has a `Peer` that works.

use std::borrow::Cow;
use std::time::Duration;

use elicit_runtime::testing::{self, ClientError, Protocol, Value, json};
use elicit_runtime::{Limits, Server, elicit};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ErrorData,
    ListToolsResult, PaginatedRequestParams, PingRequest, ProgressNotificationParam,
    ProtocolVersion, ServerRequest,
};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler};
use tokio_util::sync::CancellationToken;

use crate::http::client::{Client, NEW, OLD, promptly, text};
use crate::http::shop::{KEY, host};

type Context = RequestContext<RoleServer>;

struct Existing(&'static [ProtocolVersion]);

/// The cursor of each page after the first.
const CURSORS: [&str; 3] = ["", "~", "~~"];

impl ServerHandler for Existing {
    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.0.into()
    }

    async fn list_tools(
        &self,
        params: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let page = match params.and_then(|params| params.cursor) {
            Some(cursor) => 1 + CURSORS.iter().position(|it| *it == cursor).unwrap(),
            None => 0,
        };
        let tool = json!({ "name": format!("page{page}"), "inputSchema": { "type": "object" } });
        let list = json!({ "tools": [tool], "nextCursor": CURSORS.get(page) });
        Ok(serde_json::from_value(list).unwrap())
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let report = async |done| {
            if let Some(token) = context.meta.get_progress_token() {
                let progress = ProgressNotificationParam::new(token, done);
                context.peer.notify_progress(progress).await.unwrap();
            }
        };
        report(1.0).await;
        if call.name == "hang" {
            std::future::pending::<()>().await;
        }
        if call.name == "linger" {
            context.ct.cancelled().await;
            report(2.0).await;
        }
        let mut text = format!("{:?}", context.protocol_version().unwrap().as_str());
        if call.name == "ping" {
            let ping = ServerRequest::PingRequest(PingRequest::default());
            text = context
                .peer
                .send_request(ping)
                .await
                .unwrap_err()
                .to_string();
        }
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
    }
}

#[elicit(tool)]
fn own() {}

fn server(versions: &'static [ProtocolVersion]) -> Server {
    let server = Server::new("joined").module(module_path!()).key(KEY);
    server.allow_anonymous().fallback(Existing(versions))
}

fn current() -> Server {
    server(ProtocolVersion::KNOWN_VERSIONS)
}

async fn connect(server: Server, protocol: Protocol) -> Client {
    let address = host(server.into_router().unwrap()).await;
    Client::new(address, protocol).connect().await
}

#[tokio::test]
async fn the_server_has_only_the_versions_of_both() {
    const OLDER: &[ProtocolVersion] = &[ProtocolVersion::V_2025_06_18];
    let newer = connect(server(OLDER), NEW).await;
    for method in ["server/discover", "tools/list"] {
        let mut response = newer.send(method, json!({})).await;
        assert_eq!(response.status, 400);
        let error = response.next().await["error"].take();
        assert_eq!(error["data"]["supported"], json!(["2025-06-18"]), "{error}");
    }

    let mut stdio = testing::Client::connect(server(OLDER), NEW).await.unwrap();
    let refusal = stdio.request("tools/list", json!({})).await.unwrap_err();
    assert!(
        matches!(refusal, ClientError::Rpc { data, .. } if data["supported"][0] == "2025-06-18")
    );
    // This client asks for 2025-11-25, and is offered the other.
    let mut stdio = testing::Client::connect(server(OLDER), OLD).await.unwrap();
    let result = stdio
        .request("tools/call", json!({ "name": "theirs" }))
        .await;
    assert_eq!(result.unwrap()["content"][0]["text"], r#""2025-06-18""#);

    let error = server(&[]).build().unwrap_err().to_string();
    assert!(error.contains("`supported_protocol_versions`"), "{error}");
}

#[tokio::test]
async fn every_cursor_of_the_fallback_s_leads_to_its_next_page() {
    for protocol in [NEW, OLD] {
        let client = connect(current(), protocol).await;
        let mut names = Vec::new();
        // Some clients begin with an empty one.
        let mut cursor = json!("");
        while !cursor.is_null() && names.len() < 10 {
            let mut page = client
                .request("tools/list", json!({ "cursor": cursor }))
                .await;
            let tools = page["result"]["tools"].as_array().unwrap();
            names.extend(tools.iter().map(|tool| tool["name"].clone()));
            cursor = page["result"]["nextCursor"].take();
        }
        assert_eq!(names, ["own", "page0", "page1", "page2", "page3"]);
    }
}

fn with_progress(tool: &str) -> Value {
    json!({ "name": tool, "_meta": { "progressToken": "p" } })
}

#[tokio::test]
async fn its_peer_reaches_the_client_without_a_session() {
    for protocol in [NEW, OLD] {
        let client = connect(current().live_forms(false), protocol).await;
        let mut response = client.send("tools/call", with_progress("theirs")).await;
        assert_eq!(response.next().await["method"], "notifications/progress");
        assert_eq!(
            text(&response.next().await),
            format!("{:?}", protocol.as_str())
        );
        assert_eq!(response.text().await.trim(), "");
    }
}

#[tokio::test]
async fn a_request_that_no_client_could_answer_fails_at_once() {
    let newer = connect(current(), NEW).await;
    assert!(text(&newer.call("ping").await).contains("not allowed on protocol 2026-07-28"));
    let older = connect(current().live_forms(false), OLD).await;
    assert!(text(&older.call("ping").await).contains("there is no session"));

    let mut stdio = testing::Client::connect(current(), NEW).await.unwrap();
    let result = promptly(stdio.request("tools/call", json!({ "name": "ping" }))).await;
    assert!(
        result
            .unwrap()
            .to_string()
            .contains("not allowed on protocol 2026-07-28")
    );
}

#[tokio::test]
async fn nothing_of_a_cancelled_call_goes_out_on_stdio() {
    let mut client = testing::Client::connect(current(), OLD).await.unwrap();
    let params = with_progress("linger");
    let call = json!({ "jsonrpc": "2.0", "id": "slow", "method": "tools/call", "params": params });
    let params = json!({ "requestId": "slow" });
    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": params });
    client.send(call).await.unwrap();
    assert_eq!(client.receive().await.unwrap()["params"]["progress"], 1.0);
    client.send(cancel).await.unwrap();
    let silence = tokio::time::timeout(Duration::from_millis(300), client.receive()).await;
    assert!(silence.is_err(), "{silence:?}");
    client.request("ping", json!({})).await.unwrap();
}

#[tokio::test]
async fn state_that_only_the_fallback_could_check_is_no_way_around_the_rate() {
    let client = connect(current().rate_limit(1, Duration::from_secs(3600)), NEW).await;
    for status in [200, 429] {
        let params = json!({ "name": "theirs", "requestState": "any" });
        assert_eq!(client.send("tools/call", params).await.status, status);
    }
}

#[tokio::test]
async fn a_call_that_outlasts_the_shutdown_is_cancelled_and_answered() {
    let mut limits = Limits::default();
    limits.shutdown_wait = Duration::ZERO;
    for protocol in [NEW, OLD] {
        for (tool, words) in [("linger", protocol.as_str()), ("hang", "part of its work")] {
            let stop = CancellationToken::new();
            let server = current().limits(limits);
            let server = server.shutdown_on(stop.clone().cancelled_owned());
            let client = connect(server, protocol).await;
            let mut response = client.send("tools/call", with_progress(tool)).await;
            response.next().await;
            stop.cancel();
            let answer = response.outcome().await.to_string();
            assert!(answer.contains(words), "{answer}");
        }
    }
}

#[tokio::test]
async fn a_method_of_its_own_counts_as_a_call() {
    for protocol in [NEW, OLD] {
        let server = current().rate_limit(1, Duration::from_secs(3600));
        let client = connect(server, protocol).await;
        client.request("x/own", json!({})).await;
        assert_eq!(client.send("x/own", json!({})).await.status, 429);
    }
}
