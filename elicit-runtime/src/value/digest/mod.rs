//! Fingerprints of JSON values, in which the order of keys plays no part.
//!
//! The keys of a store are made of these, so the encoding must never change.

mod serialized;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Map, Value};
use sha2::{Digest as _, Sha256};

/// A SHA-256 to which texts and values are added, each behind its kind and its length.
#[derive(Default)]
pub(crate) struct Digest(Sha256);

impl Digest {
    pub(crate) fn text(mut self, text: &str) -> Self {
        self.0.update([b's']);
        self.0.update((text.len() as u64).to_be_bytes());
        self.0.update(text);
        self
    }

    pub(crate) fn object(self, object: &Map<String, Value>) -> Self {
        self.entries(object)
    }

    /// Adds an object that has these entries.
    pub(crate) fn entries<'a>(
        mut self,
        entries: impl IntoIterator<Item = (&'a String, &'a Value)>,
    ) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_unstable_by_key(|(key, _)| *key);
        self = self.mark(b'{');
        for (key, value) in entries {
            self = self.text(key).value(value);
        }
        self.mark(b'}')
    }

    pub(crate) fn value(self, value: &Value) -> Self {
        match value {
            Value::String(text) => self.text(text),
            Value::Object(object) => self.object(object),
            Value::Array(items) => items.iter().fold(self.mark(b'['), Self::value).mark(b']'),
            // By its bits, since the way that a float is printed may change.
            Value::Number(number) if number.is_f64() => {
                let bits = number.as_f64().unwrap_or_default().to_bits();
                self.mark(b'f').text(&bits.to_string())
            }
            scalar => self.mark(b'v').text(&scalar.to_string()),
        }
    }

    pub(crate) fn finish(self) -> String {
        URL_SAFE_NO_PAD.encode(self.0.finalize())
    }

    /// The first characters of what [`finish`](Self::finish) gives. Each holds six bits.
    pub(crate) fn finish_short(self, chars: usize) -> String {
        let mut text = self.finish();
        text.truncate(chars);
        text
    }

    fn mark(mut self, mark: u8) -> Self {
        self.0.update([mark]);
        self
    }
}
