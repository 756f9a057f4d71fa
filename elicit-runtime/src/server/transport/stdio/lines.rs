//! A transport with one message on each line, which holds no more than the limits allow.

use std::sync::Arc;
use std::{io, mem};

use futures_util::future::BoxFuture;
use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, ClientResult, ElicitResult, ErrorData,
    RequestMetaObject, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::io::{AsyncBufReadExt, BufReader};

use super::output::LineWriter;
use super::streams::{BUFFER_BYTES, Reader, Writer};
use crate::limits::Limits;
use crate::server::catalog::Tools;
use crate::server::protocol::capability::ClientFacts;
use crate::server::protocol::live::ReturnChannel;
use crate::server::transport::message::{self, Flaw, Refusal, STOPPING};
use crate::server::transport::request_ids::{self, RequestIds};
use crate::server::transport::scanner::Scanner;
use crate::server::transport::shutdown::Shutdown;

/// rmcp drops `receive` at any await, so all that is under way is kept here.
pub(super) struct Lines {
    /// Absent once it has ended.
    input: Option<BufReader<Reader>>,
    output: Arc<LineWriter>,
    tools: Tools,
    shutdown: Arc<Shutdown>,
    ids: RequestIds,
    line: PartialLine,
    /// A refusal on its way out. Nothing is read meanwhile, so they cannot pile up.
    refusing: Option<BoxFuture<'static, io::Result<()>>>,
}

/// The part of a line that has been read so far.
#[derive(Default)]
struct PartialLine {
    text: Vec<u8>,
    scanner: Scanner,
    /// Whether it was refused before its end came.
    refused: bool,
}

impl PartialLine {
    /// Adds a piece, and gives the message or its flaw as soon as that is known.
    fn push(
        &mut self,
        piece: &[u8],
        is_last: bool,
        limits: &Limits,
    ) -> Option<Result<Value, Flaw>> {
        if self.refused {
            return None;
        }
        self.scanner.feed(piece);
        if let Some(flaw) = self.scanner.excess(limits) {
            self.text = Vec::new();
            // Some clients write the id last.
            self.refused =
                is_last || matches!(flaw, Flaw::TooLong(_)) && self.scanner.is_identified();
            return self.refused.then_some(Err(flaw));
        }
        self.text.extend_from_slice(piece);
        if !is_last || self.text.trim_ascii().is_empty() {
            return None;
        }
        Some(self.scanner.parse(&mem::take(&mut self.text), limits))
    }
}

impl Lines {
    pub(super) fn new(
        input: Reader,
        output: Writer,
        tools: &Tools,
        shutdown: Arc<Shutdown>,
    ) -> Self {
        Self {
            input: Some(BufReader::with_capacity(BUFFER_BYTES, input)),
            output: LineWriter::new(output),
            tools: tools.clone(),
            shutdown,
            ids: RequestIds::default(),
            line: PartialLine::default(),
            refusing: None,
        }
    }

    /// The next message to serve, or `None` when the client has gone.
    async fn next(&mut self) -> Option<ClientJsonRpcMessage> {
        let limits = self.tools.runtime.settings.limits;
        loop {
            if let Some(refusing) = &mut self.refusing {
                let sent = refusing.await;
                self.refusing = None;
                sent.ok()?;
            }
            // A client that does not read is not read from, so its writes soon block.
            self.output.drained_to(limits.bytes_in_flight / 4).await;
            let input = self.input.as_mut()?;
            // Lets the calls of a burst begin and end before more are taken on, each with a thread.
            if !input.buffer().is_empty() {
                tokio::task::yield_now().await;
            }
            let buffer = input.fill_buf().await.ok()?;
            if buffer.is_empty() && self.line.scanner.bytes == 0 {
                return None;
            }
            let newline = memchr::memchr(b'\n', buffer);
            let is_last = newline.is_some() || buffer.is_empty();
            let piece = &buffer[..newline.unwrap_or(buffer.len())];
            let parsed = self.line.push(piece, is_last, &limits);
            let consumed = piece.len() + usize::from(newline.is_some());
            input.consume(consumed);
            let outcome = parsed.map(|parsed| self.admit(parsed));
            if is_last {
                self.line = PartialLine::default();
            }
            match outcome {
                Some(Ok(message)) => return Some(message),
                Some(Err(Refusal::Substitute(message))) => return Some(*message),
                Some(Err(Refusal::Answer(answer))) => {
                    self.refusing = Some(Box::pin(self.output.send(&answer)));
                }
                Some(Err(Refusal::Silence)) | None => {}
            }
        }
    }

