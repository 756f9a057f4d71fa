//! Writes the closure that resolves a tool's parameters in one round, and then calls it.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, ReturnType};

use super::factory::Method;
use super::handle::Access;
use super::model::{Owner, Param, Role, Tool};
use super::scope::{self, Reader};
use super::{handle, kind, question, record, result, syntax};

pub(super) fn expand(tool: &Tool<'_>) -> TokenStream {
    let round = round();
    let parameters = order(tool).map(|index| resolve(tool, index));
    let pending = tool.params.iter().filter(|param| param.may_be_pending);
    let (patterns, pending): (Vec<_>, Vec<_>) =
        pending.map(|param| (pattern(param), &param.local)).unzip();
    let all_final = (!pending.is_empty()).then(|| {
        quote! {
            let (#(_elicit::Some(#patterns),)*) = (#(#pending,)*) else {
                return _elicit::Result::Err(_elicit::Halt::Pending);
            };
        }
    });
    let (leave, draft, call) = (leave(tool), record::draft(tool, &round), call(tool));
    let method = tool.trait_method().map(Method::binding);
    quote! {
        |#round| _elicit::Box::pin(async move {
            #(#parameters)* #all_final #leave #method #draft #call
        })
    }
}

/// The indices of the parameters, in the order in which they are resolved.
pub(super) fn order(tool: &Tool<'_>) -> impl Iterator<Item = usize> {
    let mut order: Vec<_> = (0..tool.params.len()).collect();
    order.sort_by_key(|&index| !tool.params[index].is_ambient());
    order.into_iter()
}

pub(super) fn round() -> Ident {
    Ident::new("__round", Span::mixed_site())
}

/// Where an error about the result belongs.
pub(super) fn result_span(tool: &Tool<'_>) -> Span {
    let span = match &tool.sig.output {
        ReturnType::Type(_, ty) => ty.span(),
        ReturnType::Default => tool.sig.ident.span(),
    };
    Span::call_site().located_at(span)
}

