//! Serves over streamable HTTP, alone or as a route of an axum router.

mod allowed;
mod body;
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
use crate::server::protocol::live::ReturnChannel;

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
    ///
    /// ```
    /// use elicit_runtime::{Actor, Server};
    ///
    /// # fn account_of(_token: &[u8]) -> Option<String> { None }
    /// let server = Server::new("projects").actor(|request| {
    ///     let token = request.headers.get("authorization").ok_or("Send a token.")?;
    ///     account_of(token.as_bytes()).map(Actor::new).ok_or("The token is unknown.")
    /// });
    /// ```
    pub fn actor<E: Display>(
        mut self,
        actor: impl Fn(&Parts) -> Result<Actor, E> + Send + Sync + 'static,
    ) -> Self {
        self.protocol.http.authenticate = Some(Box::new(move |parts| {
            actor(parts).map_err(|error| error.to_string())
        }));
        self
    }

    /// Accepts requests for this `Host`, as in `mcp.example.com`, beside the loopback names.
    ///
    /// Any other gets status 403, which keeps a web page from reaching a local server by DNS
    /// rebinding. Any port matches, unless `host` names one.
    ///
    /// ```
    /// let server = elicit_runtime::Server::new("projects").allow_host("mcp.example.com");
    /// ```
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.protocol.http.allowed.host(host.into());
        self
    }

    /// Accepts browsers from this `Origin`, as in `https://app.example.com`, beside loopback ones.
    ///
    /// The port must match too, unless it is written as `:*`. Any other origin gets status 403.
    ///
    /// ```
    /// let server = elicit_runtime::Server::new("projects").allow_origin("https://app.example.com");
    /// ```
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        self.protocol.http.allowed.origin(origin.into());
        self
    }

    /// Shuts HTTP down when `signal` completes: new requests get status 503, live questions are
    /// withdrawn, running tools get 30 seconds to end, and then all sessions close.
    ///
    /// Without this, [`serve_http`](Self::serve_http) waits for Ctrl-C or SIGTERM.
    ///
    /// ```
    /// let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    /// let server = elicit_runtime::Server::new("projects").shutdown_on(async { _ = stopped.await });
    /// ```
    pub fn shutdown_on(mut self, signal: impl Future<Output = ()> + Send + 'static) -> Self {
        self.protocol.http.shutdown = Mutex::new(Some(signal.boxed()));
        self
    }

    /// Serves at the path `/mcp` of this address, until it is shut down.
    ///
    /// It speaks plain HTTP/1.1, so leave TLS to a proxy. All replicas need the same key.
    ///
    /// ```no_run
    /// # async fn serve() -> Result<(), Box<dyn std::error::Error>> {
    /// elicit_runtime::Server::new("projects")
    ///     .module(module_path!())
    ///     .key(std::env::var("SIGNING_KEY")?)
    ///     .serve_http("127.0.0.1:8080")
    ///     .await?;
    /// # Ok(())
    /// # }
    /// ```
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

    /// Serves as [`serve_http`](Self::serve_http) does, on a socket that is bound already.
    ///
    /// ```no_run
    /// # async fn serve(server: elicit_runtime::Server) -> Result<(), Box<dyn std::error::Error>> {
    /// let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    /// println!("http://{}/mcp", listener.local_addr()?);
    /// server.random_key().serve_listener(listener).await?;
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// Every start-up problem, and having no key.
    pub async fn serve_listener(mut self, listener: TcpListener) -> Result<(), Error> {
        let signal = self.take_shutdown();
        serve(self.endpoint()?, listener, signal).await
    }

    /// Gives the endpoint as a route, for `Router::route("/mcp", …)`. Call it on a tokio runtime.
    ///
    /// ```no_run
    /// use elicit_runtime::axum::{self, Router, routing::get};
    ///
    /// # async fn serve(server: elicit_runtime::Server) -> Result<(), Box<dyn std::error::Error>> {
    /// let app = Router::new()
    ///     .route("/health", get(async || "ok"))
    ///     .route("/mcp", server.random_key().into_route()?);
    /// axum::serve(tokio::net::TcpListener::bind("127.0.0.1:8080").await?, app).await?;
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// Every start-up problem, and having no key.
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
        self.protocol.http.shutdown.get_mut().ok()?.take()
    }

    fn endpoint(self) -> Result<Arc<Endpoint>, Error> {
        let mut problems = self.protocol.http.allowed.problems.clone();
        problems.extend(self.unkeyed());
        Ok(Arc::new(Endpoint::new(self.start(problems)?)))
    }
}

/// What the endpoint knows of a request, in a type that nobody else can insert.
#[derive(Clone)]
struct Admitted {
    actor: Option<Actor>,
    channel: ReturnChannel,
}

impl Caller {
    /// The URI, headers and extensions of the request, if it came over HTTP.
    pub fn http(&self) -> Option<&Parts> {
        self.remote.as_ref()?.downcast_ref()
    }
}

impl Tools {
    /// The caller of a request, and the channel on which it can be asked.
    pub(crate) fn identify(
        &self,
        context: &mut Context,
    ) -> Result<(Caller, ReturnChannel), ErrorData> {
        let Some(mut parts) = context.extensions.remove::<Parts>() else {
            return Ok((self.caller.clone(), ReturnChannel::default()));
        };
        let (actor, mut channel) = match parts.extensions.remove() {
            Some(Admitted { actor, channel }) => (actor, channel),
            // The tools are merged into a router that is served by rmcp alone.
            None => {
                let actor = self
                    .authenticate(&parts)
                    .map_err(|text| ErrorData::invalid_request(text, None))?;
                (actor, ReturnChannel::default())
            }
        };
        channel.sessionless = !parts.headers.contains_key(session::HEADER);
        let remote = Some(Arc::new(parts) as _);
        Ok((Caller { actor, remote }, channel))
    }

    fn authenticate(&self, parts: &Parts) -> Result<Option<Actor>, String> {
        self.catalog
            .protocol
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
