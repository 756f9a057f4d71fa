//! The text of a continuation, and the keys that sign it.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use elicit_runtime::testing::{Client, Profile, Protocol, Value, json};
use elicit_runtime::{Actor, Server};
use hmac::{Hmac, KeyInit, Mac};
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use sha2::Sha256;

use crate::approvals::shop::{Flow, KEY, Shop, accept};

const NEW: Protocol = Protocol::V2026_07_28;

/// Signs an encoded payload for the shop and no actor, as docs/guides/approvals.md describes.
pub fn signed(payload: &str, key: &[u8], method: &str) -> String {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).unwrap();
    for part in [
        Some("elicit state"),
        Some("shop"),
        None,
        None,
        Some(method),
        Some(payload),
    ] {
        mac.update(
            &part
                .map_or(u64::MAX, |part| part.len() as u64)
                .to_be_bytes(),
        );
        mac.update(part.unwrap_or_default().as_bytes());
    }
    format!("{payload}.{}", BASE64.encode(mac.finalize().into_bytes()))
}

pub fn payload(state: &str) -> Value {
    serde_json::from_slice(&BASE64.decode(state.split('.').next().unwrap()).unwrap()).unwrap()
}

/// The state that another build of the server, with the same key, might have issued.
pub fn resigned(state: &str, key: &str, value: Value) -> String {
    let mut payload = payload(state);
    payload[key] = value;
    signed(&BASE64.encode(payload.to_string()), &KEY, "tools/call")
}

async fn connect(server: Server) -> Client {
    Client::connect(server, NEW).await.unwrap()
}

#[tokio::test]
async fn the_payload_is_readable_and_holds_neither_the_actor_nor_the_interaction_id() {
    let shop = Shop::new();
    let profile = Profile::new(NEW).actor(Actor::new("actor 7").in_scope("scope 9"));
    let mut client = shop.connect(profile).await;
    let flow = Flow::approved_on(&mut client).await;
    flow.complete(&mut client).await;

    let payload = payload(flow.state());
    let keys: Vec<_> = payload
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    assert_eq!(
        keys.join(" "),
        "v policyVersion policy tool argsDigest proposal jti iat exp answers"
    );
    assert_eq!(payload["proposal"], json!({ "cents": 500 }));
    let books = shop.books();
    for hidden in ["actor 7", "scope 9", &books.runs[0]] {
        assert!(!payload.to_string().contains(hidden));
    }
    assert!(!format!("{:?}", books.events).contains(payload["jti"].as_str().unwrap()));
}

#[tokio::test]
async fn no_single_edit_of_a_state_is_accepted() {
    let (shop, mut client, flow) = Flow::approved().await;
    let state = flow.state();
    let mut runner = TestRunner::deterministic();
    let mut edits = Vec::new();
    for index in 0..=state.len() {
        let (head, tail) = state.split_at(index);
        let rest = tail.get(1..).unwrap_or_default();
        let other = "[A-Za-z0-9_-]|[.=+/ \n]|\\PC"
            .new_tree(&mut runner)
            .unwrap()
            .current();
        edits.extend([
            head.to_owned(),
            format!("{head}{rest}"),
            format!("{head}{other}{rest}"),
            format!("{head}{other}{tail}"),
        ]);
    }
    // The last character of each half has spare bits, which a lax decoder would ignore.
    for end in [state.find('.').unwrap(), state.len()] {
        let with = |c| format!("{}{c}{}", &state[..end - 1], &state[end..]);
        edits.extend(('-'..='z').map(with));
    }
    for edit in edits.into_iter().filter(|edit| edit != state) {
        flow.with("requestState", edit).rejected(&mut client).await;
    }
    assert_eq!(shop.counts(), (1, 0));
}

/// Pairs of equal JSON values, whose objects have their keys in different orders.
fn reordered() -> impl Strategy<Value = (Value, Value)> {
    let leaf = prop_oneof![
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        ".{0,4}".prop_map(Value::from),
    ];
    leaf.prop_map(|leaf| (leaf.clone(), leaf))
        .prop_recursive(4, 40, 5, |inner| {
            let lists = proptest::collection::vec(inner.clone(), 0..4).prop_map(|pairs| {
                let (left, right): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
                (left.into(), right.into())
            });
            let objects = proptest::collection::btree_map(".{0,3}", inner, 2..6)
                .prop_map(Vec::from_iter)
                .prop_flat_map(|entries| (Just(entries.clone()), Just(entries).prop_shuffle()))
                .prop_map(|(sorted, shuffled)| {
                    let left = sorted.into_iter().map(|(key, (left, _))| (key, left));
                    let right = shuffled.into_iter().map(|(key, (_, right))| (key, right));
                    (left.collect(), right.collect())
                });
            prop_oneof![1 => lists, 3 => objects]
        })
}

#[tokio::test]
async fn the_order_of_keys_never_matters_and_their_values_always_do() {
    let shop = Shop::new();
    let mut client = shop.connect(NEW).await;
    let mut runner = TestRunner::deterministic();
    let mut previous = json!("the first");
    for _ in 0..100 {
        let (note, shuffled) = reordered().new_tree(&mut runner).unwrap().current();
        let mut flow = Flow::new("buy", json!({ "item": "tea", "note": [note] }));
        flow.step(&mut client).await;
        let flow = flow.reply("quote", accept(json!({ "decision": "yes" })));
        let with = |note: &Value| flow.with("arguments", json!({ "note": [note], "item": "tea" }));
        with(&shuffled).complete(&mut client).await;
        if previous != note {
            with(&previous).refusal(&mut client).await;
        }
        previous = note;
    }
    assert_eq!(shop.counts(), (100, 100));
}

#[tokio::test]
async fn the_first_key_signs_and_all_keys_verify() {
    const NEXT: [u8; 32] = [9; 32];
    let (shop, mut before, old) = Flow::approved().await;
    let mut during = connect(shop.named("shop").key(NEXT).key(KEY).allow_replay()).await;
    let mut after = connect(shop.named("shop").key(NEXT).allow_replay()).await;

    old.complete(&mut before).await;
    old.complete(&mut during).await;
    old.rejected(&mut after).await;
    let runs = shop.books().runs.clone();
    assert_eq!(runs[0], runs[1], "the Interaction ID outlives a rotation");

    let new = Flow::approved_on(&mut during).await;
    new.rejected(&mut before).await;
    new.complete(&mut after).await;
}

#[tokio::test]
async fn without_a_key_state_is_good_for_one_server_only() {
    let shop = Shop::new();
    let mut first = connect(shop.named("shop")).await;
    let flow = Flow::approved_on(&mut first).await;
    flow.rejected(&mut connect(shop.named("shop")).await).await;
    flow.complete(&mut first).await;
}

#[test]
fn a_key_is_never_printed() {
    let server = Shop::new()
        .named("shop")
        .key("hunter2")
        .key("hunter2".repeat(5))
        .allow_replay();
    let printed = format!("{server:?} {:?}", Shop::new().server().build().unwrap());
    let error = server.build().unwrap_err().to_string();
    assert_eq!(error, "a key has 7 bytes, and needs at least 32");
    for spelling in ["hunter2", "104, 117", "7, 7"] {
        assert!(!printed.contains(spelling), "{printed}");
    }
}
