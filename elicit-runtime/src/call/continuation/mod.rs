//! The signed state that carries a call from one round to the next, on any replica.
//!
//! A state is `base64url(payload) . base64url(HMAC-SHA256)`. The payload is JSON that the client
//! cannot change. The server's name, the actor and the method go into the MAC alone. In format 2 the
//! payload holds one of format 1, encrypted.

mod keys;
mod progress;
mod terms;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use keys::{Binding, Key, KeyRing, random};
pub(crate) use progress::{Progress, QuestionState, Turn};
pub(crate) use terms::Terms;

use super::decision::{self, StateStatus};
use super::settings::ServerSettings;

const READABLE: u32 = 1;
const ENCRYPTED: u32 = 2;

/// What an add-on supplies for format 2.
#[derive(Clone, Copy)]
pub(crate) struct Cipher {
    pub(crate) encrypt: fn(&Key, &[u8]) -> Result<Vec<u8>, String>,
    pub(crate) decrypt: fn(&Key, &[u8]) -> Option<Vec<u8>>,
}

/// The call that a continuation is good for.
#[derive(Clone, Copy)]
pub(crate) struct Purpose<'a> {
    pub(crate) tool: &'a str,
    pub(crate) policy: Option<&'a str>,
    pub(crate) policy_version: u32,
}

/// What a continuation carries.
#[derive(Clone, Default)]
pub(crate) struct Contents {
    /// The id that all states of one flow share. The first has none, and its `jti` is the id.
    pub(crate) flow: Option<String>,
    pub(crate) args_digest: String,
    /// For a `once` tool, the digest of the arguments before they were converted and checked.
    pub(crate) sent_digest: Option<String>,
    pub(crate) proposal: Value,
    pub(crate) progress: Progress,
}

pub(crate) struct Sealed {
    pub(crate) state: String,
    pub(crate) interaction_id: String,
}

#[derive(Clone)]
pub(crate) struct Opened {
    pub(crate) status: StateStatus,
    /// How far in the future it was issued, if that is why it counts as expired.
    pub(crate) seconds_ahead: Option<u64>,
    /// Present whenever the state is authentic.
    pub(crate) interaction_id: Option<String>,
    /// Empty unless the state is authentic and for this tool.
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
    #[serde(skip_serializing_if = "Option::is_none")]
    flow: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sent_digest: Option<String>,
}

/// The part of the payload that every format has, and all that format 2 shows.
#[derive(Serialize, Deserialize)]
struct Header {
    v: u32,
    jti: String,
    iat: u64,
    exp: u64,
    encrypted: Option<String>,
}

pub(crate) struct Codec<'a> {
    pub(crate) settings: &'a ServerSettings,
    pub(crate) keys: &'a KeyRing,
    pub(crate) binding: Binding<'a>,
    /// Seconds since 1970.
    pub(crate) now: u64,
}

