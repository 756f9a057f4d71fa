//! Gives each harness to each engine that can take it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use super::engines::{Finding, Job, angr, contracts, execute, kani};
use super::harness::Reach;
use super::report::{Engine, Report, Row, Status};
use super::source::{self, Verifier};
use super::subject::{Subject, distinct};
use crate::call::proposition::Prop;
use crate::value::traits::Elicitation;

const USAGE: &str = "\
options:
  --csv FILE      write every row to FILE
  --engine NAME   use only test, angr, kani, verus or creusot; may be repeated
  --subject TEXT  check only the subjects whose path contains TEXT
  --emit DIR      write kani.rs, verus.rs and creusot.rs to DIR, and run nothing";

/// Checks every type and proposition that the program declares, private ones too.
///
/// ```
/// use elicit_runtime::elicit;
/// use elicit_runtime::proofs::{Engine, Runner};
///
/// #[elicit(range = 1..=16)]
/// struct Replicas(u8);
///
/// let report = Runner::new().engines([Engine::Test]).run();
/// assert!(report.passed(), "{report}");
/// ```
#[must_use]
pub struct Runner {
    subjects: Vec<Subject>,
    engines: Vec<Engine>,
}

impl Default for Runner {
    fn default() -> Self {
        Self::new()
    }
}

impl Runner {
    /// Finds the declared types and propositions, and every type that they hold.
    pub fn new() -> Self {
        Self::of(Subject::declared())
    }

    #[doc(hidden)]
    pub fn of(subjects: Vec<Subject>) -> Self {
        let engines = Engine::ALL.into();
        Self { subjects, engines }
    }

    fn and(self, more: Vec<Subject>) -> Self {
        let subjects = distinct(self.subjects.into_iter().chain(more));
        Self { subjects, ..self }
    }

    /// Adds a generic or hand-written type, which is found only where a declared type holds it.
    pub fn subject<T: Elicitation>(self) -> Self {
        self.and(Subject::with_parts(T::SHAPE))
    }

    /// Adds an [`And`](crate::And).
    pub fn proposition<P: Prop>(self) -> Self {
        self.and(Subject::with_atoms::<P>())
    }

    /// Adds every standard number, and this crate's own checks of state and flow decision.
    pub fn runtime(self) -> Self {
        self.and(Subject::of_runtime())
    }

    /// Keeps only the subjects whose path contains `text`.
    pub fn matching(mut self, text: &str) -> Self {
        self.subjects.retain(|subject| subject.name.contains(text));
        self
    }

    /// Uses only these engines, in place of all five.
    pub fn engines(self, engines: impl IntoIterator<Item = Engine>) -> Self {
        let engines = engines.into_iter().collect();
        Self { engines, ..self }
    }

    /// Runs the engines that are installed. The rows of the others say `not-run`.
    pub fn run(&self) -> Report {
        let all = self.subjects.iter();
        let mut jobs: Vec<_> = all
            .flat_map(|subject| {
                subject
                    .checks
                    .iter()
                    .map(move |check| Job { subject, check })
            })
            .filter(|job| !matches!(job.check.plan().reach, Reach::Trusted(_)))
            .collect();
        // Those that can be executed come first, so that each has the place of its finding.
        jobs.sort_by_key(|job| job.check.plan().reach == Reach::Own);
        let executable = jobs.iter().filter(|job| takes(Engine::Test, job, None));
        let mut rows: Vec<_> = self.subjects.iter().flat_map(trusted).collect();
        let chosen = |engine| self.engines.contains(&engine);
        let executed: Vec<_> = match chosen(Engine::Test) || chosen(Engine::Angr) {
            true => executable.map(execute::run).collect(),
            false => Vec::new(),
        };
        let status = |place| executed.get(place).map(|found: &Finding| found.status);
        // angr leaves to execution what that settles, so a failure there is shown in any case.
        let refuted = executed.iter().any(|found| found.status == Status::Failed);
        let used = |&engine: &Engine| chosen(engine) || engine == Engine::Test && refuted;
        for engine in Engine::ALL.into_iter().filter(used) {
            let taken: Vec<_> = (jobs.iter().enumerate())
                .filter(|&(place, job)| takes(engine, job, status(place)))
                .map(|(_, job)| *job)
                .collect();
            let findings = match engine {
                _ if taken.is_empty() => continue,
                Engine::Test => executed.clone(),
                Engine::Angr => angr::run(&taken),
                Engine::Kani => kani::run(&taken),
                Engine::Verus => contracts::verus(&taken),
                Engine::Creusot => contracts::creusot(&taken),
            };
            for (job, finding) in taken.iter().zip(findings) {
                rows.push(row(
                    job.subject,
                    &job.check.plan().property,
                    Some(engine),
                    finding,
                ));
            }
        }
        rows.sort_by(|left, right| {
            (&left.subject, &left.property).cmp(&(&right.subject, &right.property))
        });
        Report { rows }
    }

