//! Checks the signature of a JWT against the issuer's public keys.

use std::sync::Arc;

use jsonwebtoken::crypto::{CryptoProvider, aws_lc};
use jsonwebtoken::jwk::{CommonParameters, Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Header, Validation};
use serde_json::Value;

use super::claims::Claims;
use super::keys::{Fetched, KeyCache};
use super::{invalid, unavailable};
use crate::server::transport::http::access::Denial;

/// One of the issuer's signing keys.
#[derive(Clone)]
pub(super) struct Key {
    about: CommonParameters,
    public: DecodingKey,
}

impl Key {
    /// Gives `None` for a key of another use or an unknown type, which must not spoil its set.
    pub(super) fn read(jwk: Value) -> Option<Self> {
        let jwk: Jwk = serde_json::from_value(jwk).ok()?;
        let signs = matches!(
            jwk.common.public_key_use,
            None | Some(PublicKeyUse::Signature)
        );
        Some(Self {
            public: DecodingKey::from_jwk(&jwk).ok().filter(|_| signs)?,
            about: jwk.common,
        })
    }

    fn fits(&self, header: &Header) -> bool {
        (header.kid.is_none() || header.kid == self.about.key_id)
            && self.public.family() == header.alg.family()
            && (self.about.key_algorithm).is_none_or(|only| only == header.alg.into())
    }
}

/// The claims of a token that the issuer has signed. What they say is still to be checked.
pub(super) async fn verify(token: &str, cache: &Arc<KeyCache>) -> Result<Claims, Denial> {
    // Whoever can check an HMAC can make one. `none` is no algorithm to the crate, and fails to parse.
    let header = (jsonwebtoken::decode_header(token).ok())
        .filter(|header| header.alg.family() != AlgorithmFamily::Hmac)
        .ok_or_else(|| invalid("is not a JWT with a public-key signature"))?;
    let knows_key = |fetched: &Fetched| fetched.keys.iter().any(|key| key.fits(&header));

    let seen = cache.cached();
    let fetched = match decode(token, &header, &seen) {
        Some(claims) => match cache.revalidated(&seen).await {
            Some(fetched) => fetched,
            None => return Ok(claims),
        },
        None if header.kid.is_some() && knows_key(&seen) => seen,
        None => cache.refreshed(&seen).await,
    };
    decode(token, &header, &fetched).ok_or_else(|| match &fetched.failure {
        Some(cause) if !knows_key(&fetched) => unavailable(cause),
        _ => invalid("is not signed by the issuer"),
    })
}

fn decode(token: &str, header: &Header, fetched: &Fetched) -> Option<Claims> {
    // The crate panics if a program enables both of its providers and picks neither.
    if CryptoProvider::try_get_default().is_none() {
        _ = aws_lc::DEFAULT_PROVIDER.install_default();
    }
    // `Claims::actor` judges the claims, by the same rules for a JWT and for an opaque token.
    let mut signature_only = Validation::new(header.alg);
    signature_only.required_spec_claims.clear();
    (signature_only.validate_exp, signature_only.validate_aud) = (false, false);

    let mut keys = fetched.keys.iter().filter(|key| key.fits(header));
    let decoded =
        keys.find_map(|key| jsonwebtoken::decode(token, &key.public, &signature_only).ok());
    let mut claims: Claims = decoded?.claims;
    claims.require_issuer();
    Some(claims)
}
