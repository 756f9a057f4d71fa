//! The URLs of an issuer and a resource, and where their metadata is.

use std::net::IpAddr;

use http::Uri;

/// A URL that nobody on the network can read or answer for: https, or on loopback.
#[derive(Clone)]
pub(super) struct Url {
    /// As it was written, since identifiers are compared as text.
    pub(super) text: String,
    uri: Uri,
}

impl Url {
    pub(super) fn new(text: &str) -> Result<Self, String> {
        let url = text.parse().map(|uri| Self {
            text: text.to_owned(),
            uri,
        });
        let is_secure = |url: &Self| match url.uri.scheme_str() {
            Some("https") => !url.host().is_empty(),
            scheme => scheme == Some("http") && url.is_loopback(),
        };
        (url.ok().filter(is_secure))
            .ok_or_else(|| format!("{text:?} must be an https URL, or an http one on loopback"))
    }

    /// One that can identify an issuer or a resource, and stand in a route and in a header.
    pub(super) fn identifier(text: &str) -> Result<Self, String> {
        let url = Self::new(text)?;
        let is_plain =
            |marks: &'static str| move |c: char| c.is_ascii_alphanumeric() || marks.contains(c);
        if text.chars().all(is_plain("-._~%/:[]")) && url.path().chars().all(is_plain("-._~%/")) {
            return Ok(url);
        }
        Err(format!(
            "{text:?} can have no user, query or fragment, and its path only letters, digits and `-._~%`"
        ))
    }

    pub(super) fn host(&self) -> &str {
        self.uri.host().unwrap_or_default()
    }

    pub(super) fn is_loopback(&self) -> bool {
        let address = self.host().trim_matches(['[', ']']).parse::<IpAddr>();
        self.host().eq_ignore_ascii_case("localhost") || address.is_ok_and(|ip| ip.is_loopback())
    }

    pub(super) fn full_path(&self) -> &str {
        self.uri.path()
    }

    /// The path, without a slash at its end.
    pub(super) fn path(&self) -> &str {
        self.full_path().trim_end_matches('/')
    }

    /// The URL of another path on the same server.
    pub(super) fn at(&self, path: &str) -> String {
        let scheme = self.uri.scheme_str().unwrap_or_default();
        let authority = self
            .uri
            .authority()
            .map_or("", |authority| authority.as_str());
        format!("{scheme}://{authority}{path}")
    }
}
