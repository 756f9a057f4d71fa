//! The arguments that a card carries from round to round, as text. It is encrypted if they hold a secret.

use serde_json::{Map, Value};

use crate::call::continuation::{CryptoError, Key, KeyRing};
use crate::call::tool::Tool;
use crate::limits::Limits;
use crate::server::transport::scanner::Scanner;
use crate::value::json;

/// No JSON begins like this.
const PREFIX: &str = "encrypted:";

/// Reads the arguments that a card has sent. A text is held to the limits of the request that it stands for.
pub(super) fn read(sent: Value, limits: &Limits) -> Result<Map<String, Value>, &'static str> {
    let not_an_object = "`arguments` must be an object";
    let text = match sent {
        Value::Null => return Ok(Map::new()),
        Value::Object(arguments) => return Ok(arguments),
        Value::String(text) => text,
        _ => return Err(not_an_object),
    };
    let mut scanner = Scanner::default();
    scanner.feed(text.as_bytes());
    if scanner.values > limits.request_values {
        return Err("`arguments` has more values than `Limits::request_values`");
    }
    match json::parse(text.as_bytes()) {
        Ok(Value::Object(arguments)) => Ok(arguments),
        _ => Err(not_an_object),
    }
}

impl KeyRing {
    /// The text that a pending result gives to the card, which sends it back with its answers.
    ///
    /// `name` is what the model called, and `tool` what serves that.
    pub(super) fn as_text(
        &self,
        name: &str,
        tool: &Tool,
        arguments: &Map<String, Value>,
    ) -> String {
        let text = serde_json::to_string(arguments).unwrap_or_default();
        if !tool.params.iter().any(|param| param.has_secret) {
            return text;
        }
        match key_for(self.signing(), name).and_then(|key| key.encrypt(text.as_bytes())) {
            Ok(encrypted) => format!("{PREFIX}{encrypted}"),
            Err(_) => String::new(),
        }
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
