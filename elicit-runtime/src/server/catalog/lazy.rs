//! Serves the tools of a lazy plugin through one meta-tool.
//!
//! A call through it becomes a call of the tool itself before anything else is decided, so
//! continuations, the filter, the gate and events never see the meta-tool.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use rmcp::model::{CallToolResult, ToolAnnotations};
use serde_json::{Map, Value, json};

use super::{Served, Tools};
use crate::call::caller::Caller;
use crate::call::settings::ServerSettings;
use crate::call::tool::{self, MetaTool, Tool, ToolKind};
use crate::lock::locked;
use crate::server::protocol::wire;
use crate::value::convert;
use crate::value::escape::escaped;
use crate::value::shape::Field;
use crate::value::wording::clipped;

const USAGE: &str = "Call this without arguments to see its tools and their schemas. \
    Then call it with `tool` and `arguments` to run one.";

/// A meta-tool, with those of its tools that one caller may use. There is at least one.
pub(crate) struct Lazy<'a> {
    meta_tool: &'a MetaTool,
    members: Vec<&'a Arc<Served>>,
}

/// The meta-tools that an older session has called, or `None` where no session has begun.
#[derive(Default)]
pub(crate) struct Opened(Mutex<Option<BTreeSet<String>>>);

/// Each session is served by a clone of the tools, so a clone starts without one.
impl Clone for Opened {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Opened {
    pub(crate) fn begin_session(&self) {
        self.names().get_or_insert_default();
    }

    /// Gives `true` if the session's list has changed.
    pub(crate) fn open(&self, name: &str) -> bool {
        (self.names().as_mut()).is_some_and(|names| names.insert(name.to_owned()))
    }

    pub(crate) fn so_far(&self) -> BTreeSet<String> {
        self.names().clone().unwrap_or_default()
    }

    fn names(&self) -> MutexGuard<'_, Option<BTreeSet<String>>> {
        locked(&self.0)
    }
}

/// What is wrong with the names of the meta-tools.
pub(crate) fn problems(tools: &BTreeMap<(ToolKind, String), Tool>) -> BTreeSet<String> {
    let mut first = BTreeMap::new();
    let problem = |meta_tool: &Arc<MetaTool>| {
        let (name, address) = (&*meta_tool.name, Arc::as_ptr(meta_tool));
        let shared = *first.entry(name.to_owned()).or_insert(address) != address;
        let problem = tool::name_problem(name).or_else(|| {
            (shared || tools.contains_key(&(ToolKind::Tool, name.to_owned())))
                .then(|| "another tool has its name; rename it with `.named(…)`".to_owned())
        })?;
        Some(format!("lazy plugin `{}`: {problem}", escaped(name)))
    };
    let meta_tools = tools.values().filter_map(|tool| tool.meta_tool.as_ref());
    meta_tools.filter_map(problem).collect()
}

/// What `tools/list` gives for these tools, in the order of the names.
pub(crate) fn listing<'a>(
    served: impl Iterator<Item = &'a Arc<Served>>,
    opened: &BTreeSet<String>,
) -> Vec<rmcp::model::Tool> {
    let (mut list, mut lazies) = (Vec::new(), BTreeMap::new());
    for served in served {
        let behind = served.tool.meta_tool.as_deref();
        if let Some(meta_tool) = behind {
            let members = Vec::new();
            let lazy = lazies.entry(&meta_tool.name);
            let lazy = lazy.or_insert(Lazy { meta_tool, members });
            lazy.members.push(served);
        }
        if behind.is_none_or(|meta_tool| opened.contains(&*meta_tool.name)) {
            list.push(served.listing.clone());
        }
    }
    list.extend(lazies.values().map(Lazy::listing));
    list.sort_by(|left, right| left.name.cmp(&right.name));
    list
}

impl Tools {
    /// The meta-tool of this name, unless the filter hides all that is behind it.
    pub(crate) fn lazy(&self, name: &str, caller: &Caller) -> Option<Lazy<'_>> {
        if self.get(name).is_some() {
            return None;
        }
        let is_member = |served: &&Arc<Served>| {
            (served.tool.meta_tool.as_ref()).is_some_and(|meta_tool| meta_tool.name == name)
        };
        let members: Vec<_> = self.visible(caller).filter(is_member).collect();
        let meta_tool = members.first()?.tool.meta_tool.as_deref()?;
        Some(Lazy { meta_tool, members })
    }

    pub(crate) fn has_lazy_plugins(&self) -> bool {
        let mut served = self.catalog.served.iter();
        served.any(|served| served.tool.meta_tool.is_some())
    }
}

