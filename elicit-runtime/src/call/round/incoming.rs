//! What a request brings to its round: arguments, state and replies.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::Halt;
use crate::call::ask::Replies;
use crate::call::continuation::{Contents, Progress};
use crate::call::decision::StateStatus;
use crate::call::event::Reason;
use crate::call::once::Flow;
use crate::call::request::Request;
use crate::call::tool::VISIT;
use crate::value::digest::Digest;

/// The replies of a request, and what its state says about them.
pub(crate) struct Incoming {
    pub(crate) status: StateStatus,
    /// Whether the client can still show what the last round asked.
    pub(super) resumable: bool,
    /// The names of the forms whose replies count.
    open: Vec<String>,
    pub(super) replies: Replies,
    /// For a `once` tool, what a run must claim.
    pub(super) flow: Option<Arc<Flow>>,
}

impl Incoming {
    /// Takes what the last round left open out of `progress`, and drops the replies to anything else.
    pub(super) fn new(
        request: &Request,
        status: StateStatus,
        progress: &mut Progress,
        mut replies: Replies,
        flow: Option<Arc<Flow>>,
    ) -> Self {
        let Request {
            tool, abilities, ..
        } = request;
        let visiting = std::mem::take(&mut progress.visit);
        let mut open = std::mem::take(&mut progress.open);
        let resumable =
            (open.is_empty() || abilities.forms.is_ok()) && (!visiting || abilities.urls.is_ok());
        open.extend(visiting.then(|| VISIT.to_owned()));
        // With no approval to protect, a first request may answer the questions that it foresees.
        if status == StateStatus::Absent && tool.approval.is_none() {
            let is_asked = |name: &&String| {
                (tool.asked()).any(|param| name.split('.').next() == Some(param.field.name))
            };
            open = replies.keys().filter(is_asked).cloned().collect();
        }
        replies.retain(|name, _| open.contains(name));
        super::ask::take_optional_declines(tool, progress, &mut replies);
        Self {
            status,
            resumable,
            open,
            replies,
            flow,
        }
    }

    pub(super) fn is_open(&self, form_name: &str) -> bool {
        self.open.iter().any(|open| open == form_name)
    }
}

/// Converts the arguments, and gives them with their digest, which must be the signed one if there is one.
pub(super) fn arguments(
    request: &Request,
    signed_digest: Option<&String>,
) -> Result<(Map<String, Value>, String), Halt> {
    let tool = &request.tool;
    let read = tool.read_arguments(&request.arguments, request.settings());
    let needed = read.as_ref().ok().filter(|_| tool.may_ask());
    let digest = needed.map(|arguments| Digest::default().object(arguments).finish());
    if signed_digest.is_some_and(|signed| Some(signed) != digest.as_ref()) {
        admit(StateStatus::OtherArguments)?;
    }
    let arguments = read.map_err(|faults| {
        let lines: Vec<_> = faults.iter().map(|fault| format!("- {fault}")).collect();
        Halt::refuse(Reason::BadArguments, lines.join("\n"))
    })?;
    Ok((arguments, digest.unwrap_or_default()))
}

/// Refuses state that is of no use, before any of the tool's code has run.
pub(super) fn admit(status: StateStatus) -> Result<(), Halt> {
    let refusal = status.refusal();
    refusal.map_or(Ok(()), |reason| Err(Halt::Refuse(reason, None)))
}

/// Whether state was issued for this request's arguments. They need not pass their checks any more,
/// since the flow's own run may have made them fail.
pub(crate) fn is_for_arguments(request: &Request, contents: &Contents) -> bool {
    contents.sent_digest == request.sent_digest()
        || arguments(request, Some(&contents.args_digest)).is_ok()
}
