//! The life of a flow in the store, which lets its body run once on all replicas together.
//!
//! A flow is one first call and all that follows from it. It has at most one entry:
//!
//! | From | To | When | By |
//! |---|---|---|---|
//! | no entry | `dismissed` | a no or a cancel is read | `insert` |
//! | no entry | `running` | nothing else stands before the body | `insert` |
//! | `dismissed` | `dismissed` | the policy has given its own words | `set` |
//! | `running` | `running` | every few seconds, to show that the process lives, and when a [job](super::job) has news | `set` |
//! | `running` | `ran`, `not_kept` | the body has ended | `set` |
//! | `running` | `not_run` | the request gave up before the body | `set` |
//!
//! Three rules make that safe, and every write of a flow's entry is in this file or in `holder`.
//!
//! 1. `insert` is atomic, only the request that inserted a claim sets it, and nothing deletes an entry.
//! 2. A request hands out new state only after it has signed it and then found no entry. So every
//!    state is older than its flow's entry, and the entry outlives them all.
//! 3. What a store says counts only if [`Flow::coverage`] holds afterwards, since the store may have
//!    been emptied, and a slow request may have outlived the entry.

mod claims;
mod deferred;
pub(crate) mod entry;
mod holder;
mod memory;
mod remembered;
pub(crate) mod store;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

pub(crate) use claims::{Claims, Slot, StoreDown};
pub(super) use entry::Entry;
pub(super) use holder::{Holder, LEASE};
pub use memory::MemoryStore;
pub(crate) use remembered::RememberedYes;
pub use store::{Store, StoreError};

use self::entry::NOT_RUN;
use self::holder::Running;
use super::continuation::{Opened, StoreTerms, random_id};
use super::decision::{Claim, Dismissal, SKEW};
use super::event::Reason;
use super::job::{self, Job, Status};
use super::request::{Attempt, Request};
use super::response::{Explanation, Response};
use super::runtime::Runtime;
use super::tool::Tool;
use crate::lock::locked;

/// How long the entry of a card's flow, a task or a `once` tool's flow is kept.
pub(crate) const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Whether the store would hold the flow's entry, had one ever been made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    Whole,
    /// The state is so old that an entry may have expired.
    TooOld,
    /// The flow began under another store, under this one before it was emptied, or under none.
    OtherStore,
}

/// One flow, as one request sees it.
pub(crate) struct Flow {
    slot: Slot,
    /// The id, which is the secret that the entry's contents are encrypted under.
    id: String,
    terms: Option<StoreTerms>,
    /// The lifetime of the request's state, in seconds since 1970.
    issued: u64,
    expires: u64,
    runtime: Arc<Runtime>,
    tool: Arc<Tool>,
    cancellation: CancellationToken,
    /// Present once this request has claimed the flow.
    holder: Mutex<Option<Holder>>,
    /// Whether a job has taken the claim over, and will save the ending.
    is_handed_over: AtomicBool,
}

impl Flow {
    /// `None` if the request resumes no flow, its tool may run twice, or this replica has no store.
    pub(crate) fn new(request: &Request, opened: &Opened) -> Option<Self> {
        let id = opened.contents.flow.clone()?;
        let terms = opened.contents.store.clone();
        let (claims, kept) = match &terms {
            // The replica that asked has promised one run, even if this one allows replay.
            Some(terms) => (request.settings().claims.as_ref()?, terms.kept),
            None => (request.claims()?, DAY.as_secs()),
        };
        let ttl = Duration::from_secs(kept + SKEW);
        let Request { tool, caller, .. } = request;
        Some(Self {
            slot: Slot::new(claims, request.settings(), tool, caller, &id, ttl),
            id,
            terms,
            issued: opened.issued,
            expires: opened.expires,
            runtime: Arc::clone(&request.runtime),
            tool: Arc::clone(tool),
            cancellation: request.cancellation.clone(),
            holder: Mutex::default(),
            is_handed_over: AtomicBool::new(false),
        })
    }

    pub(super) fn id(&self) -> &str {
        &self.id
    }

    /// Gives the claim that this request has won to a job.
    pub(super) fn hand_over(&self) -> Option<Holder> {
        self.is_handed_over.store(true, Ordering::Relaxed);
        locked(&self.holder).take()
    }

