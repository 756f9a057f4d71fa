//! Expands `factory` on a trait: a type whose `of` serves the trait's methods for any implementor.

mod bounds;
mod crossing;
mod declaration;
mod method;

use std::collections::HashSet;

use darling::FromMeta;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericParam, Generics, Ident, Path, Visibility, parse_quote};

use self::bounds::with_implementor;
use self::crossing::TypeMap;
use self::declaration::Declaration;
pub(super) use self::method::Method;
use super::implementation::{self, Definitions};
use super::model::{Owner, Tool};
use super::options::SharedOptions;
use super::syntax;
use crate::errors::Errors;
use crate::options::{self, Given, Optional};
use crate::{docs, runtime};

#[derive(Default, FromMeta)]
struct FactoryOptions {
    factory: Option<Given<Optional<Path>>>,
    #[darling(multiple)]
    type_map: Vec<Given<TypeMap>>,
    path: Option<Given<Path>>,
    #[darling(rename = "crate")]
    runtime: Option<Given<Path>>,
    #[darling(flatten)]
    shared: SharedOptions,
}

/// What the methods of one factory share.
struct Factory {
    /// The type that has `of`.
    ident: Ident,
    /// The trait whose methods are called.
    served: Path,
    /// Whether the trait is another crate's.
    is_foreign: bool,
    /// The trait's path for a recovered program, unless it is private.
    public_path: Option<Path>,
    /// The trait's type parameters.
    parameters: Vec<Ident>,
    map: TypeMap,
    shared: SharedOptions,
}

pub(crate) fn factory(args: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut declaration) = Declaration::parse(item.clone()) else {
        // The compiler has a better message for a trait that does not parse.
        return item;
    };
    let mut errors = Errors::default();
    let Some(options) = errors.keep(FactoryOptions::parse(args)) else {
        declaration.methods_mut().for_each(implementation::clean);
        return quote!(#errors #declaration);
    };
    let runtime = runtime::path(options.runtime.as_deref());
    options.shared.verify(&mut errors);
    let factory = Factory::new(options, &declaration);
    let mut parameters = declaration.header.generics.params.iter();
    if let Some(other) = parameters.find(|param| !matches!(param, GenericParam::Type(_))) {
        errors.at(other, "a factory's trait may have only type parameters; declare one for this case, as in `factory = Trait<'static>`");
    }

    let (mut tools, bounds) = factory.tools(&mut declaration, &mut errors);
    if errors.is_empty() && tools.is_empty() {
        errors.at(
            &declaration.header.ident,
            "no method here would be served; declare one",
        );
    }
    // After an error it is still a factory, without tools, so that its users compile.
    if !errors.is_empty() {
        tools.clear();
    }
    let item = factory.item(&declaration);
    let of = factory.of(&declaration, &tools, &bounds);
    // The declaration of another crate's trait only lists what to serve, and is not kept.
    let mut kept = TokenStream::new();
    if !factory.is_foreign {
        declaration.to_tokens(&mut kept);
    }
    quote! {
        #errors
        #kept
        #item
        const _: () = {
            use #runtime::__private::{self as _elicit, Causes as _, Fallback as _};
            #of
        };
    }
}

impl FactoryOptions {
    fn parse(args: TokenStream) -> syn::Result<Self> {
        let options: Self = options::from_args(args)?;
        if options.factory.is_none() {
            let message = "on a trait, write `#[elicit(factory)]`, or `#[elicit(factory = their_crate::Trait)]`";
            return Err(syn::Error::new(Span::call_site(), message));
        }
        Ok(options)
    }
}