impl Codec<'_> {
    pub(crate) fn seal(
        &self,
        purpose: Purpose<'_>,
        contents: Contents,
        lifetime: u64,
    ) -> Result<Sealed, String> {
        let payload = Payload {
            v: READABLE,
            policy_version: purpose.policy_version,
            policy: purpose.policy.map(str::to_owned),
            tool: purpose.tool.to_owned(),
            args_digest: contents.args_digest,
            proposal: contents.proposal,
            jti: random_id()?,
            iat: self.now,
            exp: self.now.saturating_add(lifetime),
            answers: contents.progress,
            flow: contents.flow,
            sent_digest: contents.sent_digest,
        };
        let key = self.keys.signing();
        let interaction_id = key.interaction_id(&payload.jti);
        let mut json = serde_json::to_vec(&payload).map_err(|error| error.to_string())?;
        if let Some(cipher) = self.settings.cipher.filter(|_| self.settings.encrypts) {
            let Payload { jti, iat, exp, .. } = payload;
            let encrypted = Some(BASE64.encode((cipher.encrypt)(key, &json)?));
            let header = Header {
                v: ENCRYPTED,
                jti,
                iat,
                exp,
                encrypted,
            };
            json = serde_json::to_vec(&header).map_err(|error| error.to_string())?;
        }
        let mut state = BASE64.encode(json);
        let mac = key.sign(&self.binding, &state);
        state.push('.');
        BASE64.encode_string(mac, &mut state);
        let limit = self.settings.limits.continuation_bytes;
        if state.len() > limit {
            return Err(format!(
                "the answers so far pass the continuation limit of {limit} bytes"
            ));
        }
        Ok(Sealed {
            state,
            interaction_id,
        })
    }

    /// Checks all but the arguments, since reading those can run the tool's own validators.
    pub(crate) fn open(&self, state: &str, purpose: Purpose<'_>) -> Opened {
        let failed = |status, interaction_id| Opened {
            status,
            seconds_ahead: None,
            interaction_id,
            contents: Contents::default(),
        };
        let Some((key, json)) = self.authenticate(state) else {
            return failed(StateStatus::Invalid, None);
        };
        let payload = match Payload::parse(&json) {
            Some(payload) => payload,
            None => match serde_json::from_slice::<Header>(&json) {
                Ok(header) if let Some(payload) = self.decrypt(key, &header) => payload,
                Ok(Header {
                    v, jti, iat, exp, ..
                }) if v != READABLE => {
                    let status = match decision::is_alive(iat, exp, self.now) {
                        true => StateStatus::OtherFormat,
                        false => StateStatus::Expired,
                    };
                    return failed(status, Some(key.interaction_id(&jti)));
                }
                _ => return failed(StateStatus::Invalid, None),
            },
        };
        let status = self.status(&payload, purpose);
        let interaction_id = Some(key.interaction_id(&payload.jti));
        if payload.tool != purpose.tool {
            return failed(status, interaction_id);
        }
        let contents = Contents {
            flow: payload.flow.or(Some(payload.jti)),
            args_digest: payload.args_digest,
            sent_digest: payload.sent_digest,
            proposal: payload.proposal,
            progress: payload.answers,
        };
        let is_early = !decision::is_alive(payload.iat, u64::MAX, self.now);
        Opened {
            status,
            seconds_ahead: is_early.then(|| payload.iat.saturating_sub(self.now)),
            interaction_id,
            contents,
        }
    }

    /// An Interaction ID for a run that no state led to.
    pub(crate) fn new_interaction_id(&self) -> Result<String, String> {
        Ok(self.keys.signing().interaction_id(&random_id()?))
    }

    /// Nothing of the payload is decoded until its MAC holds.
    fn authenticate(&self, state: &str) -> Option<(&Key, Vec<u8>)> {
        if state.len() > self.settings.limits.continuation_bytes {
            return None;
        }
        let (payload, mac) = state.split_once('.')?;
        let key = self
            .keys
            .signer_of(&self.binding, payload, &BASE64.decode(mac).ok()?)?;
        Some((key, BASE64.decode(payload).ok()?))
    }

    fn decrypt(&self, key: &Key, header: &Header) -> Option<Payload> {
        let encrypted = header
            .encrypted
            .as_ref()
            .filter(|_| header.v == ENCRYPTED)?;
        Payload::parse(&(self.settings.cipher?.decrypt)(
            key,
            &BASE64.decode(encrypted).ok()?,
        )?)
    }

    fn status(&self, payload: &Payload, purpose: Purpose<'_>) -> StateStatus {
        let answer_wait = self.settings.limits.answer_wait.as_secs();
        let terms = Terms {
            purpose: Purpose {
                tool: &payload.tool,
                policy: payload.policy.as_deref(),
                policy_version: payload.policy_version,
            },
            iat: payload.iat,
            exp: payload.exp,
            answer_wait: (payload.answers.outlives_approval()).then_some(answer_wait),
        };
        terms.status(purpose, self.now)
    }
}

impl Payload {
    fn parse(json: &[u8]) -> Option<Self> {
        let payload: Self = serde_json::from_slice(json).ok()?;
        (payload.v == READABLE).then_some(payload)
    }
}

/// 128 random bits, as text.
pub(crate) fn random_id() -> Result<String, String> {
    Ok(BASE64.encode(random::<16>()?))
}
