//! What kind of client a test plays.

use serde_json::{Value, json};

use crate::call::caller::Actor;

/// A version of the protocol.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Protocol {
    /// The server sends forms while a request is open. They have no multi-selects.
    V2025_06_18,
    /// The server sends forms and URLs while a request is open.
    V2025_11_25,
    /// The server returns its questions in an `input_required` result, and the client calls again.
    V2026_07_28,
}

impl Protocol {
    /// Every version, oldest first.
    pub const ALL: &[Self] = &[Self::V2025_06_18, Self::V2025_11_25, Self::V2026_07_28];

    /// The version as the wire has it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::V2025_06_18 => "2025-06-18",
            Self::V2025_11_25 => "2025-11-25",
            Self::V2026_07_28 => "2026-07-28",
        }
    }
}

/// A protocol, with the capabilities that the client declares and the actor that it calls as.
#[derive(Debug, Clone)]
pub struct Profile {
    pub(super) protocol: Protocol,
    pub(super) capabilities: Value,
    pub(super) actor: Option<Actor>,
    #[cfg(feature = "http")]
    pub(super) head: Option<super::request::Head>,
}

impl Profile {
    /// A client without an actor that can show both forms and URLs.
    pub fn new(protocol: Protocol) -> Self {
        Self {
            protocol,
            capabilities: json!({ "elicitation": { "form": {}, "url": {} } }),
            actor: None,
            #[cfg(feature = "http")]
            head: None,
        }
    }

    /// Declares these capabilities instead. `json!({})` is a client that cannot be asked.
    #[must_use]
    pub fn capabilities(self, capabilities: Value) -> Self {
        Self {
            capabilities,
            ..self
        }
    }

    /// Calls as this actor, unless the server derives one from the profile's HTTP request.
    #[must_use]
    pub fn actor(self, actor: Actor) -> Self {
        Self {
            actor: Some(actor),
            ..self
        }
    }
}

impl From<Protocol> for Profile {
    fn from(protocol: Protocol) -> Self {
        Self::new(protocol)
    }
}

impl From<&Protocol> for Profile {
    fn from(protocol: &Protocol) -> Self {
        Self::new(*protocol)
    }
}
