//! The `#[elicit]` attribute and the `Elicit` derive. Use them through `elicit-runtime`.

#![forbid(unsafe_code)]
#![warn(unreachable_pub)]

mod docs;
#[cfg(test)]
mod documented;
mod errors;
#[cfg(test)]
mod expansions;
mod item;
mod keeper;
mod options;
mod placeholders;
mod proofs;
mod proposition;
mod runtime;
mod tool;
mod types;

use proc_macro::TokenStream;

// The examples need the runtime, so the package `ui-tests/manual` runs them.
#[cfg_attr(not(doctest), doc = include_str!("attribute.md"))]
#[proc_macro_attribute]
pub fn elicit(args: TokenStream, item: TokenStream) -> TokenStream {
    item::expand(args.into(), item.into()).into()
}

#[cfg_attr(not(doctest), doc = include_str!("derive.md"))]
#[proc_macro_derive(Elicit, attributes(elicit, serde, schemars, validate, garde))]
pub fn derive_elicit(item: TokenStream) -> TokenStream {
    types::derive(item.into()).into()
}
