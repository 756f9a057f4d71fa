//! What sets a prompt and a resource apart from a tool, and the `scopes` that all three take.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{LitStr, Token, token};

use super::model::{Param, Role, Tool};
use super::options::ToolOptions;
use super::verify::refuse;
use crate::errors::Errors;
use crate::options::{argument_of, unknown};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Tool,
    Prompt,
    Resource,
}

impl ToolOptions {
    pub(super) fn kind(&self) -> Kind {
        match (&self.prompt, &self.resource) {
            (Some(_), _) => Kind::Prompt,
            (_, Some(_)) => Kind::Resource,
            _ => Kind::Tool,
        }
    }

    /// The options that say what the function is served as.
    pub(super) fn kind_keys(&self) -> impl Iterator<Item = &syn::Path> {
        let tool = self.tool.iter().map(|flag| &flag.key);
        let prompt = self.prompt.iter().map(|flag| &flag.key);
        tool.chain(prompt)
            .chain(self.resource.iter().map(|uri| &uri.key))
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
        let is_allowed = |c: char| c == ' ' || c.is_ascii_graphic() && !"\"\\,".contains(c);
        for text in &self.0 {
            if text.value().trim().is_empty() || !text.value().chars().all(is_allowed) {
                errors.at(text, "a scope is a word of ASCII without quotes or commas; write several as `scopes = [\"a\", \"b\"]`");
            }
        }
    }
}

pub(super) fn verify(tool: &Tool<'_>, errors: &mut Errors) {
    let options = &tool.options;
    if let Some(text) = options.prompt.as_deref().and_then(|text| text.0.as_ref()) {
        let message = "a function's description is its doc comment; to serve it as a prompt, write `prompt` alone";
        return errors.at(text, message);
    }
    if let Some(second) = options.kind_keys().nth(1) {
        let message = "a function is one of `tool`, `prompt` and `resource`; for two, call it from a second function";
        return errors.at(second, message);
    }
    if let Some(mime) = options.mime.as_ref().filter(|_| options.resource.is_none()) {
        errors.at(
            &mime.key,
            "`mime` is for a resource; add `resource = \"…\"`, or remove it",
        );
    }
    if let Some(uri) = options.resource.as_deref() {
        errors.keep(verify_uri(tool, uri));
    }
    for param in &tool.params {
        let Some(complete) = &param.options.complete else {
            continue;
        };
        if options.kind() == Kind::Tool {
            errors.at(&complete.key, "clients complete only the arguments of prompts and resources; for a tool, write `ask_missing, choices = …`");
        } else if !param.is_sent() || param.options.flatten.is_some() {
            errors.at(
                &complete.key,
                "`complete` is for one argument that the client sends; remove it",
            );
        }
    }
}

/// The placeholders are the arguments: each names one, and each that is required has one.
fn verify_uri(tool: &Tool<'_>, uri: &LitStr) -> syn::Result<()> {
    let text = uri.value();
    let placeholders =
        placeholders(&text).or_else(|message| refuse(uri, message).map(|()| Vec::new()))?;
    let sent: Vec<&Param> = tool.params.iter().filter(|param| param.is_sent()).collect();
    // The keys of a flattened type are not known here.
    if sent.iter().any(|param| param.options.flatten.is_some()) {
        return Ok(());
    }
    let names: Vec<&str> = sent.iter().map(|param| &*param.name).collect();
    for (index, name) in placeholders.iter().enumerate() {
        if names.is_empty() {
            return refuse(
                uri,
                format!("no argument is called `{name}`; add the parameter `{name}: String`"),
            );
        } else if !names.contains(name) {
            return refuse(uri, unknown("argument", name, &names));
        } else if placeholders[..index].contains(name) {
            return refuse(uri, format!("`{name}` is in this URI twice; remove one"));
        }
    }
    let is_lacking = |param: &&&Param| {
        let has_value =
            param.options.field.default.is_some() || argument_of("Option", &param.ty).is_some();
        param.role != Role::AskMissing && !has_value && !placeholders.contains(&&*param.name)
    };
    sent.iter().find(is_lacking).map_or(Ok(()), |param| {
        let message = format!(
            "a resource's arguments come from its URI; put `{{{}}}` there, or add `#[elicit(ask)]`",
            param.name
        );
        refuse(&param.pattern, message)
    })
}

