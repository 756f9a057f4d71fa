//! The values that options take, beyond those that syn reads.

use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, LitStr, Token};

/// A value that may be left out, as in `default` and `default = 2`.
#[derive(Clone)]
pub(crate) struct Optional<T>(pub(crate) Option<T>);

impl<T: Parse> Parse for Optional<T> {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.is_empty() {
            return Ok(Self(None));
        }
        Ok(Self(Some(input.parse()?)))
    }
}

/// `eq, hash`
pub(crate) struct Words(pub(crate) Vec<Ident>);

impl Parse for Words {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let words = Punctuated::<Ident, Token![,]>::parse_terminated(input)?;
        Ok(Self(words.into_iter().collect()))
    }
}

/// `terse = "…", formal = "…"`
pub(crate) struct Pairs(pub(crate) Vec<(Ident, LitStr)>);

impl Parse for Pairs {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let pair = |input: ParseStream| {
            let name = input.call(Ident::parse_any)?.unraw();
            input.parse::<Token![=]>()?;
            Ok((name, input.parse()?))
        };
        if input.is_empty() {
            return Err(input.error("no pairs"));
        }
        let pairs = Punctuated::<_, Token![,]>::parse_terminated_with(input, pair);
        let pairs = pairs?.into_iter().collect();
        Ok(Self(pairs))
    }
}

pub(crate) enum Prompt {
    Plain(LitStr),
    Styled(Pairs),
}

impl Parse for Prompt {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.peek(LitStr) {
            input.parse().map(Self::Plain)
        } else {
            input.parse().map(Self::Styled)
        }
    }
}

/// What a `code` field holds, as the name of a variant of the runtime's `Fragment`.
pub(crate) struct Fragment(pub(crate) Ident);

impl Parse for Fragment {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut word = "expr".to_owned();
        if !input.is_empty() {
            word = input.call(Ident::parse_any)?.to_string();
        }
        let variant = match word.as_str() {
            "expr" => "Expr",
            "type" => "Type",
            "statements" => "Statements",
            _ => return Err(input.error("not a kind of fragment")),
        };
        Ok(Self(Ident::new(variant, Span::call_site())))
    }
}

/// A function, by its path or as a closure.
pub(crate) struct Function(pub(crate) Expr);

impl Parse for Function {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let function = input.parse()?;
        match bare(&function) {
            Expr::Path(_) | Expr::Closure(_) => Ok(Self(function)),
            _ => Err(input.error("not a function")),
        }
    }
}

/// The expression inside any parentheses, and the invisible ones of `macro_rules!`.
pub(crate) fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => bare(&group.expr),
        Expr::Paren(paren) => bare(&paren.expr),
        _ => expr,
    }
}

/// The value of a string literal.
pub(crate) fn text(expr: &Expr) -> Option<String> {
    match bare(expr) {
        Expr::Lit(literal) => match &literal.lit {
            Lit::Str(text) => Some(text.value()),
            _ => None,
        },
        _ => None,
    }
}
