//! What expansion says about a tool: its name, its parameters, and how to run it.

mod approval;
mod arguments;
mod audit;
mod converted;
mod declared;
mod handles;
mod kind;
mod param;
mod plugin;
mod texts;

use std::any::{Any, TypeId, type_name};
use std::borrow::Cow;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use rmcp::model::{CallToolResult, Extensions};
use serde_json::{Map, Value};

pub use approval::ApprovalSpec;
pub(crate) use approval::Quorum;
pub(crate) use audit::name_problem;
pub(crate) use converted::{Arguments, Sent};
pub use declared::Declared;
pub(crate) use declared::{declared_in, is_within};
pub use kind::ToolKind;
pub(crate) use kind::{COMPLETE, Listing, Typed};
pub(crate) use param::FilledBy;
pub use param::Param;
pub(crate) use plugin::MetaTool;
pub use plugin::{Plugin, Toolset};

use self::handles::HandleUse;
use self::kind::Completion;
use crate::call::approval::{Confirm, Policy, REASON, Retype};
use crate::call::around::{Lendable, LentType};
use crate::call::event::Reason;
use crate::call::handle::holds_handle;
use crate::call::proposition::Proposition;
use crate::call::round::{Halt, Round};
use crate::value::json::LazyJson;
use crate::value::schema::{self, Describe};
use crate::value::shape::{Kind, Shape};

/// The name of the form that asks for a visit.
pub(crate) const VISIT: &str = "visit";

/// Resolves the parameters of one round and, if the decision allows it, runs the body.
pub type Run = fn(Arc<Round>) -> BoxFuture<'static, Result<Output, Halt>>;

pub(crate) type Shared = Arc<dyn Any + Send + Sync>;

/// A type that a server can share with its tools.
#[diagnostic::on_unimplemented(
    message = "calls on any thread share their context, and `{Self}` cannot be shared",
    note = "make the type `Send` and `Sync`; for a `dyn Trait`, declare `trait Trait: Send + Sync`"
)]
pub trait Context: 'static {}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync + 'static> Context for T {}

/// What a server may decide on, in [`Server::filter`](crate::Server::filter) and
/// [`Server::gate`](crate::Server::gate).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToolInfo {
    /// The name by which the tool is called.
    pub name: Cow<'static, str>,
    /// Whether it is a tool, a prompt or a resource.
    pub kind: ToolKind,
    /// A resource's URI, or its template.
    pub uri: Option<Cow<'static, str>>,
    /// Its `scopes` option.
    pub scopes: &'static [&'static str],
    /// Whether it is marked `read_only`.
    pub read_only: bool,
    /// What its `destructive` option says, if it has one.
    pub destructive: Option<bool>,
    /// Whether it is marked `idempotent`.
    pub idempotent: bool,
    /// What its `open_world` option says, if it has one.
    pub open_world: Option<bool>,
    /// Its `group` option, which clients never see.
    pub group: Option<&'static str>,
}

/// A tool, as its expansion builds it.
pub struct Tool {
    pub(crate) info: ToolInfo,
    /// The path of the function, for start-up errors.
    pub(crate) origin: &'static str,
    pub(crate) title: Option<&'static str>,
    pub(crate) description: Option<Cow<'static, str>>,
    pub(crate) icon: Option<&'static str>,
    pub(crate) meta: Map<String, Value>,
    pub(crate) mime: Option<&'static str>,
    pub(crate) params: Vec<Param>,
    completions: Vec<Completion>,
    pub(crate) listing: Listing,
    /// Whether it says `read_only = false`, which is listed although clients assume it.
    pub(crate) denies_read_only: bool,
    /// The same for `idempotent = false`.
    pub(crate) denies_idempotent: bool,
    /// The types that it takes from the context, with their names.
    pub(crate) context: Vec<(TypeId, &'static str)>,
    /// The types that it takes from a hook.
    pub(crate) lent: Vec<LentType>,
    pub(crate) returns: Returns,
    pub(crate) approval: Option<ApprovalSpec>,
    pub(crate) handles: HandleUse,
    /// Whether its calls go into a recording.
    pub(crate) recorded: bool,
    /// What add-ons know of it, by type.
    pub extensions: Extensions,
    /// Whether the parameters that are open in a round share one form.
    pub(crate) one_form: bool,
    /// Whether it asks on a page alone, where it may ask for secrets.
    pub(crate) page_only: bool,
    /// Whether it asks in a card even if the client has forms too.
    pub(crate) prefers_card: bool,
    /// Whether it has a `visit` parameter.
    pub(crate) visits: bool,
    /// Whether it takes `&Interview`.
    pub(crate) interviews: bool,
    /// Whether it is marked `task`.
    pub(crate) is_task: bool,
    /// Whether its questions may go to a hosted page. It is set when the server starts.
    pub(crate) may_be_hosted: bool,
    /// Whether it takes `&Call`, and so may report progress.
    pub(crate) reports: bool,
    /// Whether it is a sync function, which may block and so gets a thread of its own.
    pub(crate) blocking: bool,
    /// Whether a first round always ends in its confirmation, with no expression evaluated before.
    pub(crate) confirms_first: bool,
    /// Whether its body calls a fallback. It then takes any arguments as they are, and has no hooks.
    pub(crate) forwards: bool,
    /// The `self` of a plugin's method.
    pub(crate) state: Option<Shared>,
    /// What is listed in its place, if its plugin is lazy.
    pub(crate) meta_tool: Option<Arc<MetaTool>>,
    pub(crate) run: Run,
}

/// The type of a tool's value.
#[derive(Clone, Copy, Default)]
pub struct Returns {
    /// `None` for rmcp's own result, unless the tool has the `output` option.
    pub(crate) schema: Option<Describe>,
    pub(crate) shape: Option<&'static Shape>,
    /// The same shape, if it holds a secret.
    pub(crate) with_secret: Option<&'static Shape>,
    pub(crate) establishes: Option<&'static Proposition>,
    /// Whether the output schema has the value under `result`. It is set when the server starts.
    pub(crate) is_wrapped: bool,
}

/// The value of a tool that ran.
#[derive(Debug)]
pub enum Output {
    /// Any serializable value.
    Json(LazyJson),
    /// The same, from a run on arguments that the person has edited.
    Edited {
        /// The tool's value.
        value: Value,
        /// The new arguments, by key.
        edited: Map<String, Value>,
    },
    /// rmcp's own result, which passes through.
    Raw(Box<CallToolResult>),
}

impl Output {
    pub(crate) fn tree(value: Value) -> Self {
        Self::Json(LazyJson::Tree(value))
    }

