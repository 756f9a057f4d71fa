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
        self.add_text(text);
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
        self.add_entries(Vec::from_iter(entries));
        self
    }

    pub(crate) fn value(mut self, value: &Value) -> Self {
        self.add_value(value);
        self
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

    fn add_text(&mut self, text: &str) {
        self.0.update(b"s");
        self.0.update((text.len() as u64).to_be_bytes());
        self.0.update(text);
    }

    fn add_entries(&mut self, mut entries: Vec<(&String, &Value)>) {
        entries.sort_unstable_by_key(|(key, _)| *key);
        self.0.update(b"{");
        for (key, value) in entries {
            self.add_text(key);
            self.add_value(value);
        }
        self.0.update(b"}");
    }

    fn add_value(&mut self, value: &Value) {
        let mut digits = itoa::Buffer::new();
        match value {
            Value::String(text) => self.add_text(text),
            Value::Object(object) => self.add_entries(Vec::from_iter(object)),
            Value::Array(items) => {
                self.0.update(b"[");
                items.iter().for_each(|item| self.add_value(item));
                self.0.update(b"]");
            }
            // By its bits, since the way that a float is printed may change.
            Value::Number(number) if number.is_f64() => {
                let bits = number.as_f64().unwrap_or_default().to_bits();
                self.add_scalar(b"f", digits.format(bits));
            }
            Value::Number(number) => match number.as_u64() {
                Some(whole) => self.add_scalar(b"v", digits.format(whole)),
                None => self.add_scalar(b"v", &number.to_string()),
            },
            Value::Bool(true) => self.add_scalar(b"v", "true"),
            Value::Bool(false) => self.add_scalar(b"v", "false"),
            Value::Null => self.add_scalar(b"v", "null"),
        }
    }

    fn add_scalar(&mut self, kind: &[u8; 1], text: &str) {
        self.0.update(kind);
        self.add_text(text);
    }
}
