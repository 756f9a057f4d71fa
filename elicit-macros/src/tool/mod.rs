//! Expands functions and impl blocks into tools: parse into a model, verify it, then write it.

mod completion;
mod definition;
mod factory;
mod handle;
mod implementation;
mod kind;
mod lifetime;
mod model;
mod names;
mod options;
mod placement;
mod question;
mod record;
mod result;
mod run;
mod scope;
mod syntax;
mod template;
mod verify;

use proc_macro2::{Span, TokenStream};
use quote::quote;

pub(crate) use factory::factory;
pub(crate) use implementation::implementation;
use model::{Owner, Tool};
use options::ToolOptions;
use syntax::Function;
pub(crate) use verify::wire_name;

use crate::errors::Errors;
use crate::runtime;

pub(crate) fn function(args: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut function) = syn::parse2::<Function>(item.clone()) else {
        // The compiler has a better message for a function that does not parse.
        return item;
    };
    let mut errors = Errors::default();
    let options: Option<ToolOptions> = errors.keep(crate::options::from_args(args));
    let runtime = runtime::path(
        options
            .as_ref()
            .and_then(|options| options.runtime.as_deref()),
    );
    if let Some(options) = &options {
        if options.kind_keys().next().is_none() {
            errors.keep::<()>(Err(syn::Error::new(
                Span::call_site(),
                "on a function, write `#[elicit(tool)]`, `#[elicit(prompt)]` or `#[elicit(resource = \"…\")]`",
            )));
        }
        if let Some(skip) = &options.skip {
            errors.at(
                &skip.key,
                "`skip` is for methods; to stop serving a function, remove its attribute",
            );
        }
        options.shared.verify(&mut errors);
    }
    let tool = Tool::new(
        &mut function,
        options.unwrap_or_default(),
        Owner::Module,
        &mut errors,
    );
    if !errors.is_empty() {
        return quote!(#errors #function);
    }
    let declaration = declare(&definition::expand(&tool), &runtime);
    quote!(#function #declaration)
}

/// Puts one tool where `Server::module` finds it.
fn declare(tool: &TokenStream, runtime: &syn::Path) -> TokenStream {
    quote! {
        const _: () = {
            use #runtime::__private::{self as _elicit, Causes as _, Fallback as _};
            fn __tools() -> _elicit::Vec<_elicit::Tool> {
                _elicit::Vec::from([#tool])
            }
            _elicit::submit!(_elicit::Declared { module: ::core::module_path!(), tools: __tools });
        };
    }
}
