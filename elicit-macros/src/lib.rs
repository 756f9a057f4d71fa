//! The `#[elicit]` attribute and the `Elicit` derive. Use them through `elicit-runtime`.

#![forbid(unsafe_code)]
#![warn(unreachable_pub)]

mod docs;
mod errors;
#[cfg(test)]
mod expansions;
mod item;
mod options;
mod proofs;
mod proposition;
mod runtime;
mod tool;
mod types;

use proc_macro::TokenStream;

/// Makes a type one that a person can be asked for, or a function a tool.
///
/// On a struct or an enum it supplies `Serialize`, `Deserialize`, `JsonSchema` and [`Elicit`].
/// Its `Deserialize` enforces the constraints and the defaults.
///
/// | On | Options |
/// |---|---|
/// | a field | `prompt`, `title`, `range`, `len`, `pattern`, `hint`, `format`, `default`, `validate`, `skip`, `secret`, `with`, `from_schema`, `code` |
/// | a variant | `label`, `skip` |
/// | a type | `prompt`, `validate`, `text`, `requires`, `ensures`, `spec`, `remote`, `newtype`, `descriptor`, `emit`, `prop` (with `kani`, `verus`, `creusot`), `crate`; a newtype takes its field's constraints |
/// | a function | `tool`, with `name`, `title`, `read_only`, `destructive`, `idempotent`, `confirm`, `emit` |
/// | | or `prompt`, or `resource` with `mime`; and `scopes` on any of the three |
/// | a parameter | `complete`, `ask`, `ask_missing`, `choices`, `when`, `visit`, `until`, `policy`, `context`, `handle`, `take`, and a field's |
/// | an impl block | `methods`, `plugin` |
/// | a trait | `factory`, `type_map` |
///
/// The repository's `docs/reference.md` explains each.
#[proc_macro_attribute]
pub fn elicit(args: TokenStream, item: TokenStream) -> TokenStream {
    item::expand(args.into(), item.into()).into()
}

/// Implements `Elicitation` for a type that already has serde's traits.
///
/// It takes the options of [`macro@elicit`], and leaves the type's `Deserialize` as it is.
#[proc_macro_derive(Elicit, attributes(elicit, serde, schemars, validate, garde))]
pub fn derive_elicit(item: TokenStream) -> TokenStream {
    types::derive(item.into()).into()
}
