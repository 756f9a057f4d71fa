//! Implements rmcp's `ServerHandler`, and sends each request to what serves it.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, ErrorData, Implementation,
    InitializeRequestParams, InitializeResult, ListToolsResult, MetaObject, PaginatedRequestParams,
    ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{RoleServer, ServerHandler};

use super::capability::Era;
use super::carriers::{is_card_answer, leave_to_report};
use super::wire;
use crate::call::response::Response;
use crate::call::tool::ToolKind;
use crate::server::catalog::{Tools, content, lazy};
use crate::server::fallback::handler::{Notification, unserved_methods};

pub(crate) type Context = RequestContext<RoleServer>;

/// Writes handler methods that each call the method of `Tools` that is named after the `=`.
macro_rules! served {
    ($($method:ident($params:ty) -> $result:ident = $serve:ident($($more:expr)?);)*) => {$(
        async fn $method(&self, params: $params, context: Context) -> Result<model::$result, ErrorData> {
            Box::pin(guarded(self.$serve(params, context $(, $more)?))).await
        }
    )*};
}

/// Writes methods that go to the fallback.
macro_rules! forwarded {
    (requests { $($request:ident($params:ident: $type:ty) -> $output:ty $(, $uri:expr)?;)* }
     notifications { $($notification:ident($($param:ident: $param_type:ty)?);)* }) => {
        $(async fn $request(&self, $params: $type, mut context: Context) -> Result<$output, ErrorData> {
            let uris: Vec<String> = Vec::from([$($uri.clone())?]);
            Box::pin(guarded(async {
                let _admitted = self.hand_over(&uris, &mut context).await?;
                self.fallback().$request($params, context).await
            }))
            .await
        })*
        $(async fn $notification(&self, $($param: $param_type,)? context: Notification) {
            #[cfg(feature = "http")]
            if self.catalog.protocol.fallback.is_some() && !self.admits_notification(&context.extensions).await {
                return;
            }
            self.fallback().$notification($($param,)? context).await
        })*
    };
}

#[expect(deprecated, reason = "a fallback may still offer logging")]
impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        let protocol = &self.catalog.protocol;
        let theirs = self.fallback().get_info();
        let mut info = ServerConfig::new(self.capabilities(theirs.capabilities));
        info.server_info = Implementation::new(&self.runtime.settings.name, &protocol.version);
        info.instructions = protocol.instructions.clone().or(theirs.instructions);
        info
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        mut context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        let mut info = self.negotiate_initialize(&request)?;
        if let Some(fallback) = &self.catalog.protocol.fallback {
            Box::pin(guarded(async {
                let _admitted = self.hand_over(&[], &mut context).await?;
                fallback.initialize(request, context).await
            }))
            .await?;
        }
        if self.has_lazy_plugins() {
            self.opened.begin_session();
            info.capabilities.tools.get_or_insert_default().list_changed = Some(true);
        }
        Ok(info)
    }

    async fn list_tools(
        &self,
        params: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut opened = self.opened.so_far();
        if Era::of_request(&context) == Era::Rounds {
            opened.clear();
        }
        let declared = context.client_capabilities();
        let own =
            |caller: &_| self.with_cards(lazy::listing(self.visible(caller), &opened), declared);
        Box::pin(guarded(self.serve_list(params, context, own))).await
    }

    fn get_tool(&self, name: &str) -> Option<rmcp::model::Tool> {
        if self.declares(ToolKind::Tool, name) {
            self.get(name).map(|served| served.listing.clone())
        } else {
            self.fallback().get_tool(name)
        }
    }

    served! {
        get_prompt(model::GetPromptRequestParams) -> GetPromptResponse = serve_prompt();
        read_resource(model::ReadResourceRequestParams) -> ReadResourceResponse = serve_read();
        complete(model::CompleteRequestParams) -> CompleteResult = serve_completion();
        list_prompts(Option<PaginatedRequestParams>) -> ListPromptsResult = list_content(content::prompt);
        list_resources(Option<PaginatedRequestParams>) -> ListResourcesResult = list_content(content::resource);
        list_resource_templates(Option<PaginatedRequestParams>) -> ListResourceTemplatesResult = list_content(content::template);
        list_skills(Option<PaginatedRequestParams>) -> ListSkillsResult = serve_skills();
        read_resource_directory(model::ReadResourceDirectoryRequestParams) -> ListResourcesResult = serve_directory();
    }

    unserved_methods!(forwarded);

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        self.fallback().accepts(requested)
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        Box::pin(guarded(self.serve_subscription(subscription))).await
    }

    fn call_tool(
        &self,
        params: CallToolRequestParams,
        context: Context,
    ) -> impl Future<Output = Result<CallToolResponse, ErrorData>> + Send + '_ {
        // Boxed, since rmcp moves this future through several layers of its own.
        Box::pin(guarded(async move {
            let era = Era::of_request(&context);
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
    /// Adds this server's capabilities to those of the fallback.
    fn capabilities(&self, mut all: ServerCapabilities) -> ServerCapabilities {
        all.tools.get_or_insert_default();
        if self.catalog.protocol.carriers.cards.is_some() {
            all.resources.get_or_insert_default();
        }
        for tool in &self.catalog.content.all {
            match tool.info.kind {
                ToolKind::Prompt => _ = all.prompts.get_or_insert_default(),
                _ => _ = all.resources.get_or_insert_default(),
            }
            all.completions.get_or_insert_default();
        }
        all
    }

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
        let (caller, channel) = self.identify(&mut context).await?;
        let is_answer = params.request_state.is_some()
            || is_card_answer(&params.name, params.arguments.as_ref());
        let _permit = self.admit_call(&caller, &channel, is_answer)?;
        if !self.declares(ToolKind::Tool, &params.name) {
            let fallback = self.fallback_for(ToolKind::Tool, &params.name, &caller, &mut context);
            return Box::pin(fallback).await?.call_tool(params, context).await;
        }
        // A client repeats in headers only the arguments of the tool that it names.
        #[cfg(feature = "http")]
        let has_headers = era == Era::Rounds && params.name != super::carriers::CARD_TOOL;
        if let Some(cards) = &self.catalog.protocol.carriers.cards {
            cards.redirect(&mut params, &mut context, &self.runtime.keys)?;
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
        if has_headers && let Some(http) = caller.http() {
            served.headers.check(
                &http.headers,
                &served.tool,
                &arguments,
                &self.runtime.settings,
            )?;
        }
        let request = self.request(&served.tool, caller, arguments);
        if let Some(cards) = &self.catalog.protocol.carriers.cards
            && let Some(flow) = cards.flow_to_report(&context)
        {
            return Ok(Box::pin(leave_to_report(request, flow)).await.into());
        }
        let resumed = (params.request_state, params.input_responses);
        let response = self
            .serve_rounds(request, resumed, &context, &channel)
            .await;
        match response {
            Response::Ask(asking) => Ok(wire::input_required(asking).into()),
            Response::Undeclared { text, .. } if era < Era::Rounds => Ok(wire::error(text).into()),
            response => wire::result(response, &served.tool, served.wrapped).map(Into::into),
        }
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
