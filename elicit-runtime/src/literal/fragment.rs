//! Parses the text of a `code` field when it arrives.

use syn::parse::Parser;

use crate::Limits;
use crate::shape::Fragment;

/// Says why `text` is not one fragment of this kind.
pub(crate) fn parse(kind: Fragment, text: &str) -> Result<(), String> {
    let limit = Limits::default().depth;
    let tokens: proc_macro2::TokenStream = text
        .parse()
        .map_err(|_| "expected Rust code with its quotes and brackets closed")?;
    let mut pending = vec![(tokens.clone(), 0)];
    while let Some((stream, depth)) = pending.pop() {
        if depth > limit {
            return Err(format!("expected Rust code nested at most {limit} deep"));
        }
        pending.extend(stream.into_iter().filter_map(|token| match token {
            proc_macro2::TokenTree::Group(group) => Some((group.stream(), depth + 1)),
            _ => None,
        }));
    }
    let (expected, parsed) = match kind {
        Fragment::Expr => (
            "one Rust expression",
            syn::parse2::<syn::Expr>(tokens).map(drop),
        ),
        Fragment::Type => ("one Rust type", syn::parse2::<syn::Type>(tokens).map(drop)),
        Fragment::Statements => (
            "Rust statements",
            syn::Block::parse_within.parse2(tokens).map(drop),
        ),
    };
    parsed.map_err(|error| format!("expected {expected}: {error}"))
}
