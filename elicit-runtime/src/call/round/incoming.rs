//! What a request brings to its round: arguments, state and replies.

use std::sync::Arc;

use super::{Halt, uri_values};
use crate::call::approval::{DECISION, Wish, reason_in};
use crate::call::ask::{Replies, dismissal_in};
use crate::call::continuation::{Contents, Opened, Progress};
use crate::call::decision::{Dismissal, StateStatus};
use crate::call::event::Reason;
use crate::call::flow::Flow;
use crate::call::request::Request;
use crate::call::response::{Explanation, Words};
use crate::call::tool::{Arguments, FilledBy, ToolKind, VISIT};
use crate::form::Reply;
use crate::value::digest::Digest;

/// The replies of a request, and what its state says about them.
#[derive(Clone)]
pub(crate) struct Incoming {
    pub(crate) status: StateStatus,
    /// Whether the client can still show what the last round asked.
    pub(super) resumable: bool,
    /// The names of the forms whose replies count.
    open: Vec<String>,
    pub(super) replies: Arc<Replies>,
    /// What the replies say at first sight. A policy of the author's may yet read a `no` otherwise.
    pub(crate) dismissal: Option<Dismissal>,
    /// The person's reason for a no.
    reason: Option<String>,
    /// What they have chosen at an approval, if that is neither yes nor no.
    pub(super) wish: Option<Wish>,
    /// Whether a reply is to an approval whose policy is the author's, and is still the tool's.
    pub(crate) is_for_own_policy: bool,
    /// Whether the flow's ending goes into a store.
    pub(crate) runs_once: bool,
    /// What a run must claim, if the request could be sent twice.
    pub(crate) flow: Option<Arc<Flow>>,
}

impl Incoming {
    /// Takes what the last round left open out of its state, and drops the replies to anything else.
    pub(crate) fn new(request: &Request, opened: &mut Opened, mut replies: Replies) -> Self {
        let Request {
            tool, abilities, ..
        } = request;
        let progress = &mut opened.contents.progress;
        let visiting = std::mem::take(&mut progress.visit);
        let mut open = std::mem::take(&mut progress.open);
        let lacks_forms = !open.is_empty() && abilities.forms.is_err();
        let lacks_urls = visiting && abilities.urls.is_err();
        if visiting {
            open.push(VISIT.to_owned());
        }
        // With no approval to protect, a first request may answer the questions that it foresees.
        if opened.status == StateStatus::Absent && tool.approval.is_none() {
            // The further forms of a long question have names such as `settings.2`.
            let is_asked = |form_name: &&String| {
                let param = form_name.split('.').next().unwrap_or_default();
                tool.asked_named(param).is_some()
            };
            open = replies.keys().filter(is_asked).cloned().collect();
        }
        replies.retain(|name, _| open.contains(name));
        super::ask::take_optional_declines(tool, progress, &mut replies);

        let is_approval_answered = progress.approval.is_some() && !replies.is_empty();
        let verdict = Verdict::take(request, progress, &mut replies);
        let mut dismissal = dismissal_in(&replies);
        if verdict.is_no {
            dismissal.get_or_insert(Dismissal::Declined);
        }
        Self {
            status: opened.status,
            resumable: !lacks_forms && !lacks_urls,
            open,
            dismissal,
            reason: verdict.reason,
            wish: verdict.wish,
            is_for_own_policy: is_approval_answered
                && opened.is_for_policy
                && tool.has_own_policy(),
            replies: Arc::new(replies),
            runs_once: request.claims().is_some() || opened.contents.store.is_some(),
            flow: None,
        }
    }

    /// The no or the cancel that ends the flow, whatever the author's code would say or do.
    pub(crate) fn standing_dismissal(&self) -> Option<Dismissal> {
        // Only the author's policy can say what an answer of `no` means.
        let dismissal = if self.is_for_own_policy {
            dismissal_in(&self.replies)
        } else {
            self.dismissal
        };
        dismissal.filter(|dismissal| dismissal.stands(self.status, self.runs_once))
    }

    /// The person's reason for their dismissal, with the policy's `words` for it.
    pub(crate) fn explanation(&self, words: Option<String>) -> Explanation {
        let reason = self.reason.clone();
        Explanation { words, reason }
    }

