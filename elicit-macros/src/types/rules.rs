//! Turns the validation rules that schemars reads into calls on the runtime's `Edit`.
//!
//! schemars, validator and garde spell the same rules a little differently. Their operands may be
//! of any type, so each goes through a probe, which reports at start-up one that it cannot use.

use proc_macro2::{Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, LitStr, Meta, Token};

use crate::options::bare;

/// The names that [`Rules::add`] knows, under `#[schemars]`.
pub(super) const RULES: [&str; 12] = [
    "range", "length", "pattern", "regex", "contains", "email", "url", "ip", "ipv4", "ipv6",
    "required", "inner",
];

/// The attribute that a rule is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect<'a> {
    Schemars,
    Validator,
    /// With the name under which its expressions see their context.
    Garde(&'a str),
}

/// One slot for each kind of rule. As in schemars, the first rule of a kind is the one that counts.
#[derive(Default)]
pub(super) struct Rules {
    range: Option<TokenStream>,
    length: Option<TokenStream>,
    pattern: Option<TokenStream>,
    format: Option<&'static str>,
    pub(super) required: bool,
    inner: Option<Box<Rules>>,
}

impl Rules {
    /// Takes one item of an attribute, and says whether it was a rule.
    pub(super) fn add(&mut self, meta: &Meta, dialect: Dialect) -> syn::Result<bool> {
        use Dialect::{Garde, Schemars, Validator};
        let name = key(meta);
        let (slot, call) = match (name.as_str(), dialect) {
            ("range", _) => (&mut self.range, limits(meta, quote!(range), dialect)?),
            ("length", _) => (&mut self.length, limits(meta, quote!(length), dialect)?),
            ("pattern", Schemars | Garde(_)) => {
                let pattern = meta.require_list()?.parse_args()?;
                (&mut self.pattern, text(quote!(pattern), &pattern, dialect)?)
            }
            ("regex", Schemars | Validator) => {
                let pattern = match dialect {
                    Validator => unquoted(operand(meta, "path")?)?,
                    _ => operand(meta, "pattern")?,
                };
                (&mut self.pattern, text(quote!(pattern), &pattern, dialect)?)
            }
            ("contains", _) => {
                let part = match meta.require_list()?.parse_args() {
                    Ok(Expr::Assign(_)) | Err(_) => operand(meta, "pattern")?,
                    Ok(part) => part,
                };
                (&mut self.pattern, text(quote!(contains), &part, dialect)?)
            }
            ("inner", Schemars | Garde(_)) => {
                let inner = self.inner.get_or_insert_default();
                for rule in nested(meta)? {
                    if !inner.add(&rule, dialect)? && dialect == Schemars {
                        let message = crate::options::unknown("rule", &key(&rule), &RULES);
                        return Err(syn::Error::new_spanned(rule.path(), message));
                    }
                }
                return Ok(true);
            }
            ("required", _) => {
                self.required = true;
                return Ok(true);
            }
            (name, _) => {
                let format = ["email", "uri", "ip", "ipv4", "ipv6"]
                    .into_iter()
                    .find(|&format| name == if format == "uri" { "url" } else { format });
                self.format = self.format.or(format);
                return Ok(format.is_some());
            }
        };
        slot.get_or_insert(call);
        Ok(true)
    }

