//! Which parameters the expressions and messages in options read, and how they get to see them.

use std::collections::BTreeSet;

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Expr, Ident, LitStr};

use super::model::{Param, Role, Tool};
use super::syntax;
use super::template::Template;

/// The expressions and messages of one parameter, or of `confirm`.
pub(super) struct Reader<'a> {
    pub(super) expressions: Vec<&'a Expr>,
    pub(super) messages: Vec<&'a LitStr>,
    pub(super) visible: Vec<&'a Param>,
}

impl<'a> Reader<'a> {
    pub(super) fn of_param(tool: &'a Tool<'_>, index: usize) -> Self {
        let param = &tool.params[index];
        let options = &param.options;
        let expressions = [
            &options.choices,
            &options.when,
            &options.prefill,
            &options.load,
            &options.visit,
            &options.until,
            &options.policy,
        ];
        let prompts = options.field.prompts().map(|(_, prompt)| prompt);
        Self {
            expressions: expressions
                .into_iter()
                .filter_map(Option::as_deref)
                .collect(),
            // An argument's prompt is its description, which is written before any call.
            messages: prompts.filter(|_| param.is_question()).collect(),
            visible: tool.visible_to(index),
        }
    }

    /// A `check` sees its own parameter too, which no other option does.
    pub(super) fn of_check(tool: &'a Tool<'_>, index: usize) -> Option<Self> {
        let param = &tool.params[index];
        let check = param.options.check.as_deref().filter(|_| param.is_data())?;
        let mut visible = tool.visible_to(index);
        visible.push(param);
        Some(Self {
            expressions: vec![check],
            messages: Vec::new(),
            visible,
        })
    }

    /// What gives an argument's completions.
    pub(super) fn of_completion(tool: &'a Tool<'_>, index: usize) -> Option<Self> {
        let param = &tool.params[index];
        let given = param
            .options
            .complete
            .as_deref()
            .or(param.options.choices.as_deref());
        Some(Self {
            expressions: vec![given.filter(|_| param.is_sent())?],
            messages: Vec::new(),
            visible: tool.visible_to(index),
        })
    }

    pub(super) fn of_confirm(tool: &'a Tool<'_>) -> Option<Self> {
        let confirm = tool.options.confirm.as_ref()?;
        Some(Self {
            expressions: confirm.when.iter().collect(),
            messages: vec![&confirm.message],
            visible: tool.visible_to_confirm(),
        })
    }

    pub(super) fn all(tool: &'a Tool<'_>) -> impl Iterator<Item = Self> {
        (0..tool.params.len())
            .flat_map(|index| {
                [
                    Some(Self::of_param(tool, index)),
                    Self::of_check(tool, index),
                    Self::of_completion(tool, index),
                ]
            })
            .flatten()
            .chain(Self::of_confirm(tool))
    }

