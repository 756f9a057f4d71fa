//! The hosts and origins that may reach the endpoint.
//!
//! rmcp does the comparing, but it skips an entry that it cannot read, and takes an origin without
//! a port for one with any port. So each entry is checked and completed here.

use http::Uri;
use http::uri::Authority;

use super::anonymous::is_loopback;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

pub(super) struct Allowed {
    pub(super) hosts: Vec<String>,
    pub(super) origins: Vec<String>,
    pub(super) problems: Vec<String>,
}

impl Default for Allowed {
    fn default() -> Self {
        let on_any_port = |host| [format!("http://{host}:*"), format!("https://{host}:*")];
        Self {
            hosts: LOOPBACK.map(str::to_owned).into(),
            origins: LOOPBACK.into_iter().flat_map(on_any_port).collect(),
            problems: Vec::new(),
        }
    }
}

impl Allowed {
    pub(super) fn host(&mut self, host: String) {
        if host.parse().is_ok_and(|host| is_plain(&host)) {
            self.hosts.push(host);
        } else {
            self.problems.push(format!(
                "`allow_host({host:?})` needs one name, with or without a port, as in \"mcp.example.com\""
            ));
        }
    }

    /// The first of the hosts that is not this machine.
    pub(super) fn public_host(&self) -> Option<&String> {
        self.hosts
            .iter()
            .find(|host| !host.parse().is_ok_and(|host| is_local(&host)))
    }

    pub(super) fn origin(&mut self, origin: String) {
        match with_port(&origin) {
            Some(origin) => self.origins.push(origin),
            None => self.problems.push(format!(
                "`allow_origin({origin:?})` needs a scheme and one name, as in \"https://app.example.com\""
            )),
        }
    }
}

fn is_local(authority: &Authority) -> bool {
    let host = authority.host();
    let address = host.trim_matches(['[', ']']).parse();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(is_loopback)
}

/// A host and perhaps a port, with no user and no wildcard.
fn is_plain(authority: &Authority) -> bool {
    let has_good_port = authority.port().is_some() || authority.as_str() == authority.host();
    has_good_port && !authority.host().is_empty() && !authority.as_str().contains(['*', '@'])
}

fn with_port(origin: &str) -> Option<String> {
    let any_port = origin.strip_suffix(":*");
    let uri: Uri = any_port.unwrap_or(origin).parse().ok()?;
    let (scheme, authority) = (uri.scheme_str()?, uri.authority()?);
    if !is_plain(authority) || uri.path_and_query().is_some_and(|path| path != "/") {
        return None;
    }
    let port = match (any_port, authority.port(), scheme) {
        (Some(_), Some(_), _) => return None,
        (None, Some(_), _) => "",
        (None, None, "http") => ":80",
        (None, None, "https") => ":443",
        // The origin of an app or a browser's extension has no port to compare.
        _ => ":*",
    };
    Some(format!("{scheme}://{authority}{port}"))
}