    fn admit(&self, parsed: Result<Value, Flaw>) -> Result<ClientJsonRpcMessage, Refusal> {
        let scanner = &self.line.scanner;
        let message = parsed.map_err(|flaw| scanner.refuse(&flaw))?;
        let channel = scanner
            .is_request()
            .then(|| self.open_channel(&message))
            .transpose();
        let channel = channel.map_err(|error| {
            Refusal::Answer(Box::new(ServerJsonRpcMessage::error(
                error,
                scanner.id.clone(),
            )))
        })?;
        let mut message = typed(message, scanner).map_err(|flaw| scanner.refuse(&flaw))?;
        self.ids.admit(&mut message).map_err(Refusal::Answer)?;
        if let Some(channel) = channel {
            message.insert_extension(channel);
        }
        Ok(message)
    }

    fn open_channel(&self, request: &Value) -> Result<ReturnChannel, ErrorData> {
        // Counted before the look at `stopping`, so that a shutdown either refuses it or waits for it.
        let in_progress = self.shutdown.requests.subscribe();
        if self.shutdown.stopping.is_cancelled() {
            return Err(ErrorData::internal_error(STOPPING, None));
        }
        let mut permit = self.tools.catalog.load.permit(self.tools.caller.actor());
        self.line.scanner.admit(request, &mut permit)?;
        Ok(ReturnChannel {
            sessionless: false,
            lost: self.shutdown.stopping.clone(),
            overdue: self.shutdown.overdue.clone(),
            held: Some(Arc::new((permit, in_progress))),
            client: ClientFacts::default(),
        })
    }
}

/// Reads a message as rmcp's type for it.
fn typed(mut message: Value, scanner: &Scanner) -> Result<ClientJsonRpcMessage, Flaw> {
    message::normalize(&mut message);
    // Where the kind of message is known, serde need not try each of rmcp's kinds in turn.
    if let (Some(id), None) = (&scanner.id, message.get("error"))
        && let Some(Ok(reply)) = message.get("result").map(ElicitResult::deserialize)
    {
        return Ok(ClientJsonRpcMessage::response(
            ClientResult::ElicitResult(reply),
            id.clone(),
        ));
    }
    let (Some(id), Some(message::CALL)) = (&scanner.id, scanner.method.as_deref()) else {
        return serde_json::from_value(message).map_err(|_| Flaw::NotJsonRpc);
    };
    // serde would build each object anew, and twice on its way through rmcp's flattened fields.
    let mut params = take_object(&mut message, "params")
        .unwrap_or_default()
        .into();
    let [meta, arguments] = ["_meta", "arguments"].map(|key| take_object(&mut params, key));
    let mut call = CallToolRequest::new(serde_json::from_value(params).map_err(Flaw::Params)?);
    call.params.arguments = arguments;
    if let Some(meta) = meta {
        call.extensions.insert(RequestMetaObject::from(meta));
    }
    Ok(ClientJsonRpcMessage::request(call.into(), id.clone()))
}

/// Takes out the entry at `key` if it is an object. Anything else stays, for serde to refuse.
fn take_object(parent: &mut Value, key: &str) -> Option<Map<String, Value>> {
    let object = mem::take(parent.get_mut(key)?.as_object_mut()?);
    parent.as_object_mut()?.swap_remove(key);
    Some(object)
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        mut message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        if let Some(id) = request_ids::answered(&message) {
            self.ids.release(id);
        }
        request_ids::restore(&mut message);
        self.output.send(&message)
    }

    /// Never gives `None`: the end of the input starts the shutdown, which stops rmcp in its time.
    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        if let Some(message) = self.next().await {
            return Some(message);
        }
        self.input = None;
        self.shutdown.stopping.cancel();
        std::future::pending().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
