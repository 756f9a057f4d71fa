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
    /// Adds the tools to an rmcp router, whose server keeps its own prompts and resources.
    ///
    /// Do this once, and keep the router in a field: a bare `#[tool_handler]` builds a new one for
    /// every request, so write `#[tool_handler(router = self.router)]`. The router makes the list
    /// of tools, so a [`filter`](Self::filter) refuses calls here but cannot hide names.
    ///
    /// # Errors
    ///
    /// Every start-up problem, a name that the router has already, and having neither a
    /// [`key`](Self::key) nor a [`random_key`](Self::random_key).
    pub fn merge_into<S: Send + Sync + 'static>(
        self,
        mut router: ToolRouter<S>,
    ) -> Result<ToolRouter<S>, Error> {
        let problems = self.unkeyed().into_iter().collect();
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
        let errors = taken.map(clash).collect();
        Diagnostics {
            errors,
            ..Diagnostics::default()
        }
        .finish()?;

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
