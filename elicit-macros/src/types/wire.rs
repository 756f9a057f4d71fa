//! Writes serde's traits for a type whose options change what is read or written.
//!
//! serde derives them for a private copy of the type, its shadow, and the result is then checked.
//!
//! The shadow also keeps a field type without `#[elicit]` to one error, the one from the shape: its
//! functions exist only where the field types have serde's traits, and stubs stand in elsewhere.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use serde_derive_internals::ast::Style;
use serde_derive_internals::attr::Default as SerdeDefault;
use syn::punctuated::Punctuated;
use syn::{Attribute, Lit, LitStr, Meta, Token, WherePredicate, parse_quote};

use super::direction::Direction;
use super::model::{Case, Field, Model};
use super::private;
use crate::options::argument_of;

/// Which copy of the type serde derives for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shadow {
    Whole,
    /// What a result shows of a type with secrets. It is only written.
    Public,
}

pub(super) fn expand(model: &Model) -> TokenStream {
    let mut tokens = TokenStream::new();
    let checks = checks(model);
    let checked = !checks.is_empty() && model.supply.deserialize || model.is_refined();
    if checked {
        tokens.extend(check_impl(model, &checks));
    }
    if !model.supply.deserialize {
        return tokens;
    }
    let mut write = quote!(__serializer.collect_str(self));
    let mut read = quote!(_elicit::from_text(__deserializer));
    if !model.text {
        tokens.extend([defaults(model), shadow(model, Shadow::Whole)]);
        let (_, arguments, _) = model.input.generics.split_for_impl();
        let arguments = arguments.as_turbofish();
        write = quote!(__Shadow #arguments::serialize(self, __serializer));
        read = quote!(__Shadow #arguments::deserialize(__deserializer));
        if model.supply.serialize && model.fields().any(Field::is_secret) {
            tokens.extend(shadow(model, Shadow::Public));
            let public = quote!(__Public #arguments::serialize(self, __serializer));
            write = quote!(if _elicit::hides_secrets() { #public } else { #write });
        }
    }
    if checked {
        read = quote!(_elicit::checked(#read));
    }
    if model.fields().any(|field| model.is_unproven(field)) {
        let stubs = quote!(
            #[allow(unused_imports)]
            use _elicit::SerdeStubs as _;
        );
        write = quote!(#stubs #write);
        read = quote!(#stubs #read);
    }
    if model.supply.serialize {
        tokens.extend(serialize_impl(model, write_bounds(model), &write));
    }
    tokens.extend(deserialize_impl(model, read_bounds(model), &read));
    tokens
}

pub(super) fn check_impl(model: &Model, checks: &TokenStream) -> TokenStream {
    let header = model.impl_header(Some(quote!(_elicit::Checked)), model.check_bounds());
    quote! {
        #header {
            fn check(&self) -> _elicit::Result<(), _elicit::Invalid> {
                #checks
                _elicit::Result::Ok(())
            }
        }
    }
}

pub(super) fn serialize_impl(
    model: &Model,
    bounds: Vec<WherePredicate>,
    body: &TokenStream,
) -> TokenStream {
    let header = model.impl_header(Some(quote!(_elicit::serde::Serialize)), bounds);
    quote! {
        #header {
            fn serialize<__S: _elicit::serde::Serializer>(&self, __serializer: __S) -> _elicit::Result<__S::Ok, __S::Error> {
                #body
            }
        }
    }
}

pub(super) fn deserialize_impl(
    model: &Model,
    bounds: Vec<WherePredicate>,
    body: &TokenStream,
) -> TokenStream {
    let mut generics = model.generics_with(bounds);
    generics.params.insert(0, parse_quote!('de));
    let (parameters, _, clause) = generics.split_for_impl();
    let ident = &model.input.ident;
    let (_, arguments, _) = model.input.generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters _elicit::serde::Deserialize<'de> for #ident #arguments #clause {
            fn deserialize<__D: _elicit::serde::Deserializer<'de>>(__deserializer: __D) -> _elicit::Result<Self, __D::Error> {
                #body
            }
        }
    }
}

fn write_bounds(model: &Model) -> Vec<WherePredicate> {
    match model.serde.ser_bound() {
        Some(bounds) => bounds.to_vec(),
        None => model.bounds(quote!(_elicit::serde::Serialize), Direction::Write),
    }
}

fn read_bounds(model: &Model) -> Vec<WherePredicate> {
    let mut bounds = match model.serde.de_bound() {
        Some(bounds) => bounds.to_vec(),
        None => model.bounds(quote!(_elicit::serde::Deserialize<'de>), Direction::Read),
    };
    bounds.extend(model.default_bounds());
    bounds.extend(model.check_bounds());
    bounds
}

fn checks(model: &Model) -> TokenStream {
    let private = private();
    let of_case = |case: &Case| -> TokenStream {
        let of_field = |field: &Field| {
            let name = &field.serde.name().deserialize_name().value;
            let name = match (&case.variant, case.style) {
                (None, Style::Newtype) => String::new(),
                (None, _) if model.serde.transparent() => String::new(),
                (None, _) => name.clone(),
                (Some(variant), _) => format!("{}.{name}", variant.serde.name().deserialize_name()),
            };
            let options = &field.options.value;
            let value = field.borrowed(case);
            let mut checks = options.bound_checks(&name, &value, field.ty, &private);
            checks.extend(options.custom_check(&name, &value, field.ty, &private));
            checks
        };
        case.asked_fields().map(of_field).collect()
    };
    let mut checks = TokenStream::new();
    for (case, body) in model.asked_cases().map(|case| (case, of_case(case))) {
        if case.variant.is_none() || body.is_empty() {
            checks.extend(body);
        } else {
            let pattern = case.spread(quote!(Self));
            checks.extend(quote!(if let #pattern = self { #body }));
        }
    }
    let options = &model.options.value;
    if model.text {
        let text = quote!(&_elicit::ToString::to_string(self));
        checks.extend(options.bound_checks("", &text, &parse_quote!(_elicit::String), &private));
    }
    checks.extend(options.custom_check("", &quote!(self), &parse_quote!(Self), &private));
    checks
}

/// The `default` options as functions, since serde takes a path.
fn defaults(model: &Model) -> TokenStream {
    let functions: TokenStream = model
        .asked_cases()
        .flat_map(|case| &case.fields)
        .filter_map(|field| {
            let name = field.default_function();
            let ty = field.ty;
            let value = field.options.value.default_value(ty)?;
            Some(quote!(fn #name() -> #ty { #value }))
        })
        .collect();
    if functions.is_empty() {
        return functions;
    }
    let header = model.impl_header(None, model.default_bounds());
    quote!(#header { #functions })
}

fn shadow(model: &Model, shadow: Shadow) -> TokenStream {
    let generics = &model.input.generics;
    let clause = &generics.where_clause;
    let mut serialize = TokenStream::new();
    if model.supply.serialize {
        serialize = quote!(_elicit::serde::Serialize,);
    }
    let (name, deserialize) = match shadow {
        Shadow::Whole => (quote!(__Shadow), Some(quote!(_elicit::serde::Deserialize))),
        Shadow::Public => (quote!(__Public), None),
    };
    let attrs = shadow_attrs(model);
    let body = match &*model.cases {
        [case @ Case { variant: None, .. }] => {
            let fields = shadow_fields(model, case, shadow);
            match case.style {
                Style::Struct => quote!(struct #name #generics #clause #fields),
                _ => quote!(struct #name #generics #fields #clause;),
            }
        }
        cases => {
            let variants = cases.iter().filter_map(|case| {
                let variant = case.variant.as_ref()?.original;
                let attrs = serde_attrs(&variant.attrs);
                let ident = &variant.ident;
                let fields = shadow_fields(model, case, shadow);
                Some(quote!(#(#attrs)* #ident #fields))
            });
            quote!(enum #name #generics #clause { #(#variants),* })
        }
    };
    quote! {
        #[derive(#serialize #deserialize)]
        #[serde(#(#attrs),*)]
        #body
    }
}

fn shadow_attrs(model: &Model) -> Vec<TokenStream> {
    let remote = model.input.ident.to_string();
    let mut attrs = vec![quote!(crate = "_elicit::serde"), quote!(remote = #remote)];
    let name = model.serde.name();
    let written = &name.serialize_name().value;
    let read = &name.deserialize_name().value;
    attrs.push(if written == read {
        quote!(rename = #read)
    } else {
        quote!(rename(serialize = #written, deserialize = #read))
    });
    match model.serde.default() {
        // A bare `default` would require `Default` of the shadow, and not of the type.
        SerdeDefault::Default => attrs.push(quote!(default = "::core::default::Default::default")),
        SerdeDefault::Path(path) => {
            let path = path.to_token_stream().to_string();
            attrs.push(quote!(default = #path));
        }
        SerdeDefault::None => {}
    }
    let mut write = write_bounds(model);
    let mut read = read_bounds(model);
    let unproven = || model.fields().filter(|field| model.is_unproven(field));
    for Field { ty, .. } in unproven() {
        // The compiler checks a bound without parameters at once, unless it has a `for<…>`.
        write.push(parse_quote!(for<'__deferred> #ty: _elicit::serde::Serialize));
        read.push(parse_quote!(#ty: _elicit::serde::Deserialize<'de>));
    }
    if model.is_generic() || unproven().next().is_some() {
        let write = quote!(#(#write),*).to_string();
        let read = quote!(#(#read),*).to_string();
        attrs.push(quote!(bound(serialize = #write, deserialize = #read)));
    }
    let restated = |meta: &Meta| {
        ["crate", "rename", "default", "bound"]
            .iter()
            .any(|key| meta.path().is_ident(key))
    };
    for attr in serde_attrs(&model.input.attrs) {
        let metas = attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
        let kept = metas.into_iter().flatten().filter(|meta| !restated(meta));
        attrs.extend(kept.map(ToTokens::into_token_stream));
    }
    attrs
}

fn shadow_fields(model: &Model, case: &Case, shadow: Shadow) -> TokenStream {
    let ident = &model.input.ident;
    let (_, arguments, _) = model.input.generics.split_for_impl();
    let arguments = arguments.as_turbofish();
    let as_text = |path: TokenStream| path.to_string().replace(" :: ", "::");
    let fields = case.fields.iter().map(|field| {
        let options = &field.options.value;
        let ty = field.ty;
        let mut attrs: Vec<_> = serde_attrs(&field.original.attrs)
            .map(|attr| spell_out_self(attr.to_token_stream(), &quote!(#ident #arguments)))
            .collect();
        // A newtype's field is never missing, and serde's `transparent` refuses one with a default.
        let may_lack = field.is_skipped()
            || !(matches!(case.style, Style::Newtype) || model.serde.transparent());
        if options.default.is_some() && may_lack && !case.is_skipped() {
            let function = field.default_function();
            let path = as_text(quote!(#ident #arguments::#function));
            attrs.push(quote!(#[serde(default = #path)]));
        }
        if let Some(via) = options.converter(ty, &private()) {
            let write = as_text(quote!(<#via as _elicit::Proxy<_>>::serialize));
            let read = as_text(quote!(<#via as _elicit::Proxy<_>>::deserialize));
            attrs.push(quote!(#[serde(serialize_with = #write, deserialize_with = #read)]));
            // serde no longer sees that the field is optional.
            let defaulted = options.default.is_some()
                || !field.serde.default().is_none()
                || !model.serde.default().is_none();
            if argument_of("Option", ty).is_some()
                && matches!(case.style, Style::Struct)
                && may_lack
                && !defaulted
            {
                attrs.push(quote!(#[serde(default)]));
            }
        }
        if shadow == Shadow::Public && field.is_secret() && !field.serde.skip_serializing() {
            let has_key = matches!(case.style, Style::Struct) && !model.serde.transparent();
            attrs.clear();
            if has_key {
                attrs.push(quote!(#[serde(skip_serializing)]));
            } else {
                attrs.push(quote!(#[serde(serialize_with = "_elicit::serialize_hidden")]));
            }
        }
        let name = field.original.ident.iter();
        quote!(#(#attrs)* #(#name:)* #ty)
    });
    match case.style {
        Style::Unit => TokenStream::new(),
        Style::Struct => quote!({ #(#fields),* }),
        Style::Newtype | Style::Tuple => quote!((#(#fields),*)),
    }
}

fn serde_attrs(attrs: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attrs.iter().filter(|attr| attr.path().is_ident("serde"))
}

/// In `skip_serializing_if = "Self::is_blank"`, `Self` would mean the shadow.
fn spell_out_self(tokens: TokenStream, this: &TokenStream) -> TokenStream {
    let spell = |token| match token {
        TokenTree::Group(group) => {
            let inner = spell_out_self(group.stream(), this);
            Group::new(group.delimiter(), inner).into_token_stream()
        }
        TokenTree::Literal(literal) => match Lit::new(literal) {
            Lit::Str(path) if path.value().starts_with("Self::") => {
                let spelled = path.value().replacen("Self", &this.to_string(), 1);
                LitStr::new(&spelled, path.span()).into_token_stream()
            }
            other => other.into_token_stream(),
        },
        other => other.into(),
    };
    tokens.into_iter().map(spell).collect()
}
