//! Writes the type's `Shape`, and the adapters that read it.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;
use serde_derive_internals::ast::Style;
use serde_derive_internals::attr::TagType;
use serde_derive_internals::name::Name;
use syn::{Type, parse_quote};

use super::direction::Direction;
use super::model::{Case, Field, Model, Variant};
use super::syntax::is_plain;
use super::{field, private, schemars};
use crate::options::{OptionTarget, Optional, described};

pub(super) fn expand(model: &Model) -> TokenStream {
    let mut bounds = model.shape_bounds(quote!(_elicit::Elicitation));
    if model.is_generic() {
        bounds.extend(model.default_bounds());
        bounds.extend(model.schema_bounds());
        bounds.push(parse_quote!(Self: _elicit::Portable));
    }
    let header = model.impl_header(Some(quote!(_elicit::Elicitation)), bounds);
    let mut shape = shape(model, Direction::Read);
    let options = &model.options.value;
    if model.converted_from().is_some() && options.validate.is_none() {
        // Only the type's `Deserialize` knows whether its `try_from` takes a value.
        shape.extend(
            quote!(.check(|__json| _elicit::check_json(__json, |_: &Self| _elicit::VALID))),
        );
    } else {
        shape.extend(options.check(&parse_quote!(Self), &private()));
    }
    if let Some(variant) = model.catch_all() {
        let name = variant.name(Direction::Read);
        shape.extend(quote!(.catch_all(#name)));
    }
    if model.is_asymmetric() {
        let written = self::shape(model, Direction::Write);
        shape.extend(quote!(.written(&#written)));
    }
    // Under `#[elicit]` the schema comes from the shape, so the two cannot differ.
    if !model.supply.schema && !model.is_generic() {
        shape.extend(quote!(.own_schema(|__g| _elicit::TypeProbe::<Self>::NEW.own_schema(__g))));
    }
    let notes = notes(model);
    let keeper = super::hidden::method(model);
    let mut impls = quote! {
        #header {
            const SHAPE: &'static _elicit::Shape = &#shape .notes(&[#notes]);
            #keeper
        }
    };
    if model.supply.schema {
        impls.extend(schema_impl(model, when_elicitable(model)));
    }
    impls.extend(select(model, when_elicitable(model)));
    impls
}

fn shape(model: &Model, direction: Direction) -> TokenStream {
    let name = model.name();
    let attrs = &model.input.attrs;
    let setters = model.options.value.setters(&OptionTarget {
        ty: &parse_quote!(Self),
        private: &private(),
        doc: model.schemars.prose(attrs),
        type_checked: true,
    });
    // Only the edits of a field are enforced. So a type that is no more than one field hands them on.
    let mut own = model.schemars.substitution().unwrap_or_default();
    own.extend(model.schemars.statements(false));
    let proxy = match direction {
        Direction::Read => model.read_as(),
        Direction::Write => model.written_as(),
    };
    let structure = if model.text {
        let expected = match model.options.text.as_deref() {
            Some(Optional(Some(words))) => words.value(),
            _ => format!("a valid {name}"),
        };
        quote!(_elicit::Shape::text::<Self>(#name, #expected))
    } else if let Some(proxy) = proxy {
        let field = proxy_field(model, proxy, std::mem::take(&mut own));
        quote!(_elicit::Shape::newtype::<Self>(#name, &#field))
    } else if let [case @ Case { variant: None, .. }] = &*model.cases {
        let outer = match model.wrapped() {
            Some(field) => with_own_schema(model, field.ty, std::mem::take(&mut own)),
            None => TokenStream::new(),
        };
        let is_flat = case.fields.iter().all(|field| !field.serde.flatten());
        if is_flat && schemars::denies_unknown_fields(attrs, &model.schemars) {
            own.extend(quote!(__edit.close();));
        }
        let (constructor, fields) = payload(model, case, direction, &outer);
        quote!(_elicit::Shape::#constructor::<Self>(#name #fields))
    } else {
        enumeration(model, direction)
    };
    let edit = schemars::edit(own);
    quote!(#structure #setters #edit)
}

/// The field that stands for the type of serde's `from`, `try_from` or `into`.
fn proxy_field(model: &Model, proxy: &Type, outer: TokenStream) -> TokenStream {
    let (constructor, mut statements) = described(proxy, "0");
    if model.schemars.substitute.is_some() {
        statements = TokenStream::new();
    } else if is_plain(proxy) || model.is_generic() && model.converted().is_some() {
        let edit = schemars::edit(with_own_schema(model, proxy, outer));
        return quote!(_elicit::Field::new::<#proxy>("0") #edit);
    }
    statements.extend(outer);
    let edit = schemars::edit(statements);
    quote!(#constructor #edit)
}

/// Beside the derive, a wrapper of a scalar may have a `JsonSchema` that is written by hand.
fn with_own_schema(model: &Model, inner: &Type, mut statements: TokenStream) -> TokenStream {
    if !model.supply.schema && is_plain(inner) && !model.is_generic() {
        statements.extend(quote!(_elicit::TypeProbe::<Self>::NEW.offer_rules(__edit);));
    }
    statements
}

fn enumeration(model: &Model, direction: Direction) -> TokenStream {
    let name = model.name();
    let tagging = match model.serde.tag() {
        TagType::External => quote!(External),
        TagType::Internal { tag } => quote!(Internal(#tag)),
        TagType::Adjacent { tag, content } => quote!(Adjacent(#tag, #content)),
        TagType::None => quote!(Untagged),
    };
    let variants = model
        .listed_cases(direction)
        .filter_map(|case| Some(variant(model, case, case.variant.as_ref()?, direction)));
    let mut shape = quote!(_elicit::Shape::enumeration::<Self>(#name, _elicit::Tagging::#tagging, &[#(#variants),*]));
    if model.has_untagged_variant() && direction == Direction::Read {
        shape.extend(quote!(.tried_on::<Self>()));
    }
    shape
}

/// The constructor that `Shape` and `Variant` have for this case, and its argument after the name.
fn payload(
    model: &Model,
    case: &Case,
    direction: Direction,
    outer: &TokenStream,
) -> (TokenStream, TokenStream) {
    let field = |each: &Field, name: &str| field::expand(model, each, name, direction, outer);
    if model.serde.transparent() || matches!(case.style, Style::Newtype) {
        let is_inner = |field: &&Field| !model.serde.transparent() || field.serde.transparent();
        // serde writes the field of a newtype struct whatever its attributes say.
        let inner = model
            .wrapped()
            .or(case.listed_fields(direction).find(is_inner));
        return match inner.map(|inner| field(inner, "0")) {
            Some(inner) => (quote!(newtype), quote!(, &#inner)),
            None => (quote!(unit), TokenStream::new()),
        };
    }
    let fields = case.listed_fields(direction).enumerate();
    let fields = fields.map(|(position, each)| match case.style {
        Style::Struct => field(each, &each.name(direction)),
        _ => field(each, &position.to_string()),
    });
    match case.style {
        Style::Unit => (quote!(unit), TokenStream::new()),
        Style::Struct => (quote!(structure), quote!(, &[#(#fields),*])),
        Style::Tuple | Style::Newtype => (quote!(tuple), quote!(, &[#(#fields),*])),
    }
}

fn variant(model: &Model, case: &Case, variant: &Variant, direction: Direction) -> TokenStream {
    let name = variant.name(direction);
    let (constructor, fields) = payload(model, case, direction, &TokenStream::new());
    let mut chain = quote!(_elicit::Variant::#constructor(#name #fields));
    chain.extend(aliases(&name, variant.serde.aliases()));
    if let Some(label) = variant.options.label.as_deref() {
        chain.extend(quote!(.label(#label)));
    }
    if let Some(doc) = variant.schemars.prose(&variant.original.attrs) {
        chain.extend(quote!(.doc(#doc)));
    }
    if variant.serde.untagged() {
        chain.extend(quote!(.untagged()));
    }
    chain.extend(schemars::edit(variant.schemars.statements(false)));
    chain
}

/// The call that lists the other names which serde reads.
pub(super) fn aliases(name: &str, all: &BTreeSet<Name>) -> Option<TokenStream> {
    let others: Vec<_> = all.iter().filter(|alias| alias.value != name).collect();
    if others.is_empty() {
        return None;
    }
    Some(quote!(.aliases(&[#(#others),*])))
}

fn notes(model: &Model) -> TokenStream {
    let options = &model.options;
    let requires = options.requires.iter().map(|note| &note.value);
    let ensures = options.ensures.iter().map(|note| &note.value);
    let own = options
        .spec
        .iter()
        .flat_map(|pairs| &pairs.0)
        .map(|(category, note)| {
            let category = category.to_string();
            quote!((#category, #note))
        });
    quote!(#(("requires", #requires),)* #(("ensures", #ensures),)* #(#own,)* ("source", ::core::module_path!()))
}

pub(super) fn schema_impl(model: &Model, bounds: Vec<syn::WherePredicate>) -> TokenStream {
    let header = model.impl_header(Some(quote!(_elicit::schemars::JsonSchema)), bounds);
    let name = match &model.schemars.rename {
        Some(name) if !model.is_generic() => quote!(_elicit::Name::Borrowed(#name)),
        _ => quote!(_elicit::schema_name::<Self>()),
    };
    quote! {
        #header {
            fn schema_name() -> _elicit::Name { #name }
            fn schema_id() -> _elicit::Name { _elicit::schema_id::<Self>() }
            fn inline_schema() -> ::core::primitive::bool { true }
            fn json_schema(__g: &mut _elicit::SchemaGenerator) -> _elicit::Schema { _elicit::json_schema::<Self>(__g) }
        }
    }
}

fn when_elicitable(model: &Model) -> Vec<syn::WherePredicate> {
    if model.is_generic() {
        vec![parse_quote!(Self: _elicit::Elicitation)]
    } else {
        Vec::new()
    }
}

pub(super) fn select(model: &Model, bounds: Vec<syn::WherePredicate>) -> Option<TokenStream> {
    let offered = || model.listed_cases(Direction::Read);
    let mut cases = offered().peekable();
    let is_choice = model.is_enum()
        && cases.peek().is_some()
        && cases.all(|case| matches!(case.style, Style::Unit));
    if !is_choice {
        return None;
    }
    let header = model.impl_header(Some(quote!(_elicit::Select)), bounds);
    let options = offered().map(|case| case.path(quote!(Self)));
    Some(quote! {
        #header {
            fn options() -> _elicit::Vec<Self> {
                _elicit::Vec::from([#(#options),*])
            }
        }
    })
}
