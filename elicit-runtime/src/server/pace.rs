//! Keeps an async tool that blocks its thread from stalling other calls.
//!
//! One such tool can stop a whole tokio runtime, since its worker may be the one that watches for
//! input. Handing the worker's duties to another thread prevents that, but costs a wake-up for each
//! poll. So it is done until a tool has shown that it does not block, and again whenever it does.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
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
                poll_aside(call.as_mut(), context)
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

fn poll_aside<F: Future>(call: Pin<&mut F>, context: &mut Context<'_>) -> Poll<F::Output> {
    let runtime = Handle::current();
    if runtime.runtime_flavor() != RuntimeFlavor::MultiThread {
        return call.poll(context);
    }
    // Back inside the runtime, so that what tokio forbids in async code fails from the first call on.
    tokio::task::block_in_place(|| runtime.block_on(async { call.poll(context) }))
}
