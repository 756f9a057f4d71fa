//! Refuses what cannot be honoured, before anything is written.

use std::collections::HashMap;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use serde_derive_internals::ast::Style;
use serde_derive_internals::attr::TagType;
use syn::{Attribute, Meta};

use super::model::{Case, Field, Model};
use super::newtype::FORWARDED;
use crate::errors::Errors;
use crate::options::unknown;

pub(super) fn verify(model: &Model, errors: &mut Errors) {
    if let Some(lifetime) = model.input.generics.lifetimes().next() {
        errors.at(
            &lifetime.lifetime,
            "an answer cannot borrow; remove the lifetime and own the data, as `String` does",
        );
    }
    if model.is_enum() && model.cases.iter().all(Case::is_skipped) {
        errors.at(
            &model.input.ident,
            "there is nothing to choose; add a variant that is not skipped",
        );
    }
    type_options(model, errors);
    wrapper(model, errors);
    mirror(model, errors);
    container(model, errors);
    if model.text || model.read_as().is_some() {
        for key in model.fields().flat_map(|field| field.options.value.keys()) {
            errors.at(
                key,
                "this type is asked for as a whole, not field by field; use `validate` on the type",
            );
        }
        return;
    }
    variants(model, errors);
    for case in &model.cases {
        let mut names = HashMap::new();
        for field in &case.fields {
            self::field(model, field, errors);
            let name = field.serde.name().deserialize_name();
            if !field.is_skipped()
                && !field.serde.flatten()
                && let Some(other) = names.insert(&name.value, &field.member)
            {
                let other = other.to_token_stream();
                errors.at(
                    name,
                    format!("`{other}` has the name `{name}` too; rename one"),
                );
            }
        }
    }
}

fn type_options(model: &Model, errors: &mut Errors) {
    let options = &model.options;
    options.value.verify(errors);
    let mirrored_struct = options.remote.is_some() && !model.is_enum();
    let default = options.value.default.as_ref();
    let default_value = default.and_then(|default| default.0.as_ref());
    for key in options.value.keys() {
        let name = key.to_token_stream().to_string();

        let fix = match name.as_str() {
            "prompt" | "validate" => continue,
            "len" | "pattern" | "hint" | "format" if model.text => continue,
            "default" if mirrored_struct => match default_value {
                None if options.builder().is_none() => continue,
                None => "`build` makes the original already; remove `default`".to_owned(),
                Some(_) => {
                    "write `default` alone to start from the original's `Default`".to_owned()
                }
            },
            "default" => "`default` goes on the field that holds this type".to_owned(),
            _ if model.text => format!(
                "`{name}` does not apply to a text type; put it on the field that holds this type, or use `validate`"
            ),
            _ => format!("`{name}` goes on a field, or on a struct with one unnamed field"),
        };
        errors.at(key, fix);
    }
    if let Some(text) = &options.text
        && !model.supply.serialize
        && model.serde.type_into().is_none()
    {
        errors.at(&text.key, "the derive cannot change how serde writes this type; add `#[serde(try_from = \"String\", into = \"String\")]`, or use `#[elicit]` in place of the derives");
    }
}

/// Checks `newtype` and `forward`.
fn wrapper(model: &Model, errors: &mut Errors) {
    let options = &model.options;
    if let Some(newtype) = &options.newtype {
        if model.wrapped().is_none() {
            errors.at(
                &newtype.key,
                "`newtype` needs a struct with one unnamed field, as in `struct Id(clap::Id);`",
            );
        } else if options.remote.is_some() {
            errors.at(
                &newtype.key,
                "a type either wraps the original or mirrors it; remove `newtype` or `remote`",
            );
        }
    }
    if let Some(forward) = &options.forward {
        if options.newtype.is_none() {
            errors.at(&forward.key, "`forward` is for a wrapper; add `newtype`");
        }
        for word in &forward.0 {
            let name = word.to_string();
            if !FORWARDED.contains(&name.as_str()) {
                errors.at(word, unknown("trait", &name, &FORWARDED));
            }
        }
    }
}

/// Checks the options that go with `remote`.
fn mirror(model: &Model, errors: &mut Errors) {
    let options = &model.options;
    let getters = || {
        model
            .fields()
            .filter_map(|field| field.options.get.as_ref())
    };
    let builders = options.build.iter().chain(&options.try_build);
    let building = builders.chain(getters()).map(|option| &option.key);
    let flags = options.non_exhaustive.iter().chain(&options.input_only);
    if options.remote.is_none() {
        // If any option fails to parse, `remote` is lost too. It is not missing then.
        if !crate::options::mentions(&model.input.attrs, "elicit", &["remote"]) {
            for key in building.chain(flags.map(|flag| &flag.key)) {
                errors.at(
                    key,
                    "this option is for a mirror; add `remote = their_crate::Name` to the type",
                );
            }
        }
    } else if model.is_enum() {
        for key in building {
            errors.at(
                key,
                "an enum is mirrored variant by variant; remove this option",
            );
        }
    } else if let (Some(_), Some(second)) = (&options.build, &options.try_build) {
        errors.at(
            &second.key,
            "one function builds the original; remove `build` or `try_build`",
        );
    } else if let (Some(_), Some(get)) = (&options.input_only, getters().next()) {
        errors.at(
            &get.key,
            "a mirror for input alone never reads the original; remove `get` or `input_only`",
        );
    } else if let (None, Some(get)) = (options.builder(), getters().next()) {
        errors.at(
            &get.key,
            "a field that is read by `get` cannot be set; add `build = path` to the type",
        );
    }
}

