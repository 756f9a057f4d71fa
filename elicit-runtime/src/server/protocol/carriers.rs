//! The hooks for cards and pages. These *carriers* ask the person when a client has no forms.

use std::any::Any;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientCapabilities, ContentBlock, ErrorData, Extensions,
    JsonObject, Resource, ResourceContents, ServerCapabilities,
};
use serde_json::Value;

use super::handler::Context;
use super::live::ReturnChannel;
use super::wire;
use crate::call::ask::Replies;
use crate::call::caller::Caller;
use crate::call::flow::StoreDown;
use crate::call::request::Request;
use crate::call::response::Response;
use crate::call::runtime::Runtime;
use crate::call::tool::{Quorum, Sent, Tool};
use crate::server::builder::Server;
use crate::server::catalog::Tools;

/// The tool through which a card answers.
pub(crate) const CARD_TOOL: &str = "elicit_card";

/// Whether a call of this tool goes on with a flow that a card has begun.
pub(super) fn is_card_answer(tool: &str, arguments: Option<&JsonObject>) -> bool {
    let has = |key| arguments.is_some_and(|it| it.get(key).is_some_and(Value::is_string));
    tool == CARD_TOOL && (has("ticket") || has("flow"))
}

/// Whether a call of this tool brings a card's ticket, and asks for nothing that needs none.
pub(super) fn brings_ticket(params: &CallToolRequestParams) -> bool {
    let Some(arguments) = &params.arguments else {
        return false;
    };
    let has_ticket = arguments.get("ticket").is_some_and(Value::is_string);
    params.name == CARD_TOOL && has_ticket && !arguments.contains_key("report")
}

/// Answers a card that asks whether it may tell the model how its flow ended. Only the first may.
pub(super) async fn leave_to_report(request: Request, flow: &str) -> CallToolResult {
    let text = match request.is_first_report(flow).await {
        Ok(Some(true)) => "first",
        Ok(Some(false)) => "reported",
        Ok(None) => "not stored",
        Err(StoreDown) => return wire::error("The store is down or full.".to_owned()),
    };
    CallToolResult::success(vec![ContentBlock::text(text)])
}

/// The arguments of a call of a lazy plugin's meta-tool, which a card must send back as they were.
pub(crate) type OuterArguments = Arc<Sent>;

/// The state and the replies that a request brings.
pub(crate) type Resumed = (Option<String>, Replies);

/// Turns the response of an adopted request into the one that is sent.
pub(crate) type Finish = Box<dyn FnOnce(Response) -> Response + Send>;

pub(crate) trait CarrierHook: Any + Send + Sync {
    /// Changes the request so that this carrier asks its questions. Returns `None` if the request
    /// is not for this carrier.
    fn adopt(
        &self,
        request: &mut Request,
        resumed: &mut Resumed,
        context: &Context,
        channel: &ReturnChannel,
    ) -> Option<Finish>;
}

pub(crate) trait CardHook: CarrierHook {
    /// Whether a client that has declared this shows cards.
    fn is_shown(&self, declared: &ClientCapabilities) -> bool;

    fn amend_list(&self, tools: &Tools, list: &mut Vec<rmcp::model::Tool>, shows_cards: bool);

    /// Tells the host to show the card for this tool, and adds the pending status to its output schema.
    fn announce(&self, listing: &mut rmcp::model::Tool);

    /// Rewrites a call of [`CARD_TOOL`] as a call of the tool that is meant, for a client that shows cards.
    fn redirect(
        &self,
        params: &mut CallToolRequestParams,
        extensions: &mut Extensions,
        runtime: &Runtime,
    ) -> Result<(), ErrorData>;

    /// Whether the request is a call of [`CARD_TOOL`] that has been rewritten.
    fn is_from_card(&self, context: &Context) -> bool;

    /// The id of a flow, if this request only asks whether it may tell the model how that ended.
    fn flow_to_report<'a>(&self, context: &'a Context) -> Option<&'a str>;

    fn read(&self, uri: &str) -> Option<ResourceContents>;

    /// The view's entry in the list of resources.
    fn resource(&self) -> Resource;

    /// Adds what a host must see before it shows a card.
    fn declare(&self, capabilities: &mut ServerCapabilities);
}

/// Hosted pages keep a call's state in the store, and so serve its rounds themselves.
pub(crate) trait HostedHook: Send + Sync {
    /// Adds the start-up problems that it has with the rest of the server.
    fn check(&self, server: &Server, problems: &mut Vec<String>);

    /// Whether this caller is someone whom a page can tell from others.
    fn reaches(&self, tools: &Tools, caller: &Caller) -> bool;

    /// Whether the request is for [`serve`](Self::serve).
    fn takes(
        &self,
        tools: &Tools,
        request: &Request,
        context: &Context,
        channel: &ReturnChannel,
    ) -> bool;

    fn serve(
        &self,
        tools: &Tools,
        request: Request,
        resumed: Resumed,
        channel: &ReturnChannel,
    ) -> BoxFuture<'static, Response>;

    /// The pages' routes.
    #[cfg(feature = "http")]
    fn routes(&self, tools: &Tools) -> axum::Router;
}

#[derive(Default)]
pub(crate) struct Carriers {
    pub(crate) cards: Option<Box<dyn CardHook>>,
    pub(crate) pages: Option<Box<dyn CarrierHook>>,
    pub(crate) hosted: Option<Box<dyn HostedHook>>,
}

impl Tools {
    /// A list of tools, with what cards add to it.
    pub(crate) fn with_cards(
        &self,
        mut list: Vec<rmcp::model::Tool>,
        shows_cards: bool,
    ) -> Vec<rmcp::model::Tool> {
        if let Some(cards) = &self.catalog.protocol.carriers.cards {
            cards.amend_list(self, &mut list, shows_cards);
        }
        list
    }

    /// Whether a page can reach the person. A remote caller does not sit at this machine's browser.
    pub(super) fn has_page_for(&self, caller: &Caller) -> bool {
        let Carriers { pages, hosted, .. } = &self.catalog.protocol.carriers;
        (pages.is_some() && caller.remote.is_none())
            || hosted.as_ref().is_some_and(|it| it.reaches(self, caller))
    }
}

impl Carriers {
    pub(crate) fn is_from_card(&self, context: &Context) -> bool {
        let cards = self.cards.as_ref();
        cards.is_some_and(|cards| cards.is_from_card(context))
    }

    /// The carriers, in the order in which a request is offered to them.
    pub(crate) fn hooks(&self) -> impl Iterator<Item = &dyn CarrierHook> {
        let cards = self.cards.as_deref().map(|cards| cards as _);
        cards.into_iter().chain(self.pages.as_deref())
    }

    /// The start-up error, if this tool cannot be served with these carriers.
    pub(crate) fn problem(&self, tool: &Tool) -> Option<String> {
        let name = tool.name();
        if tool.page_only && self.pages.is_none() && !tool.may_be_hosted {
            return Some(format!(
                "`{name}` has `via = page`: turn on the feature `pages`, and call `.local_pages()`. \
                 For a tool over HTTP, turn on `hosted-pages`, and call `.hosted_pages(…)`"
            ));
        }
        if let Some(Quorum { scope, .. }) = tool.quorum()
            && self.hosted.is_none()
        {
            return Some(format!(
                "`{name}` has `by`, and those who have `{scope}` need a page to approve on: turn on the feature \
                 `hosted-pages`, and call `.hosted_pages(…)`"
            ));
        }
        if name == CARD_TOOL && self.cards.is_some() {
            return Some(format!(
                "`cards()` needs the name `{name}`: rename that tool"
            ));
        }
        None
    }
}
