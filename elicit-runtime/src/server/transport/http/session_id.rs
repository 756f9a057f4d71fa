//! Ties an older client's session to the actor that opened it.
//!
//! The client gets rmcp's session id with a MAC over it and the actor, so nothing is stored.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use http::{HeaderMap, HeaderValue};

use crate::call::caller::Actor;
use crate::call::continuation::Binding;
use crate::call::runtime::Runtime;

pub(super) const HEADER: &str = "mcp-session-id";

pub(super) fn of(headers: &HeaderMap) -> Option<&str> {
    headers.get(HEADER)?.to_str().ok()
}

pub(super) struct Owner<'a> {
    pub(super) runtime: &'a Runtime,
    pub(super) actor: Option<&'a Actor>,
}

impl Owner<'_> {
    /// Puts the MAC on the session id of a response.
    pub(super) fn stamp(&self, headers: &mut HeaderMap) {
        let Some(id) = of(headers) else {
            return;
        };
        let mac = BASE64.encode(self.runtime.keys.signing().sign(&self.binding(), id));
        if let Ok(stamped) = HeaderValue::try_from(format!("{id}.{mac}")) {
            headers.insert(HEADER, stamped);
        }
    }

    /// Takes the MAC off the session id of a request. Gives `false` if it is not this actor's.
    pub(super) fn admit(&self, headers: &mut HeaderMap) -> bool {
        let Some(stamped) = headers.get(HEADER) else {
            return true;
        };
        self.unstamped(stamped)
            .map(|id| headers.insert(HEADER, id))
            .is_some()
    }

    fn unstamped(&self, stamped: &HeaderValue) -> Option<HeaderValue> {
        let (id, mac) = stamped.to_str().ok()?.rsplit_once('.')?;
        self.runtime
            .keys
            .signer_of(&self.binding(), id, &BASE64.decode(mac).ok()?)?;
        id.try_into().ok()
    }

    fn binding(&self) -> Binding<'_> {
        Binding {
            server: &self.runtime.settings.name,
            actor: self.actor,
            method: "initialize",
        }
    }
}
