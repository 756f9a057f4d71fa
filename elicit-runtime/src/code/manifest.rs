//! Merges dependencies, and writes the `Cargo.toml` that has them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use semver::{Comparator, Version, VersionReq};
use toml::{Table, Value};

use super::declared;
use crate::value::literal::{Dependency, Source};

/// The keys of a dependency that say which package it is.
const LOCATION: [&str; 7] = ["package", "path", "git", "branch", "tag", "rev", "registry"];

/// Cargo's own directories, and the crates that every program has.
const RESERVED: [&str; 10] = [
    "alloc",
    "build",
    "core",
    "deps",
    "examples",
    "gen",
    "incremental",
    "proc_macro",
    "std",
    "test",
];

/// The name under which code knows a package.
pub(crate) fn crate_name(package: &str) -> String {
    package.replace('-', "_")
}

/// Says why a package cannot have this name.
pub(crate) fn package_name(name: &str) -> Result<(), BadManifest> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic());
    if !starts_well || !name.chars().all(allowed) || name.len() > 64 {
        return Err(BadManifest::MalformedName);
    }
    let identifier = crate_name(name);
    if RESERVED.contains(&&*identifier) || syn::parse_str::<syn::Ident>(&identifier).is_err() {
        return Err(BadManifest::ReservedName);
    }
    Ok(())
}

/// Says why `text` is not a version requirement.
pub(crate) fn requirement(text: &str) -> Result<VersionReq, BadManifest> {
    VersionReq::parse(text).map_err(BadManifest::Requirement)
}

/// Says why a feature cannot have this name.
pub(crate) fn feature_name(name: &str) -> Result<(), BadManifest> {
    let allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '+' | '.');
    let starts_well = name.starts_with(|c: char| c.is_alphanumeric() || c == '_');
    if !starts_well || !name.chars().all(allowed) {
        return Err(BadManifest::Feature(name.to_owned()));
    }
    Ok(())
}

/// The `[dependencies]` table.
pub(crate) fn merge(dependencies: &[Dependency]) -> Result<Table, BadManifest> {
    let mut entries = BTreeMap::<String, Entry>::new();
    let mut seen = BTreeSet::new();
    for dependency in dependencies {
        if !seen.insert(dependency) {
            continue;
        }
        let entry = entries.entry(crate_name(&dependency.name)).or_default();
        if let Err(reason) = entry.add(dependency) {
            let name = dependency.name.clone();
            return Err(BadManifest::Dependency(name, Box::new(reason)));
        }
    }
    Ok(entries.into_values().map(Entry::written).collect())
}

pub(crate) fn write(package: &str, dependencies: &[Dependency]) -> Result<String, BadManifest> {
    let sections = [
        toml::toml! {
            [package]
            name = package
            version = "0.1.0"
            edition = "2024"
        },
        table_of("dependencies", merge(dependencies)?),
        // The package is its own workspace, so that it builds in whatever directory it is saved.
        table_of("workspace", Table::new()),
    ];
    Ok(sections.map(|section| section.to_string()).join("\n"))
}

fn table_of(key: &str, value: impl Into<Value>) -> Table {
    Table::from_iter([(key.to_owned(), value.into())])
}

/// All that is asked of one crate.
#[derive(Default)]
struct Entry {
    key: String,
    location: Table,
    /// Each requirement, under the text that it was written as.
    versions: BTreeMap<String, VersionReq>,
    features: BTreeSet<String>,
    default_features: bool,
}

impl Entry {
    fn add(&mut self, dependency: &Dependency) -> Result<(), BadManifest> {
        let name = dependency.name.clone();
        package_name(&name)?;
        let (key, mut table) = match &dependency.source {
            Source::Version(version) => (name, table_of("version", version.as_str())),
            Source::Path(path) => (name, table_of("path", declared::text(path)?)),
            Source::DeclaredBy(directory) => declared::find(directory, &name)?,
        };
        self.key = key;
        if let Some(version) = table.get("version").and_then(Value::as_str) {
            self.require(version)?;
        }
        let features = dependency.features.iter().map(String::as_str);
        for feature in features.chain(declared::features(&table)) {
            feature_name(feature)?;
            self.features.insert(feature.to_owned());
        }
        self.default_features |=
            dependency.default_features && table.get("default-features") != Some(&false.into());

        table.retain(|key, _| LOCATION.contains(&key));
        if self.location.is_empty() {
            self.location = table;
        } else if !table.is_empty() && table != self.location {
            let both = [self.location.clone(), table].map(|table| Value::from(table).to_string());
            return Err(BadManifest::TwoLocations(both));
        }
        Ok(())
    }