    /// The tool's value, unless it has built its own result.
    pub(crate) fn value(&self) -> Option<Cow<'_, Value>> {
        match self {
            Self::Json(json) => Some(json.to_value()),
            Self::Edited { value, .. } => Some(Cow::Borrowed(value)),
            Self::Raw(_) => None,
        }
    }
}

/// Writes builder methods. Each takes the tool by value, runs its body on it, and gives it back.
macro_rules! setters {
    ($($(#[$doc:meta])* fn $name:ident($tool:ident $(, $arg:ident: $type:ty)*) $body:block)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self $(, $arg: $type)*) -> Self {
            let $tool = &mut self;
            $body;
            self
        }
    )*};
}

impl Tool {
    /// A tool without parameters, for the function at the path `origin`.
    pub fn new(name: &'static str, origin: &'static str, run: Run) -> Self {
        Self {
            info: ToolInfo::new(ToolKind::Tool, name),
            origin,
            title: None,
            description: None,
            icon: None,
            meta: Map::new(),
            mime: None,
            params: Vec::new(),
            completions: Vec::new(),
            listing: Listing::Variants,
            denies_read_only: false,
            denies_idempotent: false,
            context: Vec::new(),
            lent: Vec::new(),
            returns: Returns::default(),
            approval: None,
            handles: HandleUse::default(),
            recorded: true,
            extensions: Extensions::new(),
            one_form: false,
            page_only: false,
            prefers_card: false,
            visits: false,
            interviews: false,
            is_task: false,
            may_be_hosted: false,
            reports: false,
            blocking: false,
            confirms_first: false,
            forwards: false,
            state: None,
            meta_tool: None,
            run,
        }
    }

