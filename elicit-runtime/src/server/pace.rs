//! Keeps an async tool that blocks its thread from stalling other calls.
//!
//! One such tool can stop a whole tokio runtime, since the idle workers sleep until the busy one
//! wakes them. Preventing that costs a wake-up for each poll. So it is done until a tool has shown
//! that it does not block, and again whenever it does.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use tokio::runtime::{Handle, RuntimeFlavor};

/// A poll that takes longer has blocked.
const QUICK: Duration = Duration::from_millis(20);

/// This many quick polls in a row earn trust.
const TRUSTED: u32 = 256;

/// How many of a tool's latest polls were quick.
#[derive(Default)]
pub(super) struct Pace(AtomicU32);

impl Pace {
    /// Drives a call. It must be on a spawned task, since a `LocalSet` cannot give up its thread.
    pub(super) async fn drive<F: Future>(&self, mut call: Pin<&mut F>) -> F::Output {
        poll_fn(|context| {
            let started = Instant::now();
            let trusted = self.0.load(Relaxed) >= TRUSTED;
            let poll = if trusted {
                call.as_mut().poll(context)
            } else {
                poll_warily(call.as_mut(), context)
            };
            if started.elapsed() > QUICK {
                self.0.store(0, Relaxed);
            } else if !trusted {
                self.0.fetch_add(1, Relaxed);
            }
            poll
        })
        .await
    }
}

/// Polls while some other thread is sure to serve the runtime.
fn poll_warily<F: Future>(call: Pin<&mut F>, context: &mut Context<'_>) -> Poll<F::Output> {
    let runtime = Handle::current();
    if runtime.runtime_flavor() != RuntimeFlavor::MultiThread {
        return call.poll(context);
    }
    if let Some(_loan) = Loan::take(runtime.metrics().num_workers() - 1) {
        // A worker keeps its newest task to itself, and wakes another worker for the one before.
        runtime.spawn(async {});
        runtime.spawn(async {});
        return call.poll(context);
    }
    // The last worker hands its duties to a new thread. The poll goes back inside the runtime, so
    // that what tokio forbids in async code fails here as it does elsewhere.
    tokio::task::block_in_place(|| runtime.block_on(async { call.poll(context) }))
}

/// A worker that is lent to a poll which may block.
struct Loan;

static LOANS: AtomicUsize = AtomicUsize::new(0);

impl Loan {
    fn take(most: usize) -> Option<Self> {
        let one_more = |loans| (loans < most).then_some(loans + 1);
        LOANS.fetch_update(Relaxed, Relaxed, one_more).ok()?;
        Some(Self)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        LOANS.fetch_sub(1, Relaxed);
    }
}
