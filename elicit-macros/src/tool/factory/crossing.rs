//! Works out what crosses the wire in place of a type that `type_map` names, and the conversion.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Token, Type, TypeTuple, parse_quote_spanned};

use crate::errors::refuse;
use crate::options::argument_of;
use crate::tool::result::{each_in_option, each_in_vec, item};
use crate::tool::syntax::at;
use crate::tool::ty::{arguments_mut, bare, referent, result_arguments, slice_as_vec};

/// Pairs of an original and its proxy.
pub(super) struct TypeMap(Vec<(Type, Type)>);

impl Parse for TypeMap {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let pair = |input: ParseStream| {
            let original = input.parse()?;
            input.parse::<Token![=>]>()?;
            Ok((original, input.parse()?))
        };
        let pairs = Punctuated::<_, Token![,]>::parse_terminated_with(input, pair)?;
        Ok(Self(pairs.into_iter().collect()))
    }
}

impl FromIterator<Self> for TypeMap {
    fn from_iter<I: IntoIterator<Item = Self>>(maps: I) -> Self {
        Self(maps.into_iter().flat_map(|map| map.0).collect())
    }
}

/// Which way a value goes.
#[derive(Clone, Copy)]
pub(super) enum Way<'a> {
    /// From the parameter of this name to the method.
    In(&'a str),
    Out,
}

/// The type on the wire, and the expression that converts a value.
pub(super) struct Crossing {
    pub(super) wire: Type,
    pub(super) converted: TokenStream,
}

impl TypeMap {
    fn proxy_of(&self, ty: &Type) -> Option<&Type> {
        let spelled = |ty: &Type| bare(ty).to_token_stream().to_string();
        let pair = self.0.iter().find(|pair| spelled(&pair.0) == spelled(ty));
        pair.map(|(_, proxy)| proxy)
    }

    /// Whether any part of the type has a proxy.
    pub(super) fn touches(&self, ty: &Type) -> bool {
        struct Search<'a> {
            map: &'a TypeMap,
            found: bool,
        }

        impl Visit<'_> for Search<'_> {
            fn visit_type(&mut self, ty: &Type) {
                self.found |= self.map.proxy_of(ty).is_some();
                // What a handle holds stays on the server, as it is.
                if argument_of("Handle", ty).is_none() {
                    syn::visit::visit_type(self, ty);
                }
            }
        }

