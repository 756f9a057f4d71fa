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
use crate::call::response::Words;
use crate::call::round::{Halt, Round};
use crate::lock::locked;
use crate::value::literal::parts::no_literal;
use crate::value::literal::paths::Literal;

inventory::submit!(StartHook(|tools, settings, problems| {
    if let Some(recorder) = Recorder::among(tools, problems) {
        settings.observer = Some(recorder);
    }
}));

/// The place of one call in its caller's recording.
struct Record {
    /// The journal when the call began. If the caller resets it meanwhile, the call is forgotten with it.
    journal: Arc<Journal>,
    draft: Mutex<Option<Draft>>,
    /// The literal of each parameter with a proxy, since there may be no way back from its value.
    literals: Mutex<HashMap<&'static str, Literal>>,
}

impl Observer for Recorder {
    fn observe(&self, request: &Request) -> Result<Option<Box<dyn Observation>>, Halt> {
        if !request.tool.recorded {
            return Ok(None);
        }
        let Some(journal) = self.journal(request.caller.owner()) else {
            return Ok(None);
        };
        let limits = &request.settings().limits;
        if journal.calls() >= limits.recorded_calls {
            return Err(full(limits.recorded_calls, "calls"));
        }
        if journal.bytes() >= limits.recorded_bytes {
            return Err(full(limits.recorded_bytes, "bytes"));
        }
        Ok(Some(Box::new(Record {
            journal,
            draft: Mutex::default(),
            literals: Mutex::default(),
        })))
    }
}

/// The refusal of a call for which the recording has no room.
fn full(limit: usize, unit: &str) -> Halt {
    let text = format!(
        "This request ran nothing: your recording has reached its limit of {limit} {unit}. \
         Keep it with `code__recover`, clear it with `code__reset`, and call the tool again."
    );
    Halt::Refuse(Reason::Limit, Words::Own(text))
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
            &runtime.handles,
            &caller.owner(),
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
            let emitter = tool.extensions.get::<Emitter>().copied();
            let with_hidden = self.with_hidden();
            let mut draft = record
                .journal
                .draft(tool, emitter, site, &self.arguments, with_hidden);
            // A literal reads its secrets from the environment, but an emitter sees whole values.
            if emitter.is_some() {
                draft.withhold(&self.secrets());
            }
            *locked(&record.draft) = Some(draft);
        }
    }

    fn record(&self) -> Option<&Record> {
        let observation: &dyn Any = self.observation.as_deref()?;
        observation.downcast_ref()
    }
}
