//! One actor cannot take the bytes or the sessions that the others need.

use elicit_runtime::testing::json;

use crate::http::client::{NEW, OLD, text};
use crate::http::load::{assert_refused, open, padded, start_work};
use crate::http::shop::Way;

#[tokio::test]
async fn one_actor_s_large_calls_leave_room_for_another_s() {
    for protocol in [NEW, OLD] {
        let shop = open(Way::Direct, |limits| limits.bytes_in_flight = 1_000_000).await;
        let ada = shop.client("ada@acme", protocol).await;
        // Each needs an id of its own, which another session gives it.
        start_work(&shop, &shop.client("ada@acme", protocol).await, 100_000).await;
        start_work(&shop, &shop.client("ada@acme", protocol).await, 100_000).await;
        for bytes in [60_000, 700_000] {
            let refused = ada.send("tools/call", padded("whoami", bytes)).await;
            assert_refused(refused, 503, "250000 bytes in flight for one actor").await;
        }
        assert_eq!(ada.tools().await.len(), 3);

        let bob = shop.client("bob@acme", protocol).await;
        let response = bob.send("tools/call", padded("whoami", 700_000)).await;
        assert_eq!(response.status, 200);
    }
}

#[tokio::test]
async fn one_actor_s_handshakes_displace_only_their_own_sessions() {
    let shop = open(Way::Direct, |limits| limits.sessions = 8).await;
    let bob = shop.client("bob@acme", OLD).await;
    let mut sessions = Vec::new();
    for _ in 0..30 {
        sessions.push(shop.client("ada@acme", OLD).await);
    }
    let cy = shop.client("cy@acme", OLD).await;
    assert_eq!(bob.tools().await.len(), 3);
    assert_eq!(cy.tools().await.len(), 3);
    for (number, ada) in sessions.iter().enumerate() {
        let mut response = ada.send("tools/list", json!({})).await;
        assert_eq!(response.status, if number < 24 { 404 } else { 200 });
        response.text().await;
    }
}

#[tokio::test]
async fn one_actor_cannot_keep_every_session_busy() {
    let shop = open(Way::Direct, |limits| limits.sessions = 4).await;
    let mut sessions = Vec::new();
    for _ in 0..4 {
        sessions.push(shop.client("ada@acme", OLD).await);
    }
    let mut question = sessions[0].begin("buy").await;
    let second = sessions[1].send("tools/call", padded("buy", 0)).await;
    assert_refused(second, 503, "1 busy sessions for one actor").await;

    let bob = shop.client("bob@acme", OLD).await;
    assert_eq!(
        text(&bob.answer(&mut bob.begin("buy").await, "yes").await),
        "bought"
    );
    assert_eq!(
        text(&sessions[0].answer(&mut question, "yes").await),
        "bought"
    );
}
