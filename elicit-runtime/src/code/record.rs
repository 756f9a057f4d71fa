//! Follows a server's calls on behalf of its recorder.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::recovery::{Draft, Emitter, Given, Journal, Recorder, Site};
use crate::call::event::Reason;
use crate::call::handle::AnyHandle;
use crate::call::hook::{Observation, Observer, StartHook};
use crate::call::request::Request;
use crate::call::round::{Halt, Round};
use crate::lock::locked;
use crate::value::literal::parts::no_literal;
use crate::value::literal::paths::Literal;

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
    /// The literal of each parameter with a proxy, since there may be no way back from its value.
    literals: Mutex<HashMap<&'static str, Literal>>,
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
        Ok(Some(Box::new(Record {
            journal,
            draft: Mutex::default(),
            literals: Mutex::default(),
        })))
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

    /// Keeps a parameter's literal, while its proxy exists.
    pub fn keep_literal(&self, name: &'static str, literal: Literal) {
        if let Some(record) = self.record() {
            locked(&record.literals).insert(name, literal);
        }
    }

    /// Gives up the literal that was kept for a parameter.
    pub fn kept_literal(&self, name: &str) -> Literal {
        let kept = self
            .record()
            .and_then(|record| locked(&record.literals).remove(name));
        kept.unwrap_or_else(|| no_literal(name, "its proxy was not kept"))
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
