//! Makes the server an OAuth resource server: it checks access tokens, and never issues one.

mod claims;
mod issuer;
mod jwt;
mod keys;
mod metadata;
mod url;

use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::routing::MethodRouter;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::StatusCode;
use http::header::AUTHORIZATION;
use http::request::Parts;

pub use self::claims::Claims;
use self::keys::KeyCache;
use self::url::Url;
use crate::call::caller::Actor;
use crate::server::builder::Server;
use crate::server::catalog::Tools;
use crate::server::transport::http::access::{Authenticated, Authenticator, Denial};

/// How long a request waits for the issuer's keys, or for `verify`.
const ISSUER_WAIT: Duration = Duration::from_secs(5);

type Lookup = BoxFuture<'static, Result<Option<Claims>, String>>;
type Verify = Box<dyn Fn(String) -> Lookup + Send + Sync>;
type ApiKeys = Box<dyn Fn(&str) -> Option<Actor> + Send + Sync>;

/// Whose access tokens a server accepts, for [`Server::oauth`].
///
/// A token is a JWT under one of the keys that the issuer's metadata names, unless
/// [`verify`](Self::verify) looks it up. It must come from the issuer, be meant for this server,
/// be unexpired, and have a subject.
///
/// ```no_run
/// use elicit_runtime::{Claims, OAuth, Server, elicit};
///
/// /// Delete a project.
/// #[elicit(tool, confirm = "Delete {name}?")]
/// fn delete(name: String, #[elicit(context)] claims: &Claims) -> String {
///     format!("{} deleted {name}", claims.subject())
/// }
///
/// # async fn serve() -> Result<(), Box<dyn std::error::Error>> {
/// Server::new("projects")
///     .module(module_path!())
///     .key(std::env::var("SIGNING_KEY")?)
///     .oauth(OAuth::new("https://auth.example.com", "https://mcp.example.com/mcp"))
///     .serve_http("127.0.0.1:8080")
///     .await?;
/// # Ok(())
/// # }
/// ```
#[must_use = "it does nothing until it is given to `Server::oauth`"]
pub struct OAuth {
    issuer: String,
    resource: String,
    audiences: Vec<String>,
    initial_scopes: Vec<String>,
    verify: Option<Verify>,
    api_keys: Option<ApiKeys>,
}

impl OAuth {
    /// Accepts the tokens that `issuer` gives out for `resource`, the URL at which clients reach
    /// this server. Both are https, or on loopback. Write the issuer exactly as its `iss` claim has it.
    pub fn new(issuer: impl Into<String>, resource: impl Into<String>) -> Self {
        let resource = resource.into();
        Self {
            issuer: issuer.into(),
            audiences: vec![resource.clone()],
            resource,
            initial_scopes: Vec::new(),
            verify: None,
            api_keys: None,
        }
    }

    /// Accepts this `aud` as well, for an issuer that knows the server by another name than its URL.
    pub fn audience(mut self, audience: impl Into<String>) -> Self {
        self.audiences.push(audience.into());
        self
    }

    /// Has clients ask for these scopes when they sign in, and for others when a call needs them.
    /// Without this, they ask at once for every scope that the server declares.
    pub fn initial_scopes(mut self, scopes: impl IntoIterator<Item: Into<String>>) -> Self {
        self.initial_scopes = scopes.into_iter().map(Into::into).collect();
        self
    }

    /// Looks each token up, in place of reading it as a JWT. Its [`Claims`] are checked as a JWT's are.
    ///
    /// `None` is an unknown token, and gets status 401. An error, or five seconds without an
    /// answer, means that nobody can tell, and gets status 503.
    ///
    /// ```
    /// use std::time::SystemTime;
    /// use elicit_runtime::{Claims, OAuth};
    ///
    /// # struct Grant { user: String, audience: String, expires: SystemTime, scopes: Vec<String> }
    /// # async fn find_grant(_: &str) -> std::io::Result<Option<Grant>> { Ok(None) }
    /// let oauth = OAuth::new("https://auth.example.com", "https://mcp.example.com/mcp").verify(async |token| {
    ///     let claims = |grant: Grant| Claims::new(grant.user, grant.audience, grant.expires, grant.scopes);
    ///     find_grant(&token).await.map(|grant| grant.map(claims))
    /// });
    /// ```
    pub fn verify<F, E>(mut self, verify: impl Fn(String) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Option<Claims>, E>> + Send + 'static,
        E: Display,
    {
        self.verify = Some(Box::new(move |token| {
            let found = verify(token);
            async { found.await.map_err(|error| error.to_string()) }.boxed()
        }));
        self
    }

    /// Also lets in the bearer tokens that `find` knows, such as a script's. They have no [`Claims`].
    pub fn api_keys(
        mut self,
        find: impl Fn(&str) -> Option<Actor> + Send + Sync + 'static,
    ) -> Self {
        self.api_keys = Some(Box::new(find));
        self
    }

    fn checked(self) -> Result<ResourceServer, String> {
        let issuer = Url::identifier(&self.issuer).map_err(|why| format!("the issuer {why}"))?;
        let resource =
            Url::identifier(&self.resource).map_err(|why| format!("the resource {why}"))?;
        let is_scope = |scope: &str| {
            scope
                .chars()
                .all(|c| c.is_ascii_graphic() && !"\"\\".contains(c))
        };
        if let Some(scope) = self.initial_scopes.iter().find(|scope| !is_scope(scope)) {
            return Err(format!(
                "the scope {scope:?} must be one word of printable ASCII, without quotes"
            ));
        }
        Ok(ResourceServer {
            keys: Arc::new(KeyCache::new(issuer)),
            resource,
            settings: self,
        })
    }
}

impl fmt::Debug for OAuth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OAuth")
            .field("issuer", &self.issuer)
            .field("resource", &self.resource)
            .finish_non_exhaustive()
    }
}

