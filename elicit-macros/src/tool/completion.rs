//! Writes the closures that give an argument's completions, from its `complete` or its `choices`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::kind::Kind;
use super::model::{Param, Tool};
use super::scope::{self, Reader};
use super::{run, syntax};

/// The part of the definition.
pub(super) fn declare(tool: &Tool<'_>) -> TokenStream {
    let indices = (0..tool.params.len()).filter(|_| tool.options.kind() != Kind::Tool);
    indices
        .filter_map(|index| completion(tool, index))
        .collect()
}

/// Resolves what the expression reads just as a call would, and nothing else.
fn completion(tool: &Tool<'_>, index: usize) -> Option<TokenStream> {
    let (param, round) = (&tool.params[index], run::round());
    let reader = Reader::of_completion(tool, index)?;

    // An option reads only what comes before it, or is ambient.
    let mut needed: Vec<&Param> = reader.dependencies();
    for earlier in (0..index).rev() {
        if tool.params[earlier].is_among(&needed) {
            let readers = [
                Some(Reader::of_param(tool, earlier)),
                Reader::of_check(tool, earlier),
            ];
            needed.extend(readers.iter().flatten().flat_map(Reader::dependencies));
        }
    }
    let order = run::order(tool).filter(|&index| tool.params[index].is_among(&needed));
    let resolved = order.map(|index| run::resolve(tool, index));
    let reads = tool
        .params
        .iter()
        .filter(|read| read.is_data() && read.is_among(&needed));
    let (name, reads) = (&param.name, reads.map(|read| &read.name));

    let values = scope::expression(reader.expressions.first()?);
    let values = quote_spanned!(syntax::at(&values)=> _elicit::Some(_elicit::candidates(#values)));
    let values = reader.once_ready(&reader.awaited(), &[], quote!(#round.begin()?; #values));
    Some(quote! {
        .completion(#name, &[#(#reads),*], |#round| _elicit::Box::pin(async move {
            #(#resolved)*
            let __values = #values;
            __values.ok_or_else(|| #round.refuse_argument(#name, "it waits for another argument"))
        }))
    })
}
