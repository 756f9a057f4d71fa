//! Tools that share a prefix and a state, and the ways to serve them.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::{Shared, Tool, declared_in};

/// A value whose methods are served as tools, through [`Server::plugin`](crate::Server::plugin).
///
/// `#[elicit(plugin = "notes")]` on an `impl` block implements this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a plugin",
    note = "put `#[elicit(plugin = \"name\")]` on the `impl` block whose methods should be tools"
)]
pub trait Plugin: Sized {
    /// The plugin's tools, with `self` as their state.
    fn into_toolset(self) -> Toolset;

    /// The same tools under another prefix. This is how a generic plugin is served once per type.
    fn named(self, name: impl Into<String>) -> Toolset {
        Toolset {
            name: name.into().into(),
            prefixed: true,
            ..self.into_toolset()
        }
    }

    /// The same tools under their methods' own names, as a server that had no plugins listed them.
    fn unprefixed(self) -> Toolset {
        Toolset {
            prefixed: false,
            ..self.into_toolset()
        }
    }

    /// The same tools behind one meta-tool, which has the plugin's name, and lists and calls them.
    ///
    /// They ask, seek approval and pass the server's filter under their own names, as ever. On a
    /// session older than protocol 2026-07-28, calling the meta-tool also adds them to the list.
    fn lazy(self) -> Toolset {
        Toolset {
            lazy: true,
            ..self.into_toolset()
        }
    }
}

/// The tools of a [`Plugin`], or of a group of them, ready to be served.
#[must_use = "a toolset does nothing until it is given to `Server::plugin`"]
pub struct Toolset {
    name: Cow<'static, str>,
    description: Option<Cow<'static, str>>,
    pub(crate) tools: Vec<Tool>,
    members: Vec<Toolset>,
    modules: Vec<String>,
    prefixed: bool,
    lazy: bool,
}

/// The meta-tool that stands for some tools in the list.
pub(crate) struct MetaTool {
    pub(crate) name: Cow<'static, str>,
    pub(crate) description: Option<Cow<'static, str>>,
}

impl Toolset {
    pub(crate) fn new(
        name: &'static str,
        description: Option<&'static str>,
        state: Shared,
        mut tools: Vec<Tool>,
    ) -> Self {
        for tool in &mut tools {
            tool.state = Some(Arc::clone(&state));
        }
        Self {
            description: description.map(Cow::from),
            tools,
            ..Self::group(name)
        }
    }

    /// An empty group of plugins. Its name is that of its meta-tool, if it is served
    /// [lazily](Plugin::lazy), and is no part of its members' names.
    ///
    /// ```
    /// # use elicit_runtime::{Plugin, Server, Toolset, elicit};
    /// # struct Counter;
    /// # #[elicit(plugin = "counter")]
    /// # impl Counter { pub fn read(&self) -> u32 { 0 } }
    /// let counters = Toolset::group("counters")
    ///     .description("Counts of visits and of sales.")
    ///     .with(Counter.named("visits"))
    ///     .with(Counter.named("sales"));
    /// let tools = Server::new("shop").plugin(counters.lazy()).build()?;
    /// assert_eq!(tools.list().len(), 1);
    /// # Ok::<(), elicit_runtime::Error>(())
    /// ```
    pub fn group(name: impl Into<String>) -> Self {
        Self {
            name: name.into().into(),
            description: None,
            tools: Vec::new(),
            members: Vec::new(),
            modules: Vec::new(),
            prefixed: true,
            lazy: false,
        }
    }

    /// Adds a plugin, which keeps its own prefix. Of nested lazy toolsets, the outermost is listed.
    pub fn with(mut self, plugin: impl Plugin) -> Self {
        self.members.push(plugin.into_toolset());
        self
    }

    /// Adds the tools declared in a module and below it, as [`Server::module`](crate::Server::module) does.
    pub fn module(mut self, path: impl Into<String>) -> Self {
        self.modules.push(path.into());
        self
    }

    /// Sets what the meta-tool tells the model, in place of the `impl` block's doc comment.
    pub fn description(mut self, description: impl Into<String>) -> Self {
        self.description = Some(description.into().into());
        self
    }

    /// The modules that it and its members name.
    pub(crate) fn modules(&self) -> Vec<&String> {
        let inner = self.members.iter().flat_map(Self::modules);
        self.modules.iter().chain(inner).collect()
    }

    /// The tools, each named `prefix__method`.
    pub(crate) fn into_tools(self) -> Vec<Tool> {
        let mut tools = self.tools;
        if self.prefixed {
            for tool in &mut tools {
                tool.info.name = format!("{}__{}", self.name, tool.name()).into();
            }
        }
        tools.extend(self.members.into_iter().flat_map(Self::into_tools));
        tools.extend(declared_tools(&self.modules));
        if self.lazy {
            let meta_tool = Arc::new(MetaTool {
                name: self.name,
                description: self.description,
            });
            for tool in &mut tools {
                tool.meta_tool = Some(Arc::clone(&meta_tool));
            }
        }
        tools
    }
}

/// The tools declared in some modules and below them, each once.
fn declared_tools(modules: &[String]) -> Vec<Tool> {
    let mut declared: Vec<_> = modules
        .iter()
        .flat_map(|module| declared_in(module))
        .collect();
    // One module may lie inside another.
    declared.sort_by_key(|declared| (declared.module, std::ptr::from_ref(*declared)));
    declared.dedup_by(|left, right| std::ptr::eq(*left, *right));
    declared
        .into_iter()
        .flat_map(|declared| (declared.tools)())
        .collect()
}

impl Plugin for Toolset {
    fn into_toolset(self) -> Toolset {
        self
    }
}

impl fmt::Debug for Toolset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tools: Vec<_> = self.tools.iter().map(Tool::name).collect();
        f.debug_struct("Toolset")
            .field("name", &self.name)
            .field("tools", &tools)
            .field("members", &self.members)
            .field("lazy", &self.lazy)
            .finish_non_exhaustive()
    }
}
