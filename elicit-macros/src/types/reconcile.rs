//! Fits the attributes of schemars, validator and garde to what serde does with the type, and reports
//! those that cannot hold.

use std::collections::{BTreeSet, HashSet};

use quote::ToTokens;
use serde_derive_internals::ast::Style;
use serde_derive_internals::name::{MultiName, Name};
use syn::{LitStr, parse_quote};

use super::direction::Direction;
use super::model::{Case, Field, Model, Variant};
use super::schemars::{Schemars, Substitute};
use super::syntax::{is_standard, without_options};
use crate::errors::Errors;
use crate::options::{Given, argument_of};

pub(super) fn reconcile(model: &mut Model) {
    if model.wrapped().is_some()
        && model.read_as().is_none()
        && !model.text
        && let Some(substitute) = model.schemars.substitute.take()
    {
        model.cases[0].fields[0].schemars.substitute = Some(substitute);
    }
    let all_have_defaults = !model.serde.default().is_none();
    let is_text = model.text && model.serde.type_into().is_none();
    let is_read_whole = model.text || model.read_as().is_some();
    for case in &mut model.cases {
        variant(case);
        for field in &mut case.fields {
            rename(
                &mut field.schemars,
                field.serde.name(),
                field.serde.aliases(),
            );
            let has_default = all_have_defaults
                || !field.serde.default().is_none()
                || field.options.value.default.is_some() && model.supply.deserialize;
            hidden(field, case.style, has_default);
            if is_text && field.schemars.constrains() {
                let message =
                    "a `text` type is read as a whole; use `pattern` or `validate` on the type";
                field.schemars.refuse(field.ty, message);
            } else if is_read_whole {
                let rules = &mut field.schemars.rules;
                if let Some(rule) = rules.first.take().or(rules.nested.take()) {
                    rules.cannot_enforce(rule, ", since this type is not read field by field");
                }
            } else {
                required(field);
                nested(field);
            }
        }
    }
    titles_as_labels(model);
}

/// A schema can hide only a field that serde can do without.
fn hidden(field: &mut Field, style: Style, has_default: bool) {
    let is_option = argument_of("Option", field.ty).is_some() && field.reader.is_none();
    let is_filled = has_default || is_option || field.serde.flatten();
    if field.is_skipped() || matches!(style, Style::Struct) && is_filled {
        return;
    }
    if let Some(skip) = field.schemars.hidden_in_input.take() {
        let message = "serde needs this field, so a schema cannot hide it; add `#[serde(default)]`";
        field.schemars.refuse(skip, message);
    }
}

/// `required` holds by describing an `Option<T>` as a `T`. This drops it where that cannot be done.
fn required(field: &mut Field) {
    let schemars = &mut field.schemars;
    let Some(rule) = schemars.rules.required.take() else {
        return;
    };
    if field.reader.is_some() {
        let why = " on a field with a reader of its own";
        schemars.rules.cannot_enforce(rule, why);
    } else if argument_of("Option", field.ty).is_some() {
        schemars.rules.required = Some(rule);
        if let Some(Substitute::Type(ty)) = &mut schemars.substitute {
            *ty = without_options(ty).clone();
        }
    } else if !is_standard(field.ty) {
        let why = " on a type that is not written as `Option<…>`";
        schemars.rules.cannot_enforce(rule, why);
    }
}

/// The rules of a nested type hold if it is read by its own shape, since its own macro saw them.
fn nested(field: &mut Field) {
    let is_read_by_shape = !field.is_described_otherwise() && field.options.value.with.is_none();
    if !is_read_by_shape && let Some(rule) = field.schemars.rules.nested.take() {
        let why = ", since this field is not read by the shape of its type";
        field.schemars.rules.cannot_enforce(rule, why);
    }
}

/// What a variant says of its data is said of its one field.
fn variant(case: &mut Case) {
    let Some(variant) = &mut case.variant else {
        return;
    };
    let serde = &variant.serde;
    rename(&mut variant.schemars, serde.name(), serde.aliases());
    let substitute = variant.schemars.substitute.take();
    if let (Style::Newtype, [field]) = (case.style, &mut *case.fields) {
        field.reader = serde.deserialize_with().cloned().or(field.reader.take());
        field.writer = serde.serialize_with().cloned().or(field.writer.take());
        field.schemars.substitute = substitute.or(field.schemars.substitute.take());
    } else if substitute.is_some() {
        let message = "only a variant with one unnamed field can have another schema; put its fields in a struct";
        variant.schemars.refuse(&variant.original.ident, message);
    }
}

/// A schema may go by any name that serde reads.
fn rename(schemars: &mut Schemars, name: &MultiName, aliases: &BTreeSet<Name>) {
    let read = name.deserialize_name();
    let is_unread = |rename: &mut LitStr| {
        let rename = rename.value();
        read.value != rename && aliases.iter().all(|alias| alias.value != rename)
    };
    if let Some(rename) = schemars.rename.take_if(is_unread) {
        let message = format!(
            "serde reads this as `{read}`; add `#[serde(rename = {})]`, or an `alias`",
            rename.to_token_stream()
        );
        schemars.refuse(rename, &message);
    }
}

/// A variant's title is what a person sees, unless two choices would then look alike.
fn titles_as_labels(model: &mut Model) {
    let title = |variant: &Variant| {
        let title = variant.schemars.title.as_ref()?.to_token_stream();
        syn::parse2::<LitStr>(title).ok()
    };
    let mut shown = HashSet::new();
    for variant in model.variants() {
        let words = match variant.options.label.as_deref().cloned().or(title(variant)) {
            Some(label) => label.value(),
            None => variant.name(Direction::Read),
        };
        if !shown.insert(words) {
            return;
        }
    }
    for case in &mut model.cases {
        if let Some(variant) = &mut case.variant
            && variant.options.label.is_none()
            && let Some(value) = title(variant)
        {
            let key = parse_quote!(title);
            variant.options.label = Some(Given { key, value });
            variant.schemars.title = None;
        }
    }
}

/// Reports all that was written in those attributes and cannot hold.
pub(super) fn verify(model: &Model, errors: &mut Errors) {
    let variants = model.variants().map(|variant| &variant.schemars);
    let fields = model.fields().filter(|field| !field.is_skipped());
    let fields = fields.map(|field| &field.schemars);
    for schemars in variants.chain(fields).chain([&model.schemars]) {
        for error in schemars.errors.iter().chain(&schemars.rules.errors) {
            errors.keep::<()>(Err(error.clone()));
        }
    }
}
