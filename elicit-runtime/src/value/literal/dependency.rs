//! What a manifest must say for emitted code to build.

use std::path::PathBuf;

/// A crate that some code names.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Dependency {
    /// The key in `[dependencies]`.
    pub name: String,
    /// Where the crate comes from.
    pub source: Source,
    /// The features that the code needs.
    pub features: Vec<String>,
    /// Whether it needs the default features too.
    pub default_features: bool,
}

/// Where a crate comes from.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Source {
    /// The registry, by a version requirement.
    Version(String),
    /// The directory that holds its manifest.
    Path(PathBuf),
    /// Wherever the package in this directory gets it. A mirror knows no more than that of its original.
    DeclaredBy(PathBuf),
}

impl Dependency {
    pub(crate) fn new(name: impl Into<String>, source: Source) -> Self {
        Self {
            name: name.into(),
            source,
            features: Vec::new(),
            default_features: true,
        }
    }

    /// A crate from the registry.
    pub fn version(name: impl Into<String>, requirement: impl Into<String>) -> Self {
        Self::new(name, Source::Version(requirement.into()))
    }

    /// A crate in a directory.
    pub fn path(name: impl Into<String>, directory: impl Into<PathBuf>) -> Self {
        Self::new(name, Source::Path(directory.into()))
    }

    /// Does without the default features, unless other code in the program needs them.
    pub fn without_default_features(mut self) -> Self {
        self.default_features = false;
        self
    }

    /// Turns features on.
    pub fn features(mut self, features: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.features.extend(features.into_iter().map(Into::into));
        self
    }
}
