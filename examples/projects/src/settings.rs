//! What a person is asked for. These declarations are all that the forms are made from.

use std::fmt;

use elicit_runtime::elicit;

/// How should the project run?
#[elicit]
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The first two are included in the plan.
    #[elicit(range = 1..=16, default = 2)]
    pub replicas: u8,
    /// Its name under example.com.
    #[elicit(len = 1..=40, pattern = "^[a-z][a-z0-9-]*$")]
    #[elicit(hint = "Lower-case letters, digits and dashes, with a letter first.")]
    pub host: String,
    pub plan: Plan,
    /// Back it up every night?
    pub backup: Option<Backup>,
    /// The paths that go to a port of their own.
    pub routes: Vec<Route>,
}

#[elicit]
#[derive(Debug, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    #[elicit(label = "Free")]
    Free,
    #[elicit(label = "Pro, $25 a month")]
    Pro,
}

#[elicit]
#[derive(Debug, Clone, PartialEq)]
pub struct Backup {
    /// The hour at which it starts, in UTC.
    #[elicit(range = 0..=23, default = 3)]
    pub hour: u8,
    /// For how many days each backup is kept.
    #[elicit(range = 1..=90, default = 7)]
    pub keep_days: u8,
}

#[elicit]
#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    /// The start of the path, such as /api.
    #[elicit(len = 1..=200, pattern = "^/", hint = "It starts with a slash.")]
    pub path: String,
    pub port: Port,
}

#[elicit(range = 1024..=65535)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Port(u16);

#[elicit]
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Preview,
    Production,
}

/// A letter, then letters, digits, `-` and `_`.
#[elicit(len = 1..=40, pattern = "^[A-Za-z][A-Za-z0-9_-]*$")]
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(String);

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
