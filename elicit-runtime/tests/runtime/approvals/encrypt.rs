//! Continuations of format 2.

use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use elicit_runtime::Server;
use elicit_runtime::testing::{Client, Protocol, json};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::approvals::shop::{Flow, KEY, Shop, accept};
use crate::approvals::state::{payload, resigned};

async fn connect(server: Server) -> Client {
    let client = Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap();
    client.set_time(SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000));
    client
}

/// An order of `item`, about to say yes to its price.
async fn order(client: &mut Client, item: &str) -> Flow {
    let mut flow = Flow::new("order", json!({}));
    flow.step(client).await;
    flow = flow.reply("item", accept(json!({ "item": item })));
    flow.step(client).await;
    flow.reply("quote", accept(json!({ "decision": "yes" })))
}

#[tokio::test]
async fn any_answer_comes_back_and_cannot_be_read_on_the_way() {
    let mut client = connect(Shop::new().encrypting()).await;
    let mut runner = TestRunner::deterministic();
    for _ in 0..50 {
        let item = format!(
            "secret{}.",
            "\\PC{0,40}".new_tree(&mut runner).unwrap().current()
        );
        let flow = order(&mut client, &item).await;
        let payload = payload(flow.state());
        let keys: Vec<_> = payload.as_object().unwrap().keys().collect();
        assert_eq!(keys, ["v", "jti", "iat", "exp", "encrypted"]);
        let bytes = BASE64
            .decode(payload["encrypted"].as_str().unwrap())
            .unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("secret"));
        assert_eq!(flow.complete(&mut client).await, item);
    }
}

#[tokio::test]
async fn both_formats_open_during_a_rollout_and_a_rotation() {
    let shop = Shop::new();
    let mut readable = connect(shop.server()).await;
    let mut encrypted = connect(shop.encrypting()).await;
    let mut rotated = connect(shop.named("shop").key([9; 32]).key(KEY).allow_replay()).await;
    order(&mut readable, "tea")
        .await
        .complete(&mut encrypted)
        .await;
    let flow = order(&mut encrypted, "tea").await;
    flow.complete(&mut readable).await;
    flow.complete(&mut rotated).await;
    order(&mut rotated, "tea")
        .await
        .rejected(&mut encrypted)
        .await;
}

#[tokio::test]
async fn a_damaged_ciphertext_runs_nothing_even_under_a_good_mac() {
    let shop = Shop::new();
    let mut client = connect(shop.encrypting()).await;
    let flow = order(&mut client, "tea").await;
    let bytes = BASE64
        .decode(payload(flow.state())["encrypted"].as_str().unwrap())
        .unwrap();
    for index in (0..bytes.len()).step_by(7) {
        let mut flipped = bytes.clone();
        flipped[index] ^= 1;
        for damaged in [&flipped[..], &bytes[..index]] {
            let state = resigned(flow.state(), "encrypted", BASE64.encode(damaged).into());
            flow.with("requestState", state).refusal(&mut client).await;
        }
    }
    assert_eq!(shop.counts().1, 0);
}
