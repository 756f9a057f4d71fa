//! Expands a struct or an enum: parse into a model, verify it, then write the impls.

mod attribute;
mod bounds;
mod direction;
mod emit;
mod fallback;
mod field;
mod harnesses;
mod hidden;
mod items;
mod literal;
mod mirror;
mod model;
mod newtype;
mod options;
mod reconcile;
mod rules;
mod schemars;
mod secret;
mod shape;
mod syntax;
mod untagged;
mod verify;
mod wire;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, DeriveInput};

pub(crate) use attribute::attribute;
use model::Model;
use options::Supply;
pub(crate) use secret::name_hash;
pub(crate) use syntax::is_standard;

use crate::errors::Errors;
use crate::runtime;

pub(crate) fn derive(item: TokenStream) -> TokenStream {
    let mut input: DeriveInput = match syn::parse2(item) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let supply = Supply::take(&mut input.attrs);
    model::prepare(&mut input, supply);
    let mut errors = Errors::default();
    let Some(model) = Model::new(&input, supply, &mut errors) else {
        return errors.into_token_stream();
    };
    verify::verify(&model, &mut errors);
    reconcile::verify(&model, &mut errors);
    emit::verify(&model, &mut errors);
    let impls = if errors.is_empty() {
        [
            shape::expand(&model),
            wire::expand(&model),
            literal::expand(&model),
            mirror::expand(&model),
            harnesses::expand(&model),
        ]
        .into_iter()
        .collect()
    } else {
        fallback::expand(&model)
    };
    let newtype = newtype::expand(&model);
    let descriptor = emit::descriptor(&model);
    let secret = secret::expand(&model);
    let runtime = match model.options.runtime.as_deref() {
        Some(path) => path.clone(),
        None => runtime::path(attribute::runtime_option(&input.attrs).as_ref()),
    };
    let mut allow = TokenStream::new();
    if names_deprecated(&model) {
        allow = quote!(#[allow(deprecated)]);
    }
    quote! {
        #errors
        #allow
        const _: () = {
            use #runtime::__private as _elicit;
            #impls
            #secret
            #newtype
            #descriptor
        };
    }
}

fn names_deprecated(model: &Model) -> bool {
    let marked = |attrs: &[Attribute]| attrs.iter().any(|attr| attr.path().is_ident("deprecated"));
    let mut variants = model.variants();
    marked(&model.input.attrs)
        || variants.any(|variant| marked(&variant.original.attrs))
        || model.fields().any(|field| marked(&field.original.attrs))
}

/// The name under which the impls know the runtime's `__private` module.
fn private() -> TokenStream {
    quote!(_elicit)
}
