//! A request is refused while its id is in use, and never gets another's result, on HTTP and on stdio.

use std::net::SocketAddr;
use std::sync::Arc;

use elicit_runtime::rmcp::model::{
    ErrorData, ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use elicit_runtime::rmcp::{ServerHandler, service::SubscriptionContext};
use elicit_runtime::testing::{self, Protocol, Value, json};
use elicit_runtime::{Call, Server, elicit};
use tokio::sync::watch;

use crate::http::client::{Client, NEW, OLD, Response, promptly, text};
use crate::http::shop::{KEY, host};

/// What the bodies have done, and what the test allows them to do.
#[derive(Clone, Default)]
struct Log(Arc<watch::Sender<Vec<String>>>);

impl Log {
    fn add(&self, entry: &str) {
        self.0.send_modify(|log| log.push(entry.to_owned()));
    }

    async fn wait_for(&self, entry: &str) {
        let mut log = self.0.subscribe();
        let found = log.wait_for(|log| log.iter().any(|it| it == entry));
        promptly(found).await.unwrap();
    }

    fn entries(&self) -> Vec<String> {
        self.0.borrow().clone()
    }
}

#[elicit(tool)]
async fn hold(name: String, call: &Call, #[elicit(context)] log: &Log) -> String {
    log.add(&format!("{name} began"));
    log.wait_for(&format!("{name} may end")).await;
    match call.is_cancelled() {
        true => log.add(&format!("{name} ended cancelled")),
        false => log.add(&format!("{name} ended")),
    }
    name
}

#[elicit(tool)]
async fn echo(name: String) -> String {
    name
}

fn server(log: &Log) -> Server {
    Server::new("ids")
        .module(module_path!())
        .context(log.clone())
        .key(KEY)
}

async fn listen(server: Server) -> SocketAddr {
    host(server.allow_anonymous().into_router().unwrap()).await
}

fn request(protocol: Protocol, id: &Value, method: &str, mut params: Value) -> Value {
    if protocol == NEW {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": NEW.as_str(),
            "io.modelcontextprotocol/clientCapabilities": {},
        });
    }
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
}

fn call(tool: &str, name: &str) -> Value {
    json!({ "name": tool, "arguments": { "name": name } })
}

/// A connection on which ids must differ.
enum Connection {
    Stdio(Box<testing::Client>, Protocol),
    /// With the streams that are yet to be read.
    Session(Client, Vec<Response>),
}

impl Connection {
    async fn session(log: &Log) -> Self {
        let client = Client::new(listen(server(log)).await, OLD);
        Self::Session(client.connect().await, Vec::new())
    }

    async fn stdio(server: Server, protocol: Protocol) -> Self {
        let client = testing::Client::connect(server, protocol).await.unwrap();
        Self::Stdio(Box::new(client), protocol)
    }

    /// One of each kind, for each id. rmcp gets the first id as it is, and an alias for the others.
    async fn all() -> Vec<(Self, Log, Value)> {
        let mut all = Vec::new();
        for id in [json!(7), json!(1), json!("a:\"b")] {
            for protocol in [None, Some(OLD), Some(NEW)] {
                let log = Log::default();
                let mut connection = match protocol {
                    Some(protocol) => Self::stdio(server(&log), protocol).await,
                    None => Self::session(&log).await,
                };
                connection.send(&json!(2), "tools/list", json!({})).await;
                connection.receive().await;
                all.push((connection, log, id.clone()));
            }
        }
        all
    }

    async fn send(&mut self, id: &Value, method: &str, params: Value) {
        match self {
            Self::Stdio(client, protocol) => {
                let request = request(*protocol, id, method, params);
                client.send(request).await.unwrap();
            }
            Self::Session(client, streams) => {
                let request = request(OLD, id, method, params);
                streams.push(client.http("POST", "/mcp", request.to_string()).await);
            }
        }
    }

    /// The next message. On a session, it is that of the latest request whose stream is unread.
    async fn receive(&mut self) -> Value {
        match self {
            Self::Stdio(client, _) => promptly(client.receive()).await.unwrap(),
            Self::Session(_, streams) => streams.pop().unwrap().next().await,
        }
    }

    async fn cancel(&mut self, id: &Value) {
        let params = json!({ "requestId": id });
        let message =
            json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": params });
        match self {
            Self::Stdio(client, _) => client.send(message).await.unwrap(),
            Self::Session(client, _) => {
                let response = client.http("POST", "/mcp", message.to_string()).await;
                assert_eq!(response.status, 202);
            }
        }
    }

    async fn begin(&mut self, id: &Value, name: &str, log: &Log) {
        self.send(id, "tools/call", call("hold", name)).await;
        log.wait_for(&format!("{name} began")).await;
    }

    async fn assert_result(&mut self, id: &Value, name: &str) {
        let response = self.receive().await;
        assert_eq!(text(&response), name);
        assert_eq!(response["id"], *id);
    }

    async fn assert_refused(&mut self, id: &Value) {
        let response = self.receive().await;
        assert_eq!(response["error"]["code"], -32600, "{response}");
        assert_eq!(response["id"], *id);
        let message = response["error"]["message"].as_str().unwrap();
        assert!(message.contains("same id is still in progress"));
    }
}

