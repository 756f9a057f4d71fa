//! How cards and pages join a server, to ask where a client has no forms.

use std::any::Any;

use rmcp::model::{CallToolRequestParams, ClientCapabilities, ErrorData, ResourceContents};

use super::handler::Context;
use super::live::ReturnChannel;
use crate::call::ask::Replies;
use crate::call::caller::Caller;
use crate::call::request::Request;
use crate::call::response::Response;
use crate::call::tool::Tool;
use crate::server::catalog::Tools;

/// The tool through which a card answers.
pub(crate) const CARD_TOOL: &str = "elicit_card";

/// The state and the replies that a request brings.
pub(crate) type Resumed = (Option<String>, Replies);

/// Turns the response of an adopted request into the one that is sent.
pub(crate) type Finish = Box<dyn FnOnce(Response) -> Response + Send>;

pub(crate) trait CarrierHook: Any + Send + Sync {
    /// Has the request ask by this carrier, if it is to.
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
    fn is_shown(&self, declared: Option<ClientCapabilities>) -> bool;

    fn amend_list(
        &self,
        tools: &Tools,
        list: &mut Vec<rmcp::model::Tool>,
        declared: Option<ClientCapabilities>,
    );

    /// Rewrites a call of [`CARD_TOOL`] as a call of the tool that is meant.
    fn redirect(
        &self,
        params: &mut CallToolRequestParams,
        context: &mut Context,
    ) -> Result<(), ErrorData>;

    fn read(&self, uri: &str) -> Option<ResourceContents>;
}

#[derive(Default)]
pub(crate) struct Carriers {
    pub(crate) cards: Option<Box<dyn CardHook>>,
    pub(crate) pages: Option<Box<dyn CarrierHook>>,
}

impl Tools {
    /// A list of tools, with what cards add to it for a client that has declared this.
    pub(crate) fn with_cards(
        &self,
        mut list: Vec<rmcp::model::Tool>,
        declared: Option<ClientCapabilities>,
    ) -> Vec<rmcp::model::Tool> {
        if let Some(cards) = &self.catalog.protocol.carriers.cards {
            cards.amend_list(self, &mut list, declared);
        }
        list
    }
}

impl Carriers {
    /// Whether a card or a page can reach the person behind a client that has declared this.
    pub(crate) fn reach(&self, caller: &Caller, declared: Option<ClientCapabilities>) -> bool {
        self.pages.is_some() && caller.remote.is_none()
            || self
                .cards
                .as_ref()
                .is_some_and(|cards| cards.is_shown(declared))
    }

    /// In the order in which a request is offered to them.
    pub(crate) fn hooks(&self) -> impl Iterator<Item = &dyn CarrierHook> {
        let cards = self.cards.as_deref().map(|cards| cards as _);
        cards.into_iter().chain(self.pages.as_deref())
    }

    pub(crate) fn problem(&self, tool: &Tool) -> Option<String> {
        let name = tool.name();
        if tool.page_only && self.pages.is_none() {
            return Some(format!(
                "`{name}` has `via = page`: turn on the feature `pages`, and call `.local_pages()`"
            ));
        }
        (name == CARD_TOOL && self.cards.is_some())
            .then(|| format!("`cards()` needs the name `{name}`: rename that tool"))
    }
}
