//! Stops a transport: it admits nothing more, withdraws its questions, and waits for its calls.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, select};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::call::runtime::Runtime;
use crate::error::Error;
use crate::server::builder::Server;
use crate::server::protocol::capability::ClientFacts;
use crate::server::protocol::live::{ReplyPath, ReturnChannel};

/// How long the last answers may take to go out, to a client that may have stopped reading.
pub(super) const LINGER: Duration = Duration::from_secs(2);

/// What starts a shutdown. In a mutex only so that the settings around it can be shared.
#[derive(Default)]
pub(crate) struct Trigger(Mutex<Option<BoxFuture<'static, ()>>>);

/// A shutdown waits until each of these has been dropped.
pub(super) type InProgress = watch::Receiver<()>;

#[derive(Default)]
pub(super) struct Shutdown {
    /// Cancelled when the shutdown begins.
    pub(super) stopping: CancellationToken,
    /// Cancelled when the calls that are still running have had their time.
    pub(super) overdue: CancellationToken,
    requests: watch::Sender<()>,
}

impl Server {
    /// Shuts the server down when `signal` completes, and not on Ctrl-C or SIGTERM. Of several
    /// signals, the first to complete does.
    ///
    /// New requests are then refused, live questions are withdrawn, and running tools get
    /// [`Limits::shutdown_wait`](crate::Limits::shutdown_wait) to end. Each call is answered.
    ///
    /// ```
    /// let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    /// let server = elicit_runtime::Server::new("projects").shutdown_on(async { _ = stopped.await });
    /// ```
    pub fn shutdown_on(mut self, signal: impl Future<Output = ()> + Send + 'static) -> Self {
        let signal = match self.take_signal() {
            Some(earlier) => select(earlier, signal.boxed()).map(drop).boxed(),
            None => signal.boxed(),
        };
        self.protocol.trigger = Trigger(Mutex::new(Some(signal)));
        self
    }

    /// The author's own signal, if there is one.
    pub(super) fn take_signal(&mut self) -> Option<BoxFuture<'static, ()>> {
        self.protocol.trigger.0.get_mut().ok()?.take()
    }
}

impl Shutdown {
    /// The shutdown of a whole server, which its jobs hear of too.
    pub(super) fn of(runtime: &Runtime) -> Self {
        Self {
            stopping: runtime.jobs.stopping.clone(),
            overdue: runtime.jobs.overdue.clone(),
            ..Self::default()
        }
    }

    /// Gives `None` if the shutdown has begun.
    pub(super) fn enter(&self) -> Option<InProgress> {
        // Counted before the look at `stopping`, so that a shutdown either refuses it or waits for it.
        let in_progress = self.requests.subscribe();
        if self.stopping.is_cancelled() {
            return None;
        }
        Some(in_progress)
    }

    /// A channel that is told of this shutdown, and holds it up for as long as it lasts.
    pub(super) fn channel(&self, replies: ReplyPath, in_progress: &InProgress) -> ReturnChannel {
        ReturnChannel {
            replies,
            stream: None,
            envelope: None,
            lost: self.stopping.clone(),
            overdue: self.overdue.clone(),
            held: Some(Arc::new(in_progress.clone())),
            permit: None,
            client: ClientFacts::default(),
        }
    }

    /// Drives `serving` to its end, which `signal` or else the system's signals bring about.
    pub(super) async fn supervise(
        &self,
        signal: Option<BoxFuture<'static, ()>>,
        serving: impl Future<Output = ()>,
    ) -> Result<(), Error> {
        let signals = async {
            let (first, second) = match signal {
                Some(signal) => (signal, std::future::pending().boxed()),
                None => (terminated().boxed(), terminated().boxed()),
            };
            first.await;
            self.stopping.cancel();
            second.await;
        };
        tokio::select! {
            // The handlers are then installed before the first request is served.
            biased;
            () = signals => Err(Error::new("a second signal ended the shutdown, and tools may have been cut short")),
            () = serving => Ok(()),
        }
    }

    /// Waits until the shutdown has begun, every request has ended and every result is in the store,
    /// or until those have been given up.
    pub(super) async fn drained(&self, runtime: &Runtime) {
        self.stopping.cancelled().await;
        let ended = async || {
            self.requests.closed().await;
            runtime.saved().await;
        };
        let wait = runtime.settings.limits.shutdown_wait;
        if timeout(wait, ended()).await.is_err() {
            self.overdue.cancel();
            _ = timeout(LINGER, ended()).await;
        }
    }
}

/// Waits for the next Ctrl-C or SIGTERM.
async fn terminated() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        return tokio::select! {
            _ = terminate.recv() => {}
            Ok(()) = tokio::signal::ctrl_c() => {}
        };
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
