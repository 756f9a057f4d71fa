//! Writes what recording needs to know of a tool: the `emit` option, and the call with its arguments.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{LitBool, Type};

use super::handle::Access;
use super::kind::Kind;
use super::model::{Owner, Param, Role, Tool, is_unsized};
use super::syntax;
use crate::errors::Errors;
use crate::options::{Given, argument_of};

/// `emit = Custom`, or `emit = false`.
#[derive(Clone)]
pub(super) enum Emit {
    By(Box<Type>),
    Never,
}

impl Parse for Emit {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        match input.parse::<Option<LitBool>>()? {
            Some(flag) if flag.value => Err(input.error("not an emitter")),
            Some(_) => Ok(Self::Never),
            None => input.parse().map(Self::By),
        }
    }
}

pub(super) fn verify(emit: Option<&Given<Emit>>, errors: &mut Errors) {
    if let Some(emit) =
        emit.filter(|emit| matches!(emit.value, Emit::By(_)) && !cfg!(feature = "code"))
    {
        errors.at(
            &emit.key,
            "`emit` needs the `code` feature of elicit-runtime; turn it on in Cargo.toml",
        );
    }
}

/// The part of the tool's definition.
pub(super) fn declare(tool: &Tool<'_>) -> Option<TokenStream> {
    Some(match tool.options.shared.emit.as_deref()? {
        Emit::By(emitter) => quote_spanned!(emitter.span()=> .emit::<#emitter>()),
        Emit::Never => quote!(.unrecorded()),
    })
}

/// The statement just before the call.
pub(super) fn draft(tool: &Tool<'_>, round: &Ident) -> Option<TokenStream> {
    let is_factory = matches!(tool.owner, Owner::Factory { .. });
    match tool.options.shared.emit.as_deref() {
        Some(Emit::Never) => return None,
        _ if tool.options.kind() != Kind::Tool => return None,
        // Its arguments may be proxies, so they are not those of the trait's method.
        None if is_factory => return None,
        _ => {}
    }
    let (name, owner) = (
        tool.sig.ident.to_string(),
        quote!(::core::any::type_name::<Self>()),
    );
    let callee = match (tool.options.path.as_deref(), tool.owner) {
        _ if is_factory || !tool.is_public => quote!(Private),
        (Some(path), _) => {
            let path = path.to_token_stream().to_string().replace(' ', "");
            quote!(Exported(#path))
        }
        (None, Owner::Module) => quote!(Function(#name)),
        _ if tool.sig.receiver().is_some() => quote!(Method(#owner, #name)),
        _ => quote!(Associated(#owner, #name)),
    };
    let (returns, params) = (
        &tool.returns,
        tool.params.iter().map(|param| passed(tool, param)),
    );
    Some(quote!(_elicit::record!(#round, #callee -> #returns, [#(#params),*]);))
}

fn passed(tool: &Tool<'_>, param: &Param) -> TokenStream {
    let (name, local) = (&param.name, &param.local);
    let passing = match param.role {
        Role::State => return quote!(State("self", #local)),
        Role::Context => return quote!(Context(#name, #local)),
        Role::Approval => return quote!(Approved(#name, &*#local)),
        Role::Load | Role::Visit | Role::Call | Role::Interview | Role::Handles => {
            return quote!(Runtime(#name));
        }
        Role::Handle(Access::Shared) => return quote!(Shared(#name, &*#local)),
        Role::Handle(Access::Mutable) => return quote!(Mutable(#name, &*#local)),
        Role::Handle(Access::Taken) => return quote!(Taken(#name, &*#local)),
        Role::Argument | Role::Ask | Role::AskMissing => {
            match argument_of("Option", &param.ty).and_then(syntax::referent) {
                Some(inner) if is_unsized(inner) => quote!(AsDeref),
                Some(_) => quote!(AsRef),
                None if syntax::referent(&param.ty).is_some() => quote!(Borrowed),
                None => quote!(Owned),
            }
        }
    };
    let field = &param.options.field;
    let spelled = field
        .converter(&param.asked(), &quote!(_elicit))
        .map(|via| {
            let (ty, asked) = (param.owned(), param.asks_for_content());
            let via = if asked {
                quote!(_elicit::OptionVia<#via>)
            } else {
                via
            };
            quote!(.spelled(<#via as _elicit::Proxy<#ty>>::literal(&#local)))
        });
    let secret = field.secret.as_ref().map(|_| {
        let variable = format!("{}_{name}", tool.own_name())
            .replace(|c: char| !c.is_alphanumeric(), "_")
            .to_uppercase();
        quote!(.secret(#variable))
    });
    quote!(#passing(#name, &#local) #spelled #secret)
}
