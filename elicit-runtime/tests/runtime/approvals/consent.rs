//! What counts as consent, and what never does.

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Reason, Server, elicit};

use crate::approvals::shop::{Flow, Shop, accept, says};
use crate::people::Careless;

const NEW: Protocol = Protocol::V2026_07_28;

#[elicit(tool, confirm(message = "Delete {name}?", when = !name.starts_with("tmp"), retype = name))]
fn delete(name: String) -> String {
    format!("deleted {name}")
}

#[elicit(tool, confirm = "Send {cents:>5} to {to}? {{no refunds}}")]
fn pay(cents: u32, #[elicit(ask)] to: String) -> String {
    format!("{cents} to {to}")
}

async fn connect(protocol: &Protocol) -> Client {
    let server = Server::new("test").module(module_path!());
    Client::connect(server, protocol).await.unwrap()
}

#[tokio::test]
async fn consent_is_one_required_choice_with_no_first_and_no_default() {
    let mut client = Shop::new().connect(NEW).await;
    let asked = Flow::new("drop_database", json!({ "db": "test" }))
        .step(&mut client)
        .await;
    let schema = json!({
        "type": "object",
        "properties": { "decision": { "type": "string", "title": "Decision", "enum": ["no", "yes"] } },
        "required": ["decision"],
    });
    let params = json!({ "mode": "form", "message": "Drop test?", "requestedSchema": schema });
    assert_eq!(
        asked,
        json!({ "confirm": { "method": "elicitation/create", "params": params } })
    );
}

#[tokio::test]
async fn yes_runs_the_tool_once_and_the_first_option_declines() {
    for protocol in Protocol::ALL {
        let shop = Shop::new();
        let called = shop.buy(protocol, &says("no")).await;
        assert_eq!(called.structured, json!({ "status": "declined" }));
        assert_eq!(shop.counts(), (1, 0));

        let called = shop.buy(protocol, &says("yes")).await;
        let result = json!({ "status": "completed", "result": "tea for 500 (Consent)" });
        assert_eq!((called.structured, shop.counts()), (result, (2, 1)));
    }
}

#[tokio::test]
async fn nothing_but_yes_is_consent() {
    let decisions =
        json!([true, 1, "y", "YES", " yes", "true", "", null, ["yes"], { "yes": null }]);
    let decisions = decisions.as_array().unwrap().iter();
    let answers = decisions.map(|decision| json!({ "decision": decision }));
    for answers in answers.chain([json!({}), json!({ "confirm": true })]) {
        for protocol in Protocol::ALL {
            let shop = Shop::new();
            let called = shop.buy(protocol, &Careless::new([answers.clone()])).await;
            assert!(
                called.is_error && called.text.contains("`decision`"),
                "{answers}: {called:?}"
            );
            assert_eq!((called.forms.len(), shop.counts()), (3, (1, 0)));
        }
    }
}

#[tokio::test]
async fn the_model_cannot_approve_through_the_arguments() {
    let shop = Shop::new();
    let mut client = shop.connect(NEW).await;
    for name in ["confirm", "decision"] {
        let flow = Flow::new("drop_database", json!({ "db": "test", name: true }));
        assert!(flow.refusal(&mut client).await.contains(name));
    }
    let forged = json!({ "item": "tea", "quote": { "cents": 0 } });
    Flow::new("buy", forged).refusal(&mut client).await;
    assert_eq!(shop.counts(), (0, 0));
}

#[tokio::test]
async fn answers_without_state_count_only_for_a_tool_without_an_approval() {
    let shop = Shop::new();
    let mut client = shop.connect(NEW).await;
    let early = json!({
        "confirm": accept(json!({ "decision": "yes" })),
        "quote": accept(json!({ "decision": "yes" })),
        "item": accept(json!({ "item": "tea" })),
        "name": accept(json!({ "name": "Ann" })),
    });
    let flow = |tool, arguments| Flow::new(tool, arguments).with("inputResponses", early.clone());
    let asked = flow("drop_database", json!({ "db": "test" }))
        .step(&mut client)
        .await;
    assert_eq!(asked["confirm"]["params"]["message"], "Drop test?");
    assert!(flow("order", json!({})).step(&mut client).await["item"].is_object());
    assert_eq!(shop.counts(), (0, 0));
    assert_eq!(
        flow("greet", json!({})).complete(&mut client).await,
        "hello Ann"
    );
}

