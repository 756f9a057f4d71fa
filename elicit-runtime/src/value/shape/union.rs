//! What the `anyOf` of a plain type's schema says about the variants that serde should have.

use std::sync::OnceLock;

/// An `anyOf`, which is how schemars writes an untagged enum.
#[derive(Debug)]
pub(crate) struct Union {
    /// Its branches. One that is an `anyOf` itself counts as all of its own.
    pub(crate) leaves: usize,
    /// This `anyOf` and those among its branches.
    pub(crate) unions: usize,
    /// It is all that a struct has, so its variants get that struct's keys.
    pub(crate) is_flattened: bool,
    /// How many of those leaves serde has, once it has told.
    pub(crate) tried: OnceLock<usize>,
}

impl Union {
    /// Whether serde is known to have a variant that the schema lacks.
    pub(crate) fn hides_variant(&self) -> bool {
        self.tried.get().is_some_and(|&tried| tried > self.leaves)
    }
}
