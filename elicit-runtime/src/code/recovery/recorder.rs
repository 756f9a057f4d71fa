//! The plugin that turns recording on, and keeps a journal for each caller.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use super::Journal;
use super::saving::LogFile;
use crate::call::caller::Owner;
use crate::call::current::Call;
use crate::call::tool::Tool;
use crate::code::program::Project;
use crate::elicit;
use crate::error::ToolError;
use crate::lock::locked;

/// Records each caller's successful calls, and serves `code__recover` and `code__reset`.
///
/// ```
/// # use elicit_runtime::{Recorder, Server};
/// let server = Server::new("notes").plugin(Recorder::new().save_in("logs"));
/// ```
#[derive(Default)]
pub struct Recorder {
    /// More than one is a start-up error.
    directories: Vec<PathBuf>,
    journals: Mutex<HashMap<Owner, Arc<Journal>>>,
}

impl Recorder {
    /// A recorder that keeps calls in memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also saves each recording in this directory, as a log for [`Recording::read`](crate::Recording::read).
    #[must_use]
    pub fn save_in(mut self, directory: impl Into<PathBuf>) -> Self {
        self.directories.push(directory.into());
        self
    }

    /// The recorder that serves some of these tools, with its directory made.
    pub(crate) fn among(tools: &[Tool], problems: &mut Vec<String>) -> Option<Arc<Self>> {
        let states = tools.iter().filter_map(|tool| tool.state.clone());
        let mut all = states.filter_map(|state| state.downcast::<Self>().ok());
        let recorder = all.next()?;
        if all.any(|other| !Arc::ptr_eq(&other, &recorder)) {
            problems.push("a server has at most one `Recorder`; remove the others".to_owned());
        }
        if recorder.directories.len() > 1 {
            let problem = "`save_in` is called twice, and a `Recorder` saves in one directory: keep the call that is meant";
            problems.push(problem.to_owned());
        }
        if let Some(directory) = recorder.directories.first()
            && let Err(error) = std::fs::create_dir_all(directory)
        {
            problems.push(format!(
                "recordings cannot be saved in {}: {error}",
                directory.display()
            ));
        }
        Some(recorder)
    }

    /// A caller's journal. Anonymous callers have none, since it would mix their calls.
    pub(crate) fn journal(&self, owner: Owner) -> Option<Arc<Journal>> {
        if owner == Owner::Anonymous {
            return None;
        }
        let mut journals = self.journals();
        let journal = journals.entry(owner).or_insert_with_key(|owner| {
            let directory = self.directories.first();
            let file = directory.map(|directory| LogFile::new(directory, owner));
            Arc::new(Journal::new(file))
        });
        Some(Arc::clone(journal))
    }

    fn journals(&self) -> MutexGuard<'_, HashMap<Owner, Arc<Journal>>> {
        locked(&self.journals)
    }
}

/// Turn your calls so far into a Rust program.
#[elicit(plugin = "code", emit = false)]
impl Recorder {
    /// Write your successful calls so far as a Rust program that does the same work without MCP.
    /// Failed and declined calls are left out. Nothing is compiled or run.
    #[elicit(tool, read_only)]
    fn recover(
        &self,
        /// The name of the cargo package. The default is `recovered`.
        package_name: Option<String>,
        call: &Call,
    ) -> Result<Project, ToolError> {
        let journal = self.journals().get(&call.caller().known_owner()?).cloned();
        let recording = journal
            .map(|journal| journal.recording())
            .unwrap_or_default();
        Ok(recording.project(package_name.as_deref().unwrap_or("recovered"))?)
    }

    /// Forget your recorded calls, and give their number. Open handles stay open, but a later call
    /// that uses one cannot be recovered, so get new ones.
    #[elicit(tool, idempotent)]
    fn reset(&self, call: &Call) -> Result<usize, ToolError> {
        let journal = self.journals().remove(&call.caller().known_owner()?);
        match journal {
            Some(journal) => Ok(journal.calls()),
            None => Ok(0),
        }
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("directory", &self.directories.first())
            .finish_non_exhaustive()
    }
}
