//! Merges dependencies, and writes the `Cargo.toml` that has them.

use std::collections::{BTreeMap, BTreeSet};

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

/// Says why a package cannot have this name.
pub(crate) fn package_name(name: &str) -> Result<(), String> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic());
    if !starts_well || !name.chars().all(allowed) || name.len() > 64 {
        return Err(
            "expected at most 64 ASCII letters, digits, `-` and `_`, starting with a letter".into(),
        );
    }
    let identifier = name.replace('-', "_");
    if RESERVED.contains(&&*identifier) || syn::parse_str::<syn::Ident>(&identifier).is_err() {
        return Err("expected a name that neither Rust nor cargo reserves".into());
    }
    Ok(())
}

/// Says why `text` is not a version requirement.
pub(crate) fn requirement(text: &str) -> Result<VersionReq, String> {
    VersionReq::parse(text)
        .map_err(|error| format!("expected a version requirement such as 1.2: {error}"))
}

/// Says why a feature cannot have this name.
pub(crate) fn feature_name(name: &str) -> Result<(), String> {
    let allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '+' | '.');
    if name.starts_with(|c: char| c.is_alphanumeric() || c == '_') && name.chars().all(allowed) {
        Ok(())
    } else {
        Err(format!("expected the name of a feature, not {name:?}"))
    }
}

/// The `[dependencies]` table.
pub(crate) fn merge(dependencies: &[Dependency]) -> Result<Table, String> {
    let mut entries = BTreeMap::<String, Entry>::new();
    let mut seen = BTreeSet::new();
    for dependency in dependencies.iter().filter(|&needed| seen.insert(needed)) {
        let entry = entries.entry(dependency.name.replace('-', "_"));
        entry
            .or_default()
            .add(dependency)
            .map_err(|reason| format!("the dependency {:?}: {reason}", dependency.name))?;
    }
    Ok(entries.into_values().map(Entry::written).collect())
}

pub(crate) fn write(package: &str, dependencies: &[Dependency]) -> Result<String, String> {
    let dependencies = merge(dependencies)?;
    let sections = [
        toml::toml! {
            [package]
            name = package
            version = "0.1.0"
            edition = "2024"
        },
        Table::from_iter([("dependencies".to_owned(), dependencies.into())]),
        // Its own workspace, so that it builds in whatever directory it is saved.
        Table::from_iter([("workspace".to_owned(), Table::new().into())]),
    ];
    Ok(sections.map(|section| section.to_string()).join("\n"))
}

/// All that is asked of one crate.
#[derive(Default)]
struct Entry {
    key: String,
    location: Table,
    versions: BTreeMap<String, VersionReq>,
    features: BTreeSet<String>,
    default_features: bool,
}

impl Entry {
    fn add(&mut self, dependency: &Dependency) -> Result<(), String> {
        package_name(&dependency.name)?;
        let one = |key: &str, text: &str| Table::from_iter([(key.to_owned(), text.into())]);
        let (key, mut table) = match &dependency.source {
            Source::Version(version) => (dependency.name.clone(), one("version", version)),
            Source::Path(path) => (dependency.name.clone(), one("path", declared::text(path)?)),
            Source::DeclaredBy(directory) => declared::find(directory, &dependency.name)?,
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
            let (first, second) = (Value::from(self.location.clone()), Value::from(table));
            return Err(format!("it is wanted from both {first} and {second}"));
        }
        Ok(())
    }

    fn require(&mut self, version: &str) -> Result<(), String> {
        self.versions
            .insert(version.to_owned(), requirement(version)?);
        let all = || self.versions.values();
        // If ranges overlap, then they do so at the start of one of them.
        let mut starts = all().flat_map(|range| &range.comparators).flat_map(starts);
        let unbounded = all().all(|range| range.matches(&Version::new(0, 0, 0)));
        if unbounded || starts.any(|start| all().all(|range| range.matches(&start))) {
            return Ok(());
        }
        let wanted: Vec<_> = self.versions.keys().map(String::as_str).collect();
        Err(format!("no version is {}", wanted.join(" and also ")))
    }

    fn written(self) -> (String, Value) {
        let mut table = self.location;
        // Cargo takes `*` only alone.
        let bounded = self
            .versions
            .iter()
            .filter(|(_, range)| **range != VersionReq::STAR);
        let version = bounded
            .map(|(text, _)| &**text)
            .collect::<Vec<_>>()
            .join(", ");
        let version = if version.is_empty() { "*" } else { &version };
        if table.is_empty() && self.features.is_empty() && self.default_features {
            return (self.key, version.into());
        }
        if !self.versions.is_empty() {
            table.insert("version".to_owned(), version.into());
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
    let (major, minor, patch) = (
        bound.major,
        bound.minor.unwrap_or(0),
        bound.patch.unwrap_or(0),
    );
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
