//! What generated code calls. Nothing here is part of the public API.

mod types;

pub use types::*;
pub use {schemars, serde, serde_json};
