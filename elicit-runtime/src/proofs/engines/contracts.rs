//! Runs Verus and Creusot, on one transcription at a time.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{fs, io};

use super::process::{Ended, PATIENCE, Scratch, succeeds};
use super::{Finding, Job};
use crate::proofs::report::Status;
use crate::proofs::source::{self, Verifier};

pub(in crate::proofs) fn verus(jobs: &[Job<'_>]) -> Vec<Finding> {
    if !succeeds(Command::new("verus").arg("--version")) {
        return not_run(jobs);
    }
    each(jobs, Verifier::Verus, |scratch, source| {
        let file = scratch.path().join("proof.rs");
        fs::write(&file, source)?;
        let mut command = Command::new("verus");
        let mut ended = scratch.run(command.arg("--crate-type=lib").arg(file), PATIENCE)?;
        let (_, results) = ended
            .output
            .split_once("verification results:: ")
            .unwrap_or_default();
        let (verified, rest) = results.split_once(" verified, ").unwrap_or_default();
        ended.success &=
            verified.parse().is_ok_and(|count: u32| count > 0) && rest.starts_with("0 errors");
        Ok(ended)
    })
}

pub(in crate::proofs) fn creusot(jobs: &[Job<'_>]) -> Vec<Finding> {
    let help = cargo_creusot(Path::new(".")).arg("--help").output();
    let Some(help) = help.ok().filter(|help| help.status.success()) else {
        return not_run(jobs);
    };
    // Before it had `--only`, the bare command translated and did not prove.
    let prove = (!String::from_utf8_lossy(&help.stdout).contains("--only")).then_some("prove");
    each(jobs, Verifier::Creusot, |scratch, source| {
        let package = scratch.path().join("transcription");
        if !package.exists() {
            let mut new = cargo_creusot(scratch.path());
            let ended = scratch.run(new.args(["new", "transcription"]), PATIENCE)?;
            if !ended.success {
                return Ok(ended);
            }
        }
        // What the last transcription left must not be proved in this one's place.
        if package.join("verif").exists() {
            fs::remove_dir_all(package.join("verif"))?;
        }
        fs::write(package.join("src/lib.rs"), source)?;
        let mut ended = scratch.run(cargo_creusot(&package).args(prove), PATIENCE)?;
        ended.success &= ended.output.contains('✔') && !ended.output.contains('✘');
        Ok(ended)
    })
}

fn cargo_creusot(directory: &Path) -> Command {
    let mut command = Command::new("cargo");
    command.arg("creusot").current_dir(directory);
    command
}

fn transcribed(job: &Job<'_>, status: Status) -> Finding {
    match &job.check.plan().model {
        Some(model) => Finding::new(status, format!("a transcription, for {}", model.domain())),
        None => job.finding(status),
    }
}

/// A transcription that is not like the code fails its row, whatever a verifier would say of it.
fn unfaithful(job: &Job<'_>) -> Option<Finding> {
    let value = job.check.plan().model.as_ref()?.disagreement()?;
    let why = format!("the transcription differs from the real code at {value}");
    Some(Finding::failed(why))
}

fn not_run(jobs: &[Job<'_>]) -> Vec<Finding> {
    let finding = |job| unfaithful(job).unwrap_or_else(|| transcribed(job, Status::NotRun));
    jobs.iter().map(finding).collect()
}

fn each(
    jobs: &[Job<'_>],
    verifier: Verifier,
    verify: impl Fn(&Scratch, &str) -> io::Result<Ended>,
) -> Vec<Finding> {
    let scratch = match Scratch::new() {
        Ok(scratch) => scratch,
        Err(error) => return vec![Finding::failed(error.to_string()); jobs.len()],
    };
    let finding = |job: &Job<'_>| {
        let source = source::item(verifier, job.subject, job.check).unwrap_or_default();
        let started = Instant::now();
        let finding = match verify(&scratch, &source) {
            Ok(ended) if ended.success => transcribed(job, Status::ModelProved),
            Ok(ended) => Finding::failed(ended.complaint()),
            Err(error) => Finding::failed(error.to_string()),
        };
        finding.after(started.elapsed().as_secs_f64())
    };
    let finding = |job| unfaithful(job).unwrap_or_else(|| finding(job));
    jobs.iter().map(finding).collect()
}
