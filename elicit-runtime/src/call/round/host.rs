//! What the host of a server has decided, as every round sees it.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use crate::call::caller::Caller;
use crate::call::clock::Clock;
use crate::call::continuation::{Binding, Codec, KeyRing};
use crate::call::event::{Event, Outcome, Reason};
use crate::call::handle::Store;
use crate::call::tool::{Shared, Tool, ToolInfo};
use crate::error::ToolError;
use crate::limits::Limits;

pub(crate) type Gate = Box<dyn Fn(&Caller, &ToolInfo) -> Result<(), String> + Send + Sync>;
pub(crate) type Listener = Box<dyn Fn(&Event) + Send + Sync>;
type Build = Box<dyn Fn(&Caller) -> Result<Shared, ToolError> + Send + Sync>;

/// The source of one type of context.
pub(crate) enum Provider {
    Shared(Shared),
    PerRequest(Build),
}

pub(crate) struct Host {
    pub(crate) name: String,
    pub(crate) keys: KeyRing,
    pub(crate) clock: Arc<Clock>,
    pub(crate) handles: Arc<Store>,
    #[cfg(feature = "code")]
    pub(crate) recorder: Option<Arc<crate::code::recovery::Recorder>>,
    pub(crate) limits: Limits,
    pub(crate) approval_lifetime: Duration,
    pub(crate) style: Option<String>,
    pub(crate) context: HashMap<TypeId, Provider>,
    pub(crate) gate: Option<Gate>,
    pub(crate) listener: Option<Listener>,
    pub(crate) waived: HashSet<String>,
}

impl Host {
    pub(super) fn codec<'a>(&'a self, caller: &'a Caller) -> Codec<'a> {
        Codec {
            keys: &self.keys,
            binding: Binding {
                server: &self.name,
                actor: caller.actor(),
                method: "tools/call",
            },
            now: self.clock.unix_seconds(),
            max_bytes: self.limits.continuation_bytes,
        }
    }

    pub(super) fn shared(&self, id: TypeId) -> Option<&Shared> {
        match self.context.get(&id)? {
            Provider::Shared(value) => Some(value),
            Provider::PerRequest(_) => None,
        }
    }

    /// Builds the per-request context that this tool takes, and no other.
    pub(super) fn context_for(
        &self,
        tool: &Tool,
        caller: &Caller,
    ) -> Result<Vec<(TypeId, Shared)>, ToolError> {
        let build = |&(id, _): &(TypeId, _)| match self.context.get(&id)? {
            Provider::Shared(_) => None,
            Provider::PerRequest(build) => Some(build(caller).map(|value| (id, value))),
        };
        tool.context.iter().filter_map(build).collect()
    }

    pub(super) fn consult_gate(&self, caller: &Caller, tool: &ToolInfo) -> Result<(), String> {
        self.gate.as_ref().map_or(Ok(()), |gate| gate(caller, tool))
    }

    pub(crate) fn emit(
        &self,
        tool: &Tool,
        outcome: Outcome,
        reason: Reason,
        interaction_id: Option<&str>,
    ) {
        let policy = tool.guard.as_ref().map(|guard| guard.policy);
        tracing::info!(target: "elicit", tool = tool.name(), policy, outcome = outcome.as_str(), reason = reason.as_str(), interaction_id);
        if let Some(listener) = &self.listener {
            let event = Event {
                tool: tool.name().to_owned(),
                policy,
                outcome,
                reason,
                interaction_id: interaction_id.map(str::to_owned),
            };
            // The tool may have run already, and a broken listener must not lose its result.
            _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| listener(&event)));
        }
    }
}
