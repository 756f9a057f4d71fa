//! Answers rmcp's requests: one round at a time for a new client, all rounds for an older one.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, ErrorData, Implementation,
    InitializeRequestParams, InitializeResult, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ProgressToken, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer, ServerHandler};
use tokio::sync::mpsc;

use super::capability::{self, Era};
use super::live::Session;
use super::wire;
use crate::call::ask::Delivery;
use crate::call::current::ProgressReport;
use crate::call::response::Response;
use crate::server::catalog::{Tools, lazy};

/// How long a client may keep the list of tools. It changes only with a deploy.
const LIST_TTL_MS: u64 = 60_000;

/// How many reports of progress may wait for a slow client.
const REPORT_QUEUE: usize = 256;

pub(crate) type Context = RequestContext<RoleServer>;

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        let protocol = &self.catalog.protocol;
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        info.server_info = Implementation::new(&self.runtime.settings.name, &protocol.version);
        info.instructions.clone_from(&protocol.instructions);
        info
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        let mut info = self.negotiate_initialize(&request)?;
        if self.has_lazy_plugins() {
            self.opened.begin_session();
            info.capabilities.tools.get_or_insert_default().list_changed = Some(true);
        }
        Ok(info)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        mut context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        guarded(async {
            let (caller, _) = self.identify(&mut context)?;
            let mut opened = self.opened.so_far();
            if Era::of(context.protocol_version().as_ref()) == Era::Rounds {
                opened.clear();
            }
            let mut list =
                ListToolsResult::with_all_items(lazy::listing(self.visible(&caller), &opened));
            let same_for_all = self.runtime.settings.filter.is_none()
                && caller.actor().is_none()
                && opened.is_empty();
            list.ttl_ms = Some(LIST_TTL_MS);
            list.cache_scope = Some(if same_for_all {
                CacheScope::Public
            } else {
                CacheScope::Private
            });
            Ok(list)
        })
        .await
    }

    fn get_tool(&self, name: &str) -> Option<rmcp::model::Tool> {
        self.get(name).map(|served| served.listing.clone())
    }

    fn call_tool(
        &self,
        params: CallToolRequestParams,
        context: Context,
    ) -> impl Future<Output = Result<CallToolResponse, ErrorData>> + Send + '_ {
        // Boxed, since rmcp moves this future through several layers of its own.
        Box::pin(guarded(self.serve_call(params, context)))
    }
}

impl Tools {
    /// The caller of a request, and the channel on which it can be asked.
    #[cfg(not(feature = "http"))]
    fn identify(
        &self,
        context: &mut Context,
    ) -> Result<(crate::call::caller::Caller, super::live::ReturnChannel), ErrorData> {
        // The author may still serve through rmcp's HTTP, which attaches a type that cannot be named here.
        context
            .extensions
            .remove::<rmcp::model::RequestMetaObject>();
        let caller = crate::call::caller::Caller {
            remote: (!context.extensions.is_empty()).then(|| Arc::new(()) as _),
            ..self.caller.clone()
        };
        Ok((caller, super::live::ReturnChannel::default()))
    }

    async fn serve_call(
        &self,
        params: CallToolRequestParams,
        mut context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let (caller, channel) = self.identify(&mut context)?;
        let era = Era::of(context.protocol_version().as_ref());
        let mut arguments = params.arguments.unwrap_or_default();
        let served = match self.lazy(&params.name, &caller) {
            None => self.find(&params.name, &caller)?,
            Some(lazy) => {
                if era < Era::Rounds && self.opened.open(&params.name) {
                    // A client that misses this can still reach every tool through the meta-tool.
                    _ = Box::pin(context.peer.notify_tool_list_changed()).await;
                }
                match lazy.route(&mut arguments, self.runtime.settings.limits.depth) {
                    Ok(served) => served,
                    Err(answer) => return Ok((*answer).into()),
                }
            }
        };
        let mut request = self.request(served, caller, arguments);
        request.cancellation = context.ct.clone();

        if served.tool.may_ask() {
            let protocol = &self.catalog.protocol;
            // An older client is never given state, so a call that brings some is not asked anything.
            let live =
                !channel.sessionless && protocol.live_forms && params.request_state.is_none();
            let declared = context
                .client_capabilities()
                .and_then(|declared| declared.elicitation);
            let opted_out = protocol
                .opt_out
                .as_ref()
                .is_some_and(|opted_out| opted_out(&request.caller));
            request.abilities = capability::resolve(era, declared.as_ref(), live, opted_out);
            if era < Era::Rounds {
                request.delivery = Delivery::Live(Arc::new(Session::new(&context, era, &channel)));
            }
        }
        let replies = params
            .input_responses
            .filter(|_| era == Era::Rounds)
            .map(wire::replies)
            .unwrap_or_default();
        let state = params.request_state;

        let response = match context
            .meta
            .get_progress_token()
            .filter(|_| served.tool.reports)
        {
            None => request.serve(state, replies).await,
            Some(token) => {
                let (sender, reports) = mpsc::channel(REPORT_QUEUE);
                request.reports = Some(sender);
                let call = Box::pin(request.serve(state, replies));
                Box::pin(with_reports(call, reports, &context.peer, token)).await
            }
        };
        match response {
            Response::Ask(asking) => Ok(wire::input_required(asking).into()),
            Response::Undeclared { text, .. } if era < Era::Rounds => Ok(wire::error(text).into()),
            response => wire::result(response, served).map(Into::into),
        }
    }
}

/// Sends a call's reports of progress while it runs, and all of them before its result.
async fn with_reports(
    mut call: impl Future<Output = Response> + Unpin,
    mut reports: mpsc::Receiver<ProgressReport>,
    peer: &Peer<RoleServer>,
    token: ProgressToken,
) -> Response {
    let send = |ProgressReport {
                    done,
                    total,
                    message,
                }| {
        let mut progress = ProgressNotificationParam::new(token.clone(), done);
        (progress.total, progress.message) = (total, message);
        peer.notify_progress(progress)
    };
    let response = loop {
        tokio::select! {
            response = &mut call => break response,
            Some(report) = reports.recv() => drop(send(report).await),
        }
    };
    while let Ok(report) = reports.try_recv() {
        drop(send(report).await);
    }
    response
}

/// Turns a panic in the author's callbacks into an answer. rmcp would leave the request hanging.
///
/// It is not an `async fn`, whose future would be twice the size of `work`.
fn guarded<T>(
    work: impl Future<Output = Result<T, ErrorData>>,
) -> impl Future<Output = Result<T, ErrorData>> {
    let panicked = |_| {
        Err(ErrorData::internal_error(
            "The server panicked while handling this request.",
            None,
        ))
    };
    AssertUnwindSafe(work)
        .catch_unwind()
        .map(move |result| result.unwrap_or_else(panicked))
}