impl Factory {
    fn new(options: FactoryOptions, declaration: &Declaration) -> Self {
        let header = &declaration.header;
        let own = &header.ident;
        let foreign = options.factory.and_then(|given| given.value.0);
        let public_path = if let Some(path) = options.path {
            Some(path.value)
        } else if foreign.is_none() && matches!(header.vis, Visibility::Public(_)) {
            Some(own.clone().into())
        } else {
            foreign.clone()
        };
        let ident = match foreign {
            Some(_) => own.clone(),
            None => format_ident!("{own}Tools", span = syntax::at(own)),
        };
        let (_, arguments, _) = header.generics.split_for_impl();
        let type_params = header.generics.type_params();
        Self {
            ident,
            is_foreign: foreign.is_some(),
            served: foreign.unwrap_or_else(|| parse_quote!(#own #arguments)),
            public_path,
            parameters: type_params.map(|param| param.ident.clone()).collect(),
            map: options.type_map.into_iter().map(|map| map.value).collect(),
            shared: options.shared,
        }
    }

    /// The definitions of the tools, and what they need of the implementor.
    fn tools(
        &self,
        declaration: &mut Declaration,
        errors: &mut Errors,
    ) -> (Vec<TokenStream>, Vec<TokenStream>) {
        let mut definitions = Definitions::default();
        let mut bounds = Vec::new();
        let type_name = self.ident.to_string();
        for function in declaration.methods_mut() {
            let Some(mut options) = implementation::method_options(function, errors) else {
                implementation::clean(function);
                continue;
            };
            // The options of the parameters are read before they are taken off.
            let read = Method::read(function, self);
            implementation::clean(function);
            let Some((method, mut on_wire)) = errors.keep(read) else {
                continue;
            };
            options.shared = options.shared.inheriting(&self.shared);
            let owner = Owner::Factory {
                type_name: &type_name,
                method: &method,
            };
            let tool = Tool::new(&mut on_wire, options, owner, errors);
            definitions.add(&tool, &on_wire.attrs, errors);
            bounds.extend(method.bounds.iter().cloned());
        }
        let mut seen = HashSet::new();
        bounds.retain(|bound| seen.insert(bound.to_string()));
        (definitions.expressions, bounds)
    }

    /// The empty enum that has `of`. For another crate's trait, it takes the declaration's place.
    fn item(&self, declaration: &Declaration) -> TokenStream {
        let header = &declaration.header;
        let ident = &self.ident;
        let vis = &header.vis;
        let mut attrs = header.attrs.clone();
        let mut doc = TokenStream::new();
        if !self.is_foreign {
            attrs.retain(|attr| attr.path().is_ident("cfg"));
            let text = format!(" Serves the methods of [`{}`] as tools.", header.ident);
            doc = quote!(#[doc = #text]);
        }
        quote! {
            #doc
            #(#attrs)*
            #[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::marker::Copy)]
            #vis enum #ident {}
        }
    }

    /// The function `of`, and a local trait that gives the definitions their `Self`.
    fn of(
        &self,
        declaration: &Declaration,
        tools: &[TokenStream],
        bounds: &[TokenStream],
    ) -> TokenStream {
        let Self {
            ident,
            served,
            parameters,
            ..
        } = self;
        let header = &declaration.header;
        let mut generics: Generics = parse_quote!(<__T: #served + 'static>);
        for param in header.generics.type_params() {
            let name = &param.ident;
            let declared = param.bounds.iter();
            let bounded = parse_quote!(#name: _elicit::ElicitComplete #(+ #declared)*);
            generics.params.push(bounded);
        }
        let generics = with_implementor(generics.to_token_stream());
        let mut predicates = Vec::new();
        if let Some(clause) = &header.generics.where_clause {
            predicates.extend(clause.predicates.iter().map(ToTokens::to_token_stream));
        }
        predicates.extend_from_slice(bounds);
        let clause = with_implementor(quote!(where #(#predicates,)*));
        let local = quote!(__Factory<#(#parameters),*>);
        let description = docs::optional_prose(&header.attrs);
        let vis = &header.vis;
        quote! {
            trait #local {
                fn __tools() -> _elicit::Vec<_elicit::Tool>;
            }
            impl #generics #local for __T #clause {
                fn __tools() -> _elicit::Vec<_elicit::Tool> {
                    _elicit::Vec::from([#(#tools),*])
                }
            }
            impl #ident {
                /// The tools for one implementor, each named `name__method`.
                #vis fn of #generics (name: impl ::core::convert::Into<_elicit::String>) -> _elicit::Toolset #clause {
                    let tools = _elicit::toolset("", #description, (), <__T as #local>::__tools());
                    _elicit::Plugin::named(tools, name)
                }
            }
        }
    }
}
