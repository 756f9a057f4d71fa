//! Writes `ToCodeLiteral`, as a list of the value's parts for the runtime to spell.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use serde_derive_internals::ast::Style;
use serde_derive_internals::attr::Default as SerdeDefault;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Path, Type, Visibility, WherePredicate};

use super::model::{Case, Field, Model};
use super::private;
use super::syntax::{has_non_exhaustive, path_text};

pub(super) fn expand(model: &Model) -> TokenStream {
    let own = own(model);
    let (body, mut rest) = match super::emit::code(model).or_else(|| mirrored(model)) {
        Some(other) => {
            let own = quote! {
                fn mirror_literal(&self) -> _elicit::Option<_elicit::Literal> {
                    _elicit::Option::Some({ #own })
                }
            };
            (other, own)
        }
        None => (own, unwrapped(model).unwrap_or_default()),
    };
    rest.extend(facts(model));
    let bounds = model.shape_bounds(quote!(_elicit::ToCodeLiteral));
    literal_impl(model, bounds, &body, &rest)
}

pub(super) fn literal_impl(
    model: &Model,
    bounds: Vec<WherePredicate>,
    body: &TokenStream,
    rest: &TokenStream,
) -> TokenStream {
    let header = model.impl_header(Some(quote!(_elicit::ToCodeLiteral)), bounds);
    quote! {
        #header {
            fn to_code_literal(&self) -> _elicit::Literal {
                #body
            }
            #rest
        }
    }
}

/// The expression for a mirror's original.
fn mirrored(model: &Model) -> Option<TokenStream> {
    let options = &model.options;
    let remote = model.options.remote.as_deref()?;
    let written = path_text(remote);
    let path = quote!(_elicit::origin!().foreign::<#remote>(#written));
    Some(if options.try_build.is_some() {
        quote!(#path.try_call("try_from", self))
    } else if options.build.is_some() || model.text || model.converted().is_some() {
        quote!(#path.call("from", self))
    } else if super::mirror::starts_from_default(model) {
        let parts = model.cases.iter().map(|case| parts(model, case));
        quote!(#path.assigned(#(#parts)*))
    } else {
        by_case(model, &path)
    })
}

/// The field of a wrapper, and the type that the wrapper stands for.
fn held<'m>(model: &'m Model) -> Option<(&'m Field<'m>, &'m Type)> {
    let field = model.original_field()?;
    let ty = if model.text {
        field.pointee()
    } else {
        field.ty
    };
    Some((field, ty))
}

/// An `Option<ItemPath>` for a mirror's or a wrapper's original, if its path could start with a crate.
pub(super) fn original_path(model: &Model) -> Option<TokenStream> {
    let path = match (model.options.remote.as_deref(), held(model)) {
        (Some(remote), _) => remote,
        (None, Some((_, held))) => plain_path(held)?,
        _ => return None,
    };
    let written = path_text(path);
    if !written.contains("::") {
        return None;
    }
    Some(quote!(_elicit::original_path::<#path>(_elicit::origin!(), #written)))
}

/// The path of a type without arguments, which a program would have no names for.
fn plain_path(ty: &Type) -> Option<&Path> {
    match ty {
        Type::Group(group) => plain_path(&group.elem),
        Type::Path(ty) if ty.qself.is_none() => {
            Some(&ty.path).filter(|path| path.segments.iter().all(|part| part.arguments.is_none()))
        }
        _ => None,
    }
}

/// The methods that write what a wrapper holds.
fn unwrapped(model: &Model) -> Option<TokenStream> {
    let (field, held) = held(model)?;
    let case = &model.cases[0];
    let forwards_text = model.options.forwards("display") && model.options.forwards("from_str");
    let value = if field.options.value.with.is_some() {
        part(model, case, field)
    } else {
        let value = quote!(_elicit::TypeProbe::<#held>::NEW.offer_literal(&self.0));
        hidden(model, case, field, value)
    };
    let mut parsed = TokenStream::new();
    if model.text
        && forwards_text
        && let Some(path) = original_path(model)
    {
        parsed = quote! {
            if let _elicit::Some(__path) = #path {
                return _elicit::unwrapped(&_elicit::Spelled(__path.parsed(self, 0)), self);
            }
        };
    }
    Some(quote! {
        fn original_literal(&self) -> _elicit::Literal {
            #parsed
            _elicit::unwrapped(#value, self)
        }
        fn wrapped_type(&self) -> _elicit::Option<&'static ::core::primitive::str> {
            _elicit::Option::Some(_elicit::type_name::<#held>())
        }
    })
}

/// What a recovered program needs, to name the type or its original.
fn facts(model: &Model) -> TokenStream {
    let own = match own_path(model) {
        Ok(path) => quote!(#path.unit()),
        Err(refusal) => refusal,
    };
    let original = match (model.options.remote.as_deref(), held(model)) {
        (Some(remote), _) => Some(remote.to_token_stream()),
        (None, Some((_, held))) => Some(held.to_token_stream()),
        (None, None) => None,
    };
    let original = original.map(|original| {
        let path = original_path(model).into_iter();
        let words = model.options.forward.iter().flat_map(|words| &words.0);
        let words = words.map(ToString::to_string);
        quote!(, for #original #(, at #path)*; [#(#words),*])
    });
    quote!(_elicit::type_facts!(#own #original);)
}

pub(super) fn refusal(model: &Model, reason: &str) -> TokenStream {
    let name = model.input.ident.to_string();
    quote!(_elicit::no_literal(#name, #reason))
}

/// The type's own path, or else the refusal.
fn own_path(model: &Model) -> Result<TokenStream, TokenStream> {
    if !matches!(model.input.vis, Visibility::Public(_)) {
        return Err(refusal(model, "the type is not `pub`"));
    }
    let name = model.input.ident.to_string();
    Ok(match model.options.path.as_deref().map(path_text) {
        Some(path) => quote!(_elicit::origin!().exported(#path)),
        None => quote!(_elicit::origin!().own(#name)),
    })
}

fn own(model: &Model) -> TokenStream {
    let path = match own_path(model) {
        Ok(path) => path,
        Err(refusal) => return refusal,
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
        for field in model.fields() {
            if !matches!(field.original.vis, Visibility::Public(_)) {
                let member = field.member.to_token_stream();
                return refusal(model, &format!("its field `{member}` is not `pub`"));
            }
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
        let ident = &variant.ident;
        let pattern = case.spread(quote!(Self));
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
        let name = field.member.to_token_stream().to_string();
        let value = part(model, case, field);
        quote!((#name, #value))
    });
    quote!(&[#(#parts),*])
}

/// An expression that coerces to `&dyn ToCodeLiteral`.
pub(super) fn part(model: &Model, case: &Case, field: &Field) -> TokenStream {
    let options = &field.options.value;
    let ty = field.ty;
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
    hidden(model, case, field, value)
}

/// The same part, read from the environment if the field is a secret.
fn hidden(model: &Model, case: &Case, field: &Field, value: TokenStream) -> TokenStream {
    if field.options.value.secret.is_none() {
        return value;
    }
    let variable = variable(model, case, field);
    quote!(&_elicit::Secret(#value, #variable))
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
