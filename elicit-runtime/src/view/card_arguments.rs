//! Encrypts the arguments that a card carries from round to round, where they hold a secret.

use serde_json::Value;

use crate::call::continuation::{CryptoError, Key, KeyRing};

/// No JSON begins like this.
const PREFIX: &str = "encrypted:";

impl KeyRing {
    /// The text that stands for these arguments of this tool.
    pub(super) fn encrypt_arguments(
        &self,
        tool: &str,
        arguments: &Value,
    ) -> Result<String, CryptoError> {
        let encrypted = key_for(self.signing(), tool)?.encrypt(arguments.to_string().as_bytes())?;
        Ok(format!("{PREFIX}{encrypted}"))
    }

    /// Decrypts arguments that are encrypted. Under a lost key they become `null`, which is harmless
    /// since the flow's state does not open either.
    pub(super) fn decrypt_arguments(&self, tool: &str, arguments: &mut Value) {
        let Some(encrypted) = arguments
            .as_str()
            .and_then(|text| text.strip_prefix(PREFIX))
        else {
            return;
        };
        let json = self
            .all()
            .find_map(|key| key_for(key, tool).ok()?.decrypt(encrypted));
        // The text goes on to be parsed as any other, within the limits.
        *arguments = json.and_then(|json| String::from_utf8(json).ok()).into();
    }
}

/// A key of their own, so that no state can be passed off as arguments and read in an error.
fn key_for(key: &Key, tool: &str) -> Result<Key, CryptoError> {
    Key::new(key.derive("elicit card arguments", tool).as_bytes())
}
