//! The options of a type, of a variant, and of a field as part of a type.

use darling::FromMeta;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Expr, LitStr, Meta, Path};

use super::emit::Emit;
use crate::options::{FieldOptions, Flag, Function, Given, Optional, Pairs, Words, has_key};

/// The options that a value must satisfy.
pub(super) const CONSTRAINTS: &[&str] = &["range", "len", "pattern", "format", "validate", "code"];

#[derive(Default, FromMeta)]
pub(super) struct TypeOptions {
    #[darling(rename = "crate")]
    pub(super) runtime: Option<Given<Path>>,
    pub(super) path: Option<Given<Path>>,
    #[darling(multiple)]
    pub(super) requires: Vec<Given<LitStr>>,
    #[darling(multiple)]
    pub(super) ensures: Vec<Given<LitStr>>,
    #[darling(multiple)]
    pub(super) spec: Vec<Given<Pairs>>,
    pub(super) text: Option<Given<Optional<LitStr>>>,
    pub(super) newtype: Flag,
    pub(super) forward: Option<Given<Words>>,
    pub(super) remote: Option<Given<Path>>,
    pub(super) non_exhaustive: Flag,
    pub(super) build: Option<Given<Function>>,
    pub(super) try_build: Option<Given<Function>>,
    pub(super) input_only: Flag,
    pub(super) descriptor: Option<Given<LitStr>>,
    pub(super) emit: Option<Given<Emit>>,
    #[darling(multiple)]
    pub(super) needs: Vec<Given<Expr>>,
    /// A newtype hands its constraints on to its field.
    #[darling(flatten)]
    pub(super) value: FieldOptions,
}

impl TypeOptions {
    /// The function of `build` or `try_build`.
    pub(super) fn builder(&self) -> Option<&Given<Function>> {
        self.build.as_ref().or(self.try_build.as_ref())
    }

    pub(super) fn forwards(&self, name: &str) -> bool {
        self.forward
            .as_ref()
            .is_some_and(|words| words.0.iter().any(|word| word == name))
    }
}

#[derive(Default, FromMeta)]
pub(super) struct VariantOptions {
    pub(super) label: Option<Given<LitStr>>,
    pub(super) skip: Flag,
}

#[derive(Default, FromMeta)]
pub(super) struct MemberOptions {
    pub(super) skip: Flag,
    pub(super) get: Option<Given<Function>>,
    #[darling(flatten)]
    pub(super) value: FieldOptions,
}

/// The impls that the attribute leaves to the derive, which sees the type with `cfg` resolved.
#[derive(Clone, Copy, Default)]
pub(super) struct Supply {
    /// Set whenever the attribute was used.
    pub(super) schema: bool,
    pub(super) serialize: bool,
    pub(super) deserialize: bool,
    /// Set where the type has a secret, and derives `Debug`.
    pub(super) debug: bool,
}

impl Supply {
    pub(super) fn is_marker(args: &TokenStream) -> bool {
        has_key(args, &["__schema"])
    }

    /// Removes the marker that the attribute leaves for the derive, and reads it.
    pub(super) fn take(attrs: &mut Vec<Attribute>) -> Self {
        let mut supply = Self::default();
        attrs.retain(|attr| match &attr.meta {
            Meta::List(list) if list.path.is_ident("elicit") && Self::is_marker(&list.tokens) => {
                supply = Self {
                    schema: true,
                    serialize: has_key(&list.tokens, &["__serialize"]),
                    deserialize: has_key(&list.tokens, &["__deserialize"]),
                    debug: has_key(&list.tokens, &["__debug"]),
                };
                false
            }
            _ => true,
        });
        supply
    }
}

impl ToTokens for Supply {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let mut flags = quote!(__schema);
        if self.serialize {
            flags.extend(quote!(, __serialize));
        }
        if self.deserialize {
            flags.extend(quote!(, __deserialize));
        }
        if self.debug {
            flags.extend(quote!(, __debug));
        }
        tokens.extend(quote!(#[elicit(#flags)]));
    }
}
