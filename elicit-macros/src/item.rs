//! Hands an item under `#[elicit]` to the module that knows its kind.

use proc_macro2::{Span, TokenStream, TokenTree};

use crate::options::has_key;
use crate::{proposition, tool, types};

pub(crate) fn expand(args: TokenStream, item: TokenStream) -> TokenStream {
    match keyword(&item).as_deref() {
        Some("struct" | "enum") if has_key(&args, &["prop"]) => proposition::expand(args, item),
        Some("struct" | "enum") => types::attribute(args, item),
        Some("fn") => tool::function(args, item),
        Some("trait") => tool::factory(args, item),
        Some("impl") => tool::implementation(args, item),
        _ => {
            let message = "`#[elicit]` goes on a struct, an enum, a function, an impl or a trait";
            let mut tokens = syn::Error::new(Span::call_site(), message).into_compile_error();
            tokens.extend(item);
            tokens
        }
    }
}

/// The keyword that says what the item is, found without parsing it.
fn keyword(item: &TokenStream) -> Option<String> {
    const KINDS: [&str; 9] = [
        "struct", "enum", "union", "fn", "impl", "trait", "mod", "type", "static",
    ];
    for token in item.clone() {
        if let TokenTree::Ident(word) = token
            && KINDS.iter().any(|kind| word == kind)
        {
            return Some(word.to_string());
        }
    }
    None
}
