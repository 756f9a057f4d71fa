//! The types of the manual, with `Result` and `Option` meaning something else than usual.

use ask::elicit;

/// Takes one parameter, where the prelude's takes two.
pub type Result<T> = core::result::Result<T, String>;
/// An alias, which the macro cannot see through.
pub type Option<T> = core::option::Option<T>;

/// How the project runs.
#[elicit(crate = ask)]
#[derive(Debug, Clone)]
pub struct Settings {
    /// How many replicas?
    #[elicit(range = 1..=16, default = 2)]
    replicas: u8,
    #[elicit(len = 1..=40, pattern = "^[a-z][a-z0-9-]*$")]
    host: String,
    plan: Plan,
    backup: Option<Backup>,
    routes: Vec<Route>,
}

#[elicit(crate = ask)]
#[derive(Debug, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum Plan {
    Free,
    #[elicit(label = "Pro, $25 a month")]
    Pro,
}

#[elicit(range = 1024..=65535, crate = ask)]
#[derive(Debug, Clone)]
struct Port(u16);

#[elicit(crate = ask)]
#[derive(Debug, Clone)]
struct Backup {
    hour: u8,
}

#[elicit(crate = ask)]
#[derive(Debug, Clone)]
struct Route {
    port: Port,
}

#[elicit(tool, crate = ask)]
async fn configure(#[elicit(ask)] settings: Settings) -> Result<Settings> {
    Ok(settings)
}
