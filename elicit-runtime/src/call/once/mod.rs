//! Runs the body of a `once` tool at most once for each flow, on whichever replica.
//!
//! The request that inserts the flow's entry into the store runs the body, renews the entry while it
//! does, and replaces it with the result. Every other request of the flow answers from the entry.

mod entry;
mod memory;
mod store;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{OnceCell, oneshot};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

pub use memory::MemoryStore;
pub use store::{Store, StoreError};

use self::entry::Entry;
use self::store::{AnyStore, Guarded};
use super::caller::Actor;
use super::clock::Clock;
use super::decision::Claim;
use super::event::Reason;
use super::request::Request;
use super::response::Response;
use crate::lock::locked;
use crate::value::digest::Digest;

const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);
const RENEWAL: Duration = Duration::from_secs(5);
/// Outlasts a renewal on a replica whose clock is behind by all that is allowed.
const LEASE: Duration = Duration::from_secs(45);
/// How often a result is offered to a store that is down, a [`RENEWAL`] apart.
const SAVE_ATTEMPTS: usize = 8;

/// A server's store.
pub(crate) struct Claims {
    pub(crate) store: Box<dyn AnyStore>,
    /// The minute since 1970 in which expired entries were last removed.
    swept: AtomicU64,
}

impl Claims {
    pub(crate) fn new(store: impl Store) -> Arc<Self> {
        let prepared = OnceCell::new();
        Arc::new(Self {
            store: Box::new(Guarded { store, prepared }),
            swept: AtomicU64::new(0),
        })
    }
}

/// A response to save, and a sender that is dropped after the first attempt.
type Saving = (String, oneshot::Sender<()>);

/// One flow of a `once` tool, as one request sees it.
pub(crate) struct Flow {
    place: Place,
    /// The way to the task that renews the entry, once this request has claimed the flow.
    holder: Mutex<Option<oneshot::Sender<Saving>>>,
}

/// Where a flow's entry is kept.
#[derive(Clone)]
struct Place {
    claims: Arc<Claims>,
    clock: Arc<Clock>,
    key: String,
    ttl: Duration,
}

impl Flow {
    /// `None` unless the tool is marked `once`. No signing key plays a part, so a rotation changes nothing.
    pub(super) fn new(request: &Request, id: &str) -> Option<Arc<Self>> {
        let settings = request.settings();
        let claims = Arc::clone(request.claims()?);
        let actor = request.caller.actor();
        let (actor, scope) = (actor.map(Actor::id), actor.and_then(Actor::scope));
        let parts = serde_json::json!([settings.name, request.tool.name(), actor, scope, id]);
        let place = Place {
            claims,
            clock: Arc::clone(&request.runtime.clock),
            key: Digest::default().value(&parts).finish(),
            // The entry must outlive every state of the flow.
            ttl: settings
                .limits
                .answer_wait
                .saturating_add(LEASE)
                .clamp(KEPT_FOR, KEPT_FOR * 3650),
        };
        Some(Arc::new(Self {
            place,
            holder: Mutex::default(),
        }))
    }

    /// The answer that an earlier request of this flow has settled, if any. Waits for a running body.
    pub(super) async fn earlier(
        &self,
        cancellation: &CancellationToken,
    ) -> Result<Option<(Reason, Response)>, Reason> {
        let Place {
            claims, clock, key, ..
        } = &self.place;
        let (mut last, mut changed) = (String::new(), Instant::now());
        let mut pause = Duration::from_millis(20);
        loop {
            let Some(text) = claims.store.get(key).await.ok_or(Reason::Store)? else {
                return Ok(None);
            };
            let entry = Entry::decode(&text);
            if text != last {
                (last, changed) = (text, Instant::now());
            }
            // The second test needs no agreement between the replicas' clocks.
            if !matches!(entry, Entry::Running { until, .. } if clock.unix_seconds() < until)
                || changed.elapsed() >= LEASE
                || timeout(pause, cancellation.cancelled()).await.is_ok()
            {
                return Ok(Some(entry.replay()));
            }
            pause = (pause * 2).min(Duration::from_millis(500));
        }
    }

    /// Tries to become the one request that runs the body.
    pub(super) async fn claim(&self) -> Claim {
        let claim = self.place.insert(&self.place.running(0)).await;
        if claim == Claim::Won {
            let (holder, result) = oneshot::channel();
            // A task of its own, so that a body that blocks does not look dead.
            tokio::spawn(self.place.clone().hold(result));
            *locked(&self.holder) = Some(holder);
        }
        claim
    }

    /// Records how this request ended, and says whether that is the flow's outcome.
    pub(super) async fn finish(&self, reason: Reason, response: &Response) -> Result<bool, Reason> {
        let holder = locked(&self.holder).take();
        if let Some(holder) = holder {
            let (saving, attempted) = oneshot::channel();
            _ = holder.send((Entry::of(response).encode(), saving));
            _ = attempted.await;
            return Ok(true);
        }
        if reason != Reason::Declined {
            return Ok(false);
        }
        match self.place.insert(&Entry::of(response).encode()).await {
            Claim::Failed => Err(Reason::Store),
            claim => Ok(claim == Claim::Won),
        }
    }
}

impl Place {
    fn running(&self, renewals: u64) -> String {
        let until = self.clock.unix_seconds() + LEASE.as_secs();
        Entry::Running { until, renewals }.encode()
    }

    async fn insert(&self, text: &str) -> Claim {
        let minute = self.clock.unix_seconds() / 60;
        if self.claims.swept.swap(minute, Ordering::Relaxed) != minute {
            let claims = Arc::clone(&self.claims);
            tokio::spawn(async move { claims.store.remove_expired().await });
        }
        match self.claims.store.insert(&self.key, text, self.ttl).await {
            Some(true) => Claim::Won,
            Some(false) => Claim::Lost,
            None => Claim::Failed,
        }
    }

    async fn set(&self, text: &str) -> bool {
        self.claims
            .store
            .set(&self.key, text, self.ttl)
            .await
            .is_some()
    }

    /// Renews the lease until the result comes, and saves that. A run that is dropped lets it lapse.
    async fn hold(self, mut result: oneshot::Receiver<Saving>) {
        let mut renewals = 0;
        let (text, saving) = loop {
            match timeout(RENEWAL, &mut result).await {
                Ok(Ok(result)) => break result,
                Ok(Err(_)) => return,
                Err(_) => renewals += 1,
            }
            self.set(&self.running(renewals)).await;
        };
        let mut saving = Some(saving);
        for _ in 0..SAVE_ATTEMPTS {
            // Only a store that refuses the result between two writes that it takes has no room for it.
            renewals += 1;
            if self.set(&text).await
                || self.set(&self.running(renewals)).await
                    && (self.set(&text).await || self.set(&Entry::NotKept.encode()).await)
            {
                return;
            }
            drop(saving.take());
            sleep(RENEWAL).await;
        }
    }
}
