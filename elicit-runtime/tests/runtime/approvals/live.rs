//! An approval on an older client's session, when its reply goes wrong. Time is tokio's paused clock.

use std::time::Duration;

use elicit_runtime::Reason;
use elicit_runtime::testing::{Client, Protocol, Value, json};
use tokio::time::{Instant, sleep};

use crate::approvals::shop::{Shop, accept};

/// A call of `tool`, up to its first question: the client, the call's id and the question's id.
async fn asked(shop: &Shop, tool: &str, arguments: Value) -> (Client, u64, Value) {
    let mut client = shop.connect(Protocol::V2025_11_25).await;
    let call = client
        .begin(
            "tools/call",
            json!({ "name": tool, "arguments": arguments }),
        )
        .await
        .unwrap();
    let mut question = client.receive().await.unwrap();
    assert_eq!(question["method"], "elicitation/create");
    (client, call, question["id"].take())
}

async fn purchase(shop: &Shop) -> (Client, u64, Value) {
    asked(shop, "buy", json!({ "item": "tea" })).await
}

async fn result_of(client: &mut Client, call: u64) -> Value {
    loop {
        let mut message = client.receive().await.unwrap();
        if message["id"] == call && message["method"].is_null() {
            return message["result"].take();
        }
    }
}

/// Says yes, and lets the server do all that it is going to do.
async fn say_yes(client: &mut Client, question: &Value) {
    let result = accept(json!({ "decision": "yes", "name": "Ann" }));
    client
        .send(json!({ "jsonrpc": "2.0", "id": question, "result": result }))
        .await
        .unwrap();
    sleep(Duration::from_secs(5)).await;
}

#[tokio::test(start_paused = true)]
async fn a_reply_just_in_time_runs_the_tool() {
    let shop = Shop::new();
    let (mut client, _, question) = purchase(&shop).await;
    sleep(Duration::from_secs(119)).await;
    say_yes(&mut client, &question).await;
    assert_eq!(shop.counts(), (1, 1));
}

#[tokio::test(start_paused = true)]
async fn the_wait_ends_at_its_limit_and_a_later_reply_runs_nothing() {
    for (tool, arguments, seconds, limit) in [
        ("buy", json!({ "item": "tea" }), 120, "2m"),
        ("greet", json!({}), 600, "10m"),
    ] {
        let shop = Shop::new();
        let (mut client, call, question) = asked(&shop, tool, arguments).await;
        let start = Instant::now();
        let result = result_of(&mut client, call).await;
        assert_eq!(
            (start.elapsed().as_secs(), &result["isError"]),
            (seconds, &json!(true))
        );
        assert!(
            result["content"][0]["text"]
                .as_str()
                .unwrap()
                .contains(limit),
            "{result}"
        );

        say_yes(&mut client, &question).await;
        assert_eq!(
            (shop.counts().1, shop.reasons()),
            (0, vec![Reason::Asked, Reason::NoReply])
        );
    }
}

#[tokio::test(start_paused = true)]
async fn the_servers_clock_holds_for_a_live_approval_too() {
    let shop = Shop::new();
    let (mut client, _, question) = purchase(&shop).await;
    client.advance(Duration::from_secs(121));
    say_yes(&mut client, &question).await;
    assert_eq!(
        (shop.counts(), shop.reasons()),
        ((1, 0), vec![Reason::Asked, Reason::StateExpired])
    );
}

#[tokio::test(start_paused = true)]
async fn an_error_in_place_of_the_reply_runs_nothing() {
    let shop = Shop::new();
    let (mut client, call, question) = purchase(&shop).await;
    let error = json!({ "code": -32603, "message": "no\nscreen" });
    client
        .send(json!({ "jsonrpc": "2.0", "id": question, "error": error }))
        .await
        .unwrap();
    let result = result_of(&mut client, call).await;
    assert!(
        result["content"][0]["text"]
            .as_str()
            .unwrap()
            .contains(r"no\nscreen"),
        "{result}"
    );

    say_yes(&mut client, &question).await;
    assert_eq!(shop.counts(), (1, 0));
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_call_withdraws_its_question_and_runs_nothing() {
    let shop = Shop::new();
    let (mut client, call, question) = purchase(&shop).await;
    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": call } });
    client.send(cancel).await.unwrap();
    assert_eq!(
        client.receive().await.unwrap()["params"]["requestId"],
        question
    );

    say_yes(&mut client, &question).await;
    assert_eq!(
        (shop.counts(), shop.reasons()),
        ((1, 0), vec![Reason::Asked, Reason::NoReply])
    );
}

#[tokio::test(start_paused = true)]
async fn a_closed_connection_ends_the_call_before_its_wait_does() {
    let shop = Shop::new();
    drop(purchase(&shop).await);
    sleep(Duration::from_secs(30)).await;
    assert_eq!(
        (shop.counts(), shop.reasons()),
        ((1, 0), vec![Reason::Asked, Reason::NoReply])
    );
}

#[tokio::test(start_paused = true)]
async fn a_result_that_is_no_reply_is_asked_again() {
    for result in [
        json!({}),
        json!({ "action": "accept", "content": "yes" }),
        json!({ "action": "ok" }),
    ] {
        let shop = Shop::new();
        let (mut client, _, question) = purchase(&shop).await;
        client
            .send(json!({ "jsonrpc": "2.0", "id": question, "result": result }))
            .await
            .unwrap();
        let again = client.receive().await.unwrap();
        assert_eq!(
            again["params"]["message"], "Pay 500 cents for tea?",
            "{result}: {again}"
        );
        assert_eq!(shop.counts(), (1, 0));
    }
}
