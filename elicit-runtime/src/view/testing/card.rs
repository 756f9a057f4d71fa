//! Plays a host that shows cards.

use serde_json::{Value, json};

use super::Viewer;
use crate::form::communicator::Communicator;
use crate::server::protocol::carriers::CARD_TOOL;
use crate::testing::{ClientError, Profile};
use crate::view::card::{EXTENSION, MIME_TYPE, ROUND, TICKET};

impl Profile {
    /// Declares cards and no forms, as a chat host with MCP Apps does.
    ///
    /// [`Client::call`](crate::testing::Client::call) then answers each card. The person gets one
    /// form for a whole value, and may answer the keys of any depth at once.
    #[must_use]
    pub fn cards(self) -> Self {
        self.capabilities(json!({ "extensions": { EXTENSION: { "mimeTypes": [MIME_TYPE] } } }))
    }
}

impl<P: Communicator> Viewer<'_, P> {
    /// The params of the card's next call, if this result leaves it something to ask.
    pub(crate) async fn answer_card(
        &mut self,
        result: &Value,
    ) -> Result<Option<Value>, ClientError> {
        let round = &result["_meta"][ROUND];
        let ticket = &result["_meta"][TICKET];
        if ticket.is_null() {
            return Ok(None);
        }
        let arguments = json!({
            "tool": round["tool"],
            "arguments": round["arguments"],
            "ticket": ticket,
            "replies": self.replies(round).await?,
        });
        Ok(Some(json!({ "name": CARD_TOOL, "arguments": arguments })))
    }
}
