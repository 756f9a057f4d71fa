//! Serves one client on the process's standard streams.

mod lines;

use std::io;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio::io::{AsyncRead, AsyncWrite};

use self::lines::Lines;
use crate::error::Error;
use crate::server::builder::Server;
use crate::server::catalog::Tools;

impl Server {
    /// Serves the client on stdin and stdout, until it closes stdin.
    ///
    /// On Unix, whatever else the process prints from here on goes to stderr, where it cannot
    /// corrupt the protocol.
    ///
    /// # Errors
    ///
    /// Every start-up problem, or a client that breaks the protocol before its first request.
    pub async fn serve_stdio(self) -> Result<(), Error> {
        let tools = self.build()?;
        let (input, _) = rmcp::transport::io::stdio_pipes();
        let output = take_stdout()
            .map_err(|error| Error::new(format_args!("stdout is not available: {error}")))?;
        serve_stream(tools, input, output).await
    }
}

/// Serves one client, with one JSON message on each line.
pub(crate) async fn serve_stream<R, W>(tools: Tools, input: R, output: W) -> Result<(), Error>
where
    R: AsyncRead + Send + Unpin + 'static,
    W: AsyncWrite + Send + Unpin + 'static,
{
    let transport = Lines::new(input, output, tools.runtime.settings.limits);
    match tools.serve(transport).await {
        Ok(service) => service.waiting().await.map(drop).map_err(Error::new),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(Error::new(error)),
    }
}

/// Keeps stdout for the protocol, and points the process's own at stderr.
#[cfg(unix)]
fn take_stdout() -> io::Result<Box<dyn AsyncWrite + Send + Unpin>> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;

    let file = std::fs::File::from(io::stdout().as_fd().try_clone_to_owned()?);
    // A pipe is written from the reactor, which spares a hop to another thread for each message.
    // It is opened anew, so that making it non-blocking affects no other process.
    let is_pipe = cfg!(target_os = "linux") && file.metadata()?.file_type().is_fifo();
    let pipe = is_pipe
        .then(|| {
            tokio::net::unix::pipe::OpenOptions::new()
                .open_sender("/proc/self/fd/1")
                .ok()
        })
        .flatten();
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(match pipe {
        Some(pipe) => Box::new(pipe),
        None => Box::new(tokio::fs::File::from_std(file)),
    })
}

#[cfg(not(unix))]
fn take_stdout() -> io::Result<tokio::io::Stdout> {
    Ok(tokio::io::stdout())
}
