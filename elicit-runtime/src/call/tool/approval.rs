//! What expansion says about a tool's approval.

use std::time::Duration;

use serde_json::{Map, Value};

use crate::call::approval::{Answer, Policy};
use crate::call::event::Reason;
use crate::call::round::Halt;
use crate::form::{Replies, Reply};
use crate::value::shape::{Field, Shape};

/// What is known of a tool's approval before its policy is built.
#[derive(Clone, Copy)]
pub struct ApprovalSpec {
    /// The policy's `ID`.
    pub(crate) policy: &'static str,
    pub(crate) version: u32,
    pub(crate) form_name: &'static str,
    pub(crate) answer: Field,
    pub(crate) proposal: Option<&'static Shape>,
    /// The policy's own words for a refusal.
    pub(crate) refusal: fn(Reason) -> Option<String>,
    is_no: fn(&Map<String, Value>) -> bool,
    pub(crate) once: bool,
    /// Its lifetime, in place of the server's.
    pub(crate) within: Option<Duration>,
}

impl ApprovalSpec {
    /// The spec of policy `P`, whose form has this name. A scalar answer goes under `key`.
    pub fn new<P: Policy>(form_name: &'static str, key: &'static str) -> Self {
        Self {
            policy: P::ID,
            version: P::VERSION,
            form_name,
            answer: P::Answer::field(key),
            proposal: None,
            refusal: P::refusal,
            is_no: P::Answer::is_no,
            once: false,
            within: None,
        }
    }

    /// Whether the reply to its form is a plain no.
    pub(crate) fn says_no(&self, replies: &Replies) -> bool {
        let answers = replies.get(self.form_name).and_then(Reply::answers);
        answers.is_some_and(self.is_no)
    }

    /// Marks it `once`.
    #[must_use]
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// Sets its lifetime.
    #[must_use]
    pub fn within(self, seconds: u64) -> Self {
        let within = Some(Duration::from_secs(seconds));
        Self { within, ..self }
    }

    /// The spec of the policy that `build` would give. It is never called: it only names the type.
    pub fn of<P: Policy, F>(
        name: &'static str,
        proposal: Option<&'static Shape>,
        _build: impl FnOnce() -> F,
    ) -> Self
    where
        F: Future<Output = Result<P, Halt>>,
    {
        Self {
            proposal,
            ..Self::new::<P>(name, name)
        }
    }
}