impl Server {
    /// Lets in only the HTTP requests with an access token, and tells clients where to get one.
    ///
    /// The actor is the token's `sub`, in the scope of its `iss`, and its [`Claims`] are context.
    /// The resource's host becomes an allowed one. This takes the place of [`actor`](Self::actor).
    pub fn oauth(mut self, oauth: OAuth) -> Self {
        let server = match oauth.checked() {
            Ok(resource_server) => {
                let host = resource_server.resource.host().to_owned();
                self.protocol.http.access.set(resource_server);
                self.allow_host(host)
            }
            Err(problem) => {
                self.protocol
                    .http
                    .access
                    .problems
                    .push(format!("`oauth`: {problem}"));
                self
            }
        };
        server.context_from(|caller| {
            let claims = caller.claims().cloned();
            Ok(claims.ok_or("This needs a caller who has signed in by OAuth. Nothing was run.")?)
        })
    }
}

/// The settings, once they have been checked.
struct ResourceServer {
    settings: OAuth,
    resource: Url,
    keys: Arc<KeyCache>,
}

impl ResourceServer {
    async fn claims(&self, token: &str) -> Result<Claims, Denial> {
        let Some(verify) = &self.settings.verify else {
            return jwt::verify(token, &self.keys).await;
        };
        let found = tokio::time::timeout(ISSUER_WAIT, verify(token.to_owned())).await;
        match found.unwrap_or_else(|_| Err("it took too long".to_owned())) {
            Ok(claims) => claims.ok_or_else(|| invalid("is unknown")),
            Err(cause) => {
                // An HTTP client's error may quote its request.
                let cause = cause.replace(token, "[token]");
                tracing::warn!(target: "elicit", cause, "`verify` failed");
                Err(unavailable("the look-up failed"))
            }
        }
    }
}

impl Authenticator for ResourceServer {
    fn authenticate<'a>(&'a self, request: &'a mut Parts) -> Authenticated<'a> {
        Box::pin(async move {
            let missing = || Denial::unauthorized("Sign in, and send the access token.");
            let token = bearer_token(request).ok_or_else(missing)?;
            let settings = &self.settings;
            if let Some(actor) = settings.api_keys.as_ref().and_then(|find| find(token)) {
                return Ok(actor);
            }
            let claims = self.claims(token).await?;
            let actor = claims.actor(&settings.issuer, &settings.audiences)?;
            request.extensions.insert(claims::Verified(claims));
            Ok(actor)
        })
    }

    fn sign_in(&self) -> Option<(String, &[String])> {
        Some((metadata::url(&self.resource), &self.settings.initial_scopes))
    }

    fn routes(&self, tools: &Tools, endpoint: MethodRouter) -> Router {
        metadata::routes(&self.settings, &self.resource, tools, endpoint)
    }
}

/// Tells the client to sign in again.
fn invalid(flaw: &str) -> Denial {
    Denial {
        error: Some("invalid_token"),
        ..Denial::unauthorized(format_args!("The access token {flaw}."))
    }
}

/// Tells the client to keep its token, and try later.
fn unavailable(cause: &str) -> Denial {
    Denial {
        status: StatusCode::SERVICE_UNAVAILABLE,
        error: None,
        text: format!("The access token cannot be checked now: {cause}."),
    }
}

fn bearer_token(request: &mut Parts) -> Option<&str> {
    let header = request.headers.get_mut(AUTHORIZATION)?;
    // Whoever prints the request from here on prints no token.
    header.set_sensitive(true);
    let (scheme, token) = header.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
