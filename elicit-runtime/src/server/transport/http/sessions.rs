//! Keeps older clients' sessions within their limit, and forgets each result once it is delivered.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::{Stream, StreamExt, stream};
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::streamable_http_server::session::local::{
    LocalSessionManager, LocalSessionManagerError,
};
use rmcp::transport::streamable_http_server::session::{
    ServerSseMessage, SessionId, SessionManager,
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::limits::Limits;
use crate::lock::locked;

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
}

/// Keeps a session from being idle.
pub(super) struct InUse(Arc<Mutex<Instant>>);

impl Drop for InUse {
    fn drop(&mut self) {
        *locked(&self.0) = Instant::now();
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
        let last_used = Arc::new(Mutex::new(Instant::now()));
        locked(&self.open).insert(id.into(), Session { slot, last_used });
    }

    pub(super) fn enter(&self, id: &str) -> Option<InUse> {
        Some(InUse(Arc::clone(&locked(&self.open).get(id)?.last_used)))
    }
}

impl SessionManager for Sessions {
    type Error = LocalSessionManagerError;
    type Transport = <LocalSessionManager as SessionManager>::Transport;

    /// rmcp would keep each result for a while, and go through them all for every message.
    async fn create_stream(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static> {
        let session = self.inner.sessions.read().await.get(id).cloned();
        let session =
            session.ok_or_else(|| LocalSessionManagerError::SessionNotFound(id.clone()))?;
        let mut channel = session.establish_request_wise_channel().await?;
        let request = channel.http_request_id;
        session.push_message(message, request).await?;
        let events = stream::poll_fn(move |context| channel.inner.poll_recv(context));
        Ok(events.inspect(move |event| {
            if let Some(request) = request
                && let Some(ServerJsonRpcMessage::Response(_) | ServerJsonRpcMessage::Error(_)) =
                    event.message.as_deref()
            {
                let session = session.clone();
                tokio::spawn(async move { session.close_request_wise_channel(request).await });
            }
        }))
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

    async fn accept_message(&self, id: &SessionId, message: ClientJsonRpcMessage) -> Result<()> {
        self.inner.accept_message(id, message).await
    }

    async fn create_standalone_stream(
        &self,
        id: &SessionId,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static> {
        self.inner.create_standalone_stream(id).await
    }

    async fn resume(
        &self,
        id: &SessionId,
        last_event_id: String,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static> {
        self.inner.resume(id, last_event_id).await
    }
}
