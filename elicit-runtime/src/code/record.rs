//! Follows a server's calls on behalf of its recorder.

use std::any::Any;
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::recovery::{Draft, Emitter, Given, Journal, Recorder, Site};
use crate::call::event::Reason;
use crate::call::handle::AnyHandle;
use crate::call::hook::{Observation, Observer, StartHook};
use crate::call::request::Request;
use crate::call::round::{Halt, Round};
use crate::lock::locked;

inventory::submit!(StartHook(|tools, settings, diagnostics| {
    if let Some(recorder) = Recorder::among(tools, diagnostics) {
        settings.observer = Some(recorder);
    }
}));

/// The place of one call in its caller's recording.
struct Record {
    /// Held from the start, so that a call in flight stays on its own side of a reset.
    journal: Arc<Journal>,
    draft: Mutex<Option<Draft>>,
}

impl Observer for Recorder {
    fn observe(&self, request: &Request) -> Result<Option<Box<dyn Observation>>, Halt> {
        let journal = request
            .tool
            .recorded
            .then(|| self.journal(request.caller.owner()));
        let Some(journal) = journal.flatten() else {
            return Ok(None);
        };
        let limits = &request.settings().limits;
        let usage = [
            (journal.calls(), limits.recorded_calls, "calls"),
            (journal.bytes(), limits.recorded_bytes, "bytes"),
        ];
        if let Some((_, limit, unit)) = usage.iter().find(|(used, limit, _)| used >= limit) {
            let text = format!(
                "Nothing was run: your recording has reached its limit of {limit} {unit}. \
                 Keep it with `code__recover`, clear it with `code__reset`, and call the tool again."
            );
            return Err(Halt::Refuse(Reason::Limit, Some(text)));
        }
        let draft = Mutex::default();
        Ok(Some(Box::new(Record { journal, draft })))
    }
}

impl Observation for Record {
    fn succeeded(
        &self,
        round: &Round,
        json: &Value,
        handles: &[AnyHandle],
        type_name: &'static str,
    ) {
        let Request {
            tool,
            caller,
            runtime,
            ..
        } = &*round.request;
        let given = Given {
            json,
            handles,
            type_name,
            has_evidence: tool.returns.establishes.is_some(),
        };
        let draft = locked(&self.draft).take();
        self.journal.enter(
            tool.name(),
            draft,
            &given,
            (&runtime.handles, &caller.owner()),
        );
    }
}

impl Round {
    /// Whether this call's code is wanted.
    pub fn is_recorded(&self) -> bool {
        self.record().is_some()
    }

    /// Writes the code for the call that is about to run.
    pub fn draft(&self, site: &Site<'_>) {
        if let Some(record) = self.record() {
            let tool = self.tool();
            let callee = (
                tool.name(),
                !tool.blocking,
                tool.extensions.get::<Emitter>().copied(),
            );
            let draft = record.journal.draft(callee, site, &self.arguments);
            *locked(&record.draft) = Some(draft);
        }
    }

    fn record(&self) -> Option<&Record> {
        (self.observation.as_deref()? as &dyn Any).downcast_ref()
    }
}
