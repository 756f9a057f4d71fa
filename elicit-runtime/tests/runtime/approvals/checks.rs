//! Each check on a request that carries state, and the order of those checks.

use std::collections::HashSet;
use std::time::{Duration, SystemTime};

use elicit_runtime::testing::{Client, Profile, Protocol, Script, json};
use elicit_runtime::{Actor, Limits, Outcome, Reason};

use crate::approvals::shop::{Flow, KEY, Shop, accept, says};
use crate::approvals::state::{resigned, signed};

const NEW: Protocol = Protocol::V2026_07_28;
const SECOND: Duration = Duration::from_secs(1);

#[tokio::test]
async fn accepted_state_runs_the_tool_on_the_one_preparation() {
    let (shop, mut client, flow) = Flow::approved().await;
    assert_eq!(shop.counts(), (1, 0));
    shop.books().price = 900;
    assert_eq!(flow.complete(&mut client).await, "tea for 500 (Consent)");
    assert_eq!(shop.counts(), (1, 1));
    assert_eq!(shop.reasons(), [Reason::Asked, Reason::Executed]);
}

#[tokio::test]
async fn state_that_is_not_authentic_gets_one_protocol_error() {
    let (shop, mut client, flow) = Flow::approved().await;
    let payload = flow.state().split('.').next().unwrap();
    let padding = json!("x".repeat(Limits::default().continuation_bytes));
    let states = [
        String::new(),
        "nonsense".to_owned(),
        payload.to_owned(),
        format!("{}=", flow.state()),
        format!("{}.", flow.state()),
        signed(payload, &[8; 32], "tools/call"),
        signed(payload, &KEY, "prompts/get"),
        signed("bm90IEpTT04", &KEY, "tools/call"),
        resigned(flow.state(), "proposal", padding),
    ];
    for state in &states {
        flow.with("requestState", &**state)
            .rejected(&mut client)
            .await;
    }
    assert_eq!(shop.counts(), (1, 0));
    assert_eq!(
        shop.reasons()[1..],
        vec![Reason::InvalidState; states.len()]
    );
    assert_eq!(shop.books().events[1].interaction_id, None);

    let same = signed(payload, &KEY, "tools/call");
    assert_eq!(same, flow.state(), "these tests sign as the server does");
}

#[tokio::test]
async fn state_is_bound_to_its_server_and_its_actor() {
    let shop = Shop::new();
    let ann = || Profile::new(NEW).actor(Actor::new("ann").in_scope("acme"));
    let flow = Flow::approved_on(&mut shop.connect(ann()).await).await;

    let strangers = [
        Actor::new("bob").in_scope("acme"),
        Actor::new("ann").in_scope("other"),
        Actor::new("ann"),
        Actor::new("anna").in_scope("cme"),
    ];
    for actor in strangers {
        flow.rejected(&mut shop.connect(Profile::new(NEW).actor(actor)).await)
            .await;
    }
    flow.rejected(&mut shop.connect(NEW).await).await;
    let other = shop.named("other").key(KEY).allow_replay();
    flow.rejected(&mut Client::connect(other, ann()).await.unwrap())
        .await;
    assert_eq!(shop.counts(), (1, 0));

    flow.complete(&mut shop.connect(ann()).await).await;
}

#[tokio::test]
async fn state_lives_as_long_as_its_kind_allows() {
    let approval = Flow::new("buy", json!({ "item": "tea" }));
    let approval = approval.reply("quote", accept(json!({ "decision": "yes" })));
    let form = Flow::new("greet", json!({}));
    let rows = [
        (approval.clone(), 120, 120),
        (approval, 5, 5),
        (form, 5, 600),
    ];
    for (mut flow, configured, lifetime) in rows {
        let shop = Shop::new();
        let server = shop.server().approval_lifetime(SECOND * configured);
        let mut client = Client::connect(server, NEW).await.unwrap();
        let start = SystemTime::UNIX_EPOCH + SECOND * 1_800_000_000;
        client.set_time(start);
        flow.step(&mut client).await;
        if lifetime == 600 {
            flow = flow.reply("name", accept(json!({ "name": "Ann" })));
        }
        for (dead, cause) in [
            (start + SECOND * lifetime, "expired"),
            (start - SECOND * 31, "clock is at least 31 seconds ahead"),
        ] {
            client.set_time(dead);
            assert!(flow.refusal(&mut client).await.contains(cause));
        }
        assert_eq!(shop.counts().1, 0);
        assert_eq!(shop.reasons()[1..], [Reason::StateExpired; 2]);
        for alive in [start + SECOND * (lifetime - 1), start - SECOND * 30] {
            client.set_time(alive);
            flow.complete(&mut client).await;
        }
    }
}

