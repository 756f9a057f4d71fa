//! Reads a doc comment as the prose that a person or a model is shown.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Expr, Lit, Meta};

use crate::options::bare;

/// Holds the place of a line that a macro writes, such as `#[doc = include_str!(…)]`.
const COMPUTED: &str = "\0";

/// A constant `&str`: the comment up to its first heading or code block, with wrapped lines joined.
pub(crate) fn prose(attrs: &[Attribute]) -> Option<TokenStream> {
    let mut lines = Vec::new();
    let mut computed = Vec::new();
    for value in attrs.iter().filter_map(comment) {
        if let Expr::Lit(literal) = value
            && let Lit::Str(text) = &literal.lit
        {
            lines.push(text.value().replace(COMPUTED, ""));
        } else {
            lines.push(COMPUTED.to_owned());
            computed.push(value);
        }
    }
    let prose = joined(&lines.join("\n"));
    if prose.is_empty() {
        return None;
    }
    if !prose.contains(COMPUTED) {
        return Some(quote!(#prose));
    }
    // Only the compiler can expand the computed lines, so the runtime looks for where the prose ends.
    let mut written = prose.split(COMPUTED);
    let first = written.next();
    let mut rest = TokenStream::new();
    for (value, text_after) in computed.into_iter().zip(written) {
        rest.extend(quote!(, #value, #text_after));
    }
    Some(quote!(_elicit::prose(::core::concat!(#first #rest))))
}

/// The same as a constant `Option<&str>`.
pub(crate) fn optional_prose(attrs: &[Attribute]) -> TokenStream {
    match prose(attrs) {
        Some(prose) => quote!(_elicit::Some(#prose)),
        None => quote!(_elicit::None),
    }
}

fn joined(comment: &str) -> String {
    let mut prose = String::new();
    let mut after_blank = false;
    for line in comment.split('\n').map(str::trim) {
        if line.starts_with("```") || (!prose.is_empty() && is_heading(line)) {
            break;
        }
        if !line.is_empty() && !prose.is_empty() {
            let separator = if after_blank {
                "\n\n"
            } else if is_list_item(line) {
                "\n"
            } else {
                " "
            };
            prose.push_str(separator);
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
