//! Checks that the rustdoc of `#[elicit]` names every option that this crate parses.

use std::fs;
use std::path::Path;

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::{Attribute, ItemStruct};

use crate::options::mentions;

/// The fields of each struct that darling reads options into.
#[derive(Default)]
struct Options(Vec<String>);

impl Options {
    fn collect_in(&mut self, path: &Path) {
        if path.is_dir() {
            for entry in fs::read_dir(path).unwrap() {
                self.collect_in(&entry.unwrap().path());
            }
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            self.visit_file(&syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap());
        }
    }
}

impl Visit<'_> for Options {
    fn visit_item_struct(&mut self, item: &ItemStruct) {
        let reads_options = |attr: &Attribute| {
            attr.path().is_ident("derive")
                && attr.to_token_stream().to_string().contains("FromMeta")
        };
        if !item.attrs.iter().any(reads_options) {
            return;
        }
        for field in &item.fields {
            // Only `crate` is renamed.
            if let Some(name) = &field.ident
                && !mentions(&field.attrs, "darling", &["flatten", "skip", "rename"])
            {
                self.0.push(name.unraw().to_string());
            }
        }
    }
}

#[test]
fn every_option_is_in_the_rustdoc() {
    let mut options = Options::default();
    options.collect_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    assert!(options.0.iter().any(|option| option == "confirm"));

    let page = include_str!("attribute.md");
    let is_named = |option: &String| {
        let starts = [
            format!("`{option}"),
            format!("({option}"),
            format!(", {option} ="),
        ];
        starts.iter().any(|start| page.contains(start))
    };
    options.0.retain(|option| !is_named(option));
    assert_eq!(options.0, [""; 0]);
}
