//! Older clients, which are asked on a session.

use std::convert::identity;

use elicit_runtime::Reason;
use elicit_runtime::testing::{Protocol, json};

use crate::http::client::{NEW, OLD, text};
use crate::http::shop::{Shop, WAYS, Way};

#[tokio::test]
async fn a_session_belongs_to_the_actor_that_opened_it() {
    let shop = Shop::open(Way::Direct, identity).await;
    let ada = shop.client("ada@acme", OLD).await;
    let mut question = ada.begin("buy").await;

    for other in [
        ada.with("user", "bob@acme"),
        ada.with("user", "ada@globex"),
        ada.with("mcp-session-id", "unknown"),
    ] {
        assert_eq!(other.reply(&question.message, "yes").await, 404);
        assert_eq!(other.send("tools/list", json!({})).await.status, 404);
        for method in ["GET", "DELETE"] {
            assert_eq!(other.http(method, "/mcp", String::new()).await.status, 404);
        }
    }
    assert_eq!(shop.ledger.runs(), 0);
    assert_eq!(text(&ada.answer(&mut question, "yes").await), "bought");
}

#[tokio::test]
async fn a_session_is_not_found_on_another_replica() {
    let (first, second) = (
        Shop::open(Way::Direct, identity).await,
        Shop::open(Way::Direct, identity).await,
    );
    let session = &first.client("ada@acme", OLD).await.headers["mcp-session-id"];
    let moved = second
        .client("ada@acme", OLD)
        .await
        .with("mcp-session-id", session.to_str().unwrap());
    assert_eq!(moved.send("tools/list", json!({})).await.status, 404);
}

#[tokio::test]
async fn without_sessions_an_older_client_gets_an_explanation_and_a_newer_one_is_asked() {
    let shop = Shop::open(Way::Direct, |server| server.live_forms(false)).await;
    for protocol in [Protocol::V2025_06_18, OLD] {
        let client = shop.client("ada@acme", protocol).await;
        assert!(!client.headers.contains_key("mcp-session-id"));
        let response = client.call("buy").await;
        assert_eq!(response["result"]["isError"], true);
        assert!(
            text(&response).contains("(serving_path). Nothing was run."),
            "{response}"
        );
        assert!(text(&client.with("region", "eu").call("whoami").await).ends_with("in eu"));
    }
    assert_eq!(shop.ledger.runs(), 0);
    let client = shop.client("ada@acme", NEW).await;
    assert_eq!(
        text(&client.answer(&mut client.begin("buy").await, "yes").await),
        "bought"
    );
}

#[tokio::test]
async fn a_disconnect_during_an_approval_runs_nothing_even_if_a_yes_follows() {
    for way in WAYS {
        let shop = Shop::open(way, identity).await;
        let ada = shop.client("ada@acme", OLD).await;
        let question = ada.begin("buy").await;
        drop(question.stream);
        shop.ledger.saw(Reason::NoReply).await;
        assert_eq!(ada.reply(&question.message, "yes").await, 202);

        // The session lives on, and has dealt with the late reply by the end of another call.
        let response = ada.answer(&mut ada.begin("buy").await, "no").await;
        assert_eq!(
            response["result"]["structuredContent"]["status"],
            "declined"
        );
        assert_eq!(shop.ledger.runs(), 0);
    }
}

#[tokio::test]
async fn ending_the_session_during_an_approval_runs_nothing() {
    let shop = Shop::open(Way::Direct, identity).await;
    let ada = shop.client("ada@acme", OLD).await;
    let question = ada.begin("buy").await;
    assert_eq!(ada.http("DELETE", "/mcp", String::new()).await.status, 204);
    shop.ledger.saw(Reason::NoReply).await;
    assert_eq!(ada.reply(&question.message, "yes").await, 404);
    assert_eq!(shop.ledger.runs(), 0);
}
