//! Works out what an impl must ask of a generic type's parameters.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use serde_derive_internals::attr::Default as SerdeDefault;
use syn::visit::{self, Visit};
use syn::{Generics, Type, TypePath, WherePredicate, parse_quote};

use super::direction::Direction;
use super::model::{Case, Field, Model};
use super::schemars::Substitute;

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

    /// Asks `bound` of each parameter that serde reads, or that it writes.
    pub(super) fn bounds(&self, bound: TokenStream, direction: Direction) -> Vec<WherePredicate> {
        let (replacement, is_crossed): (_, fn(&Field) -> bool) = match direction {
            Direction::Read => (self.converted_from(), |field| !field.is_skipped()),
            Direction::Write => (self.written_as(), |field| !field.serde.skip_serializing()),
        };
        let cases = self.cases.iter().filter(|case| {
            let variant = case.variant.as_ref();
            let is_written = variant.is_some_and(|variant| !variant.serde.skip_serializing());
            !self.text
                && replacement.is_none()
                && (!case.is_skipped() || is_written && direction == Direction::Write)
        });
        let mut stated = Vec::new();
        let mut types = Vec::from_iter(replacement);
        for case in cases {
            let variant = case.variant.as_ref().map(|variant| &variant.serde);
            for field in case.fields.iter().filter(|field| is_crossed(field)) {
                // As in serde, a `bound` on the field or its variant replaces the inferred one.
                let own = match direction {
                    Direction::Read => {
                        [field.serde.de_bound(), variant.and_then(|it| it.de_bound())]
                    }
                    Direction::Write => [
                        field.serde.ser_bound(),
                        variant.and_then(|it| it.ser_bound()),
                    ],
                };
                stated.extend(own.into_iter().flatten().flatten().cloned());
                if own.iter().all(Option::is_none) {
                    types.push(field.options.value.wire_type(field.ty));
                }
            }
        }
        stated.extend(self.parameter_bounds(types.into_iter(), &bound));
        stated
    }

    /// Asks `bound` of each parameter that is known by its shape.
    pub(super) fn shape_bounds(&self, bound: TokenStream) -> Vec<WherePredicate> {
        let fields = self.asked_cases().flat_map(Case::asked_fields);
        let fields = fields.filter(|field| field.options.value.from_schema.is_none());
        let types = fields.map(|field| field.options.value.wire_type(field.ty));
        self.parameter_bounds(types.chain(self.converted()), &bound)
    }

    fn parameter_bounds<'t>(
        &'t self,
        types: impl Iterator<Item = &'t Type>,
        bound: &TokenStream,
    ) -> Vec<WherePredicate> {
        let mut bounds = self.check_bounds();
        if self.is_generic() {
            let parameters = types.flat_map(|ty| parameters_in(&self.input.generics, ty));
            bounds.extend(parameters.map(|parameter| parse_quote!(#parameter: #bound)));
        }
        bounds
    }

    /// Asks for a schema of each generic type that is known by one.
    pub(super) fn schema_bounds(&self) -> Vec<WherePredicate> {
        let is_generic = |ty: &&Type| !parameters_in(&self.input.generics, ty).is_empty();
        let fields = || self.asked_cases().flat_map(Case::asked_fields);
        let places = fields()
            .map(|field| &field.schemars)
            .chain([&self.schemars]);
        let substitutes = places.filter_map(|schemars| match &schemars.substitute {
            Some(Substitute::Type(ty)) => Some(ty),
            _ => None,
        });
        let mut described = Vec::from_iter(substitutes);
        // A type that stands in both ways is known by its shape.
        if self.converted().is_none() {
            described.extend(self.read_as());
            described.extend(self.written_as());
        }
        let mut bounds = Vec::new();
        for ty in described.into_iter().filter(is_generic) {
            bounds.push(parse_quote!(#ty: _elicit::schemars::JsonSchema));
        }
        for field in fields() {
            let ty = field.ty;
            if field.options.value.from_schema.is_some() && is_generic(&ty) {
                bounds.push(parse_quote!(#ty: _elicit::schemars::JsonSchema + _elicit::Portable));
            }
        }
        bounds
    }

    /// Whether the field must have a shape, and only the compiler can tell if it has.
    pub(super) fn is_unproven(&self, field: &Field) -> bool {
        self.needs_shape(field)
            && field.options.value.with.is_none()
            && !field.is_standard()
            && parameters_in(&self.input.generics, field.ty).is_empty()
            // serde takes a bound as a string, in which `$crate` does not parse.
            && !field.ty.to_token_stream().to_string().contains('$')
    }

    /// Asks that a text type is one, and that each proxy converts.
    pub(super) fn check_bounds(&self) -> Vec<WherePredicate> {
        let mut bounds = Vec::new();
        if !self.is_generic() {
            return bounds;
        }
        let generics = &self.input.generics;
        let this = self.ty();
        if self.text {
            bounds.push(parse_quote!(#this: ::core::fmt::Display + ::core::str::FromStr<Err: ::core::fmt::Display>));
        }
        let fields = self.asked_cases().flat_map(Case::asked_fields);
        for field in fields.filter(|field| !parameters_in(generics, field.ty).is_empty()) {
            let ty = field.ty;
            let options = &field.options.value;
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
