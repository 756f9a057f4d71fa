//! Code and its crates as a tool's result, in the form that `std__assemble` takes back.

use schemars::JsonSchema;
use serde::Serialize;
use toml::Value;

use super::{declared, fragment, manifest};
use crate::elicit;
use crate::error::ToolError;
use crate::value::literal::{Code, Dependency, Source};

/// One formatted expression and the crates that it needs, for a tool to return.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(description = "")]
pub struct Emitted {
    /// One Rust expression.
    code: String,
    /// The crates that it names, as `std__assemble` takes them.
    dependencies: Vec<Crate>,
}

impl Emitted {
    /// Formats an expression, and merges its dependencies.
    ///
    /// Source that is longer than [`Limits::code_bytes`](crate::Limits::code_bytes) is given as it
    /// is, without being parsed.
    ///
    /// # Errors
    ///
    /// Source that is not one expression, or dependencies that disagree.
    pub fn new(expression: &Code) -> Result<Self, ToolError> {
        let merged = manifest::merge(expression.dependencies())?;
        Ok(Self {
            code: fragment::formatted(expression.source())?,
            dependencies: merged.into_iter().map(Crate::from_entry).collect(),
        })
    }
}

/// A crate, by its version or by its directory.
#[elicit(validate = Crate::is_located)]
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Crate {
    #[elicit(validate = manifest::package_name)]
    name: String,
    /// A version requirement, such as `1.2`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    version: Option<Requirement>,
    /// The directory of its `Cargo.toml`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[elicit(default)]
    features: Vec<Feature>,
    #[elicit(default = true)]
    default_features: bool,
}

#[elicit(validate = |text| manifest::requirement(text).map(drop))]
#[derive(Debug, Clone, PartialEq, Eq)]
struct Requirement(String);

#[elicit(validate = manifest::feature_name)]
#[derive(Debug, Clone, PartialEq, Eq)]
struct Feature(String);

impl Crate {
    fn is_located(&self) -> Result<(), &'static str> {
        if self.version.is_none() && self.path.is_none() {
            return Err("expected a `version` or a `path`");
        }
        Ok(())
    }

    /// Reads an entry of `[dependencies]`, which is a table or only a version.
    fn from_entry((name, entry): (String, Value)) -> Self {
        let version = entry.get("version").unwrap_or(&entry).as_str();
        let path = entry.get("path").and_then(Value::as_str);
        let features = entry.as_table().into_iter().flat_map(declared::features);
        Self {
            name,
            version: version.map(|text| Requirement(text.to_owned())),
            path: path.map(str::to_owned),
            features: features.map(|name| Feature(name.to_owned())).collect(),
            default_features: entry.get("default-features").is_none(),
        }
    }

    /// One dependency for its version and one for its path, which the manifest merges.
    pub(crate) fn dependencies(&self) -> impl Iterator<Item = Dependency> {
        let mut sources = Vec::new();
        if let Some(Requirement(version)) = &self.version {
            sources.push(Source::Version(version.clone()));
        }
        if let Some(path) = &self.path {
            sources.push(Source::Path(path.into()));
        }
        sources.into_iter().map(|source| Dependency {
            name: self.name.clone(),
            source,
            features: self
                .features
                .iter()
                .map(|feature| feature.0.clone())
                .collect(),
            default_features: self.default_features,
        })
    }
}
