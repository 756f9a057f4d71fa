//! Writes the closure that resolves a tool's parameters in one round, and then calls it.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, ReturnType};

use super::model::{Owner, Param, Role, Tool};
use super::scope::{self, Reader};
use super::{handle, record};

pub(super) fn expand(tool: &Tool<'_>) -> TokenStream {
    let round = round();
    let mut order: Vec<_> = (0..tool.params.len()).collect();
    order.sort_by_key(|&index| !tool.params[index].is_ambient());
    let parameters = order.into_iter().map(|index| resolve(tool, index));
    let pending: Vec<_> = tool
        .params
        .iter()
        .filter(|param| param.may_be_pending())
        .map(|param| &param.local)
        .collect();
    let all_final = (!pending.is_empty()).then(|| {
        quote! {
            let (#(_elicit::Some(#pending),)*) = (#(#pending,)*) else {
                return _elicit::Result::Err(_elicit::Halt::Pending);
            };
        }
    });
    let (leave, draft, call) = (leave(tool), record::draft(tool, &round), call(tool));
    quote! {
        |#round| _elicit::Box::pin(async move {
            #(#parameters)* #all_final #leave #draft #call
        })
    }
}

fn round() -> Ident {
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

fn resolve(tool: &Tool<'_>, index: usize) -> TokenStream {
    let (param, round) = (&tool.params[index], round());
    let (local, name, span) = (&param.local, &param.name, param.ty.span());
    let reader = Reader::of_param(tool, index);
    let value = match param.role {
        Role::Argument => {
            let ty = param.owned();
            let wire = param.options.field.wire_type(&ty);
            converted(
                param,
                quote_spanned!(wire.span()=> _elicit::Probe::<#wire>::NEW.read(&#round, #name)?),
            )
        }
        Role::Ask | Role::AskMissing => once_ready(&reader, ask(param, &reader)),
        Role::Visit => once_ready(&reader, visit(param, &reader)),
        Role::Context => {
            let ty = param.referent();
            quote_spanned!(span=> #round.context::<#ty>()?)
        }
        Role::State => quote!(#round.plugin::<Self>()?),
        Role::Call => quote!(#round.call()),
        Role::Interview => quote!(#round.interview()),
        Role::Handle(_) | Role::Handles => return handle::resolve(param, &round),
        Role::Approval => return TokenStream::new(),
    };
    quote!(let #local = #value;)
}

/// Takes a value of a `with` proxy to the parameter's own type.
fn converted(param: &Param, value: TokenStream) -> TokenStream {
    let (ty, name) = (param.asked(), &param.name);
    match param.options.field.converter(&ty, &quote!(_elicit)) {
        Some(via) => quote!(_elicit::original::<#via, #ty>(#value, #name)?),
        None => value,
    }
}

/// Evaluates a question only when the answers that it reads are final, which is what lets
/// independent questions share a round.
fn once_ready(reader: &Reader<'_>, question: TokenStream) -> TokenStream {
    let bindings = reader.bindings(true);
    let awaited: Vec<_> = reader
        .dependencies()
        .into_iter()
        .filter(|param| param.may_be_pending())
        .map(|param| &param.local)
        .collect();
    if awaited.is_empty() {
        return quote!({ #bindings #question });
    }
    quote! {
        match (#(&#awaited,)*) {
            (#(_elicit::Some(#awaited),)*) => { #bindings #question }
            _ => _elicit::None,
        }
    }
}

fn ask(param: &Param, reader: &Reader<'_>) -> TokenStream {
    let (round, name, ty) = (round(), &param.name, param.asked());
    let wire = param.options.field.wire_type(&ty);
    let message = message(param, reader).map(|message| quote!(.message(#message)));
    let choices = param.options.choices.as_deref().map(|choices| {
        let offered = scope::expression(choices);
        quote_spanned!(choices.span()=> .choices(#offered))
    });
    let question = quote!(_elicit::Question::NEW #message #choices);
    let mut asked = quote_spanned!(wire.span()=> #round.ask::<#wire>(#name, &#question)?);
    if param.options.field.with.is_some() {
        let original = converted(param, quote!(__proxy));
        asked = quote!(match #asked { _elicit::Some(__proxy) => _elicit::Some(#original), _elicit::None => _elicit::None });
    }
    match param.options.when.as_deref().map(scope::expression) {
        Some(when) => quote! {
            let __wanted: bool = #when;
            if __wanted { #asked.map(_elicit::Some) } else { _elicit::Some(_elicit::None) }
        },
        None => asked,
    }
}

fn visit(param: &Param, reader: &Reader<'_>) -> TokenStream {
    let round = round();
    let [url, until] = [&param.options.visit, &param.options.until]
        .map(|given| given.as_deref().map(scope::expression));
    let message = message(param, reader).unwrap_or_else(|| match &param.doc {
        Some(doc) => quote!(_elicit::Some(_elicit::String::from(#doc))),
        None => quote!(_elicit::None),
    });
    quote! {
        let __visit = #round.visit();
        loop {
            let __done: bool = #until;
            if __done {
                break _elicit::Some(__visit.done());
            }
            if !__visit.wait().await {
                __visit.ask(#url, #message)?;
                break _elicit::None;
            }
        }
    }
}

/// The parameter's own prompt in the server's style, as an `Option<String>`.
fn message(param: &Param, reader: &Reader<'_>) -> Option<TokenStream> {
    let round = round();
    let (mut plain, mut styled) = (None, Vec::new());
    for (style, prompt) in param.options.field.prompts() {
        let text = reader.message(prompt);
        match style.map(Ident::to_string) {
            Some(style) => styled.push(quote!(_elicit::Some(#style) => _elicit::Some(#text),)),
            None => plain = Some(quote!(_elicit::Some(#text))),
        }
    }
    if styled.is_empty() {
        return plain;
    }
    let plain = plain.unwrap_or_else(|| quote!(_elicit::None));
    Some(quote!(match #round.style() { #(#styled)* _ => #plain }))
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
            Reader::of_param(tool, index).bindings(false),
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
    let (bindings, message) = (reader.bindings(false), reader.message(&confirm.message));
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
    quote!(#round.approve(#policy).await?;)
}

fn call(tool: &Tool<'_>) -> TokenStream {
    let (function, arguments) = (&tool.sig.ident, tool.params.iter().map(Param::passed));
    let path = (!matches!(tool.owner, Owner::Module)).then(|| quote!(Self::));
    let wait = tool.sig.asyncness.map(|_| quote!(.await));
    let (span, round) = (result_span(tool), round());
    let finish = quote_spanned! {span=>
        let __value = _elicit::Probe::of(&__result).unwrap(__result)?;
        _elicit::Probe::of(&__value).output(&#round, __value)
    };
    let result = match tool.owner {
        Owner::Factory { invoke, .. } => invoke(arguments.collect()),
        _ => quote!(#path #function(#(#arguments),*) #wait),
    };
    quote! {
        let __result = #result;
        #finish
    }
}
