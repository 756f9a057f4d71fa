//! The keys that sign and verify continuations. None of these types can be printed.

use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use chacha20poly1305::XChaCha20Poly1305;
use hmac::digest::CtOutput;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::CryptoError;
use crate::call::caller::Actor;

const MIN_KEY_BYTES: usize = 32;

/// The length to which a MAC is cut where it must be short.
pub(super) const MIN_MAC_BYTES: usize = 16;

pub(super) const INTERACTION_ID_BYTES: usize = 18;

/// What a signature is good for, beside the text that it signs.
#[derive(Clone, Copy)]
pub(crate) struct Binding<'a> {
    pub(crate) server: &'a str,
    pub(crate) actor: Option<&'a Actor>,
    pub(crate) method: &'a str,
}

#[derive(Clone)]
pub(crate) struct Key {
    mac: Hmac<Sha256>,
    /// Derived from the key when it is first needed.
    pub(super) cipher: OnceLock<XChaCha20Poly1305>,
}

impl Key {
    pub(crate) fn new(bytes: &[u8]) -> Result<Self, CryptoError> {
        match Hmac::new_from_slice(bytes) {
            Ok(mac) if bytes.len() >= MIN_KEY_BYTES => Ok(Self {
                mac,
                cipher: OnceLock::new(),
            }),
            _ => Err(CryptoError::ShortKey {
                bytes: bytes.len(),
                needed: MIN_KEY_BYTES,
            }),
        }
    }

    pub(crate) fn random() -> Result<Self, CryptoError> {
        Self::new(&random::<MIN_KEY_BYTES>()?)
    }

    pub(crate) fn sign(&self, binding: &Binding<'_>, text: &str) -> [u8; 32] {
        self.bound(binding, text).finalize().into_bytes().into()
    }

    pub(super) fn interaction_id(&self, jti: &str) -> String {
        BASE64.encode(&self.derive("elicit interaction", jti).as_bytes()[..INTERACTION_ID_BYTES])
    }

    /// Bytes for another purpose, from which this key cannot be worked out.
    pub(crate) fn derive(&self, purpose: &str, text: &str) -> CtOutput<Hmac<Sha256>> {
        self.over(&[Some(purpose), Some(text)]).finalize()
    }

    fn bound(&self, binding: &Binding<'_>, text: &str) -> Hmac<Sha256> {
        self.over(&[
            Some("elicit state"),
            Some(binding.server),
            binding.actor.map(Actor::id),
            binding.actor.and_then(Actor::scope),
            Some(binding.method),
            Some(text),
        ])
    }

    /// Each part goes in behind its length, so that no two lists of parts read alike.
    fn over(&self, parts: &[Option<&str>]) -> Hmac<Sha256> {
        let mut mac = self.mac.clone();
        for part in parts {
            let length = match part {
                Some(part) => part.len() as u64,
                None => u64::MAX,
            };
            mac.update(&length.to_be_bytes());
            mac.update(part.unwrap_or_default().as_bytes());
        }
        mac
    }
}

/// The first key signs, and all of them verify.
pub(crate) struct KeyRing {
    pub(crate) first: Key,
    pub(crate) others: Vec<Key>,
}

impl KeyRing {
    pub(crate) fn signing(&self) -> &Key {
        &self.first
    }

    /// The key under which `mac` is right. Each comparison takes constant time.
    pub(crate) fn signer_of(&self, binding: &Binding<'_>, text: &str, mac: &[u8]) -> Option<&Key> {
        self.all()
            .find(|key| key.bound(binding, text).verify_slice(mac).is_ok())
    }

    /// Whether `mac` is the start of the right one, under any of the keys.
    pub(super) fn has_signed(
        &self,
        binding: &Binding<'_>,
        text: &str,
        mac: &[u8; MIN_MAC_BYTES],
    ) -> bool {
        self.all()
            .any(|key| key.bound(binding, text).verify_truncated_left(mac).is_ok())
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Key> {
        std::iter::once(&self.first).chain(&self.others)
    }
}

pub(crate) fn random<const N: usize>() -> Result<[u8; N], CryptoError> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(CryptoError::NoRandomBytes)?;
    Ok(bytes)
}