    /// Makes the request's `attempt` and stores what came of it, unless another request ends the
    /// flow, before it or meanwhile. A no that has been `heard` is stored ahead of the attempt.
    pub(crate) async fn serve(
        &self,
        heard: Option<(Dismissal, Explanation)>,
        attempt: impl Future<Output = Attempt>,
    ) -> Result<Attempt, StoreDown> {
        if let Some(ending) = self.ending().await? {
            return Ok(ending);
        }
        let has_dismissed = match heard {
            Some((dismissal, explanation)) => {
                let text = entry::dismissed(dismissal, &explanation, &self.id);
                self.slot.insert(&text).await?
            }
            None => false,
        };
        let attempt = attempt.await;
        if self.is_handed_over.load(Ordering::Relaxed) {
            return Ok(attempt);
        }

        let holder = locked(&self.holder).take();
        let is_the_ending = match (&attempt, holder) {
            (Attempt::Ended(_, response), Some(holder)) => {
                holder.finish(entry::ran(response, &self.id)).await;
                true
            }
            (_, Some(holder)) => {
                holder.finish(NOT_RUN.to_owned()).await;
                true
            }
            (Attempt::Dismissed(dismissal, explanation), None) => {
                let text = entry::dismissed(*dismissal, explanation, &self.id);
                if has_dismissed && explanation.words.is_some() {
                    // Without them the no still stands, in the runtime's words.
                    _ = self.slot.set(&text).await;
                }
                has_dismissed || self.slot.insert(&text).await?
            }
            (Attempt::Refused(refusal), None) if refusal.reason == Reason::Store => {
                return Err(StoreDown);
            }
            (Attempt::Asked(..) | Attempt::Refused(_) | Attempt::Ended(..), None) => false,
        };
        if is_the_ending {
            return Ok(attempt);
        }
        match (self.ending().await?, attempt) {
            (Some(ending), _) => Ok(ending),
            // The store has neither taken the no, nor shown what was there before it.
            (None, Attempt::Dismissed(..)) => Err(StoreDown),
            (None, attempt) => Ok(attempt),
        }
    }

    /// Tries to become the one request that runs the body. A `job`'s status goes into the entry.
    pub(super) async fn claim(&self, job: Option<watch::Receiver<Status>>) -> Claim {
        if self.terms.is_none() {
            return Claim::OtherStore;
        }
        let Ok(nonce) = random_id() else {
            return Claim::Failed;
        };
        let mut running = Running {
            slot: self.slot.clone(),
            flow: self.id.clone(),
            clock: Arc::clone(&self.runtime.clock),
            nonce,
            renewals: 0,
            job,
        };
        let text = running.text();
        match self.slot.insert_unique(&text).await {
            Ok(true) => {}
            Ok(false) => return Claim::Lost,
            Err(StoreDown) => {
                self.slot.defer(running.withdraw(text)).start();
                return Claim::Failed;
            }
        }
        *locked(&self.holder) = Some(running.hold());

        match claims::patiently(|| self.coverage()).await {
            Ok(Coverage::Whole) if self.runtime.clock.unix_seconds() < self.expires => Claim::Won,
            Ok(Coverage::Whole | Coverage::TooOld) => Claim::Late,
            Ok(Coverage::OtherStore) => Claim::OtherStore,
            Err(StoreDown) => Claim::Failed,
        }
    }

    /// Reads the store's id afresh, and then the time. What the store said before counts only
    /// if this gives [`Coverage::Whole`].
    pub(crate) async fn coverage(&self) -> Result<Coverage, StoreDown> {
        let Some(terms) = &self.terms else {
            return Ok(Coverage::OtherStore);
        };
        if self.slot.store_id().await? != terms.id {
            Ok(Coverage::OtherStore)
        } else if self.runtime.clock.unix_seconds() >= self.issued.saturating_add(terms.kept) {
            Ok(Coverage::TooOld)
        } else {
            Ok(Coverage::Whole)
        }
    }

    pub(super) async fn has_entry(&self) -> Result<bool, StoreDown> {
        Ok(self.slot.get().await?.is_some())
    }

    /// Whether this is the first request that offers to tell the model how the flow ended. That is
    /// kept in a second entry, which is inserted and never set. `None` if the flow has not ended.
    pub(super) async fn is_first_report(&self) -> Result<Option<bool>, StoreDown> {
        if !self.has_entry().await? {
            return Ok(None);
        }
        let nonce = random_id().map_err(|_| StoreDown)?;
        // It outlives the flow's own entry, which may be written again after it.
        let report = self.slot.beside("report", self.slot.ttl * 2);
        report.insert_unique(&nonce).await.map(Some)
    }

    /// How another request has ended the flow, if one has. Waits for a body that is running, unless that is a job.
    async fn ending(&self) -> Result<Option<Attempt>, StoreDown> {
        let mut last = String::new();
        let mut changed = Instant::now();
        let mut pause = Duration::from_millis(20);
        while let Some(text) = self.slot.get().await? {
            let until = match Entry::decode(&text, &self.id) {
                Entry::Ended(ending) => return Ok(Some(ending)),
                Entry::Running { until, job: None } => until,
                Entry::Running {
                    job: Some(status), ..
                }
                | Entry::JobEnded(status) => {
                    let job = Job::at(&self.runtime, &self.tool, &self.id, self.slot.clone());
                    let running = Response::Running(Box::new(job::Running { job, status }));
                    return Ok(Some(Attempt::Ended(Reason::Replayed, running)));
                }
            };
            if text != last {
                last = text;
                changed = Instant::now();
            }
            // The second test needs no agreement between the replicas' clocks.
            let is_dead = self.runtime.clock.unix_seconds() >= until || changed.elapsed() >= LEASE;
            if is_dead || timeout(pause, self.cancellation.cancelled()).await.is_ok() {
                return Ok(Some(entry::unknown()));
            }
            pause = (pause * 2).min(Duration::from_millis(500));
        }
        Ok(None)
    }
}