#[tokio::test]
async fn a_request_of_any_kind_is_refused_while_its_id_is_in_use() {
    for (mut connection, log, id) in Connection::all().await {
        connection.begin(&id, "first", &log).await;
        for (method, params) in [
            ("tools/call", call("hold", "second")),
            ("tools/list", json!({})),
            ("prompts/get", json!({ "name": "any" })),
            ("resources/read", json!({ "uri": "any://thing" })),
            ("ping", json!({})),
            ("no/such", json!({})),
        ] {
            connection.send(&id, method, params).await;
            connection.assert_refused(&id).await;
        }
        log.add("first may end");
        connection.assert_result(&id, "first").await;
        assert_eq!(
            log.entries(),
            ["first began", "first may end", "first ended"]
        );
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_id_is_free_as_soon_as_its_result_or_error_has_been_read() {
    for (mut connection, _, id) in Connection::all().await {
        for turn in 0..100 {
            let name = format!("turn {turn}");
            let params = call("echo", &name);
            connection.send(&id, "tools/call", params).await;
            connection.assert_result(&id, &name).await;

            connection.send(&id, "no/such", json!({})).await;
            let response = connection.receive().await;
            assert_eq!(response["error"]["code"], -32601, "{response}");
            assert_eq!(response["id"], id);
        }
    }
}

#[tokio::test]
async fn a_cancelled_call_neither_answers_nor_frees_a_later_request_of_its_id() {
    for (mut connection, log, id) in Connection::all().await {
        connection.begin(&id, "first", &log).await;
        connection.cancel(&id).await;
        connection.begin(&id, "second", &log).await;
        log.add("first may end");
        log.wait_for("first ended cancelled").await;

        connection.send(&id, "tools/list", json!({})).await;
        connection.assert_refused(&id).await;
        log.add("second may end");
        connection.assert_result(&id, "second").await;
        log.wait_for("second ended").await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_call_that_ends_as_it_is_cancelled_does_not_answer_the_next() {
    let log = Log::default();
    let mut connection = Connection::session(&log).await;
    let id = json!(1);
    for _ in 0..100 {
        let params = call("echo", "first");
        connection.send(&id, "tools/call", params).await;
        connection.cancel(&id).await;
        let params = call("echo", "second");
        connection.send(&id, "tools/call", params).await;
        connection.assert_result(&id, "second").await;
        if let Connection::Session(_, streams) = &mut connection {
            streams.clear();
        }
    }
}

#[tokio::test]
async fn the_end_of_a_session_cancels_its_calls_at_once() {
    let log = Log::default();
    let client = Client::new(listen(server(&log)).await, OLD).connect().await;
    let _stream = client.send("tools/call", call("hold", "first")).await;
    log.wait_for("first began").await;
    client.http("DELETE", "/mcp", String::new()).await;
    log.add("first may end");
    log.wait_for("first ended cancelled").await;
}

#[tokio::test]
async fn a_number_and_its_text_are_different_ids() {
    for (mut connection, log, id) in Connection::all().await {
        let other = Value::from(id.to_string());
        connection.begin(&id, "first", &log).await;
        let params = call("echo", "second");
        connection.send(&other, "tools/call", params).await;
        connection.assert_result(&other, "second").await;
        log.add("first may end");
        connection.assert_result(&id, "first").await;
    }
}

#[tokio::test]
async fn a_call_whose_stream_was_dropped_has_its_id_until_it_ends() {
    let log = Log::default();
    let client = Client::new(listen(server(&log)).await, OLD).connect().await;
    drop(client.send("tools/call", call("hold", "first")).await);
    log.wait_for("first began").await;
    let list = async || client.request("tools/list", json!({})).await;
    assert_eq!(list().await["error"]["code"], -32600);

    log.add("first may end");
    promptly(async { while list().await["error"]["code"] == -32600 {} }).await;
    assert_eq!(client.tools().await, ["echo", "hold"]);
}

#[tokio::test]
async fn a_resumed_stream_gives_the_id_that_was_sent_and_frees_it() {
    let log = Log::default();
    let client = Client::new(listen(server(&log)).await, OLD).connect().await;
    client.tools().await;
    let _stalled = client.send("tools/call", call("hold", "first")).await;
    let resuming = client.with("last-event-id", "0/1");
    let mut resumed = resuming.http("GET", "/mcp", String::new()).await;
    log.add("first may end");
    let response = resumed.next().await;
    assert_eq!(text(&response), "first");
    assert_eq!(response["id"], 1);
    assert_eq!(client.tools().await, ["echo", "hold"]);
}

#[tokio::test]
async fn other_sessions_and_requests_without_one_share_no_ids() {
    for (protocol, has_sessions) in [(OLD, true), (OLD, false), (NEW, true)] {
        let log = Log::default();
        let address = listen(server(&log).live_forms(has_sessions)).await;
        let first = Client::new(address, protocol).connect().await;
        let second = Client::new(address, protocol).connect().await;
        let held = first.request("tools/call", call("hold", "first"));
        let meanwhile = async {
            log.wait_for("first began").await;
            let response = second.request("tools/call", call("echo", "second")).await;
            assert_eq!(text(&response), "second");
            log.add("first may end");
        };
        let (response, ()) = tokio::join!(held, meanwhile);
        assert_eq!(text(&response), "first");
    }
}

struct Subscriptions;

impl ServerHandler for Subscriptions {
    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools();
        ServerConfig::new(tools.enable_tool_list_changed().build())
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let sink = subscription.sink();
        sink.notify_tool_list_changed().await.unwrap();
        Ok(())
    }
}

#[tokio::test]
async fn a_subscription_is_named_by_the_id_that_was_sent() {
    const NAME: &str = "io.modelcontextprotocol/subscriptionId";
    let server = server(&Log::default()).fallback(Subscriptions);
    let mut connection = Connection::stdio(server, NEW).await;
    for id in [json!(1), json!(1), json!("news")] {
        let params = json!({ "notifications": { "toolsListChanged": true } });
        connection.send(&id, "subscriptions/listen", params).await;
        // The acknowledgement, the notification, and the end.
        for part in ["params", "params", "result"] {
            let message = connection.receive().await;
            assert_eq!(message[part]["_meta"][NAME], id, "{message}");
        }
    }
}
