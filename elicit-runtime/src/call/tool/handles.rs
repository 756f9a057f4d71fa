//! What a tool does with handles, so that one which does nothing pays nothing.

use std::any::TypeId;

use super::{Param, Tool};
use crate::call::handle::holds_handle;
use crate::value::shape::{Field, Shape};

#[derive(Default)]
pub(crate) struct HandleUse {
    /// Whether an argument may hold a handle.
    pub(crate) reads: bool,
    /// The arguments that it changes or takes.
    pub(crate) sole: Vec<&'static str>,
    /// Whether it takes one of those, which makes room for a new handle.
    pub(crate) takes: bool,
    /// The types that it lists.
    pub(crate) lists: Vec<TypeId>,
    /// Whether its result is known to have a place for a handle.
    pub(crate) gives: bool,
}

impl Param {
    /// A type that is known only by its schema may hide a handle behind any string.
    pub(super) fn may_hold_handle(&self) -> bool {
        let is_plain = |field: &Field| field.shape().is_plain();
        let shape = self.field.shape();
        let shapes = shape.reachable().into_iter();
        let mut fields = shapes.flat_map(|shape| shape.kind.fields());
        is_plain(&self.field) || fields.any(is_plain) || holds_handle(shape)
    }

    /// The start-up error for a `validate` on a value that holds a handle. Arguments are validated
    /// before their handles are found, so such a check could never pass.
    pub(super) fn validates_handle(&self) -> Option<String> {
        let shape = self.field.shape();
        if self.foreign.is_some() || !holds_handle(shape) {
            return None;
        }
        let on_field = |field: &Field| field.rules.check.is_some() && holds_handle(field.shape());
        let in_type = |shape: &'static Shape| {
            let on_type = shape.rules.check.is_some() && holds_handle(shape);
            on_type || shape.kind.fields().into_iter().any(on_field)
        };
        if !on_field(&self.field) && !shape.reachable().into_iter().any(in_type) {
            return None;
        }
        let name = self.field.name;
        Some(format!(
            "`validate` cannot see the handle in `{name}`; check it in the tool's body"
        ))
    }
}

impl Tool {
    /// Says that it changes the value behind this argument.
    #[must_use]
    pub fn changes(mut self, name: &'static str) -> Self {
        self.handles.sole.push(name);
        self
    }

    /// Says that it consumes the handle in this argument.
    #[must_use]
    pub fn takes(mut self, name: &'static str) -> Self {
        self.handles.takes = true;
        self.changes(name)
    }

    /// Says that it takes `Handles<T>`.
    #[must_use]
    pub fn lists<T: Send + Sync + 'static>(mut self) -> Self {
        self.handles.lists.push(TypeId::of::<T>());
        self
    }
}
