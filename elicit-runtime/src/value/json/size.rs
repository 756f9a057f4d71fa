//! Tells whether some JSON is large, in a time that does not grow with its size.

use serde_json::{Map, Value};

/// What a value counts for beside its text.
const VALUE_BYTES: usize = 16;

/// About how many bytes some values have. It stops counting once they pass its limit.
pub(crate) struct Size {
    bytes: usize,
    limit: usize,
}

impl Size {
    pub(crate) fn up_to(limit: usize) -> Self {
        Self { bytes: 0, limit }
    }

    pub(crate) fn is_past_limit(&self) -> bool {
        self.bytes > self.limit
    }

    pub(crate) fn add_text(&mut self, text: &str) {
        self.bytes += text.len();
    }

    pub(crate) fn add_object(&mut self, object: &Map<String, Value>) {
        for (key, value) in object {
            if self.is_past_limit() {
                return;
            }
            self.add_text(key);
            self.add(value);
        }
    }

    pub(crate) fn add(&mut self, value: &Value) {
        self.bytes += VALUE_BYTES;
        match value {
            Value::String(text) => self.add_text(text),
            Value::Object(object) => self.add_object(object),
            Value::Array(items) => {
                for item in items {
                    if self.is_past_limit() {
                        return;
                    }
                    self.add(item);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
}
