//! The tools of a started server, and the way from a name to one of them.

pub(crate) mod content;
pub(crate) mod lazy;
mod missing;
pub(crate) mod uri;
mod uri_arguments;
mod uri_filter;
mod uri_template;
mod variants;

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResult, Extensions, Icon, MetaObject, RequestMetaObject,
    ToolAnnotations,
};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use self::content::Content;
use crate::call::ask::{Abilities, Delivery, Replies};
use crate::call::caller::{Actor, Caller};
use crate::call::decision::Inability;
use crate::call::request::{Apart, Offload, Request};
use crate::call::runtime::Runtime;
use crate::call::tool::{Sent, Tool, ToolKind};
use crate::server::builder::ProtocolSettings;
use crate::server::load::Load;
use crate::server::protocol::capability::ClientFacts;
use crate::server::protocol::clients::Clients;
use crate::server::protocol::subscriptions::SessionSubscribers;
use crate::server::protocol::target::{CallParams, Target};
use crate::server::protocol::wire;
#[cfg(feature = "http")]
use crate::server::transport::http::params::ParamHeaders;
use crate::value::wording::readable;

/// The tools of a server that has passed its start-up checks. Clones share them.
///
/// Call them in process, or serve them on any rmcp transport: this is an [`rmcp::ServerHandler`].
#[derive(Clone)]
pub struct Tools {
    pub(crate) runtime: Arc<Runtime>,
    pub(crate) catalog: Arc<Catalog>,
    /// Who calls, where the transport does not say.
    pub(crate) caller: Caller,
    pub(crate) opened: lazy::Opened,
    pub(crate) sessions: SessionSubscribers,
}

pub(crate) struct Catalog {
    pub(crate) protocol: ProtocolSettings,
    /// In the order of their names.
    pub(crate) served: Vec<Arc<Served>>,
    by_name: HashMap<String, usize>,
    pub(crate) content: Content,
    pub(crate) load: Arc<Load>,
    pub(crate) clients: Clients,
}

impl Catalog {
    /// The tools, the prompts and the resources.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Arc<Tool>> {
        let tools = self.served.iter().map(|served| &served.tool);
        tools.chain(&self.content.all)
    }
}

/// A tool, with what the protocol needs to know of it.
pub(crate) struct Served {
    pub(crate) tool: Arc<Tool>,
    pub(crate) listing: rmcp::model::Tool,
    /// Whether the result is wrapped as `{"result": …}`, since `structuredContent` must be an object.
    pub(crate) wrapped: bool,
    #[cfg(feature = "http")]
    pub(crate) headers: ParamHeaders,
}

impl Served {
    pub(crate) fn new(mut tool: Tool) -> Self {
        let info = &tool.info;
        let output = tool.output_schema();
        let hints = ToolAnnotations::from_raw(
            None,
            (info.read_only || tool.denies_read_only).then_some(info.read_only),
            info.destructive,
            (info.idempotent || tool.denies_idempotent).then_some(info.idempotent),
            info.open_world,
        );
        let mut listing =
            rmcp::model::Tool::new(info.name.clone(), description(&tool), tool.input_schema());
        listing.title = tool.title.map(str::to_owned);
        listing.icons = tool.icon.map(|icon| vec![Icon::new(icon)]);
        listing.meta = (!tool.meta.is_empty()).then(|| MetaObject(tool.meta.clone()));
        listing.annotations = (hints != ToolAnnotations::default()).then_some(hints);
        let wrapped = output.as_ref().is_some_and(|output| output.wrapped);
        tool.returns.is_wrapped = wrapped;
        listing.output_schema = output.map(|output| Arc::new(output.schema));
        Self {
            #[cfg(feature = "http")]
            headers: ParamHeaders::of(&listing.input_schema),
            tool: Arc::new(tool),
            listing,
            wrapped,
        }
    }
}

impl Tools {
    pub(crate) fn new(
        runtime: Arc<Runtime>,
        protocol: ProtocolSettings,
        served: Vec<Served>,
        content: Content,
    ) -> Self {
        let by_name = served
            .iter()
            .enumerate()
            .map(|(index, served)| (served.tool.name().to_owned(), index))
            .collect();
        Self {
            catalog: Arc::new(Catalog {
                load: Load::new(runtime.settings.limits, protocol.rate),
                clients: Clients::default(),
                protocol,
                served: served.into_iter().map(Arc::new).collect(),
                by_name,
                content,
            }),
            runtime,
            caller: Caller::default(),
            opened: lazy::Opened::default(),
            sessions: SessionSubscribers::default(),
        }
    }

