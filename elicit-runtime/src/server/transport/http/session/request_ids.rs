//! Refuses a request whose id is in use in its session, and keeps apart those that use an id in turn.
//!
//! rmcp routes a response by its id alone. It also does not say when it has dropped the response to a
//! cancelled request, so there is no moment from which it could safely be given that id again. It
//! therefore never gets an id twice: one that it may have seen is replaced with an alias.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};

use crate::lock::locked;

/// An alias is this, a serial number, a colon, and the client's id as JSON.
const ALIAS_PREFIX: &str = "elicit-alias-";

/// The ids of one session.
#[derive(Clone, Default)]
pub(super) struct RequestIds(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// The client's id of each request in progress, with the id that rmcp knows it by.
    in_use: HashMap<RequestId, RequestId>,
    /// A number above this is new, so a client that counts upwards needs no aliases.
    highest: Option<i64>,
    aliases: u64,
}

/// Frees a request's id when its handler and its stream have both ended. A response that the
/// client has not waited for passes through no stream, and so would not free it.
pub(super) struct HeldId {
    ids: RequestIds,
    unique: RequestId,
}

impl Drop for HeldId {
    fn drop(&mut self) {
        self.ids.release(&self.unique);
    }
}

impl RequestIds {
    /// Takes an id, and replaces it with the one for rmcp. Gives `None` if it is in use.
    pub(super) fn hold(&self, id: &mut RequestId) -> Option<HeldId> {
        let mut state = locked(&self.0);
        if state.in_use.contains_key(id) {
            return None;
        }
        let unique = state.unique(id);
        let original = std::mem::replace(id, unique.clone());
        state.in_use.insert(original, unique.clone());
        Some(HeldId {
            ids: self.clone(),
            unique,
        })
    }

    /// A cancelled request gets no response, so its id is free from here on.
    pub(super) fn release_if_cancelled(&self, message: &mut ClientJsonRpcMessage) {
        if let JsonRpcMessage::Notification(message) = message
            && let ClientNotification::CancelledNotification(cancel) = &mut message.notification
            && let Some(id) = &mut cancel.params.request_id
            && let Some(unique) = locked(&self.0).in_use.remove(id)
        {
            *id = unique;
        }
    }

    /// Frees the id of a response, and puts the client's in place of an alias.
    ///
    /// Call this before the response goes out, since the client may use the id as soon as it has read that.
    pub(super) fn release_if_answered(&self, message: &mut Arc<ServerJsonRpcMessage>) {
        let unique = match &**message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
        };
        let Some(unique) = unique else {
            return;
        };
        self.release(unique);
        let Some(id) = original(unique) else {
            return;
        };
        // rmcp's cache shares the message, so a change copies it.
        match Arc::make_mut(message) {
            JsonRpcMessage::Response(response) => response.id = id,
            JsonRpcMessage::Error(error) => error.id = Some(id),
            JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => {}
        }
    }

    /// Frees the id of the request that rmcp knows as `unique`, unless a later request has it by now.
    fn release(&self, unique: &RequestId) {
        let id = original(unique).unwrap_or_else(|| unique.clone());
        let mut state = locked(&self.0);
        if state.in_use.get(&id) == Some(unique) {
            state.in_use.remove(&id);
        }
    }
}

impl State {
    /// An id that rmcp has not had in this session.
    fn unique(&mut self, id: &RequestId) -> RequestId {
        if let RequestId::Number(number) = *id
            && Some(number) > self.highest
        {
            self.highest = Some(number);
            return id.clone();
        }
        self.aliases += 1;
        let json = id.clone().into_json_value();
        RequestId::String(format!("{ALIAS_PREFIX}{}:{json}", self.aliases).into())
    }
}

/// The client's id, if this is an alias.
fn original(id: &RequestId) -> Option<RequestId> {
    let RequestId::String(text) = id else {
        return None;
    };
    let (_, json) = text.strip_prefix(ALIAS_PREFIX)?.split_once(':')?;
    serde_json::from_str(json).ok()
}
