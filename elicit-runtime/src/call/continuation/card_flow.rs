//! The id of a card's flow, with which a card that has lost its ticket can ask how the flow stands.
//!
//! It is `base64url(random bytes, time, MAC)`. The model can read it, and it approves nothing. The
//! MAC shows that the flow is one whose entry the store would still hold.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;

use super::keys::{MIN_MAC_BYTES, random};
use super::{Codec, CryptoError};
use crate::value::digest::Digest;

const RANDOM_BYTES: usize = 16;

/// The call that the id is good for, beside the server and the actor.
#[derive(Clone, Copy)]
pub(crate) struct CardFlow<'a> {
    pub(crate) tool: &'a str,
    pub(crate) args_digest: &'a str,
    /// The store's id, unless the tool may run twice.
    pub(crate) store: Option<&'a str>,
}

impl CardFlow<'_> {
    /// This is a digest, and a continuation's payload never is one. So neither MAC can stand for the other.
    fn signed_text(self, head: &[u8]) -> String {
        let parts = serde_json::json!([self.tool, self.args_digest, self.store, head]);
        Digest::default().text("card").value(&parts).finish()
    }
}

impl Codec<'_> {
    pub(crate) fn new_card_flow(&self, flow: CardFlow<'_>) -> Result<String, CryptoError> {
        let mut id = random::<RANDOM_BYTES>()?.to_vec();
        id.extend(self.now.to_be_bytes());
        let text = flow.signed_text(&id);
        let mac = self.keys.signing().sign(&self.binding, &text);
        id.extend(&mac[..MIN_MAC_BYTES]);
        Ok(BASE64.encode(id))
    }

    /// When the flow began, in seconds since 1970, if `id` is authentic and for this call.
    pub(crate) fn card_flow_began(&self, id: &str, flow: CardFlow<'_>) -> Option<u64> {
        let id = BASE64.decode(id).ok()?;
        let (head, mac) = id.split_last_chunk::<MIN_MAC_BYTES>()?;
        let time = head.get(RANDOM_BYTES..)?.try_into().ok()?;
        let text = flow.signed_text(head);
        if !self.keys.has_signed(&self.binding, &text, mac) {
            return None;
        }
        Some(u64::from_be_bytes(time))
    }
}
