//! Finds what a request is for: one of this server's functions, a card, a lazy plugin or the fallback.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientRequest, CompleteRequestParams, ErrorData,
    Extensions, GetPromptRequestParams, JsonObject, ReadResourceRequestParams, Reference,
    ResourceContents, SubscribeRequestParams,
};

use super::capability::ClientFacts;
use super::carriers::{OuterArguments, is_card_answer};
use super::tasks::{TASK_TOOL, TaskCall};
use crate::call::caller::Caller;
use crate::call::tool::{Sent, Tool, ToolKind};
use crate::server::catalog::{Served, Tools};

/// The params of a request that runs an author's code.
pub(crate) enum CallParams<'a> {
    Tool(&'a mut CallToolRequestParams),
    Prompt(&'a GetPromptRequestParams),
    Resource(&'a ReadResourceRequestParams),
    Subscription(&'a SubscribeRequestParams),
    Completion(&'a CompleteRequestParams),
    /// It runs an author's code only if some template has a `list` expression.
    ResourceList,
    /// A method that MCP does not have, and a fallback may.
    Custom,
}

impl<'a> CallParams<'a> {
    /// Gives `None` for any other request, such as a handshake.
    pub(crate) fn of(request: &'a mut ClientRequest) -> Option<Self> {
        match request {
            ClientRequest::CallToolRequest(request) => Some(Self::Tool(&mut request.params)),
            ClientRequest::GetPromptRequest(request) => Some(Self::Prompt(&request.params)),
            ClientRequest::ReadResourceRequest(request) => Some(Self::Resource(&request.params)),
            ClientRequest::SubscribeRequest(request) => Some(Self::Subscription(&request.params)),
            ClientRequest::CompleteRequest(request) => Some(Self::Completion(&request.params)),
            ClientRequest::ListResourcesRequest(_) => Some(Self::ResourceList),
            ClientRequest::CustomRequest(_) => Some(Self::Custom),
            _ => None,
        }
    }

    /// Whether the request says that it goes on with a flow. Only the flow's own state can prove that.
    pub(super) fn claims_to_answer(&self) -> bool {
        match self {
            Self::Tool(params) => {
                params.request_state.is_some()
                    || params.name == TASK_TOOL
                    || is_card_answer(&params.name, params.arguments.as_ref())
            }
            Self::Prompt(params) => params.request_state.is_some(),
            Self::Resource(params) => params.request_state.is_some(),
            Self::Subscription(_) | Self::Completion(_) | Self::ResourceList | Self::Custom => {
                false
            }
        }
    }
}

/// What serves a request.
#[derive(Clone)]
pub(crate) enum Target {
    Tool(Arc<Served>),
    /// The tool that a lazy plugin's meta-tool has led to, or else the meta-tool's own answer.
    Lazy(Result<Arc<Served>, Box<CallToolResult>>),
    /// A task of this tool, which the model follows.
    Task(Arc<Served>, TaskCall),
    /// The call gets this result, and runs nothing.
    Answered(Box<CallToolResult>),
    /// A prompt or a resource, with the values that the resource's URI holds.
    Content(Arc<Tool>, JsonObject),
    /// The document that a host shows as a card.
    View(ResourceContents),
    /// An item that this server does not declare. The filter has yet to be asked about it.
    Fallback,
    /// The request is about no one item, as a list or a handshake is.
    Server,
    /// The request gets this error, unless rmcp finds fault with its `_meta` first.
    Refused(ErrorData),
}

impl Target {
    /// The function of this server's that would run.
    pub(crate) fn function(&self) -> Option<&Arc<Tool>> {
        match self {
            Self::Tool(served) | Self::Lazy(Ok(served)) | Self::Task(served, _) => {
                Some(&served.tool)
            }
            Self::Content(tool, _) => Some(tool),
            _ => None,
        }
    }
}

impl Tools {
    /// Finds the target of a call. What the filter hides gets the same error as what does not exist.
    ///
    /// A card and a meta-tool wrap the call that they mean. This unwraps it in `params`, and leaves
    /// the rest of what a card has sent in `extensions`.
    pub(crate) fn resolve(
        &self,
        params: CallParams<'_>,
        caller: &Caller,
        client: &ClientFacts,
        extensions: &mut Extensions,
    ) -> Result<Target, ErrorData> {
        let content = &self.catalog.content;
        let cards = self.catalog.protocol.carriers.cards.as_deref();
        match params {
            CallParams::Tool(params) => {
                if let Some(cards) = cards
                    && client.shows_cards
                    && (self.confirms_any() || self.declares(ToolKind::Tool, &params.name))
                {
                    cards.redirect(params, extensions, &self.runtime)?;
                }
                if !self.declares(ToolKind::Tool, &params.name) {
                    return self.undeclared(ToolKind::Tool, &params.name, caller);
                }
                if let Some(tasks) = self.catalog.protocol.tasks
                    && params.name == TASK_TOOL
                {
                    let arguments = params.arguments.get_or_insert_default();
                    return Ok(match tasks.resolve(self, arguments, caller) {
                        Ok((served, call)) => Target::Task(served, call),
                        Err(refusal) => Target::Answered(refusal),
                    });
                }
                if let Some(lazy) = self.lazy(&params.name, caller) {
                    let arguments = params.arguments.get_or_insert_default();
                    if client.shows_cards {
                        extensions.insert::<OuterArguments>(Sent::new(arguments.clone()));
                    }
                    let routed = lazy.route(arguments, &self.runtime.settings);
                    return Ok(Target::Lazy(routed.cloned()));
                }
                match self.get(&params.name) {
                    Some(served) if self.allows(&served.tool, caller) => {
                        Ok(Target::Tool(Arc::clone(served)))
                    }
                    _ => Err(self.not_found(ToolKind::Tool, &params.name, caller)),
                }
            }
            CallParams::Prompt(params) => self.named(ToolKind::Prompt, &params.name, caller),
            CallParams::Resource(ReadResourceRequestParams { uri, .. })
            | CallParams::Subscription(SubscribeRequestParams { uri, .. }) => {
                if let Some(view) = cards.and_then(|cards| cards.read(uri)) {
                    return Ok(Target::View(view));
                }
                let Some((template, tool)) = content.at(uri) else {
                    return self.undeclared(ToolKind::Resource, uri, caller);
                };
                if !self.allows_uri(tool, uri, caller) {
                    return Err(self.not_found(ToolKind::Resource, uri, caller));
                }
                let arguments = template.arguments(uri, tool)?;
                Ok(Target::Content(Arc::clone(tool), arguments))
            }
            CallParams::Completion(params) => {
                let (kind, key) = referenced(&params.r#ref);
                self.named(kind, key, caller)
            }
            CallParams::ResourceList | CallParams::Custom => Ok(Target::Server),
        }
    }

    /// A prompt by its name, or a resource by its template as that is listed.
    fn named(&self, kind: ToolKind, key: &str, caller: &Caller) -> Result<Target, ErrorData> {
        match self.catalog.content.named(kind, key) {
            Some(tool) if self.allows(tool, caller) => {
                Ok(Target::Content(Arc::clone(tool), JsonObject::new()))
            }
            Some(_) => Err(self.not_found(kind, key, caller)),
            None => self.undeclared(kind, key, caller),
        }
    }

    fn undeclared(&self, kind: ToolKind, key: &str, caller: &Caller) -> Result<Target, ErrorData> {
        self.check_offered(kind)?;
        if self.catalog.protocol.fallback.is_none() || self.declares(kind, key) {
            return Err(self.not_found(kind, key, caller));
        }
        Ok(Target::Fallback)
    }
}

/// The prompt or the resource whose argument is to be completed.
pub(super) fn referenced(reference: &Reference) -> (ToolKind, &str) {
    match reference {
        Reference::Prompt(prompt) => (ToolKind::Prompt, &prompt.name),
        other => (
            ToolKind::Resource,
            other.as_resource_uri().unwrap_or_default(),
        ),
    }
}
