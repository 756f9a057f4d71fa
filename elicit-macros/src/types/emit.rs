//! Writes the code that a type with `emit` stands for, and the tools of a `descriptor`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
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
) -> Result<(String, Vec<&'m Field<'a>>), String> {
    let name = |field: &Field| match &field.member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    };
    let (mut format, mut sample, mut fields) = (String::new(), String::new(), Vec::new());
    let text = template.value();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        if !matches!(letter, '{' | '}') {
            format.push(letter);
            sample.push(letter);
        } else if letters.next_if_eq(&letter).is_some() {
            format.extend([letter; 2]);
            sample.push(letter);
        } else {
            let in_word = |next: &char| next.is_alphanumeric() || *next == '_';
            let word: String = std::iter::from_fn(|| letters.next_if(in_word)).collect();
            if letter == '}' || word.is_empty() || letters.next() != Some('}') {
                return Err("a placeholder is a field's name in braces; write `{{` or `}}` for a brace itself".to_owned());
            }
            let names: Vec<_> = case.fields.iter().map(name).collect();
            let names: Vec<_> = names.iter().map(String::as_str).collect();
            let field = case.fields.iter().find(|field| name(field) == word);
            fields.push(field.ok_or_else(|| match names.is_empty() {
                true => format!("this type has no fields; remove `{{{word}}}`"),
                false => unknown("field", &word, &names),
            })?);
            format.push_str("{}");
            sample.push('x');
        }
    }
    match syn::parse_str::<Expr>(&sample) {
        Ok(_) => Ok((format, fields)),
        Err(_) => Err(
            "this template is not one Rust expression; correct it, or write `emit = function`"
                .to_owned(),
        ),
    }
}

pub(super) fn verify(model: &Model, errors: &mut Errors) {
    let options = &model.options;
    match options.emit.as_ref().map(|emit| (&emit.key, &emit.value)) {
        Some((_, Emit::Template(template))) if model.is_enum() => errors.at(
            template,
            "a template is filled from a struct's fields; on an enum write `emit` alone, or `emit = function`",
        ),
        Some((_, Emit::Template(template))) => {
            if let Err(message) = split(template, &model.cases[0]) {
                errors.at(template, message);
            }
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

    let Some(name) = &options.descriptor else {
        return;
    };
    errors.keep(crate::tool::wire_name(&name.value.value(), &name.value));
    let has_named_parts = match model.is_enum() {
        true => matches!(model.serde.tag(), TagType::Internal { .. }),
        false => matches!(model.cases[0].style, Style::Struct | Style::Unit),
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
                let (pattern, part) = (
                    case.spread(quote!(Self)),
                    part(model, case, &case.fields[0]),
                );
                quote!(#pattern => _elicit::code!("{}", #part),)
            });
            quote!(match self { #(#arms)* })
        }
    };
    let needs = model.options.needs.iter().map(|needs| &needs.value);
    Some(match model.options.needs.is_empty() {
        true => match literal::original_path(model) {
            Some(path) => quote!(_elicit::Result::map(#code, |__code| #path.named_in(__code))),
            None => code,
        },
        false => quote!(_elicit::Result::map(#code, |__code| __code #(.needing(#needs))*)),
    })
}

/// A `code` field as the code that it holds, and any other as its literal.
fn part(model: &Model, case: &Case, field: &Field) -> TokenStream {
    let options = &field.options.value;
    if options.code.is_none() || options.secret.is_some() {
        return literal::part(model, case, field);
    }
    let (value, ty) = (field.borrowed(case), field.ty);
    quote_spanned!(ty.span()=> _elicit::spliced::<#ty>(#value))
}

pub(super) fn descriptor(model: &Model) -> TokenStream {
    let Some(name) = model.options.descriptor.as_deref().filter(|_| SERVED) else {
        return TokenStream::new();
    };
    let complete = model
        .is_generic()
        .then(|| parse_quote!(Self: _elicit::ElicitComplete));
    let header = model.impl_header(
        Some(quote!(_elicit::Descriptor)),
        complete.into_iter().collect(),
    );
    let ty = model.ty().into_token_stream();
    let declared = (!model.is_generic()).then(|| {
        quote!(_elicit::submit!(_elicit::Declared { module: ::core::module_path!(), tools: _elicit::descriptor_tools::<#ty> });)
    });
    quote! {
        #header {
            const NAME: &'static ::core::primitive::str = #name;
        }
        #declared
    }
}