fn placeholders(uri: &str) -> Result<Vec<&str>, &'static str> {
    const SYNTAX: &str =
        "a placeholder is `{name}`, `{+name}` for a value with slashes, or `{?one,two}` at the end";
    let scheme = uri.split_once(':').map_or("", |(scheme, _)| scheme);
    if scheme.is_empty()
        || !scheme
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    {
        return Err("a URI starts with a scheme, as in `project://{name}/log`");
    }
    if !uri.chars().all(|c| c.is_ascii_graphic()) {
        return Err(
            "a URI has only ASCII and no spaces; write the others in percent-encoding, as in `%20`",
        );
    }
    let (mut names, mut pieces) = (Vec::new(), uri.split('{').peekable());
    if pieces.next().is_some_and(|fixed| fixed.contains('}')) {
        return Err(SYNTAX);
    }
    while let Some(piece) = pieces.next() {
        let (expression, fixed) = piece
            .split_once('}')
            .filter(|(_, fixed)| !fixed.contains('}'))
            .ok_or(SYNTAX)?;
        match (expression.strip_prefix('?'), pieces.peek()) {
            (Some(keys), None) if fixed.is_empty() => names.extend(keys.split(',')),
            (_, Some(next)) if fixed.is_empty() && !next.starts_with('?') => {
                return Err(
                    "nothing tells where one placeholder ends and the next begins; put a `/` between them",
                );
            }
            _ => names.push(expression.strip_prefix('+').unwrap_or(expression)),
        }
    }
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_name = |name: &&str| {
        name.starts_with(is_word) && name.chars().all(|c| is_word(c) || "-.".contains(c))
    };
    names.iter().all(is_name).then_some(names).ok_or(SYNTAX)
}

/// The part of the definition.
pub(super) fn declare(tool: &Tool<'_>) -> TokenStream {
    let options = &tool.options;
    let mut chain = match (options.resource.as_deref(), options.mime.as_deref()) {
        (Some(uri), Some(mime)) => quote!(.resource(#uri, _elicit::Some(#mime))),
        (Some(uri), None) => quote!(.resource(#uri, _elicit::None)),
        (None, _) => options.prompt.iter().map(|_| quote!(.prompt())).collect(),
    };
    let mut scopes: Vec<String> = Vec::new();
    for text in options.shared.scopes.iter().flat_map(|scopes| &scopes.0) {
        scopes.extend(text.value().split_whitespace().map(str::to_owned));
    }
    scopes.sort();
    scopes.dedup();
    chain.extend((!scopes.is_empty()).then(|| quote!(.scopes(&[#(#scopes),*]))));
    chain
}

/// The expression that makes `__value` the output of a prompt or a resource.
pub(super) fn output(tool: &Tool<'_>, span: Span) -> Option<TokenStream> {
    match tool.options.kind() {
        Kind::Tool => None,
        Kind::Prompt => Some(quote_spanned!(span=> _elicit::messages(__value))),
        Kind::Resource => Some(quote_spanned! {span=>
            use _elicit::ResourceFallback as _;
            match _elicit::Probe::of(&__value).found(__value) {
                _elicit::Some(__value) => _elicit::Probe::of(&__value).contents(__value),
                _elicit::None => _elicit::not_found(),
            }
        }),
    }
}

impl Param {
    /// Whether the client may send its value.
    pub(super) fn is_sent(&self) -> bool {
        self.is_data() && self.role != Role::Ask
    }
}
