//! Serves older clients in sessions. Each has a worker and a service loop of rmcp's, which route its
//! messages among its streams.

mod delivered;
mod handshake;
mod request_ids;
mod table;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Bytes;
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use http::request::Parts;
use http::{HeaderMap, HeaderValue, StatusCode};
use rmcp::ServiceExt;
use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorData, GetExtensions, InitializeRequestParams,
    JsonRpcMessage, JsonRpcRequest, RequestId, ServerResult,
};
use rmcp::transport::WorkerTransport;
use rmcp::transport::common::server_side_http::session_id;
use rmcp::transport::streamable_http_server::session::local::{
    LocalSessionWorker, SessionConfig, create_local_session,
};
use rmcp::transport::streamable_http_server::session::{ServerSseMessage, SessionId};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use self::delivered::Delivered;
pub(super) use self::handshake::trimmed;
use self::request_ids::RequestIds;
use self::table::{Session, Table};
use super::access::SignedIn;
use super::response::{self, EVENT_STREAM, Refused};
use super::rules::{self, LAST_EVENT_ID, SESSION_ID};
use crate::call::caller::Actor;
use crate::lock::locked;
use crate::server::catalog::Tools;
use crate::server::protocol::admission::Admission;
use crate::server::transport::message::ID_IN_USE;
use crate::server::transport::shutdown::InProgress;

/// How long a result can be fetched again. Clients are told to come back in three seconds.
const RESUME_WAIT: Duration = Duration::from_secs(15);

pub(super) struct Sessions {
    tools: Tools,
    config: SessionConfig,
    table: Mutex<Table>,
    closing: CancellationToken,
}

/// A session with a request in progress, which keeps it from being displaced.
pub(super) struct InUse {
    pub(super) session: Session,
    sessions: Arc<Sessions>,
}

impl Drop for InUse {
    fn drop(&mut self) {
        locked(&self.sessions.table).end_request(self.session.worker.id());
    }
}

impl Sessions {
    pub(super) fn new(tools: Tools, closing: CancellationToken) -> Arc<Self> {
        let limits = tools.runtime.settings.limits;
        let mut config = SessionConfig::default();
        // A session is idle while its person thinks, and must outlast that.
        let idle = SessionConfig::DEFAULT_KEEP_ALIVE.saturating_add(limits.answer_wait);
        config.keep_alive = Some(idle);
        config.completed_cache_ttl = RESUME_WAIT;
        Arc::new(Self {
            tools,
            config,
            table: Mutex::new(Table::new(limits.sessions)),
            closing,
        })
    }

    /// Answers an `initialize`, with the id of a new session if it is accepted.
    pub(super) async fn open(
        self: &Arc<Self>,
        mut request: JsonRpcRequest<ClientRequest>,
        admission: Admission,
    ) -> Result<Response, Refused> {
        let id = session_id();
        let (handle, worker) = create_local_session(id.clone(), self.config.clone());
        let session = Session {
            worker: handle,
            ids: RequestIds::default(),
            delivered: Delivered::default(),
            ending: self.closing.child_token(),
            handshake: None,
        };
        let owner = admission.caller.actor().cloned();
        let inserted = locked(&self.table).insert(session.clone(), owner);
        inserted.map_err(|full| response::overloaded(full, Some(request.id.clone())))?;
        let in_use = InUse {
            session,
            sessions: Arc::clone(self),
        };
        let ending = in_use.session.ending.clone();
        tokio::spawn(Arc::clone(self).run(id.clone(), worker, ending));

        let handshake = match &request.request {
            ClientRequest::InitializeRequest(request) => request.params.clone(),
            _ => InitializeRequestParams::default(),
        };
        request.request.extensions_mut().insert(admission);
        let worker = &in_use.session.worker;
        let answer = worker.initialize(JsonRpcMessage::Request(request)).await;
        let Ok(answer) = answer else {
            let text = "The session ended before its handshake did.";
            return Err((StatusCode::INTERNAL_SERVER_ERROR, text)
                .into_response()
                .into());
        };
        let mut response = response::json(StatusCode::OK, &answer);
        if let JsonRpcMessage::Response(answer) = answer
            && let ServerResult::InitializeResult(result) = answer.result
            && let Ok(header) = HeaderValue::from_str(&id)
        {
            let handshake = handshake.with_protocol_version(result.protocol_version);
            locked(&self.table).note_handshake(&id, handshake);
            response.headers_mut().insert(SESSION_ID, header);
        }
        Ok(response)
    }

    /// Drives a session's service, and forgets the session however that ends.
    async fn run(
        self: Arc<Self>,
        id: SessionId,
        worker: LocalSessionWorker,
        ending: CancellationToken,
    ) {
        let transport = WorkerTransport::spawn(worker);
        let tools = self.tools.clone();
        let serving = tools.serve_with_ct(transport, ending);
        if let Ok(service) = Box::pin(serving).await {
            _ = service.waiting().await;
        }
        locked(&self.table).end(&id);
    }

    /// Finds the session of a request, and counts it as busy.
    pub(super) fn enter(
        self: &Arc<Self>,
        headers: &HeaderMap,
        actor: Option<&Actor>,
        request: &RequestId,
    ) -> Result<InUse, Refused> {
        let mut table = locked(&self.table);
        let session = find(&table, headers, actor)?;
        let begun = table.begin_request(session.worker.id());
        begun.map_err(|busy| response::overloaded(busy, Some(request.clone())))?;
        Ok(InUse {
            session,
            sessions: Arc::clone(self),
        })
    }

