//! Chooses a type's harnesses, and writes the oracles and adapters that they need.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::direction::Direction;
use super::model::{Case, Field, Model};
use super::shape;
use super::syntax::is_plain;
use crate::proofs::{ENABLED, Harnesses};

/// A generic type has no one instance to register. The runtime checks what its shape alone allows.
pub(super) fn expand(model: &Model) -> TokenStream {
    if !ENABLED || model.is_generic() {
        return TokenStream::new();
    }
    let mut harnesses = Harnesses::default();
    let is_choice = shape::select(model, Vec::new()).is_some();
    if is_choice {
        choice(model, &mut harnesses);
    }
    // These build a value from its shape, which does not say what a reader of the user's takes.
    if model.fields().all(|field| field.reader.is_none()) {
        if model.supply.deserialize {
            constraints(model, &mut harnesses);
        }
        conversions(model, is_choice, &mut harnesses);
    }
    harnesses.register(&model.input.ident, &quote!(of))
}

fn choice(model: &Model, harnesses: &mut Harnesses) {
    let ty = &model.input.ident;
    let offered = || model.listed_cases(Direction::Read);
    let variants = || offered().filter_map(|case| case.variant.as_ref());
    let labels = variants().map(|variant| match variant.options.label.as_deref() {
        Some(label) => label.value(),
        None => variant.name(Direction::Read),
    });
    let names = variants().map(|variant| {
        let name = variant.name(Direction::Read);
        let aliases = variant.serde.aliases().iter().map(|alias| &alias.value);
        let aliases = aliases.filter(|alias| **alias != name);
        quote!(&[#name #(, #aliases)*])
    });
    let arms = model.cases.iter().map(|case| {
        let path = case.path(quote!(Self));
        match offered().position(|offered| std::ptr::eq(offered, case)) {
            Some(position) => quote!(#path { .. } => _elicit::Some(#position)),
            None => quote!(#path { .. } => _elicit::None),
        }
    });
    harnesses.adapters.extend(quote! {
        impl _elicit::Labelled for #ty {
            const LABELS: &'static [&'static ::core::primitive::str] = &[#(#labels),*];
            const NAMES: &'static [&'static [&'static ::core::primitive::str]] = &[#(#names),*];

            fn position(&self) -> _elicit::Option<::core::primitive::usize> {
                match *self { #(#arms),* }
            }
        }
    });
    harnesses.symbolic.push(quote!(label_count::<#ty>()));
    harnesses.executed.push(quote!(labels::<#ty>()));
    harnesses.executed.push(quote!(unknown_label::<#ty>()));
}

fn constraints(model: &Model, harnesses: &mut Harnesses) {
    let ty = &model.input.ident;
    // The fields as the shape lists them.
    let listed = |field: &&Field| !model.serde.transparent() || field.serde.transparent();
    let fields = model
        .listed_cases(Direction::Read)
        .flat_map(|case| case.listed_fields(Direction::Read))
        .filter(listed);
    // `Deserialize` enforces only this crate's options, so other crates' rules get no harness.
    let is_own =
        |(_, field): &(_, &Field)| model.needs_shape(field) && !field.schemars.constrains();
    for (position, field) in fields.enumerate().filter(is_own) {
        let options = &field.options.value;
        let harness = quote!(constraint::<#ty>(#position));
        let validated = options.validate.is_some()
            || model.wrapped().is_some() && model.options.value.validate.is_some();
        if options.range.is_some() && !validated {
            harnesses.symbolic.push(harness);
        } else if validated
            || options.len.is_some()
            || options.pattern.is_some()
            || options.format.is_some()
        {
            harnesses.executed.push(harness);
        }
    }
}

fn conversions(model: &Model, is_choice: bool, harnesses: &mut Harnesses) {
    let ty = &model.input.ident;

    let converts = model.is_refined() || model.options.newtype.is_some();
    if model.options.try_build.is_some() || model.options.input_only.is_some() {
        return;
    }
    let conversion = match (model.options.remote.as_deref(), model.wrapped()) {
        (Some(remote), _) => quote!(<#remote as ::core::convert::From<Self>>::from),
        (None, Some(_)) if converts => quote!(Self::into_inner),
        _ => return,
    };
    harnesses.adapters.extend(quote! {
        impl _elicit::RoundTrip for #ty {
            fn round_trip(self) -> _elicit::Option<Self> {
                _elicit::through(self, #conversion)
            }
        }
    });
    if model.options.build.is_some() || model.fields().any(|field| field.options.get.is_some()) {
        harnesses.executed.push(quote!(settles::<#ty>()));
    } else if is_choice {
        harnesses.symbolic.push(quote!(lossless_choice::<#ty>()));
    } else if converts && wraps_number(model) {
        harnesses.symbolic.push(quote!(lossless_number::<#ty>()));
    } else {
        harnesses.executed.push(quote!(lossless::<#ty>()));
    }
}

fn wraps_number(model: &Model) -> bool {
    let mut fields = model.asked_cases().flat_map(Case::asked_fields);
    fields.any(|field| {
        let written = field.ty.to_token_stream().to_string();
        let is_number = written.starts_with(['i', 'u', 'f']);
        is_number && is_plain(field.ty) && field.options.value.with.is_none()
    })
}
