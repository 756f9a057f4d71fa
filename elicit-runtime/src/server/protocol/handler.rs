//! Answers rmcp's requests: one round at a time for a new client, all rounds for an older one.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, ErrorData, Implementation,
    InitializeRequestParams, InitializeResult, ListToolsResult, MetaObject, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::capability::{self, Era};
use super::live::{ReturnChannel, Session};
use super::{progress, wire};
use crate::call::ask::Delivery;
use crate::call::response::Response;
use crate::server::catalog::{Tools, lazy};

/// How long a client may keep the list of tools. It changes only with a deploy.
const LIST_TTL_MS: u64 = 60_000;

/// How long a body has to notice its cancellation, when a shutdown will wait no longer.
const LAST_CHANCE: Duration = Duration::from_secs(1);

const OVERDUE: &str = "The server shut down before the tool had ended, so it may have done part of \
    its work. Check the result before you try again.";

pub(crate) type Context = RequestContext<RoleServer>;

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        let protocol = &self.catalog.protocol;
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        info.capabilities.resources =
            (protocol.carriers.cards.as_ref()).map(|_| Default::default());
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
        params: Option<PaginatedRequestParams>,
        mut context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        guarded(async {
            let (caller, _channel) = self.identify(&mut context)?;
            check_cursor(params.as_ref())?;
            let era = Era::of(context.protocol_version().as_ref());
            let mut opened = self.opened.so_far();
            if era == Era::Rounds {
                opened.clear();
            }
            let list = lazy::listing(self.visible(&caller), &opened);
            let mut list = ListToolsResult::with_all_items(
                self.with_cards(list, context.client_capabilities()),
            );
            let same_for_all = self.runtime.settings.filter.is_none()
                && caller.actor().is_none()
                && self.catalog.protocol.carriers.cards.is_none()
                && opened.is_empty();
            self.sign(&mut list.meta, era);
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

    async fn read_resource(
        &self,
        params: rmcp::model::ReadResourceRequestParams,
        _: Context,
    ) -> Result<rmcp::model::ReadResourceResponse, ErrorData> {
        let cards = self.catalog.protocol.carriers.cards.as_ref();
        let cards = cards
            .ok_or_else(ErrorData::method_not_found::<rmcp::model::ReadResourceRequestMethod>)?;
        let view = cards
            .read(&params.uri)
            .ok_or_else(|| ErrorData::resource_not_found("There is no such resource.", None))?;
        let mut result = rmcp::model::ReadResourceResult::new(vec![view]);
        (result.ttl_ms, result.cache_scope) = (Some(0), Some(CacheScope::Private));
        Ok(result.into())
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
        Box::pin(guarded(async move {
            let era = Era::of(context.protocol_version().as_ref());
            let mut response = self.serve_call(params, context, era).await?;
            match &mut response {
                CallToolResponse::Complete(result) => self.sign(&mut result.meta, era),
                CallToolResponse::InputRequired(result) => self.sign(&mut result.meta, era),
                _ => {}
            }
            Ok(response)
        }))
    }
}

impl Tools {
    /// Names the server in a result's `_meta`. An older client learns that from the handshake.
    pub(crate) fn sign(&self, meta: &mut Option<MetaObject>, era: Era) {
        if era == Era::Rounds {
            let info = serde_json::json!({ "name": self.runtime.settings.name, "version": self.catalog.protocol.version });
            meta.get_or_insert_default()
                .insert("io.modelcontextprotocol/serverInfo".to_owned(), info);
        }
    }

    async fn serve_call(
        &self,
        mut params: CallToolRequestParams,
        mut context: Context,
        era: Era,
    ) -> Result<CallToolResponse, ErrorData> {
        let (caller, channel) = self.identify(&mut context)?;
        let _permit = self.admit_call(&caller, &channel, params.request_state.is_some())?;
        let protocol = &self.catalog.protocol;
        // A client repeats in headers only the arguments of the tool that it names.
        #[cfg(feature = "http")]
        let has_headers = era == Era::Rounds && params.name != super::carriers::CARD_TOOL;
        if let Some(cards) = &protocol.carriers.cards {
            cards.redirect(&mut params, &mut context)?;
        }
        let mut arguments = params.arguments.unwrap_or_default();
        let served = match self.lazy(&params.name, &caller) {
            None => self.find(&params.name, &caller)?,
            Some(lazy) => {
                if era < Era::Rounds && self.opened.open(&params.name) {
                    // A client that misses this can still reach every tool through the meta-tool.
                    _ = Box::pin(context.peer.notify_tool_list_changed()).await;
                }
                match lazy.route(&mut arguments, &self.runtime.settings) {
                    Ok(served) => served,
                    Err(answer) => return Ok((*answer).into()),
                }
            }
        };
        #[cfg(feature = "http")]
        if let Some(http) = caller.http().filter(|_| has_headers) {
            served.headers.check(
                &http.headers,
                &served.tool,
                &arguments,
                &self.runtime.settings,
            )?;
        }
        let mut request = self.request(served, caller, arguments);
        request.cancellation = context.ct.clone();

        let opt_out = protocol.opt_out.as_ref().filter(|_| served.tool.may_ask());
        let opted_out = opt_out.is_some_and(|opted_out| opted_out(&request.caller));
        if served.tool.may_ask() {
            // An older client is never given state, so a call that brings some is not asked anything.
            let live =
                !channel.sessionless && protocol.live_forms && params.request_state.is_none();
            let declared = context
                .client_capabilities()
                .and_then(|declared| declared.elicitation);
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
        let mut resumed = (params.request_state, replies);

        let token = context.meta.get_progress_token().filter(|_| {
            served.tool.reports || served.tool.may_ask() && protocol.carriers.pages.is_some()
        });
        let reports = token.map(|token| {
            let (sender, reports) = mpsc::channel(progress::QUEUE);
            request.reports = Some(sender);
            (reports, token)
        });
        let finish = (protocol.carriers.hooks())
            .find_map(|hook| hook.adopt(&mut request, &mut resumed, &context, &channel, opted_out));
        let rounds = pin!(request.serve(resumed.0, resumed.1));
        let call = until_overdue(rounds, &context.ct, &channel);
        let response = match reports {
            Some((reports, token)) => {
                Box::pin(progress::reporting(call, reports, &context.peer, token)).await
            }
            None => call.await,
        };
        let response = match finish {
            Some(finish) => finish(response),
            None => response,
        };
        match response {
            Response::Ask(asking) => Ok(wire::input_required(asking).into()),
            Response::Undeclared { text, .. } if era < Era::Rounds => Ok(wire::error(text).into()),
            response => wire::result(response, served).map(Into::into),
        }
    }
}

/// Ends a call that outlasts a shutdown, so that its client is not left without an answer.
async fn until_overdue(
    mut call: impl Future<Output = Response> + Unpin,
    cancellation: &CancellationToken,
    channel: &ReturnChannel,
) -> Response {
    tokio::select! {
        biased;
        response = &mut call => return response,
        () = channel.overdue.cancelled() => cancellation.cancel(),
    }
    let response = tokio::time::timeout(LAST_CHANCE, call).await;
    response.unwrap_or_else(|_| Response::Error(OVERDUE.to_owned()))
}

/// Each list is one page, so no cursor can be one that this server gave.
pub(crate) fn check_cursor(params: Option<&PaginatedRequestParams>) -> Result<(), ErrorData> {
    match params.and_then(|params| params.cursor.as_deref()) {
        None | Some("") => Ok(()),
        Some(_) => Err(ErrorData::invalid_params(
            "The cursor is unknown. Ask for the list without one.",
            None,
        )),
    }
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
