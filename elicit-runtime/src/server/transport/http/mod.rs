//! Serves over streamable HTTP, alone or as a route of an axum router.

mod allowed;
mod endpoint;
mod session;

use std::fmt::Display;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::routing::MethodRouter;
use axum::serve::ListenerExt;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join};
use http::request::Parts;
use rmcp::model::ErrorData;
use tokio::net::{TcpListener, ToSocketAddrs};

use self::allowed::Allowed;
use self::endpoint::Endpoint;
use crate::call::caller::{Actor, Caller};
use crate::error::Error;
use crate::server::builder::Server;
use crate::server::catalog::Tools;
use crate::server::protocol::handler::Context;
use crate::server::protocol::live::Line;

/// How long connections may take to close, once the last call has ended.
const LINGER: Duration = Duration::from_secs(2);

type Signal = BoxFuture<'static, ()>;
type Authenticate = Box<dyn Fn(&Parts) -> Result<Actor, String> + Send + Sync>;

#[derive(Default)]
pub(crate) struct Settings {
    authenticate: Option<Authenticate>,
    allowed: Allowed,
    /// In a mutex only so that the settings can be shared. It is taken out at start-up.
    shutdown: Mutex<Option<Signal>>,
}

impl Server {
    /// Derives the actor of each HTTP request. An error refuses the request with status 401.
    ///
    /// For authentication that must await, do it in axum middleware, and read what that put in
    /// [`Parts::extensions`] here.
    pub fn actor<E: Display>(
        mut self,
        actor: impl Fn(&Parts) -> Result<Actor, E> + Send + Sync + 'static,
    ) -> Self {
        self.front.http.authenticate = Some(Box::new(move |parts| {
            actor(parts).map_err(|error| error.to_string())
        }));
        self
    }

    /// Accepts requests for this `Host`, as in `mcp.example.com`, beside the loopback names.
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.front.http.allowed.host(host.into());
        self
    }

    /// Accepts browsers from this `Origin`, as in `https://app.example.com`, beside loopback ones.
    ///
    /// The port must match too, unless it is written as `:*`.
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        self.front.http.allowed.origin(origin.into());
        self
    }

    /// Shuts HTTP down when `signal` completes: new requests get status 503, live questions are
    /// withdrawn, running tools get 30 seconds to end, and then all sessions close.
    ///
    /// Without this, [`serve_http`](Self::serve_http) waits for Ctrl-C or SIGTERM.
    pub fn shutdown_on(mut self, signal: impl Future<Output = ()> + Send + 'static) -> Self {
        self.front.http.shutdown = Mutex::new(Some(signal.boxed()));
        self
    }

    /// Serves at the path `/mcp` of this address, until it is shut down.
    ///
    /// # Errors
    ///
    /// Every start-up problem, having neither a [`key`](Self::key) nor a
    /// [`random_key`](Self::random_key), and an address that cannot be bound.
    pub async fn serve_http(mut self, address: impl ToSocketAddrs) -> Result<(), Error> {
        let signal = self.take_shutdown();
        let endpoint = self.endpoint()?;
        serve(endpoint, bind(address).await?, signal).await
    }

    /// The same as [`serve_http`](Self::serve_http), on a socket that is bound already.
    ///
    /// # Errors
    ///
    /// The same, less the address.
    pub async fn serve_listener(mut self, listener: TcpListener) -> Result<(), Error> {
        let signal = self.take_shutdown();
        serve(self.endpoint()?, listener, signal).await
    }

    /// Gives the endpoint as a route, for `Router::route("/mcp", …)`. Call it on a tokio runtime.
    ///
    /// # Errors
    ///
    /// The same as [`serve_http`](Self::serve_http), less the address.
    pub fn into_route<S: Clone + Send + Sync + 'static>(
        mut self,
    ) -> Result<MethodRouter<S>, Error> {
        let signal = self.take_shutdown();
        let endpoint = self.endpoint()?;
        if let Some(signal) = signal {
            let runtime = tokio::runtime::Handle::try_current().map_err(Error::new)?;
            runtime.spawn(Arc::clone(&endpoint).close_after(signal));
        }
        Ok(endpoint.route())
    }

    fn take_shutdown(&mut self) -> Option<Signal> {
        self.front.http.shutdown.get_mut().ok()?.take()
    }

    fn endpoint(self) -> Result<Arc<Endpoint>, Error> {
        let mut problems = self.front.http.allowed.problems.clone();
        problems.extend(self.unkeyed());
        Ok(Arc::new(Endpoint::new(self.start(problems)?)))
    }
}

/// What the endpoint knows of a request, in a type that nobody else can insert.
#[derive(Clone)]
struct Admitted {
    actor: Option<Actor>,
    line: Line,
}

impl Tools {
    /// The caller, and the way back to it.
    pub(crate) fn identify(&self, context: &mut Context) -> Result<(Caller, Line), ErrorData> {
        let Some(mut parts) = context.extensions.remove::<Parts>() else {
            return Ok((self.caller.clone(), Line::default()));
        };
        let (actor, mut line) = match parts.extensions.remove() {
            Some(Admitted { actor, line }) => (actor, line),
            // The tools are merged into a router that is served by rmcp alone.
            None => {
                let actor = self
                    .authenticate(&parts)
                    .map_err(|text| ErrorData::invalid_request(text, None))?;
                (actor, Line::default())
            }
        };
        line.sessionless = !parts.headers.contains_key(session::HEADER);
        let http = Some(Arc::new(parts));
        Ok((Caller { actor, http }, line))
    }

    fn authenticate(&self, parts: &Parts) -> Result<Option<Actor>, String> {
        self.catalog
            .front
            .http
            .authenticate
            .as_ref()
            .map(|authenticate| authenticate(parts))
            .transpose()
    }
}

async fn bind(address: impl ToSocketAddrs) -> Result<TcpListener, Error> {
    let addresses: Vec<_> = tokio::net::lookup_host(address)
        .await
        .map_err(|error| {
            Error::new(format_args!(
                "the address to listen on must be a host and a port, as in 127.0.0.1:8080: {error}"
            ))
        })?
        .collect();
    TcpListener::bind(&addresses[..]).await.map_err(|error| {
        let addresses: Vec<_> = addresses.iter().map(ToString::to_string).collect();
        Error::new(format_args!(
            "cannot listen on {}: {error}",
            addresses.join(" or ")
        ))
    })
}

async fn serve(
    endpoint: Arc<Endpoint>,
    listener: TcpListener,
    signal: Option<Signal>,
) -> Result<(), Error> {
    let signal = signal.unwrap_or_else(|| terminated().boxed()).shared();
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    let router = axum::Router::new().route("/mcp", Arc::clone(&endpoint).route());
    let serving = axum::serve(listener, router).with_graceful_shutdown(signal.clone());
    let closed = endpoint.close_after(signal).shared();
    tokio::select! {
        // A tool may still be running for a client that has left.
        (result, ()) = join(serving.into_future(), closed.clone()) => result.map_err(Error::new),
        // A client that keeps its connection open must not keep the process alive.
        () = closed.then(|()| tokio::time::sleep(LINGER)) => Ok(()),
    }
}

async fn terminated() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        return tokio::select! {
            _ = terminate.recv() => {}
            Ok(()) = tokio::signal::ctrl_c() => {}
        };
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