impl<'a> Lazy<'a> {
    /// Gives the tool that is meant, and leaves its own arguments in `arguments`.
    /// Where no tool is to run, gives the meta-tool's own answer instead.
    pub(crate) fn route(
        &self,
        arguments: &mut Map<String, Value>,
        settings: &ServerSettings,
    ) -> Result<&'a Arc<Served>, Box<CallToolResult>> {
        let refusal = |text| {
            Box::new(wire::error(format!(
                "This request ran nothing. {text} {USAGE}"
            )))
        };
        arguments.retain(|key, _| {
            !settings.ignored_arguments.contains(key) || key == "tool" || key == "arguments"
        });
        let (name, inner) =
            envelope(std::mem::take(arguments), settings.limits.depth).map_err(refusal)?;
        *arguments = inner;
        match name {
            Some(name) => self.member(name.trim()).map_err(refusal),
            None if arguments.is_empty() => {
                let listings: Vec<_> = self.members.iter().map(|served| &served.listing).collect();
                let list = json!({ "tools": listings });
                Err(Box::new(CallToolResult::structured(list)))
            }
            None => Err(refusal("`arguments` came without a `tool`.".to_owned())),
        }
    }

    /// The prefix may be left out where it is the meta-tool's own name.
    fn member(&self, name: &str) -> Result<&'a Arc<Served>, String> {
        let named = |name: &str| self.members.iter().find(|one| one.tool.name() == name);
        let prefixed = format!("{}__{name}", self.meta_tool.name);
        let found = named(name).or_else(|| named(&prefixed));
        found.copied().ok_or_else(|| {
            format!(
                "`{}` has no tool named `{}`. Did you mean `{}`?",
                self.meta_tool.name,
                clipped(name),
                convert::nearest(name, self.names()).unwrap_or_default(),
            )
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|served| served.tool.name())
    }

    fn listing(&self) -> rmcp::model::Tool {
        let description = match &self.meta_tool.description {
            Some(description) => format!("{description}\n\n{USAGE}"),
            None => USAGE.to_owned(),
        };
        let names: Vec<_> = self.names().collect();
        let properties = json!({
            "tool": { "type": "string", "enum": names, "description": "The tool to run." },
            "arguments": { "type": "object", "description": "That tool's arguments." },
        });
        let schema = [("type", "object".into()), ("properties", properties)];
        let schema = Map::from_iter(schema.map(|(key, value)| (key.to_owned(), value)));
        let mut listing = rmcp::model::Tool::new(self.meta_tool.name.clone(), description, schema);
        if self.members.iter().all(|served| served.tool.info.read_only) {
            listing.annotations = Some(ToolAnnotations::new().read_only(true));
        }
        listing
    }
}

/// Reads `{tool, arguments}`.
fn envelope(
    mut given: Map<String, Value>,
    depth: usize,
) -> Result<(Option<String>, Map<String, Value>), String> {
    const TOOL: &Field = &Field::new::<Option<String>>("tool");
    const ARGUMENTS: &Field = &Field::new::<Option<Map<String, Value>>>("arguments");
    // An object is left for the tool to judge. Only what must first become one is read here.
    let object = given.get_mut("arguments").filter(|value| value.is_object());
    let object = object.map(Value::take);
    let read = convert::record(&[TOOL, ARGUMENTS], &given, depth.saturating_add(2));
    let mut read = read.map_err(|faults| {
        let faults: Vec<_> = faults.iter().map(|fault| format!("{fault}.")).collect();
        faults.join(" ")
    })?;
    let name = read.get("tool").and_then(Value::as_str).map(str::to_owned);
    match object.or_else(|| read.remove("arguments")) {
        Some(Value::Object(arguments)) => Ok((name, arguments)),
        _ => Ok((name, Map::new())),
    }
}
