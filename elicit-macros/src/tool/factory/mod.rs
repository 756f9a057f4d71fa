//! Expands `factory` on a trait: a type whose `of` serves the trait's methods for any implementor.

mod crossing;
mod declaration;
mod method;

use darling::FromMeta;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericParam, Generics, Ident, Path, Visibility, WherePredicate, parse_quote};

use self::crossing::TypeMap;
pub(super) use self::crossing::{owner_of, result_arguments};
use self::declaration::Declaration;
pub(super) use self::method::Method;
use super::implementation::{self, Definitions};
use super::model::{Owner, Tool};
use super::options::{SharedOptions, ToolOptions};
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
    let options: Option<FactoryOptions> = errors.keep(options::from_args(args));
    let Some(options) = options.and_then(|options| errors.keep(complete(options))) else {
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
    let (item, of) = (
        factory.item(&declaration),
        factory.of(&declaration, &tools, &bounds),
    );
    let kept = (!factory.is_foreign).then_some(&declaration);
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

fn complete(options: FactoryOptions) -> syn::Result<FactoryOptions> {
    let message =
        "on a trait, write `#[elicit(factory)]`, or `#[elicit(factory = their_crate::Trait)]`";
    match options.factory {
        Some(_) => Ok(options),
        None => Err(syn::Error::new(Span::call_site(), message)),
    }
}

impl Factory {
    fn new(options: FactoryOptions, declaration: &Declaration) -> Self {
        let foreign = options.factory.and_then(|given| given.value.0);
        let own = &declaration.header.ident;
        let (_, parameters, _) = declaration.header.generics.split_for_impl();
        let is_public = matches!(declaration.header.vis, Visibility::Public(_));
        let public_path = options
            .path
            .map(|path| path.value)
            .or_else(|| foreign.clone());
        let type_params = declaration.header.generics.type_params();
        Self {
            is_foreign: foreign.is_some(),
            public_path: public_path.or_else(|| is_public.then(|| own.clone().into())),
            parameters: type_params.map(|param| param.ident.clone()).collect(),
            shared: options.shared,
            ident: match foreign {
                Some(_) => own.clone(),
                None => format_ident!(
                    "{own}Tools",
                    span = Span::call_site().located_at(own.span())
                ),
            },
            served: foreign.unwrap_or_else(|| parse_quote!(#own #parameters)),
            map: options.type_map.into_iter().map(|map| map.value).collect(),
        }
    }

    /// The definitions of the tools, and what they need of the implementor.
    fn tools(
        &self,
        declaration: &mut Declaration,
        errors: &mut Errors,
    ) -> (Vec<TokenStream>, Vec<TokenStream>) {
        let (mut definitions, mut bounds) = (Definitions::default(), Vec::new());
        let type_name = self.ident.to_string();
        for function in declaration.methods_mut() {
            let options: Option<ToolOptions> = implementation::method_options(function, errors);
            let served = options.and_then(|options| {
                let read = errors.keep(Method::read(function, self))?;
                Some((options, read))
            });
            implementation::clean(function);
            let Some((mut options, (method, mut on_wire))) = served else {
                continue;
            };
            options.shared = options.shared.or(&self.shared);
            let owner = Owner::Factory {
                type_name: &type_name,
                method: &method,
            };
            let tool = Tool::new(&mut on_wire, options, owner, errors);
            definitions.add(&tool, &on_wire.attrs, errors);
            bounds.extend(method.bounds.iter().cloned());
        }
        let mut seen = std::collections::HashSet::new();
        bounds.retain(|bound| seen.insert(bound.to_string()));
        (definitions.into(), bounds)
    }

    fn item(&self, declaration: &Declaration) -> TokenStream {
        let (ident, vis) = (&self.ident, &declaration.header.vis);
        let kept = |attr: &&syn::Attribute| self.is_foreign || attr.path().is_ident("cfg");
        let attrs = declaration.header.attrs.iter().filter(kept);
        let doc = (!self.is_foreign).then(|| {
            let doc = format!(
                " Serves the methods of [`{}`] as tools.",
                declaration.header.ident
            );
            quote!(#[doc = #doc])
        });
        quote! {
            #doc
            #(#attrs)*
            #[derive(::core::fmt::Debug, ::core::clone::Clone, ::core::marker::Copy)]
            #vis enum #ident {}
        }
    }

    /// A local trait gives the definitions their `Self`.
    fn of(
        &self,
        declaration: &Declaration,
        tools: &[TokenStream],
        bounds: &[TokenStream],
    ) -> TokenStream {
        let (Self { ident, served, .. }, header) = (self, &declaration.header);
        let mut generics: Generics = parse_quote!(<__T: #served + 'static>);
        for param in header.generics.type_params() {
            let (name, bounds) = (&param.ident, param.bounds.iter());
            generics
                .params
                .push(parse_quote!(#name: _elicit::ElicitComplete #(+ #bounds)*));
        }
        let declared = header
            .generics
            .where_clause
            .iter()
            .flat_map(|clause| &clause.predicates);
        let predicates = declared
            .map(WherePredicate::to_token_stream)
            .chain(bounds.iter().cloned());
        let predicates = predicates.map(method::with_implementor);
        let generics = method::with_implementor(generics.to_token_stream());
        let clause = quote!(where #(#predicates,)*);
        let names: Vec<_> = header
            .generics
            .type_params()
            .map(|param| &param.ident)
            .collect();
        let local = quote!(__Factory<#(#names),*>);
        let description = docs::prose(&header.attrs)
            .map_or_else(|| quote!(_elicit::None), |doc| quote!(_elicit::Some(#doc)));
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
