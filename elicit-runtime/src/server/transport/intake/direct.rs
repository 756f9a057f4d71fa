//! Serves a call that needs nothing from its connection in one task, beside rmcp's loop.
//!
//! The loop passes each request through four tasks in a row, and tokio then wakes a second worker,
//! which costs a quarter of a call. rmcp still checks the request and shapes the result.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use futures_util::future::BoxFuture;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, GetMeta, JsonRpcRequest, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::service::RequestContext;
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{Peer, RoleServer, Service};
use tokio::io::{AsyncWrite, Empty};
use tokio::sync::RwLock;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::lock::locked;
use crate::server::catalog::Tools;
use crate::server::protocol::capability::Era;

/// How long calls may go on once the input has ended, as in rmcp's loop.
const DRAIN: Duration = Duration::from_secs(5);

/// The writing half of a connection, and the calls that answer on it by themselves.
pub(crate) struct Direct<W: AsyncWrite> {
    tools: Tools,
    /// Absent once it is closed.
    output: Mutex<Option<AsyncRwTransport<RoleServer, Empty, W>>>,
    /// Known once rmcp has seen the first message. Until then it gets them all.
    peer: OnceLock<Peer<RoleServer>>,
    calls: Mutex<HashMap<RequestId, CancellationToken>>,
    /// Each call holds this for reading until its answer is out.
    running: Arc<RwLock<()>>,
}

impl<W: AsyncWrite + Send + Unpin + 'static> Direct<W> {
    pub(crate) fn new(tools: Tools, output: W) -> Arc<Self> {
        Arc::new(Self {
            tools,
            output: Mutex::new(Some(AsyncRwTransport::new(tokio::io::empty(), output))),
            peer: OnceLock::new(),
            calls: Mutex::default(),
            running: Arc::default(),
        })
    }

    pub(crate) fn begin(&self, peer: Peer<RoleServer>) {
        _ = self.peer.set(peer);
    }

    pub(super) fn send(&self, message: ServerJsonRpcMessage) -> BoxFuture<'static, io::Result<()>> {
        match &mut *locked(&self.output) {
            Some(output) => Box::pin(output.send(message)),
            None => Box::pin(async { Err(io::ErrorKind::NotConnected.into()) }),
        }
    }

    /// Takes a message that it can serve, and gives any other back for rmcp.
    pub(super) fn offer(
        self: &Arc<Self>,
        message: ClientJsonRpcMessage,
    ) -> Option<ClientJsonRpcMessage> {
        if let ClientJsonRpcMessage::Notification(message) = &message
            && let ClientNotification::CancelledNotification(cancelled) = &message.notification
            && let Some(id) = &cancelled.params.request_id
            && let Some(call) = locked(&self.calls).remove(id)
        {
            call.cancel();
        }
        let (ClientJsonRpcMessage::Request(call), Some(peer)) = (&message, self.peer.get()) else {
            return Some(message);
        };
        let meta = call.request.get_meta();
        let stands_alone = matches!(call.request, ClientRequest::CallToolRequest(_))
            && Era::of(meta.protocol_version().as_ref()) == Era::Rounds
            && meta.get_progress_token().is_none();
        match message {
            ClientJsonRpcMessage::Request(call) if stands_alone => self.spawn(call, peer.clone()),
            message => return Some(message),
        }
        None
    }

    fn spawn(self: &Arc<Self>, call: JsonRpcRequest<ClientRequest>, peer: Peer<RoleServer>) {
        let JsonRpcRequest {
            id, mut request, ..
        } = call;
        let mut context = RequestContext::new(id.clone(), peer);
        context.meta = std::mem::take(request.get_meta_mut());
        let cancellation = context.ct.clone();
        locked(&self.calls).insert(id.clone(), cancellation.clone());

        let (direct, running) = (Arc::clone(self), Arc::clone(&self.running).try_read_owned());
        let serve = async move {
            let result = direct.tools.handle_request(request, context).await;
            locked(&direct.calls).remove(&id);
            if !cancellation.is_cancelled() {
                // Whatever the body has spawned may wait for this, as it would under rmcp's loop.
                cancellation.cancel();
                let answer = match result {
                    Ok(result) => ServerJsonRpcMessage::response(result, id),
                    Err(error) => ServerJsonRpcMessage::error(error, Some(id)),
                };
                if let Err(error) = direct.send(answer).await {
                    tracing::warn!(target: "elicit", %error, "could not send a result");
                }
            }
            drop(running);
        };
        // Boxed, since tokio moves a task's future several times.
        tokio::spawn(Box::pin(serve).in_current_span());
    }

    /// Lets the calls in progress answer, cancels those that take too long, and closes the output.
    pub(super) async fn close(&self) -> io::Result<()> {
        _ = tokio::time::timeout(DRAIN, self.running.write()).await;
        locked(&self.calls)
            .drain()
            .for_each(|(_, call)| call.cancel());
        let Some(mut output) = locked(&self.output).take() else {
            return Ok(());
        };
        // A send to a client that has stopped reading never lets go of the output.
        tokio::time::timeout(DRAIN, output.close()).await?
    }
}
