//! Asks the person in a card, which is an MCP App that the host shows in the chat.
//!
//! The server cannot tell the card's calls from the model's, so an answer counts only with a
//! *ticket*. The ticket is the round's continuation. It is sent only in a result's `_meta`, which
//! hosts give to the card and not to the model.

use std::collections::HashSet;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientCapabilities, ContentBlock, ErrorData, Extensions,
    InputResponses, Resource, ResourceContents, ServerCapabilities, Tool as Listing,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::card_result::{ending, running, setback};
use super::{card_arguments, card_resource, needs_page};
use crate::call::ask::{Abilities, Carrier, Delivery, Replies};
use crate::call::decision::Inability;
use crate::call::request::Request;
use crate::call::response::{Asking, Response};
use crate::call::runtime::Runtime;
use crate::call::tool::{Output, Tool};
use crate::server::builder::Server;
use crate::server::catalog::Tools;
use crate::server::protocol::carriers::{
    CARD_TOOL, CardHook, CarrierHook, Finish, OuterArguments, Resumed,
};
use crate::server::protocol::handler::Context;
use crate::server::protocol::live::ReturnChannel;
use crate::server::protocol::tasks::TASK_TOOL;
use crate::server::protocol::wire;

pub(super) const EXTENSION: &str = "io.modelcontextprotocol/ui";
pub(super) const MIME_TYPE: &str = "text/html;profile=mcp-app";
pub(super) const TICKET: &str = "elicit/ticket";
pub(super) const ROUND: &str = "elicit/round";

/// What a card's call needs beside the arguments and the ticket, for a short answer.
const ENVELOPE_BYTES: usize = 1024;

const TOO_LARGE: &str = "Nothing was run: the arguments are too large for a card, which must send \
    them back within `Limits::request_bytes`. Ask for less in one call.";

/// The answer to an invalid ticket or flow id, whatever is wrong with it.
const OVER: &str = "This card is over: the server has restarted or has no record of it any more. \
    This request ran nothing, but an earlier one may have, so check before you ask for it anew.";

impl Server {
    /// Asks in a card in the chat, if a client has no forms but shows MCP Apps.
    ///
    /// The call ends at once with the status `pending`. The person answers in the card, which runs
    /// the tool and tells the model how it went. Any replica can answer, and a card that is
    /// loaded again gets its ending from the store.
    ///
    /// A card is safe only on a host that keeps a result's `_meta` from the model, as MCP Apps requires.
    ///
    /// ```no_run
    /// # async fn serve() -> Result<(), elicit_runtime::Error> {
    /// elicit_runtime::Server::new("projects").module(module_path!()).cards().serve_stdio().await
    /// # }
    /// ```
    pub fn cards(mut self) -> Self {
        self.protocol.carriers.cards = Some(Box::new(Cards));
        self
    }
}

struct Cards;

/// The arguments of the card's tool.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct CardCall {
    /// The name that the model called, which may be a lazy plugin's.
    tool: String,
    /// The tool's arguments: an object, or its JSON as text. JavaScript rounds no number in a text.
    arguments: Value,
    /// The continuation of the round that is answered. A card that has none yet calls to get one.
    ticket: Option<String>,
    replies: InputResponses,
    /// The id of the flow. A card that has no ticket must send it to get its questions.
    flow: String,
    /// What the card wants of its flow's task, once it knows that one runs.
    task: Option<TaskWish>,
    /// Whether the card only asks if it may tell the model the ending. Only one card of a flow may.
    report: bool,
    /// Whether the model made this call, and not the card.
    #[serde(skip)]
    direct: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TaskWish {
    Wait,
    Cancel,
}

impl CardHook for Cards {
    fn is_shown(&self, declared: &ClientCapabilities) -> bool {
        let extensions = declared.extensions.as_ref();
        let Some(settings) = extensions.and_then(|all| all.get(EXTENSION)) else {
            return false;
        };
        match settings.get("mimeTypes") {
            Some(Value::Array(types)) => types.contains(&MIME_TYPE.into()),
            Some(_) => false,
            None => true,
        }
    }

    fn is_from_card(&self, context: &Context) -> bool {
        let call: Option<&CardCall> = context.extensions.get();
        call.is_some_and(|call| !call.direct)
    }