#[tokio::test]
async fn each_mismatch_has_its_own_text_and_outranks_the_later_ones() {
    let (shop, mut client, flow) = Flow::approved().await;
    shop.books().gate_closed = true;
    shop.books().currency = "euros";
    let mismatches = [
        ("argsDigest", json!("other"), Reason::Arguments),
        ("tool", json!("sell"), Reason::Tool),
        ("policyVersion", json!(2), Reason::PolicyVersion),
        ("policy", json!("other"), Reason::PolicyId),
        ("v", json!(2), Reason::PayloadVersion),
        ("exp", json!(1), Reason::StateExpired),
    ];
    let mut state = flow.state().to_owned();
    let mut texts = HashSet::new();
    for (key, value, reason) in mismatches {
        state = resigned(&state, key, value);
        let text = flow
            .with("requestState", &*state)
            .refusal(&mut client)
            .await;
        assert!(text.contains("again to start over"), "{text}");
        assert!(texts.insert(text));
        assert_eq!(shop.reasons().last(), Some(&reason));
    }
    assert_eq!(shop.counts(), (1, 0));
}

#[tokio::test]
async fn state_serves_no_other_tool_and_no_other_arguments() {
    let (shop, mut client, flow) = Flow::approved().await;
    flow.with("name", "order").refusal(&mut client).await;
    flow.with("name", "greet").refusal(&mut client).await;
    for arguments in [
        json!({ "item": "gold" }),
        json!({ "item": "tea", "note": 1 }),
        json!({}),
    ] {
        flow.with("arguments", arguments).refusal(&mut client).await;
    }
    assert_eq!(shop.reasons()[1..3], [Reason::Tool, Reason::PolicyId]);
    assert_eq!(shop.reasons()[3..], [Reason::Arguments; 3]);
    assert_eq!(shop.counts(), (1, 0));
}

#[tokio::test]
async fn a_question_that_now_reads_differently_outranks_capability_gate_and_reply() {
    let (shop, mut client, flow) = Flow::approved().await;
    shop.books().currency = "euros";
    assert!(flow.refusal(&mut client).await.contains("changed"));

    shop.books().gate_closed = true;
    let mut client = shop
        .connect(Profile::new(NEW).capabilities(json!({})))
        .await;
    flow.reply("quote", json!({ "action": "decline" }))
        .refusal(&mut client)
        .await;
    assert_eq!(shop.reasons()[1..], [Reason::Changed; 2]);
    assert_eq!(shop.counts(), (1, 0));
}

#[tokio::test]
async fn a_client_that_lost_its_forms_neither_runs_nor_restarts() {
    let (shop, _, flow) = Flow::approved().await;
    shop.books().gate_closed = true;
    let profiles = [
        Profile::new(NEW).capabilities(json!({})),
        Profile::new(NEW).capabilities(json!({ "elicitation": { "url": {} } })),
        Profile::new(Protocol::V2025_11_25),
    ];
    for profile in profiles {
        let text = flow.refusal(&mut shop.connect(profile).await).await;
        assert!(text.contains("can no longer be asked"), "{text}");
    }
    assert_eq!(shop.reasons()[1..], [Reason::UnsupportedContinuation; 3]);
    assert_eq!(shop.counts(), (1, 0));
}

#[tokio::test]
async fn a_closed_gate_stops_the_run_and_leaves_the_state_good() {
    let (shop, mut client, flow) = Flow::approved().await;
    shop.books().gate_closed = true;
    assert_eq!(flow.refusal(&mut client).await, "Closed today.");
    flow.reply("quote", json!({ "action": "decline" }))
        .refusal(&mut client)
        .await;
    assert_eq!(shop.reasons()[1..], [Reason::Gate; 2]);
    assert_eq!(shop.counts(), (1, 0));

    shop.books().gate_closed = false;
    flow.complete(&mut client).await;
    assert_eq!(shop.counts(), (1, 1));
}

