//! Serving over HTTP and merging into an rmcp router, against real sockets on loopback.

mod callers;
mod client;
mod guards;
mod lazy;
mod merge;
mod sessions;
mod shop;
mod shutdown;
mod start;
#[cfg(feature = "code")]
mod state;
