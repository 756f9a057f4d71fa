//! The signed state that carries a call from one round to the next, on any replica.
//!
//! A state is `base64url(payload) . base64url(HMAC-SHA256)`. The payload is JSON that the client
//! cannot change. The server's name, the actor and the method go into the MAC alone. In format 2, the
//! default, the payload holds one of format 1, encrypted.

mod card_flow;
mod cipher;
mod error;
mod keys;
mod progress;
mod terms;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use card_flow::CardFlow;
pub(crate) use error::{CryptoError, SealError};
pub(crate) use keys::{Binding, Key, KeyRing, random};
pub(crate) use progress::{AlwaysOffer, InnerRound, Progress, QuestionState};
pub(crate) use terms::Terms;

use self::keys::INTERACTION_ID_BYTES;
use super::decision::{self, StateStatus};
use super::settings::ServerSettings;

const READABLE: u32 = 1;
const ENCRYPTED: u32 = 2;

/// The length of the MAC in a state, with its dot.
const MAC_CHARS: usize = 44;
/// More than the header of format 2 takes in a state, with the nonce and the tag.
const HEADER_CHARS: usize = 256;

/// Room for the payload of a plain confirmation.
const USUAL_BYTES: usize = 1000;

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
    /// Where the flow's claim goes, unless it needs none.
    pub(crate) store: Option<StoreTerms>,
    pub(crate) args_digest: String,
    /// For a flow with a claim, the digest of the arguments before they were converted and checked.
    pub(crate) sent_digest: Option<String>,
    pub(crate) proposal: Value,
    pub(crate) progress: Progress,
    /// Whether the round that writes it has met a secret, which it may hold or have a digest of.
    pub(crate) has_secrets: bool,
}

/// The store of a flow. It is fixed by the first round, so that all replicas agree on it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoreTerms {
    pub(crate) id: String,
    /// For how many seconds an entry is sure to be kept.
    pub(crate) kept: u64,
}

/// A state before it is signed. One that never leaves its request stays so.
pub(crate) struct Unsigned {
    payload: Payload,
    pub(crate) json: Vec<u8>,
    pub(crate) interaction_id: String,
}

/// What a request's state has turned out to hold.
#[derive(Clone)]
pub(crate) struct Opened {
    pub(crate) status: StateStatus,
    /// Its lifetime, in seconds since 1970. Both are 0 unless it is authentic and for this tool.
    pub(crate) issued: u64,
    pub(crate) expires: u64,
    /// Whether it was issued under this version of the tool's policy, even if it has expired.
    pub(crate) is_for_policy: bool,
    /// Present whenever the state is authentic.
    pub(crate) interaction_id: Option<String>,
    /// Empty unless the state is authentic and for this tool.
    pub(crate) contents: Contents,
}

