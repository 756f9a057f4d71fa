//! What a store holds for one flow. This is a stored format, so its serde names are fixed.

use rmcp::model::CallToolResult;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::call::event::Reason;
use crate::call::response::Response;
use crate::call::tool::Output;

const VERSION: u32 = 1;

/// The largest result that is kept, in bytes of JSON.
const MAX_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Versioned<E> {
    v: u32,
    entry: E,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Entry {
    /// The body's process is taken for dead after `until`, in seconds since 1970.
    Running {
        until: u64,
        renewals: u64,
    },
    Value(Value),
    Result(Box<CallToolResult>),
    Error(String),
    Declined {
        text: String,
        by_policy: bool,
    },
    /// The body ran to its end, and there was no room for its result.
    NotKept,
    /// Never written. It stands for a run that died, and for an entry that cannot be read.
    Unknown,
}

impl Entry {
    pub(super) fn of(response: &Response) -> Self {
        match response {
            Response::Completed(Output::Json(value)) => Self::Value(value.clone()),
            Response::Completed(Output::Raw(result)) => Self::Result(result.clone()),
            Response::Error(text) | Response::BadRequest(text) => Self::Error(text.clone()),
            Response::Dismissed {
                text, by_policy, ..
            } => Self::Declined {
                text: text.clone(),
                by_policy: *by_policy,
            },
            _ => Self::NotKept,
        }
    }

    pub(super) fn encode(&self) -> String {
        match serde_json::to_string(&Versioned {
            v: VERSION,
            entry: self,
        }) {
            Ok(text) if text.len() <= MAX_BYTES => text,
            _ => Self::NotKept.encode(),
        }
    }

    /// Whatever the text is, the flow has been claimed.
    pub(super) fn decode(text: &str) -> Self {
        match serde_json::from_str(text) {
            Ok(Versioned { v: VERSION, entry }) => entry,
            _ => Self::Unknown,
        }
    }

    /// The answer to a request that comes after the one that claimed the flow.
    pub(super) fn replay(self) -> (Reason, Response) {
        let response = match self {
            Self::Value(value) => Response::Completed(Output::Json(value)),
            Self::Result(result) => Response::Completed(Output::Raw(result)),
            Self::Error(text) => Response::Error(text),
            Self::NotKept => Response::Error(
                "This approval has been used: the tool ran, but its result could not be kept. \
                 It was not run again. Look up what it did before you ask for it anew."
                    .to_owned(),
            ),
            Self::Declined { text, by_policy } => {
                let reason = Reason::Declined;
                return (
                    reason,
                    Response::Dismissed {
                        reason,
                        text,
                        by_policy,
                    },
                );
            }
            Self::Running { .. } | Self::Unknown => {
                let text = "The outcome is unknown: this approval has been used, but the run gave no \
                    result, and may have done all, part or none of its work. It will not run again. \
                    Find out what happened before you ask for it anew.";
                return (Reason::OutcomeUnknown, Response::Error(text.to_owned()));
            }
        };
        (Reason::Replayed, response)
    }
}
