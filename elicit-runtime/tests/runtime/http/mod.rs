//! Serving over HTTP, against real sockets on loopback.

mod anonymous;
mod callers;
pub mod client;
mod denials;
mod fallback;
mod forms;
mod guards;
mod headers;
#[cfg(feature = "oauth")]
mod issuer;
mod lazy;
mod load;
#[cfg(feature = "oauth")]
mod oauth;
mod own_transport;
mod refusals;
mod request_ids;
mod scopes;
mod sessions;
mod setters;
pub mod shop;
mod shutdown;
mod start;
#[cfg(feature = "code")]
mod state;
#[cfg(feature = "oauth")]
mod tokens;
