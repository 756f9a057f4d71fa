//! Keeps a claim alive while its body runs, and saves how that has ended.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, sleep, timeout};

use super::claims::{Slot, StoreDown};
use super::deferred::Deferred;
use super::entry::{self, NOT_KEPT, NOT_RUN};
use crate::call::clock::Clock;
use crate::call::job::Status;

const RENEWAL: Duration = Duration::from_secs(5);
/// Thousands of jobs may be waiting, so they are renewed as seldom as the lease allows.
const JOB_RENEWAL: Duration = Duration::from_secs(10);
/// Outlasts a renewal on a replica whose clock is behind by all that is allowed.
pub(crate) const LEASE: Duration = Duration::from_secs(45);

/// How long a job's progress waits before it is written. A question is written at once.
const PROGRESS_DELAY: Duration = Duration::from_secs(1);

/// A write that ends a run is offered to a store that is down this often, and for this long.
const SAVE_PAUSE: Duration = Duration::from_secs(1);
const SAVE_FOR: Duration = Duration::from_secs(10 * 60);

/// The text that ends a run, and a sender that is dropped after the first attempt to save it.
type Saving = (String, oneshot::Sender<()>);

/// Leads to the task that renews a claim. If this is dropped, the lease lapses.
pub(crate) struct Holder {
    ending: oneshot::Sender<Saving>,
    task: Arc<Deferred>,
}

impl Holder {
    /// Hands over the entry's last text, and waits for the first attempt to save that.
    pub(crate) async fn finish(self, text: String) {
        let (saving, attempted) = oneshot::channel();
        _ = self.ending.send((text, saving));
        self.task.start();
        _ = attempted.await;
    }
}

/// A `running` entry, in the hands of the request that inserts it.
pub(super) struct Running {
    pub(super) slot: Slot,
    pub(super) flow: String,
    pub(super) clock: Arc<Clock>,
    /// Tells this claim from any other, when the answer to its `insert` was lost.
    pub(super) nonce: String,
    pub(super) renewals: u64,
    pub(super) job: Option<watch::Receiver<Status>>,
}

impl Running {
    pub(super) fn text(&mut self) -> String {
        let until = self.clock.unix_seconds() + LEASE.as_secs();
        let status = self.job.as_mut().map(|job| job.borrow_and_update());
        entry::running(
            &self.nonce,
            until,
            self.renewals,
            status.as_deref(),
            &self.flow,
        )
    }

    /// Renews the lease in a task of its own, so that a body that blocks does not look dead.
    pub(super) fn hold(self) -> Holder {
        let (ending, ended) = oneshot::channel();
        let is_job = self.job.is_some();
        let task = self.slot.clone().defer(self.renew_until(ended));
        // A job's question is written at once.
        if is_job {
            task.start();
        }
        Holder { ending, task }
    }

    async fn renew(&mut self) -> Result<(), StoreDown> {
        self.renewals += 1;
        let text = self.text();
        self.slot.set(&text).await
    }

    async fn renew_until(mut self, mut ending: oneshot::Receiver<Saving>) {
        // The number of the question that the store has, or `None` after a failed write.
        let mut written = Some(0);
        let (text, saving) = loop {
            tokio::select! {
                biased;
                ending = &mut ending => match ending {
                    Ok(ending) => break ending,
                    Err(_) => return,
                },
                () = self.renewal_is_due(written) => {}
            }
            let number = self.job.as_ref().map_or(0, |it| it.borrow().open_number());
            written = self.renew().await.ok().map(|()| number);
        };
        let began = Instant::now();
        let mut saved = self.save(&text).await;
        drop(saving);
        while saved.is_err() && began.elapsed() < SAVE_FOR {
            sleep(SAVE_PAUSE).await;
            saved = self.save(&text).await;
        }
    }

    async fn renewal_is_due(&mut self, written: Option<u64>) {
        let Some(job) = &mut self.job else {
            return sleep(RENEWAL).await;
        };
        let Some(written) = written else {
            return sleep(SAVE_PAUSE).await;
        };
        match timeout(JOB_RENEWAL, job.changed()).await {
            Ok(Ok(())) => {
                let has_other_question = |status: &Status| status.open_number() != written;
                _ = timeout(PROGRESS_DELAY, job.wait_for(has_other_question)).await;
            }
            // The job is gone, so its ending is on its way.
            Ok(Err(_)) => sleep(RENEWAL).await,
            Err(_) => {}
        }
    }

    async fn save(&mut self, text: &str) -> Result<(), StoreDown> {
        let saved = self.slot.set(text).await;
        if saved.is_ok() || !entry::holds_result(text) {
            return saved;
        }
        // Only a store that refuses the result between two writes that it takes has no room for it.
        self.renew().await?;
        match self.slot.set(text).await {
            Ok(()) => Ok(()),
            Err(StoreDown) => self.slot.set(NOT_KEPT).await,
        }
    }

    /// The store may have committed `text` without saying so. If it has, says that nothing ran.
    pub(super) async fn withdraw(self, text: String) {
        let began = Instant::now();
        while began.elapsed() < SAVE_FOR {
            sleep(SAVE_PAUSE).await;
            let withdrawn = match self.slot.get().await {
                Ok(Some(found)) if found == text => self.slot.set(NOT_RUN).await,
                found => found.map(drop),
            };
            if withdrawn.is_ok() {
                return;
            }
        }
    }
}