fn container(model: &Model, errors: &mut Errors) {
    let serde = &model.serde;
    let attrs = &model.input.attrs;
    let mut refuse = |keys: &[&str], message: &str| refuse(attrs, keys, message, errors);
    refuse(
        &["remote"],
        "a mirror is declared with `#[elicit(remote = their_crate::Name)]`",
    );
    refuse(
        &["field_identifier", "variant_identifier"],
        "an identifier cannot be written back; remove this attribute",
    );
    if !model.is_enum() && !matches!(serde.tag(), TagType::External) {
        refuse(
            &["tag"],
            "a form has no place for the tag of a struct; remove it, or make this a variant of a tagged enum",
        );
    }
}

fn variants(model: &Model, errors: &mut Errors) {
    let mut names = HashMap::new();
    let mut labels = HashMap::new();
    let has_untagged = model.has_untagged_variant();
    for case in &model.cases {
        let Some(variant) = &case.variant else {
            continue;
        };
        let serde = &variant.serde;
        let attrs = &variant.original.attrs;
        let ident = &variant.original.ident;
        let is_skipped = serde.skip_serializing() && serde.skip_deserializing();
        if !is_skipped && let Some(skip) = &variant.options.skip {
            errors.at(&skip.key, unskipped(model));
        }
        if is_skipped {
            continue;
        }
        let has_proxy = |field: &Field| field.options.value.with.is_some();
        if !matches!(case.style, Style::Newtype) || case.fields.iter().any(has_proxy) {
            refuse(
                attrs,
                CUSTOM,
                "a variant can have a function of its own only for one unnamed field without `with`; move this to a field, or put the fields in a struct",
                errors,
            );
        }
        if serde.skip_deserializing() {
            continue;
        }
        if has_untagged && let Some(skip) = &variant.schemars.hidden_in_input {
            errors.at(
                skip,
                "serde could build this hidden variant from a value that is meant for an untagged one; write `#[serde(skip_deserializing)]` instead",
            );
        }
        let name = serde.name().deserialize_name();
        let (shown, tokens) = match variant.options.label.as_deref() {
            Some(label) => (label.value(), label.to_token_stream()),
            None => (name.value.clone(), ident.to_token_stream()),
        };
        if let Some(other) = names.insert(&name.value, ident) {
            errors.at(
                name,
                format!("`{other}` has the name `{name}` too; rename one"),
            );
        } else if let Some(other) = labels.insert(shown.clone(), ident) {
            errors.at(
                tokens,
                format!("`{other}` is shown as {shown:?} too; give each variant its own `label`"),
            );
        }
    }
}

const CUSTOM: &[&str] = &["with", "serialize_with", "deserialize_with"];

/// Why `#[elicit(skip)]` did not make serde skip something.
fn unskipped(model: &Model) -> &'static str {
    if model.supply.serialize {
        "serde is told to skip this one way only; remove `skip`, or serde's attribute"
    } else {
        "the derive cannot change what serde reads; add `#[serde(skip)]`"
    }
}

fn field(model: &Model, field: &Field, errors: &mut Errors) {
    let serde = &field.serde;
    let attrs = &field.original.attrs;
    let options = &field.options.value;
    options.verify(errors);
    let is_skipped = serde.skip_serializing() && serde.skip_deserializing();
    if !is_skipped && let Some(skip) = &field.options.skip {
        return errors.at(&skip.key, unskipped(model));
    }
    if field.is_skipped() {
        return skipped_field(model, field, errors);
    }
    let custom = serde.serialize_with().is_some() && serde.deserialize_with().is_some();
    match &options.with {
        Some(_) if model.supply.serialize => refuse(attrs, CUSTOM, "`#[elicit(with = …)]` reads and writes this field already; remove this attribute", errors),
        Some(with) if !custom => errors.at(&with.key, "the derive cannot change how serde writes this field; add a `#[serde(with = \"…\")]` that writes it as the proxy, or use `#[elicit]` in place of the derives"),
        _ => {}
    }
    if let Some(default) = &options.default {
        if serde.flatten() {
            errors.at(
                &default.key,
                "serde gives a flattened field no default; put defaults on the fields inside it",
            );
        } else if !model.supply.deserialize && field.reader.is_some() {
            errors.at(
                &default.key,
                "this default would have to pass through the field's reader; use `#[serde(default = \"path\")]`",
            );
        } else if model.supply.deserialize {
            refuse(
                attrs,
                &["default"],
                "`#[elicit(default)]` sets this field's default already; remove one",
                errors,
            );
        }
    }
}

fn skipped_field(model: &Model, field: &Field, errors: &mut Errors) {
    let options = &field.options.value;
    if model.wrapped().is_some() {
        errors.at(
            field.ty,
            "serde cannot skip the only field of a newtype; use a unit struct",
        );
    }
    for key in options.keys().filter(|key| !key.is_ident("default")) {
        errors.at(
            key,
            "a skipped field is never asked for; remove this option or `skip`",
        );
    }
    if !model.supply.deserialize
        && let Some(default) = &options.default
    {
        errors.at(
            &default.key,
            "the derive cannot change what serde reads; use `#[serde(default = \"path\")]`",
        );
    }
}

/// Reports the first of `keys` that a `#[serde(…)]` has.
fn refuse(attrs: &[Attribute], keys: &[&str], message: &str, errors: &mut Errors) {
    let mut tokens = attrs.iter().flat_map(|attr| match &attr.meta {
        Meta::List(list) if list.path.is_ident("serde") => list.tokens.clone(),
        _ => TokenStream::new(),
    });
    let is_key = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if keys.iter().any(|key| word == key));
    if let Some(key) = tokens.find(is_key) {
        errors.at(key, message);
    }
}
