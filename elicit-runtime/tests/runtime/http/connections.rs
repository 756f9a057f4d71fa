//! Connections as a proxy meets them: idle for long, silent for long, and not read.

use std::net::SocketAddr;
use std::time::Duration;

use elicit_runtime::axum::{Router, routing::get};
use elicit_runtime::testing::json;
use elicit_runtime::{Server, elicit};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use crate::http::client::{Client, NEW, OLD, promptly, text};
use crate::http::shop::{KEY, Shop, WAYS, listen};

/// More than the buffers of a connection hold.
const LARGE: usize = 24 << 20;

#[elicit(tool)]
async fn large() -> String {
    "x".repeat(LARGE / 2)
}

/// Moves the clock, and lets the server act on that.
async fn advance(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
    tokio::time::sleep(Duration::from_millis(20)).await;
}

async fn serve() -> SocketAddr {
    let health = Router::new().route("/health", get(async || "well\n"));
    let server = Server::new("proxied").module(module_path!()).key(KEY);
    let (listener, address) = listen().await;
    tokio::spawn(server.routes(health).serve_listener(listener));
    address
}

/// Whether the server answers one more request on this connection.
async fn is_open(connection: &mut BufReader<TcpStream>) -> bool {
    let request = b"GET /health HTTP/1.1\r\nhost: localhost\r\n\r\n";
    _ = connection.write_all(request).await;
    let mut lines = connection.lines();
    while let Ok(Some(line)) = promptly(lines.next_line()).await {
        if line == "well" {
            return true;
        }
    }
    false
}

#[tokio::test]
async fn an_idle_connection_outlasts_a_load_balancer_s_minute() {
    let mut connection = BufReader::new(TcpStream::connect(serve().await).await.unwrap());
    assert!(is_open(&mut connection).await);
    advance(100).await;
    assert!(is_open(&mut connection).await);
    advance(121).await;
    assert!(!is_open(&mut connection).await);
}

#[tokio::test]
async fn a_long_call_is_never_silent_for_more_than_15_seconds() {
    for way in WAYS {
        for protocol in [NEW, OLD] {
            let shop = Shop::open(way, |server| server).await;
            let client = shop.client("ada@acme", protocol).await;
            let begun = async {
                promptly(shop.ledger.work_started.notified()).await;
                advance(15).await;
            };
            let call = client.send("tools/call", json!({ "name": "work" }));
            let (mut response, ()) = tokio::join!(call, begun);
            assert_eq!(response.headers["content-type"], "text/event-stream");
            assert_eq!(response.headers["x-accel-buffering"], "no");
            for _ in 0..5 {
                // A line that took five more seconds would fail as a hang.
                let comment = async { while response.line().await.unwrap() != ":\n" {} };
                tokio::join!(comment, advance(15));
            }
            shop.ledger.work_may_end.notify_one();
            assert_eq!(text(&response.outcome().await), "worked");
        }
    }
}

#[tokio::test]
async fn a_response_that_nobody_reads_is_given_up() {
    let address = serve().await;
    let session = Client::new(address, OLD).connect().await.headers["mcp-session-id"].clone();
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": NEW.as_str(),
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let newer = "mcp-protocol-version: 2026-07-28\r\nmcp-method: tools/call\r\nmcp-name: large";
    let older = format!("mcp-session-id: {}", session.to_str().unwrap());
    for (headers, meta) in [(newer, meta), (&older, json!({}))] {
        let params = json!({ "name": "large", "_meta": meta });
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let body = body.to_string();
        let request = format!(
            "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n{headers}\r\n\
             connection: close\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        let mut connection = TcpStream::connect(address).await.unwrap();
        connection.write_all(request.as_bytes()).await.unwrap();
        // The result has begun to arrive.
        let mut start = [0; 4096];
        connection.read_exact(&mut start).await.unwrap();
        for _ in 0..5 {
            advance(31).await;
        }
        let mut rest = Vec::new();
        _ = promptly(connection.read_to_end(&mut rest)).await;
        assert!(start.len() + rest.len() < LARGE, "all of it was kept");
    }
}