    pub(super) fn find(&self, name: &str) -> Option<&'a Param> {
        self.visible
            .iter()
            .copied()
            .find(|param| param.is_called(name))
    }

    /// The visible parameters that an expression names.
    pub(super) fn in_expressions(&self) -> Vec<&'a Param> {
        let expressions = &self.expressions;
        self.named(&words(quote!(#(#expressions;)*)))
    }

    /// The visible parameters that an expression or a message names.
    pub(super) fn dependencies(&self) -> Vec<&'a Param> {
        let mut names: BTreeSet<_> = self
            .messages
            .iter()
            .flat_map(|message| placeholders(message))
            .collect();
        names.extend(
            self.in_expressions()
                .iter()
                .filter_map(|param| Some(param.ident.as_ref()?.unraw().to_string())),
        );
        self.named(&names)
    }

    /// The dependencies that may have no value yet.
    pub(super) fn awaited(&self) -> Vec<&'a Param> {
        let mut awaited = self.dependencies();
        awaited.retain(|param| param.may_be_pending);
        awaited
    }

    /// Evaluates `option` only when the `awaited` parameters are final, which is what lets independent
    /// questions share a round. An enclosing `match` has unwrapped the `known` ones already.
    pub(super) fn once_ready(
        &self,
        awaited: &[&Param],
        known: &[&Param],
        option: TokenStream,
    ) -> TokenStream {
        let (mut unwrapped, mut locals) = (known.to_vec(), Vec::new());
        for param in awaited {
            if !param.is_among(&unwrapped) {
                unwrapped.push(param);
                locals.push(&param.local);
            }
        }
        let bindings = self.bindings(&unwrapped);
        if locals.is_empty() {
            return quote!({ #bindings #option });
        }
        quote! {
            match (#(&#locals,)*) {
                (#(_elicit::Some(#locals),)*) => { #bindings #option }
                _ => _elicit::None,
            }
        }
    }

    /// Statements that show the parameters to the expressions, by shared reference.
    /// The locals of the `unwrapped` ones are references to what they held before.
    pub(super) fn bindings(&self, unwrapped: &[&Param]) -> TokenStream {
        let binding = |param: &Param| {
            let local = &param.local;
            let is_reference = match param.role {
                Role::Load => syntax::referent(&param.ty).is_some(),
                role => matches!(role, Role::Context | Role::Call | Role::State),
            };
            let is_handle = matches!(param.role, Role::Handle(_));
            let value = match param.is_among(unwrapped) {
                _ if param.is_dyn_context() => quote!(&**#local),
                true if is_handle => quote!(&**#local),
                false if is_handle => quote!(&*#local),
                true if is_reference => quote!(*#local),
                false if !is_reference => quote!(&#local),
                _ => quote!(#local),
            };
            (param.binding(), value)
        };
        let (names, values): (Vec<_>, Vec<_>) =
            self.in_expressions().into_iter().map(binding).unzip();
        // A word that looks like a parameter may be something else, such as a closure's own.
        match &*names {
            [] => TokenStream::new(),
            [name] => quote!(#[allow(unused_variables)] let #name = #(#values)*;),
            _ => quote!(#[allow(unused_variables)] let (#(#names),*) = (#(#values),*);),
        }
    }

    /// An expression for a message. One that does not parse has been reported already.
    pub(super) fn message(&self, literal: &LitStr) -> TokenStream {
        let value_of = |name: &str| {
            let mut local = self.find(name).map(|param| param.local.clone());
            if let Some(local) = &mut local {
                local.set_span(local.span().located_at(literal.span()));
            }
            local.to_token_stream()
        };
        Template::parse(literal)
            .map(|template| template.render(value_of))
            .unwrap_or_default()
    }

    fn named(&self, names: &BTreeSet<String>) -> Vec<&'a Param> {
        self.visible
            .iter()
            .copied()
            .filter(|param| names.iter().any(|name| param.is_called(name)))
            .collect()
    }
}

impl Param {
    pub(super) fn is_called(&self, name: &str) -> bool {
        self.ident
            .as_ref()
            .is_some_and(|ident| ident.unraw() == name)
    }

    pub(super) fn is_among(&self, params: &[&Self]) -> bool {
        params.iter().any(|param| std::ptr::eq(*param, self))
    }

    /// The name under which expressions see it.
    pub(super) fn binding(&self) -> Ident {
        self.ident
            .clone()
            .filter(|ident| ident != "self")
            .unwrap_or_else(|| this(Span::call_site()))
    }
}

pub(super) fn is_read_by_an_option(tool: &Tool<'_>, param: &Param) -> bool {
    let retyped = tool
        .options
        .confirm
        .as_ref()
        .and_then(|confirm| confirm.retype.as_ref());
    retyped.is_some_and(|retyped| Some(retyped) == param.ident.as_ref())
        || Reader::all(tool).any(|reader| param.is_among(&reader.dependencies()))
}

/// An expression, with the variable that stands for `self` in its place.
pub(super) fn expression(expr: &Expr) -> TokenStream {
    replace_self(expr.to_token_stream())
}

fn this(span: Span) -> Ident {
    Ident::new("__this", Span::mixed_site().located_at(span))
}

fn replace_self(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let replaced = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Ident(word) if word == "self" && !is_mark(tokens.get(index + 1), ':') => {
            this(word.span()).into()
        }
        TokenTree::Group(group) => {
            let mut replaced = Group::new(group.delimiter(), replace_self(group.stream()));
            replaced.set_span(group.span());
            replaced.into()
        }
        _ => token.clone(),
    };
    tokens.iter().enumerate().map(replaced).collect()
}

/// Every word that may be a variable, such as those that a `format!` captures.
pub(super) fn words(tokens: TokenStream) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let before = |back: usize| index.checked_sub(back).and_then(|index| tokens.get(index));
        let is_member = is_mark(before(1), '.') && !is_mark(before(2), '.');
        let in_path = is_mark(before(1), ':') && is_mark(before(2), ':');
        match token {
            TokenTree::Ident(word)
                if !is_member && !in_path && !is_mark(tokens.get(index + 1), ':') =>
            {
                names.insert(word.unraw().to_string());
            }
            TokenTree::Literal(_) => names.extend(
                syn::parse2(token.to_token_stream())
                    .iter()
                    .flat_map(placeholders),
            ),
            TokenTree::Group(group) => names.extend(words(group.stream())),
            _ => {}
        }
    }
    names
}

/// The word after each opening brace.
fn placeholders(literal: &LitStr) -> Vec<String> {
    let word = |after: &str| {
        after
            .trim_start()
            .chars()
            .take_while(|c| c.is_alphanumeric() || *c == '_')
            .collect()
    };
    literal
        .value()
        .replace("{{", "")
        .split('{')
        .skip(1)
        .map(word)
        .collect()
}

fn is_mark(token: Option<&TokenTree>, mark: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == mark)
}
