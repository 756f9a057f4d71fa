//! The lines of a saved log.
//!
//! A log of version 1 must open in every later release, so no field here may be renamed, removed
//! or given a new meaning. An optional field that a reader may ignore needs no new version.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::value::literal::{Dependency, Source};

pub(super) const VERSION: u64 = 1;

/// The first line.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) elicit_log: u64,
}

/// Every other line: one successful call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) tool: String,
    pub(super) steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) items: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) needs: Vec<Need>,
    /// Why the call has no code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
}

/// Statements, or with `binds` the expression that those variables get.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Step {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) binds: Vec<String>,
    pub(super) code: String,
    /// The variables that the code names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) uses: Vec<String>,
    /// Those among them that must be `mut`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) changes: Vec<String>,
}

/// A [`Dependency`] as a log has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Need {
    name: String,
    source: StoredSource,
    features: Vec<String>,
    default_features: bool,
}

/// A [`Source`] as a log has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredSource {
    Version(String),
    Path(String),
    DeclaredBy(String),
}

impl Entry {
    /// The length of its code.
    pub(super) fn bytes(&self) -> usize {
        let steps = self.steps.iter().map(|step| &step.code);
        steps
            .chain(&self.items)
            .chain(&self.error)
            .map(String::len)
            .sum()
    }
}

impl Step {
    pub(super) fn new(code: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            ..Self::default()
        }
    }

    pub(super) fn binding(mut self, variable: &str) -> Self {
        self.binds.push(variable.to_owned());
        self
    }

    pub(super) fn using(mut self, variable: &str) -> Self {
        self.uses.push(variable.to_owned());
        self
    }

    pub(super) fn dropping(variable: &str) -> Self {
        Self::new(format!("drop({variable})")).using(variable)
    }
}

impl From<&Dependency> for Need {
    fn from(dependency: &Dependency) -> Self {
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        Self {
            name: dependency.name.clone(),
            source: match &dependency.source {
                Source::Version(version) => StoredSource::Version(version.clone()),
                Source::Path(path) => StoredSource::Path(text(path)),
                Source::DeclaredBy(path) => StoredSource::DeclaredBy(text(path)),
            },
            features: dependency.features.clone(),
            default_features: dependency.default_features,
        }
    }
}

impl From<&Need> for Dependency {
    fn from(need: &Need) -> Self {
        Self {
            name: need.name.clone(),
            source: match &need.source {
                StoredSource::Version(version) => Source::Version(version.clone()),
                StoredSource::Path(path) => Source::Path(path.into()),
                StoredSource::DeclaredBy(path) => Source::DeclaredBy(path.into()),
            },
            features: need.features.clone(),
            default_features: need.default_features,
        }
    }
}