    setters! {
        /// Sets the name that people see.
        fn title(tool, title: &'static str) { tool.title = Some(title) }
        /// Sets what the model reads.
        fn description(tool, text: &'static str) { tool.description = Some(text.into()) }
        /// Marks it `read_only`.
        fn read_only(tool) { tool.info.read_only = true }
        /// Marks it `read_only = false`.
        fn not_read_only(tool) { tool.denies_read_only = true }
        /// Marks it `destructive`, or not.
        fn destructive(tool, destructive: bool) { tool.info.destructive = Some(destructive) }
        /// Marks it `idempotent`.
        fn idempotent(tool) { tool.info.idempotent = true }
        /// Marks it `idempotent = false`.
        fn not_idempotent(tool) { tool.denies_idempotent = true }
        /// Marks it `open_world`, or not.
        fn open_world(tool, open: bool) { tool.info.open_world = Some(open) }
        /// Puts it in a group, for the server's filter.
        fn group(tool, group: &'static str) { tool.info.group = Some(group) }
        /// Sets the URL of its icon.
        fn icon(tool, url: &'static str) { tool.icon = Some(url) }
        /// Adds an entry to its `_meta`.
        fn meta(tool, key: &str, value: Value) { tool.meta.insert(key.to_owned(), value) }
        /// Adds a parameter.
        fn param(tool, param: Param) {
            tool.handles.reads |= param.may_hold_handle();
            tool.params.push(param)
        }

        /// Puts an approval in front of it.
        fn approval(tool, approval: ApprovalSpec) { tool.approval = Some(approval) }
        /// Has its parameters share one form.
        fn one_form(tool) { tool.one_form = true }
        /// Says that it has a `visit` parameter.
        fn visits(tool) { tool.visits = true }
        /// Marks it `via = page`.
        fn via_page(tool) { tool.page_only = true }
        /// Marks it `via = card`.
        fn via_card(tool) { tool.prefers_card = true }
        /// Says that it takes `&Interview`.
        fn interviews(tool) { tool.interviews = true }
        /// Says that it takes `&Call`.
        fn reports(tool) { tool.reports = true }
        /// Leaves its calls out of recordings.
        fn unrecorded(tool) { tool.recorded = false }
        /// Says that it is a sync function.
        fn blocking(tool) { tool.blocking = true }
        /// Says that nothing which may block comes before the confirmation.
        fn confirms_first(tool) { tool.confirms_first = true }
    }

    /// Sets the type of its value, and adds what that establishes to the description.
    #[must_use]
    pub fn returns(mut self, returns: Returns) -> Self {
        self.handles.gives = returns.shape.is_some_and(holds_handle);
        if let Some(established) = returns.establishes.map(Proposition::announcement) {
            self.description = Some(match self.description {
                Some(text) => format!("{text}\n\n{established}").into(),
                None => established.into(),
            });
        }
        Self { returns, ..self }
    }

    /// Says that it takes a `T` from the context.
    #[must_use]
    pub fn context<T: Context>(mut self) -> Self {
        self.context.push((TypeId::of::<T>(), type_name::<T>()));
        self
    }

    /// Says that it takes a `T` that a hook lends.
    #[must_use]
    pub fn lent<T: Lendable>(mut self) -> Self {
        self.lent.push(LentType::of::<T>());
        self
    }

    pub(crate) fn name(&self) -> &str {
        &self.info.name
    }

    /// The parameters for which a person may be asked.
    pub(crate) fn asked(&self) -> impl Iterator<Item = &Param> {
        self.params
            .iter()
            .filter(|param| param.filled_by != FilledBy::Model)
    }

    pub(crate) fn asked_named(&self, name: &str) -> Option<&Param> {
        self.asked().find(|param| param.field.name == name)
    }

    /// The arguments that the person may change before they approve.
    pub(crate) fn editable(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| param.is_editable)
    }

    pub(crate) fn is_editable(&self) -> bool {
        self.editable().next().is_some()
    }

    pub(crate) fn output_schema(&self) -> Option<schema::OutputSchema> {
        let describe = self.returns.schema?;
        let describe = |generator: &mut _| match self.returns.with_secret {
            // A `JsonSchema` that elicit did not write would list the secrets.
            Some(shape) => schema::of_shape(shape, generator),
            None => describe(generator),
        };
        // What the result may hold beside its status and its value, with the type of each.
        let mut extras = Vec::new();
        if self.has_own_policy() || self.has_job() || self.may_be_hosted {
            extras.push(("message", "string"));
        }
        if self.approval.is_some_and(|approval| approval.asks_reason) || self.may_be_hosted {
            extras.push((REASON, "string"));
        }
        if self.is_editable() {
            extras.push(("edited", "object"));
        }
        let mut statuses = Vec::new();
        if self.has_status() {
            statuses.extend(["completed", "declined", "cancelled"]);
        }
        if self.can_be_followed() {
            statuses.push("running");
            extras.push(("task", "string"));
        }
        if self.may_be_hosted {
            statuses.push("pending");
            extras.push(("url", "string"));
        }
        Some(schema::output(describe, &statuses, &extras))
    }

    pub(crate) fn returns_nothing(&self) -> bool {
        self.returns
            .shape
            .is_some_and(|shape| matches!(shape.kind, Kind::Unit))
    }

    pub(crate) fn is_once(&self) -> bool {
        self.approval.is_some_and(|approval| approval.once)
    }

    /// The other people who must approve it, if it has `by`.
    pub(crate) fn quorum(&self) -> Option<Quorum> {
        self.approval?.by
    }

    /// Whether a call may give a task's id in place of its ending.
    pub(crate) fn can_be_followed(&self) -> bool {
        self.is_task || self.may_be_hosted
    }

    /// Whether its policy is the author's, and so may have words of its own.
    pub(crate) fn has_own_policy(&self) -> bool {
        self.approval
            .is_some_and(|approval| ![Confirm::ID, Retype::ID].contains(&approval.policy))
    }

    /// Its policy's own words for a refusal.
    pub(crate) fn refusal_text(&self, reason: Reason) -> Option<String> {
        (self.approval?.refusal)(reason)
    }

    /// Whether its body may run apart from its request.
    pub(crate) fn has_job(&self) -> bool {
        self.is_task || self.interviews
    }

    /// Whether a call may end in another way than with its value, so that its result has a `status`.
    pub(crate) fn has_status(&self) -> bool {
        self.may_ask() || self.is_task
    }

    pub(crate) fn may_ask(&self) -> bool {
        self.approval.is_some() || self.has_questions()
    }

    /// Whether it may ask anything but an approval.
    pub(crate) fn has_questions(&self) -> bool {
        self.visits || self.interviews || self.is_editable() || self.asked().next().is_some()
    }
}
