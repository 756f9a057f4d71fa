//! Writes the `Keeper` of one field or parameter, which carries its hidden parts through an edit.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ExprPath, Type};

use crate::options::argument_of;

/// The keeper of a type that has a shape.
pub(crate) fn own(ty: &Type) -> TokenStream {
    quote!(_elicit::TypeProbe::<#ty>::NEW.keeper())
}

/// The keeper of a type that only serde sees into, by its own impls or by these functions.
pub(crate) fn plain(
    ty: &Type,
    shape: &TokenStream,
    writer: Option<&ExprPath>,
    reader: Option<&ExprPath>,
) -> TokenStream {
    let write = match writer {
        Some(writer) => {
            quote!(|__value: &#ty| #writer(__value, _elicit::serde_json::value::Serializer).ok())
        }
        None => quote!(_elicit::TypeProbe::<#ty>::NEW.writer()),
    };
    let read = match reader {
        Some(reader) => quote!(|__json| #reader(_elicit::deserializer(&__json)).ok()),
        None => quote!(_elicit::TypeProbe::<#ty>::NEW.reader()),
    };
    let traits = traits(ty);
    quote!(_elicit::Keeper::<#ty>::plain(#shape, #traits, _elicit::Conversion { write: #write, read: #read }))
}

/// The keeper of a type with `with = proxy`. It goes through the containers that the converter does.
pub(crate) fn proxied(ty: &Type, proxy: &Type) -> TokenStream {
    let containers = [
        ("Vec", quote!(list)),
        ("Option", quote!(option)),
        ("Arc", quote!(shared)),
        ("Box", quote!(boxed)),
    ];
    for (container, constructor) in containers {
        let mut item = argument_of(container, proxy);
        // A proxy need not repeat a pointer, as in `with = Proxy` on an `Arc<Original>`.
        if matches!(container, "Arc" | "Box") {
            item = item.or(Some(proxy));
        }
        if let Some(original) = argument_of(container, ty)
            && let Some(item) = item
        {
            let inner = proxied(original, item);
            return quote!(_elicit::Keeper::#constructor(|| #inner));
        }
    }
    let traits = traits(ty);
    quote!(_elicit::TypeProbe::<(#ty, #proxy)>::NEW.proxied(#traits))
}

/// The type's `Clone`, if it has one.
pub(crate) fn cloner(ty: &Type) -> TokenStream {
    quote!(_elicit::TypeProbe::<#ty>::NEW.cloner())
}

fn traits(ty: &Type) -> TokenStream {
    let clone = cloner(ty);
    quote!(_elicit::Traits { clone: #clone, same: _elicit::TypeProbe::<#ty>::NEW.comparer() })
}
