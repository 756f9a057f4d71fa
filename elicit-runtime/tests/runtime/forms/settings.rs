//! The types that these tests ask for.

use elicit_runtime::elicit;

/// How the project runs.
#[elicit]
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// How many replicas?
    #[elicit(range = 1..=16, default = 2)]
    pub replicas: u8,
    #[elicit(len = 1..=40, pattern = "^[a-z][a-z0-9-]*$")]
    pub host: String,
    pub plan: Plan,
    pub backup: Option<Backup>,
    pub routes: Vec<Route>,
}

#[elicit]
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    Free,
    #[elicit(label = "Pro, $25 a month")]
    Pro,
}

#[elicit]
#[derive(Debug, Clone, PartialEq)]
pub struct Backup {
    #[elicit(range = 0..24)]
    pub hour: u8,
}

#[elicit]
#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    pub path: String,
    pub port: u16,
}

#[elicit]
#[derive(Debug, Clone, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Auth {
    Open,
    Token(String),
    Basic { user: String, realm: Option<String> },
}
