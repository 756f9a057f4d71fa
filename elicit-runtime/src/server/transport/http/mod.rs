//! Serves over streamable HTTP, alone or as a route of an axum router.

pub(crate) mod access;
mod allowed;
mod anonymous;
mod body;
pub(crate) mod denial;
mod endpoint;
mod listener;
pub(crate) mod params;
mod session_id;
mod sessions;

use std::sync::Arc;

use axum::Router;
use axum::routing::MethodRouter;
use http::request::Parts;
use rmcp::model::{ErrorData, Extensions};
use tokio::net::{TcpListener, ToSocketAddrs};
use tokio::sync::watch;

use self::access::Access;
use self::allowed::Allowed;
use self::endpoint::Endpoint;
use crate::call::caller::{Actor, Caller};
use crate::error::Error;
use crate::server::builder::Server;
use crate::server::catalog::Tools;
use crate::server::protocol::handler::Context;
use crate::server::protocol::live::ReturnChannel;

#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) access: Access,
    allowed: Allowed,
    /// Set when the shutdown has no more calls to wait for.
    stopped: watch::Sender<bool>,
}

impl Server {
    /// Accepts requests for this `Host`, as in `mcp.example.com`, beside the loopback names.
    ///
    /// Any other gets status 403, which keeps a web page from reaching a local server by DNS
    /// rebinding. Any port matches, unless `host` names one. A host that is not this machine needs
    /// sign-in, or [`allow_anonymous`](Self::allow_anonymous).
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

    /// Gives a future that completes when the server has shut down and its last call has ended.
    ///
    /// A program that serves [`into_route`](Self::into_route) awaits it before it exits. axum waits
    /// only for connections, and a tool may still be running for a client that has left. The
    /// shutdown begins on Ctrl-C or SIGTERM, or on the signal given to [`shutdown_on`](Self::shutdown_on).
    pub fn stopped(&self) -> impl Future<Output = ()> + Send + use<> {
        let mut stopped = self.protocol.http.stopped.subscribe();
        async move { _ = stopped.wait_for(|&stopped| stopped).await }
    }

    /// Serves at the path `/mcp` of this address, until it is shut down.
    ///
    /// It speaks plain HTTP/1.1, so leave TLS to a proxy. All replicas need the same key, and
    /// the same [`store`](Self::store). An address that is not loopback needs sign-in, or
    /// [`allow_anonymous`](Self::allow_anonymous).
    ///
    /// ```no_run
    /// # async fn serve(pool: impl elicit_runtime::Store) -> Result<(), Box<dyn std::error::Error>> {
    /// elicit_runtime::Server::new("projects")
    ///     .module(module_path!())
    ///     .key(std::env::var("SIGNING_KEY")?)
    ///     .store(pool)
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
        match listener::bind(address).await {
            Ok(listener) => self.serve_listener(listener).await,
            Err(error) => {
                // It is reported together with the server's other problems.
                self.problems.push(error.to_string());
                self.endpoint().map(drop)
            }
        }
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
        self.check_reach(Some(&listener));
        let signal = self.take_signal();
        let endpoint = self.endpoint()?;
        let serving = listener::serve(listener, endpoint.router(), &endpoint);
        endpoint.shutdown.supervise(signal, serving).await
    }

    /// Gives the endpoint as a route, for `Router::route("/mcp", …)`. Call it on a tokio runtime.
    ///
    /// A route cannot see its address, so it needs sign-in, or [`allow_anonymous`](Self::allow_anonymous).
    /// It does not serve the metadata by which clients find where to sign in. With OAuth, serve that yourself
    /// or use [`into_router`](Self::into_router).
    ///
    /// ```no_run
    /// use elicit_runtime::axum::{self, Router, routing::get, serve::ListenerExt};
    ///
    /// # async fn serve(server: elicit_runtime::Server) -> Result<(), Box<dyn std::error::Error>> {
    /// let stopped = server.stopped();
    /// let app = Router::new()
    ///     .route("/health", get(async || "ok"))
    ///     .route("/mcp", server.random_key().allow_anonymous().into_route()?);
    /// let listener = tokio::net::TcpListener::bind("127.0.0.1:8080").await?;
    /// let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    /// axum::serve(listener, app).with_graceful_shutdown(stopped).await?;
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// Every start-up problem, and having no key.
    pub fn into_route<S: Clone + Send + Sync + 'static>(self) -> Result<MethodRouter<S>, Error> {
        Ok(self.mounted()?.route())
    }

    /// Gives every route that [`serve_http`](Self::serve_http) has, to merge into your own: `/mcp`,
    /// and the metadata for signing in. All else is as for [`into_route`](Self::into_route).
    ///
    /// ```
    /// use elicit_runtime::axum::routing::get;
    ///
    /// # fn app(server: elicit_runtime::Server) -> Result<(), elicit_runtime::Error> {
    /// let mcp = server.random_key().allow_anonymous().into_router()?;
    /// let app = mcp.route("/health", get(async || "ok"));
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// Every start-up problem, and having no key.
    pub fn into_router(self) -> Result<Router, Error> {
        Ok(self.mounted()?.router())
    }

    /// The endpoint, for a program that has its own listener.
    fn mounted(mut self) -> Result<Arc<Endpoint>, Error> {
        self.check_reach(None);
        let signal = self.take_signal();
        let endpoint = self.endpoint()?;
        // A program that neither starts nor awaits the shutdown keeps its signals as they are.
        if signal.is_some() || !endpoint.stopped().is_closed() {
            let runtime = tokio::runtime::Handle::try_current().map_err(Error::new)?;
            let endpoint = Arc::clone(&endpoint);
            runtime.spawn(async move {
                let closing = async {
                    endpoint.close().await;
                    Ok(())
                };
                _ = endpoint.shutdown.supervise(signal, closing).await;
                endpoint.stopped().send_replace(true);
            });
        }
        Ok(endpoint)
    }

    fn endpoint(mut self) -> Result<Arc<Endpoint>, Error> {
        self.problems
            .append(&mut self.protocol.http.allowed.problems);
        self.require_key();
        Ok(Arc::new(Endpoint::new(self.build()?)))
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
    /// Whether the sender of a notification is signed in. On an author's transport nothing has checked that yet.
    pub(crate) async fn admits_notification(&self, extensions: &Extensions) -> bool {
        match extensions.get::<Parts>() {
            Some(parts) if parts.extensions.get::<Admitted>().is_none() => {
                self.authenticate(&mut parts.clone()).await.is_ok()
            }
            _ => true,
        }
    }

    /// The caller and the channel of a request that came over HTTP.
    pub(crate) async fn identify_http(
        &self,
        context: &mut Context,
    ) -> Result<Option<(Caller, ReturnChannel)>, ErrorData> {
        let Some(mut parts) = context.extensions.remove::<Parts>() else {
            return Ok(None);
        };
        let (actor, channel) = match parts.extensions.remove() {
            Some(Admitted { actor, channel }) => (actor, channel),
            // The author serves the tools with rmcp's own HTTP service.
            None => {
                let actor = self.authenticate(&mut parts).await;
                let actor =
                    actor.map_err(|denial| ErrorData::invalid_request(denial.text, None))?;
                let sessionless = !parts.headers.contains_key(session_id::HEADER);
                (
                    actor,
                    ReturnChannel {
                        sessionless,
                        ..ReturnChannel::default()
                    },
                )
            }
        };
        let mut caller = self.caller.clone();
        caller.actor = actor.or(caller.actor);
        caller.remote = Some(Arc::new(parts));
        Ok(Some((caller, channel)))
    }
}
