//! What follows each kind of reply to a form.

use std::collections::BTreeMap;

use elicit_runtime::elicit;
use elicit_runtime::form::{Input, Reply};
use elicit_runtime::testing::{Client, Protocol, Script, Value, json};

use crate::forms::settings::{Plan, Route, Settings};
use crate::forms::{NEW, ask, echo, keys};
use crate::people::Careless;

#[elicit]
struct Greeting {
    #[elicit(default = "hello")]
    word: String,
    name: String,
}

/// Sends a raw reply to the first form, and gives the keys of the next one.
async fn keys_after(protocol: &Protocol, reply: &Value) -> Vec<String> {
    let mut client = Client::connect(echo::<Greeting>(), protocol).await.unwrap();
    client
        .begin("tools/call", json!({ "name": "echo__ask" }))
        .await
        .unwrap();
    let first = client.receive().await.unwrap();
    let form = if *protocol == NEW {
        let state = &first["result"]["requestState"];
        let round = json!({ "name": "echo__ask", "requestState": state, "inputResponses": { "it": reply } });
        client.request("tools/call", round).await.unwrap()["inputRequests"]["it"].take()
    } else {
        client
            .send(json!({ "jsonrpc": "2.0", "id": first["id"], "result": reply }))
            .await
            .unwrap();
        client.receive().await.unwrap()
    };
    let fields = form["params"]["requestedSchema"]["properties"].as_object();
    fields
        .unwrap_or_else(|| panic!("{reply}: {form}"))
        .keys()
        .cloned()
        .collect()
}

#[tokio::test]
async fn an_accept_without_content_takes_the_defaults_and_asks_again_for_the_rest() {
    for reply in [
        json!({ "action": "accept" }),
        json!({ "action": "accept", "content": null }),
        json!({ "action": "accept", "content": { "other": "key" } }),
    ] {
        for protocol in Protocol::ALL {
            assert_eq!(keys_after(protocol, &reply).await, ["name"], "{reply}");
        }
    }
}

#[tokio::test]
async fn a_reply_that_is_not_an_object_is_asked_again() {
    for reply in [
        json!(7),
        json!("yes"),
        json!([]),
        json!({}),
        json!({ "action": "accept", "content": [1] }),
    ] {
        for protocol in Protocol::ALL {
            assert_eq!(
                keys_after(protocol, &reply).await,
                ["word", "name"],
                "{reply}"
            );
        }
    }
}

#[elicit]
struct Undrawable {
    #[elicit(default = 1)]
    count: u8,
    ratio: f32,
    plans: Vec<Plan>,
}

#[tokio::test]
async fn a_client_that_cannot_draw_numbers_is_asked_in_text_and_booleans() {
    for protocol in Protocol::ALL {
        let answers = json!({ "count": "3", "ratio": "0.5", "plans.pro": true });
        let called =
            ask::<Undrawable>(protocol, &Script::new().accept(json!({})).accept(answers)).await;
        assert_eq!(
            keys(&called.forms)[1],
            "count? ratio plans.free? plans.pro?"
        );
        let is_plain = |input: &Input| matches!(input, Input::Text { .. } | Input::Boolean);
        assert!(
            called.forms[1]
                .fields
                .iter()
                .all(|field| is_plain(&field.input))
        );
        assert_eq!(
            called.structured["result"],
            json!({ "count": 3, "ratio": 0.5, "plans": ["pro"] })
        );
    }
}

#[tokio::test]
async fn a_dismissal_ends_the_call_at_once_whatever_is_still_open() {
    let many = || Script::new().accept(json!({ "it": 30 }));
    for protocol in Protocol::ALL {
        let rest = |_: &_| Reply::accept(json!({ "it.25": "wrong" }));
        let called = ask::<Vec<u8>>(protocol, &many().decline().otherwise(rest)).await;
        assert_eq!(
            (&called.structured, called.is_error),
            (&json!({ "status": "declined" }), false)
        );
        assert!(called.text.contains("by their client without showing it"));

        let called = ask::<Vec<u8>>(protocol, &many().cancel().otherwise(rest)).await;
        assert_eq!(called.structured, json!({ "status": "cancelled" }));
        assert_eq!(called.forms.len(), if *protocol == NEW { 3 } else { 2 });
    }
}

#[tokio::test]
async fn only_the_wrong_fields_are_asked_again_with_the_reason() {
    for protocol in Protocol::ALL {
        let person = Careless::new([
            json!({ "replicas": 17, "host": "blog", "plan": "gold", "routes": 0 }),
            json!({ "replicas": 16, "host": "swapped", "plan": "free" }),
        ]);
        let called = ask::<Settings>(protocol, &person).await;
        assert_eq!(keys(&called.forms)[1], "replicas? plan");
        let message = &called.forms[1].message;
        assert!(
            message.contains("16") && message.contains("free"),
            "{message}"
        );
        assert_eq!(called.structured["result"]["host"], "blog");
    }
}

#[tokio::test]
async fn the_third_wrong_answer_in_a_row_ends_the_call_and_names_the_field() {
    let first = || json!({ "path": "/", "port": "http" });
    let wrong = || json!({ "port": "http" });
    for protocol in Protocol::ALL {
        let twice = || Script::new().accept(first()).accept(wrong());
        let called = ask::<Route>(protocol, &twice().accept(json!({ "port": 80 }))).await;
        assert!(!called.is_error, "{}", called.text);
        let called = ask::<Route>(protocol, &twice().accept(wrong())).await;
        assert!(
            called.is_error && called.text.contains("`port`"),
            "{}",
            called.text
        );
    }
}

#[elicit(validate = is_ordered)]
struct Window {
    from: u8,
    to: u8,
}

fn is_ordered(window: &Window) -> Result<(), &'static str> {
    if window.from <= window.to {
        Ok(())
    } else {
        Err("it ends before it starts")
    }
}

#[tokio::test]
async fn a_failed_check_asks_again_for_that_struct_alone_with_its_answers_as_defaults() {
    let person = Script::new()
        .accept(json!({ "it.0": "x", "it.1.from": 9, "it.1.to": 1 }))
        .accept(json!({ "it.1.to": 12 }));
    let called = ask::<(String, Window)>(&NEW, &person).await;
    assert_eq!(keys(&called.forms)[1], "it.1.from? it.1.to?");
    assert_eq!(
        called.forms[1]
            .message
            .matches("it ends before it starts")
            .count(),
        1
    );
    assert_eq!(
        called.structured["result"],
        json!(["x", { "from": 9, "to": 12 }])
    );
}

#[tokio::test]
async fn accepting_a_refused_value_unchanged_counts_as_a_wrong_answer() {
    let person = Script::new()
        .accept(json!({ "from": 9, "to": 1 }))
        .otherwise(|_| Reply::accept(json!({})));
    let called = ask::<Window>(&NEW, &person).await;
    assert!(
        called.is_error && called.text.contains("it ends before it starts"),
        "{}",
        called.text
    );
    assert_eq!(called.rounds, 3);
}

#[tokio::test]
async fn a_repeated_key_is_asked_again_and_keeps_its_value() {
    let person = Script::new()
        .accept(json!({ "it": 2 }))
        .accept(json!({ "it.0.key": 1, "it.0.value": "a", "it.1.key": " 1", "it.1.value": "b" }))
        .accept(json!({ "it.1.key": 2 }));
    let called = ask::<BTreeMap<u8, String>>(&NEW, &person).await;
    assert_eq!(keys(&called.forms)[2], "it.1.key");
    assert_eq!(called.structured["result"], json!({ "1": "a", "2": "b" }));
}
