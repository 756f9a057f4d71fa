//! Stands in for the impls of a type with a mistake, so that its users report nothing further.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

use super::model::Model;
use super::{literal, mirror, shape, wire};

pub(super) fn expand(model: &Model) -> TokenStream {
    let never = quote!(::core::unreachable!());
    // This bound fails if serde's own derives refused the type. `for<…>` keeps that from being an error.
    let portable = vec![parse_quote!(for<'__a> Self: _elicit::Portable)];
    let header = model.impl_header(Some(quote!(_elicit::Elicitation)), portable);
    let mut tokens = quote! {
        #header {
            const SHAPE: &'static _elicit::Shape = &_elicit::Shape::unit::<Self>("");
        }
    };
    let elicitable = vec![parse_quote!(for<'__a> Self: _elicit::Elicitation)];
    tokens.extend(shape::select(model, elicitable.clone()));
    if model.supply.schema {
        tokens.extend(shape::schema_impl(model, elicitable));
    }
    tokens.extend(literal::literal_impl(
        model,
        Vec::new(),
        &never,
        &TokenStream::new(),
    ));
    tokens.extend(wire::check_impl(model, &TokenStream::new()));
    if model.supply.serialize {
        tokens.extend(wire::serialize_impl(model, Vec::new(), &never));
    }
    if model.supply.deserialize {
        tokens.extend(wire::deserialize_impl(model, Vec::new(), &never));
    }
    if let Some(remote) = model.options.remote.as_deref() {
        tokens.extend(mirror::conversions(model, remote, &never, &never));
    }
    tokens
}
