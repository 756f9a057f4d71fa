//! Reads a client's messages, and serves each request in a task of its own.

use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use futures_util::future::ready;
use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, ErrorData, GetMeta, Implementation,
    InitializeRequestParams, JsonRpcMessage, JsonRpcRequest, ProtocolVersion, RequestMetaObject,
    ServerJsonRpcMessage, ServerNotification,
};
use rmcp::service::RunningService;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::lines::Lines;
use super::output::LineWriter;
use super::requests::Requests;
use crate::lock::locked;
use crate::server::catalog::Tools;
use crate::server::protocol::admission::{Admission, Arrival};
use crate::server::protocol::live::ReplyPath;
use crate::server::transport::direct::{self, Job, Outlet};
use crate::server::transport::message::{ID_IN_USE, Refusal, STOPPING};
use crate::server::transport::shutdown::{InProgress, Shutdown};
use crate::server::transport::typed;

/// How many replies and notifications may wait for rmcp's loop.
const PEER_QUEUE: usize = 16;

pub(super) struct Connection {
    /// Not a clone for each request, since a clone does not know which lazy plugins were opened.
    tools: Arc<Tools>,
    output: Arc<LineWriter>,
    shutdown: Arc<Shutdown>,
    requests: Arc<Mutex<Requests>>,
    service: RunningService<RoleServer, Tools>,
    to_peer: mpsc::Sender<ClientJsonRpcMessage>,
    handshake: Option<Arc<InitializeRequestParams>>,
    /// The task of an `initialize`, which tells whether that was accepted.
    initializing: Option<JoinHandle<bool>>,
}

impl Connection {
    pub(super) fn new(tools: Tools, output: Arc<LineWriter>, shutdown: Arc<Shutdown>) -> Self {
        let requests = Arc::default();
        let (to_peer, incoming) = mpsc::channel(PEER_QUEUE);
        let outlet = outlet(Arc::clone(&output), Arc::clone(&requests));
        Self {
            service: direct::start_peer(&tools, None, outlet, Some(incoming)),
            tools: Arc::new(tools),
            output,
            shutdown,
            requests,
            to_peer,
            handshake: None,
            initializing: None,
        }
    }

    /// Serves until the input ends, or until the client no longer takes the output.
    pub(super) async fn serve(&mut self, mut lines: Lines) {
        let most_unsent = self.tools.runtime.settings.limits.bytes_in_flight / 4;
        loop {
            // A client that does not read is not read from, so its writes soon block.
            self.output.drained_to(most_unsent).await;
            let Some((parsed, scanner)) = lines.next().await else {
                return;
            };
            let message = parsed.and_then(|message| typed::read(message, &scanner));
            let refusal = match message.map_err(|flaw| scanner.refuse(&flaw)) {
                Ok(message) => self.receive(message, scanner.weight()).await,
                Err(Refusal::Substitute(message)) => self.receive(*message, 0).await,
                Err(Refusal::Answer(answer)) => Some(answer),
                Err(Refusal::Silence) => None,
            };
            // Nothing is read meanwhile, so refusals cannot pile up.
            if let Some(refusal) = refusal
                && self.output.send(&*refusal).await.is_err()
            {
                return;
            }
        }
    }

    /// Passes a message on. Gives the answer to a request that is refused.
    async fn receive(
        &mut self,
        message: ClientJsonRpcMessage,
        bytes: usize,
    ) -> Option<Box<ServerJsonRpcMessage>> {
        match message {
            JsonRpcMessage::Request(request) => {
                self.finish_handshake().await;
                let id = request.id.clone();
                let error = self.begin(request, bytes).await.err()?;
                return Some(Box::new(ServerJsonRpcMessage::error(error, Some(id))));
            }
            JsonRpcMessage::Notification(ref message) => {
                self.finish_handshake().await;
                if let ClientNotification::CancelledNotification(cancel) = &message.notification
                    && let Some(id) = &cancel.params.request_id
                {
                    locked(&self.requests).cancel(id);
                }
            }
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
        }
        _ = self.to_peer.send(message).await;
        None
    }

    /// A client may send more behind its `initialize`, without waiting for the result.
    async fn finish_handshake(&mut self) {
        if let Some(initializing) = self.initializing.take()
            && let Ok(true) = initializing.await
        {
            self.handshake = self.service.peer_info();
        }
    }

