//! What the runner makes of a verifier's output. Scripts that print it stand in for the verifiers.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::report::{RUNNER, Row, run, scratch};

/// A runner with nothing on the `PATH` but these programs, and with Kani 0.68.0 set up.
fn runner(directory: &Path, programs: &[&str], script: &str) -> Command {
    // Through a link, since a file that this process has just written may be too busy to run.
    for program in programs {
        symlink(
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stand-in.sh"),
            directory.join(program),
        )
        .unwrap();
    }
    fs::create_dir(directory.join("kani-0.68.0")).unwrap();
    let mut runner = Command::new(RUNNER);
    runner.envs(["PATH", "KANI_HOME", "CARGO_HOME"].map(|name| (name, directory)));
    runner.env("STAND_IN", script).env_remove("ELICIT_PYTHON");
    runner
}

/// The rows of one engine for the specimens whose names start so.
fn rows_of(specimen: &str, engine: &str, programs: &[&str], script: &str) -> (bool, Vec<Row>) {
    let (directory, subject) = (scratch(), format!("specimens::{specimen}"));
    let mut runner = runner(&directory, programs, script);
    let (output, mut rows) = run(runner.args(["--engine", engine, "--subject", &subject]));
    fs::remove_dir_all(directory).unwrap();
    rows.retain(|row| row.engine == engine);
    assert!(!rows.is_empty());
    (output.status.success(), rows)
}

#[track_caller]
fn assert_status(engine: &str, program: &str, script: &str, status: &str) {
    let (success, rows) = rows_of("Cents", engine, &[program, "nice"], script);
    assert!(
        rows.iter().all(|row| row.status == status),
        "{script}\n{rows:?}"
    );
    assert_eq!(success, status != "failed");
}

#[test]
fn what_is_not_installed_has_not_run() {
    for engine in ["angr", "kani", "verus", "creusot"] {
        let (success, rows) = rows_of("Cents", engine, &[], "");
        assert!(
            success && rows.iter().all(|row| row.status == "not-run"),
            "{rows:?}"
        );
    }
}

#[test]
fn a_program_that_says_nothing_has_proved_nothing() {
    for (engine, program) in [
        ("angr", "python3"),
        ("verus", "verus"),
        ("creusot", "cargo"),
    ] {
        assert_status(engine, program, "exit 0", "failed");
    }
    assert_status("kani", "cargo", "exit 0", "not-run");
    assert_status(
        "kani",
        "cargo",
        "echo 'error: could not compile'; exit 1",
        "failed",
    );
}

#[test]
fn kani_must_succeed_and_meet_every_cover() {
    for (covers, verdict, status) in [
        ("4 of 4", "SUCCESSFUL", "proved"),
        ("3 of 4", "SUCCESSFUL", "failed"),
        ("4 of 4", "FAILED", "failed"),
    ] {
        let script = format!(
            r#"for word; do
                [ "$last" = --harness ] && printf '%s\n' "Checking harness specimens::_::$word..." \
                    " ** {covers} cover properties satisfied" "VERIFICATION:- {verdict}"
                last=$word
            done"#
        );
        assert_status("kani", "cargo", &script, status);
    }
}

#[test]
fn a_harness_that_kani_does_not_find_has_not_run() {
    for error in [
        "Failed to match the following harness(es):",
        "no harnesses matched the harness filters: a, b",
    ] {
        let script = format!("echo 'error: {error}'; exit 1");
        assert_status("kani", "cargo", &script, "not-run");
    }
}

#[test]
fn kani_is_not_started_until_its_own_version_is_set_up() {
    for (set_up, installed, status) in [
        (true, "0.68.0", "failed"),
        (true, "0.69.0", "not-run"),
        (false, "0.68.0", "not-run"),
    ] {
        let directory = scratch();
        let mut runner = runner(&directory, &["cargo"], "exit 1");
        let record = format!("[v1]\n\"kani-verifier {installed} (registry)\" = [\"kani\"]\n");
        fs::write(directory.join(".crates.toml"), record).unwrap();
        if !set_up {
            fs::remove_dir(directory.join("kani-0.68.0")).unwrap();
        }
        let calls = directory.join("calls");
        let runner = runner.env("CALLS", &calls);
        let (_, rows) = run(runner.args(["--engine", "kani", "--subject", "specimens::Cents"]));
        assert_eq!(
            (&*rows[0].status, calls.exists()),
            (status, status == "failed")
        );
    }
}

#[test]
fn kani_unwinds_past_the_shortest_value_that_len_admits() {
    let (_, rows) = rows_of("Signed", "kani", &["cargo"], r#"echo "error: $*"; exit 1"#);
    assert!(rows[0].bound.contains(" --default-unwind 42 "), "{rows:?}");
}

#[test]
fn every_harness_in_an_authors_own_file_must_succeed() {
    for (second, status) in [
        ("VERIFICATION:- SUCCESSFUL", "proved"),
        ("VERIFICATION:- FAILED", "failed"),
        (
            r" ** 0 of 1 cover properties satisfied\nVERIFICATION:- SUCCESSFUL",
            "failed",
        ),
    ] {
        let script = format!(
            r#"for word; do case $word in *_own)
                printf "Checking harness specimens::_::$word::first...\nVERIFICATION:- SUCCESSFUL\n"
                printf "Checking harness specimens::_::$word::second...\n{second}\n"
            esac; done"#
        );
        let (_, rows) = rows_of("Paid", "kani", &["cargo"], &script);
        let own = rows.iter().find(|row| row.property == "own-proof");
        assert_eq!(own.unwrap().status, status, "{second}");
    }
}

#[test]
fn an_authors_own_model_is_given_to_its_verifier() {
    let script = r#"/bin/grep -q 'pub fn change' "$2" && echo 'verification results:: 1 verified, 0 errors'"#;
    let (_, rows) = rows_of("Paid", "verus", &["verus"], script);
    let rows = Vec::from_iter(rows.iter().map(|row| (&*row.property, &*row.status)));
    assert_eq!(rows, [("own-proof", "model-proved")]);
}

#[test]
fn verus_must_verify_something_and_find_no_error() {
    for (results, code, status) in [
        ("1 verified, 0 errors", 0, "model-proved"),
        ("0 verified, 0 errors", 0, "failed"),
        ("1 verified, 1 errors", 1, "failed"),
    ] {
        let script =
            format!(r#"[ -s "$2" ] && echo 'verification results:: {results}'; exit {code}"#);
        assert_status("verus", "verus", &script, status);
    }
}

#[test]
fn creusot_must_prove_every_goal() {
    for (results, status) in [
        ("Proved (1 file) ✔", "model-proved"),
        ("Goal a: ✔, goal b: ✘", "failed"),
    ] {
        let script = format!(
            r#"case "$2" in
                new) /bin/mkdir -p "$3/src" ;;
                *) [ -s src/lib.rs ] && echo '{results}' ;;
            esac"#
        );
        assert_status("creusot", "cargo", &script, status);
    }
}
