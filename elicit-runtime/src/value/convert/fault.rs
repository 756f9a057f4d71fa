//! What is wrong with a value, and where.

use std::fmt;

use serde_json::Value;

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
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    parent: Option<(&'a Place<'a>, Step<'a>)>,
    /// The levels of nesting still allowed.
    pub(super) depth: usize,
    /// The shapes followed since the last step into the input.
    pub(super) hops: usize,
    pub(super) secret: bool,
    /// Opens each reason, where what is read is not the value at the path.
    pub(super) preface: &'static str,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> Place<'a> {
    pub(super) fn root(depth: usize) -> Self {
        Self {
            parent: None,
            depth,
            hops: 0,
            secret: false,
            preface: "",
        }
    }

    fn step(&'a self, step: Step<'a>) -> Self {
        Self {
            parent: Some((self, step)),
            hops: 0,
            ..*self
        }
    }

    /// Steps to a key that the shape declares.
    pub(super) fn name(&'a self, name: &'a str) -> Self {
        self.step(Step::Key(name))
    }

    /// Steps to a key that the caller chose, which inside a secret is a secret too.
    pub(super) fn key(&'a self, key: &'a str) -> Self {
        self.name(if self.secret { "*" } else { key })
    }

    pub(super) fn index(&'a self, index: usize) -> Self {
        self.step(Step::Index(index))
    }

    pub(super) fn hiding(mut self, secret: bool) -> Self {
        self.secret |= secret;
        self
    }

    pub(super) fn path(&self) -> String {
        let mut steps = Vec::new();
        let mut place = self;
        while let Some((parent, step)) = place.parent {
            steps.push(match step {
                Step::Key(key) => shown_key(key),
                Step::Index(index) => index.to_string(),
            });
            place = parent;
        }
        steps.reverse();
        steps.join(".")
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
        _ => excerpt(key, 80).replace('`', "\\`"),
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

/// The first `most` characters, escaped so that they cannot forge the text around them.
pub(super) fn excerpt(text: &str, most: usize) -> String {
    let mut characters = text.chars();
    let mut shown = String::new();
    for character in characters.by_ref().take(most) {
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown.extend(characters.next().map(|_| '…'));
    shown
}

/// Completes "expected …" for a length, as in `1 to 3 characters`.
pub(super) fn length(min: usize, max: Option<usize>, unit: &str) -> String {
    match max {
        Some(max) if max == min => format!("exactly {}", count(max, unit)),
        Some(max) if min == 0 => format!("at most {}", count(max, unit)),
        Some(max) => format!("{min} to {}", count(max, unit)),
        None => format!("at least {}", count(min, unit)),
    }
}

pub(super) fn count(number: usize, unit: &str) -> String {
    format!("{number} {unit}{}", if number == 1 { "" } else { "s" })
}
