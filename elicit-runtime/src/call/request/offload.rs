//! Keeps the reading of a large value off tokio's workers.
//!
//! Checking megabytes against a pattern takes seconds, in which a worker would serve nobody else.
//! A request is read in many places, and its `validate` functions run in between. So the whole future
//! of a request that has brought a large value is polled on a blocking thread, until the tool's body
//! begins. It holds that thread for one poll at a time, and none while it waits.

use std::future::poll_fn;
use std::num::NonZero;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use futures_util::FutureExt;
use tokio::sync::{Notify, Semaphore};
use tracing::{Dispatch, dispatcher};

use super::Request;
use crate::call::ask::Replies;
use crate::call::response::Response;
use crate::form::Reply;
use crate::value::json::Size;

/// A request up to this size is read where it is, and pays for no thread.
const SMALL_BYTES: usize = 16 << 10;

/// Whether a request has a large value yet to read.
#[derive(Default)]
pub(crate) struct Offload(AtomicBool);

/// Bounds how many large values a server reads at once, and so the threads and the memory for them.
pub(crate) struct Readers(Arc<Semaphore>);

impl Readers {
    pub(crate) fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self(Arc::new(Semaphore::new(cores)))
    }
}

impl Offload {
    /// Sends the request back to the workers, from its next poll on.
    pub(crate) fn end(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    fn is_on(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Request {
    /// Goes on off the workers, if the arguments, the state and the replies are large together.
    pub(crate) async fn offload_if_large(&self, state_bytes: usize, replies: &Replies) {
        let mut size = Size::up_to(SMALL_BYTES.saturating_sub(state_bytes));
        size.add_object(&self.sent.object);
        for answers in replies.values().filter_map(Reply::answers) {
            size.add_object(answers);
        }
        if state_bytes > SMALL_BYTES || size.is_past_limit() {
            self.offload.0.store(true, Ordering::Relaxed);
            // This ends the current poll, and `drive` makes the next one elsewhere.
            tokio::task::yield_now().await;
        }
    }

    /// Polls the request's `rounds` to their end, each time where [`Offload`] says.
    pub(super) async fn drive<F>(self: Arc<Self>, mut rounds: Pin<Box<F>>) -> Response
    where
        F: Future<Output = Response> + Send + 'static,
    {
        loop {
            let on_worker = poll_fn(|context| {
                if self.offload.is_on() {
                    Poll::Ready(None)
                } else {
                    rounds.as_mut().poll(context).map(Some)
                }
            });
            if let Some(response) = on_worker.await {
                return response;
            }
            // Boxed, so that the future of every other call stays small.
            rounds = match Box::pin(self.runtime.readers.poll_once(rounds)).await {
                Polled::Ready(response) => return response,
                Polled::Woken(rounds) => rounds,
            };
        }
    }
}

enum Polled<F> {
    Ready(Response),
    /// It was pending, and is now worth another poll.
    Woken(F),
}

impl Readers {
    async fn poll_once<F>(&self, mut rounds: F) -> Polled<F>
    where
        F: Future<Output = Response> + Unpin + Send + 'static,
    {
        let permit = Arc::clone(&self.0).acquire_owned().await;
        // The task's own waker will not do: its wakes are used up by the wait for the thread.
        let signal = Arc::new(WakeSignal::default());
        let waker = Waker::from(Arc::clone(&signal));
        let subscriber = dispatcher::get_default(Dispatch::clone);
        let thread = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            let _subscriber = dispatcher::set_default(&subscriber);
            let poll = rounds.poll_unpin(&mut Context::from_waker(&waker));
            (rounds, poll)
        });
        match thread.await {
            Ok((_, Poll::Ready(response))) => Polled::Ready(response),
            Ok((rounds, Poll::Pending)) => {
                signal.0.notified().await;
                Polled::Woken(rounds)
            }
            Err(_) => Polled::Ready(Response::panicked()),
        }
    }
}

/// A waker that remembers a wake until somebody waits for it.
#[derive(Default)]
struct WakeSignal(Notify);

impl Wake for WakeSignal {
    fn wake(self: Arc<Self>) {
        self.0.notify_one();
    }
}
