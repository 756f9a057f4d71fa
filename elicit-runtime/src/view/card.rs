//! Asks in a card: an MCP App, which the host shows in the chat.
//!
//! The server cannot tell the card's calls from the model's. What protects an approval is the
//! ticket, a continuation that travels in a result's `_meta` alone, which hosts keep from the model.

use std::collections::HashSet;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, ClientCapabilities, ContentBlock, ErrorData,
    InputResponses, ResourceContents, Tool as Listing,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::call::ask::{Abilities, Carrier, Delivery};
use crate::call::continuation::random_id;
use crate::call::decision::Inability;
use crate::call::request::Request;
use crate::call::response::{Asking, Response};
use crate::call::tool::{Output, Tool};
use crate::server::builder::Server;
use crate::server::catalog::{Served, Tools};
use crate::server::protocol::carriers::{CARD_TOOL, CardHook, CarrierHook, Finish, Resumed};
use crate::server::protocol::handler::Context;
use crate::server::protocol::live::ReturnChannel;
use crate::server::protocol::wire;
use crate::value::convert;

pub(super) const EXTENSION: &str = "io.modelcontextprotocol/ui";
pub(super) const MIME_TYPE: &str = "text/html;profile=mcp-app";
pub(super) const TICKET: &str = "elicit/ticket";
pub(super) const ROUND: &str = "elicit/round";
const URI: &str = "ui://elicit/card";

impl Server {
    /// Asks in a card in the chat, if a client has no forms but shows MCP Apps.
    ///
    /// The call ends at once with the status `pending`. The person answers in the card, which runs
    /// the tool and tells the model how it went. No store is needed, and any replica can answer.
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
    /// An object, or its JSON as text, in which no number is rounded on the way.
    arguments: Value,
    /// Without one, the card fetches its round.
    ticket: Option<String>,
    replies: InputResponses,
    /// An interview asks from its body, so it cannot be fetched, and the person starts it instead.
    start: bool,
    flow: Option<String>,
    /// Whether the model made this call, and not the card.
    #[serde(skip)]
    direct: bool,
}

fn shows_cards(declared: Option<ClientCapabilities>) -> bool {
    let settings = declared.and_then(|declared| declared.extensions?.remove(EXTENSION));
    let types = settings.map(|mut settings| settings.remove("mimeTypes"));
    types.is_some_and(|types| {
        types.is_none_or(|types| {
            types
                .as_array()
                .is_some_and(|types| types.contains(&MIME_TYPE.into()))
        })
    })
}

impl CardHook for Cards {
    fn is_shown(&self, declared: Option<ClientCapabilities>) -> bool {
        shows_cards(declared)
    }

    fn read(&self, uri: &str) -> Option<ResourceContents> {
        (uri == URI).then(|| ResourceContents::TextResourceContents {
            uri: URI.to_owned(),
            mime_type: Some(MIME_TYPE.to_owned()),
            text: super::document(&super::script(include_str!("assets/card.js"))),
            // The view draws its own border, which goes when it collapses.
            meta: serde_json::from_value(json!({ "ui": { "prefersBorder": false } })).ok(),
        })
    }

    fn amend_list(
        &self,
        tools: &Tools,
        list: &mut Vec<Listing>,
        declared: Option<ClientCapabilities>,
    ) {
        let asks = |served: &&Served| served.tool.may_ask() && !served.tool.page_only;
        let names = (tools.catalog.served.iter().filter(asks)).flat_map(|served| {
            let meta_tool = served
                .tool
                .meta_tool
                .as_ref()
                .map(|meta_tool| &*meta_tool.name);
            meta_tool.into_iter().chain([served.tool.name()])
        });
        let names = HashSet::<&str>::from_iter(names);
        for listing in list
            .iter_mut()
            .filter(|listing| names.contains(&*listing.name))
        {
            let is_once = (tools.get(&listing.name)).is_some_and(|served| served.tool.is_once());
            announce(listing, is_once);
        }
        if shows_cards(declared) {
            list.push(own_listing());
        }
    }

