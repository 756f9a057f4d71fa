//! The endpoint answers as rmcp's own HTTP service does around the same tools, in status and error code.

use std::net::SocketAddr;
use std::sync::Arc;

use elicit_runtime::axum::Router;
use elicit_runtime::http::{HeaderName, HeaderValue};
use elicit_runtime::testing::{Value, json};
use elicit_runtime::{Server, elicit};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};

use crate::http::client::{Client, NEW, OLD};
use crate::http::shop::host;

const VERSION: &str = "mcp-protocol-version";
const SESSION: &str = "mcp-session-id";
const META_VERSION: &str = "io.modelcontextprotocol/protocolVersion";
const META_CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";

/// The cases in which the two are meant to differ, with the endpoint's status and code, and why.
const DIFFERENCES: &[(&str, u16, Option<i64>, &str)] = &[
    ("no Accept", 200, None, "HTTP takes that for any type"),
    ("Accept */*", 200, None, "that covers both types"),
    (
        "null arguments",
        200,
        None,
        "models send them, and they can only mean none",
    ),
    (
        "older: DELETE",
        204,
        None,
        "the official Python client takes 202 for a failure",
    ),
    (
        "older: an unknown version",
        400,
        Some(-32022),
        "2026-07-28 wants the error that lists the versions",
    ),
    (
        "a notification in an unknown version",
        400,
        Some(-32022),
        "the same",
    ),
    (
        "a version that is not ASCII",
        400,
        Some(-32020),
        "2026-07-28 gives a malformed header this code",
    ),
    ("older: two session ids", 400, Some(-32020), "the same"),
    (
        "initialize: a stale session",
        200,
        None,
        "a handshake always opens a new session",
    ),
    (
        "initialize: no client info",
        400,
        Some(-32602),
        "rmcp blames a missing session",
    ),
];

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Target {
    #[schemars(extend("x-mcp-header" = "Region"))]
    region: Option<String>,
    #[schemars(extend("x-mcp-header" = "Count"))]
    count: Option<u8>,
}

#[elicit(tool)]
fn deploy(#[elicit(flatten)] target: Target) -> String {
    format!("{:?} {:?}", target.region, target.count)
}

#[elicit(tool, confirm = "Erase it?")]
fn erase() {}

#[elicit(prompt)]
fn advice() -> &'static str {
    "Go on."
}

#[elicit(resource = "note://{id}")]
fn note(id: String) -> String {
    id
}

#[derive(Clone)]
struct Case {
    name: &'static str,
    http_method: &'static str,
    /// Whether it is sent in a session, if the server gives one.
    is_older: bool,
    headers: Vec<(&'static str, Vec<u8>)>,
    body: Value,
}

impl Case {
    fn bare(name: &'static str, method: &str, params: Value) -> Self {
        Self {
            name,
            http_method: "POST",
            is_older: false,
            headers: Vec::new(),
            body: json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }),
        }
        .with("accept", "application/json, text/event-stream")
        .with("content-type", "application/json")
    }

    /// A request that is right on 2026-07-28.
    fn new(name: &'static str, method: &str, params: Value) -> Self {
        let target = params["name"].as_str().or(params["uri"].as_str());
        let mut case = Self::bare(name, method, params.clone())
            .with(VERSION, NEW.as_str())
            .with("mcp-method", method)
            .meta(META_VERSION, NEW.as_str())
            .meta(META_CAPABILITIES, json!({ "elicitation": {} }));
        if let Some(target) = target {
            case = case.with("mcp-name", target);
        }
        case
    }

    fn older(name: &'static str, method: &str, params: Value) -> Self {
        let mut case = Self::bare(name, method, params).with(VERSION, OLD.as_str());
        case.is_older = true;
        case
    }

    fn with(self, name: &'static str, value: impl AsRef<[u8]>) -> Self {
        self.without(name).and(name, value)
    }

    fn and(mut self, name: &'static str, value: impl AsRef<[u8]>) -> Self {
        self.headers.push((name, value.as_ref().to_vec()));
        self
    }

    fn without(mut self, name: &str) -> Self {
        self.headers.retain(|(known, _)| *known != name);
        self
    }

    fn meta(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.body["params"]["_meta"][key] = value.into();
        self
    }

    fn removing(mut self, parent: &str, key: &str) -> Self {
        let parent = self.body.pointer_mut(parent).unwrap();
        parent.as_object_mut().unwrap().remove(key).unwrap();
        self
    }

    fn body(mut self, body: Value) -> Self {
        self.body = body;
        self
    }

    fn by(mut self, http_method: &'static str) -> Self {
        self.http_method = http_method;
        self
    }

    fn sessionless(mut self) -> Self {
        self.is_older = false;
        self
    }

    async fn send(&self, address: SocketAddr) -> (u16, Option<i64>) {
        let mut client = Client::new(address, OLD);
        if self.is_older {
            client = client.connect().await;
        }
        for name in ["accept", "content-type", VERSION] {
            client.headers.remove(name);
        }
        if self.headers.iter().any(|(name, _)| *name == "host") {
            client.headers.remove("host");
        }
        for (name, value) in &self.headers {
            let value = HeaderValue::from_bytes(value).unwrap();
            client.headers.append(HeaderName::from_static(name), value);
        }
        let body = match self.http_method {
            "POST" => self.body.to_string(),
            _ => String::new(),
        };
        let mut response = client.http(self.http_method, "/mcp", body).await;
        let status = response.status.as_u16();
        let kind = response.headers.get("content-type");
        let has_message = kind.is_some_and(|kind| {
            kind == "application/json" || kind == "text/event-stream" && self.http_method == "POST"
        });
        if !has_message {
            return (status, None);
        }
        (status, response.outcome().await["error"]["code"].as_i64())
    }
}

