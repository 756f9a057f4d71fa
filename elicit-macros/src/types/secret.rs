//! Writes what keeps a type's secret fields out of `Debug` and out of placeholders.

use proc_macro2::TokenStream;
use quote::quote;
use serde_derive_internals::ast::Style;
use syn::ext::IdentExt;
use syn::{Member, parse_quote};

use super::model::{Case, Field, Model};

pub(super) fn expand(model: &Model) -> TokenStream {
    let mut tokens = TokenStream::new();
    if model.supply.debug {
        tokens.extend(debug(model));
    }
    // A placeholder cannot name the field of a variant.
    if !model.is_enum() {
        for field in model.fields().filter(|field| field.is_secret()) {
            let name = name_hash(&field.member);
            let header = model.impl_header(Some(quote!(_elicit::SecretField<#name>)), Vec::new());
            tokens.extend(quote!(#header {}));
        }
    }
    tokens
}

/// A field's name as a number, by FNV-1a, since a text cannot be a const parameter.
pub(crate) fn name_hash(member: &Member) -> u64 {
    let name = match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    };
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

impl Field<'_> {
    pub(super) fn is_secret(&self) -> bool {
        self.options.value.secret.is_some()
    }
}

/// What `derive(Debug)` would write, with a mask for each secret.
fn debug(model: &Model) -> TokenStream {
    let generics = &model.input.generics;
    let types = model.fields().map(|field| field.ty);
    let parameters = types.flat_map(|ty| super::bounds::parameters_in(generics, ty));
    let bounds = parameters.map(|parameter| parse_quote!(#parameter: ::core::fmt::Debug));
    let header = model.impl_header(Some(quote!(::core::fmt::Debug)), bounds.collect());
    let arms = model.cases.iter().map(|case| debug_arm(model, case));
    quote! {
        #header {
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self { #(#arms)* }
            }
        }
    }
}

fn debug_arm(model: &Model, case: &Case) -> TokenStream {
    let ident = match &case.variant {
        Some(variant) => &variant.original.ident,
        None => &model.input.ident,
    };
    let name = ident.unraw().to_string();
    let fields = case.fields.iter().map(|field| {
        let binding = field.binding();
        let value = if field.is_secret() {
            quote!(&_elicit::Masked)
        } else {
            quote!(#binding)
        };
        match &field.member {
            Member::Named(ident) => {
                let name = ident.unraw().to_string();
                quote!(.field(#name, #value))
            }
            Member::Unnamed(_) => quote!(.field(#value)),
        }
    });
    let start = match case.style {
        Style::Struct => quote!(debug_struct),
        Style::Unit | Style::Newtype | Style::Tuple => quote!(debug_tuple),
    };
    let pattern = case.spread(quote!(Self));
    quote!(#pattern => __f.#start(#name) #(#fields)* .finish(),)
}
