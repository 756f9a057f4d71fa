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
use super::{field, private, reconcile, schemars};
use crate::options::{Place, described};

pub(super) fn expand(model: &Model) -> TokenStream {
    let mut bounds = model.shape_bounds(quote!(_elicit::Elicitation));
    if model.is_generic() {
        bounds.extend(model.default_bounds());
        bounds.extend(model.schema_bounds());
        bounds.push(parse_quote!(Self: _elicit::Portable));
    }
    let header = model.impl_header(Some(quote!(_elicit::Elicitation)), bounds);
    let (shape, notes) = (shape(model, Direction::Read), notes(model));
    let options = &model.options.value;
    let check = match model.converted_from() {
        Some(_) if options.validate.is_none() => {
            quote!(.check(|__json| _elicit::check_json(__json, |_: &Self| _elicit::VALID)))
        }
        _ => options.check(&parse_quote!(Self), &private()),
    };
    let catch_all = model.catch_all().map(|variant| {
        let name = variant.name(Direction::Read);
        quote!(.catch_all(#name))
    });
    let written = model.is_asymmetric().then(|| {
        let shape = self::shape(model, Direction::Write);
        quote!(.written(&#shape))
    });
    let select = select(model, when_elicitable(model));
    let schema = model
        .supply
        .schema
        .then(|| schema_impl(model, when_elicitable(model)));
    quote! {
        #header {
            const SHAPE: &'static _elicit::Shape = &#shape #check #catch_all #written .notes(&[#notes]);
        }
        #schema
        #select
    }
}

fn shape(model: &Model, direction: Direction) -> TokenStream {
    let (name, attrs) = (model.name(), &model.input.attrs);
    let setters = model.options.value.setters(&Place {
        ty: &parse_quote!(Self),
        private: &private(),
        doc: model.schemars.prose(attrs),
        type_checked: true,
    });
    // A field's rules are enforced, so a type that is no more than its field hands it these.
    let mut own = model.schemars.substitution().unwrap_or_default();
    own.extend(model.schemars.statements(false));
    let proxy = match direction {
        Direction::Read => model.read_as(),
        Direction::Write => model.written_as(),
    };
    let structure = if model.text {
        let expected = model.options.text.as_ref().and_then(|text| text.0.as_ref());
        let expected = expected.map_or_else(|| format!("a valid {name}"), syn::LitStr::value);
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
    if direction == Direction::Read {
        own.extend(reconcile::warnings(model));
    }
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
    let is_untagged = matches!(model.serde.tag(), TagType::None)
        || model.variants().any(|variant| variant.serde.untagged());
    let tried = (is_untagged && direction == Direction::Read).then(|| quote!(.tried_on::<Self>()));
    quote!(_elicit::Shape::enumeration::<Self>(#name, _elicit::Tagging::#tagging, &[#(#variants),*]) #tried)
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
    let aliases = aliases(&name, variant.serde.aliases());
    let label = variant
        .options
        .label
        .as_deref()
        .map(|label| quote!(.label(#label)));
    let doc = variant.schemars.prose(&variant.original.attrs);
    let doc = doc.map(|doc| quote!(.doc(#doc)));
    let untagged = variant.serde.untagged().then(|| quote!(.untagged()));
    let edit = schemars::edit(variant.schemars.statements(false));
    quote!(_elicit::Variant::#constructor(#name #fields) #aliases #label #doc #untagged #edit)
}

/// The call that lists the other names which serde reads.
pub(super) fn aliases(name: &str, all: &BTreeSet<Name>) -> Option<TokenStream> {
    let others: Vec<_> = all.iter().filter(|alias| alias.value != name).collect();
    (!others.is_empty()).then(|| quote!(.aliases(&[#(#others),*])))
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
    let bound = model
        .is_generic()
        .then(|| parse_quote!(Self: _elicit::Elicitation));
    bound.into_iter().collect()
}

pub(super) fn select(model: &Model, bounds: Vec<syn::WherePredicate>) -> Option<TokenStream> {
    let offered = || model.listed_cases(Direction::Read);
    let mut cases = offered().peekable();
    let is_choice = model.is_enum()
        && cases.peek().is_some()
        && cases.all(|case| matches!(case.style, Style::Unit));
    is_choice.then(|| {
        let header = model.impl_header(Some(quote!(_elicit::Select)), bounds);
        let options = offered().map(|case| case.path(quote!(Self)));
        quote! {
            #header {
                fn options() -> _elicit::Vec<Self> {
                    _elicit::Vec::from([#(#options),*])
                }
            }
        }
    })
}
