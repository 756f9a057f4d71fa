//! Resources: text, bytes, and JSON from a template.

use base64::prelude::{BASE64_STANDARD, Engine};
use elicit_runtime::elicit;
use elicit_runtime::serde_json::{Value, json};

use crate::content::PNG;

/// A line of text.
#[elicit(resource = "test://static-text")]
fn text() -> &'static str {
    "A line of text."
}

/// A picture.
#[elicit(resource = "test://static-binary", mime = "image/png")]
fn picture() -> Result<Vec<u8>, base64::DecodeError> {
    BASE64_STANDARD.decode(PNG)
}

/// The id in its URI.
#[elicit(resource = "test://template/{id}/data")]
fn data(id: u32) -> Value {
    json!({ "id": id })
}