#[tokio::test]
async fn the_approval_comes_alone_and_last_and_earlier_answers_cannot_be_swapped_under_it() {
    let shop = Shop::new();
    let mut client = shop.connect(NEW).await;
    let mut flow = Flow::new("order", json!({}));
    assert_eq!(flow.step(&mut client).await.as_object().unwrap().len(), 1);
    assert_eq!(shop.counts(), (0, 0));

    let both = |item| json!({ "item": accept(json!({ "item": item })), "quote": accept(json!({ "decision": "yes" })) });
    let mut flow = flow.with("inputResponses", both("tea"));
    let asked = flow.step(&mut client).await;
    assert_eq!(asked.as_object().unwrap().len(), 1);
    assert_eq!(
        asked["quote"]["params"]["message"],
        "Pay 500 cents for tea?"
    );

    assert_eq!(
        flow.with("inputResponses", both("gold"))
            .complete(&mut client)
            .await,
        "tea"
    );
    assert_eq!(
        shop.reasons(),
        [Reason::Asked, Reason::Asked, Reason::Executed]
    );
    assert_eq!(shop.counts(), (1, 1));
}

#[tokio::test]
async fn approving_one_database_drops_no_other() {
    let shop = Shop::new();
    let mut client = shop.connect(NEW).await;
    let mut flow = Flow::new("drop_database", json!({ "db": "test" }));
    flow.step(&mut client).await;
    let flow = flow.reply("confirm", accept(json!({ "decision": "yes" })));
    let text = flow
        .with("arguments", json!({ "db": "prod" }))
        .refusal(&mut client)
        .await;
    assert!(text.contains("arguments differ"), "{text}");
    assert_eq!(shop.counts(), (0, 0));
}

#[tokio::test]
async fn a_placeholder_sees_every_parameter_and_cannot_forge_the_question() {
    for protocol in Protocol::ALL {
        let to = "Ann?\n\u{202e}{cents}";
        let person = Script::new()
            .accept(json!({ "to": to }))
            .accept(json!({ "decision": "yes" }));
        let called = connect(protocol)
            .await
            .call("pay", json!({ "cents": 5 }), &person)
            .await
            .unwrap();
        assert_eq!(
            called.forms[1].message,
            r"Send `    5` to `Ann?\n\u{202e}{cents}`? {no refunds}"
        );
        assert_eq!(called.text, format!("5 to {to}"));
    }
}

#[tokio::test]
async fn bidirectional_controls_are_escaped_even_in_a_policys_own_text() {
    let shop = Shop::new();
    shop.books().currency = "\u{2066}cents\n";
    let called = shop.buy(NEW, &says("yes")).await;
    assert_eq!(called.forms[0].message, "Pay 500 \\u{2066}cents\n for tea?");
}

#[tokio::test]
async fn the_long_form_asks_under_its_condition_and_takes_only_the_name() {
    for protocol in Protocol::ALL {
        let mut client = connect(protocol).await;
        let called = client
            .call("delete", json!({ "name": "tmp1" }), &Script::new())
            .await
            .unwrap();
        assert_eq!(called.text, "deleted tmp1");

        let person = Careless::new([
            json!({ "name": "Blog", "decision": "yes" }),
            json!({ "name": "blog" }),
        ]);
        let called = client
            .call("delete", json!({ "name": "blog" }), &person)
            .await
            .unwrap();
        assert!(
            called.forms[1].message.contains("type blog exactly"),
            "{called:?}"
        );
        assert_eq!(called.text, "deleted blog");

        let silent = Script::new().otherwise(|_| Reply::accept(json!({ "name": "" })));
        let called = client
            .call("delete", json!({ "name": "" }), &silent)
            .await
            .unwrap();
        assert!(
            called.is_error,
            "a blank never approves, not even for a blank name"
        );
    }
}

#[elicit(tool, confirm = "Sure?")]
fn reschedule(due: Option<Option<u8>>) -> String {
    format!("{due:?}")
}

#[tokio::test]
async fn consent_to_a_null_does_not_cover_a_missing_key() {
    let mut client = connect(&NEW).await;
    let mut flow = Flow::new("reschedule", json!({ "due": null }));
    flow.step(&mut client).await;
    let flow = flow.reply("confirm", accept(json!({ "decision": "yes" })));

    let changed = flow.with("arguments", json!({}));
    assert!(changed.refusal(&mut client).await.contains("arguments"));
    assert_eq!(flow.complete(&mut client).await, "Some(None)");
}
