//! Holds a task back for a moment, so that work which is over by then needs none.
//!
//! Most bodies end long before their claim needs a renewal. A task for each would make tokio wake a
//! second worker for every approval. One task starts all that were deferred in the same second.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::sleep;

use crate::lock::locked;

const LONGEST_DELAY: Duration = Duration::from_secs(1);

/// A task that starts within a second. If this is dropped before, it never does.
pub(super) struct Deferred(Mutex<Option<BoxFuture<'static, ()>>>);

impl Deferred {
    /// Does here as much as needs no waiting, and leaves the rest to a task.
    pub(super) fn start(&self) {
        let Some(mut work) = locked(&self.0).take() else {
            return;
        };
        // A panic ends only this work, as it would in a task.
        let first_poll = AssertUnwindSafe(&mut work).catch_unwind().now_or_never();
        if first_poll.is_none() {
            tokio::spawn(work);
        }
    }
}

/// Leads to the task that will start the current second's batch.
#[derive(Default)]
pub(super) struct Starter(Mutex<Option<UnboundedSender<Weak<Deferred>>>>);

impl Starter {
    pub(super) fn defer(&self, work: BoxFuture<'static, ()>) -> Arc<Deferred> {
        let deferred = Arc::new(Deferred(Mutex::new(Some(work))));
        let mut current = locked(&self.0);
        if let Some(batch) = &*current
            && batch.send(Arc::downgrade(&deferred)).is_ok()
        {
            return deferred;
        }
        let (batch, receiver) = unbounded_channel();
        _ = batch.send(Arc::downgrade(&deferred));
        *current = Some(batch);
        tokio::spawn(start_later(receiver));
        deferred
    }
}

async fn start_later(mut batch: UnboundedReceiver<Weak<Deferred>>) {
    sleep(LONGEST_DELAY).await;
    batch.close();
    while let Some(deferred) = batch.recv().await {
        if let Some(deferred) = deferred.upgrade() {
            deferred.start();
        }
    }
}
