//! Serves a request without rmcp's loop: on stdio, and on HTTP without a session.

use std::sync::{Arc, OnceLock};
use std::{io, mem};

use futures_util::future::BoxFuture;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, GetExtensions, GetMeta, InitializeRequestParams,
    RequestId, ServerJsonRpcMessage,
};
use rmcp::service::{RunningService, serve_directly};
use rmcp::transport::Transport;
use rmcp::{Peer, RoleServer, Service};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use crate::server::catalog::Tools;
use crate::server::protocol::admission::Admission;
use crate::server::protocol::handler::{Context, unless_panic};
use crate::server::protocol::wire::structured::Outgoing;

/// A request that has been admitted, and is ready for rmcp to route.
pub(super) struct Job {
    pub(super) id: RequestId,
    pub(super) request: ClientRequest,
    pub(super) admission: Admission,
    pub(super) peer: Peer<RoleServer>,
    pub(super) cancellation: CancellationToken,
}

impl Job {
    /// Serves the request, and gives its response.
    pub(super) async fn run(mut self: Box<Self>, tools: &Tools) -> Outgoing {
        let envelope = Arc::new(OnceLock::new());
        self.admission.channel.envelope = Some(Arc::clone(&envelope));
        let mut context = Context::new(self.id.clone(), self.peer);
        context.ct = self.cancellation.clone();
        context.meta = mem::take(self.request.get_meta_mut());
        context.extensions = mem::take(self.request.extensions_mut());
        context.extensions.insert(self.admission);
        let result = unless_panic(tools.handle_request(self.request, context)).await;
        // As in rmcp's loop, work that a handler has tied to the request ends with it.
        self.cancellation.cancel();
        let message = match result {
            Ok(result) => ServerJsonRpcMessage::response(result, self.id),
            Err(error) => ServerJsonRpcMessage::error(error, Some(self.id)),
        };
        Outgoing {
            message,
            envelope: envelope.get().copied(),
        }
    }
}

/// Sends a message of a `Peer` on its way to the client.
pub(super) type Outlet =
    Box<dyn Fn(ServerJsonRpcMessage) -> BoxFuture<'static, io::Result<()>> + Send>;

/// Starts a loop that never gets a request, for the sake of its `Peer`. rmcp has no other way to make one.
///
/// `incoming` brings the client's replies and notifications. The loop ends when the service is dropped.
pub(super) fn start_peer(
    tools: &Tools,
    client: Option<InitializeRequestParams>,
    outlet: Outlet,
    incoming: Option<mpsc::Receiver<ClientJsonRpcMessage>>,
) -> RunningService<RoleServer, Tools> {
    serve_directly(tools.clone(), PeerTransport { outlet, incoming }, client)
}

struct PeerTransport {
    outlet: Outlet,
    incoming: Option<mpsc::Receiver<ClientJsonRpcMessage>>,
}

impl Transport<RoleServer> for PeerTransport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        (self.outlet)(message)
    }

    /// Never gives `None`, after which rmcp would soon stop sending too.
    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        if let Some(incoming) = &mut self.incoming
            && let Some(message) = incoming.recv().await
        {
            return Some(message);
        }
        std::future::pending().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
