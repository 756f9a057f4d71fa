//! Serving over HTTP and merging into an rmcp router, against real sockets on loopback.

mod callers;
mod client;
mod fallback;
mod forms;
mod guards;
mod headers;
#[cfg(feature = "oauth")]
mod issuer;
mod lazy;
mod load;
mod merge;
#[cfg(feature = "oauth")]
mod oauth;
mod scopes;
mod sessions;
mod shop;
mod shutdown;
mod start;
#[cfg(feature = "code")]
mod state;