    fn redirect(
        &self,
        params: &mut CallToolRequestParams,
        context: &mut Context,
    ) -> Result<(), ErrorData> {
        if !shows_cards(context.client_capabilities()) {
            return Ok(());
        }
        let arguments = Value::Object(params.arguments.clone().unwrap_or_default());
        let mut call = CardCall {
            tool: params.name.to_string(),
            direct: true,
            ..CardCall::default()
        };
        if params.name == CARD_TOOL {
            let misused = |cause: &dyn std::fmt::Display| {
                let text = format!(
                    "`{CARD_TOOL}` is for the card in the chat, and nothing was run: {cause}"
                );
                ErrorData::invalid_params(text, None)
            };
            call = serde_json::from_value(arguments).map_err(|error| misused(&error))?;
            call.arguments = convert::unquote(&call.arguments).into_owned();
            let arguments = match &call.arguments {
                Value::Null => Map::new(),
                Value::Object(arguments) => arguments.clone(),
                _ => return Err(misused(&"`arguments` must be an object")),
            };
            params.name = call.tool.clone().into();
            params.arguments = Some(arguments);
        } else {
            call.arguments = arguments;
        }
        context.extensions.insert(call);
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
        if call.direct
            && (opted_out || state.is_some() || tool.page_only || !super::lacks_forms(request))
        {
            return None;
        }
        let call = call.clone();
        super::adopt(request, Carrier::Card);
        if opted_out {
            request.abilities = Abilities::none(Inability::OptOut);
        } else if tool.page_only {
            request.abilities = Abilities::none(Inability::ServingPath);
        }
        request.delivery = Delivery::InResponse;
        // The method goes into the MAC, so a ticket and a `requestState` cannot stand for each other.
        request.method = "tools/call#card";
        let fetch = !(call.direct || call.ticket.is_some() || call.start && tool.interviews);
        request.fetch = fetch;
        // With the id of a `once` flow, a card that comes back finds out whether it has run.
        let new_flow = (call.direct && tool.is_once())
            .then(random_id)
            .and_then(Result::ok);
        request.flow = new_flow.clone().or(call.flow.filter(|_| tool.is_once()));
        *state = call.ticket;
        // Replies count only with the ticket of their round.
        *replies = state
            .as_ref()
            .map(|_| wire::replies(call.replies))
            .unwrap_or_default();

        let server = request.settings().name.clone();
        let pending = move |asking: Option<Asking>, tool: &Tool| {
            let asks = asking.as_ref().map_or(&[][..], |asking| &asking.asks);
            let mut round = super::round::write(&server, tool, asks);
            round["tool"] = call.tool.as_str().into();
            round["arguments"] = call.arguments.to_string().into();
            Response::Completed(Output::Raw(Box::new(pending(
                &call.tool,
                round,
                asking,
                new_flow.as_deref(),
            ))))
        };
        let direct = call.direct;
        Some(Box::new(move |response| match response {
            Response::Ask(asking) => pending(Some(asking), &tool),
            Response::Error(_) if fetch && tool.interviews => pending(None, &tool),
            Response::InvalidState => Response::Error(
                "The ticket is not valid for this server and this caller. Nothing was run."
                    .to_owned(),
            ),
            Response::Completed(Output::Raw(mut result)) if !direct => {
                // The card would take a status of the tool's own for that of the call.
                (result.structured_content).take_if(|content| content.get("status").is_some());
                Response::Completed(Output::Raw(result))
            }
            response => response,
        }))
    }
}

/// The result of a call that waits for the card. Only its `_meta` holds the round and the ticket.
fn pending(name: &str, round: Value, asking: Option<Asking>, flow: Option<&str>) -> CallToolResult {
    // The card takes the tool's name from the start of this text, if the host drops `_meta`.
    let text = format!(
        "`{name}` is waiting for the user, who will answer in the card in this chat. Nothing has run \
         yet. Do not call the tool again, and do not answer for the user: end your turn. The card \
         will tell you how the call went."
    );
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    let content = (result.structured_content).insert(json!({ "status": "pending" }));
    if let Some(flow) = flow {
        content["flow"] = flow.into();
    }
    let meta = result.meta.get_or_insert_default();
    meta.insert(ROUND.to_owned(), round);
    if let Some(asking) = asking {
        meta.insert(TICKET.to_owned(), asking.state.into());
    }
    result
}

/// Ties a tool to the view, and adds the pending status to its output schema.
fn announce(listing: &mut Listing, is_once: bool) {
    let ui = listing.meta.get_or_insert_default().entry("ui");
    if let Some(ui) = ui.or_insert(json!({})).as_object_mut() {
        ui.insert("resourceUri".to_owned(), URI.into());
    }
    let schema = listing.output_schema.as_mut().map(Arc::make_mut);
    let Some(properties) = schema.and_then(|schema| schema.get_mut("properties")) else {
        return;
    };
    if let Some(Value::Array(statuses)) = properties.pointer_mut("/status/enum") {
        statuses.push("pending".into());
    }
    if is_once {
        properties["flow"] = json!({ "type": "string" });
    }
}

fn own_listing() -> Listing {
    let schema = json!({
        "tool": { "type": "string" },
        "arguments": { "anyOf": [{ "type": "object" }, { "type": "string" }] },
        "ticket": { "type": "string" },
        "replies": { "type": "object" },
        "start": { "type": "boolean" },
        "flow": { "type": "string" },
    });
    let schema = [
        ("type", "object".into()),
        ("properties", schema),
        ("required", json!(["tool"])),
    ];
    let schema = Map::from_iter(schema.map(|(key, value)| (key.to_owned(), value)));
    let description = "Carries the user's answers from a card to the server. It is for the card \
        alone: a model's call of it approves nothing.";
    let mut listing = Listing::new(CARD_TOOL, description, schema);
    listing.title = Some("Send the card's answers".to_owned());
    (listing.meta.get_or_insert_default())
        .insert("ui".to_owned(), json!({ "visibility": ["app"] }));
    listing
}
