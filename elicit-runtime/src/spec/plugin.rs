//! The tools with which a model browses a server's types.

use schemars::JsonSchema;
use serde::Serialize;

use super::categories::STANDARD;
use super::index::{Index, Roots};
use super::{Category, Entry, Pattern, TypeSpec, graph};
use crate::call::tool::{Plugin, Toolset};
use crate::elicit;
use crate::error::ToolError;
use crate::value::shape::Shape;
use crate::value::traits::Elicitation;
use crate::value::wording::clipped;

/// Serves `list_types`, `describe_type`, `explore_type` and `graph_type`.
///
/// They show the types that the caller's other tools take, ask for and give, and all the types
/// inside those. A type is not shown if only tools that the [filter](crate::Server::filter) hides use it.
///
/// ```
/// use elicit_runtime::Server;
/// use elicit_runtime::spec::SpecPlugin;
///
/// let tools = Server::new("shop").plugin(SpecPlugin::new()).build()?;
/// assert_eq!(tools.list()[0].name, "describe_type");
/// # Ok::<(), elicit_runtime::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use = "a plugin does nothing until it is given to `Server::plugin`"]
pub struct SpecPlugin(Vec<&'static Shape>);

impl SpecPlugin {
    /// The plugin. Its tools have no prefix, unless it is [`named`](Plugin::named).
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows every caller a type that no signature names, such as one that an interview asks for.
    pub fn including<T: Elicitation>(mut self) -> Self {
        self.0.push(T::SHAPE);
        self
    }
}

impl Plugin for SpecPlugin {
    fn into_toolset(self) -> Toolset {
        Browser(self.0).unprefixed()
    }
}

#[derive(Serialize, JsonSchema)]
struct Types {
    types: Vec<Heading>,
}

#[derive(Serialize, JsonSchema)]
struct Heading {
    name: String,
    pattern: Pattern,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'static str>,
}

#[derive(Serialize, JsonSchema)]
struct Description {
    #[serde(flatten)]
    heading: Heading,
    categories: Vec<Outline>,
}

#[derive(Serialize, JsonSchema)]
struct Outline {
    name: &'static str,
    /// What each entry is about.
    entries: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Exploration {
    name: String,
    category: String,
    entries: Vec<Entry>,
}

struct Browser(Vec<&'static Shape>);

/// Describes the types that this server's tools take and give.
#[elicit(plugin = "types", read_only, emit = false)]
impl Browser {
    /// List the types that this server's tools take and give.
    #[elicit(tool)]
    fn list_types(&self, #[elicit(context)] roots: &Roots) -> Types {
        let types = self.index(roots).types.into_iter();
        Types {
            types: types.map(|(name, shape)| heading(name, shape)).collect(),
        }
    }

    /// Summarize a type, and outline the categories that `explore_type` can show of it.
    #[elicit(tool)]
    fn describe_type(
        &self,
        /// A name from `list_types`.
        name: &str,
        #[elicit(context)] roots: &Roots,
    ) -> Result<Description, ToolError> {
        let index = self.index(roots);
        let shape = index.find(name)?;
        let spec = TypeSpec::of(shape, &index.names);
        Ok(Description {
            heading: heading(spec.type_name, shape),
            categories: spec.categories.into_iter().map(outline).collect(),
        })
    }

    /// Show all that one category says of a type.
    #[elicit(tool)]
    fn explore_type(
        &self,
        /// A name from `list_types`.
        name: &str,
        /// `fields`, `variants`, `bounds`, `requires`, `ensures`, `source`, or another from `describe_type`.
        category: &str,
        #[elicit(context)] roots: &Roots,
    ) -> Result<Exploration, ToolError> {
        let index = self.index(roots);
        let spec = TypeSpec::of(index.find(name)?, &index.names);
        let entries = spec.category(category).to_vec();
        if entries.is_empty() && !STANDARD.contains(&category) {
            let known: Vec<_> = spec.categories.iter().map(|known| known.name).collect();
            return Err(ToolError::new(format_args!(
                "`{}` has no category `{}`. It has `{}`.",
                spec.type_name,
                clipped(category),
                known.join("`, `"),
            )));
        }
        Ok(Exploration {
            name: spec.type_name,
            category: category.to_owned(),
            entries,
        })
    }

    /// Draw a type and the types inside it, as a Mermaid flowchart.
    #[elicit(tool)]
    fn graph_type(
        &self,
        /// A name from `list_types`.
        name: &str,
        #[elicit(context)] roots: &Roots,
    ) -> Result<String, ToolError> {
        let index = self.index(roots);
        Ok(graph::mermaid(index.find(name)?, &index.names))
    }

    fn index(&self, roots: &Roots) -> Index {
        Index::new(roots.0.iter().chain(&self.0).copied())
    }
}

fn heading(name: String, shape: &Shape) -> Heading {
    Heading {
        name,
        pattern: Pattern::of(shape),
        summary: shape.prompts.plain,
    }
}

fn outline(Category { name, entries }: Category) -> Outline {
    let subject = |entry: Entry| entry.label.unwrap_or(entry.description);
    let mut entries: Vec<_> = entries.into_iter().map(subject).collect();
    entries.dedup();
    Outline { name, entries }
}
