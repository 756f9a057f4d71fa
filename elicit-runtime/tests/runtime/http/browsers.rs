//! What a page in a browser is told: CORS for an allowed origin, and the fix for any other.

use elicit_runtime::Server;
use elicit_runtime::testing::json;

use crate::http::client::{Client, NEW, OLD, Response};
use crate::http::shop::{KEY, Shop, WAYS, Way};

const APP: &str = "https://app.example";

/// Asks as a browser does before it sends a token, and so without one.
async fn preflight(shop: &Shop, origin: &str) -> Response {
    let browser = Client::new(shop.address, NEW)
        .with("origin", origin)
        .with("access-control-request-method", "POST")
        .with("access-control-request-headers", "user,mcp-param-region");
    browser.http("OPTIONS", "/mcp", String::new()).await
}

#[tokio::test]
async fn an_allowed_origin_passes_its_preflight_and_reads_every_response() {
    for way in WAYS {
        let shop = Shop::open(way, |server| server.allow_origin(APP)).await;
        let Response {
            status, headers, ..
        } = preflight(&shop, APP).await;
        assert_eq!(status, 200);
        assert_eq!(headers["access-control-allow-origin"], APP);
        assert_eq!(headers["access-control-allow-methods"], "GET,POST,DELETE");
        assert_eq!(
            headers["access-control-allow-headers"],
            "user,mcp-param-region"
        );
        assert!(!headers.contains_key("access-control-allow-credentials"));

        for protocol in [NEW, OLD] {
            let nobody = Client::new(shop.address, protocol);
            for (client, status) in [
                (nobody, 401),
                (shop.client("ada@acme", protocol).await, 200),
            ] {
                let page = client.with("origin", APP);
                let response = page.send("tools/list", json!({})).await;
                assert_eq!(response.status, status);
                assert_eq!(response.headers["access-control-allow-origin"], APP);
                assert_eq!(
                    response.headers["access-control-expose-headers"],
                    "mcp-session-id,www-authenticate,retry-after"
                );
            }
        }
    }
}

#[tokio::test]
async fn any_other_page_fails_its_preflight_even_on_loopback() {
    let shop = Shop::open(Way::Direct, |server| server.allow_origin(APP)).await;
    for origin in ["https://other.example", "http://localhost:5173", "null"] {
        let mut response = preflight(&shop, origin).await;
        assert_eq!(response.status, 403);
        assert!(!response.headers.contains_key("access-control-allow-origin"));
        let text = response.text().await;
        assert!(
            text.contains(origin) && text.contains("`allow_origin`"),
            "{text}"
        );
    }
}

#[tokio::test]
async fn a_refused_host_is_named_with_the_fix() {
    let shop = Shop::open(Way::Direct, |server| server).await;
    let client = Client::new(shop.address, NEW).with("host", "mcp.example:8443");
    let mut response = client.send("tools/list", json!({})).await;
    assert_eq!(
        response.headers["content-type"],
        "text/plain; charset=utf-8"
    );
    let text = response.text().await;
    assert!(
        text.contains("`mcp.example:8443`") && text.contains("`allow_host`"),
        "{text}"
    );
}

#[tokio::test]
async fn every_origin_may_be_allowed_only_with_sign_in() {
    let shop = Shop::open(Way::Direct, |server| server.allow_origin("*")).await;
    let response = preflight(&shop, "https://other.example").await;
    assert_eq!(
        response.headers["access-control-allow-origin"],
        "https://other.example"
    );

    let open = Server::new("open").key(KEY).allow_anonymous();
    let error = open.allow_origin("*").into_router().unwrap_err();
    assert!(error.to_string().contains("needs sign-in"), "{error}");
}
