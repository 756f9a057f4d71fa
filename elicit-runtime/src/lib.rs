//! Typed questions, tools and approvals that run once, for MCP servers, from one attribute.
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
//! | declare types, tools, prompts and resources | [`macro@elicit`] |
//! | serve them | [`Server`], [`Plugin`], [`Limits`] |
//! | have a price or a deletion approved | [`Policy`], [`Approved`] |
//! | ask from a tool's body, or outside MCP | [`Interview`], [`Communicator`] |
//! | keep a value between calls | [`Handle`] |
//! | test it all in process | [`testing`] |
//!
//! # Features
//!
//! With no features, the crate serves on stdio.
//!
//! | Feature | Adds |
//! |---|---|
//! | `http` | streamable HTTP, alone or in an axum router |
//! | `oauth` | signing in by OAuth. It includes `http` |
//! | `cards`, `pages` | questions on hosts without forms: in a card in the chat, or on a page in the browser |
//! | `hosted-pages` | pages that an HTTP server serves behind a sign-in, and approval by a second person. It includes `oauth` and `tasks` |
//! | `tasks` | tools with the option `task`, whose bodies outlast their requests |
//! | `sqlite`, `postgres`, `redis` | those clients as a [`Store`], so that an approval runs once across replicas |
//! | `terminal` | a [`Communicator`] that asks in a terminal |
//! | `code` | fields that hold Rust, and recorded calls as a Rust program |
//! | `proofs` | proof harnesses for your types |
//! | `chrono`, `jiff`, `url`, `uuid` | those crates' types as fields |

#![forbid(unsafe_code)]
#![warn(unreachable_pub)]

// Lets this crate use its own macros.
extern crate self as elicit_runtime;

// The layers, in the order value, form, call, server. Each uses only those before it.
mod call;
pub mod form;
mod server;
mod value;

// What every layer may use.
mod error;
mod limits;
mod lock;

// The add-ons, which no layer names.
#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;
#[cfg(feature = "code")]
mod code;
mod complete;
#[cfg(feature = "oauth")]
mod oauth;
#[cfg(feature = "proofs")]
pub mod proofs;
pub mod spec;
mod store;
#[cfg(feature = "tasks")]
mod tasks;
pub mod testing;
#[cfg(any(feature = "cards", feature = "pages", feature = "hosted-pages"))]
mod view;

pub mod literal {
    //! Writes a value as the Rust expression that builds it, and such code as a cargo project.

    #[cfg(feature = "code")]
    pub use crate::code::emitted::Emitted;
    #[cfg(feature = "code")]
    pub use crate::code::program::{NoProject, Program, Project};
    pub use crate::value::literal::{Code, Dependency, NoLiteral, Source, ToCodeLiteral};
}

pub use call::approval::{
    Answer, Approved, Approver, Consent, Decision, Grounds, Policy, Prepared,
};
pub use call::around::{Done, Next};
pub use call::ask::Carrier;
pub use call::caller::{Actor, Caller};
pub use call::current::Call;
pub use call::event::{Event, Outcome, Reason};
pub use call::flow::{MemoryStore, Store, StoreError};
pub use call::handle::{AnyHandle, Handle, Handles};
pub use call::proposition::{And, Established, Prop, Proposition, both};
pub use call::round::{Interview, Visited};
pub use call::tool::{Plugin, ToolInfo, ToolKind, Toolset};
#[cfg(feature = "code")]
pub use code::{
    descriptor::Descriptor,
    fragments::Fragments,
    recovery::{EmitCode, Invocation, Recorder, Recording, RecoveryError},
};
pub use complete::{ElicitComplete, VerifiedWorkflow};
pub use elicit_macros::{Elicit, elicit};
pub use error::{Error, ToolError};
pub use form::communicator::{Communicator, ElicitError};
#[cfg(feature = "terminal")]
pub use form::terminal::Terminal;
pub use limits::Limits;
#[cfg(feature = "oauth")]
pub use oauth::{Claims, OAuth};
pub use server::builder::Server;
pub use server::catalog::Tools;
pub use server::notifier::Notifier;
pub use spec::{ElicitIntrospect, ElicitSpec};
pub use value::constraint::Invalid;
pub use value::details::{Details, changes};
pub use value::escape::escaped;
pub use value::literal::ToCodeLiteral;
pub use value::message::quoted;
pub use value::shape;
pub use value::traits::{Elicitation, Prompt, Select};
#[cfg(feature = "hosted-pages")]
pub use view::hosted::{ApprovalRequest, Pages};
#[cfg(feature = "http")]
pub use {axum, http};
pub use {rmcp, schemars, serde, serde_json};
