//! Adds a server's tools to one that is written with rmcp's own router.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rmcp::ServerHandler;
use rmcp::handler::server::router::tool::{ToolRoute, ToolRouter};
use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::CallToolRequestParams;

use super::Server;
use crate::error::{Diagnostics, Error};
use crate::server::catalog::lazy;

impl Server {
    /// Adds the tools to an rmcp router. Prefer [`fallback`](Self::fallback), since this cannot guard that server.
    ///
    /// Here the [`filter`](Self::filter) hides no name, the limits on a message do not hold, and the
    /// actor guards only calls of these tools: whoever has a session's id can answer its live questions.
    ///
    /// Do this once, and keep the router in a field: a bare `#[tool_handler]` builds a new one for
    /// every request, so write `#[tool_handler(router = self.router)]`.
    ///
    /// # Errors
    ///
    /// Every start-up problem, a name that the router has already, anything but tools to serve, and having neither a
    /// [`key`](Self::key) nor a [`random_key`](Self::random_key).
    pub fn merge_into<S: Send + Sync + 'static>(
        self,
        mut router: ToolRouter<S>,
    ) -> Result<ToolRouter<S>, Error> {
        let cards = self.protocol.carriers.cards.as_ref();
        let cards = cards.map(|_| "a router of tools cannot serve the view of `cards()`; use `fallback` in place of `merge_into`".to_owned());
        let problems = self.unkeyed().into_iter().chain(cards).collect();
        let tools = self.start(problems)?;
        let listings = lazy::listing(tools.catalog.served.iter(), &BTreeSet::new());
        let names = listings.iter().map(|listing| &listing.name);
        let clash = |name: &Cow<'_, str>| {
            let origin = tools
                .get(name)
                .map_or("the lazy plugin", |served| served.tool.origin);
            format!("the router has a tool named `{name}` already; rename it, or {origin}")
        };
        let taken = names.filter(|name| router.map.contains_key(*name));
        let mut diagnostics = Diagnostics::default();
        diagnostics.errors.extend(taken.map(clash));
        if !tools.catalog.content.all.is_empty() || tools.catalog.protocol.fallback.is_some() {
            let problem = "a router takes only tools; to serve prompts, resources or a fallback, \
                give its handler to `fallback` in place of `merge_into`";
            diagnostics.errors.push(problem.to_owned());
        }
        #[cfg(feature = "http")]
        if tools.catalog.protocol.http.access.authenticator.is_some() {
            let warning = "under `merge_into` the actor guards only calls of the merged tools, and whoever has a \
                session's id can answer its live questions; give the handler to `fallback` instead";
            diagnostics.warnings.push(warning.to_owned());
        }
        diagnostics.finish()?;

        for listing in listings {
            let tools = tools.clone();
            router.add_route(ToolRoute::new_dyn(
                listing,
                move |call: ToolCallContext<'_, S>| {
                    let mut params = CallToolRequestParams::new(call.name);
                    params.arguments = call.arguments;
                    params.input_responses = call.input_responses;
                    params.request_state = call.request_state;
                    let tools = tools.clone();
                    Box::pin(async move { tools.call_tool(params, call.request_context).await })
                },
            ));
        }
        Ok(router)
    }
}
