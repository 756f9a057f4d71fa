//! Runs `cargo kani` once, on the harnesses that the expansion put beside their types.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, io};

use super::process::{Ended, PATIENCE, Scratch, succeeds};
use super::{Finding, Job, not_run};
use crate::proofs::any::{COVERS, TEXT_BYTES};
use crate::proofs::report::Status;
use crate::value::shape::{Enum, Kind, Shape};

/// How Kani 0.68 and older versions say that no harness has any of the names. Both exit with 1.
const NO_MATCH: [&str; 2] = [
    "Failed to match the following harness",
    "no harnesses matched the harness filter",
];

pub(in crate::proofs) fn run(jobs: &[Job<'_>]) -> Vec<Finding> {
    if !is_set_up() || !succeeds(Command::new("cargo").args(["kani", "--version"])) {
        return not_run(jobs);
    }
    match verify(jobs) {
        Ok(ended) => jobs.iter().map(|job| finding(job, &ended)).collect(),
        Err(error) => vec![Finding::failed(error.to_string()); jobs.len()],
    }
}

/// Until `cargo kani setup` has run for its version, any `cargo kani` command starts that download.
fn is_set_up() -> bool {
    let home = |variable, name| {
        let default = || Some(env::home_dir()?.join(name));
        env::var_os(variable).map(PathBuf::from).or_else(default)
    };
    let installed = home("CARGO_HOME", ".cargo")
        .and_then(|home| fs::read_to_string(home.join(".crates.toml")).ok())
        .unwrap_or_default();
    let version = (installed.lines())
        .find_map(|line| line.strip_prefix("\"kani-verifier ")?.split(' ').next());
    let is_own = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().unwrap_or_default();
        let found = name.strip_prefix("kani-").filter(|_| entry.path().is_dir());
        found.is_some_and(|found| version.is_none_or(|version| version == found))
    };
    let entries = home("KANI_HOME", ".kani").and_then(|home| fs::read_dir(home).ok());
    entries.into_iter().flatten().flatten().any(is_own)
}

fn verify(jobs: &[Job<'_>]) -> io::Result<Ended> {
    let mut command = Command::new("cargo");
    command.args([
        "kani",
        "--workspace",
        "--all-features",
        "--output-format",
        "terse",
    ]);
    command.args(["-Z", "unstable-options", "--harness-timeout"]);
    command.arg(format!("{}s", PATIENCE.as_secs()));
    command
        .arg("--default-unwind")
        .arg(longest_loop(jobs).to_string());
    for job in jobs {
        command.args(["--harness", job.check.harness.kani]);
    }
    // Two more shares, for the build.
    Scratch::new()?.run(&mut command, PATIENCE * (jobs.len() as u32 + 2))
}

/// Too low a figure fails, and never passes.
fn longest_loop(jobs: &[Job<'_>]) -> usize {
    let shapes = (jobs.iter()).flat_map(|job| job.check.harness.shape.reachable());
    shapes.flat_map(loops).fold(2 * TEXT_BYTES, usize::max) + 2
}

/// Loops go over fields, options, the bytes of their names, and the shortest value that `len` admits.
fn loops(shape: &Shape) -> Vec<usize> {
    let fields = shape.kind.fields();
    let mut loops = vec![fields.len(), shape.rules.min_len];
    loops.extend((fields.iter()).map(|field| field.name.len().max(field.rules.min_len)));
    match shape.kind {
        Kind::Array { len, .. } => loops.push(len),
        Kind::Enum(Enum { variants, .. }) => {
            loops.push(variants.len());
            loops.extend((variants.iter()).map(|one| one.name.len().max(one.shown().len())));
        }
        _ => {}
    }
    loops
}

fn finding(job: &Job<'_>, ended: &Ended) -> Finding {
    let is_own = |section: &&str| {
        let path = section.split("...").next().unwrap_or_default();
        path.split("::").any(|name| name == job.check.harness.kani)
    };
    // Types that one macro declares in several modules share a name, and then a failure too.
    let sections = ended
        .output
        .split("Checking harness ")
        .skip(1)
        .filter(is_own);
    let verdicts = sections.map(|section| verdict(job, section));
    // Kani compiles a dependency, but verifies only the members of the workspace.
    let said = |words| ended.output.contains(words);
    let absent = || match ended.success || said("Complete - ") || NO_MATCH.into_iter().any(said) {
        true => Finding::new(
            Status::NotRun,
            "Kani found no such harness in this workspace",
        ),
        false => Finding::failed(ended.complaint()),
    };
    verdicts
        .max_by_key(|found| found.status == Status::Failed)
        .unwrap_or_else(absent)
}

fn verdict(job: &Job<'_>, section: &str) -> Finding {
    let after = |start: &str| {
        section
            .lines()
            .find_map(|line| line.trim().strip_prefix(start))
    };
    // Kani calls a harness successful even if no input meets a cover condition.
    let covers = section.lines().find_map(|line| {
        let (counts, _) = line.split_once(" cover properties satisfied")?;
        counts.trim_start_matches([' ', '*']).split_once(" of ")
    });
    let covered = match job.check.harness.own {
        Some(_) => covers.is_none_or(|(met, all)| met == all),
        None => covers.is_some_and(|(met, all)| met == all && all.parse() == Ok(COVERS)),
    };
    let finding = match (after("VERIFICATION:- "), after("Failed Checks: ")) {
        (Some("SUCCESSFUL"), _) if covered => job.finding(Status::Proved),
        (Some("SUCCESSFUL"), _) => Finding::failed("vacuous: a cover condition is not met"),
        (_, Some(check)) => Finding::failed(check),
        (_, None) => Finding::failed("Kani gave no verdict"),
    };
    let seconds =
        after("Verification Time: ").and_then(|time| time.trim_end_matches('s').parse().ok());
    finding.after(seconds.unwrap_or_default())
}
