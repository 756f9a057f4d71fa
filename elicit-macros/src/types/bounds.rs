//! Works out what an impl must ask of a generic type's parameters.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use serde_derive_internals::attr::Default as SerdeDefault;
use syn::visit::{self, Visit};
use syn::{Generics, Type, TypePath, WherePredicate, parse_quote};

use super::model::{Case, Model};

/// Finds `T` and `T::Item` in a type. Bounding those, not whole fields, lets a type be recursive.
struct Parameters<'a> {
    generics: &'a Generics,
    found: Vec<&'a TypePath>,
}

impl<'a> Visit<'a> for Parameters<'a> {
    fn visit_type_path(&mut self, ty: &'a TypePath) {
        let segments = &ty.path.segments;
        let is_parameter = match &ty.qself {
            Some(qself) => !parameters_in(self.generics, &qself.ty).is_empty(),
            None => segments.first().is_some_and(|first| {
                self.generics
                    .type_params()
                    .any(|parameter| parameter.ident == first.ident)
            }),
        };
        if is_parameter {
            self.found.push(ty);
        } else if segments
            .last()
            .is_none_or(|last| last.ident != "PhantomData")
        {
            visit::visit_type_path(self, ty);
        }
    }
}

pub(super) fn parameters_in<'a>(generics: &'a Generics, ty: &'a Type) -> Vec<&'a TypePath> {
    let mut parameters = Parameters {
        generics,
        found: Vec::new(),
    };
    parameters.visit_type(ty);
    parameters.found
}

impl Model<'_> {
    /// The header of an impl for this type, under its own bounds and `more`.
    pub(super) fn impl_header(
        &self,
        of: Option<TokenStream>,
        more: Vec<WherePredicate>,
    ) -> TokenStream {
        let generics = self.generics_with(more);
        let (parameters, arguments, clause) = generics.split_for_impl();
        let ident = &self.input.ident;
        match of {
            Some(of) => {
                quote!(#[automatically_derived] impl #parameters #of for #ident #arguments #clause)
            }
            None => quote!(impl #parameters #ident #arguments #clause),
        }
    }

    pub(super) fn generics_with(&self, more: Vec<WherePredicate>) -> Generics {
        let mut generics = self.input.generics.clone();
        let mut seen = Vec::new();
        for predicate in more {
            let text = predicate.to_token_stream().to_string();
            if !seen.contains(&text) {
                seen.push(text);
                generics.make_where_clause().predicates.push(predicate);
            }
        }
        generics
    }

    /// Asks `bound` of each parameter that crosses the wire.
    pub(super) fn bounds(&self, bound: TokenStream) -> Vec<WherePredicate> {
        let mut bounds = self.check_bounds();
        if self.is_generic() {
            let fields = self.asked_cases().flat_map(Case::asked_fields);
            let sent = fields.map(|field| field.options.value.wire_type(field.ty));
            for parameter in sent
                .chain(self.converted())
                .flat_map(|ty| parameters_in(&self.input.generics, ty))
            {
                bounds.push(parse_quote!(#parameter: #bound));
            }
        }
        bounds
    }

    /// Asks that a text type is one, and that each proxy converts.
    pub(super) fn check_bounds(&self) -> Vec<WherePredicate> {
        let mut bounds = Vec::new();
        if !self.is_generic() {
            return bounds;
        }
        let (generics, this) = (&self.input.generics, self.ty());
        if self.text {
            bounds.push(parse_quote!(#this: ::core::fmt::Display + ::core::str::FromStr<Err: ::core::fmt::Display>));
        }
        let fields = self.asked_cases().flat_map(Case::asked_fields);
        for field in fields.filter(|field| !parameters_in(generics, field.ty).is_empty()) {
            let (ty, options) = (field.ty, &field.options.value);
            if let Some(via) = options.converter(ty, &super::private()) {
                let wire = options.wire_type(ty);
                bounds.push(parse_quote!(#via: _elicit::Proxy<#ty, Wire = #wire>));
            }
        }
        bounds
    }

    /// Asks for the `Default` impls that stand in for missing fields.
    pub(super) fn default_bounds(&self) -> Vec<WherePredicate> {
        let mut bounds = Vec::new();
        if !self.is_generic() {
            return bounds;
        }
        for field in self.asked_cases().flat_map(|case| &case.fields) {
            let defaulted = match &field.options.value.default {
                Some(default) => default.0.is_none(),
                None => matches!(field.serde.default(), SerdeDefault::Default),
            };
            let ty = field.ty;
            if defaulted && !parameters_in(&self.input.generics, ty).is_empty() {
                bounds.push(parse_quote!(#ty: ::core::default::Default));
            }
        }
        if matches!(self.serde.default(), SerdeDefault::Default) {
            let this = self.ty();
            bounds.push(parse_quote!(#this: ::core::default::Default));
        }
        bounds
    }
}
