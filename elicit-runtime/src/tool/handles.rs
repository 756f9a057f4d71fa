//! What a tool does with handles, so that one which does nothing pays nothing.

use std::any::TypeId;

use super::{Param, Tool};
use crate::handle::holds_handle;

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
