//! Knows the jobs of this process, and wakes each when an answer or a cancel has come for it.
//!
//! A thousand waiting jobs must not each poll the store. So the process has one entry there, its
//! *bell*, which another replica sets after it has left something for one of them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::LocalJob;
use crate::call::continuation::random_id;
use crate::call::flow::{Slot, StoreDown};
use crate::lock::locked;

/// How often the bell is read, while the process has a job.
const LISTEN_EVERY: Duration = Duration::from_millis(200);

/// A ring may have overwritten another. So after one, all jobs look, but no more often than this.
const WAKE_ALL_EVERY: Duration = Duration::from_secs(1);

const BELL_TTL: Duration = Duration::from_secs(60 * 60);

#[derive(Default)]
pub(crate) struct Jobs {
    table: Arc<Mutex<Table>>,
    /// Cancelled when the server begins to shut down, which withdraws every open question.
    pub(crate) stopping: CancellationToken,
    /// Cancelled when the shutdown will wait no longer.
    pub(crate) overdue: CancellationToken,
}

#[derive(Default)]
struct Table {
    /// By the key of the flow's entry.
    jobs: HashMap<String, Arc<LocalJob>>,
    is_listening: bool,
}

impl Jobs {
    pub(super) fn get(&self, key: &str) -> Option<Arc<LocalJob>> {
        locked(&self.table).jobs.get(key).cloned()
    }

    pub(super) fn add(&self, slot: &Slot, process: &str, job: Arc<LocalJob>) {
        let mut table = locked(&self.table);
        table.jobs.insert(slot.key.clone(), job);
        if !table.is_listening {
            table.is_listening = true;
            let bell = slot.bell_of(process, BELL_TTL);
            tokio::spawn(listen(Arc::clone(&self.table), bell));
        }
    }

    pub(super) fn remove(&self, slot: &Slot) {
        locked(&self.table).jobs.remove(&slot.key);
    }

    /// Has the job at `slot`, which runs in `process`, look for an answer or a cancel.
    pub(super) async fn ring(&self, slot: &Slot, process: &str) -> Result<(), StoreDown> {
        if let Some(job) = self.get(&slot.key) {
            job.wake();
            return Ok(());
        }
        let nonce = random_id().map_err(|_| StoreDown)?;
        let text = format!("{} {nonce}", slot.key);
        slot.bell_of(process, BELL_TTL).set(&text).await
    }
}

async fn listen(table: Arc<Mutex<Table>>, bell: Slot) {
    let mut last = None;
    let mut may_have_missed = false;
    let mut woke_all = Instant::now();
    loop {
        sleep(LISTEN_EVERY).await;
        let rung = bell.get().await;
        let mut table = locked(&table);
        if table.jobs.is_empty() {
            table.is_listening = false;
            return;
        }
        if let Ok(Some(text)) = rung
            && last.as_ref() != Some(&text)
        {
            let key = text.split(' ').next().unwrap_or_default();
            if let Some(job) = table.jobs.get(key) {
                job.wake();
            }
            last = Some(text);
            may_have_missed = true;
        }
        if may_have_missed && woke_all.elapsed() >= WAKE_ALL_EVERY {
            table.jobs.values().for_each(|job| job.wake());
            may_have_missed = false;
            woke_all = Instant::now();
        }
    }
}
