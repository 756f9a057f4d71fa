//! Finds the name under which the user's crate knows `elicit-runtime`.

use std::path::PathBuf;
use std::{env, fs, iter};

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
    let manifests = directory
        .ancestors()
        .filter_map(|directory| fs::read_to_string(directory.join("Cargo.toml")).ok());
    syn::parse_str(&rename_in(manifests)?.replace('-', "_")).ok()
}

/// Whether the package's manifest names this crate, so that a recovered program can depend on it too.
pub(crate) fn is_dependency(name: &str) -> bool {
    let directory = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let manifest =
        directory.and_then(|directory| fs::read_to_string(directory.join("Cargo.toml")).ok());
    dependencies(&manifest.unwrap_or_default(), false)
        .any(|line| key(line).replace('-', "_") == name)
}

/// Reads the package's own manifest, and those above it only if that does not name the runtime.
fn rename_in(mut manifests: impl Iterator<Item = String>) -> Option<String> {
    let own = manifests.next()?;
    let declares = |name: &str| dependencies(&own, false).any(|line| key(line) == name);
    if declares(PACKAGE) {
        return None;
    }
    alias(dependencies(&own, false)).or_else(|| {
        iter::once(own.clone())
            .chain(manifests)
            .find_map(|workspace| {
                alias(dependencies(&workspace, true)).filter(|name| declares(name))
            })
    })
}

/// The lines of the package's tables of dependencies, or of the workspace's, without comments.
fn dependencies(manifest: &str, of_workspace: bool) -> impl Iterator<Item = &str> {
    let mut inside = false;
    manifest
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default().trim())
        .filter(move |line| {
            if let Some(header) = line.strip_prefix('[') {
                inside = header.contains("dependencies")
                    && header.trim_start().starts_with("workspace") == of_workspace;
            }
            inside
        })
}

/// The dependency whose `package` is the runtime.
fn alias<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut table = "";
    for line in lines {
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
    fn rename(manifests: &[&str]) -> Option<String> {
        super::rename_in(manifests.iter().map(ToString::to_string))
    }

    #[test]
    fn a_rename_is_found_in_every_spelling() {
        for manifest in [
            "[dependencies]\nask = { package = \"elicit-runtime\", version = \"0.1\" }",
            "[dependencies]\n\"ask\" = {version='0.1',package='elicit-runtime'} # why",
            "[dependencies]\nask.package = \"elicit-runtime\"",
            "[dependencies]\nask = {\n  version = \"0.1\",\n  package = \"elicit-runtime\",\n}",
            "[target.'cfg(unix)'.dependencies.ask]\npath = \"..\"\npackage = \"elicit-runtime\"",
        ] {
            assert_eq!(rename(&[manifest]).as_deref(), Some("ask"), "{manifest}");
        }
    }

    #[test]
    fn only_a_dependency_under_the_usual_name_hides_a_rename() {
        let renamed = "[dependencies]\nask = { package = \"elicit-runtime\" }";
        for (table, expected) in [
            ("patch.crates-io", Some("ask")),
            ("workspace.dependencies", Some("ask")),
            ("features", Some("ask")),
            ("dev-dependencies", None),
        ] {
            let manifest = format!("{renamed}\n[{table}]\nelicit-runtime = {{}}");
            assert_eq!(rename(&[&manifest]).as_deref(), expected, "{table}");
        }
    }

    #[test]
    fn a_workspace_renames_it_for_the_packages_that_inherit_it() {
        let workspace = "[workspace.dependencies]\nask = { package = \"elicit-runtime\" }\n";
        let inherits = "[dependencies]\nask.workspace = true\n";
        let root = format!("{workspace}{inherits}");
        assert_eq!(rename(&[inherits, workspace]).as_deref(), Some("ask"));
        assert_eq!(rename(&[&root]).as_deref(), Some("ask"));
        assert_eq!(rename(&["[dependencies]", workspace]), None);
    }

    #[test]
    fn other_mentions_are_not_renames() {
        for manifest in [
            "[package]\nname = \"elicit-runtime\"",
            "[patch.crates-io]\nask = { package = \"elicit-runtime\" }",
            "[dependencies]\n# ask = { package = \"elicit-runtime\" }",
            "[dependencies]\nask = { package = \"elicit-runtime-extras\" }",
        ] {
            assert_eq!(rename(&[manifest]), None, "{manifest}");
        }
    }
}
