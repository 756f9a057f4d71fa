//! Tells the caller that its call waits on a page, and where that is.

use serde_json::json;

use super::posted::Posted;
use super::record::time;
use crate::call::ask::Ask;
use crate::call::response::{Asking, Response, Words};
use crate::call::tool::{Output, Tool};
use crate::server::protocol::tasks::TASK_TOOL;
use crate::server::protocol::wire;
use crate::view::browser::certainty_at_question;

/// Starts the state that goes with a link. The rest is the flow's id, which only its caller can use.
pub(super) const LINK_STATE: &str = "page.";

pub(super) const EXPIRED: &str = "The request has expired: its answers did not come, or were not \
    fetched, in time. Nothing was run. Ask the user whether to try again.";

pub(super) const OTHER_APPROVERS: &str = "Who must approve this tool has changed since it was asked. \
    Nothing was run. Call the tool again to start over.";

/// The result that gives the model the link and the task.
pub(super) fn pending(posted: &Posted, task: &str, url: &str, answers: usize) -> Response {
    let name = posted.tool.name();
    let wait = format!("call `{TASK_TOOL}` with {}", json!({ "task": task }));
    let message = match posted.quorum() {
        Some(quorum) => format!(
            "`{name}` needs the approval of other people, and has {answers} of {}. Nothing has run \
             yet. Tell the user, who may pass this link on to an approver: {url}\nIt runs only when \
             you {wait} after the last approval, and before {}. Do that now to wait, or when the \
             user says that it is approved.",
            quorum.count,
            humantime::format_rfc3339_seconds(time(posted.record.question.expires)),
        ),
        None => format!(
            "`{name}` needs the user's answer on a page in their browser. Give the user this link, \
             and do not open it yourself: {url}\nThen {wait}, which waits for the answer and goes \
             on with the call."
        ),
    };
    let content = json!({ "status": "pending", "task": task, "url": url, "message": message });
    Response::Completed(Output::Raw(Box::new(wire::structured(message, content))))
}

/// The link, for a client that has URL elicitation.
pub(super) fn link(posted: &Posted, url: String) -> Asking {
    let server = &posted.tools.runtime.settings.name;
    let message = format!("Open this page to answer a question from {server}.");
    Asking {
        asks: vec![Ask::Visit { message, url }],
        state: format!("{LINK_STATE}{}", posted.record.flow),
        unsigned: None,
        flow: None,
        lifetime: posted.time_left(),
        follows_answers: false,
        is_for_approvers: false,
        interaction_id: posted.record.page(),
    }
}

pub(super) fn refusal_words(tool: &Tool, cause: &str) -> Words {
    let certainty = certainty_at_question(tool);
    Words::Own(format!("{cause}. {}", certainty.sentence()))
}
