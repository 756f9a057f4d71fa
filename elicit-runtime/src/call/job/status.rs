//! How a job stands. It is stored in the flow's entry, so its serde names are fixed.

use std::time::Duration;

use rmcp::model::CallToolResult;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::call::ask::{Replies, dismissal_in};
use crate::call::current::ProgressReport;
use crate::call::decision::Dismissal;
use crate::call::event::Reason;
use crate::call::request::Attempt;
use crate::call::response::{Certainty, Dismissed, Explanation, PANICKED, Response};
use crate::call::tool::Output;
use crate::form::Form;
use crate::form::stored::Stored;

const DIED: &str = "The server that ran the tool has stopped, so the tool may have done part of its \
    work. It will not run again. Find out what happened before you ask for it anew.";

const NOT_RUN: &str = "The request was answered, but the call stopped before the tool began. \
    Nothing was run. Ask the user whether to try again.";

pub(crate) const FORGOTTEN: &str = "The outcome is unknown: the server has no record of a run, but the tool may \
    have done all, part or none of its work. Find out what happened before you ask for it anew.";

/// Times are seconds since 1970.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Status {
    pub(crate) created: u64,
    pub(crate) updated: u64,
    /// The id of the process that runs the body.
    pub(super) process: String,
    pub(crate) progress: Option<ProgressReport>,
    pub(crate) question: Option<OpenQuestion>,
    pub(crate) ending: Option<Ending>,
}

/// The question at which an interview waits.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct OpenQuestion {
    /// Counts the job's questions, from 1.
    pub(crate) number: u64,
    #[serde(with = "Stored")]
    pub(crate) forms: Vec<Form>,
    pub(crate) expires: u64,
}

/// How a job has ended.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Value {
        value: Value,
        edited: Map<String, Value>,
    },
    Result(Box<CallToolResult>),
    Error(String),
    /// The person declined a question, or dismissed it.
    Dismissed {
        declined: bool,
        begun: bool,
        words: Option<String>,
        reason: Option<String>,
    },
    /// The job was cancelled, and its body has given this error.
    Cancelled(Option<String>),
    /// The body gave no result, for this cause.
    Lost(String),
    /// The flow was claimed, and its body never began. The entry has a form of its own for that.
    #[serde(skip)]
    NotRun,
}

impl Status {
    pub(super) fn new(now: u64, process: String) -> Self {
        Self {
            created: now,
            updated: now,
            process,
            progress: None,
            question: None,
            ending: None,
        }
    }

    pub(super) fn ended(now: u64, ending: Ending) -> Self {
        Self {
            ending: Some(ending),
            ..Self::new(now, String::new())
        }
    }

    /// The same job, once its process is taken for dead.
    pub(super) fn lost(self) -> Self {
        Self {
            question: None,
            ending: Some(Ending::Lost(DIED.to_owned())),
            ..self
        }
    }

    /// The number of the open question, or 0.
    pub(crate) fn open_number(&self) -> u64 {
        self.question.as_ref().map_or(0, |question| question.number)
    }

    /// The last progress, in words.
    pub(crate) fn message(&self) -> Option<String> {
        let report = self.progress.as_ref()?;
        Some(match (&report.message, report.total) {
            (Some(message), _) => message.clone(),
            (None, Some(total)) => format!("{} of {total}", report.done),
            (None, None) => format!("{} done", report.done),
        })
    }
}

impl OpenQuestion {
    pub(crate) fn time_left(&self, now: u64) -> Duration {
        Duration::from_secs(self.expires.saturating_sub(now).max(1))
    }

    pub(crate) fn is_settled_by(&self, replies: &Replies) -> bool {
        let is_answered = |form: &Form| replies.contains_key(&form.name);
        dismissal_in(replies).is_some() || self.forms.iter().all(is_answered)
    }
}

impl Ending {
    pub(super) fn of(response: Response) -> Self {
        match response {
            Response::Completed(Output::Json(json)) => Self::Value {
                value: json.into_value(),
                edited: Map::new(),
            },
            Response::Completed(Output::Edited { value, edited }) => Self::Value { value, edited },
            Response::Completed(Output::Raw(result)) => Self::Result(result),
            Response::Dismissed(dismissed) => Self::Dismissed {
                declined: dismissed.dismissal == Dismissal::Declined,
                begun: dismissed.certainty == Certainty::Begun,
                words: dismissed.explanation.words,
                reason: dismissed.explanation.reason,
            },
            // A sentence about the person's edit may follow.
            Response::Failed(text) if text.starts_with(PANICKED) => Self::Lost(text),
            other => Self::Error(other.error().unwrap_or_default()),
        }
    }

    /// The ending in an entry that has no status, as when the result could not be kept.
    pub(super) fn of_attempt(attempt: Attempt, is_covered: bool) -> Self {
        match attempt {
            Attempt::Ended(Reason::OutcomeUnknown, _) => Self::Lost(DIED.to_owned()),
            Attempt::Ended(_, response) => Self::of(response),
            Attempt::Dismissed(dismissal, explanation) if is_covered => {
                Self::of(Response::Dismissed(Dismissed {
                    dismissal,
                    explanation,
                    certainty: Certainty::NothingRan,
                }))
            }
            Attempt::Refused(refusal) if is_covered && refusal.reason == Reason::Interrupted => {
                Self::NotRun
            }
            // A late request may have written this after the job's own entry expired or was emptied.
            Attempt::Dismissed(..) | Attempt::Asked(..) | Attempt::Refused(_) => {
                Self::Lost(FORGOTTEN.to_owned())
            }
        }
    }

    /// A body that stops early gives an error, which is then the cancel's doing. A value stays the result.
    pub(super) fn after_cancel(self) -> Self {
        match self {
            Self::Error(text) => Self::Cancelled(Some(text)),
            Self::Dismissed {
                declined: false, ..
            } => Self::Cancelled(None),
            other => other,
        }
    }

    pub(crate) fn into_response(self) -> Response {
        match self {
            Self::Value { value, edited } => {
                Response::Completed(Output::tree(value)).with_edit(edited)
            }
            Self::Result(result) => Response::Completed(Output::Raw(result)),
            Self::Error(text) | Self::Lost(text) => Response::Failed(text),
            Self::NotRun => Response::Failed(NOT_RUN.to_owned()),
            Self::Dismissed {
                declined,
                begun,
                words,
                reason,
            } => Response::Dismissed(Dismissed {
                dismissal: if declined {
                    Dismissal::Declined
                } else {
                    Dismissal::Cancelled
                },
                explanation: Explanation { words, reason },
                certainty: if begun {
                    Certainty::Begun
                } else {
                    Certainty::NothingRan
                },
            }),
            Self::Cancelled(error) => Response::Dismissed(Dismissed {
                dismissal: Dismissal::Cancelled,
                explanation: Explanation {
                    words: Some(cancelled_text(error.as_deref())),
                    reason: None,
                },
                certainty: Certainty::Begun,
            }),
        }
    }
}

pub(crate) fn cancelled_text(error: Option<&str>) -> String {
    let text = format!("The task was cancelled. {}", Certainty::Begun.sentence());
    match error {
        Some(error) => format!("{text}\nThe tool said: {error}"),
        None => text,
    }
}
