//! What a store holds for one flow. This is a stored format, so its serde names are fixed.

use std::borrow::Cow;

use rmcp::model::CallToolResult;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::call::continuation::Key;
use crate::call::decision::Dismissal;
use crate::call::event::Reason;
use crate::call::job::Status;
use crate::call::request::Attempt;
use crate::call::response::{Certainty, Dismissed, Explanation, Refusal, Response};
use crate::call::tool::Output;
use crate::form::stored::{FromStore, ToStore};
use crate::form::{Form, Replies};
use crate::value::digest::Digest;
use crate::value::json::LazyJson;

const VERSION: u32 = 2;

/// The largest result that is kept, in bytes of JSON.
const MAX_BYTES: usize = 1 << 20;

/// The same for a job, whose caller has no other way to get it.
const MAX_JOB_BYTES: usize = 8 << 20;

/// The text of an entry that only has to be there.
pub(crate) const MARK: &str = r#"{"v":1}"#;

/// How an entry with a result begins.
const RAN: &str = r#"{"v":2,"entry":{"ran":"#;

/// The body ran to its end, and there was no room for its result.
pub(super) const NOT_KEPT: &str = r#"{"v":2,"entry":"not_kept"}"#;
/// The flow was claimed, and its body never began.
pub(super) const NOT_RUN: &str = r#"{"v":2,"entry":"not_run"}"#;

pub(crate) const NOT_KEPT_WORDS: &str = "This approval has been used: the tool ran, but its result \
    could not be kept. It was not run again. Look up what it did before you ask for it anew.";

/// What an entry means to a request that comes after the one that made it.
pub(crate) enum Entry {
    /// The body's process is taken for dead after `until`, in seconds since 1970.
    Running {
        until: u64,
        job: Option<Status>,
    },
    Ended(Attempt),
    JobEnded(Status),
}

