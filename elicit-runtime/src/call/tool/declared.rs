//! Finds the tools that `#[elicit(tool)]` has declared in a module.

use super::Tool;

/// Tools that [`Server::module`](crate::Server::module) can find.
pub struct Declared {
    /// The module that declares them.
    pub module: &'static str,
    /// Builds them.
    pub tools: fn() -> Vec<Tool>,
}

inventory::collect!(Declared);

/// The tools declared in a module and below it, in no particular order.
pub(crate) fn declared_in(module: &str) -> impl Iterator<Item = &'static Declared> {
    inventory::iter::<Declared>().filter(move |declared| is_within(declared.module, module))
}

/// Whether `path` is that of `module`, or of a module below it.
pub(crate) fn is_within(path: &str, module: &str) -> bool {
    let rest = path.strip_prefix(module);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}
