//! Rewrites `#[elicit]` on a type as the derives that it stands for.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Data, DeriveInput, Meta, Path, Token, parse_quote};

use super::options::{CONSTRAINTS, Supply};
use super::syntax::is_standard;
use crate::options::{self, has_key, mentions};
use crate::runtime;

/// The options under which serde's derives would write, or read, the wrong thing.
const CHANGES_BOTH: &[&str] = &["skip", "with", "text", "forward", "secret"];

/// serde_with's attributes, which add serde's own to the fields.
const SERDE_MACROS: [&str; 3] = ["serde_as", "skip_serializing_none", "apply"];

pub(crate) fn attribute(args: TokenStream, item: TokenStream) -> TokenStream {
    let (Ok(input), Ok((mut attrs, rest))) = (
        syn::parse2::<DeriveInput>(item.clone()),
        split.parse2(item.clone()),
    ) else {
        // The compiler reports what is wrong with the item itself.
        return item;
    };
    if Supply::is_marker(&args) {
        return without_runtime(input);
    }
    let places = attribute_lists(&input);
    let uses = |keys: &[&str]| {
        has_key(&args, keys) || places.iter().any(|attrs| mentions(attrs, "elicit", keys))
    };
    let serialize = uses(CHANGES_BOTH) || may_lack_shape(&input);
    let marks_untagged = |attrs: &&[Attribute]| mentions(attrs, "serde", &["untagged"]);
    let is_untagged = places.iter().any(marks_untagged);
    let mut debug = Vec::new();
    if uses(&["secret"]) {
        debug = remove_derives(&mut attrs, is_debug);
    }
    let supply = Supply {
        debug: !debug.is_empty(),
        schema: true,
        serialize,
        deserialize: serialize || uses(CONSTRAINTS) || uses(&["default"]) || is_untagged,
    };

    // An attribute macro such as `#[serde_as]` must see the type before the derives do.
    let is_macro = |attr: &Attribute| {
        attr.path()
            .segments
            .last()
            .is_some_and(|name| SERDE_MACROS.iter().any(|known| name.ident == known))
    };
    let leading: Vec<_> = attrs.extract_if(.., |attr| is_macro(attr)).collect();
    if !args.is_empty() {
        attrs.insert(0, parse_quote!(#[elicit(#args)]));
    }
    let runtime = runtime::path(runtime_option(&attrs).as_ref());
    let serde = quote!(#runtime::__private::serde);
    // serde's own derives write whatever this crate's derive does not.
    let mut derives = quote!(#runtime::Elicit);
    if !supply.serialize {
        derives.extend(quote!(, #serde::Serialize));
    }
    if !supply.deserialize {
        derives.extend(quote!(, #serde::Deserialize));
    }
    let mut serde_path = TokenStream::new();
    if !supply.serialize && !mentions(&attrs, "serde", &["crate"]) {
        let path = serde.to_string().replace(' ', "");
        serde_path = quote!(#[serde(crate = #path)]);
    }
    let mut repeated = remove_derives(&mut attrs, is_supplied);
    repeated.extend(debug);
    quote! {
        #(#leading)*
        #[derive(#derives)]
        #supply
        #(#attrs)*
        #serde_path
        #rest
        // Keeps the user's import of a repeated derive in use.
        #(const _: () = { #[allow(unused_imports)] use #repeated as _; };)*
    }
}

/// Whether some field's type might have no shape, for which serde's derives would add errors of their own.
fn may_lack_shape(input: &DeriveInput) -> bool {
    let is_unknown = |field: &syn::Field| !is_standard(&field.ty);
    // serde copies the fields out of a packed struct only when it derives for the struct itself.
    if mentions(&input.attrs, "repr", &["packed"]) {
        return false;
    }
    match &input.data {
        Data::Struct(data) => data.fields.iter().any(is_unknown),
        Data::Enum(data) => {
            let mut fields = data.variants.iter().flat_map(|variant| &variant.fields);
            fields.any(is_unknown)
        }
        Data::Union(_) => false,
    }
}

/// Reports that the runtime was not found.
///
/// Without the derive, the compiler takes the marker that was left for it as another call of this macro.
/// Removing the marker ends that loop.
fn without_runtime(mut input: DeriveInput) -> TokenStream {
    struct Strip;

    impl VisitMut for Strip {
        fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
            let helpers = ["elicit", "serde", "schemars", "validate", "garde"];
            attrs.retain(|attr| !helpers.iter().any(|name| attr.path().is_ident(name)));
        }
    }

    // The compiler has pointed at a wrong `crate` option already.
    let message = "`elicit_runtime` was not found; if Cargo.toml gives it another name, write \
        `extern crate that_name as elicit_runtime;` at the crate's root, or `#[elicit(crate = that_name)]`";
    let mut error = TokenStream::new();
    if !mentions(&input.attrs, "elicit", &["crate"]) {
        error = quote!(::core::compile_error!(#message););
    }
    Strip.visit_derive_input_mut(&mut input);
    quote!(#error #input)
}

/// Separates the attributes from the rest, which is forwarded token for token.
fn split(input: ParseStream) -> syn::Result<(Vec<Attribute>, TokenStream)> {
    Ok((input.call(Attribute::parse_outer)?, input.parse()?))
}

/// The `crate` option, even if another option is wrong. The derive reports those.
pub(super) fn runtime_option(attrs: &[Attribute]) -> Option<Path> {
    #[derive(Default, darling::FromMeta)]
    #[darling(allow_unknown_fields)]
    struct Crate {
        #[darling(rename = "crate")]
        path: Option<options::Given<Path>>,
    }
    if !mentions(attrs, "elicit", &["crate"]) {
        return None;
    }
    Some(options::from_attrs::<Crate>(attrs).ok()?.path?.value)
}

fn attribute_lists(input: &DeriveInput) -> Vec<&[Attribute]> {
    let mut lists = vec![&*input.attrs];
    match &input.data {
        Data::Struct(data) => lists.extend(data.fields.iter().map(|field| &*field.attrs)),
        Data::Enum(data) => {
            for variant in &data.variants {
                lists.push(&variant.attrs);
                lists.extend(variant.fields.iter().map(|field| &*field.attrs));
            }
        }
        Data::Union(_) => {}
    }
    lists
}

fn is_supplied(path: &Path) -> bool {
    const SUPPLIED: [&str; 4] = ["Serialize", "Deserialize", "JsonSchema", "Elicit"];
    let name = path.segments.last().map(|last| last.ident.to_string());
    let from_rkyv = path
        .segments
        .first()
        .is_some_and(|first| first.ident == "rkyv");
    !from_rkyv && name.is_some_and(|name| SUPPLIED.contains(&&*name))
}

fn is_debug(path: &Path) -> bool {
    path.segments
        .last()
        .is_some_and(|last| last.ident == "Debug")
}

/// Takes the derives that match out of their lists, and gives them.
fn remove_derives(attrs: &mut [Attribute], matches: fn(&Path) -> bool) -> Vec<Path> {
    let mut removed = Vec::new();
    for attr in attrs {
        if let Meta::List(list) = &mut attr.meta
            && list.path.is_ident("derive")
            && let Ok(derives) =
                list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
            && derives.iter().any(matches)
        {
            let (supplied, kept): (Vec<_>, Vec<_>) = derives.into_iter().partition(matches);
            list.tokens = Punctuated::<Path, Token![,]>::from_iter(kept).into_token_stream();
            removed.extend(supplied);
        }
    }
    removed
}
