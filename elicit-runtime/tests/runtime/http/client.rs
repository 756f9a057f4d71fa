//! An MCP client that leaves every header, round and connection to the test.

use std::net::SocketAddr;
use std::time::Duration;

use elicit_runtime::http::{HeaderMap, HeaderName, Request, StatusCode};
use elicit_runtime::testing::{Protocol, Value, json};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

pub const NEW: Protocol = Protocol::V2026_07_28;
pub const OLD: Protocol = Protocol::V2025_11_25;

/// Turns a hang into a failure. It is shorter than any wait of the server's.
pub async fn promptly<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(20), future)
        .await
        .expect("it hangs")
}

#[derive(Clone)]
pub struct Client {
    address: SocketAddr,
    protocol: Protocol,
    pub headers: HeaderMap,
}

impl Client {
    pub fn new(address: SocketAddr, protocol: Protocol) -> Self {
        Self {
            address,
            protocol,
            headers: HeaderMap::new(),
        }
        .with("host", &address.to_string())
        .with("accept", "application/json, text/event-stream")
        .with("content-type", "application/json")
        .with("mcp-protocol-version", protocol.as_str())
    }

    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client
            .headers
            .insert(HeaderName::from_static(name), value.parse().unwrap());
        client
    }

    /// Shakes hands, if the protocol has a handshake, and keeps any session that it is given.
    pub async fn connect(mut self) -> Self {
        if self.protocol == NEW {
            return self;
        }
        let params = json!({
            "protocolVersion": self.protocol.as_str(),
            "capabilities": { "elicitation": {} },
            "clientInfo": { "name": "test", "version": "0" },
        });
        let mut response = self.send("initialize", params).await;
        assert_eq!(
            response.next().await["result"]["protocolVersion"],
            self.protocol.as_str()
        );
        if let Some(session) = response.headers.get("mcp-session-id") {
            self.headers.insert("mcp-session-id", session.clone());
        }
        let done = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
        assert_eq!(
            self.http("POST", "/mcp", done.to_string()).await.status,
            202
        );
        self
    }

    /// One request, on a connection of its own.
    pub async fn http(&self, method: &str, path: &str, body: String) -> Response {
        let stream = TokioIo::new(TcpStream::connect(self.address).await.unwrap());
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await.unwrap();
        tokio::spawn(connection);
        let mut request = Request::builder()
            .method(method)
            .uri(path)
            .body(body)
            .unwrap();
        *request.headers_mut() = self.headers.clone();
        let (head, body) = promptly(sender.send_request(request))
            .await
            .unwrap()
            .into_parts();
        Response {
            status: head.status,
            headers: head.headers,
            body,
            unread: Vec::new(),
        }
    }

    pub async fn send(&self, method: &str, mut params: Value) -> Response {
        let mut client = self.clone();
        if self.protocol == NEW {
            let meta = &mut params["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = NEW.as_str().into();
            meta["io.modelcontextprotocol/clientCapabilities"] = json!({ "elicitation": {} });
            client = client.with("mcp-method", method);
            if let Some(name) = params["name"].as_str().or(params["uri"].as_str()) {
                client = client.with("mcp-name", name);
            }
        }
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        client.http("POST", "/mcp", message.to_string()).await
    }

    pub async fn request(&self, method: &str, params: Value) -> Value {
        self.send(method, params).await.next().await
    }

    pub async fn tools(&self) -> Vec<String> {
        let list = self.request("tools/list", json!({})).await;
        let tools = list["result"]["tools"].as_array().unwrap().iter();
        tools
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }

    /// Calls a tool that asks nothing, and gives the response.
    pub async fn call(&self, tool: &str) -> Value {
        self.request("tools/call", json!({ "name": tool })).await
    }

    /// Calls a tool as far as its confirmation.
    pub async fn begin(&self, tool: &'static str) -> Question {
        let mut stream = self.send("tools/call", json!({ "name": tool })).await;
        let message = stream.next().await;
        let asks = message["method"] == "elicitation/create"
            || message["result"]["resultType"] == "input_required";
        assert!(asks, "{message}");
        Question {
            tool,
            message,
            stream,
        }
    }

    /// Answers a confirmation in this client's era, and gives the call's last message.
    pub async fn answer(&self, question: &mut Question, decision: &str) -> Value {
        if self.protocol != NEW {
            assert_eq!(self.reply(&question.message, decision).await, 202);
            return question.stream.outcome().await;
        }
        let params = json!({
            "name": question.tool,
            "requestState": question.message["result"]["requestState"],
            "inputResponses": { "confirm": accept(decision) },
        });
        self.request("tools/call", params).await
    }

    /// Replies to a live form.
    pub async fn reply(&self, request: &Value, decision: &str) -> StatusCode {
        let reply = json!({ "jsonrpc": "2.0", "id": request["id"], "result": accept(decision) });
        self.http("POST", "/mcp", reply.to_string()).await.status
    }
}

fn accept(decision: &str) -> Value {
    json!({ "action": "accept", "content": { "decision": decision } })
}

pub struct Question {
    tool: &'static str,
    pub message: Value,
    pub stream: Response,
}

/// Dropping it closes its connection.
pub struct Response {
    pub status: StatusCode,
    pub headers: HeaderMap,
    body: Incoming,
    unread: Vec<u8>,
}

impl Response {
    /// The next message of an event stream, or the one message of a JSON body.
    pub async fn next(&mut self) -> Value {
        loop {
            let line = self
                .line()
                .await
                .unwrap_or_else(|| panic!("no message; status {}", self.status));
            if let Ok(message @ Value::Object(_)) =
                serde_json::from_str(line.trim_start_matches("data:"))
            {
                return message;
            }
        }
    }

    /// The response, past any notifications.
    pub async fn outcome(&mut self) -> Value {
        loop {
            let message = self.next().await;
            if message.get("method").is_none() {
                return message;
            }
        }
    }

    /// The rest of the body, once it has ended.
    pub async fn text(&mut self) -> String {
        let mut text = String::new();
        while let Some(line) = self.line().await {
            text += &line;
        }
        text
    }

    pub async fn line(&mut self) -> Option<String> {
        while !self.unread.contains(&b'\n') {
            let Some(frame) = promptly(self.body.frame()).await else {
                break;
            };
            self.unread.extend(frame.unwrap().into_data().unwrap());
        }
        let end = self
            .unread
            .split_inclusive(|byte| *byte == b'\n')
            .next()?
            .len();
        Some(String::from_utf8(self.unread.drain(..end).collect()).unwrap())
    }
}

/// The text of a tool's result.
pub fn text(response: &Value) -> &str {
    let text = response["result"]["content"][0]["text"].as_str();
    text.unwrap_or_else(|| panic!("{response}"))
}
