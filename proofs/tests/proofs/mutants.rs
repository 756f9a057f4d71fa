//! Each property has a mutant that its harness catches. CI has angr catch those that sampling misses.

use std::collections::BTreeSet;
use std::process::Command;

use crate::report::{EXECUTED, Row, run};

/// The first two are wrong for one input in 2^64. The others are for angr to refuse.
const BEYOND_SAMPLING: [&str; 4] = ["AcceptsOneU64", "PanicsOnce", "CallsOut", "ReadsAnywhere"];

fn properties<'a>(rows: impl Iterator<Item = &'a Row>) -> BTreeSet<&'a str> {
    let checked = rows.filter(|row| row.status != "trusted");
    checked
        .filter_map(|row| row.property.split('(').next())
        .collect()
}

#[test]
fn every_property_has_a_mutant_that_is_refuted() {
    let (output, mutants) =
        run(Command::new(env!("CARGO_BIN_EXE_mutants")).args(["--engine", "test"]));
    assert_eq!(output.status.code(), Some(1));
    for row in &mutants {
        match BEYOND_SAMPLING.contains(&&*row.subject) {
            true => assert_eq!(row.status, "sampled", "{row:?}"),
            false => assert!(
                row.status == "failed" && row.bound.starts_with("refuted"),
                "{row:?}"
            ),
        }
    }
    let (_, real) = &*EXECUTED;
    let caught = mutants.iter().filter(|row| row.status == "failed");
    assert_eq!(properties(caught), properties(real.iter()));
}