impl Opened {
    /// One that carries nothing.
    pub(crate) fn empty(status: StateStatus, interaction_id: Option<String>) -> Self {
        Self {
            status,
            issued: 0,
            expires: 0,
            is_for_policy: false,
            interaction_id,
            contents: Contents::default(),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Payload<Answers = Option<Progress>> {
    v: u32,
    policy_version: u32,
    policy: Option<String>,
    tool: String,
    args_digest: String,
    proposal: Value,
    jti: String,
    iat: u64,
    exp: u64,
    /// `None` if another version of the server laid them out in a way that this one cannot read.
    answers: Answers,
    #[serde(skip_serializing_if = "Option::is_none")]
    flow: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sent_digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    store: Option<StoreTerms>,
}

/// The part of the payload that every format has, and all that format 2 shows.
#[derive(Serialize, Deserialize)]
struct Header<'a> {
    v: u32,
    jti: &'a str,
    iat: u64,
    exp: u64,
    encrypted: Option<&'a str>,
}

/// Seals and opens the states of one request.
pub(crate) struct Codec<'a> {
    pub(crate) settings: &'a ServerSettings,
    pub(crate) keys: &'a KeyRing,
    pub(crate) binding: Binding<'a>,
    /// Seconds since 1970.
    pub(crate) now: u64,
    /// Whether it writes format 2. It opens both.
    pub(crate) encrypts: bool,
}

impl Codec<'_> {
    /// Gives the contents an id and a lifetime, and holds them to the limit on a state's size.
    pub(crate) fn write(
        &self,
        purpose: Purpose<'_>,
        contents: Contents,
        lifetime: u64,
    ) -> Result<Unsigned, SealError> {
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
            answers: Some(contents.progress),
            flow: contents.flow,
            sent_digest: contents.sent_digest,
            store: contents.store,
        };
        let mut json = Vec::with_capacity(USUAL_BYTES);
        serde_json::to_writer(&mut json, &payload).map_err(SealError::Json)?;
        let limit = self.settings.limits.continuation_bytes;
        let base64_chars = json.len().div_ceil(3) * 4;
        if base64_chars + MAC_CHARS > limit {
            return Err(SealError::TooLarge { limit });
        }
        Ok(Unsigned {
            interaction_id: self.keys.signing().interaction_id(&payload.jti),
            payload,
            json,
        })
    }

    /// Makes the text that can go out.
    pub(crate) fn sign(&self, unsigned: Unsigned) -> Result<String, SealError> {
        let key = self.keys.signing();
        let mut json = unsigned.json;
        if self.encrypts {
            let encrypted = key.encrypt(&json)?;
            let header = Header {
                v: ENCRYPTED,
                jti: &unsigned.payload.jti,
                iat: unsigned.payload.iat,
                exp: unsigned.payload.exp,
                encrypted: Some(&encrypted),
            };
            json.clear();
            serde_json::to_writer(&mut json, &header).map_err(SealError::Json)?;
        }
        let mut state = BASE64.encode(json);
        let mac = key.sign(&self.binding, &state);
        state.push('.');
        BASE64.encode_string(mac, &mut state);
        Ok(state)
    }

    /// Checks all but the arguments, since reading those can run the tool's own validators.
    pub(crate) fn open(&self, state: &str, purpose: Purpose<'_>) -> Opened {
        let Some((key, json)) = self.authenticate(state) else {
            return Opened::empty(StateStatus::Invalid, None);
        };
        let Ok(header) = serde_json::from_slice::<Header<'_>>(&json) else {
            return Opened::empty(StateStatus::Invalid, None);
        };
        let payload = match header.v {
            READABLE => Payload::parse(&json),
            ENCRYPTED => header.decrypt(key),
            _ => None,
        };
        let Some(payload) = payload else {
            if header.v == READABLE {
                return Opened::empty(StateStatus::Invalid, None);
            }
            let status = self.status_of_other_format(header.iat, header.exp);
            return Opened::empty(status, Some(key.interaction_id(header.jti)));
        };
        let interaction_id = key.interaction_id(&payload.jti);
        self.opened(payload, interaction_id, purpose)
    }

    /// The same as [`open`](Self::open), for a state that has never left this request.
    pub(crate) fn reopen(&self, unsigned: Unsigned, purpose: Purpose<'_>) -> Opened {
        self.opened(unsigned.payload, unsigned.interaction_id, purpose)
    }

    fn opened(&self, payload: Payload, interaction_id: String, purpose: Purpose<'_>) -> Opened {
        let status = self.status(&payload, purpose);
        let interaction_id = Some(interaction_id);
        if payload.tool != purpose.tool {
            return Opened::empty(status, interaction_id);
        }
        let is_for_policy = payload.policy.as_deref() == purpose.policy
            && payload.policy_version == purpose.policy_version;
        let contents = Contents {
            flow: payload.flow.or(Some(payload.jti)),
            store: payload.store,
            args_digest: payload.args_digest,
            sent_digest: payload.sent_digest,
            proposal: payload.proposal,
            progress: payload.answers.unwrap_or_default(),
            has_secrets: false,
        };
        Opened {
            status,
            issued: payload.iat,
            expires: payload.exp,
            is_for_policy,
            interaction_id,
            contents,
        }
    }

    /// Nothing of the payload is decoded until its MAC holds.
    fn authenticate(&self, state: &str) -> Option<(&Key, Vec<u8>)> {
        // The limit is on a state before its encryption, which adds a third.
        let limit = self.settings.limits.continuation_bytes;
        if state.len() > limit.saturating_add(limit / 3 + HEADER_CHARS) {
            return None;
        }
        let (payload, mac) = state.split_once('.')?;
        let mac = BASE64.decode(mac).ok()?;
        let key = self.keys.signer_of(&self.binding, payload, &mac)?;
        Some((key, BASE64.decode(payload).ok()?))
    }

    fn status(&self, payload: &Payload, purpose: Purpose<'_>) -> StateStatus {
        let Some(progress) = &payload.answers else {
            return self.status_of_other_format(payload.iat, payload.exp);
        };
        let mut terms = Terms {
            purpose: Purpose {
                tool: &payload.tool,
                policy: payload.policy.as_deref(),
                policy_version: payload.policy_version,
            },
            iat: payload.iat,
            exp: payload.exp,
            answer_wait: None,
        };
        if progress.outlives_approval() {
            terms.answer_wait = Some(self.settings.limits.answer_wait.as_secs());
        }
        terms.status(purpose, self.now)
    }

    fn status_of_other_format(&self, issued: u64, expires: u64) -> StateStatus {
        if decision::is_alive(issued, expires, self.now) {
            StateStatus::OtherFormat
        } else {
            StateStatus::Expired
        }
    }
}

impl Header<'_> {
    fn decrypt(&self, key: &Key) -> Option<Payload> {
        Payload::parse(&key.decrypt(self.encrypted?)?)
    }
}

impl Payload {
    fn parse(json: &[u8]) -> Option<Self> {
        let payload = match serde_json::from_slice::<Self>(json) {
            Ok(payload) => payload,
            Err(_) => Self::without_answers(serde_json::from_slice(json).ok()?),
        };
        if payload.v != READABLE {
            return None;
        }
        Some(payload)
    }

    /// The rest of the payload still names the flow, so the store can tell how that has ended.
    fn without_answers(rest: Payload<IgnoredAny>) -> Self {
        Self {
            v: rest.v,
            policy_version: rest.policy_version,
            policy: rest.policy,
            tool: rest.tool,
            args_digest: rest.args_digest,
            proposal: rest.proposal,
            jti: rest.jti,
            iat: rest.iat,
            exp: rest.exp,
            answers: None,
            flow: rest.flow,
            sent_digest: rest.sent_digest,
            store: rest.store,
        }
    }
}

/// An Interaction ID for a run that no state led to.
pub(crate) fn new_interaction_id() -> Result<String, CryptoError> {
    Ok(BASE64.encode(random::<INTERACTION_ID_BYTES>()?))
}

/// 128 random bits, as text.
pub(crate) fn random_id() -> Result<String, CryptoError> {
    Ok(BASE64.encode(random::<16>()?))
}
