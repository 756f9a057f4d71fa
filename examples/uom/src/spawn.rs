//! A generic plugin that runs a type's work on tokio, and gives a handle to await or abort it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use elicit_runtime::{Call, ElicitComplete, Handle, elicit};
use tokio::sync::{Mutex, OnceCell};
use tokio::task::{AbortHandle, JoinHandle};

/// Work that keeps a thread busy.
pub trait BlockingWork: ElicitComplete {
    /// What it gives.
    type Output: ElicitComplete + Clone;

    /// Does the work. A thread cannot be stopped from outside, so give `None` once `aborted` is true.
    fn run(self, aborted: impl Fn() -> bool) -> Option<Self::Output>;
}

/// Work that mostly waits.
pub trait AsyncWork: ElicitComplete {
    /// What it gives.
    type Output: ElicitComplete + Clone;

    /// Does the work. An abort drops the future.
    fn run(self) -> impl Future<Output = Self::Output> + Send;
}

/// Starts work of type `W`, which gives an `O`.
pub struct Spawner<W, O>(fn(W, Arc<AtomicBool>) -> JoinHandle<Option<O>>);

/// Work that has been started. It is aborted if its handle expires.
pub struct Task<O> {
    running: Mutex<JoinHandle<Option<O>>>,
    outcome: OnceCell<Result<O, &'static str>>,
    abort: AbortHandle,
    aborted: Arc<AtomicBool>,
}

impl<W: BlockingWork> Spawner<W, W::Output> {
    /// Runs each piece of work on a thread of tokio's blocking pool.
    pub fn blocking() -> Self {
        Self(|work, aborted| {
            tokio::task::spawn_blocking(move || work.run(|| aborted.load(Ordering::Relaxed)))
        })
    }
}

impl<W: AsyncWork> Spawner<W, W::Output> {
    /// Runs each piece of work as a task.
    pub fn asynchronous() -> Self {
        Self(|work, _| tokio::spawn(async { Some(work.run().await) }))
    }
}

#[elicit(plugin = "task")]
impl<W: ElicitComplete, O: ElicitComplete + Clone> Spawner<W, O> {
    /// Start the work, and get a handle to it at once.
    pub async fn spawn(&self, work: W) -> Handle<Task<O>> {
        let aborted = Arc::<AtomicBool>::default();
        let running = self.0(work, Arc::clone(&aborted));
        Handle::new(Task {
            abort: running.abort_handle(),
            running: running.into(),
            outcome: OnceCell::new(),
            aborted,
        })
    }

    /// Wait for the work to end, and give its result. This may be repeated.
    #[elicit(name = "await", read_only)]
    pub async fn join(&self, handle: Handle<Task<O>>, call: &Call) -> Result<O, &'static str> {
        let outcome = handle.outcome.get_or_init(|| async {
            match (&mut *handle.running.lock().await).await {
                Ok(Some(output)) => Ok(output),
                Err(error) if error.is_panic() => Err("The work panicked."),
                _ => Err("The work was aborted."),
            }
        });
        tokio::select! {
            outcome = outcome => outcome.clone(),
            () = call.cancelled() => Err("The wait was cancelled, and the work goes on."),
        }
    }

    /// Stop the work. Gives `false` if it had ended already.
    #[elicit(idempotent)]
    pub async fn abort(&self, handle: Handle<Task<O>>) -> bool {
        let was_running = !handle.abort.is_finished();
        handle.stop();
        was_running
    }
}

impl<O> Task<O> {
    fn stop(&self) {
        self.aborted.store(true, Ordering::Relaxed);
        self.abort.abort();
    }
}

impl<O> Drop for Task<O> {
    fn drop(&mut self) {
        self.stop();
    }
}