    /// The body of a `main`: reads the program's arguments, runs, and fails if any row did.
    ///
    /// The arguments are `--csv FILE`, `--engine NAME`, `--subject TEXT` and `--emit DIR`.
    pub fn main(self) -> ExitCode {
        match self.command(env::args().skip(1)) {
            Ok(true) => ExitCode::SUCCESS,
            Ok(false) => ExitCode::FAILURE,
            Err(problem) => {
                eprintln!("error: {problem}\n\n{USAGE}");
                ExitCode::from(2)
            }
        }
    }

    fn command(mut self, mut arguments: impl Iterator<Item = String>) -> Result<bool, String> {
        let (mut csv, mut emit, mut engines) = (None, None, Vec::new());
        while let Some(option) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("`{option}` needs a value"));
            match option.as_str() {
                "--csv" => csv = Some(PathBuf::from(value()?)),
                "--emit" => emit = Some(PathBuf::from(value()?)),
                "--subject" => self = self.matching(&value()?),
                "--engine" => {
                    let name = value()?;
                    let known = Engine::ALL
                        .into_iter()
                        .find(|engine| engine.as_str() == name);
                    engines.push(known.ok_or(format!("there is no engine `{name}`"))?);
                }
                "--help" | "-h" => {
                    println!("{USAGE}");
                    return Ok(true);
                }
                _ => return Err(format!("there is no option `{option}`")),
            }
        }
        if self.subjects.is_empty() {
            return Err("there is no subject to check".to_owned());
        }
        let unwritable = |path: &Path, error| format!("cannot write {}: {error}", path.display());
        if let Some(directory) = emit {
            return self
                .emit(&directory)
                .map(|()| true)
                .map_err(|error| unwritable(&directory, error));
        }
        if !engines.is_empty() {
            self.engines = engines;
        }
        let save = |text: &str| match &csv {
            Some(path) => fs::write(path, text).map_err(|error| unwritable(path, error)),
            None => Ok(()),
        };
        // A bad path shows before the long run, and an old report does not outlive an interrupted one.
        save("")?;
        let report = self.run();
        save(&report.to_csv())?;
        println!("{report}");
        Ok(report.passed())
    }

    fn emit(&self, directory: &Path) -> io::Result<()> {
        fs::create_dir_all(directory)?;
        Verifier::ALL.into_iter().try_for_each(|verifier| {
            let file = directory.join(format!("{verifier:?}.rs").to_lowercase());
            fs::write(file, source::write(verifier, &self.subjects))
        })
    }
}

fn takes(engine: Engine, job: &Job<'_>, executed: Option<Status>) -> bool {
    let written_for = |verifier| source::item(verifier, job.subject, job.check).is_some();
    match engine {
        Engine::Test => job.check.plan().reach != Reach::Own,
        Engine::Angr => executed == Some(Status::Sampled) && job.symbolic().is_some(),
        Engine::Kani => !job.check.harness.kani.is_empty() && written_for(Verifier::Kani),
        Engine::Verus => written_for(Verifier::Verus),
        Engine::Creusot => written_for(Verifier::Creusot),
    }
}

fn trusted(subject: &Subject) -> Vec<Row> {
    let unreached = subject
        .checks
        .iter()
        .filter_map(|check| match check.plan().reach {
            Reach::Trusted(why) => Some((&*check.plan().property, why)),
            _ => None,
        });
    let whole = subject.trusted.map(|why| ("source", why));
    (whole.into_iter().chain(unreached))
        .map(|(property, why)| row(subject, property, None, Finding::new(Status::Trusted, why)))
        .collect()
}

fn row(subject: &Subject, property: &str, engine: Option<Engine>, finding: Finding) -> Row {
    Row {
        subject: subject.name.clone(),
        property: property.to_owned(),
        engine,
        status: finding.status,
        bound: finding.bound,
        seconds: finding.seconds,
    }
}
