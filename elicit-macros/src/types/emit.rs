//! Writes the code that a type with `emit` stands for, and the tools of a `descriptor`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use serde_derive_internals::ast::Style;
use serde_derive_internals::attr::TagType;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Expr, LitStr, Member, parse_quote};

use super::literal;
use super::model::{Case, Field, Model};
use crate::errors::Errors;
use crate::options::{Function, unknown};
use crate::placeholders::{self, Piece};

/// Whether the runtime has descriptors. The committed expansions must not depend on features.
const SERVED: bool = cfg!(any(feature = "code", test));

/// The value of the `emit` option.
pub(super) enum Emit {
    /// An expression with `{field}` placeholders.
    Template(LitStr),
    Function(Box<Function>),
    /// The code of the value that the variant holds.
    Variant,
}

impl Parse for Emit {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        if input.is_empty() {
            Ok(Self::Variant)
        } else if input.peek(LitStr) {
            input.parse().map(Self::Template)
        } else {
            input.parse().map(Box::new).map(Self::Function)
        }
    }
}

/// A template as a format string, with the field that fills each `{}`.
fn split<'m, 'a>(
    template: &LitStr,
    case: &'m Case<'a>,
) -> syn::Result<(String, Vec<&'m Field<'a>>)> {
    let refuse = |message: &str| Err(syn::Error::new_spanned(template, message));
    let name = |field: &Field| match &field.member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    };
    let mut format = String::new();
    // The template with a variable for each placeholder, which shows whether it is an expression.
    let mut sample = String::new();
    let mut fields = Vec::new();
    for piece in placeholders::split(&template.value()) {
        match piece {
            Piece::Text(text) => {
                format.push_str(&text.replace('{', "{{").replace('}', "}}"));
                sample.push_str(text);
            }
            Piece::Placeholder(word) if placeholders::is_word(word) => {
                let Some(field) = case.fields.iter().find(|field| name(field) == word) else {
                    if case.fields.is_empty() {
                        return refuse(&format!("this type has no fields; remove `{{{word}}}`"));
                    }
                    let names: Vec<_> = case.fields.iter().map(name).collect();
                    let names: Vec<_> = names.iter().map(String::as_str).collect();
                    return refuse(&unknown("field", word, &names));
                };
                fields.push(field);
                format.push_str("{}");
                sample.push('x');
            }
            Piece::Placeholder(_) | Piece::LoneBrace => {
                return refuse(
                    "a placeholder is a field's name in braces; write `{{` or `}}` for a brace itself",
                );
            }
        }
    }
    if syn::parse_str::<Expr>(&sample).is_err() {
        return refuse(
            "this template is not one Rust expression; correct it, or write `emit = function`",
        );
    }
    Ok((format, fields))
}

pub(super) fn verify(model: &Model, errors: &mut Errors) {
    verify_emit(model, errors);
    verify_descriptor(model, errors);
}

fn verify_emit(model: &Model, errors: &mut Errors) {
    let options = &model.options;
    match options.emit.as_ref().map(|emit| (&emit.key, &emit.value)) {
        Some((_, Emit::Template(template))) if model.is_enum() => errors.at(
            template,
            "a template is filled from a struct's fields; on an enum write `emit` alone, or `emit = function`",
        ),
        Some((_, Emit::Template(template))) => {
            errors.keep(split(template, &model.cases[0]));
        }
        Some((key, Emit::Variant)) if !model.is_enum() => errors.at(
            key,
            "say what this struct stands for: `emit = \"Their::new({field})\"`, or `emit = function`",
        ),
        Some((_, Emit::Variant)) => {
            let mut odd = model.cases.iter().filter(|case| !matches!(case.style, Style::Newtype));
            if let Some(variant) = odd.find_map(|case| case.variant.as_ref()) {
                errors.at(
                    &variant.original.ident,
                    "`emit` alone passes on the code of each variant's one unnamed field; give this variant one, or write `emit = function`",
                );
            }
        }
        Some((_, Emit::Function(_))) => {}
        None => {
            if let Some(needs) = options.needs.first() {
                errors.at(&needs.key, "`needs` names a crate for the code of `emit`; add `emit`, or remove it");
            }
        }
    }
}

