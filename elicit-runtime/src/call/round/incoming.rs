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
use crate::call::tool::{FilledBy, VISIT};
use crate::value::convert;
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
    signed: Option<&Contents>,
) -> Result<(Map<String, Value>, String), Halt> {
    let tool = &request.tool;
    let read = tool.read_arguments(&request.arguments, request.settings());
    let needed = read.as_ref().ok().filter(|_| tool.may_ask());
    let digest = needed.map(|arguments| Digest::default().object(arguments).finish());
    let as_first_release = |signed: &Contents| {
        let read = || tool.read_arguments(&request.arguments, request.settings());
        convert::as_first_release(read)
            .is_ok_and(|read| Digest::default().object(&read).finish() == signed.args_digest)
    };
    let is_same = |signed: &Contents| {
        let partial = || needed.and_then(|arguments| partial_digest(request, arguments));
        let signed_partial = &signed.progress.partial_digest;
        Some(&signed.args_digest) == digest.as_ref()
            || signed_partial.is_some() && *signed_partial == partial()
            || signed.progress.spelling == 0 && digest.is_some() && as_first_release(signed)
    };
    if !signed.is_none_or(is_same) {
        admit(StateStatus::OtherArguments)?;
    }
    let arguments = read.map_err(|faults| {
        let lines: Vec<_> = faults.iter().map(|fault| format!("- {fault}")).collect();
        Halt::refuse(Reason::BadArguments, lines.join("\n"))
    })?;
    Ok((arguments, digest.unwrap_or_default()))
}

/// A digest of the arguments in which the `ask_missing` ones count as they were sent, if there are any.
///
/// Such an argument is converted only while it is valid, and a check may refuse it in a later round.
/// The person is then asked for it. An approval is bound to its final value all the same.
pub(super) fn partial_digest(request: &Request, arguments: &Map<String, Value>) -> Option<String> {
    let asked = request.tool.asked();
    let mut partial = asked
        .filter(|param| param.filled_by == FilledBy::Both)
        .peekable();
    partial.peek()?;
    let mut others = arguments.clone();
    partial.for_each(|param| _ = others.remove(param.field.name));
    Some(
        Digest::default()
            .object(&others)
            .object(&request.arguments)
            .finish(),
    )
}

/// Refuses state that is of no use, before any of the tool's code has run.
pub(super) fn admit(status: StateStatus) -> Result<(), Halt> {
    let refusal = status.refusal();
    refusal.map_or(Ok(()), |reason| Err(Halt::Refuse(reason, None)))
}

/// Whether state was issued for this request's arguments. They need not pass their checks any more,
/// since the flow's own run may have made them fail.
pub(crate) fn is_for_arguments(request: &Request, contents: &Contents) -> bool {
    contents.sent_digest == request.sent_digest() || arguments(request, Some(contents)).is_ok()
}
