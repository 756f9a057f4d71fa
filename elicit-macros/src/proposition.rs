//! Expands `#[elicit(prop)]` on a unit struct.

use darling::FromMeta;
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, LitStr, Path};

use crate::errors::Errors;
use crate::options::{self, Flag, Given};
use crate::{docs, proofs, runtime};

#[derive(Default, FromMeta)]
struct Options {
    prop: Flag,
    kani: Option<Given<LitStr>>,
    verus: Option<Given<LitStr>>,
    creusot: Option<Given<LitStr>>,
    #[darling(rename = "crate")]
    runtime: Option<Given<Path>>,
}

pub(crate) fn expand(args: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(input) = syn::parse2::<DeriveInput>(item.clone()) else {
        // The compiler reports what is wrong with the item itself.
        return item;
    };
    let mut errors = Errors::default();
    let options: Options = errors.keep(options::from_args(args)).unwrap_or_default();
    let is_unit = matches!(&input.data, Data::Struct(data) if matches!(data.fields, Fields::Unit));
    let ident = &input.ident;
    if !is_unit || !input.generics.params.is_empty() {
        let message =
            format!("a proposition holds no data and has no parameters; write `struct {ident};`");
        match &options.prop {
            Some(prop) => errors.at(&prop.key, message),
            None => errors.at(ident, message),
        }
        return quote!(#errors #item);
    }

    let runtime = runtime::path(options.runtime.as_deref());
    let name = ident.unraw().to_string();
    let meaning = docs::optional_prose(&input.attrs);
    let own = proofs::OwnProofs {
        kani: options.kani.as_deref(),
        verus: options.verus.as_deref(),
        creusot: options.creusot.as_deref(),
    };
    let proofs = proofs::of_proposition(ident, &own);
    // The seal's field and `established` are both private to the module that declares the struct.
    quote! {
        #errors
        #item
        const _: () = {
            use #runtime::__private as _elicit;
            pub struct __Seal(());
            impl _elicit::Prop for #ident {
                const PROPOSITION: &'static _elicit::Proposition =
                    &_elicit::Proposition::new::<Self>(#name, ::core::module_path!(), #meaning);
                type Seal = __Seal;
            }
            impl #ident {
                /// Evidence that this holds. Only this module can make it.
                #[allow(dead_code)]
                fn established() -> _elicit::Established<Self> {
                    _elicit::establish(Self, __Seal(()))
                }
            }
            _elicit::submit!(*<#ident as _elicit::Prop>::PROPOSITION);
            #proofs
        };
    }
}
