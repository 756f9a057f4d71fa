//! Writes `ToCodeLiteral`, as a list of the value's parts for the runtime to spell.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use serde_derive_internals::ast::Style;
use serde_derive_internals::attr::Default as SerdeDefault;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Visibility, WherePredicate};

use super::model::{Case, Field, Model};
use super::private;
use super::syntax::{has_non_exhaustive, path_text};

pub(super) fn expand(model: &Model) -> TokenStream {
    let own = own(model);
    let bounds = model.shape_bounds(quote!(_elicit::ToCodeLiteral));
    if let Some(emitted) = super::emit::code(model) {
        return literal_impl(model, bounds, &emitted, Some(&own));
    }
    let Some(remote) = model.options.remote.as_deref() else {
        return literal_impl(model, bounds, &own, None);
    };
    let written = path_text(remote);
    let path = quote!(_elicit::origin!().foreign::<#remote>(#written));
    let original = if model.options.build.is_some() || model.text || model.converted().is_some() {
        quote!(#path.call("from", self))
    } else if super::mirror::starts_from_default(model) {
        let parts = model.cases.iter().map(|case| parts(model, case));
        quote!(#path.assigned(#(#parts)*))
    } else {
        by_case(model, &path)
    };
    literal_impl(model, bounds, &original, Some(&own))
}

pub(super) fn literal_impl(
    model: &Model,
    bounds: Vec<WherePredicate>,
    body: &TokenStream,
    mirror: Option<&TokenStream>,
) -> TokenStream {
    let header = model.impl_header(Some(quote!(_elicit::ToCodeLiteral)), bounds);
    let mirror = mirror.into_iter();
    quote! {
        #header {
            fn to_code_literal(&self) -> _elicit::Literal {
                #body
            }
            #(fn mirror_literal(&self) -> _elicit::Option<_elicit::Literal> {
                _elicit::Option::Some({ #mirror })
            })*
        }
    }
}

pub(super) fn refusal(model: &Model, reason: &str) -> TokenStream {
    let name = model.input.ident.to_string();
    quote!(_elicit::no_literal(#name, #reason))
}

fn own(model: &Model) -> TokenStream {
    if !matches!(model.input.vis, Visibility::Public(_)) {
        return refusal(model, "the type is not `pub`");
    }
    let name = model.input.ident.to_string();
    let path = match model.options.path.as_deref().map(path_text) {
        Some(path) => quote!(_elicit::origin!().exported(#path)),
        None => quote!(_elicit::origin!().own(#name)),
    };
    if model.text {
        let parameters = model.input.generics.params.len();
        return quote!(#path.parsed(self, #parameters));
    }
    if let Some(proxy) = model.converted() {
        let value = quote!(&<Self as ::core::convert::Into<#proxy>>::into(::core::clone::Clone::clone(self)));
        return quote!(#path.try_call("try_from", _elicit::TypeProbe::<#proxy>::NEW.offer_literal(#value)));
    }
    if let (Some(field), [case]) = (model.wrapped(), &*model.cases) {
        let value = part(model, case, field);
        if model.is_refined() {
            return quote!(#path.try_call("new", #value));
        } else if model.options.newtype.is_some() {
            return quote!(#path.call("from", #value));
        }
    }
    if !model.is_enum() {
        if has_non_exhaustive(&model.input.attrs) {
            return refusal(model, "the type is `#[non_exhaustive]`");
        }
        if let Some(field) = model
            .fields()
            .find(|field| !matches!(field.original.vis, Visibility::Public(_)))
        {
            return refusal(
                model,
                &format!(
                    "its field `{}` is not `pub`",
                    field.member.to_token_stream()
                ),
            );
        }
    }
    by_case(model, &path)
}

fn by_case(model: &Model, path: &TokenStream) -> TokenStream {
    let of_case = |case: &Case| {
        let variant = case.variant.as_ref().map(|variant| variant.original);
        let name = variant.map(|variant| variant.ident.to_string());
        let at = name.iter();
        let at = quote!(#(.variant(#at))*);
        match case.style {
            Style::Unit => quote!(#at.unit()),
            _ => {
                let parts = parts(model, case);
                quote!(#at.fields(#parts))
            }
        }
    };
    if let [case @ Case { variant: None, .. }] = &*model.cases {
        let rest = of_case(case);
        return quote!(#path #rest);
    }
    let arms = model.cases.iter().filter_map(|case| {
        let variant = case.variant.as_ref()?.original;
        let (ident, pattern) = (&variant.ident, case.spread(quote!(Self)));
        let body = if case.is_skipped() && !case.fields.is_empty() {
            refusal(model, &format!("its variant `{ident}` is skipped"))
        } else if has_non_exhaustive(&variant.attrs) {
            refusal(
                model,
                &format!("its variant `{ident}` is `#[non_exhaustive]`"),
            )
        } else {
            let rest = of_case(case);
            quote!(__path #rest)
        };
        Some(quote!(#pattern => #body,))
    });
    quote! {
     let __path = #path;
     match self { #(#arms)* }
    }
}

fn parts(model: &Model, case: &Case) -> TokenStream {
    let parts = case.fields.iter().map(|field| {
        let (name, value) = (
            field.member.to_token_stream().to_string(),
            part(model, case, field),
        );
        quote!((#name, #value))
    });
    quote!(&[#(#parts),*])
}

/// An expression that coerces to `&dyn ToCodeLiteral`.
pub(super) fn part(model: &Model, case: &Case, field: &Field) -> TokenStream {
    let (options, ty) = (&field.options.value, field.ty);
    if field.is_skipped() {
        let custom = options
            .default
            .as_ref()
            .is_some_and(|default| default.0.is_some());
        if matches!(field.serde.default(), SerdeDefault::Default) && !custom {
            return quote!(&_elicit::Defaulted);
        }
        let member = field.member.to_token_stream();
        let refusal = refusal(
            model,
            &format!("its skipped field `{member}` is not filled by its own `Default`"),
        );
        return quote!(&_elicit::Spelled(#refusal));
    }
    let mut value = field.borrowed(case);
    if let Some(via) = options.converter(ty, &private()) {
        value = quote!(&_elicit::Spelled(<#via as _elicit::Proxy<#ty>>::literal(#value)));
    } else if model.is_unproven(field) {
        value = quote_spanned!(ty.span()=> _elicit::TypeProbe::<#ty>::NEW.require_literal(#value));
    } else if !model.needs_shape(field) {
        value = quote!(_elicit::TypeProbe::<#ty>::NEW.offer_literal(#value));
    }
    if options.secret.is_some() {
        let variable = variable(model, case, field);
        value = quote!(&_elicit::Secret(#value, #variable));
    }
    value
}

/// The environment variable for a secret: `DATABASE_PASSWORD` for `Database::password`.
fn variable(model: &Model, case: &Case, field: &Field) -> String {
    let variant = case.variant.as_ref().map(|variant| &variant.original.ident);
    let names = [
        Some(&model.input.ident),
        variant,
        field.original.ident.as_ref(),
    ];
    let mut words: Vec<String> = names
        .into_iter()
        .flatten()
        .map(|name| name.unraw().to_string())
        .collect();
    if matches!(case.style, Style::Tuple) {
        words.push(field.member.to_token_stream().to_string());
    }
    let mut variable = String::new();
    let mut after_lowercase = false;
    for letter in words.join("_").chars() {
        if after_lowercase && letter.is_uppercase() {
            variable.push('_');
        }
        after_lowercase = letter.is_lowercase() || letter.is_numeric();
        variable.extend(letter.to_uppercase());
    }
    variable
}