        let mut search = Search {
            map: self,
            found: false,
        };
        search.visit_type(ty);
        search.found
    }

    /// What writes a `ty` as code, given a reference to what crosses the wire for it.
    pub(super) fn spell(&self, ty: &Type, value: &TokenStream) -> TokenStream {
        let ty = bare(ty);
        let item = item();
        let inside =
            |container| argument_of(container, ty).map(|inner| self.spell(inner, &quote!(#item)));
        let literal = quote!(_elicit::TypeProbe::of(#value).offer_literal(#value));
        if self.proxy_of(ty).is_some() {
            quote!(_elicit::Spelled(_elicit::proxied::<#ty>(#literal)))
        } else if !self.touches(ty) {
            quote!(_elicit::Spelled(_elicit::Code::of(#literal)))
        } else if let Some(inner) = inside("Option") {
            quote!(_elicit::Option::as_ref(#value).map(|#item| #inner))
        } else if let Some(inner) = inside("Vec") {
            quote!(_elicit::Vec::from_iter(<[_]>::iter(#value).map(|#item| #inner)))
        } else if let Some(inner) = inside("Box") {
            quote!(_elicit::Box::new({ let #item = &**#value; #inner }))
        } else if let Type::Tuple(tuple) = ty {
            let parts = tuple.elems.iter().enumerate().map(|(index, ty)| {
                let index = syn::Index::from(index);
                self.spell(ty, &quote!(&(#value).#index))
            });
            quote!((#(#parts,)*))
        } else {
            // `cross` refuses every other type.
            TokenStream::new()
        }
    }

    /// Converts `value`, which is a `ty` on its way out, or is to become one on its way in.
    pub(super) fn cross(
        &self,
        ty: &Type,
        value: TokenStream,
        way: Way<'_>,
    ) -> syn::Result<Crossing> {
        let ty = bare(ty);
        let span = at(ty);
        if let Some(proxy) = self.proxy_of(ty) {
            let converted = match way {
                Way::In(name) => {
                    quote_spanned!(span=> _elicit::mapped_in::<#proxy, #ty>(#value, #name)?)
                }
                Way::Out => quote_spanned!(span=> _elicit::mapped_out::<#ty, #proxy>(#value)?),
            };
            let wire = proxy.clone();
            return Ok(Crossing { wire, converted });
        }
        if !self.touches(ty) {
            return Ok(Crossing {
                wire: ty.clone(),
                converted: value,
            });
        }

        let item = item();
        let is_returned = matches!(way, Way::Out);
        if let Some(inner) = argument_of("Option", ty) {
            let Crossing { wire, converted } = self.cross(inner, quote!(#item), way)?;
            Ok(Crossing {
                wire: parse_quote_spanned!(span=> _elicit::Option<#wire>),
                converted: each_in_option(&value, &converted),
            })
        } else if let Some(inner) = argument_of("Vec", ty) {
            let Crossing { wire, converted } = self.cross(inner, quote!(#item), way)?;
            Ok(Crossing {
                wire: parse_quote_spanned!(span=> _elicit::Vec<#wire>),
                converted: each_in_vec(&value, &converted),
            })
        } else if let Some(inner) = argument_of("Box", ty) {
            let Crossing { wire, converted } = self.cross(inner, quote!(*#value), way)?;
            Ok(Crossing {
                wire: parse_quote_spanned!(span=> _elicit::Box<#wire>),
                converted: quote!(_elicit::Box::new(#converted)),
            })
        } else if let Type::Tuple(tuple) = ty {
            self.cross_tuple(tuple, &value, way)
        } else if is_returned && let Some(borrowed) = referent(ty) {
            let copy = quote_spanned!(span=> <#borrowed as _elicit::ToOwned>::to_owned(#value));
            self.cross(&slice_as_vec(borrowed), copy, way)
        } else if is_returned && !result_arguments(ty).is_empty() {
            self.cross_result(ty, &value)
        } else {
            let message = "`type_map` reaches inside `Option`, `Vec`, `Box`, tuples and a returned `Result`; give this whole type a proxy";
            refuse(ty, message)
        }
    }

    fn cross_tuple(
        &self,
        tuple: &TypeTuple,
        value: &TokenStream,
        way: Way<'_>,
    ) -> syn::Result<Crossing> {
        let mut names = Vec::new();
        let mut wires = Vec::new();
        let mut parts = Vec::new();
        for (index, ty) in tuple.elems.iter().enumerate() {
            let name = Ident::new(&format!("__item{index}"), Span::mixed_site());
            let Crossing { wire, converted } = self.cross(ty, quote!(#name), way)?;
            names.push(name);
            wires.push(wire);
            parts.push(converted);
        }
        Ok(Crossing {
            wire: parse_quote_spanned!(at(tuple)=> (#(#wires,)*)),
            converted: quote!({ let (#(#names,)*) = #value; (#(#parts,)*) }),
        })
    }

    /// Converts both sides of a returned `Result`. An alias may hide the error, which then stays as it is.
    fn cross_result(&self, ty: &Type, value: &TokenStream) -> syn::Result<Crossing> {
        let item = item();
        let mut wire = ty.clone();
        let mut sides = [quote!(#item), quote!(#item)];
        for (argument, side) in arguments_mut(&mut wire).into_iter().zip(&mut sides) {
            let crossing = self.cross(argument, quote!(#item), Way::Out)?;
            *argument = crossing.wire;
            *side = crossing.converted;
        }
        let [ok, err] = sides;
        let converted = quote!(match #value {
            _elicit::Result::Ok(#item) => _elicit::Result::Ok(#ok),
            _elicit::Result::Err(#item) => _elicit::Result::Err(#err),
        });
        Ok(Crossing { wire, converted })
    }
}
