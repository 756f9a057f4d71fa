//! What expansion says about a tool: its name, its parameters, and how to run it.

mod arguments;
mod audit;
mod handles;
mod kind;
mod plugin;

use std::any::{Any, TypeId, type_name};
use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use rmcp::model::{CallToolResult, Extensions};
use serde_json::{Map, Value};

pub(crate) use audit::name_problem;
pub(crate) use kind::COMPLETE;
pub use kind::ToolKind;
pub(crate) use plugin::MetaTool;
pub use plugin::{Plugin, Toolset};

use self::handles::HandleUse;
use self::kind::Completion;
use crate::call::approval::{Answer, Confirm, Policy, Retype};
use crate::call::event::Reason;
use crate::call::handle::holds_handle;
use crate::call::proposition::Proposition;
use crate::call::round::{Halt, Round};
use crate::value::schema::Describe;
use crate::value::shape::{Field, Shape};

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
    /// The types that it takes from the context, with their names.
    pub(crate) context: Vec<(TypeId, &'static str)>,
    pub(crate) returns: Returns,
    pub(crate) approval: Option<ApprovalSpec>,
    pub(crate) handles: HandleUse,
    /// Whether its calls go into a recording.
    pub(crate) recorded: bool,
    /// What add-ons know of it, by type.
    pub extensions: Extensions,
    /// Whether the parameters that are open in a round share one form.
    pub(crate) one_form: bool,
    /// Whether it asks on a local page alone, where it may ask for secrets.
    pub(crate) page_only: bool,
    pub(crate) visits: bool,
    pub(crate) interviews: bool,
    /// Whether it takes `&Call`, and so may report progress.
    pub(crate) reports: bool,
    /// A sync function may block, so it gets a thread of its own.
    pub(crate) blocking: bool,
    /// Whether a first round always ends in its confirmation, with no expression evaluated before.
    pub(crate) confirms_first: bool,
    /// The `self` of a plugin's method.
    pub(crate) state: Option<Shared>,
    /// What is listed in its place, if its plugin is lazy.
    pub(crate) meta_tool: Option<Arc<MetaTool>>,
    pub(crate) run: Run,
}

/// Who gives a parameter its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FilledBy {
    Model,
    Person,
    /// The model, and the person for the rest.
    Both,
}

/// A parameter that the model or the person fills.
#[derive(Clone, Copy)]
pub struct Param {
    pub(crate) field: Field,
    pub(crate) filled_by: FilledBy,
    /// The schema of a type that has no shape of its own.
    pub(crate) foreign: Option<Describe>,
    pub(crate) has_choices: bool,
    /// Whether it is `None` when the person cannot be asked, or declines.
    pub(crate) optional: bool,
}

/// The type of a tool's value.
#[derive(Clone, Copy, Default)]
pub struct Returns {
    /// `None` for rmcp's own result, which has no output schema.
    pub(crate) schema: Option<Describe>,
    pub(crate) shape: Option<&'static Shape>,
    pub(crate) establishes: Option<&'static Proposition>,
}

/// The value of a tool that ran.
#[derive(Debug)]
pub enum Output {
    /// Any serializable value.
    Json(Value),
    /// rmcp's own result, which passes through.
    Raw(Box<CallToolResult>),
}

/// What is known of a tool's approval before its policy is built.
#[derive(Clone, Copy)]
pub struct ApprovalSpec {
    pub(crate) policy: &'static str,
    pub(crate) version: u32,
    pub(crate) form_name: &'static str,
    pub(crate) answer: Field,
    pub(crate) proposal: Option<&'static Shape>,
    pub(crate) refusal: fn(Reason) -> Option<String>,
    pub(crate) once: bool,
    /// Its lifetime, in place of the server's.
    pub(crate) within: Option<Duration>,
}

impl ApprovalSpec {
    /// The spec of policy `P`, whose form has this name. A scalar answer goes under `key`.
    pub fn new<P: Policy>(form_name: &'static str, key: &'static str) -> Self {
        Self {
            policy: P::ID,
            version: P::VERSION,
            form_name,
            answer: P::Answer::field(key),
            proposal: None,
            refusal: P::refusal,
            once: false,
            within: None,
        }
    }