    /// Refuses state that is of no use, before any of the tool's code has run.
    pub(super) fn admit(&self) -> Result<(), Halt> {
        // A late no is a no, and only the policy can tell whether this is one.
        if self.status == StateStatus::Expired && self.runs_once && self.is_for_own_policy {
            return Ok(());
        }
        admit(self.status)
    }

    pub(super) fn is_open(&self, form_name: &str) -> bool {
        self.open.iter().any(|open| open == form_name)
    }
}

/// What a reply to an approval says, as far as that can be read without its policy.
#[derive(Default)]
struct Verdict {
    is_no: bool,
    reason: Option<String>,
    wish: Option<Wish>,
}

impl Verdict {
    /// Reads the `decision`, and leaves a reply that the policy can read.
    fn take(request: &Request, progress: &Progress, replies: &mut Replies) -> Self {
        let mut verdict = Self::default();
        let (Some(approval), Some(asked)) = (&request.tool.approval, &progress.approval) else {
            return verdict;
        };
        let Some(Reply::Accept(answers)) = replies.get_mut(approval.form_name) else {
            return verdict;
        };
        if !approval.can_offer_more() {
            return verdict;
        }
        verdict.is_no = answers.get(DECISION).is_some_and(|answer| answer == "no");
        if verdict.is_no && (approval.asks_reason || request.abilities.view.is_some()) {
            verdict.reason = reason_in(answers);
        }
        verdict.wish = Wish::in_answers(answers);
        if verdict.wish == Some(Wish::Always) && asked.always.is_some() {
            answers.insert(DECISION.to_owned(), "yes".into());
        }
        if approval.is_consent {
            return verdict;
        }
        // The policy's own fields may be filled in as well, and count only beside a yes.
        if verdict.is_no {
            replies.insert(approval.form_name.to_owned(), Reply::Decline);
        } else if answers.get(DECISION).is_some_and(|answer| answer != "yes") {
            answers.clear();
        }
        verdict
    }
}

/// Converts the arguments, and gives them with their digest, which must be the signed one if there is one.
pub(crate) fn read_arguments(
    request: &Request,
    signed: Option<&Contents>,
) -> Result<(Arguments, String), Halt> {
    let tool = &request.tool;
    let read = tool.read_arguments(&request.sent, request.settings());
    // Only state has a use for the digest, and a tool that never asks has none.
    let mut digest = None;
    if let Ok(arguments) = &read
        && tool.may_ask()
    {
        digest = Some(arguments.digest());
    }
    if let Some(signed) = signed {
        let is_same = match (&read, &digest) {
            (_, Some(digest)) if *digest == signed.args_digest => true,
            (Ok(arguments), Some(_)) => {
                let signed = &signed.progress.partial_digest;
                signed.is_some() && *signed == partial_digest(request, arguments)
            }
            _ => false,
        };
        if !is_same {
            admit(StateStatus::OtherArguments)?;
        }
    }
    let arguments = read.map_err(|faults| {
        let lines: Vec<_> = faults.iter().map(|fault| format!("- {fault}")).collect();
        Halt::refuse(Reason::BadArguments, lines.join("\n"))
    })?;
    if tool.info.kind == ToolKind::Resource {
        uri_values::check(request, &arguments)?;
    }
    Ok((arguments, digest.unwrap_or_default()))
}

/// A digest of the arguments in which the `ask_missing` ones count as they were sent, if there are any.
///
/// Such an argument is converted only while it is valid, and a check may refuse it in a later round.
/// The person is then asked for it. An approval is bound to its final value all the same.
pub(super) fn partial_digest(request: &Request, arguments: &Arguments) -> Option<String> {
    let mut partial = Vec::new();
    for param in request.tool.asked() {
        if param.filled_by == FilledBy::Both {
            partial.push(param.field.name);
        }
    }
    if partial.is_empty() {
        return None;
    }
    let others = arguments
        .iter()
        .filter(|(name, _)| !partial.contains(&name.as_str()));
    let digest = Digest::default()
        .entries(others)
        .text(request.sent.digest());
    Some(digest.finish())
}

fn admit(status: StateStatus) -> Result<(), Halt> {
    match status.refusal() {
        Some(reason) => Err(Halt::Refuse(reason, Words::Usual)),
        None => Ok(()),
    }
}
