//! Serves one client on the process's standard streams.

mod lines;
mod output;
mod streams;

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;

use self::lines::Lines;
use super::shutdown::{LINGER, Shutdown};
use crate::error::Error;
use crate::server::builder::Server;
use crate::server::catalog::Tools;

impl Server {
    /// Serves the client on stdin and stdout, until it closes stdin or sends SIGTERM or Ctrl-C.
    ///
    /// Running tools then get [`Limits::shutdown_wait`](crate::Limits::shutdown_wait) to end.
    ///
    /// On Unix the two streams belong to the protocol from here on. Whatever else the process
    /// prints goes to stderr, and a tool or its child process finds stdin empty.
    ///
    /// # Errors
    ///
    /// Every start-up problem, a client that breaks the protocol before its first request, and a
    /// second signal during the shutdown.
    pub async fn serve_stdio(mut self) -> Result<(), Error> {
        self.settings.ignores_scopes = true;
        self.is_one_process = true;
        let signal = self.take_signal();
        let tools = self.build()?.with_own_threads();
        let (input, output) = streams::take().map_err(|error| {
            Error::new(format_args!("stdin or stdout is not available: {error}"))
        })?;
        let shutdown = Arc::<Shutdown>::default();
        let serving = serve(tools, input, output, Arc::clone(&shutdown));
        shutdown.supervise(signal, serving).await
    }
}

/// Serves one client, with one JSON message on each line, until its input ends.
pub(crate) async fn serve_stream<R, W>(tools: Tools, input: R, output: W) -> Result<(), Error>
where
    R: AsyncRead + Send + Unpin + 'static,
    W: AsyncWrite + Send + Unpin + 'static,
{
    serve(tools, Box::new(input), Box::new(output), Arc::default()).await
}

async fn serve(
    tools: Tools,
    input: streams::Reader,
    output: streams::Writer,
    shutdown: Arc<Shutdown>,
) -> Result<(), Error> {
    let runtime = Arc::clone(&tools.runtime);
    let stop = CancellationToken::new();
    let transport = Lines::new(input, output, &tools, Arc::clone(&shutdown));
    let serving = async {
        match tools.serve_with_ct(transport, stop.clone()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(Error::new),
            Err(ServerInitializeError::Cancelled) => Ok(()),
            Err(error) => Err(Error::new(error)),
        }
    };
    // rmcp would give the calls five seconds from the end of the input, so it is not told of that.
    let stopping = async {
        shutdown.drained(&runtime).await;
        stop.cancel();
        tokio::time::sleep(LINGER).await;
    };
    tokio::select! {
        result = serving => result,
        () = stopping => Ok(()),
    }
}
