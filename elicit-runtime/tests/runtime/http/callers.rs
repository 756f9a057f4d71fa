//! What is taken from each request: the actor, the context, and the tools that it may see.

use std::convert::identity;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use elicit_runtime::axum::{Extension, Router};
use elicit_runtime::testing::json;
use elicit_runtime::{Actor, MemoryStore, Reason};

use crate::http::client::{Client, NEW, OLD, text};
use crate::http::shop::{KEY, Shop, WAYS, Way, host, unkeyed};

#[tokio::test]
async fn the_actor_and_the_context_come_from_each_request() {
    for way in WAYS {
        let shop = Shop::open(way, identity).await;
        for protocol in [NEW, OLD] {
            let ada = shop.client("ada@acme", protocol).await;
            for region in ["eu", "us"] {
                let response = ada.with("region", region).call("whoami").await;
                assert_eq!(
                    text(&response),
                    format!(r#"Some(("ada", Some("acme"))) in {region}"#)
                );
            }
            let response = ada.call("whoami").await;
            assert_eq!(
                (text(&response), &response["result"]["isError"]),
                ("Send a region.", &json!(true))
            );
        }
    }
}

#[tokio::test]
async fn the_actor_can_come_from_the_routers_middleware() {
    let server = unkeyed(&Arc::default())
        .key(KEY)
        .store(MemoryStore::new())
        .actor(|request| request.extensions.get::<Actor>().cloned().ok_or("Sign in."));
    let app = Router::new()
        .route("/mcp", server.into_route().unwrap())
        .layer(Extension(Actor::new("eve")));
    let client = Client::new(host(app).await, NEW).with("region", "eu");
    assert_eq!(
        text(&client.call("whoami").await),
        r#"Some(("eve", None)) in eu"#
    );
}

#[tokio::test]
async fn a_request_without_an_actor_is_unauthorized() {
    let shop = Shop::open(Way::Direct, identity).await;
    for (protocol, method) in [
        (NEW, "tools/list"),
        (NEW, "server/discover"),
        (OLD, "initialize"),
    ] {
        let mut response = Client::new(shop.address, protocol)
            .send(method, json!({}))
            .await;
        assert_eq!(response.status, 401);
        assert_eq!(response.headers["www-authenticate"], "Bearer");
        assert_eq!(response.text().await, "Sign in.");
    }
}

#[tokio::test]
async fn state_is_refused_for_another_actor_or_scope() {
    let shop = Shop::open(Way::Direct, identity).await;
    let ada = shop.client("ada@acme", NEW).await;
    let mut question = ada.begin("buy").await;
    for other in ["bob@acme", "ada@globex"] {
        let response = ada.with("user", other).answer(&mut question, "yes").await;
        assert_eq!(response["error"]["code"], -32602, "{other}");
    }
    shop.ledger.saw(Reason::InvalidState).await;
    assert_eq!(shop.ledger.runs(), 0);
    assert_eq!(text(&ada.answer(&mut question, "yes").await), "bought");
}

#[tokio::test]
async fn the_filter_hides_a_tool_from_lists_and_calls() {
    let shop = Shop::open(Way::Direct, |server| {
        server.filter(|caller, tool| tool.read_only || caller.actor().unwrap().id() == "ada")
    })
    .await;
    for protocol in [NEW, OLD] {
        assert_eq!(
            shop.client("ada@acme", protocol).await.tools().await.len(),
            3
        );
        let bob = shop.client("bob@acme", protocol).await;
        assert_eq!(bob.tools().await, ["whoami"]);
        let error = &bob.call("buy").await["error"];
        assert_eq!(error["code"], -32602);
        assert!(error.to_string().contains("There is no tool named `buy`."));
    }
    let list = shop
        .client("bob@acme", NEW)
        .await
        .request("tools/list", json!({}))
        .await;
    assert_eq!(list["result"]["cacheScope"], "private");
}

#[tokio::test]
async fn the_filter_stops_a_call_that_is_waiting_for_its_answer() {
    for protocol in [NEW, OLD] {
        let frozen = Arc::new(AtomicBool::new(false));
        let seen = Arc::clone(&frozen);
        let shop = Shop::open(Way::Direct, |server| {
            server.filter(move |_, tool| tool.read_only || !seen.load(Ordering::SeqCst))
        })
        .await;
        let ada = shop.client("ada@acme", protocol).await;
        let mut question = ada.begin("buy").await;
        frozen.store(true, Ordering::SeqCst);
        let response = ada.answer(&mut question, "yes").await;
        assert!(
            response.to_string().contains("tool named `buy`"),
            "{response}"
        );
        assert_eq!(shop.ledger.runs(), 0, "{protocol:?}");
    }
}
