//! Reads a doc comment as the prose that a person or a model is shown.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, Lit, Meta};

use crate::options::bare;

/// Holds the place of a line that a macro writes, such as `#[doc = include_str!(…)]`.
const COMPUTED: &str = "\0";

/// A constant `&str`: the comment up to its first heading or code block, with wrapped lines joined.
pub(crate) fn prose(attrs: &[Attribute]) -> Option<TokenStream> {
    let mut computed = Vec::new();
    let comments = attrs.iter().filter_map(comment).map(|value| match value {
        Expr::Lit(syn::ExprLit {
            lit: Lit::Str(text),
            ..
        }) => text.value().replace(COMPUTED, ""),
        _ => {
            computed.push(value);
            COMPUTED.to_owned()
        }
    });
    let prose = joined(&comments.collect::<Vec<_>>().join("\n"));
    if !prose.contains(COMPUTED) {
        return (!prose.is_empty()).then(|| quote!(#prose));
    }
    // Only the compiler can expand those lines, so the runtime looks in them for the end.
    let mut written = prose.split(COMPUTED);
    let first = written.next();
    let rest = (computed.into_iter().zip(written)).map(|(value, text)| quote!(#value, #text));
    Some(quote!(_elicit::prose(::core::concat!(#first #(, #rest)*))))
}

fn joined(comment: &str) -> String {
    let mut prose = String::new();
    let mut after_blank = false;
    for line in comment.split('\n').map(str::trim) {
        if line.starts_with("```") || (!prose.is_empty() && is_heading(line)) {
            break;
        }
        if !line.is_empty() && !prose.is_empty() {
            prose.push_str(match (after_blank, is_list_item(line)) {
                (true, _) => "\n\n",
                (false, true) => "\n",
                (false, false) => " ",
            });
        }
        prose.push_str(line);
        after_blank = line.is_empty();
    }
    prose
}

fn comment(attr: &Attribute) -> Option<&Expr> {
    match &attr.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => Some(bare(&pair.value)),
        _ => None,
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn is_list_item(line: &str) -> bool {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with("- ") || line.starts_with("* ") || unnumbered.starts_with(". ")
}
