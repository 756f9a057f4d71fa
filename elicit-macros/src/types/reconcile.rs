//! Fits schemars' attributes to what serde does with the type, and reports those that cannot hold.

use std::collections::{BTreeSet, HashSet};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use serde_derive_internals::ast::Style;
use serde_derive_internals::name::{MultiName, Name};
use syn::{LitStr, parse_quote};

use super::direction::Direction;
use super::model::{Case, Model, Variant};
use super::schemars::{Schemars, Unkept};
use crate::errors::Errors;
use crate::options::{Given, argument_of};

pub(super) fn reconcile(model: &mut Model) {
    if model.wrapped().is_some() && model.read_as().is_none() && !model.text {
        let field = &mut model.cases[0].fields[0].schemars;
        field.substitute = model.schemars.substitute.take().or(field.substitute.take());
    }
    let all_have_defaults = !model.serde.default().is_none();
    let is_text = model.text && model.serde.type_into().is_none();
    for case in &mut model.cases {
        variant(case);
        for field in &mut case.fields {
            let (serde, schemars) = (&field.serde, &mut field.schemars);
            rename(schemars, serde.name(), serde.aliases());
            let has_default = all_have_defaults
                || !serde.default().is_none()
                || field.options.value.default.is_some() && model.supply.deserialize;
            let is_option = argument_of("Option", field.ty).is_some() && field.reader.is_none();
            let may_be_absent = serde.skip_deserializing()
                || matches!(case.style, Style::Struct)
                    && (has_default || is_option || serde.flatten());
            if let Some(skip) = schemars.hidden_in_input.take_if(|_| !may_be_absent) {
                let message =
                    "serde needs this field, so a schema cannot hide it; add `#[serde(default)]`";
                schemars.cannot_keep("skip", skip, message.to_owned());
            }
            if is_text && schemars.constrains() {
                let message =
                    "a `text` type is read as a whole; use `pattern` or `validate` on the type";
                schemars.cannot_keep("…", field.ty, message.to_owned());
            }
        }
    }
    titles_as_labels(model);
}

/// What a variant says of its data is said of its one field.
fn variant(case: &mut Case) {
    let Some(Variant {
        original,
        serde,
        schemars,
        ..
    }) = &mut case.variant
    else {
        return;
    };
    rename(schemars, serde.name(), serde.aliases());
    if let (Style::Newtype, [field]) = (case.style, &mut *case.fields) {
        field.reader = serde.deserialize_with().cloned().or(field.reader.take());
        field.writer = serde.serialize_with().cloned().or(field.writer.take());
        let own = &mut field.schemars.substitute;
        *own = schemars.substitute.take().or(own.take());
    } else if schemars.substitute.take().is_some() {
        let message = "only a variant with one unnamed field can have another schema; put its fields in a struct";
        schemars.cannot_keep("with", &original.ident, message.to_owned());
    }
}

/// A schema may go by any name that serde reads.
fn rename(schemars: &mut Schemars, name: &MultiName, aliases: &BTreeSet<Name>) {
    let read = name.deserialize_name();
    let is_unread = |rename: &mut LitStr| {
        !(aliases.iter().chain([read])).any(|name| name.value == rename.value())
    };
    if let Some(rename) = schemars.rename.take_if(is_unread) {
        let message = format!(
            "serde reads this as `{read}`; add `#[serde(rename = {})]`, or an `alias`",
            rename.to_token_stream()
        );
        schemars.cannot_keep("rename", rename, message);
    }
}

/// A variant's title is what a person sees, unless two choices would then look alike.
fn titles_as_labels(model: &mut Model) {
    let title = |variant: &Variant| {
        let title = variant.schemars.title.as_ref()?.to_token_stream();
        syn::parse2::<LitStr>(title).ok()
    };
    let mut shown = HashSet::new();
    let is_distinct = model.variants().all(|variant| {
        let label = variant.options.label.as_deref().cloned().or(title(variant));
        shown.insert(label.map_or_else(|| variant.name(Direction::Read), |label| label.value()))
    });
    let variants = model
        .cases
        .iter_mut()
        .filter_map(|case| case.variant.as_mut());
    for variant in variants.filter(|variant| is_distinct && variant.options.label.is_none()) {
        if let Some(value) = title(variant) {
            let key = parse_quote!(title);
            variant.options.label = Some(Given { key, value });
            variant.schemars.title = None;
        }
    }
}

/// All that cannot be kept, each with the name of its variant or field.
fn unkept<'m>(model: &'m Model) -> impl Iterator<Item = (String, &'m Unkept)> {
    let variants = model.variants().map(|variant| {
        let name = &variant.original.ident;
        (format!(" on `{name}`"), &variant.schemars)
    });
    let fields = model.fields().filter(|field| !field.is_skipped());
    let fields = fields.map(|field| {
        let name = field.member.to_token_stream();
        (format!(" on `{name}`"), &field.schemars)
    });
    let places = variants.chain(fields);
    (places.chain([(String::new(), &model.schemars)])).flat_map(|(place, schemars)| {
        (schemars.unkept.iter()).map(move |unkept| (place.clone(), unkept))
    })
}

/// Under `#[elicit]` nothing else reads `#[schemars]`. Elsewhere another derive has the last word
/// on what compiles, so all that can be done is to warn.
fn is_error(model: &Model, unkept: &Unkept) -> bool {
    model.supply.schema && unkept.written.starts_with("schemars")
}

pub(super) fn verify(model: &Model, errors: &mut Errors) {
    for (_, unkept) in unkept(model).filter(|(_, unkept)| is_error(model, unkept)) {
        errors.keep::<()>(Err(unkept.error.clone()));
    }
}

/// The statements that have the server warn of the rest when it starts.
pub(super) fn warnings(model: &Model) -> TokenStream {
    let warnings = unkept(model).map(|(place, Unkept { written, error })| {
        format!("`#[{written}]`{place} has no effect: {error}")
    });
    quote!(#(__edit.warn(#warnings);)*)
}
