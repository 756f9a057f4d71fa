//! Keeps older clients' sessions within their limit, and forgets each result once it is delivered.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::{Stream, StreamExt, stream};
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::streamable_http_server::session::local::{
    LocalSessionManager, LocalSessionManagerError,
};
use rmcp::transport::streamable_http_server::session::{
    ServerSseMessage, SessionId, SessionManager,
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::limits::Limits;
use crate::lock::locked;
use crate::server::transport::request_ids::{self, RequestIds};

/// How long a result that was not delivered can be fetched. Clients are told to come back in three seconds.
const RESUME_WAIT: Duration = Duration::from_secs(15);

type Result<T, E = LocalSessionManagerError> = std::result::Result<T, E>;

pub(super) struct Sessions {
    inner: LocalSessionManager,
    slots: Arc<Semaphore>,
    open: Mutex<HashMap<SessionId, Session>>,
}

struct Session {
    slot: OwnedSemaphorePermit,
    /// Shared with each request in progress, so a session with no other reference is idle.
    last_used: Arc<Mutex<Instant>>,
    ids: RequestIds,
}

/// Keeps a session from being idle.
pub(super) struct InUse(Arc<Mutex<Instant>>);

impl Drop for InUse {
    fn drop(&mut self) {
        *locked(&self.0) = Instant::now();
    }
}

/// Frees a request's id when its handler and its stream have both ended. A response that the
/// client has not waited for passes through no stream, and so would not free it.
struct HeldId {
    ids: RequestIds,
    id: RequestId,
}

impl Drop for HeldId {
    fn drop(&mut self) {
        self.ids.release(&self.id);
    }
}

impl Sessions {
    pub(super) fn new(limits: &Limits) -> Self {
        let mut inner = LocalSessionManager::default();
        let config = &mut inner.session_config;
        // A session is idle while its person thinks, and must outlast that.
        config.keep_alive = config
            .keep_alive
            .map(|idle| idle.saturating_add(limits.answer_wait));
        config.completed_cache_ttl = RESUME_WAIT;
        let slots = Semaphore::new(limits.sessions.min(Semaphore::MAX_PERMITS));
        Self {
            inner,
            slots: Arc::new(slots),
            open: Mutex::default(),
        }
    }

    /// Room for a new session, if need be that of the one which has been idle longest.
    pub(super) async fn reserve(&self) -> Option<OwnedSemaphorePermit> {
        if let Ok(slot) = Arc::clone(&self.slots).try_acquire_owned() {
            return Some(slot);
        }
        let (id, slot) = {
            let mut open = locked(&self.open);
            let idle = open
                .iter()
                .filter(|(_, session)| Arc::strong_count(&session.last_used) == 1);
            let id = idle
                .min_by_key(|(_, session)| *locked(&session.last_used))?
                .0
                .clone();
            let slot = open.remove(&id)?.slot;
            (id, slot)
        };
        _ = self.inner.close_session(&id).await;
        Some(slot)
    }

    /// Gives the reserved room to the session that rmcp has opened.
    pub(super) fn occupy(&self, id: &str, slot: OwnedSemaphorePermit) {
        let session = Session {
            slot,
            last_used: Arc::new(Mutex::new(Instant::now())),
            ids: RequestIds::default(),
        };
        locked(&self.open).insert(id.into(), session);
    }

    pub(super) fn enter(&self, id: &str) -> Option<InUse> {
        Some(InUse(Arc::clone(&locked(&self.open).get(id)?.last_used)))
    }

    fn request_ids(&self, id: &SessionId) -> Result<RequestIds> {
        match locked(&self.open).get(id) {
            Some(session) => Ok(session.ids.clone()),
            None => Err(LocalSessionManagerError::SessionNotFound(id.clone())),
        }
    }
}

/// Frees the id of the request that an event answers, and gives the event as the client must see it.
fn outgoing(ids: &RequestIds, mut event: ServerSseMessage) -> ServerSseMessage {
    if let Some(message) = &mut event.message
        && let Some(id) = request_ids::answered(message)
    {
        ids.release(id);
        // rmcp's cache shares the message, so a change copies it.
        if request_ids::original(id).is_some() {
            request_ids::restore(Arc::make_mut(message));
        }
    }
    event
}

impl SessionManager for Sessions {
    type Error = LocalSessionManagerError;
    type Transport = <LocalSessionManager as SessionManager>::Transport;

    /// rmcp would keep each result for a while, and go through them all for every message.
    async fn create_stream(
        &self,
        id: &SessionId,
        mut message: ClientJsonRpcMessage,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static> {
        let ids = self.request_ids(id)?;
        if let Err(refusal) = ids.admit(&mut message) {
            let refusal = ServerSseMessage::from_message(*refusal);
            return Ok(stream::iter([refusal]).left_stream());
        }
        let held = match &message {
            ClientJsonRpcMessage::Request(request) => Some(Arc::new(HeldId {
                ids: ids.clone(),
                id: request.id.clone(),
            })),
            _ => None,
        };
        message.insert_extension(held.clone());

        let session = self.inner.sessions.read().await.get(id).cloned();
        let session =
            session.ok_or_else(|| LocalSessionManagerError::SessionNotFound(id.clone()))?;
        let mut channel = session.establish_request_wise_channel().await?;
        let request = channel.http_request_id;
        session.push_message(message, request).await?;
        let events = stream::poll_fn(move |context| channel.inner.poll_recv(context));
        let events = events.map(move |event| {
            let _held = &held;
            if let Some(request) = request
                && let Some(ServerJsonRpcMessage::Response(_) | ServerJsonRpcMessage::Error(_)) =
                    event.message.as_deref()
            {
                let session = session.clone();
                tokio::spawn(async move { session.close_request_wise_channel(request).await });
            }
            outgoing(&ids, event)
        });
        Ok(events.right_stream())
    }

    /// rmcp calls this however a session ends.
    async fn close_session(&self, id: &SessionId) -> Result<()> {
        locked(&self.open).remove(id);
        self.inner.close_session(id).await
    }

    async fn create_session(&self) -> Result<(SessionId, Self::Transport)> {
        self.inner.create_session().await
    }

    async fn initialize_session(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> Result<ServerJsonRpcMessage> {
        self.inner.initialize_session(id, message).await
    }

    async fn has_session(&self, id: &SessionId) -> Result<bool> {
        self.inner.has_session(id).await
    }

    fn is_session_gone(&self, error: &Self::Error) -> bool {
        self.inner.is_session_gone(error)
    }

    async fn accept_message(
        &self,
        id: &SessionId,
        mut message: ClientJsonRpcMessage,
    ) -> Result<()> {
        // Only a request can be refused, and rmcp brings none here.
        _ = self.request_ids(id)?.admit(&mut message);
        self.inner.accept_message(id, message).await
    }

    async fn create_standalone_stream(
        &self,
        id: &SessionId,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static> {
        let ids = self.request_ids(id)?;
        let events = self.inner.create_standalone_stream(id).await?;
        // rmcp sends a response here if its request was cancelled while the response was on its way.
        Ok(events.map(move |event| outgoing(&ids, event)))
    }

    async fn resume(
        &self,
        id: &SessionId,
        last_event_id: String,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static> {
        let ids = self.request_ids(id)?;
        let events = self.inner.resume(id, last_event_id).await?;
        Ok(events.map(move |event| outgoing(&ids, event)))
    }
}
