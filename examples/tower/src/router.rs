//! Builds an axum router call by call, for any type of state.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use elicit_runtime::literal::{Code, Dependency, Emitted};
use elicit_runtime::{ElicitComplete, Handle, ToolError, code, elicit};

use crate::builder::Layer;
use crate::values::{Method, tower, word};

/// Keeps the chain of calls short enough for `std__assemble` to take it back.
const MOST_CALLS: usize = 200;
/// axum panics on a route with more.
const MOST_CAPTURES: usize = 25;

#[derive(Default)]
pub(crate) struct Routers<S>(PhantomData<S>);

pub(crate) struct Router<S> {
    state: S,
    routes: Vec<(Method, String)>,
    /// Each `.route(…)` and `.layer(…)`.
    calls: Vec<Code>,
}

#[elicit(plugin = "router")]
impl<S: ElicitComplete + Default> Routers<S> {
    /// Start an axum router, and give its handle.
    #[elicit(name = "new", destructive = false)]
    pub fn start(
        &self,
        /// What handlers get through `axum::extract::State`.
        #[elicit(default)]
        state: S,
    ) -> Handle<Router<S>> {
        Handle::new(Router {
            state,
            routes: Vec::new(),
            calls: Vec::new(),
        })
    }

    /// Add a route.
    #[elicit(destructive = false)]
    pub fn route(
        &self,
        #[elicit(handle)] handle: &mut Router<S>,
        /// Such as `/`, `/users/{id}` or `/files/{*rest}`.
        #[elicit(len = ..=1024, pattern = r"^(/([\w.~%@+,=-][\w.~%@+,=:-]*|\{\*?\w+\}))*/?$")]
        path: String,
        #[elicit(default = Method::Get)] method: Method,
        /// A Rust function or closure, such as `|| async { "hello" }`.
        #[elicit(code)]
        handler: &str,
    ) -> Result<String, ToolError> {
        handle.admit(method, &path)?;
        let (function, handler) = (word(method, str::to_lowercase), Code::fragment(handler));
        let said = handle.push(code!(
            ".route({}, axum::routing::{}({}))",
            &*path,
            function,
            handler
        )?)?;
        handle.routes.push((method, path));
        Ok(said)
    }

    /// Wrap each route that was added so far in a layer. The last layer sees a request first.
    ///
    /// A timeout answers with status 408, and any other failure of a limit with 503.
    #[elicit(destructive = false)]
    pub fn layer(
        &self,
        #[elicit(handle)] handle: &mut Router<S>,
        layer: Layer,
    ) -> Result<String, ToolError> {
        if handle.routes.is_empty() {
            return Err("a layer wraps only the routes before it; add a route first".into());
        }
        let buffer = match fit(&layer)? {
            Fit::AsItIs => return handle.push(code!(".layer({})", layer)?),
            Fit::Fails => code!("")?,
            Fit::NotClone => code!(".buffer(1024)")?.needing(tower("buffer")),
        };
        let call = code!(
            ".layer(tower::ServiceBuilder::new()
                .layer(axum::error_handling::HandleErrorLayer::new(|error: tower::BoxError| async move {{
                    match error.is::<tower::timeout::error::Elapsed>() {{
                        true => axum::http::StatusCode::REQUEST_TIMEOUT,
                        false => axum::http::StatusCode::SERVICE_UNAVAILABLE,
                    }}
                }})){}.layer({}))",
            buffer,
            layer,
        )?;
        handle.push(call.needing(tower("timeout")))
    }

    /// Write the router as one Rust expression for `axum::serve`, with the crates that it needs.
    #[elicit(read_only)]
    pub fn emit(&self, #[elicit(handle)] handle: &Router<S>) -> Result<Emitted, ToolError> {
        let calls: Code = handle.calls.iter().cloned().collect();
        let router = code!(
            "axum::Router::new(){}.with_state::<()>({})",
            calls,
            handle.state
        )?;
        Emitted::new(&router.needing(Dependency::version("axum", "0.8")))
    }
}

impl<S> Router<S> {
    /// Refuses a route on which axum would panic.
    fn admit(&self, method: Method, path: &str) -> Result<(), String> {
        if path.is_empty() || path.matches('{').count() > MOST_CAPTURES {
            return Err(format!(
                "a path starts with `/`, and has at most {MOST_CAPTURES} captures"
            ));
        } else if self
            .routes
            .iter()
            .any(|route| (route.0, &*route.1) == (method, path))
        {
            return Err(format!("`{path}` has a handler for this method already"));
        }
        let mut earlier: BTreeSet<_> = self.routes.iter().map(|(_, path)| &**path).collect();
        earlier.remove(path);
        let mut matcher = matchit::Router::new();
        (earlier.into_iter().chain([path]))
            .try_for_each(|path| matcher.insert(path, ()))
            .map_err(|error| format!("`{path}` cannot be a route: {error}"))
    }

    fn push(&mut self, call: Code) -> Result<String, ToolError> {
        if self.calls.len() == MOST_CALLS {
            return Err(format!(
                "a router has at most {MOST_CALLS} routes and layers; start another"
            )
            .into());
        }
        self.calls.push(call);
        Ok(format!("added, as number {}", self.calls.len()))
    }
}

/// A route's service must be `Clone` and `Sync`, and must never fail.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    AsItIs,
    Fails,
    NotClone,
}

fn fit(layer: &Layer) -> Result<Fit, &'static str> {
    match layer {
        Layer::Timeout(_) | Layer::Buffer(_) | Layer::LoadShed(_) => Ok(Fit::Fails),
        Layer::RateLimit(_) | Layer::SpawnReady(_) => Ok(Fit::NotClone),
        Layer::Builder(builder) => {
            let mut layers = builder.layers.iter();
            layers.try_fold(Fit::AsItIs, |worst, layer| Ok(worst.max(fit(layer)?)))
        }
        Layer::BoxService(_) | Layer::BoxCloneService(_) => {
            Err("a router cannot share a boxed service between threads; leave the box out")
        }
        Layer::NormalizePath(_) => Err(
            "a router's layers run after its paths are matched; put `normalize_path` around the emitted router",
        ),
        _ => Ok(Fit::AsItIs),
    }
}