    fn flow_to_report<'a>(&self, context: &'a Context) -> Option<&'a str> {
        let call: &CardCall = context.extensions.get()?;
        if call.report { Some(&call.flow) } else { None }
    }

    fn read(&self, uri: &str) -> Option<ResourceContents> {
        card_resource::read(uri)
    }

    fn resource(&self) -> Resource {
        card_resource::listing()
    }

    fn declare(&self, capabilities: &mut ServerCapabilities) {
        capabilities.resources.get_or_insert_default();
        let settings = Map::from_iter([("mimeTypes".to_owned(), json!([MIME_TYPE]))]);
        let extensions = capabilities.extensions.get_or_insert_default();
        extensions.entry(EXTENSION.to_owned()).or_insert(settings);
    }

    fn amend_list(&self, tools: &Tools, list: &mut Vec<Listing>, shows_cards: bool) {
        let mut asking = HashSet::new();
        for served in &tools.catalog.served {
            let tool = &served.tool;
            if tool.may_ask() && !needs_page(tool) {
                asking.insert(tool.name());
                if tool.is_task && tool.interviews {
                    asking.insert(TASK_TOOL);
                }
                if let Some(meta_tool) = &tool.meta_tool {
                    asking.insert(&meta_tool.name);
                }
            }
        }
        for listing in list.iter_mut() {
            if asking.contains(&*listing.name) {
                self.announce(listing);
            }
        }
        if shows_cards {
            list.push(own_listing());
        }
    }

    fn announce(&self, listing: &mut Listing) {
        let ui = listing.meta.get_or_insert_default().entry("ui");
        if let Some(ui) = ui.or_insert(json!({})).as_object_mut() {
            ui.insert("resourceUri".to_owned(), card_resource::uri().into());
        }
        let schema = listing.output_schema.as_mut().map(Arc::make_mut);
        let Some(properties) = schema.and_then(|schema| schema.get_mut("properties")) else {
            return;
        };
        if let Some(Value::Array(statuses)) = properties.pointer_mut("/status/enum")
            && !statuses.contains(&"pending".into())
        {
            statuses.push("pending".into());
        }
        properties["flow"] = json!({ "type": "string" });
        properties["message"] = json!({ "type": "string" });
    }

    fn redirect(
        &self,
        params: &mut CallToolRequestParams,
        extensions: &mut Extensions,
        runtime: &Runtime,
    ) -> Result<(), ErrorData> {
        let mut call = CardCall {
            tool: params.name.to_string(),
            direct: true,
            ..CardCall::default()
        };
        if params.name == CARD_TOOL {
            let misused = |cause: &dyn std::fmt::Display| {
                let text = format!(
                    "`{CARD_TOOL}` is for the card in the chat, and this request ran nothing: {cause}"
                );
                ErrorData::invalid_params(text, None)
            };
            let own = Value::Object(params.arguments.take().unwrap_or_default());
            call = serde_json::from_value(own).map_err(|error| misused(&error))?;
            let mut sent = std::mem::take(&mut call.arguments);
            runtime.keys.decrypt_arguments(&call.tool, &mut sent);
            let arguments = card_arguments::read(sent, &runtime.settings.limits);
            let arguments = arguments.map_err(|cause| misused(&cause))?;
            params.name = call.tool.clone().into();
            params.arguments = Some(arguments);
        }
        extensions.insert(call);
        Ok(())
    }
}

