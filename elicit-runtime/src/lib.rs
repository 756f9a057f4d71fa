//! Typed questions, tools and stateless approvals for MCP servers, from one attribute.
//!
//! ```no_run
//! use elicit_runtime::{Server, elicit};
//!
//! /// How should it run?
//! #[elicit]
//! struct Settings {
//!     #[elicit(range = 1..=16, default = 2)]
//!     replicas: u8,
//!     hosts: Vec<String>,
//! }
//!
//! /// Create a project.
//! #[elicit(tool, confirm = "Create {name}?")]
//! fn create(name: String, #[elicit(ask)] settings: Settings) -> String {
//!     format!("{name} runs on {} replicas", settings.replicas)
//! }
//!
//! #[tokio::main]
//! async fn main() -> Result<(), elicit_runtime::Error> {
//!     Server::new("projects").module(module_path!()).serve_stdio().await
//! }
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | declare types and tools | [`macro@elicit`] |
//! | serve them | [`Server`], [`Plugin`], [`Limits`] |
//! | have a price or a deletion approved | [`Policy`], [`Approved`] |
//! | ask from a tool's body, or outside MCP | [`Interview`], [`Communicator`] |
//! | keep a value between calls | [`Handle`] |
//! | test it all in process | [`testing`] |
//!
//! The features are `http`, `terminal`, `code` and `proofs`, and `chrono`, `jiff`, `url` and `uuid`
//! for those crates' types. The repository's `docs` folder has a tutorial and a reference.

#![forbid(unsafe_code)]
#![warn(unreachable_pub)]

// Lets this crate use its own macros.
extern crate self as elicit_runtime;

#[doc(hidden)]
#[path = "expansion/mod.rs"]
pub mod __private;
mod approval;
mod caller;
mod clock;
mod communicator;
mod continuation;
#[cfg(feature = "code")]
mod descriptor;
mod digest;
mod elicitation;
mod error;
mod escape;
mod event;
mod flow;
pub mod form;
#[cfg(feature = "code")]
mod fragments;
mod handle;
mod json;
mod limits;
pub mod literal;
mod lock;
#[cfg(feature = "proofs")]
pub mod proofs;
mod proposition;
mod read;
#[cfg(feature = "code")]
mod recovery;
mod round;
mod schema;
mod select;
mod server;
pub mod shape;
pub mod spec;
#[cfg(feature = "terminal")]
mod terminal;
pub mod testing;
mod tool;
mod types;

pub use approval::{Answer, Approved, Consent, Decision, Grounds, Policy, Prepared};
pub use caller::{Actor, Caller};
pub use communicator::{Communicator, ElicitError};
#[cfg(feature = "code")]
pub use descriptor::Descriptor;
pub use elicit_macros::{Elicit, elicit};
pub use elicitation::Elicitation;
pub use error::{Error, ToolError};
pub use escape::escaped;
pub use event::{Event, Outcome, Reason};
#[cfg(feature = "code")]
pub use fragments::Fragments;
pub use handle::{AnyHandle, Handle, Handles};
pub use limits::Limits;
pub use literal::ToCodeLiteral;
pub use proposition::{And, Established, Prop, Proposition, VerifiedWorkflow, both};
#[cfg(feature = "code")]
pub use recovery::{EmitCode, Invocation, Recorder, Recording, RecoveryError};
pub use round::{Call, Interview, Visited};
pub use select::{ElicitComplete, Prompt, Select};
pub use server::{Server, Tools};
pub use spec::{ElicitIntrospect, ElicitSpec};
#[cfg(feature = "terminal")]
pub use terminal::Terminal;
pub use tool::{Plugin, ToolInfo, Toolset};
pub use types::Invalid;
#[cfg(feature = "http")]
pub use {axum, http};
pub use {rmcp, schemars, serde, serde_json};
