//! Checks the signature of a JWT against the issuer's public keys.

use std::sync::Arc;

use jsonwebtoken::crypto::{CryptoProvider, aws_lc};
use jsonwebtoken::jwk::{CommonParameters, Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Header, Validation};
use serde_json::Value;

use super::claims::Claims;
use super::keys::{Fetched, KeyCache};
use super::{invalid, purpose, unavailable};
use crate::server::transport::http::denial::Denial;

/// One of the issuer's signing keys.
#[derive(Clone)]
pub(super) struct Key {
    about: CommonParameters,
    public: DecodingKey,
}

impl Key {
    /// Returns `None` for a key that is not for signatures, or is of an unknown type. Such a key is
    /// skipped, so that the issuer's other keys still work.
    pub(super) fn read(jwk: Value) -> Option<Self> {
        let jwk: Jwk = serde_json::from_value(jwk).ok()?;
        let signs = matches!(
            jwk.common.public_key_use,
            None | Some(PublicKeyUse::Signature)
        );
        if !signs {
            return None;
        }
        Some(Self {
            public: DecodingKey::from_jwk(&jwk).ok()?,
            about: jwk.common,
        })
    }

    /// Whether a token with this header may have been signed with this key.
    fn fits(&self, header: &Header) -> bool {
        let id_fits = header.kid.is_none() || header.kid == self.about.key_id;
        let algorithm_fits = match self.about.key_algorithm {
            Some(only) => only == header.alg.into(),
            None => true,
        };
        id_fits && algorithm_fits && self.public.family() == header.alg.family()
    }
}

/// The claims of an access token that the issuer has signed. What they say is still to be checked.
pub(super) async fn verify(token: &str, cache: &Arc<KeyCache>) -> Result<Claims, Denial> {
    // An HMAC is refused, since anyone who has the key to check one can also forge one. A header
    // with the algorithm `none` fails to parse.
    let header = match jsonwebtoken::decode_header(token) {
        Ok(header) if header.alg.family() != AlgorithmFamily::Hmac => header,
        _ => return Err(invalid("is not a JWT with a public-key signature")),
    };
    let claims = signed_claims(token, &header, cache).await?;
    purpose::check_jwt(header.typ.as_deref(), &claims)?;
    Ok(claims)
}

async fn signed_claims(
    token: &str,
    header: &Header,
    cache: &Arc<KeyCache>,
) -> Result<Claims, Denial> {
    let knows_key = |fetched: &Fetched| fetched.keys.iter().any(|key| key.fits(header));

    let seen = cache.cached();
    let fetched = match decode(token, header, &seen) {
        // The signature is good. If the keys are old, it is checked again with new ones.
        Some(claims) => match cache.revalidated(&seen).await {
            Some(fetched) => fetched,
            None => return Ok(claims),
        },
        // The key that the token names is known, so a fetch would not help.
        None if header.kid.is_some() && knows_key(&seen) => seen,
        // The issuer may have a new key.
        None => cache.refreshed(&seen).await,
    };
    if let Some(claims) = decode(token, header, &fetched) {
        return Ok(claims);
    }
    match &fetched.failure {
        Some(cause) if !knows_key(&fetched) => Err(unavailable(format!(
            "cannot fetch the issuer's keys: {cause}"
        ))),
        _ => Err(invalid("is not signed by the issuer")),
    }
}

fn decode(token: &str, header: &Header, fetched: &Fetched) -> Option<Claims> {
    // `jsonwebtoken` panics if a program enables both of its providers and picks neither.
    if CryptoProvider::try_get_default().is_none() {
        _ = aws_lc::DEFAULT_PROVIDER.install_default();
    }
    // `Claims::actor` judges the claims, by the same rules for a JWT and for an opaque token.
    let mut signature_only = Validation::new(header.alg);
    signature_only.required_spec_claims.clear();
    signature_only.validate_exp = false;
    signature_only.validate_aud = false;

    for key in &fetched.keys {
        if key.fits(header)
            && let Ok(decoded) = jsonwebtoken::decode(token, &key.public, &signature_only)
        {
            let mut claims: Claims = decoded.claims;
            claims.require_issuer();
            return Some(claims);
        }
    }
    None
}
