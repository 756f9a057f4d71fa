//! Approvals that run once. `tests/stores` holds the same contract to PostgreSQL and Redis.

mod bank;
mod contract;

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, SystemTime};

use elicit_runtime::testing::{Client, ClientError, Script, Value, json};
use elicit_runtime::{Actor, MemoryStore, Store, StoreError};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use tokio::time::{Instant, sleep};

use self::bank::{Bank, KEY, Replica, ann, saying, server};
use self::contract::{REFUNDED, contract};

contract!(memory, MemoryStore::new());
#[cfg(feature = "sqlite")]
contract!(sqlite, sqlite_in_a_file().await);

#[cfg(feature = "sqlite")]
async fn sqlite_in_a_file() -> sqlx::SqlitePool {
    let name = format!(
        "{}/once-{}.db",
        env!("CARGO_TARGET_TMPDIR"),
        getrandom::u64().unwrap()
    );
    sqlx::SqlitePool::connect(&format!("sqlite:{name}?mode=rwc"))
        .await
        .unwrap()
}

/// A store with one fault put into its claim.
#[derive(Clone)]
enum Mutant {
    ClaimsInTwoSteps(MemoryStore),
    ClaimsAfterTheBody(MemoryStore),
}

impl Mutant {
    fn inner(&self) -> &MemoryStore {
        let (Self::ClaimsInTwoSteps(store) | Self::ClaimsAfterTheBody(store)) = self;
        store
    }
}

impl Store for Mutant {
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        self.inner().get(key).await
    }

    async fn insert(&self, key: &str, value: &str, ttl: Duration) -> Result<bool, StoreError> {
        let is_free = self.get(key).await?.is_none();
        sleep(Duration::from_millis(1)).await;
        if is_free && matches!(self, Self::ClaimsInTwoSteps(_)) {
            self.set(key, value, ttl).await?;
        }
        Ok(is_free)
    }

    async fn set(&self, key: &str, value: &str, ttl: Duration) -> Result<(), StoreError> {
        self.inner().set(key, value, ttl).await
    }
}

