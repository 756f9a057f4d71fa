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
    pub(crate) claims: Vec<&'static str>,
    pub(crate) takes: bool,
    /// The types that it lists.
    pub(crate) lists: Vec<TypeId>,
    /// Whether its result is known to have a place for a handle.
    pub(crate) gives: bool,
}

impl Param {
    /// A type that is known only by its schema may hide a handle behind any string.
    pub(super) fn may_hold_handle(&self) -> bool {
        self.foreign.is_some() || holds_handle(self.field.shape())
    }

    /// Arguments are validated before their handles are found, so such a check could never pass.
    pub(super) fn validates_handle(&self) -> Option<String> {
        let on_field = |field: &Field| field.rules.check.is_some() && holds_handle(field.shape());
        let in_type = |shape: &'static Shape| {
            shape.rules.check.is_some() && holds_handle(shape)
                || shape.kind.fields().into_iter().any(on_field)
        };
        let found = self.foreign.is_none()
            && holds_handle(self.field.shape())
            && (on_field(&self.field) || self.field.shape().reachable().into_iter().any(in_type));
        found.then(|| {
            format!(
                "`validate` cannot see the handle in `{}`; check it in the tool's body",
                self.field.name
            )
        })
    }
}

impl Tool {
    /// Says that it changes the value behind this argument.
    #[must_use]
    pub fn changes(mut self, name: &'static str) -> Self {
        self.handles.claims.push(name);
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
