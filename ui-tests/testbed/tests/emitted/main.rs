//! Programs that are emitted from the libraries beside this crate, built from outside them and run.

mod literals;
mod round_trips;
