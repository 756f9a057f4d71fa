//! What each engine found, as rows.

use std::fmt;

/// What checks a harness.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Plain execution, which needs nothing installed.
    Test,
    /// Symbolic execution of this program's own machine code.
    Angr,
    /// The Kani model checker.
    Kani,
    /// The Verus verifier, on a transcription.
    Verus,
    /// The Creusot verifier, on a transcription.
    Creusot,
}

impl Engine {
    pub(super) const ALL: [Self; 5] = [
        Self::Test,
        Self::Angr,
        Self::Kani,
        Self::Verus,
        Self::Creusot,
    ];

    /// Its name in a report, such as `kani`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Test => "test",
            Self::Angr => "angr",
            Self::Kani => "kani",
            Self::Verus => "verus",
            Self::Creusot => "creusot",
        }
    }
}

/// What is known of a property.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// A verifier ran on the real code, and covered every input within the bound.
    Proved,
    /// Every value of the domain was executed.
    Exhaustive,
    /// Boundaries and seeded samples were executed.
    Sampled,
    /// Generated, but its verifier is not installed.
    NotRun,
    /// Nothing checked it.
    Trusted,
    /// Refuted, vacuous, out of time, or beyond what the engine can follow.
    Failed,
    /// Verus or Creusot ran, and proved it of a model of the code.
    ModelProved,
}

impl Status {
    const ALL: [Self; 7] = [
        Self::Proved,
        Self::ModelProved,
        Self::Exhaustive,
        Self::Sampled,
        Self::NotRun,
        Self::Trusted,
        Self::Failed,
    ];

    /// Its name in a report, such as `not-run`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::ModelProved => "model-proved",
            Self::Exhaustive => "exhaustive",
            Self::Sampled => "sampled",
            Self::NotRun => "not-run",
            Self::Trusted => "trusted",
            Self::Failed => "failed",
        }
    }
}

/// One engine's word on one property.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Row {
    /// The path of the type or the proposition.
    pub subject: String,
    /// Such as `labels` or `constraint(replicas)`.
    pub property: String,
    /// What is trusted has none.
    pub engine: Option<Engine>,
    /// The outcome.
    pub status: Status,
    /// The inputs that the status speaks of, or why it failed or is trusted.
    pub bound: String,
    /// The time taken. angr's is CPU time.
    pub seconds: f64,
}

/// The rows of one run. It displays as each failure, and then a count of each status.
#[derive(Debug, Clone)]
pub struct Report {
    pub(super) rows: Vec<Row>,
}

impl Report {
    /// The rows, by subject and then by property.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Whether no row has failed.
    pub fn passed(&self) -> bool {
        self.rows.iter().all(|row| row.status != Status::Failed)
    }

    /// The rows under the header `subject,property,engine,status,bound,seconds`.
    pub(crate) fn to_csv(&self) -> String {
        let line = |row: &Row| {
            let [subject, property, bound] =
                [&row.subject, &row.property, &row.bound].map(|text| cell(text));
            let (engine, status) = (row.engine.map_or("", Engine::as_str), row.status.as_str());
            format!(
                "{subject},{property},{engine},{status},{bound},{:.3}\n",
                row.seconds
            )
        };
        let header = "subject,property,engine,status,bound,seconds\n".to_owned();
        [header]
            .into_iter()
            .chain(self.rows.iter().map(line))
            .collect()
    }
}

fn cell(text: &str) -> String {
    let text = text.replace(['\n', '\r'], " ");
    if text.contains([',', '"']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let having = |status| self.rows.iter().filter(move |row| row.status == status);
        for row in having(Status::Failed) {
            let engine = row.engine.map_or("", Engine::as_str);
            writeln!(
                f,
                "failed: {} {} ({engine}): {}",
                row.subject, row.property, row.bound
            )?;
        }
        let counts =
            Status::ALL.map(|status| format!("{} {}", having(status).count(), status.as_str()));
        f.write_str(&counts.join(", "))
    }
}
