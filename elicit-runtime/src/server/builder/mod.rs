//! Collects tools and settings, and checks them when the server starts.

mod merge;
mod start;

use std::any::TypeId;
use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

use crate::call::caller::Caller;
use crate::call::continuation::Key;
use crate::call::current::Call;
use crate::call::event::Event;
use crate::call::once::{Claims, Store};
use crate::call::settings::{APPROVAL_LIFETIME, Provider, ServerSettings};
use crate::call::tool::{Plugin, ToolInfo, Toolset};
use crate::error::ToolError;
use crate::limits::Limits;
use crate::server::fallback::Handler;
use crate::server::load::Rate;
use crate::server::protocol::carriers::Carriers;
use crate::server::transport::shutdown::Trigger;

type OptOut = Box<dyn Fn(&Caller) -> bool + Send + Sync>;

/// An MCP server in the making.
///
/// Its setters chain and cannot fail. The method that starts it reports every problem at once.
///
/// ```no_run
/// use elicit_runtime::{Server, elicit};
///
/// /// Delete a project.
/// #[elicit(tool, confirm = "Delete {name} for good?")]
/// async fn delete_project(name: String) -> String { format!("deleted {name}") }
///
/// #[tokio::main]
/// async fn main() -> Result<(), elicit_runtime::Error> {
///     Server::new("projects").module(module_path!()).serve_stdio().await
/// }
/// ```
#[must_use = "a server does nothing until it is served"]
pub struct Server {
    modules: BTreeSet<String>,
    plugins: Vec<Toolset>,
    keys: Vec<Result<Key, String>>,
    pub(crate) settings: ServerSettings,
    pub(crate) protocol: ProtocolSettings,
}

/// The settings that the protocol and the transports read, and a call does not.
pub(crate) struct ProtocolSettings {
    pub(crate) version: String,
    pub(crate) instructions: Option<String>,
    pub(crate) opt_out: Option<OptOut>,
    pub(crate) live_forms: bool,
    pub(crate) fallback: Option<Box<dyn Handler>>,
    pub(crate) carriers: Carriers,
    pub(crate) rate: Option<Rate>,
    pub(crate) trigger: Trigger,
    #[cfg(feature = "http")]
    pub(crate) http: crate::server::transport::http::Settings,
}

