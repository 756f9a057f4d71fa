//! The prompts and resources of a started server, and how they are listed.

use std::cmp::Reverse;
use std::sync::Arc;

use rmcp::model::{Icon, MetaObject, Prompt, PromptArgument, Resource, ResourceTemplate};
use serde_json::Value;

use super::uri_template::UriTemplate;
use crate::call::tool::{Tool, ToolKind};

/// A server has few of these, so it looks through them.
pub(crate) struct Content {
    /// In the order of their kinds and names.
    pub(crate) all: Vec<Arc<Tool>>,
    /// The resources, the most precise first.
    routes: Vec<(UriTemplate, Arc<Tool>)>,
}

impl Content {
    pub(crate) fn new(all: Vec<Tool>, problems: &mut Vec<String>) -> Self {
        let all: Vec<_> = all.into_iter().map(Arc::new).collect();
        let mut routes: Vec<(UriTemplate, Arc<Tool>)> = Vec::new();
        for tool in &all {
            let Some(template) = tool.info.uri.as_deref().and_then(UriTemplate::new) else {
                continue;
            };
            let pattern = template.pattern.as_str();
            if let Some((_, other)) = routes
                .iter()
                .find(|(one, _)| one.pattern.as_str() == pattern)
            {
                let (uri, first, second) = (key(tool), other.origin, tool.origin);
                problems.push(format!(
                    "two resources are at `{uri}`: {first} and {second}. Give one another URI"
                ));
            }
            routes.push((template, Arc::clone(tool)));
        }
        routes.sort_by_key(|(template, tool)| (is_template(tool), Reverse(template.precision)));
        Self { all, routes }
    }

    pub(crate) fn of(&self, kind: ToolKind) -> impl Iterator<Item = &Arc<Tool>> {
        self.all.iter().filter(move |tool| tool.info.kind == kind)
    }

    /// A prompt by its name, or a resource by its template as that is listed.
    pub(crate) fn named(&self, kind: ToolKind, name: &str) -> Option<&Arc<Tool>> {
        self.of(kind).find(|tool| key(tool) == name)
    }

    /// The resource that a URI means. That is the same for every caller, whatever the filter hides.
    pub(crate) fn at(&self, uri: &str) -> Option<(&UriTemplate, &Arc<Tool>)> {
        let (template, tool) = self
            .routes
            .iter()
            .find(|(template, _)| template.matches(uri))?;
        Some((template, tool))
    }
}

fn key(tool: &Tool) -> &str {
    tool.info.uri.as_deref().unwrap_or(tool.name())
}

fn is_template(tool: &Tool) -> bool {
    key(tool).contains('{')
}

/// Fills in what rmcp's three listings have in common.
macro_rules! described {
    ($tool:ident, $listing:expr) => {{
        let mut listing = $listing;
        listing.title = $tool.title.map(str::to_owned);
        listing.description = Some(super::description($tool).into_owned());
        listing.icons = $tool.icon.map(|icon| vec![Icon::new(icon)]);
        listing.meta = (!$tool.meta.is_empty()).then(|| MetaObject($tool.meta.clone()));
        listing
    }};
}

pub(crate) fn prompt(tool: &Tool) -> Option<Prompt> {
    let schema = Value::from(tool.input_schema());
    let argument = |(name, property): (&String, &Value)| {
        let text = |keyword| property.get(keyword)?.as_str().map(str::to_owned);
        let mut required = schema["required"].as_array().into_iter().flatten();
        let mut argument = PromptArgument::new(name);
        (argument.title, argument.description) = (text("title"), text("description"));
        argument.required = Some(required.any(|required| required == name));
        argument
    };
    let arguments = schema["properties"].as_object()?.iter().map(argument);
    Some(described!(
        tool,
        Prompt::new(tool.name(), None::<String>, Some(arguments.collect()))
    ))
}

pub(crate) fn resource(tool: &Tool) -> Option<Resource> {
    let mut listing = described!(tool, Resource::new(key(tool), tool.name()));
    listing.mime_type = tool.mime.map(str::to_owned);
    (!is_template(tool)).then_some(listing)
}

pub(crate) fn template(tool: &Tool) -> Option<ResourceTemplate> {
    let mut listing = described!(tool, ResourceTemplate::new(key(tool), tool.name()));
    listing.mime_type = tool.mime.map(str::to_owned);
    is_template(tool).then_some(listing)
}
