//! The error of a server that cannot start, and the error of a tool.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, Write as _};

/// Why a server did not start, or stopped. It lists every problem that was found.
pub struct Error {
    problems: Vec<String>,
}

impl Error {
    pub(crate) fn new(problem: impl fmt::Display) -> Self {
        Self {
            problems: vec![problem.to_string()],
        }
    }
}

/// What the start-up checks have found.
#[derive(Default)]
pub(crate) struct Diagnostics {
    pub(crate) errors: Vec<String>,
    /// For what is wrong but starts all the same, because an earlier release let it.
    pub(crate) warnings: Vec<String>,
}

impl Diagnostics {
    /// Prints each warning once, and fails if there is an error.
    pub(crate) fn finish(self) -> Result<(), Error> {
        for warning in BTreeSet::from_iter(self.warnings) {
            _ = writeln!(io::stderr(), "elicit: warning: {warning}");
        }
        match self.errors {
            problems if problems.is_empty() => Ok(()),
            problems => Err(Error { problems }),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.problems.as_slice() {
            [problem] => f.write_str(problem),
            problems => {
                write!(f, "the server has {} problems:", problems.len())?;
                problems
                    .iter()
                    .try_for_each(|problem| write!(f, "\n  - {problem}"))
            }
        }
    }
}

/// The same as `Display`, since this is what `main` prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// A failure in words that the model will read. `?` makes one from any string, or any error and its causes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolError(String);

impl ToolError {
    /// An error with this text. Say what to do next.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

impl<E: Into<Box<dyn std::error::Error + Send + Sync>>> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self(with_causes(&*error.into()))
    }
}

/// An error's text, and that of each cause which it does not show already.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(error.source(), |cause| cause.source());
    // An error may be its own cause.
    causes
        .take(32)
        .fold(error.to_string(), |text, cause| match cause.to_string() {
            cause if text.contains(&cause) => text,
            cause => format!("{text}: {cause}"),
        })
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
