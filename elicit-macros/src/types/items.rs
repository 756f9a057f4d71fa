//! Splits the attributes of other crates, such as `#[schemars(…)]`, into their items.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token, parse_quote};

use super::rules::SCHEMARS_RULES;

/// One item of an attribute.
pub(super) struct Item {
    /// schemars lets `!name` cancel one of serde's attributes.
    pub(super) negated: bool,
    pub(super) meta: Meta,
}

/// An attribute that is not a list of items.
pub(super) struct Unparsed<'a> {
    pub(super) attribute: &'a Attribute,
    pub(super) error: syn::Error,
}

impl Item {
    pub(super) fn is_schemars_rule(&self) -> bool {
        !self.negated && SCHEMARS_RULES.contains(&key(&self.meta).as_str())
    }
}

impl Parse for Item {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let negated = input.parse::<Option<Token![!]>>()?.is_some();
        // garde has a rule called `if`, which syn does not take for a name.
        let meta = if let Some(keyword) = input.parse::<Option<Token![if]>>()? {
            let name = Ident::new_raw("if", keyword.span);
            let arguments: proc_macro2::Group = input.parse()?;
            parse_quote!(#name #arguments)
        } else {
            input.parse()?
        };
        Ok(Self { negated, meta })
    }
}

/// The items of the attributes called `name`. An attribute without parentheses is its own item.
pub(super) fn items<'a>(attrs: &'a [Attribute], name: &str) -> Vec<Result<Item, Unparsed<'a>>> {
    let mut items = Vec::new();
    for attribute in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
        if let Meta::Path(_) = attribute.meta {
            items.push(Ok(Item {
                negated: false,
                meta: attribute.meta.clone(),
            }));
            continue;
        }
        match attribute.parse_args_with(Punctuated::<Item, Token![,]>::parse_terminated) {
            Ok(parsed) => items.extend(parsed.into_iter().map(Ok)),
            Err(error) => items.push(Err(Unparsed { attribute, error })),
        }
    }
    items
}

/// The name of an item.
pub(super) fn key(meta: &Meta) -> String {
    meta.path().to_token_stream().to_string()
}
