//! Runs another program, with a limit on its time and a directory for its files.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, thread};

/// What a verifier gets for one harness, by the clock on the wall.
pub(super) const PATIENCE: Duration = Duration::from_secs(600);

/// Whether the program starts and succeeds.
pub(super) fn succeeds(command: &mut Command) -> bool {
    let output = command.stdin(Stdio::null()).output();
    output.is_ok_and(|output| output.status.success())
}

pub(super) struct Ended {
    pub(super) success: bool,
    /// Both streams.
    pub(super) output: String,
}

impl Ended {
    /// The first error, else the last words.
    pub(super) fn complaint(&self) -> String {
        let mut lines = self
            .output
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty());
        let error = lines.clone().find(|line| line.starts_with("error"));
        error
            .or(lines.next_back())
            .unwrap_or("it printed nothing")
            .to_owned()
    }
}

/// A new directory, which is removed when this is dropped.
pub(super) struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        let name = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
        let path = env::temp_dir().join(format!("elicit-proofs-{name:016x}"));
        fs::create_dir(&path).map(|()| Self(path))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    /// The output goes to a file, since a full pipe would stop a program that nobody reads.
    pub(super) fn run(&self, command: &mut Command, patience: Duration) -> io::Result<Ended> {
        let log = self.0.join("output.log");
        let file = File::create(&log)?;
        let command = command.stdin(Stdio::null()).stdout(file.try_clone()?);
        let (mut child, started) = (command.stderr(file).spawn()?, Instant::now());
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(Ended {
                    success: status.success(),
                    output: String::from_utf8_lossy(&fs::read(log)?).into_owned(),
                });
            }
            if started.elapsed() > patience {
                child.kill().and_then(|()| child.wait())?;
                let message = format!("no answer within {} seconds", patience.as_secs());
                return Err(io::Error::new(io::ErrorKind::TimedOut, message));
            }
            thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
