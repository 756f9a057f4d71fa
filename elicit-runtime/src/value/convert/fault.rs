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
    /// Asking a person cannot mend it: a key is unknown, or the value nests too deep.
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

/// A position in the input. It lives on the stack, and becomes a path only for a fault.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<'a> {
    parent: Option<(&'a Place<'a>, Segment<'a>)>,
    /// The levels of nesting still allowed.
    pub(super) depth: usize,
    /// How many options, newtypes and variants have been opened at this one position.
    pub(super) hops: usize,
    pub(super) secret: bool,
    /// No caller sent the value: it is part of a default.
    pub(super) written_by_serde: bool,
    /// Starts each reason while a map's key or a default is read, and not the value at the path.
    pub(super) preface: &'static str,
}

#[derive(Clone, Copy)]
enum Segment<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> Place<'a> {
    pub(super) fn root(depth: usize) -> Self {
        Self {
            depth,
            ..Self::default()
        }
    }

    fn step(&'a self, step: Segment<'a>) -> Self {
        Self {
            parent: Some((self, step)),
            hops: 0,
            ..*self
        }
    }

    /// Steps to a key that the shape declares.
    pub(super) fn name(&'a self, name: &'a str) -> Self {
        self.step(Segment::Key(name))
    }

    /// Steps to a key that the caller chose, which inside a secret is a secret too.
    pub(super) fn key(&'a self, key: &'a str) -> Self {
        self.name(if self.secret { "*" } else { key })
    }

    pub(super) fn index(&'a self, index: usize) -> Self {
        self.step(Segment::Index(index))
    }

    pub(super) fn is_item(&self) -> bool {
        matches!(self.parent, Some((_, Segment::Index(_))))
    }

    pub(super) fn hiding(mut self, secret: bool) -> Self {
        self.secret |= secret;
        self
    }

    pub(super) fn keys(&self) -> Vec<String> {
        let Some((parent, segment)) = self.parent else {
            return Vec::new();
        };
        let mut keys = parent.keys();
        keys.push(match segment {
            Segment::Key(key) => key.to_owned(),
            Segment::Index(index) => index.to_string(),
        });
        keys
    }

    /// Says what was expected and, unless it is a secret, what came.
    pub(super) fn mismatch(&self, expected: &str, value: &Value) -> String {
        if self.secret {
            format!("expected {expected}")
        } else {
            format!("expected {expected}, but got {}", quote(value))
        }
    }
}

/// Joins keys into a path, as a fault shows it.
pub(crate) fn path(keys: &[String]) -> String {
    Vec::from_iter(keys.iter().map(|key| shown_key(key))).join(".")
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
