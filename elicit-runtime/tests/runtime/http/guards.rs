//! What is refused before any tool is looked at: a strange host, a strange origin, a large body.
//!
//! Every request goes to the test's own socket. Only its headers name other places.

use elicit_runtime::Limits;
use elicit_runtime::testing::json;

use crate::http::client::{Client, NEW, OLD};
use crate::http::shop::{Shop, WAYS, Way};

#[tokio::test]
async fn hosts_and_origins_must_be_loopback_or_allowed() {
    let rows = [
        ("host", "localhost:1", 200),
        ("host", "[::1]", 200),
        ("host", "MCP.example", 200),
        ("host", "mcp.example:8443", 200),
        ("host", "pinned.example:81", 200),
        ("host", "pinned.example:82", 403),
        ("host", "other.example", 403),
        ("host", "localhost.other.example", 403),
        ("origin", "http://localhost:5173", 200),
        ("origin", "http://127.0.0.1", 200),
        ("origin", "https://app.example", 200),
        ("origin", "https://app.example:443", 200),
        ("origin", "https://app.example:8443", 403),
        ("origin", "http://app.example", 403),
        ("origin", "http://dev.example:3000", 200),
        ("origin", "chrome-extension://abc", 200),
        ("origin", "https://mcp.example", 403),
        ("origin", "null", 403),
    ];
    for way in WAYS {
        let shop = Shop::open(way, |server| {
            server
                .allow_host("mcp.example")
                .allow_host("pinned.example:81")
                .allow_origin("https://app.example")
                .allow_origin("http://dev.example:*")
                .allow_origin("chrome-extension://abc")
        })
        .await;
        let client = shop.client("ada@acme", NEW).await;
        for (header, value, status) in rows {
            let response = client
                .with(header, value)
                .send("tools/list", json!({}))
                .await;
            assert_eq!(response.status, status, "{way:?} {header}: {value}");
        }
    }
}

#[tokio::test]
async fn by_default_only_loopback_is_allowed() {
    let shop = Shop::open(Way::Direct, |server| server).await;
    for protocol in [NEW, OLD] {
        let client = shop.client("ada@acme", protocol).await;
        for (header, value) in [
            ("host", "other.example"),
            ("origin", "https://other.example"),
        ] {
            let response = client
                .with(header, value)
                .send("tools/list", json!({}))
                .await;
            assert_eq!(response.status, 403, "{protocol:?} {header}");
        }
    }
}

#[tokio::test]
async fn a_body_past_the_limit_is_refused_and_the_limit_is_named() {
    let mut limits = Limits::default();
    limits.request_bytes = 2000;
    for way in WAYS {
        let shop = Shop::open(way, |server| server.limits(limits)).await;
        for protocol in [NEW, OLD] {
            let client = shop.client("ada@acme", protocol).await;
            let chunked = client.with("transfer-encoding", "chunked");
            let padded = |bytes| json!({ "cursor": "x".repeat(bytes) });
            for client in [client, chunked] {
                let mut response = client.send("tools/list", padded(2000)).await;
                assert_eq!(response.status, 413);
                let text = response.text().await;
                assert!(text.contains("2000"), "{text}");
                assert_eq!(client.send("tools/list", padded(1500)).await.status, 200);
            }
        }
    }
}

#[tokio::test]
async fn a_mounted_endpoint_is_not_held_to_axums_smaller_limit() {
    let shop = Shop::open(Way::Mounted, |server| server).await;
    let client = shop.client("ada@acme", NEW).await;
    let response = client
        .send("tools/list", json!({ "cursor": "x".repeat(3 << 20) }))
        .await;
    assert_eq!(response.status, 200);
}

#[tokio::test]
async fn a_body_that_is_not_a_message_is_the_clients_error() {
    let shop = Shop::open(Way::Direct, |server| server).await;
    let client = shop.client("ada@acme", NEW).await;
    for body in [String::new(), "{".into(), "[]".into(), "[".repeat(10_000)] {
        let status = client.http("POST", "/mcp", body).await.status;
        assert!(status.is_client_error(), "{status}");
    }
    assert_eq!(client.tools().await.len(), 3);
}

#[tokio::test]
async fn a_foreign_host_or_origin_is_refused_before_the_actor_the_session_or_the_body() {
    for way in WAYS {
        let shop = Shop::open(way, |server| server).await;
        for protocol in [NEW, OLD] {
            let nobody = Client::new(shop.address, protocol);
            let ada = nobody.with("user", "ada@acme");
            for client in [ada.with("mcp-session-id", "unknown"), ada, nobody] {
                for foreign in [
                    client.with("host", "other.example"),
                    client.with("origin", "https://other.example"),
                ] {
                    for (method, body) in [("POST", "{"), ("GET", ""), ("DELETE", "")] {
                        assert_eq!(foreign.http(method, "/mcp", body.into()).await.status, 403);
                    }
                }
            }
        }
    }
}

#[tokio::test]
async fn a_request_whose_meaning_is_clear_is_served() {
    let shop = Shop::open(Way::Direct, |server| server).await;
    for protocol in [NEW, OLD] {
        let mut client = shop.client("ada@acme", protocol).await;
        for (accept, status) in [
            ("*/*", 200),
            ("text/html, */*; q=0.8", 200),
            ("*/*;q=0", 406),
            ("text/html", 406),
        ] {
            let response = client
                .with("accept", accept)
                .send("tools/list", json!({}))
                .await;
            assert_eq!(response.status, status, "{accept}");
        }
        client.headers.remove("accept");
        assert_eq!(client.tools().await.len(), 3);
    }
    let stray = shop
        .client("ada@acme", NEW)
        .await
        .with("mcp-session-id", "stray");
    assert_eq!(stray.tools().await.len(), 3);
    let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }).to_string();
    assert_eq!(
        shop.client("ada@acme", OLD)
            .await
            .http("POST", "/mcp/", ping)
            .await
            .status,
        200
    );
}