    /// Admits a request, and starts the task that serves it and writes its response.
    async fn begin(
        &mut self,
        request: JsonRpcRequest<ClientRequest>,
        bytes: usize,
    ) -> Result<(), ErrorData> {
        let JsonRpcRequest {
            id, mut request, ..
        } = request;
        let Some(in_progress) = self.shutdown.enter() else {
            return Err(ErrorData::internal_error(STOPPING, None));
        };
        if locked(&self.requests).has(&id) {
            return Err(ErrorData::invalid_request(ID_IN_USE, None));
        }
        let is_initialize = matches!(request, ClientRequest::InitializeRequest(_));
        let is_ping = matches!(request, ClientRequest::PingRequest(_));
        if self.handshake.is_none() && !is_initialize && !is_ping {
            self.introduce_client(request.get_meta())?;
        }
        let admission = self.admit(&mut request, bytes, &in_progress).await?;

        let cancellation = CancellationToken::new();
        let progress = request.get_meta().get_progress_token();
        let serial = locked(&self.requests).begin(id.clone(), progress, cancellation.clone());
        let job = Box::new(Job {
            id: id.clone(),
            request,
            admission,
            peer: self.service.peer().clone(),
            cancellation,
        });
        let tools = Arc::clone(&self.tools);
        let requests = Arc::clone(&self.requests);
        let output = Arc::clone(&self.output);
        let task = tokio::spawn(async move {
            let response = Box::pin(job.run(&tools)).await;
            let is_accepted = matches!(response.message, JsonRpcMessage::Response(_));
            // The id is free before the response goes out, since the client may then use it at once.
            if locked(&requests).end(id, serial) {
                let sending = output.send(&response);
                // A shutdown waits only briefly for a client that does not read.
                drop((response, in_progress));
                _ = sending.await;
            }
            is_accepted
        });
        if is_initialize {
            self.initializing = Some(task);
        }
        Ok(())
    }

    /// Without a handshake, each request must describe its client. The `Peer` is told of its
    /// version, and on 2026-07-28 then refuses to send a request that nobody would answer.
    fn introduce_client(&self, meta: &RequestMetaObject) -> Result<(), ErrorData> {
        let (Some(version), Some(capabilities)) =
            (meta.protocol_version(), meta.client_capabilities())
        else {
            let missing = meta.missing_required_keys(&ProtocolVersion::V_2026_07_28);
            let text = format!(
                "This request ran nothing: no `initialize` came before it, and its `_meta` lacks a valid {}.",
                missing.join(" and ")
            );
            return Err(ErrorData::invalid_params(text, None));
        };
        let known = self.service.peer_info();
        if known.is_none_or(|known| known.protocol_version != version) {
            let name = meta.client_info().unwrap_or(Implementation::new("", ""));
            let client = InitializeRequestParams::new(capabilities, name);
            self.service
                .set_peer_info(client.with_protocol_version(version));
        }
        Ok(())
    }

    async fn admit(
        &self,
        request: &mut ClientRequest,
        bytes: usize,
        in_progress: &InProgress,
    ) -> Result<Admission, ErrorData> {
        let caller = self.tools.caller.clone();
        // The testing client has no HTTP transport, so its caller brings the request along.
        #[cfg(feature = "http")]
        let caller = match caller.http() {
            Some(http) => match Box::pin(self.tools.signed_in(http.clone())).await {
                Ok(caller) => caller,
                Err(error) => return Ok(Admission::refused(error)),
            },
            None => caller,
        };
        let arrival = Arrival {
            permit: self.tools.catalog.load.permit(caller.actor()),
            bytes,
            caller,
            handshake: self.handshake.clone(),
            channel: self.shutdown.channel(ReplyPath::Checked, in_progress),
        };
        Ok(self.tools.admit_request(request, arrival)?)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        locked(&self.requests).cancel_all();
    }
}

/// Writes what the `Peer` sends, but no progress of a request that was cancelled.
fn outlet(output: Arc<LineWriter>, requests: Arc<Mutex<Requests>>) -> Outlet {
    Box::new(move |message| {
        if let JsonRpcMessage::Notification(message) = &message
            && let ServerNotification::ProgressNotification(progress) = &message.notification
            && locked(&requests).is_muted(&progress.params.progress_token)
        {
            return ready(Ok(())).boxed();
        }
        output.send(&message).boxed()
    })
}
