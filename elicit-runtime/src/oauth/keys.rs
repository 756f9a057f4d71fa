//! Caches the issuer's keys, and decides when to fetch them again.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use super::jwt::Key;
use super::url::Url;
use super::{ISSUER_WAIT, issuer};
use crate::lock::locked;

/// After this long the keys are fetched again, so that a withdrawn one stops working.
const MAX_AGE: Duration = Duration::from_secs(300);

/// Anyone can send an unknown key id, so the issuer is asked once in this time, after a burst.
const INTERVAL: Duration = Duration::from_secs(5);
const BURST: u32 = 3;

pub(super) struct KeyCache {
    issuer: Url,
    latest: Mutex<Arc<Fetched>>,
    /// Held during a fetch. It has the time at which a whole burst is allowed again.
    fetching: Arc<tokio::sync::Mutex<Instant>>,
}

/// What is known after an attempt to fetch.
#[derive(Default)]
pub(super) struct Fetched {
    /// From the last attempt that succeeded.
    pub(super) keys: Vec<Key>,
    pub(super) failure: Option<String>,
    at: Option<Instant>,
}

impl KeyCache {
    pub(super) fn new(issuer: Url) -> Self {
        Self {
            issuer,
            latest: Mutex::default(),
            fetching: Arc::new(Instant::now().into()),
        }
    }

    pub(super) fn cached(&self) -> Arc<Fetched> {
        Arc::clone(&locked(&self.latest))
    }

    /// Fetches the keys if they are old. Only one request waits for that: the others go on with these.
    pub(super) async fn revalidated(self: &Arc<Self>, seen: &Arc<Fetched>) -> Option<Arc<Fetched>> {
        seen.at.filter(|at| at.elapsed() > MAX_AGE)?;
        let turn = Arc::clone(&self.fetching).try_lock_owned().ok()?;
        Some(self.fetch(turn, seen).await)
    }

    /// Something newer than `seen`, if the rate allows it. Requests that arrive together share a fetch.
    pub(super) async fn refreshed(self: &Arc<Self>, seen: &Arc<Fetched>) -> Arc<Fetched> {
        let turn = Arc::clone(&self.fetching).lock_owned().await;
        self.fetch(turn, seen).await
    }

    async fn fetch(
        self: &Arc<Self>,
        mut rested: OwnedMutexGuard<Instant>,
        seen: &Arc<Fetched>,
    ) -> Arc<Fetched> {
        let now = Instant::now();
        let next = (*rested).max(now) + INTERVAL;
        if Arc::ptr_eq(seen, &self.cached()) && next <= now + INTERVAL * BURST {
            *rested = next;
            let cache = Arc::clone(self);
            // The thread stores what it finds, so a client that leaves cannot waste the fetch.
            let fetch = move || {
                let _turn = rested;
                let fetched = cache.attempt(now);
                *locked(&cache.latest) = Arc::new(fetched);
            };
            _ = tokio::task::spawn_blocking(fetch).await;
        }
        self.cached()
    }

    fn attempt(&self, now: Instant) -> Fetched {
        let deadline = std::time::Instant::now() + ISSUER_WAIT;
        let (keys, failure) = match issuer::fetch_keys(&self.issuer, deadline) {
            Ok(jwks) => (jwks.into_iter().filter_map(Key::read).collect(), None),
            Err(cause) => {
                tracing::warn!(target: "elicit", cause, "cannot fetch the issuer's keys");
                (self.cached().keys.clone(), Some(cause))
            }
        };
        Fetched {
            keys,
            failure,
            at: Some(now),
        }
    }
}
