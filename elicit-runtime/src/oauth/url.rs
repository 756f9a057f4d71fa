//! Checks the URLs of an issuer, of its keys and of a resource.

use std::net::IpAddr;

use http::Uri;

/// An https URL, or an http one on loopback. Nobody on the network can read or forge its traffic.
#[derive(Clone)]
pub(super) struct Url {
    /// The URL as it was written. It is kept because OAuth compares identifiers as text.
    pub(super) text: String,
    uri: Uri,
}

impl Url {
    pub(super) fn new(text: &str) -> Result<Self, String> {
        if let Ok(uri) = text.parse() {
            let url = Self {
                text: text.to_owned(),
                uri,
            };
            if url.is_secure() {
                return Ok(url);
            }
        }
        Err(format!(
            "{text:?} must be an https URL, or an http one on loopback"
        ))
    }

    fn is_secure(&self) -> bool {
        match self.uri.scheme_str() {
            Some("https") => !self.host().is_empty(),
            Some("http") => self.is_loopback(),
            _ => false,
        }
    }

    /// Parses the URL that identifies an issuer or a resource. It is put into routes and headers
    /// without escaping, so fewer characters are allowed than in [`new`](Self::new).
    pub(super) fn identifier(text: &str) -> Result<Self, String> {
        let url = Self::new(text)?;
        if is_alphanumeric_or(text, "-._~%/:[]") && is_alphanumeric_or(url.path(), "-._~%/") {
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
        let authority = match self.uri.authority() {
            Some(authority) => authority.as_str(),
            None => "",
        };
        format!("{scheme}://{authority}{path}")
    }
}

/// Whether `text` has only ASCII letters, digits and the characters in `marks`.
fn is_alphanumeric_or(text: &str, marks: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}
