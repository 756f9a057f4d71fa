//! Expands `methods` and `plugin` on an impl block.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, FnArg, LitStr, Type, Visibility};

use super::kind::Kind;
use super::model::{self, Owner, Tool};
use super::options::{ImplOptions, ToolOptions};
use super::syntax::{self, Function, Impl, Member};
use super::{definition, verify};
use crate::errors::Errors;

use crate::{docs, options, runtime};

pub(crate) fn implementation(args: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Some(mut block) = errors.keep(syn::parse2::<Impl>(item.clone())) else {
        return quote!(#errors #item);
    };
    let options: Option<ImplOptions> = errors.keep(options::from_args(args));
    let prefix = options
        .as_ref()
        .and_then(|options| errors.keep(prefix(options, &block)));
    let options = options.unwrap_or_default();

    let (prefix, type_name) = (
        prefix.map(|prefix| prefix.value()),
        type_name(&block.self_ty),
    );
    let owner = prefix.as_deref().map(|prefix| match options.plugin {
        Some(_) => Owner::Plugin {
            prefix,
            type_name: &type_name,
        },
        None => Owner::Methods {
            prefix,
            type_name: &type_name,
        },
    });
    options.shared.verify(&mut errors);
    let tools = tools(&mut block, owner, &options, &mut errors);
    if errors.is_empty() && tools.is_empty() {
        let wanted = if options.plugin.is_some() {
            "`pub` and take `&self`"
        } else {
            "`pub`"
        };
        errors.at(
            &block.self_ty,
            format!("no method here would be served; make one {wanted}"),
        );
    }

    // After an error a plugin is still one, without tools, so that its users compile.
    let tools = if errors.is_empty() { tools } else { Vec::new() };
    let tools = quote!(_elicit::Vec::from([#(#tools),*]));
    let served = match (&options.plugin, &options.methods) {
        (Some(prefix), _) => plugin(&block, prefix, &tools),
        _ if errors.is_empty() => methods(&block, &tools),
        _ => TokenStream::new(),
    };
    let runtime = runtime::path(options.runtime.as_deref());
    quote! {
        #errors
        #block
        const _: () = {
            use #runtime::__private::{self as _elicit, Causes as _, Fallback as _};
            #served
        };
    }
}

fn prefix(options: &ImplOptions, block: &Impl) -> syn::Result<LitStr> {
    let prefix = match (&options.methods, &options.plugin) {
        (Some(_), None) if !block.generics.params.is_empty() => {
            let message = "`methods` serves one type; for a generic one write `plugin`, and serve it once per type";
            return Err(syn::Error::new_spanned(&block.generics, message));
        }
        (Some(prefix), None) | (None, Some(prefix)) => &prefix.value,
        (Some(methods), Some(_)) => {
            let message = "`self` is either an argument (`methods`) or the server's state (`plugin`); remove one";
            return Err(syn::Error::new_spanned(&methods.key, message));
        }
        (None, None) => {
            let message = "on an impl block, write `#[elicit(plugin = \"name\")]` or `#[elicit(methods = \"name\")]`";
            return Err(syn::Error::new(Span::call_site(), message));
        }
    };
    verify::wire_name(&prefix.value(), prefix).map(|()| prefix.clone())
}

/// The definitions of the methods that are served. Without an owner, it only cleans them up.
fn tools(
    block: &mut Impl,
    owner: Option<Owner<'_>>,
    outer: &ImplOptions,
    errors: &mut Errors,
) -> Vec<TokenStream> {
    let mut definitions = Definitions::default();
    for member in &mut block.members {
        let Member::Method(method) = member else {
            continue;
        };
        if let Some(owner) = owner
            && let Some(mut options) = served(method, owner, errors)
        {
            options.shared = options.shared.or(&outer.shared);
            options.path = options.path.or_else(|| {
                let mut path = outer.path.clone()?;
                path.value.segments.push(method.sig.ident.clone().into());
                Some(path)
            });
            let tool = Tool::new(method, options, owner, errors);
            definitions.add(&tool, &method.attrs, errors);
        }
        clean(method);
    }
    definitions.into()
}

/// The definitions of the tools of one impl block or trait.
#[derive(Default)]
pub(super) struct Definitions {
    /// The names that are taken under any `cfg`.
    names: Vec<(Kind, String)>,
    definitions: Vec<TokenStream>,
}

impl Definitions {
    pub(super) fn add(&mut self, tool: &Tool<'_>, attrs: &[Attribute], errors: &mut Errors) {
        let cfg: Vec<_> = attrs
            .iter()
            .filter(|attr| attr.path().is_ident("cfg"))
            .collect();
        let key = (tool.options.kind(), tool.own_name());
        if self.names.contains(&key) {
            let name = &key.1;
            let message =
                format!("two tools here are named `{name}`; rename one with `name = \"…\"`");
            errors.at(&tool.sig.ident, message);
        }
        self.names.extend(cfg.is_empty().then_some(key));
        let definition = definition::expand(tool);
        self.definitions.push(quote!(#(#cfg)* #definition));
    }
}

impl From<Definitions> for Vec<TokenStream> {
    fn from(all: Definitions) -> Self {
        all.definitions
    }
}

/// Takes off a method the attributes that only this macro understands.
pub(super) fn clean(method: &mut Function) {
    method.attrs.retain(|attr| !attr.path().is_ident("elicit"));
    for input in &mut method.sig.inputs {
        model::strip(attrs_of(input));
    }
}

/// The options of a method, unless they are wrong or say `skip`.
pub(super) fn method_options(method: &Function, errors: &mut Errors) -> Option<ToolOptions> {
    let options: ToolOptions = errors.keep(options::from_attrs(&method.attrs))?;
    if let Some(runtime) = &options.runtime {
        errors.at(&runtime.key, "put `crate` on the impl block or the trait");
    }
    options.shared.verify(errors);
    options.skip.is_none().then_some(options)
}

/// The options of a method, if it is served.
fn served(method: &mut Function, owner: Owner<'_>, errors: &mut Errors) -> Option<ToolOptions> {
    let options = method_options(method, errors)?;
    let obstacle = match owner {
        _ if options.kind_keys().next().is_none()
            && !matches!(method.vis, Visibility::Public(_)) =>
        {
            "only `pub` methods are served; add `pub` or `#[elicit(tool)]`, or remove this attribute"
        }
        Owner::Plugin { .. } if method.sig.receiver().is_none() => {
            "a plugin serves only methods that take `&self`; add it, or remove this attribute"
        }
        _ => return Some(options),
    };
    let mut attrs = method.attrs.iter().chain(
        method
            .sig
            .inputs
            .iter_mut()
            .flat_map(|input| &*attrs_of(input)),
    );
    if let Some(attr) = attrs.find(|attr| attr.path().is_ident("elicit")) {
        errors.at(attr, obstacle);
    }
    None
}

fn attrs_of(input: &mut FnArg) -> &mut Vec<Attribute> {
    match input {
        FnArg::Receiver(receiver) => &mut receiver.attrs,
        FnArg::Typed(typed) => &mut typed.attrs,
    }
}

fn type_name(ty: &Type) -> String {
    match syntax::bare(ty) {
        Type::Path(ty) => ty
            .path
            .segments
            .last()
            .map(|last| last.ident.to_string())
            .unwrap_or_default(),
        ty => ty.to_token_stream().to_string(),
    }
}

fn plugin(block: &Impl, prefix: &LitStr, tools: &TokenStream) -> TokenStream {
    let self_ty = &block.self_ty;
    let mut generics = block.generics.clone();
    if !generics.params.is_empty() {
        let shareable =
            syn::parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync + 'static);
        generics.make_where_clause().predicates.push(shareable);
    }
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let description = docs::prose(&block.attrs)
        .map_or_else(|| quote!(_elicit::None), |doc| quote!(_elicit::Some(#doc)));
    quote! {
        impl #impl_generics _elicit::Plugin for #self_ty #where_clause {
            fn into_toolset(self) -> _elicit::Toolset {
                _elicit::toolset(#prefix, #description, self, #tools)
            }
        }
    }
}

/// A local trait gives the definitions their `Self`, and leaves the type's own names alone.
fn methods(block: &Impl, tools: &TokenStream) -> TokenStream {
    let self_ty = &block.self_ty;
    quote! {
        trait __Methods {
            fn __tools() -> _elicit::Vec<_elicit::Tool>;
        }
        impl __Methods for #self_ty {
            fn __tools() -> _elicit::Vec<_elicit::Tool> {
                #tools
            }
        }
        _elicit::submit!(_elicit::Declared { module: ::core::module_path!(), tools: <#self_ty as __Methods>::__tools });
    }
}
