//! A transport with one message on each line, which holds no more of a line than the limits allow.

use std::time::Duration;
use std::{io, mem};

use futures_util::future::BoxFuture;
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader, Empty};

use crate::limits::Limits;
use crate::server::transport::message::{self, Flaw, Refusal};
use crate::server::transport::scanner::Scanner;

/// As much as a pipe holds.
const BUFFER_BYTES: usize = 64 << 10;

/// How long the last messages may take to go out.
const LINGER: Duration = Duration::from_secs(2);

/// rmcp drops `receive` at any await, so all that is under way is kept here.
pub(super) struct Lines<R, W: AsyncWrite> {
    input: BufReader<R>,
    output: AsyncRwTransport<RoleServer, Empty, W>,
    limits: Limits,
    line: PartialLine,
    /// A refusal on its way out. Nothing is read meanwhile, so they cannot pile up.
    refusing: Option<BoxFuture<'static, io::Result<()>>>,
}

/// The part of a line that has been read so far.
#[derive(Default)]
struct PartialLine {
    text: Vec<u8>,
    scanner: Scanner,
    /// It was refused before its end came.
    refused: bool,
}

impl PartialLine {
    /// Adds a piece, and gives the message or its refusal as soon as that is known.
    fn push(
        &mut self,
        piece: &[u8],
        is_last: bool,
        limits: &Limits,
    ) -> Option<Result<ClientJsonRpcMessage, Refusal>> {
        if self.refused {
            return None;
        }
        self.scanner.feed(piece);
        if let Some(flaw) = self.scanner.excess(limits) {
            self.text = Vec::new();
            // Some clients write the id last.
            self.refused =
                is_last || matches!(flaw, Flaw::TooLong(_)) && self.scanner.is_identified();
            return self.refused.then(|| Err(self.scanner.refuse(&flaw)));
        }
        self.text.extend_from_slice(piece);
        if !is_last || self.text.trim_ascii().is_empty() {
            return None;
        }
        let message = self.scanner.parse(&mem::take(&mut self.text), limits);
        Some(
            message
                .and_then(typed)
                .map_err(|flaw| self.scanner.refuse(&flaw)),
        )
    }
}

fn typed(mut message: Value) -> Result<ClientJsonRpcMessage, Flaw> {
    message::normalize_arguments(&mut message);
    // rmcp's message type is untagged, so serde would copy the arguments for each variant it tries.
    let arguments = message::arguments(&mut message).and_then(Value::as_object_mut);
    let arguments = arguments.map(mem::take);
    let mut message = serde_json::from_value(message).map_err(|_| Flaw::NotJsonRpc)?;
    if let ClientJsonRpcMessage::Request(request) = &mut message
        && let ClientRequest::CallToolRequest(call) = &mut request.request
    {
        call.params.arguments = arguments;
    }
    Ok(message)
}

impl<R: AsyncRead, W: AsyncWrite + Send + Unpin + 'static> Lines<R, W> {
    pub(super) fn new(input: R, output: W, limits: Limits) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            output: AsyncRwTransport::new(tokio::io::empty(), output),
            limits,
            line: PartialLine::default(),
            refusing: None,
        }
    }
}

impl<R, W> Transport<RoleServer> for Lines<R, W>
where
    R: AsyncRead + Send + Unpin,
    W: AsyncWrite + Send + Unpin + 'static,
{
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusing) = &mut self.refusing {
                let sent = refusing.await;
                self.refusing = None;
                sent.ok()?;
            }
            let buffer = self.input.fill_buf().await.ok()?;
            if buffer.is_empty() && self.line.scanner.bytes == 0 {
                return None;
            }
            let newline = memchr::memchr(b'\n', buffer);
            let is_last = newline.is_some() || buffer.is_empty();
            let piece = &buffer[..newline.unwrap_or(buffer.len())];
            let outcome = self.line.push(piece, is_last, &self.limits);
            let consumed = piece.len() + usize::from(newline.is_some());
            self.input.consume(consumed);
            if is_last {
                self.line = PartialLine::default();
            }
            match outcome {
                Some(Ok(message)) => return Some(message),
                Some(Err(Refusal::Substitute(message))) => return Some(*message),
                Some(Err(Refusal::Answer(answer))) => {
                    self.refusing = Some(Box::pin(self.output.send(*answer)))
                }
                Some(Err(Refusal::Silence)) | None => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        // It may hold the lock on the output.
        self.refusing = None;
        // So does a send to a client that has stopped reading.
        tokio::time::timeout(LINGER, self.output.close()).await?
    }
}
