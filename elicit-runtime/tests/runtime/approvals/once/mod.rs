//! Approvals that run once. `tests/stores` holds the same contract to PostgreSQL and Redis.

pub(crate) mod bank;
mod contract;
mod defaults;
mod endings;
mod faults;
mod golden;
mod mail;
mod room;

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use elicit_runtime::testing::{ClientError, json};
use elicit_runtime::{Actor, MemoryStore, Store, StoreError};
use tokio::time::{Instant, sleep};

use self::bank::{Bank, KEY, Replica, ann, server};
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
        if is_free && (key == "id" || matches!(self, Self::ClaimsInTwoSteps(_))) {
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
    for (dies, pause) in [(false, 500), (false, 1000), (false, 2000), (true, 0)] {
        let (bank, store) = (Arc::<Bank>::default(), MemoryStore::new());
        let (mut first, mut second) = (
            Replica::new(&bank, &store).await,
            Replica::new(&bank, &store).await,
        );
        // The renewals of claims that are made within a second begin together.
        let look = first.asked(json!({ "name": "look" })).await;
        assert_eq!(first.send(&look).await, "Done.");
        sleep(Duration::from_millis(pause)).await;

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
async fn a_result_goes_only_to_its_actor() {
    let mut replica = Replica::new(&Arc::default(), &MemoryStore::new()).await;
    let approval = replica.approval("a1").await;
    replica.send(&approval).await;
    let bob = replica.client.another(ann().actor(Actor::new("bob")));
    let stolen = bob.await.unwrap().request("tools/call", approval).await;
    assert!(matches!(stolen, Err(ClientError::Rpc { code: -32602, .. })));
}

#[tokio::test]
async fn under_allow_replay_only_a_once_tool_uses_the_store() {
    let bank = Arc::<Bank>::default();
    let server = server(&bank).key(KEY).allow_replay();
    let mut replica = Replica::of(server, &MemoryStore::new(), ann()).await;
    let look = replica.asked(json!({ "name": "look" })).await;
    assert_eq!(replica.send(&look).await, "Done.");
    assert_eq!(replica.link.uses.load(SeqCst), 0);

    let approval = replica.approval("a1").await;
    for _ in 0..2 {
        assert_eq!(replica.send(&approval).await, REFUNDED);
    }
    assert_eq!(bank.runs.load(SeqCst), 1);
}
