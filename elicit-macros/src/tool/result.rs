//! Converts a tool's value to the proxy that its `with` option names.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Type;

use super::model::Tool;
use super::syntax::at;
use super::ty::{referent, slice_as_vec, success_of};
use crate::options::argument_of;

/// The statement that makes `__value`, the function's value on success, the proxy.
pub(super) fn proxied(tool: &Tool<'_>, span: Span) -> Option<TokenStream> {
    let proxy = tool.options.with.as_deref()?;
    let value = quote_spanned!(span=> __value);
    let converted = converted(success_of(&tool.returns), proxy, &value);
    Some(quote!(let #value = #converted;))
}

/// An expression that converts `value`, part by part, from an `original` to its `proxy`.
///
/// The original's type is left to the compiler, since an alias may hide the `Result` around it.
fn converted(original: &Type, proxy: &Type, value: &TokenStream) -> TokenStream {
    let span = at(original);
    let item = item();
    // The conversion of one item, if both types are this container.
    let inside = |container| {
        let original = argument_of(container, original)?;
        let proxy = argument_of(container, proxy)?;
        Some(converted(original, proxy, &quote!(#item)))
    };
    if let Some(borrowed) = referent(original) {
        let copy = quote_spanned!(span=> <#borrowed as _elicit::ToOwned>::to_owned(#value));
        converted(&slice_as_vec(borrowed), proxy, &copy)
    } else if let Some(inner) = inside("Option") {
        each_in_option(value, &inner)
    } else if let Some(inner) = inside("Vec") {
        each_in_vec(value, &inner)
    } else if let Some(boxed) = argument_of("Box", original) {
        converted(boxed, proxy, &quote!(*#value))
    } else if let Some(shared) = argument_of("Arc", original) {
        let unshared = quote_spanned!(span=> _elicit::Arc::unwrap_or_clone(#value));
        converted(shared, proxy, &unshared)
    } else {
        quote_spanned!(span=> _elicit::mapped_out::<_, #proxy>(#value)?)
    }
}

/// The variable for one item of a container that is being converted.
pub(super) fn item() -> Ident {
    Ident::new("__item", Span::mixed_site())
}

/// Converts an `Option`, given the expression that converts its [`item`]. That may use `?`.
pub(super) fn each_in_option(option: &TokenStream, converted: &TokenStream) -> TokenStream {
    let item = item();
    quote!(match #option { _elicit::Some(#item) => _elicit::Some(#converted), _elicit::None => _elicit::None })
}

/// The same for a `Vec`.
pub(super) fn each_in_vec(vec: &TokenStream, converted: &TokenStream) -> TokenStream {
    let item = item();
    quote!(_elicit::map_each(#vec, |#item| { let #item = #converted; _elicit::Result::Ok(#item) })?)
}
