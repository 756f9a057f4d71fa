//! Serves a request that has no session, in a task of its own.

use std::io;

use axum::response::Response;
use futures_util::future::ready;
use futures_util::{FutureExt, StreamExt, stream};
use http::StatusCode;
use rmcp::model::{
    ClientRequest, ErrorData, GetMeta, Implementation, InitializeRequestParams, JsonRpcMessage,
    JsonRpcRequest, ServerJsonRpcMessage,
};
use rmcp::{Peer, RoleServer};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::endpoint::Endpoint;
use super::response::{self, COMMENT, HEARTBEAT};
use super::rules::Dialect;
use crate::call::response::OVERDUE;
use crate::server::protocol::admission::Admission;
use crate::server::protocol::wire::structured::Outgoing;
use crate::server::transport::direct::{self, Job, Outlet};
use crate::server::transport::shutdown::InProgress;

/// How many messages may wait for a slow client.
const QUEUE: usize = 16;

impl Endpoint {
    /// Answers with JSON if the response is the request's first message and comes soon, and
    /// otherwise with a stream. A client that leaves cancels the request.
    pub(super) async fn serve_sessionless(
        &self,
        JsonRpcRequest { id, request, .. }: JsonRpcRequest<ClientRequest>,
        mut admission: Admission,
        dialect: Dialect,
        in_progress: InProgress,
    ) -> Response {
        let (stream, mut messages) = mpsc::channel(QUEUE);
        admission.channel.stream = Some(stream.clone());
        // This server's functions write to the stream themselves, and are spared a `Peer`'s loop.
        let mut service = None;
        if uses_peer(&request) || self.tools.may_reach_fallback(&admission.target) {
            let client = Some(client_of(&request, &dialect));
            let outlet = outlet(stream.clone());
            service = Some(direct::start_peer(&self.tools, client, outlet, None));
        }
        let cancellation = CancellationToken::new();
        let job = Box::new(Job {
            id: id.clone(),
            request,
            admission,
            peer: match &service {
                Some(service) => service.peer().clone(),
                None => self.idle_peer().clone(),
            },
            cancellation: cancellation.clone(),
        });
        let tools = self.tools.clone();
        tokio::spawn(async move {
            let response = Box::pin(job.run(&tools)).await;
            _ = stream.send(Box::new(response)).await;
            drop(service);
        });

        let until_sent = (cancellation.drop_guard(), in_progress);
        let first = tokio::select! {
            biased;
            Some(message) = messages.recv() => {
                if is_last(&message) {
                    return response::json(dialect.status(&message.message), &*message);
                }
                response::event(Some(&*message), None, None)
            }
            () = tokio::time::sleep(HEARTBEAT) => COMMENT,
            () = self.closing.cancelled() => {
                let error = ErrorData::internal_error(OVERDUE, None);
                let answer = ServerJsonRpcMessage::error(error, Some(id));
                return response::json(StatusCode::OK, &answer);
            }
        };
        let rest = stream::unfold(Some(messages), async |messages| {
            let mut messages = messages?;
            let message = messages.recv().await?;
            let event = response::event(Some(&*message), None, None);
            let more = if is_last(&message) {
                None
            } else {
                Some(messages)
            };
            Some((event, more))
        });
        let events = stream::iter([first]).chain(rest);
        response::event_stream(events, self.closing.clone(), until_sent)
    }

    /// A `Peer` that leads nowhere, for a request that must have one and does not use it.
    fn idle_peer(&self) -> &Peer<RoleServer> {
        self.idle_peer.get_or_init(|| {
            let outlet = Box::new(|_| ready(Ok(())).boxed());
            let service = direct::start_peer(&self.tools, None, outlet, None);
            service.peer().clone()
        })
    }
}

fn is_last(outgoing: &Outgoing) -> bool {
    matches!(
        outgoing.message,
        JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)
    )
}

/// A handshake is noted in its `Peer`, and rmcp acknowledges a subscription through it.
fn uses_peer(request: &ClientRequest) -> bool {
    matches!(
        request,
        ClientRequest::InitializeRequest(_) | ClientRequest::SubscriptionsListenRequest(_)
    )
}

/// What a fallback's `Peer` knows of the client, as if there had been a handshake.
fn client_of(request: &ClientRequest, dialect: &Dialect) -> InitializeRequestParams {
    let meta = request.get_meta();
    let capabilities = meta.client_capabilities().unwrap_or_default();
    let name = meta.client_info().unwrap_or(Implementation::new("", ""));
    InitializeRequestParams::new(capabilities, name).with_protocol_version(dialect.version.clone())
}

fn outlet(stream: mpsc::Sender<Box<Outgoing>>) -> Outlet {
    Box::new(move |message| {
        let stream = stream.clone();
        Box::pin(async move {
            if let JsonRpcMessage::Request(_) = message {
                let cause = "there is no session, on which the client could reply";
                return Err(io::Error::other(cause));
            }
            let sent = stream.send(Outgoing::whole(message)).await;
            sent.map_err(|_| io::ErrorKind::BrokenPipe.into())
        })
    })
}
