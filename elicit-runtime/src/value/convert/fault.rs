//! What is wrong with a value, and where.

use std::fmt;

use serde_json::Value;

use crate::value::wording::{clipped, excerpt};

/// One thing that is wrong with a value.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fault {
    /// Dotted, as in `routes.0.path`, and empty at the root.
    pub(crate) path: String,
    pub(crate) reason: String,
    /// Asking a person cannot mend it: a key is unknown or given twice, or the value nests too deep.
    pub(crate) fatal: bool,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => f.write_str(&self.reason),
            path => write!(f, "`{path}`: {}", self.reason),
        }
    }
}

/// Joins keys into a path, as a fault shows it.
pub(crate) fn path(keys: &[String]) -> String {
    let shown: Vec<_> = keys.iter().map(|key| shown_key(key)).collect();
    shown.join(".")
}

fn shown_key(key: &str) -> String {
    match key {
        "" => "\"\"".to_owned(),
        _ => clipped(key).replace('`', "\\`"),
    }
}

/// Names a value briefly. A list or an object is never spelled out, as it may hold a secret.
pub(super) fn quote(value: &Value) -> String {
    match value {
        Value::String(text) if super::quoted::looks_like_json(text) => "JSON in a string".into(),
        Value::String(text) => format!("\"{}\"", excerpt(text, 40).replace('"', "\\\"")),
        Value::Array(_) => "a list".into(),
        Value::Object(_) => "an object".into(),
        scalar => scalar.to_string(),
    }
}
