//! Finds where a package gets one of its dependencies, by reading its manifest.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Mutex;

use toml::{Table, Value};

use super::manifest::{BadManifest, crate_name};
use crate::lock::locked;

const SECTIONS: [&str; 2] = ["dependencies", "dev-dependencies"];

/// Whether the package in `directory` depends on the crate that code calls `name`, or `None` if its
/// manifest cannot be read.
pub(crate) fn is_declared(directory: &'static str, name: &str) -> Option<bool> {
    // Each literal of a wrapper asks, so a manifest is read only once.
    static MANIFESTS: Mutex<BTreeMap<&str, Option<Table>>> = Mutex::new(BTreeMap::new());

    let mut manifests = locked(&MANIFESTS);
    let manifest = manifests
        .entry(directory)
        .or_insert_with(|| read(Path::new(directory)).ok());
    Some(own_entry(manifest.as_ref()?, name).is_some())
}

/// The key and the entry for the crate that code calls `name`, as another manifest would write them.
pub(crate) fn find(directory: &Path, name: &str) -> Result<(String, Table), BadManifest> {
    let manifest = read(directory)?;
    let Some((key, entry)) = own_entry(&manifest, name) else {
        return Err(BadManifest::NotInPackage(directory.to_owned()));
    };
    let own = anchored(entry, directory)?;
    if !own.contains_key("workspace") {
        return Ok((key.clone(), own));
    }

    // A package may add features to the entry that it inherits, and turn the default ones back on.
    let mut inherited = workspace_entry(&manifest, directory, key)?;
    let all: Vec<_> = features(&inherited).chain(features(&own)).collect();
    inherited.insert("features".to_owned(), Value::from(all));
    if own.get("default-features") == Some(&true.into()) {
        inherited.remove("default-features");
    }
    Ok((key.clone(), inherited))
}

/// Looks in the manifest's own sections, and then in those of each target.
fn own_entry<'a>(manifest: &'a Table, name: &str) -> Option<(&'a String, &'a Value)> {
    let mut scopes = vec![manifest];
    if let Some(targets) = table(manifest, "target") {
        scopes.extend(targets.values().filter_map(Value::as_table));
    }
    let mut sections = Vec::new();
    for scope in scopes {
        sections.extend(SECTIONS.iter().filter_map(|section| table(scope, section)));
    }
    let name = crate_name(name);
    let mut entries = sections.into_iter().flatten();
    entries.find(|(key, _)| crate_name(key) == name)
}

/// The entry that the package in `directory` inherits from its workspace.
fn workspace_entry(manifest: &Table, directory: &Path, key: &str) -> Result<Table, BadManifest> {
    let named_root = table(manifest, "package").and_then(|package| package.get("workspace"));
    let start = match named_root.and_then(Value::as_str) {
        Some(root) => directory.join(root),
        None => directory.to_owned(),
    };
    for root in start.ancestors() {
        if let Ok(manifest) = read(root)
            && let Some(workspace) = table(&manifest, "workspace")
            && let Some(dependencies) = table(workspace, "dependencies")
            && let Some(entry) = dependencies.get(key)
        {
            return anchored(entry, root);
        }
    }
    Err(BadManifest::NotInWorkspace(directory.to_owned()))
}

pub(crate) fn features(entry: &Table) -> impl Iterator<Item = &str> {
    let listed = entry.get("features").and_then(Value::as_array);
    listed.into_iter().flatten().filter_map(Value::as_str)
}

pub(crate) fn text(path: &Path) -> Result<&str, BadManifest> {
    path.to_str()
        .ok_or_else(|| BadManifest::PathNotUtf8(path.to_owned()))
}

fn table<'a>(parent: &'a Table, key: &str) -> Option<&'a Table> {
    parent.get(key)?.as_table()
}

fn read(directory: &Path) -> Result<Table, BadManifest> {
    let path = directory.join("Cargo.toml");
    let reason = match fs::read_to_string(&path).map(|text| text.parse::<Table>()) {
        Ok(Ok(manifest)) => return Ok(manifest),
        Ok(Err(not_toml)) => not_toml.to_string(),
        Err(unread) => unread.to_string(),
    };
    Err(BadManifest::Unreadable { path, reason })
}

/// The entry as a table, with a path that no longer depends on where its manifest is.
fn anchored(entry: &Value, directory: &Path) -> Result<Table, BadManifest> {
    let mut entry = match entry {
        Value::Table(entry) => entry.clone(),
        version => Table::from_iter([("version".to_owned(), version.clone())]),
    };
    if let Some(Value::String(path)) = entry.get_mut("path") {
        let joined = directory.join(&path);
        *path = text(&joined.canonicalize().unwrap_or(joined))?.to_owned();
    }
    Ok(entry)
}
