//! Collects the bounds that a factory's implementor must meet, for its types to cross the wire.

use std::mem::replace;

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Path, Type, parse_quote_spanned};

use crate::options::{argument_of, mentions};
use crate::tool::ty::{arguments_mut, is_named, result_arguments};

/// Notes a bound for each `Self` and `Self::Name` in the types that it visits, and spells the latter in full.
pub(super) struct Bounds<'a> {
    served: &'a Path,
    /// The traits that the type being visited needs.
    needed: TokenStream,
    pub(super) predicates: Vec<TokenStream>,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(served: &'a Path) -> Self {
        Self {
            served,
            needed: quote!(_elicit::ElicitComplete),
            predicates: Vec::new(),
        }
    }

    pub(super) fn visit_parameter(&mut self, attrs: &[Attribute], ty: &mut Type) {
        if stays_on_server(attrs) {
            self.visit_needing(shareable(), ty);
        } else {
            self.visit_type_mut(ty);
        }
    }

    pub(super) fn visit_result(&mut self, ty: &mut Type) {
        if result_arguments(ty).len() == 2
            && let [success, error] = &mut arguments_mut(ty)[..]
        {
            self.visit_type_mut(success);
            // An error is only shown.
            self.visit_needing(quote!(::core::fmt::Display), error);
        } else {
            self.visit_type_mut(ty);
        }
    }

    fn visit_needing(&mut self, traits: TokenStream, ty: &mut Type) {
        let outer = replace(&mut self.needed, traits);
        self.visit_type_mut(ty);
        self.needed = outer;
    }
}

impl VisitMut for Bounds<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        // What a handle holds stays on the server.
        if argument_of("Handle", ty).is_some() || argument_of("Handles", ty).is_some() {
            let outer = replace(&mut self.needed, shareable());
            visit_mut::visit_type_mut(self, ty);
            self.needed = outer;
            return;
        }
        if !starts_at_self(ty) {
            return visit_mut::visit_type_mut(self, ty);
        }
        if let Type::Path(path) = ty
            && path.qself.is_none()
            && let Some(name) = path.path.segments.get(1)
        {
            let served = self.served;
            *ty = parse_quote_spanned!(name.span()=> <Self as #served>::#name);
        }
        let needed = &self.needed;
        self.predicates.push(quote!(#ty: #needed));
    }
}

/// Whether the type is `Self`, `Self::Name` or `<Self as Trait>::Name`.
fn starts_at_self(ty: &Type) -> bool {
    let Type::Path(ty) = ty else {
        return false;
    };
    if let Some(qself) = &ty.qself {
        return is_named(&qself.ty, "Self");
    }
    let first = ty.path.segments.first();
    first.is_some_and(|first| first.ident == "Self")
}

/// Whether a parameter's options keep its own type off the wire.
pub(super) fn stays_on_server(attrs: &[Attribute]) -> bool {
    let keys = ["context", "load", "with", "handle", "take"];
    mentions(attrs, "elicit", &keys)
}

fn shareable() -> TokenStream {
    quote!(::core::marker::Send + ::core::marker::Sync)
}

/// The same tokens, for a place outside the impl, where the implementor is `__T` and not `Self`.
pub(super) fn with_implementor(tokens: TokenStream) -> TokenStream {
    let replaced = |token| match token {
        TokenTree::Ident(word) if word == "Self" => Ident::new("__T", Span::call_site()).into(),
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), with_implementor(group.stream())).into()
        }
        token => token,
    };
    tokens.into_iter().map::<TokenTree, _>(replaced).collect()
}
