//! What gives way when a store in memory is full.

use std::time::Duration;

use elicit_runtime::testing::{Client, Profile, Protocol, json};
use elicit_runtime::{Actor, MemoryStore, Store};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::mail::{Mail, answer, approved, approved_with, connect, deciding};
use crate::approvals::shop::Flow;

const FULL: &str = "error: The server cannot";
const NOT_KEPT: &str = "error: This approval has been used: the tool ran";

async fn actor(client: &Client, name: &str) -> Client {
    let profile = Profile::new(Protocol::V2026_07_28).actor(Actor::new(name));
    client.another(profile).await.unwrap()
}

/// Runs an export, and gives the request that would have its result again.
async fn export(client: &mut Client, bytes: usize) -> Flow {
    let yes = approved_with(client, "export", json!({ "bytes": bytes })).await;
    assert_eq!(yes.complete(client).await, "x".repeat(bytes));
    yes
}

/// Declines until the store refuses, and gives the flows that it took.
async fn fill(client: &mut Client) -> Vec<Flow> {
    let mut declined = Vec::new();
    loop {
        let yes = approved(client, "archive").await;
        if answer(&deciding("no", &yes), client)
            .await
            .starts_with(FULL)
        {
            return declined;
        }
        declined.push(yes);
        assert!(declined.len() < 1000);
    }
}

#[tokio::test(start_paused = true)]
async fn one_actor_fills_only_its_share_and_has_it_back_when_its_claims_expire() {
    let mail = Mail::default();
    let host = connect(mail.server().store(MemoryStore::with_capacity(20_000))).await;
    let mut eve = actor(&host, "eve").await;
    let declined = fill(&mut eve).await;

    let mut ann = actor(&host, "ann").await;
    let yes = approved(&mut ann, "archive").await;
    for _ in 0..2 {
        assert_eq!(answer(&yes, &mut ann).await, "completed: run 1");
    }
    assert!(answer(&declined[0], &mut eve).await.starts_with("declined"));
    let refused = approved(&mut eve, "archive").await;
    assert!(answer(&refused, &mut eve).await.starts_with(FULL));

    tokio::time::sleep(Duration::from_secs(211)).await;
    assert_eq!(answer(&refused, &mut eve).await, "completed: run 2");
}

#[tokio::test]
async fn large_results_push_out_their_own_actors_oldest_and_no_one_elses() {
    let host = connect(
        Mail::default()
            .server()
            .store(MemoryStore::with_capacity(64 << 10)),
    )
    .await;
    let mut ann = actor(&host, "ann").await;
    let mut eve = actor(&host, "eve").await;
    let before = export(&mut ann, 1000).await;
    let mut exports = Vec::new();
    for _ in 0..50 {
        exports.push(export(&mut eve, 1000).await);
    }
    let after = export(&mut ann, 1000).await;
    for flow in [before, after] {
        flow.complete(&mut ann).await;
    }
    exports[49].complete(&mut eve).await;
    assert!(answer(&exports[0], &mut eve).await.starts_with(NOT_KEPT));
}

#[tokio::test]
async fn results_give_way_before_claims() {
    let server = || {
        Mail::default()
            .server()
            .store(MemoryStore::with_capacity(8000))
    };
    let in_an_empty_store = fill(&mut connect(server()).await).await.len();

    let mut client = connect(server()).await;
    let large = export(&mut client, 5000).await;
    large.complete(&mut client).await;
    assert!(fill(&mut client).await.len() >= in_an_empty_store - 1);
    assert!(answer(&large, &mut client).await.starts_with(NOT_KEPT));
}

/// Against a plain map, as long as nothing is refused. A refusal must change nothing.
#[tokio::test(start_paused = true)]
async fn any_sequence_of_writes_keeps_each_claim_for_its_time() {
    let step = (0..12u8, 0..300usize, 1..30u64, proptest::bool::ANY, 0..4u64);
    let steps = proptest::collection::vec(step, 2000);
    let steps = steps.new_tree(&mut TestRunner::deterministic()).unwrap();
    let store = MemoryStore::with_capacity(1500);
    let mut model = std::collections::HashMap::<String, (String, u64)>::new();
    let mut now = 0;
    let mut refusals = 0;
    for (key, bytes, seconds, inserts, pause) in steps.current() {
        let key = key.to_string();
        let value = "v".repeat(bytes);
        let ttl = Duration::from_secs(seconds);
        let written = match inserts {
            true => store.insert(&key, &value, ttl).await,
            false => store.set(&key, &value, ttl).await.map(|()| true),
        };
        match written {
            Ok(true) => assert!(model.insert(key, (value, now + seconds)).is_none() || !inserts),
            Ok(false) => assert!(model.contains_key(&key)),
            Err(_) => refusals += 1,
        }
        tokio::time::sleep(Duration::from_secs(pause)).await;
        now += pause;
        model.retain(|_, (_, expires)| now < *expires);
        for key in (0..12).map(|key| key.to_string()) {
            let expected = model.get(&key).map(|(value, _)| value.clone());
            assert_eq!(store.get(&key).await.unwrap(), expected);
        }
    }
    assert!((1..1000).contains(&refusals), "{refusals}");
}
