//! Serves over streamable HTTP, alone or as a route of an axum router.

pub(crate) mod access;
mod anonymous;
mod body;
pub(crate) mod challenge;
pub(crate) mod denial;
mod endpoint;
mod listener;
mod origin;
pub(crate) mod params;
mod post;
mod repoll;
mod response;
mod routes;
mod rules;
mod session;
mod sessionless;

use std::sync::Arc;

use axum::Router;
use axum::routing::MethodRouter;
use http::request::Parts;
use tokio::net::{TcpListener, ToSocketAddrs};
use tokio::sync::watch;

use self::access::Access;
use self::endpoint::Endpoint;
use self::origin::Allowed;
use crate::call::caller::Caller;
use crate::error::Error;
use crate::server::builder::Server;

#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) access: Access,
    allowed: Allowed,
    routes: Vec<Router>,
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
        self.protocol.http.allowed.add_host(host.into());
        self
    }

    /// Lets a page on this `Origin` call the server, as in `https://app.example.com`. It gets CORS headers.
    ///
    /// The port must match too, unless it is written as `:*`. Any other origin gets status 403,
    /// except that a loopback one is served without CORS. `"*"` allows every origin, and needs sign-in.
    ///
    /// ```
    /// let server = elicit_runtime::Server::new("projects").allow_origin("https://app.example.com");
    /// ```
    pub fn allow_origin(mut self, origin: impl Into<String>) -> Self {
        self.protocol.http.allowed.add_origin(origin.into());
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
        let serving = listener::serve(listener, endpoint.all_routes()?, &endpoint);
        endpoint.shutdown.supervise(signal, serving).await
    }

    /// Gives the endpoint as a route, for `Router::route("/mcp", …)`. Call it on a tokio runtime.
    ///
    /// A route cannot see its address, so it needs sign-in, or [`allow_anonymous`](Self::allow_anonymous).
    /// It does not serve the metadata by which clients find where to sign in. With OAuth, serve that yourself
    /// or use [`into_router`](Self::into_router). The connections and their time-outs are yours too.
    /// To leave all that to the server, give it your [`routes`](Self::routes) instead.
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
    pub fn into_route<S: Clone + Send + Sync + 'static>(
        mut self,
    ) -> Result<MethodRouter<S>, Error> {
        if !self.protocol.http.routes.is_empty() {
            let problem = "`into_route` gives the endpoint alone, and `routes` would be lost: use `into_router`";
            self.problems.push(problem.to_owned());
        }
        if self.protocol.carriers.hosted.is_some() {
            let problem = "`into_route` gives the endpoint alone, and the hosted pages would be lost: use `into_router`";
            self.problems.push(problem.to_owned());
        }
        Ok(self.mounted()?.route())
    }

    /// Gives every route that [`serve_http`](Self::serve_http) has, to merge into your own: `/mcp`,
    /// the metadata for signing in, and any [`routes`](Self::routes). All else is as for [`into_route`](Self::into_route).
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
        self.mounted()?.all_routes()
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
                _ = endpoint.shutdown.supervise(signal, endpoint.close()).await;
                endpoint.stopped().send_replace(true);
            });
        }
        Ok(endpoint)
    }

    fn endpoint(mut self) -> Result<Arc<Endpoint>, Error> {
        self.problems
            .append(&mut self.protocol.http.allowed.problems);
        let http = &self.protocol.http;
        if http.allowed.any_origin && http.access.set_by.is_none() {
            let problem = "`allow_origin(\"*\")` lets any web page call the tools through a visitor's \
                browser, so it needs sign-in: call `.actor(…)`, `.authenticate(…)` or `.oauth(…)`, or name the origins";
            self.problems.push(problem.to_owned());
        }
        self.require_key();
        Ok(Arc::new(Endpoint::new(self.build()?)))
    }
}

impl Caller {
    /// The URI, headers and extensions of the request, if it came over HTTP.
    pub fn http(&self) -> Option<&Parts> {
        self.remote.as_ref()?.downcast_ref()
    }
}
