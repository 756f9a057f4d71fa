//! What the runner makes of a verifier's output. Scripts that print it stand in for the verifiers.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::report::{RUNNER, Row, run, scratch};

/// The rows for one subject, with nothing on the `PATH` but these programs.
fn with_programs(engine: &str, programs: &[&str], script: &str) -> (bool, Vec<Row>) {
    let directory = scratch();
    // Through a link, since a file that this process has just written may be too busy to run.
    for program in programs {
        symlink(
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stand-in.sh"),
            directory.join(program),
        )
        .unwrap();
    }
    let mut runner = Command::new(RUNNER);
    runner
        .env("PATH", &directory)
        .env("STAND_IN", script)
        .env_remove("ELICIT_PYTHON");
    let (output, rows) = run(runner.args(["--engine", engine, "--subject", "specimens::Cents"]));
    fs::remove_dir_all(directory).unwrap();
    assert!(
        rows.len() == 2 && rows.iter().all(|row| row.engine == engine),
        "{rows:?}"
    );
    (output.status.success(), rows)
}

#[track_caller]
fn assert_status(engine: &str, program: &str, script: &str, status: &str) {
    let (success, rows) = with_programs(engine, &[program, "nice"], script);
    assert!(
        rows.iter().all(|row| row.status == status),
        "{script}\n{rows:?}"
    );
    assert_eq!(success, status != "failed");
}

#[test]
fn what_is_not_installed_has_not_run() {
    for engine in ["angr", "kani", "verus", "creusot"] {
        let (success, rows) = with_programs(engine, &[], "");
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
fn verus_must_verify_something_and_find_no_error() {
    for (results, code, status) in [
        ("1 verified, 0 errors", 0, "proved"),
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
        ("Proved (1 file) ✔", "proved"),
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