#[derive(Serialize, Deserialize)]
struct Versioned<E> {
    v: u32,
    entry: E,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Version2 {
    Running {
        nonce: String,
        until: u64,
        renewals: u64,
        /// A job's [`Status`], encrypted.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        job: Option<String>,
    },
    /// An encrypted [`Returned`].
    Ran(String),
    NotKept,
    NotRun,
    /// With the policy's own words, encrypted.
    Declined(Option<String>),
    Cancelled(Option<String>),
    /// A decline with the person's reason, which is encrypted too.
    DeclinedBecause {
        words: Option<String>,
        reason: String,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Version1 {
    Running { until: u64 },
    Value(Value),
    Result(CallToolResult),
    Error(String),
    Declined { text: String, by_policy: bool },
    NotKept,
}

/// What a body gave.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Returned<'a> {
    Value(Cow<'a, Value>),
    Edited {
        value: Cow<'a, Value>,
        edited: Cow<'a, Map<String, Value>>,
    },
    Result(Cow<'a, CallToolResult>),
    Error(Cow<'a, str>),
    /// A job's last status, with its ending.
    Job(Box<Cow<'a, Status>>),
}

/// The replies to a job's question, encrypted.
#[derive(Serialize, Deserialize)]
struct Answer {
    v: u32,
    replies: String,
}

pub(super) fn running(
    nonce: &str,
    until: u64,
    renewals: u64,
    job: Option<&Status>,
    flow: &str,
) -> String {
    encode(Version2::Running {
        nonce: nonce.to_owned(),
        until,
        renewals,
        job: job.and_then(|status| encrypt(status, MAX_JOB_BYTES, flow)),
    })
}

pub(crate) fn job_ended(status: &Status, flow: &str) -> String {
    let returned = Returned::Job(Box::new(Cow::Borrowed(status)));
    match encrypt(&returned, MAX_JOB_BYTES, flow) {
        Some(encrypted) => encode_ran(&encrypted),
        None => NOT_KEPT.to_owned(),
    }
}

/// Whether these forms may go into a job's entry, which is written again at each renewal.
pub(crate) fn has_room_for(forms: &[Form]) -> bool {
    let forms = Vec::from_iter(forms.iter().map(ToStore));
    serde_json::to_vec(&forms).is_ok_and(|json| json.len() <= MAX_BYTES)
}

pub(crate) fn answer(replies: &Replies, flow: &str) -> Option<String> {
    let replies = encrypt(&ToStore(replies), usize::MAX, flow)?;
    serde_json::to_string(&Answer { v: 1, replies }).ok()
}

pub(crate) fn replies_in(text: &str, flow: &str) -> Option<Replies> {
    match serde_json::from_str(text) {
        Ok(Answer { v: 1, replies }) => decrypt(&replies, flow).map(|FromStore(it)| it),
        _ => None,
    }
}

pub(super) fn ran(response: &Response, flow: &str) -> String {
    let returned = match response {
        Response::Completed(Output::Json(LazyJson::Text(text))) if text.len() > MAX_BYTES => {
            return NOT_KEPT.to_owned();
        }
        Response::Completed(Output::Json(json)) => Returned::Value(json.to_value()),
        Response::Completed(Output::Edited { value, edited }) => Returned::Edited {
            value: Cow::Borrowed(value),
            edited: Cow::Borrowed(edited),
        },
        Response::Completed(Output::Raw(result)) => Returned::Result(Cow::Borrowed(result)),
        Response::Failed(text) => Returned::Error(Cow::Borrowed(text)),
        _ => return NOT_KEPT.to_owned(),
    };
    match encrypt(&returned, MAX_BYTES, flow) {
        Some(encrypted) => encode_ran(&encrypted),
        None => NOT_KEPT.to_owned(),
    }
}

pub(super) fn dismissed(dismissal: Dismissal, explanation: &Explanation, flow: &str) -> String {
    let encrypted = |text: &Option<String>| encrypt(text.as_ref()?, MAX_BYTES, flow);
    let words = encrypted(&explanation.words);
    encode(match (dismissal, encrypted(&explanation.reason)) {
        (Dismissal::Declined, Some(reason)) => Version2::DeclinedBecause { words, reason },
        (Dismissal::Declined, None) => Version2::Declined(words),
        (Dismissal::Cancelled, _) => Version2::Cancelled(words),
    })
}

/// Whether the entry holds a result, so that [`NOT_KEPT`] can stand in for it when room is short.
pub(super) fn holds_result(text: &str) -> bool {
    text.starts_with(RAN)
}

/// The same as [`encode`] of [`Version2::Ran`]. A result may be megabytes of base64, which needs no escapes.
fn encode_ran(encrypted: &str) -> String {
    format!("{RAN}\"{encrypted}\"}}}}")
}

fn encode(entry: Version2) -> String {
    let versioned = Versioned { v: VERSION, entry };
    serde_json::to_string(&versioned).unwrap_or_default()
}

/// The key that a flow's entry is encrypted under.
///
/// No signing key plays a part, so a rotation loses nothing. The store holds only a digest of the id.
fn key(flow: &str) -> Option<Key> {
    let secret = Digest::default().text("elicit entry").text(flow).finish();
    Key::new(secret.as_bytes()).ok()
}

fn encrypt(value: &impl Serialize, most_bytes: usize, flow: &str) -> Option<String> {
    let json = serde_json::to_vec(value).ok()?;
    if json.len() > most_bytes {
        return None;
    }
    key(flow)?.encrypt(&json).ok()
}

fn decrypt<T: DeserializeOwned>(text: &str, flow: &str) -> Option<T> {
    serde_json::from_slice(&key(flow)?.decrypt(text)?).ok()
}

impl Entry {
    /// A text that cannot be read still shows that the flow has been claimed, so its outcome is unknown.
    pub(crate) fn decode(text: &str, flow: &str) -> Self {
        if let Ok(Versioned { v: VERSION, entry }) = serde_json::from_str(text) {
            Self::from_version_2(entry, flow)
        } else if let Ok(Versioned { v: 1, entry }) = serde_json::from_str(text) {
            Self::from_version_1(entry)
        } else {
            Self::Ended(unknown())
        }
    }

    fn from_version_2(entry: Version2, flow: &str) -> Self {
        let decrypted = |text: Option<String>| decrypt(&text?, flow);
        let dismissed = |dismissal, words, reason| {
            let explanation = Explanation {
                words: decrypted(words),
                reason: decrypted(reason),
            };
            Attempt::Dismissed(dismissal, explanation)
        };
        Self::Ended(match entry {
            Version2::Running { until, job, .. } => {
                let job = job.and_then(|status| decrypt(&status, flow));
                return Self::Running { until, job };
            }
            Version2::Ran(returned) => match decrypt(&returned, flow) {
                Some(Returned::Job(status)) => return Self::JobEnded(status.into_owned()),
                Some(returned) => replayed(returned),
                None => not_kept(),
            },
            Version2::NotKept => not_kept(),
            Version2::NotRun => Attempt::Refused(Refusal::new(Reason::Interrupted)),
            Version2::Declined(words) => dismissed(Dismissal::Declined, words, None),
            Version2::Cancelled(words) => dismissed(Dismissal::Cancelled, words, None),
            Version2::DeclinedBecause { words, reason } => {
                dismissed(Dismissal::Declined, words, Some(reason))
            }
        })
    }

    fn from_version_1(entry: Version1) -> Self {
        Self::Ended(match entry {
            Version1::Running { until } => return Self::Running { until, job: None },
            Version1::Value(value) => replayed(Returned::Value(Cow::Owned(value))),
            Version1::Result(result) => replayed(Returned::Result(Cow::Owned(result))),
            Version1::Error(text) => replayed(Returned::Error(text.into())),
            Version1::NotKept => not_kept(),
            Version1::Declined { text, by_policy } => {
                let dismissed = Dismissed {
                    dismissal: Dismissal::Declined,
                    explanation: Explanation {
                        words: if by_policy { Some(text) } else { None },
                        reason: None,
                    },
                    certainty: Certainty::NothingRan,
                };
                Attempt::Ended(Reason::Declined, Response::Dismissed(dismissed))
            }
        })
    }
}

fn replayed(returned: Returned<'_>) -> Attempt {
    let response = match returned {
        Returned::Value(value) => Response::Completed(Output::tree(value.into_owned())),
        Returned::Edited { value, edited } => Response::Completed(Output::Edited {
            value: value.into_owned(),
            edited: edited.into_owned(),
        }),
        Returned::Result(result) => Response::Completed(Output::Raw(result.into_owned().into())),
        Returned::Error(text) => Response::Failed(text.into_owned()),
        Returned::Job(_) => return not_kept(),
    };
    Attempt::Ended(Reason::Replayed, response)
}

fn not_kept() -> Attempt {
    replayed(Returned::Error(NOT_KEPT_WORDS.into()))
}

/// Stands for a run that died, and for an entry that cannot be read.
pub(super) fn unknown() -> Attempt {
    let text = "The outcome is unknown: this approval has been used, but the run gave no result, \
        and may have done all, part or none of its work. It will not run again. Find out what \
        happened before you ask for it anew.";
    Attempt::Ended(Reason::OutcomeUnknown, Response::Failed(text.to_owned()))
}
