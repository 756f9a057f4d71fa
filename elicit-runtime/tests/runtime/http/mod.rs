//! Serving over HTTP, against real sockets on loopback.

mod anonymous;
mod browsers;
mod callers;
pub mod client;
mod connections;
mod denials;
mod differential;
mod fallback;
mod fallback_protocol;
mod forms;
mod guards;
mod headers;
#[cfg(feature = "oauth")]
pub mod issuer;
mod lazy;
mod load;
#[cfg(feature = "oauth")]
mod oauth;
mod own_transport;
mod refusals;
mod request_ids;
mod results;
mod routes;
mod scopes;
mod sessions;
mod setters;
mod shares;
pub mod shop;
mod shutdown;
mod start;
#[cfg(feature = "code")]
mod state;
