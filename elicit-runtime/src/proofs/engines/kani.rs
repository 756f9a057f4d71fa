//! Runs `cargo kani` once, on the harnesses that the expansion put beside their types.

use std::io;
use std::process::Command;

use super::process::{Ended, PATIENCE, Scratch, succeeds};
use super::{Finding, Job, not_run};
use crate::proofs::any::{COVERS, TEXT_BYTES};
use crate::proofs::report::Status;

pub(in crate::proofs) fn run(jobs: &[Job<'_>]) -> Vec<Finding> {
    if !succeeds(Command::new("cargo").args(["kani", "--version"])) {
        return not_run(jobs);
    }
    match verify(jobs) {
        Ok(ended) => jobs.iter().map(|job| finding(job, &ended)).collect(),
        Err(error) => vec![Finding::failed(error.to_string()); jobs.len()],
    }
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

/// Loops go over fields, options and the bytes of names. Too low a figure fails, and never passes.
fn longest_loop(jobs: &[Job<'_>]) -> usize {
    let mut longest = 2 * TEXT_BYTES;
    for shape in jobs
        .iter()
        .flat_map(|job| job.check.harness.shape.reachable())
    {
        let (fields, variants) = (
            shape.kind.fields(),
            shape.kind.unit_variants().unwrap_or_default(),
        );
        let names = fields.iter().map(|field| field.name.len());
        let labels = variants.iter().map(|variant| variant.shown().len());
        longest = names
            .chain(labels)
            .fold(longest.max(fields.len()).max(variants.len()), usize::max);
    }
    longest + 2
}

fn finding(job: &Job<'_>, ended: &Ended) -> Finding {
    let is_own = |section: &&str| {
        let path = section.split("...").next().unwrap_or_default();
        path.rsplit("::").next() == Some(job.check.harness.kani)
    };
    // Types that one macro declares in several modules share a name, and then a failure too.
    let sections = ended
        .output
        .split("Checking harness ")
        .skip(1)
        .filter(is_own);
    let verdicts = sections.map(|section| verdict(job, section));
    // Kani compiles a dependency, but verifies only the members of the workspace.
    let absent = || match ended.success || ended.output.contains("Complete - ") {
        true => Finding::new(Status::NotRun, "its crate is not in this workspace"),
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
    let covered = format!("** {COVERS} of {COVERS} cover properties satisfied");
    let finding = match (after("VERIFICATION:- "), after("Failed Checks: ")) {
        (Some("SUCCESSFUL"), _) if after(&covered).is_some() => job.finding(Status::Proved),
        (Some("SUCCESSFUL"), _) => Finding::failed("vacuous: a cover condition is not met"),
        (_, Some(check)) => Finding::failed(check),
        (_, None) => Finding::failed("Kani gave no verdict"),
    };
    let seconds =
        after("Verification Time: ").and_then(|time| time.trim_end_matches('s').parse().ok());
    finding.after(seconds.unwrap_or_default())
}
