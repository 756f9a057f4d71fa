//! The hosts and origins that may reach the endpoint, and what a browser is told of them.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http::uri::Authority;
use http::{HeaderName, HeaderValue, Method, StatusCode, Uri, header};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::anonymous::{PROXIED, is_loopback};
use super::endpoint::Endpoint;
use super::rules::SESSION_ID;
use crate::server::catalog::Tools;
use crate::value::wording::clipped;

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

/// How long a browser may keep the answer to a preflight.
const PREFLIGHT_LIFETIME: Duration = Duration::from_secs(10 * 60);

/// What the author has allowed, beside loopback.
#[derive(Default)]
pub(super) struct Allowed {
    hosts: Vec<Authority>,
    origins: Vec<Origin>,
    pub(super) any_origin: bool,
    pub(super) problems: Vec<String>,
}

struct Origin {
    scheme: String,
    host: String,
    /// In an allowed origin, `None` stands for any port.
    port: Option<u16>,
}

impl Allowed {
    pub(super) fn add_host(&mut self, host: String) {
        match host.parse() {
            Ok(authority) if is_plain(&authority) => self.hosts.push(authority),
            _ => self.problems.push(format!(
                "`allow_host({host:?})` needs one name, with or without a port, as in \"mcp.example.com\""
            )),
        }
    }

    pub(super) fn add_origin(&mut self, origin: String) {
        if origin == "*" {
            self.any_origin = true;
            return;
        }
        match Origin::pattern(&origin) {
            Some(origin) => self.origins.push(origin),
            None => self.problems.push(format!(
                "`allow_origin({origin:?})` needs a scheme and one name, as in \"https://app.example.com\""
            )),
        }
    }

    /// The first of the hosts that is not this machine.
    pub(super) fn public_host(&self) -> Option<&str> {
        let public = self.hosts.iter().find(|host| !is_local(host))?;
        Some(public.as_str())
    }

    fn has_host(&self, sent: &Authority) -> bool {
        let matches = |allowed: &Authority| {
            allowed.host().eq_ignore_ascii_case(sent.host())
                && (allowed.port().is_none() || allowed.port_u16() == sent.port_u16())
        };
        is_loopback_name(sent.host()) || self.hosts.iter().any(matches)
    }

    fn has_origin(&self, sent: &HeaderValue) -> bool {
        if self.any_origin {
            return true;
        }
        let Some(sent) = Origin::sent(sent) else {
            return false;
        };
        self.origins.iter().any(|allowed| {
            allowed.scheme == sent.scheme
                && allowed.host == sent.host
                && (allowed.port.is_none() || allowed.port == sent.port)
        })
    }
}

impl Origin {
    fn sent(header: &HeaderValue) -> Option<Self> {
        Self::parse(header.to_str().ok()?)
    }

    fn is_loopback(&self) -> bool {
        matches!(self.scheme.as_str(), "http" | "https") && is_loopback_name(&self.host)
    }

    fn parse(text: &str) -> Option<Self> {
        let uri: Uri = text.parse().ok()?;
        let scheme = uri.scheme_str()?.to_ascii_lowercase();
        let authority = uri.authority()?;
        if !is_plain(authority) || uri.path_and_query().is_some_and(|path| path != "/") {
            return None;
        }
        // The origin of an app or of a browser's extension has no port.
        let usual_port = match scheme.as_str() {
            "http" => Some(80),
            "https" => Some(443),
            _ => None,
        };
        Some(Self {
            host: authority.host().to_ascii_lowercase(),
            port: authority.port_u16().or(usual_port),
            scheme,
        })
    }

    /// Reads an origin whose port may be `*`.
    fn pattern(text: &str) -> Option<Self> {
        let Some(portless) = text.strip_suffix(":*") else {
            return Self::parse(text);
        };
        if portless.parse::<Uri>().ok()?.port().is_some() {
            return None;
        }
        let mut origin = Self::parse(portless)?;
        origin.port = None;
        Some(origin)
    }
}

/// The outermost layer. It keeps a web page from reaching the server, be it by DNS rebinding.
pub(super) async fn check(
    State(endpoint): State<Arc<Endpoint>>,
    request: Request,
    next: Next,
) -> Response {
    match refusal(&endpoint.tools, &request) {
        Some((status, text)) => {
            tracing::warn!(target: "elicit", text, "refused a request");
            (status, text).into_response()
        }
        None => next.run(request).await,
    }
}

fn refusal(tools: &Tools, request: &Request) -> Option<(StatusCode, String)> {
    let http = &tools.catalog.protocol.http;
    let headers = request.headers();
    // HTTP/2 has the host in the URI.
    let host = match headers.get(header::HOST) {
        Some(host) => Authority::try_from(host.as_bytes()).ok(),
        None => request.uri().authority().cloned(),
    };
    let Some(host) = host else {
        let text = "The request has no valid `Host`.";
        return Some((StatusCode::BAD_REQUEST, text.to_owned()));
    };
    let text = if !http.allowed.has_host(&host) {
        let host = clipped(host.as_str());
        format!(
            "The host `{host}` is not allowed. The server's author can add it with `allow_host`."
        )
    } else if let Some(origin) = headers.get(header::ORIGIN)
        && !http.allowed.has_origin(origin)
        && !is_own_page(origin, request.method())
    {
        let origin = clipped(origin.to_str().unwrap_or_default());
        format!(
            "The origin `{origin}` is not allowed. The server's author can add it with `allow_origin`."
        )
    } else if http.access.refuses_as_proxied(headers) {
        PROXIED.to_owned()
    } else {
        return None;
    };
    Some((StatusCode::FORBIDDEN, text))
}

/// The layer that lets a page call the endpoint, if any origin is allowed. A browser sends no cookies along.
///
/// A loopback origin must be allowed too. Any script on any local page could otherwise call the
/// tools of a server that needs no token, and approve them.
pub(super) fn cors(tools: &Tools) -> Option<CorsLayer> {
    let allowed = &tools.catalog.protocol.http.allowed;
    if allowed.origins.is_empty() && !allowed.any_origin {
        return None;
    }
    let catalog = Arc::clone(&tools.catalog);
    let origins =
        AllowOrigin::predicate(move |origin, _| catalog.protocol.http.allowed.has_origin(origin));
    let cors = CorsLayer::new()
        .allow_origin(origins)
        .allow_methods([Method::GET, Method::POST, Method::DELETE])
        // The `Mcp-Param` headers have the tools' own names, and so may one that an author signs in by.
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([
            HeaderName::from_static(SESSION_ID),
            header::WWW_AUTHENTICATE,
            header::RETRY_AFTER,
        ])
        .max_age(PREFLIGHT_LIFETIME);
    Some(cors)
}

/// Whether the request may be from a local page that needs no CORS, such as one that this server has served.
fn is_own_page(origin: &HeaderValue, method: &Method) -> bool {
    method != Method::OPTIONS && Origin::sent(origin).is_some_and(|origin| origin.is_loopback())
}

fn is_loopback_name(host: &str) -> bool {
    LOOPBACK.iter().any(|name| name.eq_ignore_ascii_case(host))
}

fn is_local(authority: &Authority) -> bool {
    let host = authority.host();
    let address = host.trim_matches(['[', ']']).parse();
    is_loopback_name(host) || address.is_ok_and(is_loopback)
}

/// A host and perhaps a port, with no user and no wildcard.
fn is_plain(authority: &Authority) -> bool {
    let has_good_port = authority.port().is_some() || authority.as_str() == authority.host();
    has_good_port && !authority.host().is_empty() && !authority.as_str().contains(['*', '@'])
}
