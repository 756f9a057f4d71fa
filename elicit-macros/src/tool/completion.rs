//! Writes the closures that give an argument's completions, from its `complete` or its `choices`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::kind::Kind;
use super::model::Tool;
use super::param::Param;
use super::scope::{self, Reader};
use super::{run, syntax};

/// The calls that put the closures on the definition of a prompt or a resource.
pub(super) fn declare(tool: &Tool<'_>) -> TokenStream {
    let mut chain = TokenStream::new();
    if tool.options.kind() != Kind::Tool {
        for index in 0..tool.params.len() {
            chain.extend(completion(tool, index));
        }
    }
    chain
}

/// The closure resolves what the expression reads just as a call would, and nothing else.
fn completion(tool: &Tool<'_>, index: usize) -> Option<TokenStream> {
    let reader = Reader::of_completion(tool, index)?;
    let needed = needed(tool, index, &reader);
    let mut resolved = TokenStream::new();
    for index in run::order(tool) {
        if tool.params[index].is_among(&needed) {
            resolved.extend(run::resolve(tool, index));
        }
    }
    let mut reads = Vec::new();
    for param in &tool.params {
        if param.is_data() && param.is_among(&needed) {
            reads.push(&param.name);
        }
    }

    let name = &tool.params[index].name;
    let round = run::round();
    let values = scope::expression(reader.expressions.first()?);
    let values = quote_spanned!(syntax::at(&values)=> _elicit::Some(_elicit::candidates(#values)));
    let values = reader.once_ready(quote!(#round.begin()?; #values));
    Some(quote! {
        .completion(#name, &[#(#reads),*], |#round| _elicit::Box::pin(async move {
            #resolved
            let __values = #values;
            __values.ok_or_else(|| #round.refuse_argument(#name, "it waits for another argument"))
        }))
    })
}

/// The parameters that `reader` names, those that their own options name, and so on.
fn needed<'a>(tool: &'a Tool<'_>, index: usize, reader: &Reader<'a>) -> Vec<&'a Param> {
    let mut needed = reader.dependencies();
    // An option reads only earlier and ambient parameters, so one pass backwards finds them all.
    for earlier in (0..index).rev() {
        if !tool.params[earlier].is_among(&needed) {
            continue;
        }
        needed.extend(Reader::of_param(tool, earlier).dependencies());
        if let Some(check) = Reader::of_check(tool, earlier) {
            needed.extend(check.dependencies());
        }
    }
    needed
}
