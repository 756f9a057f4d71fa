//! Makes the server an OAuth resource server: it checks access tokens, and never issues one.

mod claims;
mod issuer;
mod jwt;
mod keys;
mod metadata;
mod purpose;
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
use crate::server::transport::http::access::{Authenticated, Authenticator};
use crate::server::transport::http::denial::Denial;

/// How long a request waits for the issuer's keys, or for `verify`.
const ISSUER_WAIT: Duration = Duration::from_secs(5);

type Lookup = BoxFuture<'static, Result<Option<Claims>, String>>;
type Verify = Box<dyn Fn(String) -> Lookup + Send + Sync>;
type ApiKeys = Box<dyn Fn(&str) -> Option<Actor> + Send + Sync>;

/// The settings for [`Server::oauth`], which say whose access tokens a server accepts.
///
/// A token must be a JWT, signed with one of the keys that the issuer publishes, unless you look
/// tokens up yourself with [`verify`](Self::verify). It must come from the issuer, be meant for
/// this server, be unexpired, and have a subject. An ID, logout or refresh token is refused, and so
/// is one that is bound to a key.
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
///     .random_key()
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
    /// What the setters have found wrong, to report at start-up.
    problems: Vec<String>,
}

impl OAuth {
    /// Accepts the tokens that `issuer` gives out for `resource`, the URL at which clients reach
    /// this server. Both must be https URLs, or http ones on loopback.
    /// Write the issuer exactly as its `iss` claim has it.
    pub fn new(issuer: impl Into<String>, resource: impl Into<String>) -> Self {
        let resource = resource.into();
        Self {
            issuer: issuer.into(),
            audiences: vec![resource.clone()],
            resource,
            initial_scopes: Vec::new(),
            verify: None,
            api_keys: None,
            problems: Vec::new(),
        }
    }

    /// Accepts this `aud` as well, for an issuer that knows the server by another name than its URL.
    pub fn audience(mut self, audience: impl Into<String>) -> Self {
        self.audiences.push(audience.into());
        self
    }

    /// Tells clients to ask for only these scopes at sign-in. They ask for more when a call needs it.
    /// Without this, they ask at once for every scope that the server declares.
    pub fn initial_scopes(mut self, scopes: impl IntoIterator<Item: Into<String>>) -> Self {
        self.initial_scopes
            .extend(scopes.into_iter().map(Into::into));
        self
    }

    /// Looks each token up, in place of reading it as a JWT. Its [`Claims`] are checked as a JWT's are.
    ///
    /// Return `None` for an unknown token, and the request gets status 401. After an error, or five
    /// seconds without an answer, it gets status 503. The error goes to `tracing` and to
    /// [`Server::on_event`], and never to the client.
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
        if self.verify.is_some() {
            self.called_twice("verify");
        }
        self.verify = Some(Box::new(move |token| {
            let found = verify(token);
            async { found.await.map_err(|error| format!("{error:#}")) }.boxed()
        }));
        self
    }

    /// Also lets in the bearer tokens that `find` knows, such as a script's. They have no [`Claims`].
    pub fn api_keys(
        mut self,
        find: impl Fn(&str) -> Option<Actor> + Send + Sync + 'static,
    ) -> Self {
        if self.api_keys.is_some() {
            self.called_twice("api_keys");
        }
        self.api_keys = Some(Box::new(find));
        self
    }

    fn called_twice(&mut self, setter: &str) {
        self.problems.push(format!(
            "`OAuth::{setter}` is called twice, and the second call would undo the first: do both look-ups in one callback"
        ));
    }

    /// Checks the URLs and the scopes.
    fn checked(self) -> Result<ResourceServer, String> {
        let issuer = Url::identifier(&self.issuer).map_err(|why| format!("the issuer {why}"))?;
        let resource =
            Url::identifier(&self.resource).map_err(|why| format!("the resource {why}"))?;
        let is_allowed = |c: char| c.is_ascii_graphic() && c != '"' && c != '\\';
        for scope in &self.initial_scopes {
            if !scope.chars().all(is_allowed) {
                return Err(format!(
                    "the scope {scope:?} must be one word of printable ASCII, without quotes"
                ));
            }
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
    /// The actor's id is the token's `sub`, and its [scope](Actor::in_scope) is the issuer. A tool
    /// can take the [`Claims`] as a context. The resource's host and origin are allowed.
    /// Use this in place of [`actor`](Self::actor).
    pub fn oauth(mut self, mut oauth: OAuth) -> Self {
        if !self.choose_sign_in("oauth") {
            return self;
        }
        self.problems.append(&mut oauth.problems);
        match oauth.checked() {
            Ok(resource_server) => {
                let resource = &resource_server.resource;
                self = self
                    .allow_host(resource.host())
                    .allow_origin(resource.at(""));
                self.protocol.http.access.authenticator = Some(Box::new(resource_server));
            }
            Err(problem) => self.problems.push(format!("`oauth`: {problem}")),
        }
        self.context_from(|caller| match caller.claims() {
            Some(claims) => Ok(claims.clone()),
            None => Err(
                "This needs a caller who has signed in by OAuth. This request ran nothing.".into(),
            ),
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
            Ok(Some(claims)) => {
                purpose::check_claims(&claims)?;
                Ok(claims)
            }
            Ok(None) => Err(invalid("is unknown")),
            Err(cause) => Err(unavailable(format!("`verify` failed: {cause}"))),
        }
    }
}

impl Authenticator for ResourceServer {
    fn authenticate<'a>(&'a self, request: &'a mut Parts) -> Authenticated<'a> {
        Box::pin(async move {
            let Some(token) = bearer_token(request) else {
                return Err(Denial::unauthorized("Sign in, and send the access token."));
            };
            let settings = &self.settings;
            if let Some(find) = &settings.api_keys
                && let Some(actor) = find(token)
            {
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

/// Tells the client to keep its token, and try later. The client is not told the cause, which may
/// name internal hosts.
fn unavailable(cause: String) -> Denial {
    Denial {
        status: StatusCode::SERVICE_UNAVAILABLE,
        error: None,
        text: "The access token cannot be checked now. Try again later.".to_owned(),
        cause: Some(cause),
    }
}

fn bearer_token(request: &Parts) -> Option<&str> {
    let header = request.headers.get(AUTHORIZATION)?;
    let (scheme, token) = header.to_str().ok()?.trim().split_once(' ')?;
    if !scheme.eq_ignore_ascii_case("bearer") {
        return None;
    }
    Some(token.trim())
}
