//! Fetches an issuer's metadata, and then the key set that it names. These functions block.

use std::time::Instant;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::url::Url;
use crate::value::wording::excerpt;

/// The largest document that is read.
const DOCUMENT_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
struct Metadata {
    issuer: String,
    jwks_uri: String,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<Value>,
}

/// The issuer's keys, as JWKs.
pub(super) fn fetch_keys(issuer: &Url, deadline: Instant) -> Result<Vec<Value>, String> {
    let metadata = discover(issuer, deadline)?;
    if metadata.issuer != issuer.text {
        return Err(format!(
            "the issuer calls itself `{}`, and the server was given `{}`",
            excerpt(&metadata.issuer, 200),
            issuer.text
        ));
    }
    let keys = Url::new(&metadata.jwks_uri).map_err(|why| format!("the `jwks_uri` {why}"))?;
    if keys.is_loopback() && !issuer.is_loopback() {
        return Err("the `jwks_uri` is on loopback, and the issuer is not".to_owned());
    }
    let set: KeySet = get(&keys.text, keys.is_loopback(), deadline)?;
    Ok(set.keys)
}

/// Tries RFC 8414's address, and then the two of OpenID Connect, in the order that MCP gives.
fn discover(issuer: &Url, deadline: Instant) -> Result<Metadata, String> {
    let path = issuer.path();
    let mut paths = vec![
        format!("/.well-known/oauth-authorization-server{path}"),
        format!("/.well-known/openid-configuration{path}"),
        format!("{path}/.well-known/openid-configuration"),
    ];
    paths.dedup();
    let mut failures = Vec::new();
    for path in paths {
        match get(&issuer.at(&path), issuer.is_loopback(), deadline) {
            Ok(metadata) => return Ok(metadata),
            Err(failure) => failures.push(failure),
        }
    }
    Err(failures.join("; "))
}

fn get<T: DeserializeOwned>(url: &str, loopback: bool, deadline: Instant) -> Result<T, String> {
    // Trust the system's root certificates, since a company's issuer may use a private authority.
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
    // Plain HTTP is trusted only while it stays on this machine, so it takes no proxy or redirect.
    let proxy = if loopback {
        None
    } else {
        Proxy::try_from_env()
    };
    let agent = Agent::config_builder()
        .tls_config(tls.build())
        .https_only(!loopback)
        .max_redirects(if loopback { 0 } else { 3 })
        .proxy(proxy)
        .timeout_global(Some(deadline.saturating_duration_since(Instant::now())))
        .build()
        .new_agent();
    let body = agent.get(url).call().and_then(|response| {
        let body = response.into_body().into_with_config();
        body.limit(DOCUMENT_BYTES).read_to_vec()
    });
    let body = body.map_err(|error| format!("{url}: {error}"))?;
    serde_json::from_slice(&body)
        .map_err(|error| format!("{url}: {}", excerpt(&error.to_string(), 200)))
}
