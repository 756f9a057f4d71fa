//! How many handles there may be, and when their values are dropped.

use std::sync::Arc;
use std::time::Duration;

use elicit_runtime::testing::{Profile, Protocol, json};
use elicit_runtime::{Actor, Handle, Handles, Limits, Server, elicit};
use tokio::sync::{Notify, watch};

use crate::workflows::{connect, error, value};

const IDLE: Duration = Duration::from_secs(600);

/// Each value is a receiver, so the sender knows how many are alive.
type Value = watch::Receiver<()>;

struct Values {
    alive: watch::Sender<()>,
    entered: Arc<Notify>,
    release: Arc<Notify>,
}

#[elicit(plugin = "values")]
impl Values {
    pub fn open(&self, count: usize) -> Vec<Handle<Value>> {
        (0..count)
            .map(|_| Handle::new(self.alive.subscribe()))
            .collect()
    }

    pub fn touch(&self, _value: Handle<Value>) {}

    pub fn renew(&self, #[elicit(take)] value: Value) -> Handle<Value> {
        Handle::new(value)
    }

    pub fn count(&self, all: Handles<Value>) -> usize {
        all.len()
    }

    pub fn fumble(&self, #[elicit(handle)] _value: &mut Value) {
        std::panic::resume_unwind(Box::new("dropped it"));
    }

    pub async fn linger(&self, #[elicit(handle)] _value: &mut Value) {
        self.entered.notify_one();
        self.release.notified().await;
    }
}

fn server(idle: Duration) -> (Server, watch::Sender<()>, [Arc<Notify>; 2]) {
    let (alive, signals) = (watch::Sender::new(()), <[Arc<Notify>; 2]>::default());
    let [entered, release] = signals.clone();
    let mut limits = Limits::default();
    (limits.handles, limits.handle_idle) = (3, idle);
    let values = Values {
        alive: alive.clone(),
        entered,
        release,
    };
    (
        Server::new("values").plugin(values).limits(limits),
        alive,
        signals,
    )
}

#[tokio::test]
async fn the_limit_is_per_actor_and_keeps_all_of_a_result_or_none() {
    let (server, alive, _) = server(IDLE);
    let client = &mut connect(server).await;
    let held = value(client, "values__open", json!({"count": 2})).await;
    let text = error(client, "values__open", json!({"count": 2})).await;
    assert!(
        text.contains("dropped: one caller may hold at most 3 handles"),
        "{text}"
    );
    assert_eq!(alive.receiver_count(), 2);

    value(client, "values__open", json!({"count": 1})).await;
    let text = error(client, "values__open", json!({"count": 1})).await;
    assert!(
        text.starts_with("Nothing was run: one caller may hold at most 3"),
        "{text}"
    );
    value(client, "values__renew", json!({"value": held[0]})).await;

    let other = Profile::from(Protocol::V2026_07_28).actor(Actor::new("bo"));
    let other = &mut client.another(other).await.unwrap();
    value(other, "values__open", json!({"count": 3})).await;
}

#[tokio::test]
async fn use_keeps_a_value_alive_and_listing_does_not() {
    let (server, alive, _) = server(IDLE);
    let client = &mut connect(server).await;
    let held = value(client, "values__open", json!({"count": 2})).await;
    client.advance(IDLE / 2);
    value(client, "values__touch", json!({"value": held[0]})).await;
    assert_eq!(value(client, "values__count", json!({})).await, 2);
    client.advance(IDLE / 2);
    assert_eq!(alive.receiver_count(), 1);
    client.advance(IDLE / 2);
    assert_eq!(alive.receiver_count(), 0);
}

#[tokio::test]
async fn an_idle_value_is_dropped_without_another_request() {
    let (server, alive, _) = server(Duration::from_millis(20));
    let client = &mut connect(server).await;
    // Twice, since the reaper stops when there is nothing to watch.
    for _ in 0..2 {
        value(client, "values__open", json!({"count": 2})).await;
        let dropped = tokio::time::timeout(Duration::from_secs(120), alive.closed());
        dropped.await.expect("the values are dropped");
    }
}

#[tokio::test]
async fn a_value_does_not_expire_while_a_call_has_it() {
    let (server, alive, [entered, release]) = server(IDLE);
    let client = &mut connect(server).await;
    let held = value(client, "values__open", json!({"count": 1})).await;
    let arguments = json!({"value": held[0]});
    let linger = json!({"name": "values__linger", "arguments": arguments});
    client.begin("tools/call", linger).await.unwrap();
    entered.notified().await;
    client.advance(IDLE * 2);
    release.notify_one();
    client.receive().await.unwrap();
    client.advance(IDLE / 2);
    assert_eq!(alive.receiver_count(), 1);
    value(client, "values__touch", arguments).await;
}

#[tokio::test]
async fn a_panic_gives_the_value_back() {
    let client = &mut connect(server(IDLE).0).await;
    let held = value(client, "values__open", json!({"count": 1})).await;
    error(client, "values__fumble", json!({"value": held[0]})).await;
    value(client, "values__renew", json!({"value": held[0]})).await;
}