    /// The same tools, for a client that you have identified on a transport of your own.
    ///
    /// Its handles, recording and questions belong to that actor, on this connection and any other.
    /// Without an actor, each connection has its own.
    ///
    /// ```
    /// use elicit_runtime::{Actor, Tools};
    /// use elicit_runtime::rmcp::ServiceExt;
    ///
    /// async fn serve(tools: &Tools, user: &str, socket: tokio::net::TcpStream) {
    ///     if let Ok(service) = tools.for_actor(Actor::new(user)).serve(socket).await {
    ///         _ = service.waiting().await;
    ///     }
    /// }
    /// ```
    #[must_use]
    pub fn for_actor(&self, actor: Actor) -> Self {
        let mut tools = self.clone();
        tools.caller.actor = Some(actor);
        tools
    }

    /// The tools as `tools/list` gives them, in the order of their names.
    pub fn list(&self) -> Vec<rmcp::model::Tool> {
        let list = lazy::listing(self.visible(&self.caller), &BTreeSet::new());
        self.with_cards(self.with_task_tool(list, &self.caller), false)
    }

    /// Calls a tool without a connection. There is nobody to ask, so what needs an answer does
    /// not run. To answer questions in process, use [`testing::Client`](crate::testing::Client).
    ///
    /// No connection sees the handles or the recording of these calls, unless both have the same actor.
    pub async fn call(&self, name: &str, arguments: Value) -> CallToolResult {
        let arguments = match arguments {
            Value::Object(arguments) => arguments,
            Value::Null => serde_json::Map::new(),
            _ => return wire::error("The arguments must be a JSON object.".to_owned()),
        };
        let mut params = CallToolRequestParams::new(name.to_owned()).with_arguments(arguments);
        let target = self.resolve(
            CallParams::Tool(&mut params),
            &self.caller,
            &ClientFacts::default(),
            &mut Extensions::new(),
        );
        let mut task = None;
        let served = match target {
            Ok(Target::Tool(served) | Target::Lazy(Ok(served))) => served,
            Ok(Target::Task(served, call)) => {
                task = Some(call);
                served
            }
            Ok(Target::Lazy(Err(answer)) | Target::Answered(answer)) => return *answer,
            // A fallback can be called only on a connection.
            _ => {
                let error = self.not_found(ToolKind::Tool, name, &self.caller);
                return wire::error(error.message.into_owned());
            }
        };
        let arguments = params.arguments.unwrap_or_default();
        let mut request = self.request(&served.tool, self.caller.clone(), arguments);
        if let Some(task) = task {
            request.follow_task(task.flow, task.cancels);
        }
        let response = request.serve(None, Replies::new()).await;
        wire::result(response, &served.tool, served.wrapped)
            .unwrap_or_else(|error| wire::error(error.message.into_owned()))
    }

    /// A request from a caller who cannot be asked anything.
    pub(crate) fn request(
        &self,
        tool: &Arc<Tool>,
        caller: Caller,
        arguments: serde_json::Map<String, Value>,
    ) -> Request {
        Request {
            runtime: Arc::clone(&self.runtime),
            method: tool.info.kind.method(),
            id: None,
            tool: Arc::clone(tool),
            caller,
            sent: Sent::new(arguments),
            meta: RequestMetaObject::new(),
            abilities: Abilities::none(Inability::ServingPath),
            card_flow: None,
            fetch: false,
            is_from_card: false,
            apart: Apart::default(),
            hosting: None,
            cancellation: CancellationToken::new(),
            reports: None,
            offload: Offload::default(),
            _held: None,
            delivery: Delivery::InResponse,
        }
    }

    pub(crate) fn visible(&self, caller: &Caller) -> impl Iterator<Item = &Arc<Served>> {
        let all = self.catalog.served.iter();
        all.filter(move |served| self.allows(&served.tool, caller))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Arc<Served>> {
        self.catalog.served.get(*self.catalog.by_name.get(name)?)
    }

    /// Whether the filter shows a function to a caller.
    pub(crate) fn allows(&self, tool: &Tool, caller: &Caller) -> bool {
        self.runtime.settings.allows(caller, &tool.info)
    }
}

/// Some providers refuse a tool without a description.
fn description(tool: &Tool) -> Cow<'static, str> {
    (tool.description.clone())
        .or(tool.title.map(Cow::from))
        .unwrap_or_else(|| readable(&tool.name().replace("__", ":_")).into())
}

impl fmt::Debug for Tools {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.catalog.served.iter().map(|served| served.tool.name()))
            .finish()
    }
}