fn newer_methods() -> Vec<Case> {
    let new = Case::new;
    let call = |name, params| new(name, "tools/call", params);
    let of_note = json!({ "type": "ref/resource", "uri": "note://{id}" });
    let completion = json!({ "ref": of_note, "argument": { "name": "id", "value": "" } });
    vec![
        new("discover", "server/discover", json!({})),
        new("list", "tools/list", json!({})),
        new("an unknown cursor", "tools/list", json!({ "cursor": "7" })),
        call("a call", json!({ "name": "deploy" })),
        call("a question", json!({ "name": "erase" })),
        call("nobody to ask", json!({ "name": "erase" })).meta(META_CAPABILITIES, json!({})),
        call(
            "made-up state",
            json!({ "name": "erase", "requestState": "x" }),
        ),
        call(
            "null state",
            json!({ "name": "erase", "requestState": null }),
        ),
        call("an unknown tool", json!({ "name": "gone" })),
        call("no tool", json!({})),
        call(
            "wrong arguments",
            json!({ "name": "deploy", "arguments": { "a": 1 } }),
        ),
        call(
            "a list of arguments",
            json!({ "name": "deploy", "arguments": [] }),
        ),
        call(
            "null arguments",
            json!({ "name": "deploy", "arguments": null }),
        ),
        new("a prompt", "prompts/get", json!({ "name": "advice" })),
        new(
            "an unknown prompt",
            "prompts/get",
            json!({ "name": "gone" }),
        ),
        new("no prompt", "prompts/get", json!({})),
        new("a read", "resources/read", json!({ "uri": "note://1" })),
        new(
            "an unknown resource",
            "resources/read",
            json!({ "uri": "gone://1" }),
        ),
        new("a completion", "completion/complete", completion),
        new("an unknown method", "no/such", json!({})),
        new("a ping", "ping", json!({})),
        new(
            "a subscription",
            "subscriptions/listen",
            json!({ "notifications": {} }),
        ),
        new(
            "an older subscription",
            "resources/subscribe",
            json!({ "uri": "note://1" }),
        ),
        new("a task", "tasks/get", json!({ "taskId": "t" })).with("mcp-name", "t"),
        new(
            "a task that is not named",
            "tasks/get",
            json!({ "taskId": "t" }),
        ),
    ]
}

