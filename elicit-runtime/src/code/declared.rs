//! Finds where a package gets one of its dependencies, by reading its manifest.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

const SECTIONS: [&str; 2] = ["dependencies", "dev-dependencies"];

/// The key and the entry for the crate that code calls `name`, as they would read anywhere else.
pub(crate) fn find(directory: &Path, name: &str) -> Result<(String, Table), String> {
    let manifest = read(directory)?;
    let targets = table(&manifest, "target")
        .into_iter()
        .flat_map(Table::values);
    let (key, entry) = [&manifest]
        .into_iter()
        .chain(targets.filter_map(Value::as_table))
        .flat_map(|scope| SECTIONS.iter().filter_map(|section| table(scope, section)))
        .flatten()
        .find(|(key, _)| key.replace('-', "_") == name.replace('-', "_"))
        .ok_or_else(|| format!("the package in {} does not declare it", directory.display()))?;
    let own = anchored(entry, directory)?;
    if !own.contains_key("workspace") {
        return Ok((key.clone(), own));
    }

    let named = table(&manifest, "package").and_then(|package| package.get("workspace")?.as_str());
    let start = named.map_or_else(|| directory.to_owned(), |root| directory.join(root));
    let mut inherited = start
        .ancestors()
        .find_map(|root| {
            let manifest = read(root).ok()?;
            let entry = table(table(&manifest, "workspace")?, "dependencies")?.get(key)?;
            Some(anchored(entry, root))
        })
        .ok_or_else(|| format!("no workspace above {} declares it", directory.display()))??;
    let all: Vec<_> = features(&inherited).chain(features(&own)).collect();
    inherited.insert("features".to_owned(), Value::from(all));
    if own.get("default-features") == Some(&true.into()) {
        inherited.remove("default-features");
    }
    Ok((key.clone(), inherited))
}

pub(crate) fn features(entry: &Table) -> impl Iterator<Item = &str> {
    let listed = entry.get("features").and_then(Value::as_array);
    listed.into_iter().flatten().filter_map(Value::as_str)
}

pub(crate) fn text(path: &Path) -> Result<&str, String> {
    path.to_str()
        .ok_or_else(|| format!("the path {} is not UTF-8", path.display()))
}

fn table<'a>(parent: &'a Table, key: &str) -> Option<&'a Table> {
    parent.get(key)?.as_table()
}

fn read(directory: &Path) -> Result<Table, String> {
    let path = directory.join("Cargo.toml");
    fs::read_to_string(&path)
        .map_err(|error| error.to_string())
        .and_then(|text| text.parse::<Table>().map_err(|error| error.to_string()))
        .map_err(|reason| format!("{} cannot be read: {reason}", path.display()))
}

/// The entry as a table, with a path that no longer depends on where its manifest is.
fn anchored(entry: &Value, directory: &Path) -> Result<Table, String> {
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