impl Server {
    /// A server without tools. Continuations are bound to its name, so all replicas need the same.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            modules: BTreeSet::new(),
            plugins: Vec::new(),
            keys: Vec::new(),
            settings: ServerSettings {
                name: name.into(),
                approval_lifetime: APPROVAL_LIFETIME,
                ..ServerSettings::default()
            },
            protocol: ProtocolSettings {
                version: "0.0.0".to_owned(),
                instructions: None,
                opt_out: None,
                live_forms: true,
                fallback: None,
                carriers: Carriers::default(),
                rate: None,
                trigger: Trigger::default(),
                #[cfg(feature = "http")]
                http: crate::server::transport::http::Settings::default(),
            },
        }
    }

    /// Sets the version that clients see.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.protocol.version = version.into();
        self
    }

    /// Sets what the model is told about the server as a whole.
    pub fn instructions(mut self, instructions: impl Into<String>) -> Self {
        self.protocol.instructions = Some(instructions.into());
        self
    }

    /// Serves the tools, prompts and resources declared in a module and below it, as in `module(module_path!())`.
    pub fn module(mut self, path: impl Into<String>) -> Self {
        self.modules.insert(path.into());
        self
    }

    /// Serves a plugin's methods, with the plugin as their `&self`.
    pub fn plugin(mut self, plugin: impl Plugin) -> Self {
        self.plugins.push(plugin.into_toolset());
        self
    }

    /// Shares a value with every `#[elicit(context)]` parameter of type `&T`.
    /// For a `&dyn Trait`, give an `Arc<dyn Trait>`.
    pub fn context<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        self.settings
            .context
            .insert(TypeId::of::<T>(), Provider::Shared(Arc::new(value)));
        self
    }

    /// Builds a `T` for each request to a tool that takes one. An error ends that call.
    pub fn context_from<T: Send + Sync + 'static>(
        mut self,
        build: impl Fn(&Caller) -> Result<T, ToolError> + Send + Sync + 'static,
    ) -> Self {
        let provider = Provider::PerRequest(Box::new(move |caller| Ok(Arc::new(build(caller)?))));
        self.settings.context.insert(TypeId::of::<T>(), provider);
        self
    }

    /// The same as [`context_from`](Self::context_from), for a value that must be awaited.
    ///
    /// ```
    /// # use elicit_runtime::{Server, ToolError};
    /// # struct Account;
    /// # async fn account_of(_: &str) -> Result<Account, ToolError> { Ok(Account) }
    /// let server = Server::new("shop").context_from_async(async |caller| {
    ///     account_of(caller.actor().ok_or("Sign in first.")?.id()).await
    /// });
    /// ```
    pub fn context_from_async<T, F>(
        mut self,
        build: impl Fn(Caller) -> F + Send + Sync + 'static,
    ) -> Self
    where
        T: Send + Sync + 'static,
        F: Future<Output = Result<T, ToolError>> + Send + 'static,
    {
        let provider = Provider::Awaited(Box::new(move |caller| {
            let built = build(caller);
            Box::pin(async { Ok(Arc::new(built.await?) as _) })
        }));
        self.settings.context.insert(TypeId::of::<T>(), provider);
        self
    }

    /// Drops these keys from every call's arguments, for clients that add their own.
    /// A tool that has a parameter of that name still gets it.
    pub fn ignore_arguments(mut self, keys: impl IntoIterator<Item: Into<String>>) -> Self {
        self.settings
            .ignored_arguments
            .extend(keys.into_iter().map(Into::into));
        self
    }

    /// Adds a key of 32 bytes or more. The first key signs continuations, and all of them verify.
    pub fn key(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.keys.push(Key::new(bytes.as_ref()));
        self
    }

    /// Adds a key that only this process knows, so a flow survives neither a restart nor a move
    /// to another replica. Stdio does this by itself when it has no key.
    pub fn random_key(mut self) -> Self {
        self.keys.push(Key::random());
        self
    }

    /// Shortens the time in which an approval can be answered, from 120 seconds.
    pub fn approval_lifetime(mut self, lifetime: Duration) -> Self {
        self.settings.approval_lifetime = lifetime;
        self
    }

    /// Sets the limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// Lets each actor begin this many calls in a period. Callers without an actor share one allowance.
    ///
    /// They may come at once, and the allowance then fills again evenly. Past it, HTTP gives status
    /// 429 with `Retry-After`, and stdio an error. The answers to a call's questions do not use it up.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let server = elicit_runtime::Server::new("projects").rate_limit(60, Duration::from_secs(60));
    /// ```
    pub fn rate_limit(mut self, calls: u32, per: Duration) -> Self {
        self.protocol.rate = Some((calls, per));
        self
    }

    /// Prefers the prompts of this style, as in `prompt(terse = "…")`.
    pub fn style(mut self, style: impl Into<String>) -> Self {
        self.settings.style = Some(style.into());
        self
    }

    /// Shows a caller only the tools, prompts and resources for which `allow` is true. To that caller, the others do not
    /// exist: not in lists, not for calls, and not for rounds in flight.
    pub fn filter(
        mut self,
        allow: impl Fn(&Caller, &ToolInfo) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.settings.filter = Some(Arc::new(allow));
        self
    }

    /// Sets the kill switch, which is consulted right before every run of a tool with an approval.
    ///
    /// An error stops the run and is its text. The same continuation works once the gate reopens.
    pub fn gate<E: Display>(
        mut self,
        gate: impl Fn(&Caller, &ToolInfo) -> Result<(), E> + Send + Sync + 'static,
    ) -> Self {
        self.settings.gate = Some(Box::new(move |caller, tool| {
            gate(caller, tool).map_err(|error| error.to_string())
        }));
        self
    }

    /// Hears of each attempt to call a tool. The same events go to `tracing`, under the target `elicit`.
    pub fn on_event(mut self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Self {
        self.settings.listener = Some(Box::new(listener));
        self
    }

    /// Hears of each run of a tool with an approval, just before its body. A panic stops the run.
    pub fn on_run(mut self, listener: impl Fn(&Call, &ToolInfo) + Send + Sync + 'static) -> Self {
        self.settings.run_listener = Some(Box::new(listener));
        self
    }

    /// Keeps the claims and results of `once` tools in a store that all replicas share.
    ///
    /// ```
    /// use elicit_runtime::{MemoryStore, Server, elicit};
    ///
    /// /// Refund an order.
    /// #[elicit(tool, once, confirm = "Refund {id}?")]
    /// async fn refund(id: String) {}
    ///
    /// let server = Server::new("shop").module(module_path!()).store(MemoryStore::new());
    /// ```
    pub fn store(mut self, store: impl Store) -> Self {
        self.settings.claims = Some(Claims::new(store));
        self
    }

    /// Runs this tool without asking for its approval. Its policy still prepares, the gate still
    /// holds, and both the body and the event show the waiver.
    pub fn waive(mut self, tool: impl Into<String>) -> Self {
        self.settings.waived.insert(tool.into());
        self
    }

    /// Never asks the callers for whom `opted_out` is true. What needs an answer then does not run.
    pub fn opt_out(mut self, opted_out: impl Fn(&Caller) -> bool + Send + Sync + 'static) -> Self {
        self.protocol.opt_out = Some(Box::new(opted_out));
        self
    }

    /// Gives the callers for whom `is_plain` is true a boolean per member in place of a
    /// multi-select, for hosts that cannot draw one.
    pub fn plain_forms(
        mut self,
        is_plain: impl Fn(&Caller) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.settings.plain_forms = Some(Box::new(is_plain));
        self
    }

    /// With `false`, never asks clients older than protocol 2026-07-28, so that no question
    /// depends on a session. Over HTTP they are then served without sessions.
    pub fn live_forms(mut self, enabled: bool) -> Self {
        self.protocol.live_forms = enabled;
        self
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("name", &self.settings.name)
            .field("modules", &self.modules)
            .field("plugins", &self.plugins)
            .finish_non_exhaustive()
    }
}
