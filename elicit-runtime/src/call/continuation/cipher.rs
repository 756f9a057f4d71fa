//! Encrypts what a client or a store must not read.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use chacha20poly1305::aead::Aead;
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};

use super::CryptoError;
use super::keys::{Key, random};

const NONCE_BYTES: usize = 24;

impl Key {
    /// Gives a random nonce followed by the ciphertext, in base64url.
    pub(crate) fn encrypt(&self, plain: &[u8]) -> Result<String, CryptoError> {
        let nonce = random::<NONCE_BYTES>()?;
        let encrypted = self.cipher().encrypt(&nonce.into(), plain);
        // The nonce's length is a multiple of three, so the two encodings join into one.
        let mut text = BASE64.encode(nonce);
        BASE64.encode_string(encrypted.map_err(CryptoError::Cipher)?, &mut text);
        Ok(text)
    }

    pub(crate) fn decrypt(&self, text: &str) -> Option<Vec<u8>> {
        let bytes = BASE64.decode(text).ok()?;
        let (nonce, encrypted) = bytes.split_first_chunk::<NONCE_BYTES>()?;
        self.cipher().decrypt(nonce.into(), encrypted).ok()
    }

    fn cipher(&self) -> &XChaCha20Poly1305 {
        let derived = || XChaCha20Poly1305::new(self.derive("elicit encryption", "2").as_bytes());
        self.cipher.get_or_init(derived)
    }
}
