//! Writes the table of a subject's harnesses, and registers it, under the `proofs` feature.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Ident, LitStr};

/// The committed expansions show the default build, whichever features their test has.
pub(crate) const ENABLED: bool = cfg!(all(feature = "proofs", not(test)));

#[derive(Default)]
pub(crate) struct Harnesses {
    /// The impls that the harnesses call.
    pub(crate) adapters: TokenStream,
    /// The constructors of `Harness` that Kani can follow.
    pub(crate) symbolic: Vec<TokenStream>,
    /// The other constructors.
    pub(crate) executed: Vec<TokenStream>,
}

impl Harnesses {
    /// `entry` is the constructor of `Entry` that suits the subject.
    pub(crate) fn register(self, ty: &Ident, entry: &TokenStream) -> TokenStream {
        let Self {
            adapters,
            symbolic,
            executed,
        } = self;
        let id = identity(ty);
        let names = (0..symbolic.len()).map(|n| format_ident!("elicit_{id:016x}_{n:03}"));
        quote! {
            _elicit::proofs! {
                #adapters
                _elicit::harnesses!(#ty;
                    #(_elicit::Harness::#executed),*;
                    #(#names: _elicit::Harness::#symbolic,)*
                );
                _elicit::submit!(_elicit::Entry::#entry::<#ty>());
            }
        }
    }
}

/// Kani reports a harness by its name, which must be the same in its build and tell types apart.
fn identity(ty: &Ident) -> u64 {
    let span = ty.span().unwrap();
    let mut hasher = DefaultHasher::new();
    (env::var("CARGO_CRATE_NAME").ok(), ty.to_string()).hash(&mut hasher);
    (span.file(), span.line(), span.column()).hash(&mut hasher);
    hasher.finish()
}

/// The paths of the files that hold the proofs of a proposition's author.
pub(crate) struct OwnProofs<'a> {
    pub(crate) kani: Option<&'a LitStr>,
    pub(crate) verus: Option<&'a LitStr>,
    pub(crate) creusot: Option<&'a LitStr>,
}

pub(crate) fn of_proposition(ty: &Ident, own: &OwnProofs<'_>) -> Option<TokenStream> {
    if !ENABLED {
        return None;
    }
    let mut harnesses = Harnesses {
        adapters: quote! {
            const _: () = ::core::assert!(::core::mem::size_of::<_elicit::Established<#ty>>() == 0);
        },
        symbolic: vec![quote!(zero_sized::<_elicit::Established<#ty>>())],
        executed: Vec::new(),
    };
    // A file that is missing is reported on its path.
    let text = |path: &LitStr| quote_spanned!(path.span()=> ::core::include_str!(#path));
    if let Some(path) = own.kani {
        let text = text(path);
        let module = format_ident!("elicit_{:016x}_own", identity(ty));
        let declaration = quote!(_elicit::under_kani!(mod #module = #path););
        harnesses.adapters.extend(declaration);
        let harness = quote!(own_kani(#text).declared_as(::core::stringify!(#module)));
        harnesses.executed.push(harness);
    }
    if let Some(text) = own.verus.map(text) {
        harnesses.executed.push(quote!(own_verus(#text)));
    }
    if let Some(text) = own.creusot.map(text) {
        harnesses.executed.push(quote!(own_creusot(#text)));
    }
    Some(harnesses.register(ty, &quote!(shapeless)))
}