fn newer_headers() -> Vec<Case> {
    let list = |name| Case::new(name, "tools/list", json!({}));
    let call = |name| Case::new(name, "tools/call", json!({ "name": "deploy" }));
    let read = |name| Case::new(name, "resources/read", json!({ "uri": "note://1" }));
    let with = |name, arguments: Value| {
        Case::new(
            name,
            "tools/call",
            json!({ "name": "deploy", "arguments": arguments }),
        )
    };
    let in_eu = |name| with(name, json!({ "region": "eu" }));
    let notification = |name| Case::new(name, "notifications/any", json!({})).removing("", "id");
    vec![
        list("no Accept").without("accept"),
        list("Accept */*").with("accept", "*/*"),
        list("Accept JSON alone").with("accept", "application/json"),
        list("Accept streams at zero").with("accept", "application/json, text/event-stream;q=0"),
        list("Accept in two lines")
            .with("accept", "Application/JSON")
            .and("accept", "text/event-stream"),
        list("no Content-Type").without("content-type"),
        list("a form's Content-Type").with("content-type", "text/plain"),
        list("a charset").with("content-type", "application/json; charset=utf-8"),
        list("a foreign Host").with("host", "other.example"),
        list("no method header").without("mcp-method"),
        list("another method").with("mcp-method", "tools/call"),
        list("a method in capitals").with("mcp-method", "TOOLS/LIST"),
        list("two methods").and("mcp-method", "tools/list"),
        list("a method that is not ASCII").with("mcp-method", [0xff]),
        list("a needless name").with("mcp-name", "any"),
        list("a stray session").with(SESSION, "stray"),
        call("no name header").without("mcp-name"),
        call("another name").with("mcp-name", "erase"),
        call("two names").and("mcp-name", "deploy"),
        call("a name in base64").with("mcp-name", "=?base64?ZGVwbG95?="),
        call("broken base64").with("mcp-name", "=?base64?!?="),
        read("another URI").with("mcp-name", "note://2"),
        in_eu("a param").with("mcp-param-region", "eu"),
        in_eu("no param"),
        in_eu("another param").with("mcp-param-region", "us"),
        in_eu("two params")
            .with("mcp-param-region", "eu")
            .and("mcp-param-region", "eu"),
        call("a param without its argument").with("mcp-param-region", "eu"),
        call("an unknown param").with("mcp-param-zone", "a"),
        with("a null argument", json!({ "region": null })),
        with("a number as a decimal", json!({ "count": 4 })).with("mcp-param-count", "4.0"),
        with("another number", json!({ "count": 4 })).with("mcp-param-count", "5"),
        with("another, and out of range", json!({ "count": 400 })).with("mcp-param-count", "5"),
        notification("a notification"),
        notification("a bare notification").without("mcp-method"),
        notification("a notification under another method").with("mcp-method", "ping"),
        notification("a notification in an unknown version").with(VERSION, "2099-01-01"),
        list("a reply").body(json!({ "jsonrpc": "2.0", "id": 1, "result": {} })),
        list("a batch").body(json!([])),
        list("not JSON-RPC").removing("", "jsonrpc"),
        list("GET").by("GET"),
        list("DELETE").by("DELETE"),
        list("PUT").by("PUT"),
        list("OPTIONS").by("OPTIONS"),
    ]
}

fn versions() -> Vec<Case> {
    let list = |name| Case::new(name, "tools/list", json!({}));
    let both = |name, version: &str| {
        list(name)
            .with(VERSION, version)
            .meta(META_VERSION, version)
    };
    let gone = Case::new(
        "an unknown version and tool",
        "tools/call",
        json!({ "name": "gone" }),
    );
    vec![
        list("no version header").without(VERSION),
        list("an older header").with(VERSION, OLD.as_str()),
        list("an older _meta").meta(META_VERSION, OLD.as_str()),
        list("two version headers").and(VERSION, NEW.as_str()),
        list("a version that is not ASCII").with(VERSION, [0xff]),
        both("a future version", "2099-01-01"),
        both("no version at all", "latest"),
        both("an older version in both", OLD.as_str()),
        gone.with(VERSION, "2099-01-01")
            .meta(META_VERSION, "2099-01-01"),
        list("no _meta").removing("/params", "_meta"),
        list("no params").removing("", "params"),
        list("no version in _meta").removing("/params/_meta", META_VERSION),
        list("a number for a version").meta(META_VERSION, 7),
        list("no capabilities").removing("/params/_meta", META_CAPABILITIES),
        list("text for capabilities").meta(META_CAPABILITIES, "all"),
        list("a malformed capability").meta(META_CAPABILITIES, json!({ "elicitation": 7 })),
        list("malformed client info").meta("io.modelcontextprotocol/clientInfo", 7),
        Case::bare("a bare discover", "server/discover", json!({})),
    ]
}