    fn require(&mut self, version: &str) -> Result<(), BadManifest> {
        self.versions
            .insert(version.to_owned(), requirement(version)?);
        // If ranges overlap, then they do so at the start of one of them.
        let mut candidates = vec![Version::new(0, 0, 0)];
        for range in self.versions.values() {
            candidates.extend(range.comparators.iter().flat_map(starts));
        }
        let meets_all = |version| self.versions.values().all(|range| range.matches(version));
        if candidates.iter().any(meets_all) {
            return Ok(());
        }
        let wanted = self.versions.keys().cloned().collect();
        Err(BadManifest::NoVersion(wanted))
    }

    /// All the requirements as one.
    fn version(&self) -> String {
        let mut bounded = Vec::new();
        for (text, range) in &self.versions {
            // Cargo takes `*` only alone.
            if *range != VersionReq::STAR {
                bounded.push(text.as_str());
            }
        }
        if bounded.is_empty() {
            return "*".to_owned();
        }
        bounded.join(", ")
    }

    /// The key and the value in `[dependencies]`.
    fn written(self) -> (String, Value) {
        let version = Value::from(self.version());
        let mut table = self.location;
        if table.is_empty() && self.features.is_empty() && self.default_features {
            return (self.key, version);
        }
        if !self.versions.is_empty() {
            table.insert("version".to_owned(), version);
        }
        if !self.default_features {
            table.insert("default-features".to_owned(), false.into());
        }
        if !self.features.is_empty() {
            table.insert("features".to_owned(), Vec::from_iter(self.features).into());
        }
        (self.key, table.into())
    }
}

/// The version that a comparator names, and those just past it, where a `>` starts.
fn starts(bound: &Comparator) -> [Version; 4] {
    let major = bound.major;
    let minor = bound.minor.unwrap_or(0);
    let patch = bound.patch.unwrap_or(0);
    [
        Version {
            pre: bound.pre.clone(),
            ..Version::new(major, minor, patch)
        },
        Version::new(major, minor, patch.saturating_add(1)),
        Version::new(major, minor.saturating_add(1), 0),
        Version::new(major.saturating_add(1), 0, 0),
    ]
}

/// Why a manifest cannot be written.
#[derive(Debug)]
pub(crate) enum BadManifest {
    MalformedName,
    ReservedName,
    Requirement(semver::Error),
    Feature(String),
    /// No version meets all of these requirements.
    NoVersion(Vec<String>),
    TwoLocations([String; 2]),
    PathNotUtf8(PathBuf),
    /// The manifest of a mirror's package cannot be read.
    Unreadable {
        path: PathBuf,
        reason: String,
    },
    NotInPackage(PathBuf),
    NotInWorkspace(PathBuf),
    /// The dependency of this name has one of the other faults.
    Dependency(String, Box<Self>),
}

impl fmt::Display for BadManifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MalformedName => f.write_str(
                "expected at most 64 ASCII letters, digits, `-` and `_`, starting with a letter",
            ),
            Self::ReservedName => {
                f.write_str("expected a name that neither Rust nor cargo reserves")
            }
            Self::Requirement(error) => {
                write!(f, "expected a version requirement such as 1.2: {error}")
            }
            Self::Feature(name) => write!(f, "expected the name of a feature, not {name:?}"),
            Self::NoVersion(wanted) => write!(f, "no version is {}", wanted.join(" and also ")),
            Self::TwoLocations([first, second]) => {
                write!(f, "it is wanted from both {first} and {second}")
            }
            Self::PathNotUtf8(path) => write!(f, "the path {} is not UTF-8", path.display()),
            Self::Unreadable { path, reason } => {
                write!(f, "{} cannot be read: {reason}", path.display())
            }
            Self::NotInPackage(path) => {
                write!(f, "the package in {} does not declare it", path.display())
            }
            Self::NotInWorkspace(path) => {
                write!(f, "no workspace above {} declares it", path.display())
            }
            Self::Dependency(name, reason) => write!(f, "the dependency {name:?}: {reason}"),
        }
    }
}

impl std::error::Error for BadManifest {}
