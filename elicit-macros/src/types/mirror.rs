//! Writes the conversions between a mirror and its original, which make the compiler compare the two.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, Path, PathArguments};

use super::model::{Case, Field, Model};
use super::syntax::path_text;

pub(super) fn expand(model: &Model) -> TokenStream {
    let Some(remote) = model.options.remote.as_deref() else {
        return TokenStream::new();
    };
    let mut constructor = remote.clone();
    if let Some(last) = constructor.segments.last_mut() {
        last.arguments = PathArguments::None;
    }
    let (into_original, from_original) = match &*model.cases {
        [case @ Case { variant: None, .. }] => structure(model, case, remote, &constructor),
        _ => enumeration(model, &constructor),
    };
    conversions(model, remote, &into_original, &from_original)
}

pub(super) fn conversions(
    model: &Model,
    remote: &Path,
    into_original: &TokenStream,
    from_original: &TokenStream,
) -> TokenStream {
    let mirror = model.ty().into_token_stream();
    let remote = remote.to_token_stream();
    let conversion = |from: &TokenStream, to: &TokenStream, value, body, may_fail| {
        let (parameters, _, clause) = model.input.generics.split_for_impl();
        let (conversion, items) = if may_fail {
            let items = quote! {
                type Error = _elicit::Invalid;

                fn try_from(#value: #from) -> _elicit::Result<Self, _elicit::Invalid> {
                    #body
                }
            };
            (quote!(TryFrom), items)
        } else {
            (
                quote!(From),
                quote!(fn from(#value: #from) -> Self { #body }),
            )
        };
        quote! {
            #[automatically_derived]
            impl #parameters ::core::convert::#conversion<#from> for #to #clause { #items }
        }
    };
    let may_fail = model.options.try_build.is_some();
    let mut tokens = conversion(&mirror, &remote, quote!(__mirror), into_original, may_fail);
    if model.options.input_only.is_none() {
        let may_fail = model.is_enum() && model.is_non_exhaustive();
        tokens.extend(conversion(
            &remote,
            &mirror,
            quote!(__original),
            from_original,
            may_fail,
        ));
    }
    tokens
}

pub(super) fn starts_from_default(model: &Model) -> bool {
    !model.is_enum() && (model.is_non_exhaustive() || model.options.value.default.is_some())
}

/// Where the compiler reports that the mirror and the original differ.
fn error_span(remote: &Path) -> Span {
    let last = match remote.segments.last() {
        Some(last) => last.ident.span(),
        None => remote.span(),
    };
    Span::call_site().located_at(last)
}

fn enumeration(model: &Model, remote: &Path) -> (TokenStream, TokenStream) {
    let mirrors: Vec<_> = model
        .cases
        .iter()
        .map(|case| case.spread(&model.input.ident))
        .collect();
    let originals: Vec<_> = model.cases.iter().map(|case| case.spread(remote)).collect();
    let name = path_text(remote);
    let original = Ident::new("__original", error_span(remote));
    let arms = quote!(#(#originals => #mirrors,)*);
    let back = if model.is_non_exhaustive() {
        quote!(_elicit::Result::Ok(match #original { #arms _ => return _elicit::unmirrored(#name), }))
    } else {
        quote!(match #original { #arms })
    };
    (quote!(match __mirror { #(#mirrors => #originals,)* }), back)
}

fn structure(
    model: &Model,
    case: &Case,
    remote: &Path,
    constructor: &Path,
) -> (TokenStream, TokenStream) {
    let members: Vec<_> = case.fields.iter().map(|field| &field.member).collect();
    let into_original = if let Some(build) = model.options.build.as_deref() {
        let build = &build.0;
        quote_spanned!(Span::call_site().located_at(build.span())=> _elicit::call_with::<_, Self>(__mirror, #build))
    } else if let Some(build) = model.options.try_build.as_deref() {
        let build = &build.0;
        quote_spanned!(Span::call_site().located_at(build.span())=> _elicit::try_build(__mirror, #build))
    } else if starts_from_default(model) {
        quote! {
            let mut __original = <#remote as ::core::default::Default>::default();
            #(__original.#members = __mirror.#members;)*
            __original
        }
    } else {
        quote_spanned!(error_span(constructor)=> #constructor { #(#members: __mirror.#members),* })
    };
    // The getters run first, since taking a field leaves the original incomplete.
    let getters = case.fields.iter().filter_map(|field| {
        let binding = field.binding();
        let ty = field.ty;
        let get = &field.options.get.as_deref()?.0;
        Some(quote!(let #binding = _elicit::call_with::<_, #ty>(&__original, #get);))
    });
    let mirror = case.filled(quote!(Self), |field: &Field| {
        let binding = field.binding();
        let member = &field.member;
        match field.options.get {
            Some(_) => quote!(#binding),
            None => quote!(__original.#member),
        }
    });
    (into_original, quote!(#(#getters)* #mirror))
}
