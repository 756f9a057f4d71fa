//! Keeps a server that has no sign-in on its own machine, unless its author lets everyone in.

use std::net::IpAddr;

use http::HeaderMap;
use tokio::net::TcpListener;

use super::access::Access;
use crate::server::builder::Server;

/// The headers by which a proxy or a tunnel says that it passes on another's request.
const PROXY_HEADERS: [&str; 4] = [
    "forwarded",
    "x-forwarded-for",
    "x-forwarded-host",
    "x-real-ip",
];

pub(super) const PROXIED: &str = "This request came through a proxy, and the server has no sign-in. \
    Its author must set that up, or call `.allow_anonymous()`.";

impl Server {
    /// Serves HTTP without sign-in beyond this machine, so **anyone who reaches the server can call its tools**,
    /// and answer their approvals.
    ///
    /// Without this or sign-in, a server does not start on an address or for a host that is not
    /// loopback, nor in your own router, whose address it cannot see. It also refuses what a proxy
    /// says it has forwarded. Call this for a public server, or if something in front of it checks
    /// each request. It does not turn sign-in off.
    ///
    /// ```
    /// let server = elicit_runtime::Server::new("weather").allow_host("mcp.example.com").allow_anonymous();
    /// ```
    pub fn allow_anonymous(mut self) -> Self {
        self.protocol.http.access.allows_anonymous = true;
        self
    }

    /// Makes it a start-up error if others could reach a server that is meant for this machine.
    /// In an author's router there is no `listener` to look at.
    pub(super) fn check_reach(&mut self, listener: Option<&TcpListener>) {
        let http = &self.protocol.http;
        if !http.access.is_local_only() {
            return;
        }
        let reach = match listener.map(TcpListener::local_addr) {
            None => "`into_router` and `into_route` cannot see the address that they are served on"
                .to_owned(),
            Some(Err(error)) => format!("the listener's address is unknown ({error})"),
            Some(Ok(address)) if !is_loopback(address.ip()) => {
                format!("{address} is not a loopback address")
            }
            Some(Ok(_)) => match http.allowed.public_host() {
                Some(host) => format!("`allow_host({host:?})` admits requests from other machines"),
                None => return,
            },
        };
        self.problems.push(format!(
            "{reach}, and without sign-in anyone who reaches the server can call its tools: call \
             `.actor(…)`, `.authenticate(…)` or `.oauth(…)`, or `.allow_anonymous()` if that is meant"
        ));
    }
}

impl Access {
    /// A proxy can make a loopback address public, and may rewrite the `Host` that would show it.
    pub(super) fn refuses_as_proxied(&self, headers: &HeaderMap) -> bool {
        self.is_local_only() && PROXY_HEADERS.iter().any(|name| headers.contains_key(*name))
    }

    fn is_local_only(&self) -> bool {
        self.set_by.is_none() && !self.allows_anonymous
    }
}

pub(super) fn is_loopback(address: IpAddr) -> bool {
    address.to_canonical().is_loopback()
}
