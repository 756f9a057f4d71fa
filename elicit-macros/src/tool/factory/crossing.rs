//! Works out what crosses the wire in place of a type that `type_map` names, and the conversion.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;

use syn::visit::Visit;
use syn::{GenericArgument, PathArguments, Token, Type, parse_quote_spanned};

use crate::options::argument_of;
use crate::tool::syntax::{at, bare, referent};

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
        struct Search<'a>(&'a TypeMap, bool);

        impl Visit<'_> for Search<'_> {
            fn visit_type(&mut self, ty: &Type) {
                self.1 |= self.0.proxy_of(ty).is_some();
                // What a handle holds stays on the server, as it is.
                if argument_of("Handle", ty).is_none() {
                    syn::visit::visit_type(self, ty);
                }
            }
        }

        let mut search = Search(self, false);
        search.visit_type(ty);
        search.1
    }

    /// What writes a `ty` as code, given a reference to what crosses the wire for it.
    pub(super) fn spell(&self, ty: &Type, value: &TokenStream) -> TokenStream {
        let (ty, item) = (bare(ty), Ident::new("__item", Span::mixed_site()));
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
        let (ty, item) = (bare(ty), Ident::new("__item", Span::mixed_site()));
        let span = at(ty);
        let inside = |inner: &Type| self.cross(inner, quote!(#item), way);
        let (wire, converted) = if let Some(proxy) = self.proxy_of(ty) {
            let converted = match way {
                Way::In(name) => {
                    quote_spanned!(span=> _elicit::mapped_in::<#proxy, #ty>(#value, #name)?)
                }
                Way::Out => quote_spanned!(span=> _elicit::mapped_out::<#ty, #proxy>(#value)?),
            };
            (proxy.clone(), converted)
        } else if !self.touches(ty) {
            (ty.clone(), value)
        } else if let Some(inner) = argument_of("Option", ty) {
            let Crossing { wire, converted } = inside(inner)?;
            let converted = quote!(match #value { _elicit::Some(#item) => _elicit::Some(#converted), _elicit::None => _elicit::None });
            (
                parse_quote_spanned!(span=> _elicit::Option<#wire>),
                converted,
            )
        } else if let Some(inner) = argument_of("Vec", ty) {
            let Crossing { wire, converted } = inside(inner)?;
            let converted = quote!(_elicit::map_each(#value, |#item| { let #item = #converted; _elicit::Result::Ok(#item) })?);
            (parse_quote_spanned!(span=> _elicit::Vec<#wire>), converted)
        } else if let Some(inner) = argument_of("Box", ty) {
            let Crossing { wire, converted } = self.cross(inner, quote!(*#value), way)?;
            (
                parse_quote_spanned!(span=> _elicit::Box<#wire>),
                quote!(_elicit::Box::new(#converted)),
            )
        } else if let Type::Tuple(tuple) = ty {
            let names: Vec<_> = (0..tuple.elems.len())
                .map(|index| Ident::new(&format!("__item{index}"), item.span()))
                .collect();
            let parts = tuple
                .elems
                .iter()
                .zip(&names)
                .map(|(ty, name)| self.cross(ty, quote!(#name), way));
            let parts = parts.collect::<syn::Result<Vec<_>>>()?.into_iter();
            let (wires, converted): (Vec<_>, Vec<_>) =
                parts.map(|part| (part.wire, part.converted)).unzip();
            (
                parse_quote_spanned!(span=> (#(#wires,)*)),
                quote!({ let (#(#names,)*) = #value; (#(#converted,)*) }),
            )
        } else if let (Some(borrowed), Way::Out) = (referent(ty), way) {
            let copy = quote_spanned!(span=> <#borrowed as _elicit::ToOwned>::to_owned(#value));
            return self.cross(&owner_of(borrowed), copy, way);
        } else if let ([success, error @ ..], Way::Out) = (&*result_arguments(ty), way) {
            let (mut wire, success) = (ty.clone(), inside(success)?);
            let error = error.first().map(|error| inside(error)).transpose()?;
            let (ok, err) = (
                success.converted,
                error
                    .as_ref()
                    .map_or(quote!(#item), |error| error.converted.clone()),
            );
            replace_arguments(
                &mut wire,
                [success.wire]
                    .into_iter()
                    .chain(error.map(|error| error.wire)),
            );
            (
                wire,
                quote!(match #value {
                    _elicit::Result::Ok(#item) => _elicit::Result::Ok(#ok),
                    _elicit::Result::Err(#item) => _elicit::Result::Err(#err),
                }),
            )
        } else {
            let message = "`type_map` reaches inside `Option`, `Vec`, `Box`, tuples and a returned `Result`; give this whole type a proxy";
            return Err(syn::Error::new_spanned(ty, message));
        };
        Ok(Crossing { wire, converted })
    }
}

/// The type that a reference to `borrowed` can borrow from.
pub(in crate::tool) fn owner_of(borrowed: &Type) -> Type {
    match borrowed {
        Type::Slice(slice) => {
            let item = &slice.elem;
            parse_quote_spanned!(at(borrowed)=> _elicit::Vec<#item>)
        }
        ty => ty.clone(),
    }
}

/// The types between the brackets of anything that is called `Result`.
pub(in crate::tool) fn result_arguments(ty: &Type) -> Vec<&Type> {
    let Type::Path(ty) = bare(ty) else {
        return Vec::new();
    };
    let last = ty
        .path
        .segments
        .last()
        .filter(|last| last.ident == "Result");
    let Some(PathArguments::AngleBracketed(list)) = last.map(|last| &last.arguments) else {
        return Vec::new();
    };
    let types = list.args.iter().filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    types.collect()
}

fn replace_arguments(ty: &mut Type, mut replacements: impl Iterator<Item = Type>) {
    if let Type::Path(ty) = ty
        && let Some(last) = ty.path.segments.last_mut()
        && let PathArguments::AngleBracketed(list) = &mut last.arguments
    {
        for argument in &mut list.args {
            if let GenericArgument::Type(ty) = argument
                && let Some(replacement) = replacements.next()
            {
                *ty = replacement;
            }
        }
    }
}