fn older() -> Vec<Case> {
    let older = Case::older;
    let list = |name| older(name, "tools/list", json!({}));
    let client = json!({ "name": "test", "version": "0" });
    let hello =
        json!({ "protocolVersion": OLD.as_str(), "capabilities": {}, "clientInfo": client });
    let initialize = |name| Case::bare(name, "initialize", hello.clone());
    vec![
        initialize("initialize"),
        initialize("initialize: its version").with(VERSION, OLD.as_str()),
        initialize("initialize: another version").with(VERSION, "2025-06-18"),
        initialize("initialize: a stale session").with(SESSION, "stale"),
        initialize("initialize: no client info").removing("/params", "clientInfo"),
        list("older: a list"),
        older("older: a ping", "ping", json!({})),
        older("older: an unknown method", "no/such", json!({})),
        older(
            "older: an unknown tool",
            "tools/call",
            json!({ "name": "gone" }),
        ),
        older(
            "older: an unknown resource",
            "resources/read",
            json!({ "uri": "gone://1" }),
        ),
        list("older: no version").without(VERSION),
        list("older: an unknown version").with(VERSION, "1999-01-01"),
        list("older: another method").with("mcp-method", "ping"),
        list("older: no session").sessionless(),
        list("older: an unknown session")
            .sessionless()
            .with(SESSION, "unknown"),
        list("older: two session ids")
            .and(SESSION, "a")
            .and(SESSION, "b"),
        list("older: a notification").removing("", "id"),
        list("older: a reply").body(json!({ "jsonrpc": "2.0", "id": 9, "result": {} })),
        list("older: GET").by("GET"),
        list("older: GET as JSON")
            .by("GET")
            .with("accept", "application/json"),
        list("older: GET without a session").by("GET").sessionless(),
        list("older: GET of an unknown event")
            .by("GET")
            .with("last-event-id", "x"),
        list("older: DELETE").by("DELETE"),
        list("older: DELETE of an unknown session")
            .by("DELETE")
            .sessionless()
            .with(SESSION, "x"),
    ]
}

/// The addresses of the endpoint and of rmcp's service.
async fn both(has_sessions: bool) -> (SocketAddr, SocketAddr) {
    let server = || {
        let server = Server::new("both").module(module_path!()).random_key();
        server.allow_anonymous().live_forms(has_sessions)
    };
    let tools = server().build().unwrap();
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(has_sessions)
        .with_json_response(true);
    let sessions = Arc::new(LocalSessionManager::default());
    let theirs = StreamableHttpService::new(move || Ok(tools.clone()), sessions, config);
    let ours = host(server().into_router().unwrap()).await;
    (
        ours,
        host(Router::new().route_service("/mcp", theirs)).await,
    )
}

#[tokio::test]
async fn statuses_and_codes_agree_but_for_the_listed_differences() {
    let cases = [newer_methods(), newer_headers(), versions(), older()].concat();
    let mut surprises = Vec::new();
    let mut seen = Vec::new();
    for has_sessions in [true, false] {
        let (ours, theirs) = both(has_sessions).await;
        for case in &cases {
            let (ours, theirs) = (case.send(ours).await, case.send(theirs).await);
            if ours == theirs {
                continue;
            }
            seen.push(case.name);
            let is_listed = |&(name, status, code, _)| name == case.name && (status, code) == ours;
            if !DIFFERENCES.iter().any(is_listed) {
                let name = case.name;
                surprises.push(format!(
                    "{name} (sessions: {has_sessions}): {ours:?}, not {theirs:?}"
                ));
            }
        }
    }
    for (name, ..) in DIFFERENCES {
        if !seen.contains(name) {
            surprises.push(format!("{name}: the two agree"));
        }
    }
    assert!(surprises.is_empty(), "{surprises:#?}");
}