    /// Marks it `once`.
    #[must_use]
    pub fn once(self) -> Self {
        Self { once: true, ..self }
    }

    /// Sets its lifetime.
    #[must_use]
    pub fn within(self, seconds: u64) -> Self {
        let within = Some(Duration::from_secs(seconds));
        Self { within, ..self }
    }

    /// The spec of the policy that `build` would give. It is never called: it only names the type.
    pub fn of<P: Policy, F>(
        name: &'static str,
        proposal: Option<&'static Shape>,
        _build: impl FnOnce() -> F,
    ) -> Self
    where
        F: Future<Output = Result<P, Halt>>,
    {
        Self {
            proposal,
            ..Self::new::<P>(name, name)
        }
    }
}

impl Param {
    /// An argument. `foreign` describes a type that has no shape.
    pub fn argument(field: Field, foreign: Option<Describe>) -> Self {
        Self {
            field,
            filled_by: FilledBy::Model,
            foreign,
            has_choices: false,
            optional: false,
        }
    }

    /// A parameter marked `ask`.
    pub fn ask(field: Field) -> Self {
        Self {
            filled_by: FilledBy::Person,
            ..Self::argument(field, None)
        }
    }

    /// A parameter marked `ask_missing`.
    pub fn ask_missing(field: Field) -> Self {
        Self {
            filled_by: FilledBy::Both,
            ..Self::argument(field, None)
        }
    }

    /// Marks the parameter `optional`.
    #[must_use]
    pub fn optional(self) -> Self {
        Self {
            optional: true,
            ..self
        }
    }

    /// Says that the parameter has a `choices` option.
    #[must_use]
    pub fn choices(self) -> Self {
        Self {
            has_choices: true,
            ..self
        }
    }
}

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
            context: Vec::new(),
            returns: Returns::default(),
            approval: None,
            handles: HandleUse::default(),
            recorded: true,
            extensions: Extensions::new(),
            one_form: false,
            page_only: false,
            visits: false,
            interviews: false,
            reports: false,
            blocking: false,
            confirms_first: false,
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
        /// Marks it `destructive`, or not.
        fn destructive(tool, destructive: bool) { tool.info.destructive = Some(destructive) }
        /// Marks it `idempotent`.
        fn idempotent(tool) { tool.info.idempotent = true }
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

    pub(crate) fn name(&self) -> &str {
        &self.info.name
    }

    /// The parameters for which a person may be asked.
    pub(crate) fn asked(&self) -> impl Iterator<Item = &Param> {
        self.params
            .iter()
            .filter(|param| param.filled_by != FilledBy::Model)
    }

    pub(crate) fn returns_nothing(&self) -> bool {
        self.returns
            .shape
            .is_some_and(|shape| matches!(shape.kind, crate::value::shape::Kind::Unit))
    }

    pub(crate) fn is_once(&self) -> bool {
        self.approval.is_some_and(|approval| approval.once)
    }

    /// Whether its policy is the author's, and so may have words of its own.
    pub(crate) fn has_own_policy(&self) -> bool {
        (self.approval)
            .is_some_and(|approval| ![Confirm::ID, Retype::ID].contains(&approval.policy))
    }

    /// Its policy's own words for a refusal.
    pub(crate) fn refusal_text(&self, reason: Reason) -> Option<String> {
        (self.approval?.refusal)(reason)
    }

    pub(crate) fn may_ask(&self) -> bool {
        self.approval.is_some() || self.visits || self.interviews || self.asked().next().is_some()
    }
}

/// Tools that [`Server::module`](crate::Server::module) can find.
pub struct Declared {
    /// The module that declares them.
    pub module: &'static str,
    /// Builds them.
    pub tools: fn() -> Vec<Tool>,
}

inventory::collect!(Declared);

/// The tools declared in a module and below it, in no particular order.
pub(crate) fn declared_in(module: &str) -> impl Iterator<Item = &'static Declared> {
    inventory::iter::<Declared>().filter(move |declared| is_within(declared.module, module))
}

/// Whether `path` is that of `module`, or of a module below it.
pub(crate) fn is_within(path: &str, module: &str) -> bool {
    let rest = path.strip_prefix(module);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}
