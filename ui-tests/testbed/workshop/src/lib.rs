//! Tools that a recovered program can call, in every way that a parameter can be passed.

pub mod foreign;
pub mod handles;
pub mod orders;
pub mod state;
pub mod traits;

use std::io::Write;
use std::path::Path;

/// Adds a line to a file, which is the work that tests compare.
fn note(file: &Path, line: impl std::fmt::Display) -> std::io::Result<()> {
    writeln!(
        std::fs::File::options()
            .create(true)
            .append(true)
            .open(file)?,
        "{line}"
    )
}
