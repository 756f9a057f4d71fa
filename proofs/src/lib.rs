//! The subjects of elicit's proofs: the runtime, the examples, and a specimen of each property.

pub mod specimens;

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use elicit_runtime::And;
use elicit_runtime::proofs::Runner;

// The linker leaves out the types of a library that nothing names.
use {
    example_clap as _, example_projects as _, example_sqlx as _, example_tower as _,
    example_uom as _,
};

use specimens::{Paid, Shipped};

/// A runner over every subject.
pub fn runner() -> Runner {
    Runner::new()
        .runtime()
        .subject::<(String, PathBuf, Duration, IpAddr, SocketAddr)>()
        .proposition::<And<Paid, Shipped>>()
}
