//! Tracks the workers that are lent to tools, and wakes another when one is not given back in time.

use std::sync::{LazyLock, Mutex};
use std::thread::{self, JoinHandle, ThreadId};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;

use crate::lock::locked;

/// A poll that takes longer has blocked.
pub(crate) const QUICK: Duration = Duration::from_millis(20);

static LENT: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

struct Worker {
    thread: ThreadId,
    runtime: Handle,
    since: Instant,
}

impl Worker {
    fn is_overdue(&self) -> bool {
        self.since.elapsed() > QUICK
    }
}

/// The current thread, for as long as it is lent to a poll that may block.
pub(crate) struct Loan(ThreadId);

impl Loan {
    /// A runtime's last worker is lent only to a trusted tool, and only while no other is overdue.
    pub(crate) fn take(runtime: &Handle, trusted: bool) -> Option<Self> {
        let worker = Worker {
            thread: thread::current().id(),
            runtime: runtime.clone(),
            since: Instant::now(),
        };
        let mut lent = locked(&LENT);
        let is_last = lent.len() + 1 >= runtime.metrics().num_workers();
        if is_last && (!trusted || lent.iter().any(Worker::is_overdue)) {
            return None;
        }
        let loan = Self(worker.thread);
        lent.push(worker);
        Some(loan)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let mut lent = locked(&LENT);
        if let Some(latest) = lent.iter().rposition(|worker| worker.thread == self.0) {
            lent.remove(latest);
        }
    }
}

/// Has the loans watched until they have all ended. False if the system has no thread to spare.
pub(crate) fn watch() -> bool {
    static WATCHER: LazyLock<Option<JoinHandle<()>>> = LazyLock::new(|| {
        let watcher = thread::Builder::new().name("elicit-watcher".to_owned());
        watcher.spawn(keep_watch).ok()
    });
    WATCHER
        .as_ref()
        .inspect(|watcher| watcher.thread().unpark())
        .is_some()
}

fn keep_watch() {
    loop {
        thread::sleep(QUICK);
        let lent = locked(&LENT);
        for worker in lent.iter().filter(|worker| worker.is_overdue()) {
            // A task that comes from outside the runtime wakes an idle worker.
            worker.runtime.spawn(async {});
        }
        if lent.is_empty() {
            drop(lent);
            thread::park();
        }
    }
}
