//! Compares each `ui-tests/expansions/NAME.rs` with the `NAME.expanded.rs` beside it.
//!
//! Only this crate's macros are expanded. `EXPANSIONS=overwrite cargo test -p elicit-macros`
//! rewrites the files.

use std::path::Path;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Item, Meta};

fn items(tokens: TokenStream) -> Vec<Item> {
    syn::parse2::<syn::File>(tokens).unwrap().items
}

/// Does what the compiler would with `#[elicit]` and `#[derive(Elicit)]` on an item.
fn expand(item: &Item) -> TokenStream {
    let split = |input: ParseStream| Ok((input.call(Attribute::parse_outer)?, input.parse()?));
    let (mut attrs, rest): (_, TokenStream) = split.parse2(item.to_token_stream()).unwrap();
    let derives = |attr: &Attribute| {
        attr.path().is_ident("derive") && attr.to_token_stream().to_string().contains("Elicit")
    };
    if attrs.iter().any(derives) {
        let impls = crate::types::derive(item.to_token_stream());
        return quote!(#item #impls);
    }
    let Some(position) = attrs.iter().position(|attr| attr.path().is_ident("elicit")) else {
        return item.to_token_stream();
    };
    let args = match attrs.remove(position).meta {
        Meta::List(list) => list.tokens,
        _ => TokenStream::new(),
    };
    let output = crate::item::expand(args, quote!(#(#attrs)* #rest));
    items(output).iter().map(expand).collect()
}

#[test]
fn expansions_are_as_committed() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ui-tests/expansions");
    let mut inputs: Vec<_> = fs::read_dir(directory)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    inputs.retain(|path| !path.to_string_lossy().ends_with(".expanded.rs"));
    assert!(!inputs.is_empty());
    for input in inputs {
        let source = fs::read_to_string(&input).unwrap().parse().unwrap();
        let expanded = items(source).iter().map(expand).collect();
        let actual = prettyplease::unparse(&syn::parse2(expanded).unwrap());
        let committed = input.with_extension("expanded.rs");
        if env::var("EXPANSIONS").is_ok_and(|mode| mode == "overwrite") {
            fs::write(&committed, &actual).unwrap();
        }
        let expected = fs::read_to_string(&committed).unwrap_or_default();
        assert!(
            actual == expected,
            "{} is now:\n{actual}",
            committed.display()
        );
    }
}
