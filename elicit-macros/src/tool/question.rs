//! Writes the expressions that put a parameter to the person: `ask`, `ask_missing` and `visit`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Ident;
use syn::spanned::Spanned;

use super::model::{Param, Role, Tool};
use super::run::{converted, round, verdict};
use super::scope::{self, Reader};
use super::syntax;

/// The value of the asked parameter at `index`, or `None` while it is open.
pub(super) fn ask(tool: &Tool<'_>, index: usize, reader: &Reader<'_>) -> TokenStream {
    let (param, round) = (&tool.params[index], round());
    let (local, name, ty) = (&param.local, &param.name, param.asked());
    let wire = param.options.field.wire_type(&ty);
    let question = question(param, reader);
    let arguments = quote!(#name, &__question);
    let mut value = match param.options.field.from_schema {
        Some(_) => quote_spanned!(wire.span()=> #round.ask::<#wire>(#arguments)?),
        None => quote_spanned!(wire.span()=> #round.ask_by_shape::<#wire>(#arguments)?),
    };
    if param.options.field.with.is_some() {
        let original = converted(param, quote!(__proxy));
        value = quote!(match #value { _elicit::Some(__proxy) => _elicit::Some(#original), _elicit::None => _elicit::None });
    }
    if param.asks_for_content() {
        value = quote!(#value.map(_elicit::Some));
    }
    if let Some(check) = Reader::of_check(tool, index) {
        // Only the check waits for what it names, so the question can share a round with that.
        let mut awaited = check.awaited();
        awaited.push(param);
        let verdict = verdict(param);
        let verdict =
            check.once_ready(&awaited, &reader.awaited(), quote!(_elicit::Some(#verdict)));
        value = quote! {
            let #local = #value;
            let __verdict = #verdict;
            _elicit::checked_answer(&#round, #name, &__question, #local, __verdict)?
        };
    }
    let Some(when) = param.options.when.as_deref().map(scope::expression) else {
        return quote!(#question #value);
    };
    let unsent = (param.role == Role::AskMissing).then(|| quote!(#round.refuse_if_sent(#name)?;));
    quote! {
        let __wanted: bool = #when;
        if __wanted { #question #value } else { #unsent _elicit::Some(_elicit::None) }
    }
}

/// The statements that build `__question`.
fn question(param: &Param, reader: &Reader<'_>) -> TokenStream {
    let message = message(param, reader).map(|message| quote!(.message(#message)));
    let choices = param.options.choices.as_deref().map(|choices| {
        let offered = scope::expression(choices);
        quote_spanned!(choices.span()=> .choices(#offered))
    });
    let prefill = prefill(param);
    quote!(let __question = _elicit::Question::NEW #message #choices; #prefill)
}

/// The value is borrowed, so it needs no `Clone`, and in a block, so a lock that it takes is soon released.
fn prefill(param: &Param) -> Option<TokenStream> {
    let value = scope::expression(param.options.prefill.as_deref()?);
    let converter = (param.options.field).converter(&param.asked(), &quote!(_elicit));
    let (ty, shown) = match converter {
        Some(via) => {
            let asked = param.asked();
            let wire = quote!(&<#via as _elicit::Proxy<#asked>>::wire(__prefill)?);
            (param.owned(), wire)
        }
        None => (param.referent(), quote!(&__prefill)),
    };
    let mut prefilled = quote!(__question.prefill(#shown));
    if param.asks_for_content() {
        prefilled = quote!(match __prefill { _elicit::Some(__prefill) => #prefilled, _elicit::None => __question });
    }
    let borrowed = quote_spanned!(syntax::at(&value)=> &(#value));
    Some(quote!(let __question = { let __prefill: &#ty = #borrowed; #prefilled };))
}

/// The proof of the visit, or `None` while it is open.
pub(super) fn visit(param: &Param, reader: &Reader<'_>) -> TokenStream {
    let round = round();
    let [url, until] = [&param.options.visit, &param.options.until]
        .map(|given| given.as_deref().map(scope::expression));
    let message = message(param, reader).unwrap_or_else(|| match &param.doc {
        Some(doc) => quote!(_elicit::Some(_elicit::Message::from(_elicit::String::from(#doc)))),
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

/// The parameter's own prompt in the server's style, as an `Option<Message>`.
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
