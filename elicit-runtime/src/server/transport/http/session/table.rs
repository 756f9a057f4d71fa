//! Keeps the open sessions within their limit, of which each actor has a share.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use rmcp::model::InitializeRequestParams;
use rmcp::transport::streamable_http_server::session::SessionId;
use rmcp::transport::streamable_http_server::session::local::LocalSessionHandle;
use tokio_util::sync::CancellationToken;

use super::delivered::Delivered;
use super::request_ids::RequestIds;
use crate::call::caller::Actor;
use crate::server::load::{Overload, share};

pub(super) struct Table {
    limit: usize,
    open: HashMap<SessionId, Entry>,
    /// It has no entry for an owner without sessions. All callers without an actor are one owner.
    owners: HashMap<Option<Actor>, Counts>,
}

/// What a request needs of its session.
#[derive(Clone)]
pub(in crate::server::transport::http) struct Session {
    pub(super) worker: LocalSessionHandle,
    pub(super) ids: RequestIds,
    pub(super) delivered: Delivered,
    /// Ends the session, and cancels its calls.
    pub(super) ending: CancellationToken,
    /// `None` until the handshake has been answered.
    pub(in crate::server::transport::http) handshake: Option<Arc<InitializeRequestParams>>,
}

struct Entry {
    session: Session,
    owner: Option<Actor>,
    /// A standing GET stream is not counted, since most clients hold one for as long as they run.
    requests: usize,
    last_used: Instant,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    open: usize,
    busy: usize,
}

impl Table {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            limit,
            open: HashMap::new(),
            owners: HashMap::new(),
        }
    }

    /// Adds a session, which is busy with its handshake, if need be in place of another.
    pub(super) fn insert(
        &mut self,
        session: Session,
        owner: Option<Actor>,
    ) -> Result<(), Overload> {
        if self.open.len() >= self.limit {
            let id = self.to_displace(&owner);
            self.end(&id.ok_or(Overload::Sessions(self.limit))?);
        }
        let counts = self.owners.entry(owner.clone()).or_default();
        counts.open += 1;
        counts.busy += 1;
        let id = session.worker.id().clone();
        let entry = Entry {
            session,
            owner,
            requests: 1,
            last_used: Instant::now(),
        };
        self.open.insert(id, entry);
        Ok(())
    }

    /// The longest idle session of the owner who has the most, and at least as many as `newcomer`.
    fn to_displace(&self, newcomer: &Option<Actor>) -> Option<SessionId> {
        let has_idle = self.owners.iter().filter(|(_, it)| it.open > it.busy);
        // Among equals, the newcomer gives up one of its own.
        let (owner, counts) = has_idle.max_by_key(|&(owner, it)| (it.open, owner == newcomer))?;
        if counts.open < self.counts(newcomer).open {
            return None;
        }
        let all = self.open.iter();
        let idle = all.filter(|(_, entry)| entry.requests == 0 && entry.owner == *owner);
        let (id, _) = idle.min_by_key(|(_, entry)| entry.last_used)?;
        Some(id.clone())
    }

    fn counts(&self, owner: &Option<Actor>) -> Counts {
        self.owners.get(owner).copied().unwrap_or_default()
    }

    /// A session belongs to the actor that opened it, and for anyone else does not exist.
    pub(super) fn get(&self, id: &str, actor: Option<&Actor>) -> Option<Session> {
        let entry = self.open.get(id)?;
        if entry.owner.as_ref() != actor {
            return None;
        }
        Some(entry.session.clone())
    }

    pub(super) fn note_handshake(&mut self, id: &str, handshake: InitializeRequestParams) {
        if let Some(entry) = self.open.get_mut(id) {
            entry.session.handshake = Some(Arc::new(handshake));
        }
    }

    /// Counts a request. A busy session cannot be displaced, so one actor may have only its share of those.
    pub(super) fn begin_request(&mut self, id: &str) -> Result<(), Overload> {
        let Some(entry) = self.open.get_mut(id) else {
            return Ok(());
        };
        if entry.requests == 0
            && let Some(counts) = self.owners.get_mut(&entry.owner)
        {
            if entry.owner.is_some() && counts.busy >= share(self.limit) {
                return Err(Overload::ActorSessions(share(self.limit)));
            }
            counts.busy += 1;
        }
        entry.requests += 1;
        Ok(())
    }

    pub(super) fn end_request(&mut self, id: &str) {
        let Some(entry) = self.open.get_mut(id) else {
            return;
        };
        entry.requests -= 1;
        entry.last_used = Instant::now();
        if entry.requests == 0
            && let Some(counts) = self.owners.get_mut(&entry.owner)
        {
            counts.busy -= 1;
        }
    }

    pub(super) fn end(&mut self, id: &str) {
        let Some(entry) = self.open.remove(id) else {
            return;
        };
        entry.session.ending.cancel();
        if let Some(counts) = self.owners.get_mut(&entry.owner) {
            counts.open -= 1;
            counts.busy -= usize::from(entry.requests > 0);
            if counts.open == 0 {
                self.owners.remove(&entry.owner);
            }
        }
    }
}
