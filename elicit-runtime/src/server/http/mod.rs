//! Serves over streamable HTTP, alone or as a route of an axum router.

mod endpoint;
mod session;

use std::fmt::Display;
use std::sync::{Arc, Mutex};

use axum::routing::MethodRouter;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::request::Parts;
use rmcp::model::ErrorData;
use tokio::net::{TcpListener, ToSocketAddrs};

use self::endpoint::Endpoint;
use super::handler::Context;
use super::{Server, Tools};
use crate::{Actor, Caller, Error};

type Authenticate = Box<dyn Fn(&Parts) -> Result<Actor, String> + Send + Sync>;

#[derive(Default)]
pub(super) struct Settings {
    authenticate: Option<Authenticate>,
    hosts: Vec<String>,
    origins: Vec<String>,
    /// In a mutex only so that the settings can be shared. It is taken out at start-up.
    shutdown: Mutex<Option<BoxFuture<'static, ()>>>,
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
        self.front.http.hosts.push(host.into());
        self
    }

    /// Accepts browsers from this `Origin`, as in `https://app.example.com:443`, beside loopback ones.
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        self.front.http.origins.push(origin.into());
        self
    }

    /// Shuts HTTP down when `signal` completes: calls in progress get 30 seconds to end, and then
    /// all sessions close. Without this, [`serve_http`](Self::serve_http) waits for Ctrl-C or SIGTERM.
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
        let signal = self
            .take_shutdown()
            .unwrap_or_else(|| terminated().boxed())
            .shared();
        let endpoint = self.endpoint()?;
        let listener = TcpListener::bind(address)
            .await
            .map_err(|error| Error::new(format_args!("cannot listen on that address: {error}")))?;
        let listener =
            axum::serve::ListenerExt::tap_io(listener, |stream| _ = stream.set_nodelay(true));

        let router = axum::Router::new().route("/mcp", Arc::clone(&endpoint).route());
        let serving = axum::serve(listener, router).with_graceful_shutdown(signal.clone());
        tokio::select! {
            result = serving => result.map_err(Error::new),
            // A client that keeps its connection open must not keep the process alive.
            () = endpoint.close_after(signal).then(|()| tokio::time::sleep(endpoint::LINGER)) => Ok(()),
        }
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

    fn take_shutdown(&mut self) -> Option<BoxFuture<'static, ()>> {
        self.front.http.shutdown.get_mut().ok()?.take()
    }

    fn endpoint(self) -> Result<Arc<Endpoint>, Error> {
        let problems = self.unkeyed().into_iter().collect();
        Ok(Arc::new(Endpoint::new(self.start(problems)?)))
    }
}

/// The actor that the endpoint has derived already, in a type that nobody else can insert.
#[derive(Clone)]
struct Authenticated(Option<Actor>);

impl Tools {
    /// The caller, and whether its transport can carry a live question.
    pub(super) fn identify(&self, context: &mut Context) -> Result<(Caller, bool), ErrorData> {
        let Some(mut parts) = context.extensions.remove::<Parts>() else {
            return Ok((self.caller.clone(), true));
        };
        let actor = match parts.extensions.remove() {
            Some(Authenticated(actor)) => actor,
            None => self
                .authenticate(&parts)
                .map_err(|text| ErrorData::invalid_request(text, None))?,
        };
        let has_session = parts.headers.contains_key(session::HEADER);
        Ok((
            Caller {
                actor,
                http: Some(Arc::new(parts)),
            },
            has_session,
        ))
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
