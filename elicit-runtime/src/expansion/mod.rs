//! What generated code calls. Nothing here is part of the public API.

mod tools;
mod types;

pub use tools::*;
pub use types::*;
pub use {schemars, serde, serde_json};