    /// The statements that apply the rules to `__edit`.
    pub(super) fn statements(&self) -> TokenStream {
        let calls = [&self.range, &self.length, &self.pattern];
        let format = self.format.iter();
        let required = self.required.then(|| quote!(__edit.required();));
        let inner = self.inner.as_ref().map(|inner| inner.statements());
        let inner = inner.filter(|inner| !inner.is_empty()).into_iter();
        quote!(#(#calls)* #(__edit.format(#format);)* #required #(__edit.items(|__edit| { #inner });)*)
    }
}

pub(super) fn key(meta: &Meta) -> String {
    meta.path().to_token_stream().to_string()
}

fn nested(meta: &Meta) -> syn::Result<Punctuated<Meta, Token![,]>> {
    (meta.require_list()?).parse_args_with(Punctuated::parse_terminated)
}

/// The `value` of `rule(name = value)`.
fn operand(meta: &Meta, name: &str) -> syn::Result<Expr> {
    let named = nested(meta).ok().into_iter().flatten();
    let mut values = named.filter_map(|item| match item {
        Meta::NameValue(pair) if pair.path.is_ident(name) => Some(pair.value),
        _ => None,
    });
    let usage = || format!("write `{}({name} = …)`", key(meta));
    (values.next()).ok_or_else(|| syn::Error::new_spanned(meta, usage()))
}

/// validator and schemars take an expression in quotes too, as in `min = "MIN"`.
fn unquoted(expr: Expr) -> syn::Result<Expr> {
    match bare(&expr) {
        Expr::Lit(syn::ExprLit {
            lit: Lit::Str(text),
            ..
        }) => text.parse(),
        _ => Ok(expr),
    }
}

fn limits(meta: &Meta, method: TokenStream, dialect: Dialect) -> syn::Result<TokenStream> {
    let mut calls = TokenStream::new();
    for item in nested(meta)? {
        let ends: &[&str] = match key(&item).as_str() {
            "min" => &["min"],
            "max" => &["max"],
            "equal" => &["min", "max"],
            other if dialect == Dialect::Schemars => {
                let message = crate::options::unknown("limit", other, &["min", "max", "equal"]);
                return Err(syn::Error::new_spanned(item.path(), message));
            }
            _ => continue,
        };
        let limit = unquoted(item.require_name_value()?.value.clone())?;
        refuse_context(&limit, dialect)?;
        // Untyped integers would be taken for `i32`, and might overflow it.
        let number = match is_untyped_integer(limit.to_token_stream()) {
            true => quote!(_elicit::whole(#limit)),
            false => quote!(_elicit::TypeProbe::of(&(#limit)).number(&(#limit))),
        };
        calls.extend(quote!(#(__edit.#method(#ends, #number);)*));
    }
    Ok(calls)
}

fn text(method: TokenStream, text: &Expr, dialect: Dialect) -> syn::Result<TokenStream> {
    refuse_context(text, dialect)?;
    Ok(match syn::parse2::<LitStr>(text.to_token_stream()) {
        Ok(text) => quote!(__edit.#method(_elicit::Some(#text.into()));),
        Err(_) => quote!(__edit.#method(_elicit::TypeProbe::of(&(#text)).text(&(#text)));),
    })
}

fn is_untyped_integer(tokens: TokenStream) -> bool {
    let untyped =
        |literal: Literal| matches!(Lit::new(literal), Lit::Int(int) if int.suffix().is_empty());
    tokens.into_iter().all(|token| match token {
        TokenTree::Literal(literal) => untyped(literal),
        TokenTree::Group(group) => is_untyped_integer(group.stream()),
        TokenTree::Punct(_) => true,
        TokenTree::Ident(_) => false,
    })
}

/// A rule that reads the value or garde's context is not known until there is one.
fn refuse_context(expr: &Expr, dialect: Dialect) -> syn::Result<()> {
    fn find(tokens: TokenStream, names: [&str; 2]) -> Option<Ident> {
        let mut tokens = tokens.into_iter().peekable();
        while let Some(token) = tokens.next() {
            let is_path =
                matches!(tokens.peek(), Some(TokenTree::Punct(mark)) if mark.as_char() == ':');
            let found = match token {
                TokenTree::Ident(word) if !is_path => {
                    names.iter().any(|name| word == name).then_some(word)
                }
                TokenTree::Group(group) => find(group.stream(), names),
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }
    let context = match dialect {
        Dialect::Garde(context) => context,
        Dialect::Schemars | Dialect::Validator => "self",
    };
    find(expr.to_token_stream(), ["self", context]).map_or(Ok(()), |word| {
        let message = format!("a schema cannot depend on `{word}`; use `#[elicit(validate = …)]`");
        Err(syn::Error::new(word.span(), message))
    })
}

/// The name that `#[garde(context(Type as name))]` gives, else garde's own.
pub(super) fn garde_context(attrs: &[syn::Attribute]) -> String {
    let alias = |input: ParseStream| {
        input.parse::<syn::Type>()?;
        input.parse::<Token![as]>()?;
        input.parse::<Ident>()
    };
    let named = super::schemars::items(attrs, "garde").into_iter().flatten();
    let mut aliases = named
        .filter(|item| item.meta.path().is_ident("context"))
        .filter_map(|item| item.meta.require_list().ok()?.parse_args_with(alias).ok());
    (aliases.next()).map_or_else(|| "ctx".to_owned(), |name| name.to_string())
}
