//! Has angr execute this very program's machine code, from each harness's entry, on symbolic draws.
//!
//! No second build is needed, and a binary's private types are within reach. Every input that angr
//! reports is then run natively, so a counterexample or a met cover never rests on angr's word.

use std::ffi::OsString;
use std::hint::black_box;
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io, ptr};

use serde::Deserialize;
use serde_json::json;

use super::execute::Tally;
use super::process::{Scratch, succeeds};
use super::{Finding, Job, not_run};
use crate::proofs::harness::Harness;
use crate::proofs::report::Status;
use crate::value::shape::Shape;

const DRIVER: &str = include_str!("angr_driver.py");

/// For each harness. Time on the wall would fail a sound one on a busy machine.
const CPU_SECONDS: u32 = 180;

/// The driver puts a symbol here in place of the slot's value, which is the highest that it may be.
#[inline(never)]
extern "C" fn symbol(slot: &mut u128) {
    // The text keeps the compiler from merging this function with another.
    black_box((slot, "a symbolic draw"));
}

/// Where angr starts. Bit 0 says that the assumptions hold, bit 1 that the claims do; the covers follow.
extern "C" fn entry(harness: &Harness, shape: &'static Shape, field: usize) -> u64 {
    let run = harness.about(shape, field).explore(|mut slot| {
        black_box(symbol as extern "C" fn(&mut u128))(&mut slot);
        slot
    });
    u64::from(run.assumed) | u64::from(run.holds) << 1 | u64::from(run.met) << 2
}

#[derive(Deserialize)]
struct Answer {
    /// Why not every path was followed to a good end.
    problem: Option<String>,
    /// Draws in decimal: some for each cover condition, and those that led to the problem.
    witnesses: Vec<Vec<String>>,
    paths: usize,
    seconds: f64,
}

fn cpu_seconds() -> io::Result<u32> {
    let invalid = |_| io::Error::other("ELICIT_CPU_SECONDS is not a whole number");
    env::var("ELICIT_CPU_SECONDS").map_or(Ok(CPU_SECONDS), |text| text.parse().map_err(invalid))
}

fn python() -> OsString {
    env::var_os("ELICIT_PYTHON").unwrap_or_else(|| "python3".into())
}

pub(in crate::proofs) fn run(jobs: &[Job<'_>]) -> Vec<Finding> {
    // Looks for the package without importing it, which takes seconds.
    let find = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('angr'))";
    let supported = cfg!(all(target_os = "linux", target_arch = "x86_64"));
    if !supported || !succeeds(Command::new(python()).args(["-c", find])) {
        return not_run(jobs);
    }
    explore(jobs).unwrap_or_else(|error| vec![Finding::failed(error.to_string()); jobs.len()])
}

fn explore(jobs: &[Job<'_>]) -> io::Result<Vec<Finding>> {
    let scratch = Scratch::new()?;
    let [driver, answers] = ["driver.py", "answers"].map(|name| scratch.path().join(name));
    let harnesses = jobs.iter().map(|job| {
        let (Harness { shape, field, .. }, constant) = (job.check.harness, job.symbolic()?);
        Some([
            ptr::from_ref(constant).addr(),
            ptr::from_ref(shape).addr(),
            field,
        ])
    });
    let order = json!({
        "process": std::process::id(),
        "entry": entry as extern "C" fn(&Harness, &'static Shape, usize) -> u64 as usize,
        "symbol": symbol as extern "C" fn(&mut u128) as usize,
        "harnesses": harnesses.collect::<Vec<_>>(),
        "cpu_seconds": cpu_seconds()?,
        "answers": answers,
    });
    fs::write(&driver, DRIVER)?;
    let mut command = Command::new("nice");
    command.arg(python()).arg(driver).arg(order.to_string());
    let ended = scratch.run(&mut command, Duration::MAX)?;
    let answers = fs::read_to_string(answers).unwrap_or_default();
    let mut answers = answers.lines().map(serde_json::from_str::<Answer>);
    let finding = |job| match answers.next() {
        Some(Ok(answer)) => replay(job, &answer).after(answer.seconds),
        _ => Finding::failed(format!("angr gave no answer: {}", ended.complaint())),
    };
    Ok(jobs.iter().map(finding).collect())
}

fn replay(job: &Job<'_>, answer: &Answer) -> Finding {
    let mut tally = Tally::default();
    let replayed = answer.witnesses.iter().try_for_each(|witness| {
        let mut draws = witness.iter().filter_map(|draw| draw.parse().ok());
        let harness = &job.check.harness;
        tally
            .run(harness, true, &mut |_| draws.next().unwrap_or(0))
            .map(drop)
    });
    let complete = replayed.and_then(|()| answer.problem.clone().map_or(Ok(()), Err));
    match complete.and_then(|()| tally.unless_vacuous()) {
        Ok(_) => {
            let bound = format!("{} ({} paths)", job.symbolic_domain(), answer.paths);
            Finding::new(Status::Proved, bound)
        }
        Err(why) => Finding::failed(why),
    }
}
