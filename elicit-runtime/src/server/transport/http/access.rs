//! Who may come in, and with which scopes: the statuses 401 and 403.

use std::fmt::Display;
use std::sync::Arc;

use axum::Router;
use axum::response::{IntoResponse, Response};
use axum::routing::MethodRouter;
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, ready};
use http::request::Parts;
use http::{StatusCode, header};
use serde_json::Value;

use crate::call::caller::{Actor, Caller};
use crate::call::tool::{Tool, ToolKind};
use crate::server::builder::Server;
use crate::server::catalog::Tools;

/// Where the endpoint is served.
pub(crate) const PATH: &str = "/mcp";

pub(crate) type Authenticated<'a> = BoxFuture<'a, Result<Actor, Denial>>;

/// Finds the actor of a request. An add-on joins the endpoint by implementing this.
pub(crate) trait Authenticator: Send + Sync {
    /// It may leave what it has learned in the request's extensions.
    fn authenticate<'a>(&'a self, request: &'a mut Parts) -> Authenticated<'a>;

    /// The URL of a document that says how to sign in, and the scopes to begin with.
    fn sign_in(&self) -> Option<(String, &[String])> {
        None
    }

    /// What is served beside the endpoint.
    fn routes(&self, _: &Tools, _endpoint: MethodRouter) -> Router {
        Router::new()
    }
}

/// An author's callback.
struct Callback<F>(F);

impl<F: Fn(&Parts) -> Authenticated<'static> + Send + Sync> Authenticator for Callback<F> {
    fn authenticate<'a>(&'a self, request: &'a mut Parts) -> Authenticated<'a> {
        (self.0)(request)
    }
}

/// Why a request does not get in.
pub(crate) struct Denial {
    pub(crate) status: StatusCode,
    /// RFC 6750's code for it.
    pub(crate) error: Option<&'static str>,
    pub(crate) text: String,
}

