//! The types that one caller's tools take, ask for and give.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::names::{TypeNames, is_declared, without_paths};
use crate::call::hook::StartHook;
use crate::call::settings::{Provider, ServerSettings};
use crate::call::tool::Tool;
use crate::error::ToolError;
use crate::value::convert;
use crate::value::shape::Shape;
use crate::value::wording::clipped;

/// How many names are suggested for an unknown one.
const SUGGESTIONS: usize = 3;

/// The types in the signatures of the tools that the caller may use.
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
    let tools: Vec<_> = tools
        .iter()
        .map(|tool| (tool.info.clone(), roots(tool)))
        .collect();
    let filter = settings.filter.clone();
    let provider = Provider::PerRequest(Box::new(move |caller| {
        let mut visible = Vec::new();
        for (tool, shapes) in &tools {
            if filter.as_ref().is_none_or(|allow| allow(caller, tool)) {
                visible.extend_from_slice(shapes);
            }
        }
        Ok(Arc::new(Roots(visible)))
    }));
    settings.context.insert(id, provider);
}

/// The types that a tool takes, asks for and returns.
fn roots(tool: &Tool) -> Vec<&'static Shape> {
    let mut shapes = Vec::new();
    for param in &tool.params {
        shapes.extend(param.field.link.declared());
    }
    if let Some(approval) = &tool.approval {
        shapes.extend(approval.answer.link.declared());
        shapes.extend(approval.proposal);
    }
    shapes.extend(tool.returns.shape);
    shapes
}

/// The declared types that can be reached from some roots, by name.
pub(super) struct Index {
    pub(super) types: BTreeMap<String, &'static Shape>,
    pub(super) names: TypeNames,
}

impl Index {
    pub(super) fn new(roots: impl Iterator<Item = &'static Shape>) -> Self {
        let reached = roots.flat_map(Shape::reachable);
        let reached = reached.map(|shape| ((shape.rust_type)(), shape));
        let mut shapes: BTreeMap<_, _> = reached.collect();
        // The runtime's own types, such as `Consent`, are left out.
        shapes.retain(|path, shape| is_declared(shape) && !path.starts_with("elicit_runtime::"));
        let shapes: Vec<_> = shapes.into_values().collect();
        let names = TypeNames::among(&shapes);
        let types = shapes.into_iter().map(|shape| (names.of(shape), shape));
        Self {
            types: types.collect(),
            names,
        }
    }

    /// Finds a type by its name. The path may be left out, if no other type has the same short name.
    pub(super) fn find(&self, name: &str) -> Result<&'static Shape, ToolError> {
        let name = name.trim();
        if let Some(&shape) = self.types.get(name) {
            return Ok(shape);
        }
        let mut meant = Vec::from_iter(&self.types);
        meant.retain(|(known, _)| without_paths(known) == name);
        if let [(_, shape)] = meant[..] {
            return Ok(shape);
        }
        let shown = clipped(name);
        Err(ToolError::new(match &*self.nearest(name) {
            [] => format!("This server has no type named `{shown}`, nor any other."),
            nearest => format!(
                "This server has no type named `{shown}`. The nearest are `{}`.",
                nearest.join("`, `")
            ),
        }))
    }

    /// The known names that are nearest to `name`. They are compared without their paths, which
    /// would make all of one crate's types seem alike.
    fn nearest(&self, name: &str) -> Vec<&str> {
        let name = without_paths(name);
        let mut candidates = Vec::new();
        for known in self.types.keys() {
            candidates.push((without_paths(known), known.as_str()));
        }
        let mut nearest = Vec::new();
        while nearest.len() < SUGGESTIONS
            && let Some(best) =
                convert::nearest(&name, candidates.iter().map(|(short, _)| short.as_str()))
            && let Some(position) = candidates.iter().position(|(short, _)| short == best)
        {
            let (_, full) = candidates.remove(position);
            nearest.push(full);
        }
        nearest
    }
}
