//! Turns `with = Vec<Proxy>` into the runtime's type that converts item by item.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericArgument, PathArguments, Type};

/// The `T` of a type that is written `container<T>`.
pub(crate) fn argument_of<'a>(container: &str, ty: &'a Type) -> Option<&'a Type> {
    let path = match ty {
        Type::Group(group) => return argument_of(container, &group.elem),
        Type::Path(path) => &path.path,
        _ => return None,
    };
    let last = path
        .segments
        .last()
        .filter(|last| last.ident == container)?;
    match &last.arguments {
        PathArguments::AngleBracketed(list) if list.args.len() == 1 || container == "Approved" => {
            match list.args.first()? {
                GenericArgument::Type(argument) => Some(argument),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The converter between `original` and `proxy`.
pub(super) fn converter(original: &Type, proxy: &Type, private: &TokenStream) -> TokenStream {
    let containers = [
        ("Vec", quote!(EachVia)),
        ("Option", quote!(OptionVia)),
        ("Arc", quote!(ArcVia)),
        ("Box", quote!(BoxVia)),
    ];
    for (container, via) in containers {
        let mut item = argument_of(container, proxy);
        // JSON does not show a pointer, so the proxy need not repeat it.
        if matches!(container, "Arc" | "Box") {
            item = item.or(Some(proxy));
        }
        if let (Some(original), Some(item)) = (argument_of(container, original), item) {
            let inner = converter(original, item, private);
            return quote_spanned!(proxy.span()=> #private::#via<#inner>);
        }
    }
    quote_spanned!(proxy.span()=> #private::Via<#proxy>)
}