    /// Gives a request to its session, and answers with the stream of its messages.
    pub(super) async fn serve(
        &self,
        in_use: InUse,
        mut request: JsonRpcRequest<ClientRequest>,
        mut admission: Admission,
        in_progress: InProgress,
    ) -> Result<Response, Refused> {
        let Session {
            worker,
            ids,
            delivered,
            ..
        } = in_use.session.clone();
        let Some(held_id) = ids.hold(&mut request.id) else {
            let error = ErrorData::invalid_request(ID_IN_USE, None);
            let answer = JsonRpcMessage::error(error, Some(request.id));
            return Ok(response::json(StatusCode::OK, &answer));
        };
        // The call holds these until its body ends, and the stream until it has been sent.
        let held = Arc::new((held_id, in_use));
        let counted = admission.channel.held.take();
        admission.channel.held = Some(Arc::new((counted, Arc::clone(&held))));
        let lost = admission.channel.lost.clone().drop_guard();
        request.request.extensions_mut().insert(admission);

        let channel = worker.establish_request_wise_channel().await;
        let channel = channel.map_err(|_| not_found())?;
        let stream_id = channel.http_request_id;
        let pushed = worker.push_message(JsonRpcMessage::Request(request), stream_id);
        pushed.await.map_err(|_| not_found())?;
        let messages = received(channel.inner).inspect(move |event| {
            if let Some(stream_id) = stream_id
                && let Some(JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_)) =
                    event.message.as_deref()
            {
                delivered.note(stream_id, &worker);
            }
        });
        Ok(self.stream(messages, ids, (held, lost, in_progress)))
    }

    /// Gives a notification or a reply to its session.
    pub(super) async fn deliver(
        &self,
        mut message: ClientJsonRpcMessage,
        request: Parts,
        actor: Option<Actor>,
    ) -> Result<Response, Refused> {
        let session = find(&locked(&self.table), &request.headers, actor.as_ref())?;
        session.ids.release_if_cancelled(&mut message);
        // A fallback gets the request, as it would from rmcp's own transport.
        message.insert_extension(request);
        message.insert_extension(SignedIn(actor));
        let pushed = session.worker.push_message(message, None).await;
        pushed.map_err(|_| not_found())?;
        Ok(StatusCode::ACCEPTED.into_response())
    }

    /// Answers a GET with the session's standing stream, or with the rest of a stream that was lost.
    pub(super) async fn listen(
        &self,
        headers: &HeaderMap,
        actor: Option<&Actor>,
    ) -> Result<Response, Refused> {
        rules::check_accept(headers, &[EVENT_STREAM])?;
        let Session { worker, ids, .. } = find(&locked(&self.table), headers, actor)?;
        let Some(last_event) = headers.get(LAST_EVENT_ID) else {
            let channel = worker.establish_common_channel().await;
            let channel = channel.map_err(|_| not_found())?;
            // It gives the client an id to resume from.
            let priming = ServerSseMessage::priming("0", SessionConfig::DEFAULT_SSE_RETRY);
            let messages = stream::iter([priming]).chain(received(channel.inner));
            return Ok(self.stream(messages, ids, ()));
        };
        if let Ok(last_event) = last_event.to_str().unwrap_or_default().parse()
            && let Ok(channel) = worker.resume(last_event).await
        {
            return Ok(self.stream(received(channel.inner), ids, ()));
        }
        // After an error, a client would ask for the same event again and again.
        Ok(self.stream(stream::empty(), ids, ()))
    }

    /// Answers a DELETE.
    pub(super) fn end(
        &self,
        headers: &HeaderMap,
        actor: Option<&Actor>,
    ) -> Result<Response, Refused> {
        let session = find(&locked(&self.table), headers, actor)?;
        locked(&self.table).end(session.worker.id());
        // The official Python client takes 202 for a failure.
        Ok(StatusCode::NO_CONTENT.into_response())
    }

    fn stream(
        &self,
        messages: impl Stream<Item = ServerSseMessage> + Send + 'static,
        ids: RequestIds,
        held: impl Send + 'static,
    ) -> Response {
        let events = messages.map(move |message| event(message, &ids));
        response::event_stream(events, self.closing.clone(), held)
    }
}

fn find(table: &Table, headers: &HeaderMap, actor: Option<&Actor>) -> Result<Session, Refused> {
    let Some(id) = headers.get(SESSION_ID) else {
        let text = "This request needs the `Mcp-Session-Id` that `initialize` gives.";
        return Err((StatusCode::BAD_REQUEST, text).into_response().into());
    };
    let session = table.get(id.to_str().unwrap_or_default(), actor);
    session.ok_or_else(not_found)
}

fn received(
    mut receiver: mpsc::Receiver<ServerSseMessage>,
) -> impl Stream<Item = ServerSseMessage> {
    stream::poll_fn(move |context| receiver.poll_recv(context))
}

/// A response may come on any stream of its session, so each of them restores its id.
fn event(mut event: ServerSseMessage, ids: &RequestIds) -> Bytes {
    if let Some(message) = &mut event.message {
        ids.release_if_answered(message);
    }
    let message = event.message.as_deref();
    response::event(
        message.map(|message| message as _),
        event.event_id.as_deref(),
        event.retry,
    )
}

fn not_found() -> Refused {
    let text = "The session is unknown or has ended. Send `initialize` for a new one.";
    (StatusCode::NOT_FOUND, text).into_response().into()
}
