//! Parses the text of a `code` field when it arrives, and formats one fragment by itself.

use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::{Block, Expr, Item, Stmt, Type, parse_quote};

use super::nesting;
use crate::value::shape::Fragment;

/// Says why `text` is not one fragment of this kind. What passes can be formatted, too.
pub(crate) fn parse(kind: Fragment, text: &str) -> Result<(), String> {
    let links = nesting::longest_chain(text, nesting::limit())?;
    nesting::with_stack(links, || {
        if !has_sound_macros(nesting::tokens(text)?) {
            return Err("expected rules such as `(…) => {…};` in `macro_rules!`".to_owned());
        }
        printed(kind, text).map(drop)
    })
}

/// syn takes any tokens for the rules of a macro, and prettyplease panics unless they are rules.
fn has_sound_macros(tokens: TokenStream) -> bool {
    let is_rule = |rule: &[TokenTree]| match rule {
        [
            TokenTree::Group(_),
            TokenTree::Punct(equals),
            arrow,
            TokenTree::Group(_),
        ] => equals.as_char() == '=' && equals.spacing() == Spacing::Joint && is(arrow, '>'),
        _ => false,
    };
    let tokens: Vec<_> = tokens.into_iter().collect();
    (0..tokens.len()).all(|index| match &tokens[..=index] {
        [
            ..,
            TokenTree::Ident(word),
            bang,
            TokenTree::Ident(_),
            TokenTree::Group(rules),
        ] if word == "macro_rules" && is(bang, '!') => {
            let rules: Vec<_> = rules.stream().into_iter().collect();
            rules.chunks(5).all(|rule| match rule {
                [rule @ .., end] if is(end, ';') => is_rule(rule),
                last => is_rule(last),
            })
        }
        [.., TokenTree::Group(group)] => has_sound_macros(group.stream()),
        _ => true,
    })
}

fn is(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

/// One expression, formatted and without its comments.
pub(crate) fn formatted(text: &str) -> Result<String, String> {
    let links = nesting::longest_chain(text, nesting::assembled_limit())?;
    let item = nesting::with_stack(links, || printed(Fragment::Expr, text))?;
    let expression = item.split_once('=').map_or(&*item, |(_, rest)| rest).trim();
    Ok(expression
        .strip_suffix(';')
        .unwrap_or(expression)
        .to_owned())
}

/// The `name` of an expression that reads `name = value`.
pub(crate) fn assigned_name(text: &str) -> Option<String> {
    let start: Vec<_> = nesting::tokens(text).ok()?.into_iter().take(3).collect();

    match &*start {
        [TokenTree::Ident(name), sign, next] if is(sign, '=') && !is(next, '=') => {
            Some(name.unraw().to_string())
        }
        _ => None,
    }
}

/// The fragment inside an item, since only whole files can be printed.
fn printed(kind: Fragment, text: &str) -> Result<String, String> {
    let mut file: syn::File = parse_quote!();
    file.items.push(match kind {
        Fragment::Expr => {
            let mut item: syn::ItemConst = parse_quote!(
                const _: () = ();
            );
            *item.expr = syn::parse2::<Expr>(nesting::tokens(text)?)
                .map_err(|error| format!("expected one Rust expression: {error}"))?;
            Item::Const(item)
        }
        Fragment::Type => {
            let mut item: syn::ItemType = parse_quote!(
                type T = ();
            );
            *item.ty = syn::parse2::<Type>(nesting::tokens(text)?)
                .map_err(|error| format!("expected one Rust type: {error}"))?;
            Item::Type(item)
        }
        Fragment::Statements => {
            let mut item: syn::ItemFn = parse_quote!(
                fn f() {}
            );
            item.block.stmts = statements(text)?;
            Item::Fn(item)
        }
    });
    Ok(prettyplease::unparse(&file))
}

/// The statements of `text`, the last of them ended so that more can follow.
pub(crate) fn statements(text: &str) -> Result<Vec<Stmt>, String> {
    let mut tokens = nesting::tokens(text)?;
    tokens.extend(quote!(;));
    Block::parse_within
        .parse2(tokens)
        .map_err(|error| format!("expected Rust statements: {error}"))
}
