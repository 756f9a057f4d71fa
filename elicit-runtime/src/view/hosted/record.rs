//! What the store holds of a request. This is a stored format, so its serde names are fixed.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::call::ask::Replies;
use crate::call::caller::Actor;
use crate::form::stored::Stored;
use crate::oauth::Claims;
use crate::value::digest::Digest;
use crate::value::escape::escaped;
use crate::value::wording::excerpt;

/// The length of a page's id, in which each character holds six bits.
pub(super) const PAGE_CHARS: usize = 22;

/// The claims that may say what a person is called, best first.
const NAME_CLAIMS: [&str; 3] = ["name", "email", "preferred_username"];
const NAME_CHARS: usize = 100;

/// A call that waits for answers on a page. Times are seconds since 1970.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) tool: String,
    pub(super) flow: String,
    /// The id that the store had when it was posted.
    pub(super) store: String,
    pub(super) caller: Person,
    /// The name that the caller's client gives itself.
    pub(super) client: Option<String>,
    pub(super) created: u64,
    /// A digest of the arguments as they were sent.
    pub(super) call: String,
    /// Which of the caller's `Limits::open_requests` it takes.
    pub(super) seat: usize,
    pub(super) question: Question,
    /// Absent in the inbox's copy, and once the caller has seen that the request is over.
    pub(super) resume: Option<Resume>,
}

/// The request's current round.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Question {
    /// Random. Answers are stored under it, so they count for no other round.
    pub(super) id: String,
    pub(super) expires: u64,
    /// The scope of its approvers. A question without one is for the caller.
    pub(super) by: Option<String>,
    pub(super) message: String,
    /// The round as the view reads it, in JSON. As a value it could be nested too deeply to read back.
    pub(super) round: String,
    /// All that an approver is shown, as Markdown.
    pub(super) text: String,
}

/// What the caller would have sent with its answers, had it been asked by form.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Resume {
    pub(super) arguments: Map<String, Value>,
    pub(super) state: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Person {
    pub(super) id: String,
    pub(super) scope: Option<String>,
    pub(super) tenant: Option<Value>,
    pub(super) name: Option<String>,
}

/// An approver's yes or no, or the caller's replies.
#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    pub(super) from: Person,
    pub(super) at: u64,
    #[serde(with = "Stored")]
    pub(super) replies: Replies,
}

impl Record {
    pub(super) fn page(&self) -> String {
        page_of(&self.flow)
    }
}

/// The id in a page's address. The flow's own id is a key to its result, and so stays out of logs and chats.
pub(super) fn page_of(flow: &str) -> String {
    let digest = Digest::default().text("elicit page").text(flow);
    digest.finish_short(PAGE_CHARS)
}

impl Person {
    pub(super) fn new(actor: &Actor, claims: Option<&Claims>) -> Self {
        let claim = |name| claims?.get(name);
        let name = NAME_CLAIMS.into_iter().find_map(|it| claim(it)?.as_str());
        Self {
            id: actor.id().to_owned(),
            scope: actor.scope().map(str::to_owned),
            tenant: claim("tenant").filter(|tenant| !tenant.is_null()).cloned(),
            name: name.map(|name| excerpt(name, NAME_CHARS)),
        }
    }

    pub(super) fn actor(&self) -> Actor {
        let actor = Actor::new(&self.id);
        match &self.scope {
            Some(scope) => actor.in_scope(scope),
            None => actor,
        }
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.id == other.id && self.scope == other.scope
    }

    /// People may choose their own names, so the id is always there too.
    pub(super) fn label(&self) -> String {
        escaped(match &self.name {
            Some(name) if *name != self.id => format!("{name} ({})", self.id),
            _ => self.id.clone(),
        })
    }
}

pub(super) fn time(unix_seconds: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(unix_seconds)
}
