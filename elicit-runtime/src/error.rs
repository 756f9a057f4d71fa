//! The error of a server that cannot start, and the error of a tool.

use std::fmt;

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

    /// Fails if the start-up checks have found any problem.
    pub(crate) fn unless_empty(problems: Vec<String>) -> Result<(), Self> {
        if problems.is_empty() {
            return Ok(());
        }
        Err(Self { problems })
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

/// A failure in words that the model will read. `?` makes one from any string or error.
///
/// The model reads the error's own message. Its causes may hold anything, such as a connection
/// string, so they go only to `tracing` and to [`Event::causes`](crate::Event::causes).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolError {
    pub(crate) message: String,
    pub(crate) causes: Vec<String>,
}

/// An error may be its own cause.
const MAX_CAUSES: usize = 32;

impl ToolError {
    /// An error with this text. Say what to do next.
    pub fn new(message: impl fmt::Display) -> Self {
        Self {
            message: message.to_string(),
            causes: Vec::new(),
        }
    }

    /// An error whose causes the model reads too. Use it where you know what they can hold.
    ///
    /// ```
    /// use anyhow::Context;
    /// use elicit_runtime::ToolError;
    ///
    /// let port = "x".parse::<u16>().context("cannot read the port");
    /// let error = port.map_err(ToolError::with_causes).unwrap_err();
    /// assert_eq!(error.to_string(), "cannot read the port: invalid digit found in string");
    /// ```
    pub fn with_causes(error: impl Into<Self>) -> Self {
        let mut error = error.into();
        for cause in &error.causes {
            // Many errors show their cause themselves.
            if !error.message.contains(cause) {
                error.message = format!("{}: {cause}", error.message);
            }
        }
        error
    }

    pub(crate) fn of(error: &dyn std::error::Error) -> Self {
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        Self {
            message: error.to_string(),
            causes: causes.take(MAX_CAUSES).map(ToString::to_string).collect(),
        }
    }
}

impl<E: Into<Box<dyn std::error::Error + Send + Sync>>> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self::of(&*error.into())
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