impl CarrierHook for Cards {
    fn adopt(
        &self,
        request: &mut Request,
        (state, replies): &mut Resumed,
        context: &Context,
        channel: &ReturnChannel,
    ) -> Option<Finish> {
        let opted_out = channel.client.opted_out && request.tool.may_ask();
        let call: &CardCall = context.extensions.get()?;
        let tool = Arc::clone(&request.tool);
        let wants_card = super::lacks_forms(request) || (tool.prefers_card && tool.may_ask());
        let needs_card = wants_card && !opted_out && state.is_none() && !needs_page(&tool);
        // A call from the model goes on as usual, unless a card is to ask its questions.
        if call.direct && !needs_card {
            return None;
        }
        let mut call = call.clone();
        super::adopt(request, Carrier::Card);
        if opted_out {
            request.abilities = Abilities::none(Inability::OptOut);
        } else if needs_page(&tool) {
            request.abilities = Abilities::none(Inability::ServingPath);
        }
        request.delivery = Delivery::InResponse;
        // The method goes into the MAC, so a ticket and a `requestState` cannot stand for each other.
        request.method = "tools/call#card";
        request.is_from_card = !call.direct;
        request.fetch = !call.direct && call.ticket.is_none();
        if request.fetch {
            request.card_flow = Some(call.flow.clone());
        }
        if let Some(wish) = call.task
            && tool.is_task
        {
            request.follow_task(call.flow.clone(), wish == TaskWish::Cancel);
        }
        *state = call.ticket.take();
        // Replies count only with the ticket of their round.
        *replies = match state {
            Some(_) => wire::replies(std::mem::take(&mut call.replies)),
            None => Replies::new(),
        };

        let outer: Option<&OuterArguments> = context.extensions.get();
        let sent = Arc::clone(outer.unwrap_or(&request.sent));
        let runtime = Arc::clone(&request.runtime);
        let limits = request.settings().limits;
        Some(Box::new(move |response| {
            if let Response::Ask(_) = response {
                call.arguments = runtime.keys.as_text(&call.tool, &tool, &sent.object).into();
            }
            let result = match response {
                // Nobody is asked for an answer that could not be sent.
                Response::Ask(asking)
                    if call.direct && call.answer_bytes(&asking) > limits.request_bytes =>
                {
                    return Response::Error(TOO_LARGE.to_owned());
                }
                Response::Ask(asking) => call.pending(&runtime.settings.name, &tool, asking),
                response if call.direct => return response,
                Response::Running(task) => running(task, &tool),
                Response::InvalidState => ending(Response::Failed(OVER.to_owned()), &tool, &limits),
                response @ (Response::Completed(_)
                | Response::Failed(_)
                | Response::Dismissed(_)) => ending(response, &tool, &limits),
                response @ (Response::Error(_) | Response::BadRequest(_)) => {
                    setback(response, &tool, &limits)
                }
                refusal => return refusal,
            };
            Response::Completed(Output::Raw(Box::new(result)))
        }))
    }
}

impl CardCall {
    /// About the size of the smallest call that answers these questions.
    fn answer_bytes(&self, asking: &Asking) -> usize {
        self.arguments.to_string().len() + asking.state.len() + ENVELOPE_BYTES
    }

    /// The result of a call that waits for the card. Only its `_meta` holds the round and the ticket.
    fn pending(&self, server: &str, tool: &Tool, asking: Asking) -> CallToolResult {
        let flow = asking.flow.as_ref().unwrap_or(&self.flow);
        // The card takes the tool's name and the flow's id from this text, if the host drops all else.
        let mut text = format!(
            "`{}` is waiting for the user, who will answer in the card in this chat (card {flow}).",
            self.tool
        );
        if self.direct {
            if !tool.interviews {
                text.push_str(" Nothing has run yet.");
            }
            text.push_str(
                " Do not call the tool again, and do not answer for the user: end your turn. The \
                 card will tell you how the call went.",
            );
        }
        // Some hosts give the model nothing but `structuredContent`.
        let content = json!({ "status": "pending", "flow": flow, "message": text });
        let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
        result.structured_content = Some(content);

        let mut round = super::round_for(server, tool, &asking.asks);
        round["tool"] = self.tool.as_str().into();
        round["arguments"] = self.arguments.clone();
        let meta = result.meta.get_or_insert_default();
        meta.insert(ROUND.to_owned(), round);
        meta.insert(TICKET.to_owned(), asking.state.into());
        result
    }
}

/// The entry in `tools/list` of the tool that the card calls.
fn own_listing() -> Listing {
    let properties = json!({
        "tool": { "type": "string" },
        "arguments": { "anyOf": [{ "type": "object" }, { "type": "string" }] },
        "ticket": { "type": "string" },
        "replies": { "type": "object" },
        "flow": { "type": "string" },
        "task": { "type": "string", "enum": ["wait", "cancel"] },
        "report": { "type": "boolean" },
    });
    let mut schema = Map::new();
    schema.insert("type".to_owned(), "object".into());
    schema.insert("properties".to_owned(), properties);
    schema.insert("required".to_owned(), json!(["tool"]));
    let description = "Carries the user's answers from a card to the server. It is for the card \
        alone: a model's call of it approves nothing.";
    let mut listing = Listing::new(CARD_TOOL, description, schema);
    listing.title = Some("Send the card's answers".to_owned());
    let meta = listing.meta.get_or_insert_default();
    meta.insert("ui".to_owned(), json!({ "visibility": ["app"] }));
    listing
}
