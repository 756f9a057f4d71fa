//! Writes the type's `Shape`, and the adapters that read it.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;
use serde_derive_internals::ast::Style;
use serde_derive_internals::attr::{Default as SerdeDefault, TagType};
use serde_derive_internals::name::{MultiName, Name};
use syn::parse_quote;

use super::model::{Case, Field, Model, Variant};
use super::private;
use crate::docs;
use crate::options::Place;

pub(super) fn expand(model: &Model) -> TokenStream {
    let mut bounds = model.bounds(quote!(_elicit::Elicitation));
    if model.is_generic() {
        bounds.extend(model.default_bounds());
        bounds.push(parse_quote!(Self: _elicit::Portable));
    }
    let header = model.impl_header(Some(quote!(_elicit::Elicitation)), bounds);
    let (structure, notes) = (structure(model), notes(model));
    let options = &model.options.value;
    let mut chain = options.chain_of_type(Place {
        ty: &parse_quote!(Self),
        private: &private(),
        doc: docs::prose(&model.input.attrs),
        default: None,
        type_checked: true,
    });
    if model.converted().is_some() && options.validate.is_none() {
        chain.extend(
            quote!(.check(|__json| _elicit::check_json(__json, |_: &Self| _elicit::VALID))),
        );
    }
    let select = select(model, when_elicitable(model));
    let schema = model
        .supply
        .schema
        .then(|| schema_impl(model, when_elicitable(model)));
    quote! {
        #header {
            const SHAPE: &'static _elicit::Shape = &#structure #chain .notes(&[#notes]);
        }
        #schema
        #select
    }
}

fn structure(model: &Model) -> TokenStream {
    let name = model.name();
    if model.text {
        let expected = model.options.text.as_ref().and_then(|text| text.0.as_ref());
        let expected = expected.map_or_else(|| format!("a valid {name}"), syn::LitStr::value);
        return quote!(_elicit::Shape::text::<Self>(#name, #expected));
    }
    if let Some(proxy) = model.converted() {
        return quote!(_elicit::Shape::newtype::<Self>(#name, &_elicit::Field::new::<#proxy>("0")));
    }
    if let [case @ Case { variant: None, .. }] = &*model.cases {
        let (constructor, fields) = payload(model, case);
        return quote!(_elicit::Shape::#constructor::<Self>(#name #fields));
    }
    let tagging = match model.serde.tag() {
        TagType::External => quote!(External),
        TagType::Internal { tag } => quote!(Internal(#tag)),
        TagType::Adjacent { tag, content } => quote!(Adjacent(#tag, #content)),
        TagType::None => quote!(Untagged),
    };
    let variants = model
        .asked_cases()
        .filter_map(|case| Some(variant(model, case, case.variant.as_ref()?)));
    quote!(_elicit::Shape::enumeration::<Self>(#name, _elicit::Tagging::#tagging, &[#(#variants),*]))
}

/// The constructor that `Shape` and `Variant` have for this case, and its argument after the name.
fn payload(model: &Model, case: &Case) -> (TokenStream, TokenStream) {
    if model.serde.transparent() || matches!(case.style, Style::Newtype) {
        let inner = |field: &&Field| !model.serde.transparent() || field.serde.transparent();
        return match case.asked_fields().find(inner) {
            Some(inner) => {
                let inner = field(model, inner, "0");
                (quote!(newtype), quote!(, &#inner))
            }
            None => (quote!(unit), TokenStream::new()),
        };
    }
    let fields = case
        .asked_fields()
        .enumerate()
        .map(|(position, each)| match case.style {
            Style::Struct => field(model, each, &each.serde.name().deserialize_name().value),
            _ => field(model, each, &position.to_string()),
        });
    match case.style {
        Style::Unit => (quote!(unit), TokenStream::new()),
        Style::Struct => (quote!(structure), quote!(, &[#(#fields),*])),
        Style::Tuple | Style::Newtype => (quote!(tuple), quote!(, &[#(#fields),*])),
    }
}

fn variant(model: &Model, case: &Case, variant: &Variant) -> TokenStream {
    let name = &variant.serde.name().deserialize_name().value;
    let (constructor, fields) = payload(model, case);
    let aliases = aliases(variant.serde.name(), variant.serde.aliases());
    let label = variant
        .options
        .label
        .as_deref()
        .map(|label| quote!(.label(#label)));
    let doc = docs::prose(&variant.original.attrs).map(|doc| quote!(.doc(#doc)));
    let untagged = variant.serde.untagged().then(|| quote!(.untagged()));
    quote!(_elicit::Variant::#constructor(#name #fields) #aliases #label #doc #untagged)
}

fn field(model: &Model, field: &Field, name: &str) -> TokenStream {
    let options = &field.options.value;
    let wire = options.wire_type(field.ty);
    let aliases = aliases(field.serde.name(), field.serde.aliases());
    let flatten = field.serde.flatten().then(|| quote!(.flatten()));
    let chain = options.chain(Place {
        ty: field.ty,
        private: &private(),
        doc: docs::prose(&field.original.attrs),
        default: default(model, field),
        type_checked: model.supply.deserialize || model.is_refined(),
    });
    quote!(_elicit::Field::new::<#wire>(#name) #aliases #flatten #chain)
}

fn aliases(name: &MultiName, all: &BTreeSet<Name>) -> Option<TokenStream> {
    let others: Vec<_> = all
        .iter()
        .filter(|alias| *alias != name.deserialize_name())
        .collect();
    (!others.is_empty()).then(|| quote!(.aliases(&[#(#others),*])))
}

fn default(model: &Model, field: &Field) -> Option<TokenStream> {
    let (ty, member) = (field.ty, &field.member);
    if field.options.value.default.is_some() {
        let function = field.default_function();
        return model.supply.deserialize.then(|| quote!(Self::#function()));
    }
    match (field.serde.default(), model.serde.default()) {
        _ if field.serde.flatten() => None,
        (SerdeDefault::Default, _) => Some(quote!(<#ty as ::core::default::Default>::default())),
        (SerdeDefault::Path(path), _) => Some(quote!(#path())),
        (_, SerdeDefault::Default) => {
            Some(quote!(<Self as ::core::default::Default>::default().#member))
        }
        (_, SerdeDefault::Path(path)) => {
            Some(quote!(::core::convert::identity::<Self>(#path()).#member))
        }
        (SerdeDefault::None, SerdeDefault::None) => None,
    }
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
    quote! {
        #header {
            fn schema_name() -> _elicit::Name { _elicit::schema_name::<Self>() }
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
    let mut cases = model.asked_cases().peekable();
    let is_choice = model.is_enum()
        && cases.peek().is_some()
        && cases.all(|case| matches!(case.style, Style::Unit));
    is_choice.then(|| {
        let header = model.impl_header(Some(quote!(_elicit::Select)), bounds);
        let options = model.asked_cases().map(|case| case.path(quote!(Self)));
        quote! {
            #header {
                fn options() -> _elicit::Vec<Self> {
                    _elicit::Vec::from([#(#options),*])
                }
            }
        }
    })
}
