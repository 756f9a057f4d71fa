//! Keeps an async tool that blocks its thread from stalling other calls.
//!
//! One such tool can stop a whole tokio runtime, since the idle workers sleep until the busy one
//! wakes them. Preventing that costs a wake-up for each poll. So it is done until a tool has shown
//! that it does not block. From then on a worker is woken only for a poll that is overdue.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll};
use std::time::Instant;

use tokio::runtime::{Handle, RuntimeFlavor};

use super::loan::{self, Loan, QUICK};

/// This many quick polls in a row earn trust.
const TRUSTED: u32 = 256;

/// How many of a tool's latest polls were quick.
#[derive(Default)]
pub(crate) struct Pace(AtomicU32);

impl Pace {
    /// Drives a call. It must be on a spawned task, since a `LocalSet` cannot give up its thread.
    pub(crate) async fn drive<F: Future>(&self, mut call: Pin<&mut F>) -> F::Output {
        poll_fn(|context| {
            let started = Instant::now();
            let trusted = self.0.load(Relaxed) >= TRUSTED;
            let poll = poll_with_cover(call.as_mut(), context, trusted);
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

/// Polls so that, if this thread blocks, another serves the runtime.
fn poll_with_cover<F: Future>(
    call: Pin<&mut F>,
    context: &mut Context<'_>,
    trusted: bool,
) -> Poll<F::Output> {
    let runtime = Handle::current();
    if runtime.runtime_flavor() != RuntimeFlavor::MultiThread {
        return call.poll(context);
    }
    let Some(_loan) = Loan::take(&runtime, trusted) else {
        // The last worker hands its duties to a new thread. The poll goes back inside the runtime,
        // so that what tokio forbids in async code fails here as it does elsewhere.
        return tokio::task::block_in_place(|| runtime.block_on(async { call.poll(context) }));
    };
    if !(trusted && loan::watch()) {
        // A worker keeps its newest task to itself, and wakes another worker for the one before.
        runtime.spawn(async {});
        runtime.spawn(async {});
    }
    call.poll(context)
}
