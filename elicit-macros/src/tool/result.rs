//! Converts a tool's value to the proxy that its `with` option names.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Type;

use super::factory::{owner_of, result_arguments};
use super::model::Tool;
use super::syntax::{at, referent};
use crate::options::argument_of;

/// The statement that makes `__value`, the function's value on success, the proxy.
pub(super) fn proxied(tool: &Tool<'_>, span: Span) -> Option<TokenStream> {
    let proxy = tool.options.with.as_deref()?;
    let success = result_arguments(&tool.returns).first().copied();
    let value = quote_spanned!(span=> __value);
    let converted = converted(success.unwrap_or(&tool.returns), proxy, &value);
    Some(quote!(let #value = #converted;))
}

/// The original's type is left to the compiler, since an alias may hide the `Result` around it.
fn converted(original: &Type, proxy: &Type, value: &TokenStream) -> TokenStream {
    let (span, item) = (at(original), Ident::new("__item", Span::mixed_site()));
    let inside = |container| {
        let (original, proxy) =
            argument_of(container, original).zip(argument_of(container, proxy))?;
        Some(converted(original, proxy, &quote!(#item)))
    };
    if let Some(borrowed) = referent(original) {
        let copy = quote_spanned!(span=> <#borrowed as _elicit::ToOwned>::to_owned(#value));
        converted(&owner_of(borrowed), proxy, &copy)
    } else if let Some(inner) = inside("Option") {
        quote!(match #value { _elicit::Some(#item) => _elicit::Some(#inner), _elicit::None => _elicit::None })
    } else if let Some(inner) = inside("Vec") {
        quote!(_elicit::map_each(#value, |#item| { let #item = #inner; _elicit::Result::Ok(#item) })?)
    } else if let Some(boxed) = argument_of("Box", original) {
        converted(boxed, proxy, &quote!(*#value))
    } else if let Some(shared) = argument_of("Arc", original) {
        converted(
            shared,
            proxy,
            &quote_spanned!(span=> _elicit::Arc::unwrap_or_clone(#value)),
        )
    } else {
        quote_spanned!(span=> _elicit::mapped_out::<_, #proxy>(#value)?)
    }
}
