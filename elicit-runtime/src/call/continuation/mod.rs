//! The signed state that carries a call from one round to the next, on any replica.
//!
//! A state is `base64url(payload) . base64url(HMAC-SHA256)`. The payload is JSON that the client
//! can read but not change. The server's name, the actor and the method go into the MAC alone.

mod keys;
mod progress;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use keys::{Binding, Key, KeyRing};
pub(crate) use progress::{Progress, QuestionState, Turn};

use crate::call::decision::{self, StateStatus};

const VERSION: u32 = 1;

/// The call that a continuation is good for.
#[derive(Clone, Copy)]
pub(crate) struct Purpose<'a> {
    pub(crate) tool: &'a str,
    pub(crate) policy: Option<&'a str>,
    pub(crate) policy_version: u32,
}

/// What a continuation carries.
#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) args_digest: String,
    pub(crate) proposal: Value,
    pub(crate) progress: Progress,
}

pub(crate) struct Sealed {
    pub(crate) state: String,
    pub(crate) interaction_id: String,
}

pub(crate) struct Opened {
    pub(crate) status: StateStatus,
    /// Present whenever the state is authentic.
    pub(crate) interaction_id: Option<String>,
    /// Empty unless the state is current.
    pub(crate) contents: Contents,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Payload {
    v: u32,
    policy_version: u32,
    policy: Option<String>,
    tool: String,
    args_digest: String,
    proposal: Value,
    jti: String,
    iat: u64,
    exp: u64,
    answers: Progress,
}

/// The part of the payload that every version has.
#[derive(Deserialize)]
struct Header {
    v: u32,
    jti: String,
    iat: u64,
    exp: u64,
}

pub(crate) struct Codec<'a> {
    pub(crate) keys: &'a KeyRing,
    pub(crate) binding: Binding<'a>,
    /// Seconds since 1970.
    pub(crate) now: u64,
    pub(crate) max_bytes: usize,
}

impl Codec<'_> {
    pub(crate) fn seal(
        &self,
        purpose: Purpose<'_>,
        contents: Contents,
        lifetime: u64,
    ) -> Result<Sealed, String> {
        let payload = Payload {
            v: VERSION,
            policy_version: purpose.policy_version,
            policy: purpose.policy.map(str::to_owned),
            tool: purpose.tool.to_owned(),
            args_digest: contents.args_digest,
            proposal: contents.proposal,
            jti: random_id()?,
            iat: self.now,
            exp: self.now.saturating_add(lifetime),
            answers: contents.progress,
        };
        let mut state =
            BASE64.encode(serde_json::to_vec(&payload).map_err(|error| error.to_string())?);
        let key = self.keys.signing();
        let mac = key.sign(&self.binding, &state);
        state.push('.');
        BASE64.encode_string(mac, &mut state);
        if state.len() > self.max_bytes {
            return Err(format!(
                "the answers so far pass the continuation limit of {} bytes",
                self.max_bytes
            ));
        }
        Ok(Sealed {
            state,
            interaction_id: key.interaction_id(&payload.jti),
        })
    }

    /// Checks all but the arguments, since reading those can run the tool's own validators.
    pub(crate) fn open(&self, state: &str, purpose: Purpose<'_>) -> Opened {
        let failed = |status, interaction_id| Opened {
            status,
            interaction_id,
            contents: Contents::default(),
        };
        let Some((key, json)) = self.authenticate(state) else {
            return failed(StateStatus::Invalid, None);
        };

        let Some(payload) = serde_json::from_slice::<Payload>(&json)
            .ok()
            .filter(|payload| payload.v == VERSION)
        else {
            return match serde_json::from_slice::<Header>(&json) {
                Ok(Header { v, jti, iat, exp }) if v != VERSION => {
                    let alive = decision::is_alive(iat, exp, self.now);
                    failed(
                        if alive {
                            StateStatus::OtherFormat
                        } else {
                            StateStatus::Expired
                        },
                        Some(key.interaction_id(&jti)),
                    )
                }
                _ => failed(StateStatus::Invalid, None),
            };
        };
        let interaction_id = Some(key.interaction_id(&payload.jti));
        match payload.status(purpose, self.now) {
            StateStatus::Current => Opened {
                status: StateStatus::Current,
                interaction_id,
                contents: Contents {
                    args_digest: payload.args_digest,
                    proposal: payload.proposal,
                    progress: payload.answers,
                },
            },
            status => failed(status, interaction_id),
        }
    }

    /// An Interaction ID for a run that no state led to.
    pub(crate) fn new_interaction_id(&self) -> Result<String, String> {
        Ok(self.keys.signing().interaction_id(&random_id()?))
    }

    /// Nothing of the payload is decoded until its MAC holds.
    fn authenticate(&self, state: &str) -> Option<(&Key, Vec<u8>)> {
        if state.len() > self.max_bytes {
            return None;
        }
        let (payload, mac) = state.split_once('.')?;
        let key = self
            .keys
            .signer_of(&self.binding, payload, &BASE64.decode(mac).ok()?)?;
        Some((key, BASE64.decode(payload).ok()?))
    }
}

impl Payload {
    fn status(&self, purpose: Purpose<'_>, now: u64) -> StateStatus {
        if !decision::is_alive(self.iat, self.exp, now) {
            StateStatus::Expired
        } else if self.policy.as_deref() != purpose.policy {
            StateStatus::OtherPolicy
        } else if self.policy_version != purpose.policy_version {
            StateStatus::OtherPolicyVersion
        } else if self.tool != purpose.tool {
            StateStatus::OtherTool
        } else {
            StateStatus::Current
        }
    }
}

/// 128 random bits, as text.
pub(crate) fn random_id() -> Result<String, String> {
    Ok(BASE64.encode(keys::random::<16>()?))
}