fn verify_descriptor(model: &Model, errors: &mut Errors) {
    let Some(name) = &model.options.descriptor else {
        return;
    };
    errors.keep(crate::tool::wire_name(&name.value.value(), &name.value));
    let has_named_parts = if model.is_enum() {
        matches!(model.serde.tag(), TagType::Internal { .. })
    } else {
        matches!(model.cases[0].style, Style::Struct | Style::Unit)
    };
    if !has_named_parts || model.text || model.read_as().is_some() || model.serde.transparent() {
        errors.at(
            &name.key,
            "a descriptor's fields are the arguments of its `__new`; use a struct with named fields, or an enum with `#[serde(tag = \"kind\")]`",
        );
    }
    if errors.is_empty() && !SERVED {
        errors.at(
            &name.key,
            "`descriptor` needs the `code` feature of elicit-runtime; turn it on in Cargo.toml",
        );
    }
}

/// The body of `to_code_literal`, if the type has `emit`.
pub(super) fn code(model: &Model) -> Option<TokenStream> {
    let code = match model.options.emit.as_deref()? {
        Emit::Function(function) => {
            let Function(function) = &**function;
            let span = Span::call_site().located_at(function.span());
            quote_spanned!(span=> _elicit::call_with::<_, _elicit::Literal>(self, #function))
        }
        Emit::Template(template) => {
            let case = &model.cases[0];
            let (format, fields) = split(template, case).ok()?;
            let parts = fields.into_iter().map(|field| part(model, case, field));
            quote!(_elicit::code!(#format #(, #parts)*))
        }
        Emit::Variant => {
            let arms = model.cases.iter().map(|case| {
                let pattern = case.spread(quote!(Self));
                let part = part(model, case, &case.fields[0]);
                quote!(#pattern => _elicit::code!("{}", #part),)
            });
            quote!(match self { #(#arms)* })
        }
    };
    if !model.options.needs.is_empty() {
        let needs = model.options.needs.iter().map(|needs| &needs.value);
        return Some(quote!(_elicit::Result::map(#code, |__code| __code #(.needing(#needs))*)));
    }
    // Without `needs`, the code is taken to need the crate of the original.
    let Some(path) = literal::original_path(model) else {
        return Some(code);
    };
    Some(quote!(_elicit::Result::map(#code, |__code| _elicit::ItemPath::named_in(#path, __code))))
}

/// A `code` field as the code that it holds, and any other as its literal.
fn part(model: &Model, case: &Case, field: &Field) -> TokenStream {
    let options = &field.options.value;
    if options.code.is_none() || options.secret.is_some() {
        return literal::part(model, case, field);
    }
    let value = field.borrowed(case);
    let ty = field.ty;
    quote_spanned!(ty.span()=> _elicit::spliced::<#ty>(#value))
}

pub(super) fn descriptor(model: &Model) -> TokenStream {
    let Some(name) = model.options.descriptor.as_deref() else {
        return TokenStream::new();
    };
    if !SERVED {
        return TokenStream::new();
    }
    let mut bounds = Vec::new();
    let mut declared = TokenStream::new();
    // A generic type has no one instance to register.
    if model.is_generic() {
        bounds.push(parse_quote!(Self: _elicit::ElicitComplete));
    } else {
        let ty = model.ty();
        declared = quote!(_elicit::submit!(_elicit::Declared { module: ::core::module_path!(), tools: _elicit::descriptor_tools::<#ty> }););
    }
    let header = model.impl_header(Some(quote!(_elicit::Descriptor)), bounds);
    quote! {
        #header {
            const NAME: &'static ::core::primitive::str = #name;
        }
        #declared
    }
}
