//! Polls a connection again at once when it has woken itself.
//!
//! hyper does that for each request with a body. tokio takes it for a task that wants to yield, and
//! wakes a second worker to steal it. Polling in place saves that wake.

use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};
use std::task::{Context, Poll, Wake, Waker};

/// After this many polls in a row, other tasks get their turn.
const MOST_POLLS: usize = 4;

const IDLE: u8 = 0;
const POLLING: u8 = 1;
const WOKEN: u8 = 2;

/// Passes a wake on to the task, unless that is being polled.
struct Relay {
    task: Waker,
    state: AtomicU8,
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if self.state.fetch_or(WOKEN, Ordering::SeqCst) & POLLING == 0 {
            self.task.wake_by_ref();
        }
    }
}

/// Runs `work` as the whole of a new task, whose waker therefore never changes.
pub(super) fn spawn(work: impl Future<Output = ()> + Send + 'static) {
    let mut work = Box::pin(work);
    tokio::spawn(async move {
        let relay = Arc::new(Relay {
            task: poll_fn(|context| Poll::Ready(context.waker().clone())).await,
            state: AtomicU8::new(IDLE),
        });
        let waker = Waker::from(Arc::clone(&relay));
        let polling = poll_fn(|_| {
            for _ in 0..MOST_POLLS {
                relay.state.store(POLLING, Ordering::SeqCst);
                let poll = work.as_mut().poll(&mut Context::from_waker(&waker));
                let was_woken = relay.state.swap(IDLE, Ordering::SeqCst) & WOKEN != 0;
                if poll.is_ready() || !was_woken {
                    return poll;
                }
            }
            relay.task.wake_by_ref();
            Poll::Pending
        });
        polling.await;
    });
}
