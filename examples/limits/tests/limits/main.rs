//! What the server withstands, as a real process with 256 MiB of address space.

// Elsewhere `ulimit -v` is missing, or is not enforced.
#![cfg(target_os = "linux")]

mod code;
mod excesses;
mod growth;
mod http;
mod load;
mod messages;
mod process;
mod shutdown;
mod sizes;
mod socket;
mod unruly;
