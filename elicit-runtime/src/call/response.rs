//! The answer to a request, and the runtime's words for each refusal.

use std::fmt::Display;
use std::time::Duration;

use super::ask::{Abilities, Ask};
use super::request::Request;
use crate::call::event::{Outcome, Reason};
use crate::call::tool::{Output, Tool};

pub(crate) enum Response {
    Ask(Asking),
    Completed(Output),
    /// The person declined or cancelled, as `reason` says.
    Dismissed {
        reason: Reason,
        text: String,
        /// Whether the text is the policy's own.
        by_policy: bool,
    },
    Error(String),
    /// The arguments or the state do not fit. A prompt and a resource have an error code for that.
    BadRequest(String),
    /// The state is not authentic. Every cause gets the same answer.
    InvalidState,
    /// A first round needs a capability that the client did not declare.
    Undeclared {
        text: String,
        forms: bool,
        urls: bool,
    },
}

/// The questions of one round, with the state that their replies must bring.
pub(crate) struct Asking {
    pub(crate) asks: Vec<Ask>,
    pub(crate) state: String,
    pub(crate) lifetime: Duration,
    /// Whether this is an approval whose expiry would lose the person's answers.
    pub(crate) follows_answers: bool,
    pub(crate) interaction_id: String,
}

impl Response {
    pub(super) fn outcome(&self, reason: Reason) -> Outcome {
        match (self, reason) {
            (Self::Ask(_), _) => Outcome::Asked,
            (_, Reason::Replayed) => Outcome::Replayed,
            (Self::Completed(Output::Raw(raw)), _) if raw.is_error == Some(true) => Outcome::Failed,
            (Self::Completed(_), _) => Outcome::Completed,
            (_, Reason::Executed | Reason::Waived) => Outcome::Failed,
            _ => Outcome::Refused,
        }
    }

    pub(super) fn error(&self) -> Option<String> {
        match self {
            Self::Error(text) | Self::BadRequest(text) | Self::Undeclared { text, .. } => {
                Some(text.clone())
            }
            Self::Completed(Output::Raw(raw)) if raw.is_error == Some(true) => Some(text_of(raw)),
            _ => None,
        }
    }
}

/// The text blocks of a result, each on a line.
pub(crate) fn text_of(result: &rmcp::model::CallToolResult) -> String {
    let texts = result.content.iter().filter_map(|block| block.as_text());
    Vec::from_iter(texts.map(|block| &*block.text)).join("\n")
}

const AGAIN: &str =
    "Nothing was run. Call the tool again to start over, and the user will be asked anew.";

/// The text for a refusal that has a particular cause.
pub(super) fn explain(reason: Reason, cause: impl Display) -> String {
    match reason {
        Reason::BadArguments => {
            format!("Nothing was run. Correct these arguments and call the tool again:\n{cause}")
        }
        Reason::WrongAnswers => format!(
            "Nothing was run: {cause}. Find out from the user what is meant before you call the tool again."
        ),
        Reason::Changed => format!("The request can no longer be resumed: {cause}. {AGAIN}"),
        Reason::NoReply => format!(
            "The user's reply did not arrive: {cause}. Nothing was run. Call the tool again to ask once more."
        ),
        _ => format!("Nothing was run: {cause}. Ask for less in one call."),
    }
}

/// The text for state that was issued this many seconds in the future.
pub(super) fn clocks_differ(seconds: u64) -> String {
    format!(
        "The question was asked by a server whose clock is at least {seconds} seconds ahead of this \
         one's. Tell the operator to set the clocks right. {AGAIN}"
    )
}

