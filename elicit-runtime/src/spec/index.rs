//! The types that one caller's tools take, ask for and give.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::names::{Names, is_declared, without_paths};
use crate::call::hook::StartHook;
use crate::call::settings::{Provider, ServerSettings};
use crate::call::tool::Tool;
use crate::error::ToolError;
use crate::value::convert;
use crate::value::shape::Shape;
use crate::value::wording::clipped;

/// How many names an unknown one is answered with.
const SUGGESTIONS: usize = 3;

/// The types at the surface of the tools that the caller may use.
pub(super) struct Roots(pub(super) Vec<&'static Shape>);

inventory::submit!(StartHook(|tools, settings, _| provide_roots(
    tools, settings
)));

/// Supplies [`Roots`] as a context, if one of the tools takes it.
fn provide_roots(tools: &[Tool], settings: &mut ServerSettings) {
    let id = TypeId::of::<Roots>();
    let mut taken = tools.iter().flat_map(|tool| &tool.context);
    if !taken.any(|(taken, _)| *taken == id) {
        return;
    }
    let tools: Vec<_> = (tools.iter())
        .map(|tool| (tool.info.clone(), roots(tool)))
        .collect();
    let filter = settings.filter.clone();
    let provider = Provider::PerRequest(Box::new(move |caller| {
        let allowed = (tools.iter())
            .filter(|(tool, _)| filter.as_ref().is_none_or(|allow| allow(caller, tool)));
        let shapes = allowed.flat_map(|(_, shapes)| shapes).copied();
        Ok(Arc::new(Roots(shapes.collect())))
    }));
    settings.context.insert(id, provider);
}

fn roots(tool: &Tool) -> Vec<&'static Shape> {
    let fields = tool.params.iter().map(|param| &param.field);
    let fields = fields.chain(tool.approval.iter().map(|approval| &approval.answer));
    let declared = fields.filter_map(|field| field.link.declared());
    let proposal = tool.approval.as_ref().and_then(|one| one.proposal);
    declared.chain(proposal).chain(tool.returns.shape).collect()
}

/// The declared types within some others, by name.
pub(super) struct Index {
    pub(super) types: BTreeMap<String, &'static Shape>,
    pub(super) names: Names,
}

impl Index {
    pub(super) fn new(roots: impl Iterator<Item = &'static Shape>) -> Self {
        let reached = roots.flat_map(Shape::reachable);
        let reached = reached.map(|shape| ((shape.rust_type)(), shape));
        let mut shapes: BTreeMap<_, _> = reached.collect();
        // `Consent` and the like are how the runtime asks, and no part of what a server serves.
        shapes.retain(|path, shape| is_declared(shape) && !path.starts_with("elicit_runtime::"));
        let shapes: Vec<_> = shapes.into_values().collect();
        let names = Names::among(&shapes);
        let types = shapes.into_iter().map(|shape| (names.of(shape), shape));
        Self {
            types: types.collect(),
            names,
        }
    }

    /// The type of this name. Its path may be left out, where only one type is then meant.
    pub(super) fn find(&self, name: &str) -> Result<&'static Shape, ToolError> {
        let name = name.trim();
        let mut meant = (self.types.iter()).filter(|(known, _)| without_paths(known) == name);
        let only = meant.next().filter(|_| meant.next().is_none());
        let found = self.types.get(name).or(only.map(|(_, shape)| shape));
        found.copied().ok_or_else(|| {
            let shown = clipped(name);
            ToolError::new(match &*self.nearest(name) {
                [] => format!("This server has no type named `{shown}`, nor any other."),
                nearest => format!(
                    "This server has no type named `{shown}`. The nearest are `{}`.",
                    nearest.join("`, `")
                ),
            })
        })
    }

    /// Paths play no part, or all of one crate's types would seem alike.
    fn nearest(&self, name: &str) -> Vec<&str> {
        let name = without_paths(name);
        let known = self.types.keys();
        let mut left: Vec<_> = known
            .map(|known| (without_paths(known), &**known))
            .collect();
        let take = || {
            let best = convert::nearest(&name, left.iter().map(|(short, _)| &**short))?;
            let position = left.iter().position(|(short, _)| short == best)?;
            Some(left.remove(position).1)
        };
        std::iter::from_fn(take).take(SUGGESTIONS).collect()
    }
}
