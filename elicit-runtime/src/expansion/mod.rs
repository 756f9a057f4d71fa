//! What generated code calls. Nothing here is part of the public API.

mod factories;
mod tools;
mod types;
mod workflows;

pub use factories::*;
pub use tools::*;
pub use types::*;
pub use workflows::*;
pub use {schemars, serde, serde_json};