#[tokio::test(start_paused = true)]
async fn the_race_catches_a_claim_that_is_late_or_not_atomic() {
    for mutant in [Mutant::ClaimsInTwoSteps, Mutant::ClaimsAfterTheBody] {
        assert!(contract::race(mutant(MemoryStore::new())).await.0 > 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_long_body_keeps_its_lease_and_a_dead_one_loses_it_within_a_minute() {
    for dies in [false, true] {
        let (bank, store) = (Arc::<Bank>::default(), MemoryStore::new());
        let (mut first, mut second) = (
            Replica::new(&bank, &store).await,
            Replica::new(&bank, &store).await,
        );
        let approval = first.approval("a1").await;
        let (hold, is_down) = (bank.hold.write().await, Arc::clone(&first.link.is_down));
        let retry = async {
            bank.is_running().await;
            is_down.store(dies, SeqCst);
            let sent = Instant::now();
            (second.send(&approval).await, sent.elapsed().as_secs())
        };
        let release = async {
            sleep(Duration::from_secs(300)).await;
            drop(hold);
        };
        let (_, (text, waited), ()) = tokio::join!(first.send(&approval), retry, release);
        assert_eq!((text == REFUNDED, waited < 60), (!dies, dies), "{text}");
    }
}

#[tokio::test]
async fn within_sets_the_lifetime() {
    let mut replica = Replica::new(&Arc::default(), &MemoryStore::new()).await;
    replica.client.advance(Duration::ZERO);
    let late = replica.approval("a1").await;
    replica.client.advance(Duration::from_secs(1));
    let in_time = replica.approval("a1").await;
    replica.client.advance(Duration::from_secs(3599));
    assert!(replica.send(&late).await.contains("expired"));
    assert_eq!(replica.send(&in_time).await, REFUNDED);
}

#[tokio::test]
async fn a_result_goes_only_to_its_actor_and_a_plain_approval_leaves_the_store_alone() {
    let mut replica = Replica::new(&Arc::default(), &MemoryStore::new()).await;
    let person = Script::new().accept(json!({ "decision": "yes" }));
    replica
        .client
        .call("look", json!({}), &person)
        .await
        .unwrap();
    assert_eq!(replica.link.uses.load(SeqCst), 0);

    let approval = replica.approval("a1").await;
    replica.send(&approval).await;
    let mut bob = replica
        .client
        .another(ann().actor(Actor::new("bob")))
        .await
        .unwrap();
    let stolen = bob.request("tools/call", approval).await;
    assert!(matches!(stolen, Err(ClientError::Rpc { code: -32602, .. })));
}

#[tokio::test]
async fn state_under_a_memory_store_opens_only_where_it_was_issued() {
    let bank = Arc::default();
    let connect = || Client::connect(server(&bank).key(KEY).store(MemoryStore::new()), ann());
    let (mut issuer, mut other) = (connect().await.unwrap(), connect().await.unwrap());
    for (request, opens) in [
        (json!({ "name": "look" }), true),
        (
            json!({ "name": "refund", "arguments": { "id": "a1" } }),
            false,
        ),
    ] {
        let mut approval = saying("yes", &request);
        approval["requestState"] =
            issuer.request("tools/call", request).await.unwrap()["requestState"].take();
        assert_eq!(
            other.request("tools/call", approval.clone()).await.is_ok(),
            opens
        );
        assert_eq!(
            issuer.request("tools/call", approval).await.unwrap()["isError"],
            false
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_full_store_refuses_until_its_entries_expire() {
    let (bank, store) = (Arc::<Bank>::default(), MemoryStore::with_capacity(300));
    let mut replica = Replica::new(&bank, &store).await;
    let (first, second) = (replica.approval("a1").await, replica.approval("a1").await);
    replica.send(&first).await;
    bank.runs.store(0, SeqCst);
    assert!(
        replica
            .send(&second)
            .await
            .starts_with("error: The server cannot")
    );
    sleep(Duration::from_secs(86_399)).await;
    assert_eq!(
        (&*replica.send(&first).await, bank.runs.load(SeqCst)),
        (REFUNDED, 0)
    );
    sleep(Duration::from_secs(1)).await;
    store.remove_expired().await.unwrap();
    assert_eq!(replica.send(&second).await, REFUNDED);
}

#[test]
fn a_once_tool_needs_a_store() {
    let error = server(&Arc::default()).build().unwrap_err().to_string();
    assert!(
        error.starts_with("`refund` is marked `once`") && error.contains(".store("),
        "{error}"
    );
}

/// The sample is an approval, its key, and each kind of entry. It must go on working, so never edit it.
#[tokio::test(start_paused = true)]
async fn every_version_1_entry_is_replayed_and_no_other_text_lets_the_body_run() {
    let sample: Value = serde_json::from_str(include_str!("../golden/store-v1.json")).unwrap();
    let entries = sample["entries"].as_array().unwrap().iter();
    let text = |entry: &Value, key: &str| entry[key].as_str().unwrap().to_owned();
    let mut cases: Vec<_> = entries
        .map(|entry| (text(entry, "stored"), text(entry, "answer")))
        .collect();
    let mut runner = TestRunner::deterministic();
    let damaged = r#"\{"v":[0-3],"entry":[\[\]{}":a-z]{0,12}|\PC{0,20}"#;
    cases.extend((0..50).map(|_| {
        (
            damaged.new_tree(&mut runner).unwrap().current(),
            "error: The outcome is unknown".into(),
        )
    }));

    let store = MemoryStore::new();
    let bank = Arc::<Bank>::default();
    let mut replica = Replica::new(&bank, &store).await;
    replica
        .client
        .set_time(SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000));
    for (stored, answer) in cases {
        store
            .set(&text(&sample, "key"), &stored, Duration::from_secs(600))
            .await
            .unwrap();
        let replayed = replica.send(&sample["request"]).await;
        assert!(replayed.starts_with(&answer), "{stored}: {replayed}");
    }
    assert_eq!(bank.runs.load(SeqCst), 0);
}
