//! An approval that expires after the person has filled in a form.

use std::time::Duration;

use elicit_runtime::testing::{Client, Protocol, Value, json};
use elicit_runtime::{Outcome, Reason};

use crate::approvals::shop::{Flow, Shop, accept};
use crate::approvals::state::payload;

const TIMED_OUT: &str = "This approval timed out, so it is asked again.\n";

/// An order for tea whose price was shown so many seconds ago.
async fn priced(seconds: u64) -> (Shop, Client, Flow) {
    let shop = Shop::new();
    let mut client = shop.connect(Protocol::V2026_07_28).await;
    client.advance(Duration::ZERO);
    let mut flow = Flow::new("order", json!({}));
    flow.step(&mut client).await;
    flow = flow.reply("item", accept(json!({ "item": "tea" })));
    flow.step(&mut client).await;
    client.advance(Duration::from_secs(seconds));
    (shop, client, flow)
}

fn say(decision: &str) -> Value {
    accept(json!({ "decision": decision }))
}

#[tokio::test]
async fn a_late_yes_is_asked_again_at_the_new_price_and_nothing_else_is() {
    for (price, currency) in [(500, "cents"), (700, "cents"), (0, "cents"), (500, "pence")] {
        let (shop, mut client, flow) = priced(121).await;
        let issued = payload(flow.state());
        assert_eq!(issued["exp"], issued["iat"].as_u64().unwrap() + 120);
        shop.books().price = price;
        shop.books().currency = currency;

        let mut flow = flow.reply("quote", say("yes"));
        let asked = flow.step(&mut client).await;
        assert_eq!(asked.as_object().unwrap().len(), 1);
        let message = format!("{TIMED_OUT}Pay {price} {currency} for tea?");
        assert_eq!(asked["quote"]["params"]["message"], message);
        assert_eq!(shop.counts(), (2, 0));
        let event = shop.books().events.pop().unwrap();
        assert_eq!(
            (event.outcome, event.reason),
            (Outcome::Asked, Reason::StateExpired)
        );

        assert_eq!(flow.complete(&mut client).await, "tea");
    }
}

#[tokio::test]
async fn a_late_no_ends_the_call() {
    for (reply, status) in [
        (say("no"), "declined"),
        (json!({ "action": "decline" }), "declined"),
        (json!({ "action": "cancel" }), "cancelled"),
    ] {
        let (shop, mut client, flow) = priced(185).await;
        shop.books().currency = "pence";
        let result = flow.reply("quote", reply).send(&mut client).await.unwrap();
        assert_eq!(result["structuredContent"]["status"], status);
        assert_eq!(shop.counts(), (1, 0));
    }
}

#[tokio::test]
async fn the_answers_last_as_long_as_any_form_and_for_the_same_call_only() {
    let (shop, mut client, flow) = priced(599).await;
    let flow = flow.reply("quote", say("yes"));
    flow.clone().step(&mut client).await;
    flow.with("name", "buy").refusal(&mut client).await;
    client.advance(Duration::from_secs(1));
    let text = flow.refusal(&mut client).await;
    assert!(
        text.contains("expired") && !text.contains("requestState"),
        "{text}"
    );
    assert_eq!(shop.counts().1, 0);
}

#[tokio::test(start_paused = true)]
async fn on_a_session_the_form_is_withdrawn_and_asked_again_once() {
    for answers_in_time in [true, false] {
        let shop = Shop::new();
        let mut client = shop.connect(Protocol::V2025_11_25).await;
        let answer = |asked: &Value, result| json!({ "jsonrpc": "2.0", "id": asked["id"], "result": result });
        client
            .begin("tools/call", json!({ "name": "order" }))
            .await
            .unwrap();
        let item = client.receive().await.unwrap();
        client
            .send(answer(&item, accept(json!({ "item": "tea" }))))
            .await
            .unwrap();

        let first = client.receive().await.unwrap();
        assert_eq!(
            client.receive().await.unwrap()["params"]["requestId"],
            first["id"]
        );
        let second = client.receive().await.unwrap();
        assert_eq!(
            second["params"]["message"],
            format!("{TIMED_OUT}Pay 500 cents for tea?")
        );
        client
            .send(answer(
                if answers_in_time { &second } else { &first },
                say("yes"),
            ))
            .await
            .unwrap();

        let mut last = client.receive().await.unwrap();
        if !answers_in_time {
            assert_eq!(last["method"], "notifications/cancelled");
            last = client.receive().await.unwrap();
        }
        assert_eq!(last["result"]["isError"], !answers_in_time, "{last}");
        assert_eq!(shop.counts(), (2, usize::from(answers_in_time)));
    }
}
