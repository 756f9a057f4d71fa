//! Finds the name under which the user's crate knows `elicit-runtime`.

use std::path::PathBuf;
use std::{env, fs};

use syn::{Ident, Path, parse_quote};

const PACKAGE: &str = "elicit-runtime";

/// The `crate` option if there is one, else the name that the manifest gives the dependency.
pub(crate) fn path(option: Option<&Path>) -> Path {
    match (option, renamed()) {
        (Some(path), _) => path.clone(),
        (None, Some(name)) => parse_quote!(::#name),
        (None, None) => parse_quote!(::elicit_runtime),
    }
}

/// Looks at lines, since a TOML parser would lengthen every user's build for this one question.
fn renamed() -> Option<Ident> {
    let directory = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
    let mut manifests = directory
        .ancestors()
        .filter_map(|directory| fs::read_to_string(directory.join("Cargo.toml")).ok());
    let own = manifests.next()?;
    if declares(&own, PACKAGE) {
        return None;
    }
    let name = alias(&own).or_else(|| {
        manifests.find_map(|workspace| alias(&workspace).filter(|name| declares(&own, name)))
    })?;
    syn::parse_str(&name.replace('-', "_")).ok()
}

fn declares(manifest: &str, name: &str) -> bool {
    manifest.contains(name) && manifest.lines().any(|line| key(line) == name)
}

/// The dependency whose `package` is the runtime.
fn alias(manifest: &str) -> Option<String> {
    let mut table = "";
    for line in manifest.lines() {
        let line = line.split('#').next().unwrap_or_default().trim();
        if line.starts_with('[') || line.ends_with('{') {
            table = key(line);
        }
        if line.contains(PACKAGE) {
            let bare = line.replace([' ', '\t'], "").replace('\'', "\"");
            if bare.contains(&format!("package=\"{PACKAGE}\"")) {
                let inline = line.contains('{') || bare.contains(".package=");
                return Some(if inline { key(line) } else { table }.to_owned());
            }
        }
    }
    None
}

/// The `name` of `name = …`, `name.workspace = …` or `[dependencies.name]`.
fn key(line: &str) -> &str {
    let line = line.trim();
    let key = match line.strip_prefix('[') {
        Some(header) => header.trim_end_matches(']').rsplit('.').next(),
        None => line.split(['=', '.']).next(),
    };
    key.unwrap_or_default().trim().trim_matches(['"', '\''])
}

#[cfg(test)]
mod tests {
    use super::alias;

    #[test]
    fn a_rename_is_found_in_every_spelling() {
        for manifest in [
            "[dependencies]\nask = { package = \"elicit-runtime\", version = \"0.1\" }",
            "[dependencies]\n\"ask\" = {version='0.1',package='elicit-runtime'} # why",
            "[dependencies]\nask.package = \"elicit-runtime\"",
            "[dependencies]\nask = {\n  version = \"0.1\",\n  package = \"elicit-runtime\",\n}",
            "[target.'cfg(unix)'.dependencies.ask]\npath = \"..\"\npackage = \"elicit-runtime\"",
        ] {
            assert_eq!(alias(manifest).as_deref(), Some("ask"), "{manifest}");
        }
    }

    #[test]
    fn other_mentions_are_not_renames() {
        for manifest in [
            "[package]\nname = \"elicit-runtime\"",
            "[dependencies]\n# ask = { package = \"elicit-runtime\" }",
            "[dependencies]\nask = { package = \"elicit-runtime-extras\" }",
        ] {
            assert_eq!(alias(manifest), None, "{manifest}");
        }
    }
}
