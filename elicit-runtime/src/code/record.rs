//! Records a call, where the server has a recorder.

use std::sync::{Arc, Mutex};

use crate::call::caller::Caller;
use crate::call::event::Reason;
use crate::call::handle::AnyHandle;
use crate::call::round::{Halt, Host, Round, Stopped};
use crate::call::tool::Tool;
use crate::code::recovery::{Draft, Given, Journal, Site};
use crate::lock::locked;

/// The place of one call in its caller's recording.
pub(crate) struct Record {
    /// Held from the start, so that a call in flight stays on its own side of a reset.
    journal: Arc<Journal>,
    draft: Mutex<Option<Draft>>,
}

impl Record {
    /// `None` for a call that is not recorded.
    pub(crate) fn open(host: &Host, tool: &Tool, caller: &Caller) -> Result<Option<Self>, Halt> {
        let recorder = host.recorder.as_ref().filter(|_| tool.recorded);
        let Some(journal) = recorder.and_then(|recorder| recorder.journal(caller.owner())) else {
            return Ok(None);
        };
        let limit = host.limits.recorded_calls;
        if journal.calls() >= limit {
            let text = format!(
                "Nothing was run: your recording has reached its limit of {limit} calls. \
                 Keep it with `code__recover`, clear it with `code__reset`, and call the tool again."
            );
            return Err(Halt(Stopped::Refuse(Reason::Limit, Some(text))));
        }
        Ok(Some(Self {
            journal,
            draft: Mutex::default(),
        }))
    }

    fn swap(&self, draft: Option<Draft>) -> Option<Draft> {
        std::mem::replace(&mut locked(&self.draft), draft)
    }
}

impl Round {
    /// Whether this call's code is wanted.
    pub fn is_recorded(&self) -> bool {
        self.record.is_some()
    }

    /// Writes the code for the call that is about to run.
    pub fn draft(&self, site: &Site<'_>) {
        if let Some(record) = &self.record {
            let tool = (self.tool.name(), !self.tool.blocking, self.tool.emitter);
            record.swap(Some(record.journal.draft(tool, site, &self.arguments)));
        }
    }

    /// Enters the call, which has succeeded and still holds its handles.
    pub(crate) fn enter(
        &self,
        json: &serde_json::Value,
        handles: &[AnyHandle],
        type_name: &'static str,
    ) {
        if let Some(record) = &self.record {
            let has_evidence = self.tool.returns.establishes.is_some();
            let given = Given {
                json,
                handles,
                type_name,
                has_evidence,
            };
            let owner = self.call.caller().owner();
            let is_held = |id| self.host.handles.holds(&owner, id);
            record
                .journal
                .enter(self.tool.name(), record.swap(None), &given, &is_held);
        }
    }
}