/// The text for a refusal that its reason explains.
pub(super) fn text(reason: Reason, request: &Request, asks: &[Ask]) -> String {
    let (tool, limits) = (&*request.tool, &request.settings().limits);
    let recovery = |what: &str| format!("{what} {AGAIN}");
    match reason {
        Reason::StateExpired => recovery("The question expired before it was answered."),
        Reason::PayloadVersion => recovery(
            "The question was asked by a version of the server that this one cannot resume.",
        ),
        Reason::PolicyId => recovery("The question was asked under a different approval policy."),
        Reason::PolicyVersion => {
            recovery("The approval policy has been updated since the question was asked.")
        }
        Reason::Tool => recovery("The question was asked for a different tool."),
        Reason::Arguments => {
            recovery("The arguments differ from those that the question was asked about.")
        }
        Reason::Changed => recovery(
            "The question, or what it is about, has changed since it was shown, so its answer does not count.",
        ),
        Reason::UnsupportedContinuation => {
            "This call was waiting for an answer, but the client can no longer be asked. \
            Nothing was run. Start again from a client that supports elicitation."
                .to_owned()
        }
        Reason::Declined => {
            "The request was declined, by the user or by their client without showing it. \
            Nothing was run. Do not try again unless the user asks."
                .to_owned()
        }
        Reason::Cancelled => "The request was dismissed without an answer. Nothing was run. \
            Ask the user whether to try again."
            .to_owned(),
        Reason::Store => "The server cannot use the store that keeps this tool from running twice, so \
            this request ran nothing. Send the same request again later. If you call the tool anew, first \
            find out whether an earlier attempt went through."
            .to_owned(),
        Reason::NothingToAsk => "There is nothing left to ask. Nothing was run. Call the tool again.".to_owned(),
        Reason::Limit => explain(
            reason,
            format_args!(
                "the questions need more than the limit of {} rounds",
                limits.rounds
            ),
        ),
        Reason::ServingPath | Reason::OptOut | Reason::Capability => unaskable(reason, tool, asks, request.abilities),
        _ => format!("Nothing was run ({reason})."),
    }
}

/// Whether the model could settle all that is open by sending better arguments.
pub(super) fn model_can_answer(asks: &[Ask]) -> bool {
    asks.iter().all(|ask| match ask {
        Ask::Form(form) => form
            .fields
            .iter()
            .all(|field| field.argument_path.is_some()),
        Ask::Visit { .. } => false,
    })
}

fn unaskable(reason: Reason, tool: &Tool, asks: &[Ask], abilities: Abilities) -> String {
    let needs_url = asks.iter().any(|ask| matches!(ask, Ask::Visit { .. }));
    let (why, advice) = match reason {
        Reason::ServingPath if tool.page_only => (
            "it asks only on a page on the server's own machine",
            "Run the server there, over stdio.",
        ),
        Reason::ServingPath => (
            "this connection cannot carry questions",
            "Connect with MCP 2026-07-28, or on a session where the server allows live forms.",
        ),
        Reason::OptOut => (
            "questions are turned off for this caller",
            "Connect with elicitation turned on, or ask the server's operator.",
        ),
        _ if needs_url && abilities.urls_too_new => (
            "the session's protocol version has no URL elicitation, though the client declares it",
            "Connect with MCP 2025-11-25 or later.",
        ),
        _ if !needs_url && abilities.forms_too_new => (
            "the session's protocol version has no form elicitation, though the client declares it",
            "Connect with MCP 2025-06-18 or later.",
        ),
        _ if needs_url => (
            "the client has not declared the elicitation modes that it needs",
            "Use a client that supports URL elicitation, and forms.",
        ),
        _ => (
            "the client has not declared form elicitation",
            "Use a client that supports form elicitation.",
        ),
    };
    let mut text = format!(
        "`{}` needs the user's input, but {why} ({reason}). Nothing was run. ",
        tool.name()
    );
    let can_answer = model_can_answer(asks);
    text.push_str(if can_answer {
        "Ask the user yourself, and call the tool again with these in its arguments:"
    } else {
        advice
    });
    let fields = asks.iter().flat_map(|ask| match ask {
        Ask::Form(form) => &form.fields[..],
        Ask::Visit { .. } => &[],
    });
    let mut lines = Vec::from_iter(fields.filter_map(|field| {
        let missing = can_answer.then_some("required, but missing");
        let path = field.argument_path.as_ref().filter(|path| !path.is_empty());
        let problem = field.problem.as_deref().or(missing)?;
        Some(format!("\n- `{}`: {problem}", path.unwrap_or(&field.key)))
    }));
    // The booleans of one multi-select have one path.
    lines.dedup();
    text + &lines.concat()
}
