//! Builds an emitted project with cargo, exactly as it was emitted, and runs it.
//!
//! Each project is built in the workspace's target directory, and starts from the workspace's lock
//! file. So a dependency is compiled once for each set of its features. Every failure is a panic that shows the program and what cargo said.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, io};

use serde_json::Value;

/// A [`Project`] from the texts of `main.rs` and `Cargo.toml`, in an integration test:
/// `testbed::project!(&main_rs, &cargo_toml).build().run()`.
#[macro_export]
macro_rules! project {
    ($main_rs:expr, $cargo_toml:expr $(,)?) => {
        $crate::Project::new(env!("CARGO_TARGET_TMPDIR"))
            .file("src/main.rs", $main_rs)
            .file("Cargo.toml", $cargo_toml)
    };
}

/// The files of a binary crate.
#[derive(Debug)]
#[must_use]
pub struct Project {
    root: PathBuf,
    target: PathBuf,
    files: Vec<(PathBuf, String)>,
    variables: Vec<(OsString, OsString)>,
}

impl Project {
    /// An empty project, to be written under `scratch`, which is cargo's `CARGO_TARGET_TMPDIR`.
    pub fn new(scratch: impl AsRef<Path>) -> Self {
        let scratch = scratch.as_ref();
        Self {
            root: scratch.join("testbed"),
            target: scratch.parent().unwrap_or(scratch).to_owned(),
            files: Vec::new(),
            variables: Vec::new(),
        }
    }

    /// Adds a file, by its path from the manifest's directory.
    pub fn file(mut self, path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        self.files.push((path.into(), text.into()));
        self
    }

    /// Sets an environment variable for the build.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Builds the binary, or panics.
    #[track_caller]
    pub fn build(&self) -> Binary {
        match self.try_build() {
            Ok(binary) => binary,
            Err(errors) => {
                let texts: Vec<_> = self.files.iter().map(|(_, text)| &**text).collect();
                panic!(
                    "the project does not build:\n{errors}\n{}",
                    texts.join("\n")
                )
            }
        }
    }

    /// Builds the binary, or gives cargo's errors.
    pub fn try_build(&self) -> Result<Binary, String> {
        self.cargo().expect("cargo runs in the scratch directory")
    }

    fn cargo(&self) -> io::Result<Result<Binary, String>> {
        // Projects take turns in one directory, so that their artifacts do not pile up.
        fs::create_dir_all(&self.root)?;
        let turn = File::create(self.root.join("lock"))?;
        turn.lock()?;
        let directory = self.root.join("project");
        emptied(&directory)?;
        fs::create_dir(directory.join("src"))?;
        fs::write(
            directory.join("Cargo.lock"),
            include_str!("../../../Cargo.lock"),
        )?;
        for (path, text) in &self.files {
            fs::write(directory.join(path), text)?;
        }

        let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
            .args([
                "build",
                "--quiet",
                "--message-format=json-render-diagnostics",
            ])
            .current_dir(&directory)
            .env("CARGO_TARGET_DIR", &self.target)
            .env("CARGO_BUILD_BUILD_DIR", &self.target)
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_INCREMENTAL", "0")
            .envs(self.variables.iter().cloned())
            .output()?;
        let diagnostics = String::from_utf8_lossy(&output.stderr).into_owned();
        let executable = String::from_utf8_lossy(&output.stdout)
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .find_map(|message| message["executable"].as_str().map(PathBuf::from));
        match executable.filter(|_| output.status.success()) {
            Some(executable) => Binary::keep(&self.root, &executable, diagnostics).map(Ok),
            None => Ok(Err(diagnostics)),
        }
    }
}

/// A built program, with a working directory of its own. Dropping it removes both.
#[derive(Debug)]
pub struct Binary {
    home: PathBuf,
    executable: PathBuf,
    warnings: String,
}

impl Binary {
    fn keep(root: &Path, built: &Path, warnings: String) -> io::Result<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let count = COUNT.fetch_add(1, Ordering::Relaxed);
        let home = root.join(format!("run-{}-{count}", process::id()));
        emptied(&home)?;
        fs::create_dir(home.join("work"))?;
        let executable = home.join(format!("program{}", env::consts::EXE_SUFFIX));
        // A copy would be open for writing while other tests fork, and then could not be run.
        fs::hard_link(built, &executable)?;
        Ok(Self {
            home,
            executable,
            warnings,
        })
    }

    /// What the compiler warned of.
    pub fn warnings(&self) -> &str {
        &self.warnings
    }

    /// The program's working directory, which starts empty.
    pub fn directory(&self) -> PathBuf {
        self.home.join("work")
    }

    /// A command that starts the program in its directory.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.current_dir(self.directory());
        command
    }

    /// Runs the program, and gives what it printed. Panics unless it succeeds.
    #[track_caller]
    pub fn run(&self) -> String {
        stdout(&mut self.command())
    }
}

impl Drop for Binary {
    fn drop(&mut self) {
        // What is left behind is only scratch, and a panic here would hide the test's own.
        fs::remove_dir_all(&self.home).ok();
    }
}

/// Runs a command, and gives what it printed. Panics unless it succeeds.
#[track_caller]
pub fn stdout(command: &mut Command) -> String {
    let output = command.output().expect("the program starts");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}:\n{errors}", output.status);
    String::from_utf8(output.stdout).expect("the program prints UTF-8")
}

fn emptied(directory: &Path) -> io::Result<()> {
    if directory.exists() {
        fs::remove_dir_all(directory)?;
    }
    fs::create_dir(directory)
}
