//! Refuses a request whose id is in use on its connection, and keeps apart those that use an id in turn.
//!
//! rmcp routes a response by its id alone. It also does not say when it has dropped the response to a
//! cancelled request, so there is no moment from which it could safely be given that id again. It
//! therefore never gets an id twice: one that it may have seen is replaced with an alias.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ErrorData, GetMeta, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage, ServerNotification, ServerResult,
};

use crate::lock::locked;

/// An alias is this, a serial number, a colon, and the client's id as JSON.
const ALIAS_PREFIX: &str = "elicit-alias-";

const IN_USE: &str = "This request ran nothing: another request with the same id is still in \
    progress. Give each request an id of its own.";

/// The ids of one stdio connection or HTTP session.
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

impl RequestIds {
    /// Prepares a message for rmcp, or gives the error that refuses it.
    pub(super) fn admit(
        &self,
        message: &mut ClientJsonRpcMessage,
    ) -> Result<(), Box<ServerJsonRpcMessage>> {
        let mut state = locked(&self.0);
        match message {
            JsonRpcMessage::Request(request) => {
                let id = request.id.clone();
                if state.in_use.contains_key(&id) {
                    let error = ErrorData::invalid_request(IN_USE, None);
                    return Err(Box::new(ServerJsonRpcMessage::error(error, Some(id))));
                }
                request.id = state.unique(&id);
                state.in_use.insert(id, request.id.clone());
            }
            // A cancelled request gets no response, so its id is free from here on.
            JsonRpcMessage::Notification(message) => {
                if let ClientNotification::CancelledNotification(cancel) = &mut message.notification
                    && let Some(id) = &mut cancel.params.request_id
                    && let Some(unique) = state.in_use.remove(id)
                {
                    *id = unique;
                }
            }
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
        }
        Ok(())
    }

    /// Frees the id of the request that rmcp knows as `unique`, unless a later request has it by now.
    ///
    /// Call this before the response goes out, since the client may use the id as soon as it has read that.
    pub(super) fn release(&self, unique: &RequestId) {
        let id = original(unique).unwrap_or_else(|| unique.clone());
        let mut state = locked(&self.0);
        if state.in_use.get(&id) == Some(unique) {
            state.in_use.remove(&id);
        }
    }
}

impl State {
    /// An id that rmcp has not had on this connection.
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
pub(super) fn original(id: &RequestId) -> Option<RequestId> {
    let RequestId::String(text) = id else {
        return None;
    };
    let (_, json) = text.strip_prefix(ALIAS_PREFIX)?.split_once(':')?;
    serde_json::from_str(json).ok()
}

/// The id of the request that a message answers.
pub(super) fn answered(message: &ServerJsonRpcMessage) -> Option<&RequestId> {
    match message {
        JsonRpcMessage::Response(response) => Some(&response.id),
        JsonRpcMessage::Error(error) => error.id.as_ref(),
        JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
    }
}

/// Puts the client's id in place of each alias. A subscription is named by the id of its request.
pub(super) fn restore(message: &mut ServerJsonRpcMessage) {
    let id = match message {
        JsonRpcMessage::Response(response) => {
            if let ServerResult::SubscriptionsListenResult(result) = &mut response.result
                && let Some(id) = original(&response.id)
            {
                result.meta.set_subscription_id(id);
            }
            Some(&mut response.id)
        }
        JsonRpcMessage::Error(error) => error.id.as_mut(),
        JsonRpcMessage::Notification(message) => {
            let notification = &mut message.notification;
            let subscription = notification.get_meta().subscription_id();
            if let Some(id) = subscription.as_ref().and_then(original) {
                notification.get_meta_mut().set_subscription_id(id);
            }
            match notification {
                ServerNotification::CancelledNotification(cancel) => {
                    cancel.params.request_id.as_mut()
                }
                _ => None,
            }
        }
        JsonRpcMessage::Request(_) => None,
    };
    if let Some(id) = id
        && let Some(original) = original(id)
    {
        *id = original;
    }
}
