//! Functions and impl blocks, parsed no further than their signatures.
//!
//! Printing a parsed body can change the precedence of a `macro_rules!` fragment in it, so bodies
//! stay the tokens that they were.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Generics, ImplItem, Signature, Token, Type, Visibility};

use crate::errors::refuse;

pub(super) struct Function {
    pub(super) attrs: Vec<Attribute>,
    pub(super) vis: Visibility,
    pub(super) sig: Signature,
    pub(super) body: TokenTree,
}

impl Parse for Function {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        Ok(Self {
            attrs: input.call(Attribute::parse_outer)?,
            vis: input.parse()?,
            sig: input.parse()?,
            body: input.parse()?,
        })
    }
}

impl Function {
    /// Takes the next member of an impl block or a trait off `body`, if it is a function.
    pub(super) fn parse_if_next(body: ParseStream) -> Option<Box<Self>> {
        let ahead = body.fork();
        let function = ahead.parse().ok()?;
        body.advance_to(&ahead);
        Some(function)
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            attrs,
            vis,
            sig,
            body,
        } = self;
        tokens.extend(quote!(#(#attrs)* #vis #sig #body));
    }
}

/// An inherent impl block.
pub(super) struct Impl {
    pub(super) attrs: Vec<Attribute>,
    keyword: Token![impl],
    pub(super) generics: Generics,
    pub(super) self_ty: Type,
    braces: syn::token::Brace,
    inner_attrs: Vec<Attribute>,
    pub(super) members: Vec<Member>,
}

pub(super) enum Member {
    Method(Box<Function>),
    Other(Box<ImplItem>),
}

impl Parse for Impl {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let attrs = input.call(Attribute::parse_outer)?;
        let keyword = input.parse()?;
        let mut generics: Generics = input.parse()?;
        let self_ty = input.parse()?;
        if input.peek(Token![for]) {
            let message = "put `#[elicit]` on an inherent impl; to serve a trait's methods, write `#[elicit(factory)]` on a trait";
            return refuse(self_ty, message);
        }
        generics.where_clause = input.parse()?;

        let body;
        let braces = syn::braced!(body in input);
        let inner_attrs = body.call(Attribute::parse_inner)?;
        let mut members = Vec::new();
        while !body.is_empty() {
            members.push(match Function::parse_if_next(&body) {
                Some(method) => Member::Method(method),
                None => Member::Other(body.parse()?),
            });
        }
        Ok(Self {
            attrs,
            keyword,
            generics,
            self_ty,
            braces,
            inner_attrs,
            members,
        })
    }
}

impl ToTokens for Impl {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            attrs,
            keyword,
            generics,
            self_ty,
            inner_attrs,
            ..
        } = self;
        let where_clause = &generics.where_clause;
        tokens.extend(quote!(#(#attrs)* #keyword #generics #self_ty #where_clause));
        self.braces.surround(tokens, |tokens| {
            tokens.extend(quote!(#(#inner_attrs)*));
            for member in &self.members {
                match member {
                    Member::Method(method) => method.to_tokens(tokens),
                    Member::Other(item) => item.to_tokens(tokens),
                }
            }
        });
    }
}

/// The span for what the macro writes in place of some tokens. Errors about it point at them, but
/// lints such as `unused_qualifications` do not take it for the user's.
pub(super) fn at(tokens: &impl Spanned) -> Span {
    Span::call_site().located_at(tokens.span())
}
