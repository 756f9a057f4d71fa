//! Continuations of format 2, whose contents a client cannot read.

use chacha20poly1305::aead::Aead;
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};

use crate::call::continuation::{Cipher, Key, random};
use crate::call::hook::StartHook;
use crate::server::builder::Server;

// Every server with this feature can open the format, so that replicas may start to write it one by one.
inventory::submit!(StartHook(|_, settings, _| {
    settings.cipher = Some(Cipher { encrypt, decrypt });
}));

impl Server {
    /// Encrypts continuations, so that a client cannot read the proposal and the answers in them.
    ///
    /// Deploy the `encrypt` feature to every replica first, and call this in a second deploy: a
    /// server with the feature opens both formats.
    ///
    /// ```
    /// let server = elicit_runtime::Server::new("shop").key([7; 32]).encrypt_state();
    /// ```
    pub fn encrypt_state(mut self) -> Self {
        self.settings.encrypts = true;
        self
    }
}

fn cipher(key: &Key) -> XChaCha20Poly1305 {
    XChaCha20Poly1305::new(key.derive("elicit encryption", "2").as_bytes())
}

/// Gives the random nonce, followed by the ciphertext.
fn encrypt(key: &Key, plain: &[u8]) -> Result<Vec<u8>, String> {
    let nonce = random::<24>()?;
    let encrypted = cipher(key).encrypt(&nonce.into(), plain);
    Ok([&nonce[..], &encrypted.map_err(|error| error.to_string())?].concat())
}

fn decrypt(key: &Key, bytes: &[u8]) -> Option<Vec<u8>> {
    let (nonce, encrypted) = bytes.split_first_chunk::<24>()?;
    cipher(key).decrypt(nonce.into(), encrypted).ok()
}
