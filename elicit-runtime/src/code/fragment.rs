//! Parses the text of a `code` field when it arrives, and formats one fragment by itself.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Block, Item, Stmt, parse_quote};

use super::bad_code::BadCode;
use super::nesting::{joined, symbol};
use super::{budget, parser};
use crate::value::shape::Fragment;

/// Says why `text` is not one fragment of this kind. What passes can be formatted, too.
pub(crate) fn parse(kind: Fragment, text: &str) -> Result<(), BadCode> {
    let check = |tokens: TokenStream| {
        if !has_sound_macros(tokens.clone()) {
            return Err(BadCode::MacroWithoutRules);
        }
        printed(kind, tokens)?;
        Ok(())
    };
    budget::parse_once(kind, text, || {
        parser::with_tokens(text, budget::field_depth(), check)
    })
}

/// syn takes any tokens for the rules of a macro, and prettyplease panics unless they are rules.
fn has_sound_macros(tokens: TokenStream) -> bool {
    let tokens = Vec::from_iter(tokens);
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        let is_sound = if ends_in_macro_header(&tokens[..index]) {
            are_rules(group.stream())
        } else {
            has_sound_macros(group.stream())
        };
        if !is_sound {
            return false;
        }
    }
    true
}

/// Whether the last tokens are `macro_rules! name`.
fn ends_in_macro_header(tokens: &[TokenTree]) -> bool {
    let [.., TokenTree::Ident(word), bang, TokenTree::Ident(_)] = tokens else {
        return false;
    };
    word == "macro_rules" && symbol(bang) == Some('!')
}

/// Whether the tokens are any number of `(…) => {…};`, where the last `;` may be left out.
fn are_rules(tokens: TokenStream) -> bool {
    let is_rule = |rule: &[TokenTree]| match rule {
        [TokenTree::Group(_), equals, arrow, TokenTree::Group(_)] => {
            joined(Some(equals)) == Some('=') && symbol(arrow) == Some('>')
        }
        _ => false,
    };
    Vec::from_iter(tokens).chunks(5).all(|chunk| match chunk {
        [rule @ .., end] if symbol(end) == Some(';') => is_rule(rule),
        last => is_rule(last),
    })
}

/// One expression, formatted and without its comments. A very long one is given as it is.
pub(crate) fn formatted(text: &str) -> Result<String, BadCode> {
    if text.len() > budget::formatted_bytes() {
        return Ok(text.to_owned());
    }
    let item = parser::with_tokens(text, budget::assembled_depth(), |tokens| {
        printed(Fragment::Expr, tokens)
    })?;
    // The item reads `const _: () = EXPRESSION;`.
    let (_, expression) = item.split_once('=').unwrap_or_default();
    Ok(expression.trim().trim_end_matches(';').to_owned())
}

/// The `name` of an expression that reads `name = value`.
pub(crate) fn assigned_name(text: &str) -> Result<Option<String>, BadCode> {
    parser::with_tokens(text, budget::field_depth(), |tokens| {
        let start: Vec<_> = tokens.into_iter().take(3).collect();
        let [TokenTree::Ident(name), sign, next] = &*start else {
            return Ok(None);
        };
        if symbol(sign) != Some('=') || symbol(next) == Some('=') {
            return Ok(None);
        }
        Ok(Some(name.unraw().to_string()))
    })
}

/// The fragment inside an item, since only whole files can be printed.
fn printed(kind: Fragment, tokens: TokenStream) -> Result<String, BadCode> {
    let item = match kind {
        Fragment::Expr => {
            let mut item: syn::ItemConst = parse_quote!(
                const _: () = ();
            );
            *item.expr = syn::parse2(tokens)
                .map_err(|error| BadCode::malformed("one Rust expression", &error))?;
            Item::Const(item)
        }
        Fragment::Type => {
            let mut item: syn::ItemType = parse_quote!(
                type T = ();
            );
            *item.ty =
                syn::parse2(tokens).map_err(|error| BadCode::malformed("one Rust type", &error))?;
            Item::Type(item)
        }
        Fragment::Statements => {
            let mut item: syn::ItemFn = parse_quote!(
                fn f() {}
            );
            item.block.stmts = statements(tokens)?;
            Item::Fn(item)
        }
    };
    let mut file: syn::File = parse_quote!();
    file.items.push(item);
    Ok(prettyplease::unparse(&file))
}

/// The statements among `tokens`, the last of them ended so that more can follow.
pub(crate) fn statements(mut tokens: TokenStream) -> Result<Vec<Stmt>, BadCode> {
    tokens.extend(quote!(;));
    Block::parse_within
        .parse2(tokens)
        .map_err(|error| BadCode::malformed("Rust statements", &error))
}
