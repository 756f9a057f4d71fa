//! Tools that share a prefix and a state.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::{Shared, Tool};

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
            ..self.into_toolset()
        }
    }
}

/// The tools of a [`Plugin`], ready to be served.
pub struct Toolset {
    pub(crate) name: Cow<'static, str>,
    pub(crate) description: Option<&'static str>,
    pub(crate) tools: Vec<Tool>,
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
            name: name.into(),
            description,
            tools,
        }
    }

    /// The tools, each named `prefix__method`.
    pub(crate) fn into_tools(mut self) -> Vec<Tool> {
        for tool in &mut self.tools {
            tool.info.name = format!("{}__{}", self.name, tool.name()).into();
        }
        self.tools
    }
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
            .field("description", &self.description)
            .field("tools", &tools)
            .finish()
    }
}