impl Denial {
    pub(crate) fn unauthorized(text: impl Display) -> Self {
        Self {
            status: StatusCode::UNAUTHORIZED,
            error: None,
            text: text.to_string(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Access {
    pub(crate) authenticator: Option<Box<dyn Authenticator>>,
    pub(crate) problems: Vec<String>,
}

impl Access {
    pub(crate) fn set(&mut self, authenticator: impl Authenticator + 'static) {
        // Either could be meant to guard the server, so neither may give way in silence.
        if self.authenticator.is_some()
            && (self.sign_in().is_some() || authenticator.sign_in().is_some())
        {
            let problem = "`oauth` derives the actor itself; call it once, and remove `actor` or `authenticate`";
            self.problems.push(problem.to_owned());
        }
        self.authenticator = Some(Box::new(authenticator));
    }

    pub(super) fn sign_in(&self) -> Option<(String, &[String])> {
        self.authenticator.as_ref()?.sign_in()
    }

    pub(super) async fn actor(&self, request: &mut Parts) -> Result<Option<Actor>, Denial> {
        match &self.authenticator {
            Some(authenticator) => authenticator.authenticate(request).await.map(Some),
            None => Ok(None),
        }
    }

    /// `needed` are the scopes of what was asked for, once that is known.
    pub(super) fn refuse(&self, denial: Denial, needed: Option<&[&str]>) -> Box<Response> {
        if denial.status.is_server_error() {
            let retry = [(header::RETRY_AFTER, "5")];
            return (denial.status, retry, denial.text).into_response().into();
        }
        let (metadata, initial) = self.sign_in().unzip();
        let scopes = needed.map(|needed| needed.join(" "));
        let parameters = [
            ("error", denial.error.map(str::to_owned)),
            ("scope", scopes.or(initial.map(|initial| initial.join(" ")))),
            ("resource_metadata", metadata),
        ];
        // The values were checked before the server started, and hold no quote.
        let written = |(name, value): (&str, Option<String>)| {
            Some(format!(
                " {name}=\"{}\"",
                value.filter(|value| !value.is_empty())?
            ))
        };
        let parameters: Vec<_> = parameters.into_iter().filter_map(written).collect();
        let challenge = [(
            header::WWW_AUTHENTICATE,
            format!("Bearer{}", parameters.join(",")),
        )];
        (denial.status, challenge, denial.text)
            .into_response()
            .into()
    }
}

impl Server {
    /// Derives the actor of each HTTP request. An error refuses the request with status 401.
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
        self.protocol
            .http
            .access
            .set(Callback(move |parts: &Parts| {
                ready(actor(parts).map_err(Denial::unauthorized)).boxed()
            }));
        self
    }

    /// The same as [`actor`](Self::actor), for a check that must be awaited.
    ///
    /// ```
    /// use elicit_runtime::{Actor, Server};
    ///
    /// # struct Account { id: String, scopes: Vec<String> }
    /// # async fn account_of(_token: &[u8]) -> Option<Account> { None }
    /// let server = Server::new("projects").authenticate(async |request| {
    ///     let token = request.headers.get("authorization").ok_or("Send a token.")?;
    ///     let account = account_of(token.as_bytes()).await.ok_or("The token is unknown.")?;
    ///     Ok::<_, &str>(Actor::new(account.id).granted(account.scopes))
    /// });
    /// ```
    pub fn authenticate<F, E>(mut self, actor: impl Fn(Parts) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Actor, E>> + Send + 'static,
        E: Display,
    {
        self.protocol
            .http
            .access
            .set(Callback(move |parts: &Parts| {
                let found = actor(parts.clone());
                async { found.await.map_err(Denial::unauthorized) }.boxed()
            }));
        self
    }
}

impl Tools {
    pub(super) fn access(&self) -> &Access {
        &self.catalog.protocol.http.access
    }

    /// Refuses a message for want of a scope. The call would too, but only after a stream's status has gone out.
    pub(super) fn authorize(
        &self,
        message: &Value,
        actor: Option<&Actor>,
        request: &Parts,
    ) -> Result<(), Box<Response>> {
        if self.catalog.all().all(|tool| tool.info.scopes.is_empty()) {
            return Ok(());
        }
        let mut caller = self.caller.clone();
        caller.actor = actor.cloned();
        caller.remote = Some(Arc::new(request.clone()));
        let Some(tool) = self.target(message, &caller) else {
            return Ok(());
        };
        let scopes = self.runtime.settings.check_scopes(&caller, tool);
        scopes.map_err(|text| {
            let denial = Denial {
                status: StatusCode::FORBIDDEN,
                error: Some("insufficient_scope"),
                text,
            };
            self.access().refuse(denial, Some(tool.info.scopes))
        })
    }

    /// What a message would run. What the filter hides is nothing, so that a 403 does not give it away.
    fn target(&self, message: &Value, caller: &Caller) -> Option<&Tool> {
        let (params, content) = (&message["params"], &self.catalog.content);
        let text = |pointer| params.pointer(pointer).and_then(Value::as_str);
        let tool = match message["method"].as_str()? {
            "tools/call" => match self.lazy(text("/name")?, caller) {
                Some(lazy) => {
                    let mut arguments = params["arguments"].as_object()?.clone();
                    &lazy
                        .route(&mut arguments, &self.runtime.settings)
                        .ok()?
                        .tool
                }
                None => &self.get(text("/name")?)?.tool,
            },
            "prompts/get" => content.named(ToolKind::Prompt, text("/name")?)?,
            "resources/read" => content.at(text("/uri")?)?.1,
            "completion/complete" => match text("/ref/type")? {
                "ref/prompt" => content.named(ToolKind::Prompt, text("/ref/name")?)?,
                _ => content.named(ToolKind::Resource, text("/ref/uri")?)?,
            },
            _ => return None,
        };
        (self.runtime.settings.allows(caller, &tool.info)).then_some(&**tool)
    }
}
