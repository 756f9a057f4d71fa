//! How an add-on joins a server without the core naming it.

use std::any::Any;

use serde_json::Value;

use super::handle::AnyHandle;
use super::request::Request;
use super::round::{Halt, Round};
use super::settings::ServerSettings;
use super::tool::Tool;

/// Runs whenever a server starts, before its checks. An add-on registers one with `inventory::submit!`.
///
/// The last argument collects the problems that keep the server from starting.
pub(crate) struct StartHook(pub(crate) fn(&[Tool], &mut ServerSettings, &mut Vec<String>));

inventory::collect!(StartHook);

/// Follows the calls of a server. A [`StartHook`] puts it into the settings.
pub(crate) trait Observer: Send + Sync {
    /// Begins to follow a round, or gives `None` to ignore it. An error refuses the call.
    fn observe(&self, request: &Request) -> Result<Option<Box<dyn Observation>>, Halt>;
}

/// Follows one round.
pub(crate) trait Observation: Any + Send + Sync {
    /// The body gave `value`, which holds `handles`. The round still holds the handles that it took.
    fn succeeded(
        &self,
        round: &Round,
        value: &Value,
        handles: &[AnyHandle],
        type_name: &'static str,
    );
}
