//! Functions and impl blocks, parsed no further than their signatures.
//!
//! Printing a parsed body can change the precedence of a `macro_rules!` fragment in it, so bodies
//! stay the tokens that they were.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{
    Attribute, Generics, ImplItem, Lifetime, Signature, Token, Type, Visibility, parse_quote,
};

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
        let (attrs, keyword) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let mut generics: Generics = input.parse()?;
        let self_ty = input.parse()?;
        if input.peek(Token![for]) {
            let message = "put `#[elicit]` on an inherent impl; to serve a trait's methods, write `#[elicit(factory)]` on a trait";
            return Err(syn::Error::new_spanned(self_ty, message));
        }
        generics.where_clause = input.parse()?;

        let body;
        let braces = syn::braced!(body in input);
        let inner_attrs = body.call(Attribute::parse_inner)?;
        let mut members = Vec::new();
        while !body.is_empty() {
            let ahead = body.fork();
            members.push(match ahead.parse() {
                Ok(method) => {
                    body.advance_to(&ahead);
                    Member::Method(method)
                }
                Err(_) => Member::Other(body.parse()?),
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

/// The type inside any parentheses, and the invisible ones of `macro_rules!`.
pub(super) fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// Whether the last segment of a type's path is `name`.
pub(super) fn is_named(ty: &Type, name: &str) -> bool {
    matches!(bare(ty), Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == name))
}

/// The `T` of `&T`.
pub(super) fn referent(ty: &Type) -> Option<&Type> {
    match bare(ty) {
        Type::Reference(reference) if reference.mutability.is_none() => Some(bare(&reference.elem)),
        _ => None,
    }
}

/// The type as it can be written outside its signature: without the function's own lifetimes, and
/// with `String` for any `impl Trait`. Also gives the `impl Trait`s that were replaced.
pub(super) fn nameable(ty: &Type) -> (Type, Vec<Type>) {
    struct Eraser(Vec<Type>);

    impl VisitMut for Eraser {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            if lifetime.ident != "static" {
                *lifetime = Lifetime::new("'_", lifetime.span());
            }
        }

        fn visit_type_mut(&mut self, ty: &mut Type) {
            match ty {
                Type::ImplTrait(_) => self
                    .0
                    .push(std::mem::replace(ty, parse_quote!(_elicit::String))),
                _ => syn::visit_mut::visit_type_mut(self, ty),
            }
        }
    }

    let (mut ty, mut eraser) = (ty.clone(), Eraser(Vec::new()));
    eraser.visit_type_mut(&mut ty);
    (ty, eraser.0)
}

/// The type with a `Box` for each reference, which serde writes alike and which can have a shape.
pub(super) fn unborrowed(ty: &Type) -> Type {
    struct Boxer;

    impl VisitMut for Boxer {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            syn::visit_mut::visit_type_mut(self, ty);
            if let Type::Reference(syn::TypeReference { elem, .. }) = ty {
                *ty = parse_quote!(_elicit::Box<#elem>);
            }
        }
    }

    let mut ty = ty.clone();
    Boxer.visit_type_mut(&mut ty);
    ty
}

/// The span for what the macro writes in place of some tokens. Errors about it point at them, but
/// lints such as `unused_qualifications` do not take it for the user's.
pub(super) fn at(tokens: &impl Spanned) -> Span {
    Span::call_site().located_at(tokens.span())
}
