//! What sets a prompt and a resource apart from a tool, and the `scopes` that all three take.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Ident, LitStr, Token, token};

use super::model::Tool;
use super::options::ToolOptions;
use super::options::key;
use super::param::Param;
use super::{listing, uri};
use crate::errors::Errors;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Tool,
    Prompt,
    Resource,
}

impl ToolOptions {
    pub(super) fn kind(&self) -> Kind {
        if self.prompt.is_some() {
            Kind::Prompt
        } else if self.resource.is_some() {
            Kind::Resource
        } else {
            Kind::Tool
        }
    }

    /// The options that say what the function is served as.
    pub(super) fn kind_keys(&self) -> Vec<&syn::Path> {
        let keys = [key(&self.tool), key(&self.prompt), key(&self.resource)];
        keys.into_iter().flatten().collect()
    }
}

/// `"read"`, `"read write"` as OAuth writes them, or `["read", "write"]`.
#[derive(Clone)]
pub(super) struct Scopes(pub(super) Vec<LitStr>);

impl Parse for Scopes {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let list;
        let texts = if input.peek(token::Bracket) {
            syn::bracketed!(list in input);
            &list
        } else {
            input
        };
        let texts = Punctuated::<LitStr, Token![,]>::parse_separated_nonempty(texts)?;
        Ok(Self(texts.into_iter().collect()))
    }
}

impl Scopes {
    pub(super) fn verify(&self, errors: &mut Errors) {
        let is_allowed = |c: char| c == ' ' || is_scope_character(c);
        for text in &self.0 {
            if text.value().trim().is_empty() || !text.value().chars().all(is_allowed) {
                errors.at(text, "a scope is a word of ASCII without quotes or commas; write several as `scopes = [\"a\", \"b\"]`");
            }
        }
    }
}

/// What OAuth allows in a scope, less the comma, which is more likely a mistaken list.
pub(super) fn is_scope_character(c: char) -> bool {
    c.is_ascii_graphic() && !matches!(c, '"' | '\\' | ',')
}

pub(super) fn verify(tool: &Tool<'_>, errors: &mut Errors) {
    let options = &tool.options;
    if let Some(prompt) = options.prompt.as_deref()
        && let Some(text) = &prompt.0
    {
        let message = "a function's description is its doc comment; to serve it as a prompt, write `prompt` alone";
        return errors.at(text, message);
    }
    if let Some(second) = options.kind_keys().get(1) {
        let message = "a function is one of `tool`, `prompt` and `resource`; for two, call it from a second function";
        return errors.at(second, message);
    }
    if let Some(mime) = &options.mime
        && options.resource.is_none()
    {
        let message = "`mime` is for a resource; add `resource = \"…\"`, or remove it";
        errors.at(&mime.key, message);
    }
    if let Some(uri) = options.resource.as_deref() {
        errors.keep(uri::verify(tool, uri));
    }
    errors.keep(listing::verify(tool));
    verify_output(options, errors);
    if let Some(task) = &options.task
        && options.kind() != Kind::Tool
    {
        errors.at(&task.key, "only a tool can be a task; remove `task`");
    }
    for param in &tool.params {
        verify_param(options.kind(), param, errors);
    }
}

fn verify_output(options: &ToolOptions, errors: &mut Errors) {
    let Some(output) = &options.output else {
        return;
    };
    if options.kind() != Kind::Tool {
        errors.at(
            &output.key,
            "only a tool has an output schema; remove `output`",
        );
    } else if options.with.is_some() {
        let message = "with `with`, the proxy gives the output schema; remove one of the two";
        errors.at(&output.key, message);
    }
}

/// `raw` is only for a resource, and `complete` only for a prompt or a resource.
fn verify_param(kind: Kind, param: &Param, errors: &mut Errors) {
    if let Some(raw) = &param.options.raw
        && (kind != Kind::Resource || !param.is_sent())
    {
        let message = "`raw` is for a value that comes from a resource's URI; remove it";
        errors.at(&raw.key, message);
    }
    let Some(complete) = &param.options.complete else {
        return;
    };
    if kind == Kind::Tool {
        let message = "clients complete only the arguments of prompts and resources; for a tool, write `ask_missing, choices = …`";
        errors.at(&complete.key, message);
    } else if !param.is_sent() || param.options.flatten.is_some() {
        let message = "`complete` is for one argument that the client sends; remove it";
        errors.at(&complete.key, message);
    }
}

/// The calls that put the kind and the scopes on the tool's definition.
pub(super) fn declare(tool: &Tool<'_>) -> TokenStream {
    let options = &tool.options;
    let mut chain = TokenStream::new();
    if let Some(uri) = options.resource.as_deref() {
        let mime = match options.mime.as_deref() {
            Some(mime) => quote!(_elicit::Some(#mime)),
            None => quote!(_elicit::None),
        };
        chain.extend(quote!(.resource(#uri, #mime)));
        chain.extend(listing::declare(tool));
    } else if options.prompt.is_some() {
        chain.extend(quote!(.prompt()));
    }
    let mut scopes: Vec<String> = Vec::new();
    for text in options.shared.scopes.iter().flat_map(|scopes| &scopes.0) {
        scopes.extend(text.value().split_whitespace().map(str::to_owned));
    }
    scopes.sort();
    scopes.dedup();
    if !scopes.is_empty() {
        chain.extend(quote!(.scopes(&[#(#scopes),*])));
    }
    chain
}

/// The expression that makes `__value` the output of a function of this kind.
pub(super) fn output(kind: Kind, round: &Ident, span: Span) -> TokenStream {
    match kind {
        Kind::Tool => quote_spanned!(span=> _elicit::Probe::of(&__value).output(&#round, __value)),
        Kind::Prompt => quote_spanned!(span=> _elicit::messages(__value)),
        Kind::Resource => quote_spanned! {span=>
            use _elicit::ResourceFallback as _;
            match _elicit::Probe::of(&__value).found(__value) {
                _elicit::Some(__value) => _elicit::Probe::of(&__value).contents(__value),
                _elicit::None => _elicit::not_found(),
            }
        },
    }
}