#[tokio::test]
async fn the_gate_holds_every_protected_run_and_no_other() {
    for protocol in Protocol::ALL {
        let shop = Shop::new();
        shop.books().gate_closed = true;
        assert_eq!(shop.buy(protocol, &says("yes")).await.text, "Closed today.");

        let mut client = Client::connect(shop.server().waive("buy"), protocol)
            .await
            .unwrap();
        let waived = client
            .call("buy", json!({ "item": "tea" }), &Script::new())
            .await;
        assert_eq!(waived.unwrap().text, "Closed today.");

        shop.books().price = 0;
        assert_eq!(
            shop.buy(protocol, &Script::new()).await.text,
            "Closed today."
        );
        assert_eq!(shop.counts(), (3, 0));

        let person = Script::new().accept(json!({ "name": "Ann" }));
        let called = client.call("greet", json!({}), &person).await.unwrap();
        assert_eq!(called.text, "hello Ann");
    }
}

#[tokio::test]
async fn decline_and_cancel_have_results_of_their_own() {
    let (shop, mut client, flow) = Flow::approved().await;
    for (action, status) in [("decline", "declined"), ("cancel", "cancelled")] {
        let reply = json!({ "action": action, "content": { "decision": "yes" } });
        let result = flow.reply("quote", reply).send(&mut client).await.unwrap();
        assert_eq!(result["structuredContent"], json!({ "status": status }));
        assert_ne!(result["isError"], true);
        assert!(
            result["content"][0]["text"]
                .as_str()
                .unwrap()
                .contains("This request ran nothing, but an earlier one may have")
        );
    }
    assert_eq!(shop.reasons()[1..], [Reason::Declined, Reason::Cancelled]);
    assert_eq!(shop.counts(), (1, 0));
}

#[tokio::test]
async fn a_reissue_signs_the_same_proposal_with_a_new_id_and_a_new_lifetime() {
    let (shop, mut client, flow) = Flow::approved().await;
    shop.books().price = 900;
    let mut flow = flow.with("inputResponses", json!({}));
    client.advance(SECOND * 100);
    let missing = flow.step(&mut client).await;
    assert_eq!(
        missing["quote"]["params"]["message"],
        "Pay 500 cents for tea?"
    );

    let mut flow = flow.reply("quote", accept(json!({ "decision": "maybe" })));
    client.advance(SECOND * 100);
    flow.step(&mut client).await;

    client.advance(SECOND * 100);
    let flow = flow.reply("quote", accept(json!({ "decision": "yes" })));
    assert_eq!(flow.complete(&mut client).await, "tea for 500 (Consent)");
    assert_eq!(shop.counts(), (1, 1));
    assert_eq!(shop.reasons()[1..3], [Reason::Reissued; 2]);

    let books = shop.books();
    let ids: Vec<_> = books
        .events
        .iter()
        .flat_map(|event| &event.interaction_id)
        .collect();
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), 3);
    assert_eq!((ids[2], ids[3]), (&books.runs[0], &books.runs[0]));
}

#[tokio::test]
async fn repeated_state_runs_again_under_the_same_id_with_an_event_each() {
    let (shop, mut client, flow) = Flow::approved().await;
    flow.complete(&mut client).await;
    flow.complete(&mut shop.connect(NEW).await).await;
    assert_eq!(shop.counts(), (1, 2));

    let books = shop.books();
    assert_eq!(books.runs[0], books.runs[1]);
    let mut first = books.events[1].clone();
    first.duration = books.events[2].duration;
    assert_eq!(first, books.events[2]);
    let event = &books.events[2];
    assert_eq!(
        (
            &*event.tool,
            event.policy,
            event.outcome,
            event.interaction_id.as_ref()
        ),
        (
            "buy",
            Some("cost"),
            Outcome::Completed,
            Some(&books.runs[0])
        )
    );
}

#[tokio::test]
async fn a_filter_covers_lists_calls_and_rounds_in_flight() {
    let (shop, _, flow) = Flow::approved().await;
    let server = shop.server().filter(|_, tool| tool.name == "greet");
    let mut client = Client::connect(server, NEW).await.unwrap();
    assert_eq!(client.list_tools().await.unwrap().len(), 1);
    for flow in [Flow::new("buy", json!({ "item": "tea" })), flow] {
        let error = flow.send(&mut client).await.unwrap_err();
        assert!(error.to_string().contains("no tool named `buy`"), "{error}");
    }
    assert_eq!(shop.counts(), (1, 0));
}
