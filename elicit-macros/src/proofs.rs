//! Writes the table of a subject's harnesses, and registers it, under the `proofs` feature.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Ident;

/// The committed expansions show the default build, whichever features their test has.
pub(crate) const ENABLED: bool = cfg!(all(feature = "proofs", not(test)));

#[derive(Default)]
pub(crate) struct Harnesses {
    /// The impls that the harnesses call.
    pub(crate) adapters: TokenStream,
    /// The constructors of `Harness` that Kani can follow.
    pub(crate) symbolic: Vec<TokenStream>,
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

pub(crate) fn of_proposition(ty: &Ident) -> Option<TokenStream> {
    let harnesses = Harnesses {
        adapters: quote! {
            const _: () = ::core::assert!(::core::mem::size_of::<_elicit::Established<#ty>>() == 0);
        },
        symbolic: vec![quote!(zero_sized::<_elicit::Established<#ty>>())],
        executed: Vec::new(),
    };
    ENABLED.then(|| harnesses.register(ty, &quote!(shapeless)))
}