/// Binds a parameter's final value, mutably if the function is to change it.
fn pattern(param: &Param) -> TokenStream {
    let local = &param.local;
    let mutable = (param.role == Role::Handle(Access::Mutable)).then(|| quote!(mut));
    quote!(#mutable #local)
}

/// The statements that give the parameter at `index` its local.
pub(super) fn resolve(tool: &Tool<'_>, index: usize) -> TokenStream {
    let (param, round) = (&tool.params[index], round());
    let (local, name, span) = (&param.local, &param.name, param.ty.span());
    let reader = Reader::of_param(tool, index);
    let once_ready = |option| reader.once_ready(&reader.awaited(), &[], option);
    let value = match param.role {
        Role::Argument => {
            let ty = param.owned();
            let wire = param.options.field.wire_type(&ty);
            converted(
                param,
                quote_spanned!(wire.span()=> _elicit::Probe::<#wire>::NEW.read(&#round, #name)?),
            )
        }
        Role::Ask | Role::AskMissing => once_ready(question::ask(tool, index, &reader)),
        Role::Visit => once_ready(question::visit(param, &reader)),
        Role::Load => return load(param, &reader),
        Role::Context => {
            let ty = param.supplied();
            quote_spanned!(span=> #round.context::<#ty>()?)
        }
        Role::State => quote!(#round.plugin::<Self>()?),
        Role::Call => quote!(#round.call()),
        Role::Interview => quote!(#round.interview()),
        Role::Handle(_) | Role::Handles => handle::resolve(param, &round),
        Role::Approval => return TokenStream::new(),
    };
    let check = Reader::of_check(tool, index).filter(|_| !param.is_asked());
    let check = check.map(|reader| check_argument(param, &reader));
    let pattern = if param.may_be_pending {
        quote!(#local)
    } else {
        pattern(param)
    };
    quote!(let #pattern = #value; #check)
}

/// An argument whose check waits for an answer is pending until then, so nothing reads it unchecked.
fn check_argument(param: &Param, reader: &Reader<'_>) -> TokenStream {
    let (round, local, name, verdict) = (round(), &param.local, &param.name, verdict(param));
    let check = quote!(#verdict.map_err(|__reason| #round.refuse_argument(#name, __reason))?;);
    let mut awaited = reader.awaited();
    awaited.retain(|awaited| !awaited.is_among(&[param]));
    if awaited.is_empty() {
        return reader.once_ready(&[], &[], check);
    }
    let checked = reader.once_ready(&awaited, &[], quote!(#check _elicit::Some(#local)));
    quote!(let #local = #checked;)
}

/// A parameter's `check`, as a `Result<(), String>`.
pub(super) fn verdict(param: &Param) -> TokenStream {
    let check = param.options.check.as_deref().map(scope::expression);
    let span = syntax::at(&check);
    let text = error_text(span);
    quote_spanned!(span=> _elicit::verdict(#check, #text))
}

/// A closure from an error to its text, with its causes if its type has any.
fn error_text(span: Span) -> TokenStream {
    quote_spanned!(span=> |__error| _elicit::Probe::of(&__error).text(__error))
}

/// A parameter that is a reference borrows from what is loaded, be that a value, a pointer or a guard.
fn load(param: &Param, reader: &Reader<'_>) -> TokenStream {
    let (local, ty) = (&param.local, syntax::nameable(&param.ty).0);
    let value = param.options.load.as_deref().map(scope::expression);
    let span = syntax::at(&value);
    let (ty, loaded, lent) = if param.may_be_pending {
        let lent = quote_spanned!(span=> match &#local {
            _elicit::Some(__loaded) => _elicit::Some(__loaded),
            _elicit::None => _elicit::None,
        });
        (
            quote!(_elicit::Option<#ty>),
            quote_spanned!(span=> _elicit::Some(#value)),
            lent,
        )
    } else {
        (quote!(#ty), quote!(#value), quote_spanned!(span=> &#local))
    };
    let loaded = reader.once_ready(&reader.awaited(), &[], loaded);
    match syntax::referent(&param.ty) {
        Some(_) => quote!(let #local = #loaded; let #local: #ty = #lent;),
        None => quote!(let #local: #ty = #loaded;),
    }
}

/// Takes a value of a `with` proxy to the parameter's own type.
pub(super) fn converted(param: &Param, value: TokenStream) -> TokenStream {
    let (ty, name) = (param.asked(), &param.name);
    let Some(via) = param.options.field.converter(&ty, &quote!(_elicit)) else {
        return value;
    };
    let (round, proxy) = (round(), Ident::new("__sent", Span::mixed_site()));
    quote!({
        let #proxy = #value;
        _elicit::record!(#round, #name = <#via as _elicit::Inward<#ty>>::spelled(&#proxy));
        _elicit::original::<#via, #ty>(#proxy, #name)?
    })
}

/// Gets the flow's leave to run: by the approval, if the tool has one.
fn leave(tool: &Tool<'_>) -> TokenStream {
    let round = round();
    if let Some(index) = tool
        .params
        .iter()
        .position(|param| param.role == Role::Approval)
    {
        let param = &tool.params[index];
        let (local, ty, bindings) = (
            &param.local,
            param.referent(),
            Reader::of_param(tool, index).bindings(&[]),
        );
        let policy = param.options.policy.as_deref();
        let span = policy.span();
        let round = Ident::new("__round", round.span().located_at(span));
        let policy = policy.map(scope::expression);
        let approved = quote_spanned!(span=> #round.approve(#policy).await?);
        return quote!(let #local: #ty = { #bindings #approved };);
    }
    let Some((confirm, reader)) = tool.options.confirm.as_ref().zip(Reader::of_confirm(tool))
    else {
        return quote!(#round.begin()?;);
    };
    let (bindings, message) = (reader.bindings(&[]), reader.message(&confirm.message));
    let when = confirm
        .when
        .as_ref()
        .map_or_else(|| quote!(true), scope::expression);
    let mut policy = quote!(_elicit::Confirm { message: #message, when: #when });
    if let Some(retype) = &confirm.retype {
        let local = reader
            .find(&retype.unraw().to_string())
            .map(|param| &param.local);
        let expected = quote_spanned!(retype.span()=> _elicit::ToString::to_string(&#local));
        policy = quote!(_elicit::Retype { confirm: #policy, expected: #expected });
    }
    if !bindings.is_empty() {
        policy = quote!({ #bindings #policy });
    }
    quote!(#round.approve::<_, _elicit::Unread>(#policy).await?;)
}

fn call(tool: &Tool<'_>) -> TokenStream {
    let (function, arguments) = (&tool.sig.ident, tool.params.iter().map(Param::passed));
    let path = (!matches!(tool.owner, Owner::Module)).then(|| quote!(Self::));
    let wait = tool.sig.asyncness.map(|_| quote!(.await));
    let (span, round) = (result_span(tool), round());
    let text = error_text(span);
    let output = kind::output(tool, span).unwrap_or_else(
        || quote_spanned!(span=> _elicit::Probe::of(&__value).output(&#round, __value)),
    );
    let proxied = result::proxied(tool, span);
    let finish = quote_spanned! {span=>
        let __value = _elicit::Probe::of(&__result).unwrap(__result, #text)?;
        #proxied
        #output
    };
    let result = match tool.owner {
        Owner::Factory { method, .. } => method.invoke(arguments.collect()),
        _ => quote!(#path #function(#(#arguments),*) #wait),
    };
    quote! {
        let __result = #result;
        #finish
    }
}
