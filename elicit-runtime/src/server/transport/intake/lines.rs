//! A transport with one message on each line, which holds no more of a line than the limits allow.

use std::sync::Arc;
use std::{io, mem};

use futures_util::future::BoxFuture;
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader};

use super::{Direct, Flaw, Outline, Refusal};
use crate::limits::Limits;

/// As much as a pipe holds.
const BUFFER_BYTES: usize = 64 << 10;

/// rmcp drops `receive` at any await, so all that is under way is kept here.
pub(crate) struct Lines<R, W: AsyncWrite> {
    input: BufReader<R>,
    output: Arc<Direct<W>>,
    limits: Limits,
    line: Line,
    /// A refusal on its way out. Nothing is read meanwhile, so they cannot pile up.
    refusing: Option<BoxFuture<'static, io::Result<()>>>,
}

#[derive(Default)]
struct Line {
    text: Vec<u8>,
    outline: Outline,
    /// It was refused before its end came.
    refused: bool,
}

impl Line {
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
        // A whole line that is this short cannot pass a limit on bytes or values, and the parser has its own on depth.
        let is_whole = is_last && self.outline.bytes == 0;
        if is_whole
            && piece.len() <= limits.request_bytes.min(limits.request_values)
            && let Some(call) = super::call::parse(piece)
        {
            return Some(Ok(call));
        }
        self.outline.feed(piece);
        if let Some(flaw) = self.outline.excess(limits) {
            self.text = Vec::new();
            // Some clients write the id last.
            self.refused =
                is_last || matches!(flaw, Flaw::TooLong(_)) && self.outline.is_identified();
            return self.refused.then(|| Err(self.outline.refuse(&flaw)));
        }
        self.text.extend_from_slice(piece);
        if !is_last || self.text.trim_ascii().is_empty() {
            return None;
        }
        let message = self.outline.parse(&mem::take(&mut self.text), limits);
        Some(
            message
                .and_then(typed)
                .map_err(|flaw| self.outline.refuse(&flaw)),
        )
    }
}

fn typed(mut message: Value) -> Result<ClientJsonRpcMessage, Flaw> {
    let arguments = super::detach(&mut message);
    let mut message = serde_json::from_value(message).map_err(|_| Flaw::NotJsonRpc)?;
    if let ClientJsonRpcMessage::Request(request) = &mut message
        && let ClientRequest::CallToolRequest(call) = &mut request.request
    {
        call.params.arguments = arguments;
    }
    Ok(message)
}

impl<R: AsyncRead, W: AsyncWrite + Send + Unpin + 'static> Lines<R, W> {
    pub(crate) fn new(input: R, output: Arc<Direct<W>>, limits: Limits) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            output,
            limits,
            line: Line::default(),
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
            if buffer.is_empty() && self.line.outline.bytes == 0 {
                return None;
            }
            let newline = memchr::memchr(b'\n', buffer);
            let is_last = newline.is_some() || buffer.is_empty();
            let piece = &buffer[..newline.unwrap_or(buffer.len())];
            let outcome = self.line.push(piece, is_last, &self.limits);
            let consumed = piece.len() + usize::from(newline.is_some());
            self.input.consume(consumed);
            if is_last {
                self.line = Line::default();
            }
            match outcome {
                Some(Ok(message)) => {
                    if let Some(message) = self.output.offer(message) {
                        return Some(message);
                    }
                }
                Some(Err(Refusal::Substitute(message))) => return Some(*message),
                Some(Err(Refusal::Answer(answer))) => {
                    self.refusing = Some(self.output.send(*answer))
                }
                Some(Err(Refusal::Silence)) | None => {}
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        // It may hold the lock on the output.
        self.refusing = None;
        self.output.close().await
    }
}
