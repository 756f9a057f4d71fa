//! Reads the operands of a rule, which may be any expression of any type.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, Lit, Meta, Token};

use super::Refusal;
use crate::options::{bare, text};
use crate::types::items::{Item, key};

/// Writes the operands of one attribute as the runtime takes them.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    /// The name under which the expressions see garde's context.
    pub(super) context: Option<&'a str>,
    /// An operand of a useless type may be passed over, since a `validate` function checks the rule.
    pub(super) is_validated: bool,
}

impl Operands<'_> {
    /// The value of `min = …` or the like, as an `Option<Number>`.
    pub(super) fn number(&self, limit: &Meta) -> Result<TokenStream, Refusal> {
        let limit = self.limit(limit)?;
        if is_untyped_integer(limit.to_token_stream()) {
            return Ok(quote!(_elicit::whole(#limit)));
        }
        Ok(self.probed(&quote!(number), &limit))
    }

    /// The value of `min = …` or the like, as a `usize`.
    pub(super) fn length(&self, limit: &Meta) -> Result<TokenStream, Refusal> {
        let limit = self.limit(limit)?;
        if is_untyped_integer(limit.to_token_stream()) {
            return Ok(limit.into_token_stream());
        }
        Ok(quote!(_elicit::length(#limit)))
    }

    /// The rule that a text matches a regular expression.
    pub(super) fn matching(&self, regex: &Expr) -> Result<TokenStream, Refusal> {
        self.refuse_context(regex)?;
        if let Some(regex) = text(regex) {
            return Ok(quote!(_elicit::Rules::NONE.pattern(#regex)));
        }
        let regex = self.probed(&quote!(text), regex);
        Ok(quote!(_elicit::matching(#regex)))
    }

    /// The rule that a text holds `part`, letter for letter, between two anchors that may be empty.
    pub(super) fn containing(
        &self,
        start: &str,
        part: &Expr,
        end: &str,
    ) -> Result<TokenStream, Refusal> {
        self.refuse_context(part)?;
        if let Some(part) = text(part) {
            let regex = format!("{start}{}{end}", regex_lite::escape(&part));
            return Ok(quote!(_elicit::Rules::NONE.pattern(#regex)));
        }
        let part = self.probed(&quote!(text), part);
        Ok(quote!(_elicit::containing(#start, #part, #end)))
    }

    fn limit(&self, limit: &Meta) -> Result<Expr, Refusal> {
        let limit = unquoted(limit.require_name_value()?.value.clone())?;
        self.refuse_context(&limit)?;
        Ok(limit)
    }

    /// Lets the compiler choose how to convert an operand, and refuse one of a useless type.
    fn probed(&self, conversion: &TokenStream, operand: &Expr) -> TokenStream {
        // The compiler reports the waiver, so it takes the place of the operand.
        let span = operand.span();
        let waiver = if self.is_validated {
            quote_spanned!(span=> _elicit::Validated)
        } else {
            quote_spanned!(span=> _elicit::Unvalidated)
        };
        quote!(_elicit::TypeProbe::of(&(#operand)).#conversion(&(#operand), #waiver))
    }

    /// A rule that reads the value or garde's context is not known until there is one.
    fn refuse_context(&self, operand: &Expr) -> Result<(), Refusal> {
        let is_context =
            |word: &Ident| word == "self" || self.context.is_some_and(|name| word == name);
        match find_variable(operand.to_token_stream(), &is_context) {
            Some(word) => Err(Refusal::Unenforced(word.into_token_stream())),
            None => Ok(()),
        }
    }
}

/// The first word that passes the test, and is not the start of a path.
fn find_variable(tokens: TokenStream, test: &dyn Fn(&Ident) -> bool) -> Option<Ident> {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let is_path =
            matches!(tokens.peek(), Some(TokenTree::Punct(mark)) if mark.as_char() == ':');
        match token {
            TokenTree::Ident(word) if !is_path && test(&word) => return Some(word),
            TokenTree::Group(group) => {
                if let Some(word) = find_variable(group.stream(), test) {
                    return Some(word);
                }
            }
            _ => {}
        }
    }
    None
}

fn is_untyped_integer(tokens: TokenStream) -> bool {
    tokens.into_iter().all(|token| match token {
        TokenTree::Literal(literal) => {
            matches!(Lit::new(literal), Lit::Int(int) if int.suffix().is_empty())
        }
        TokenTree::Group(group) => is_untyped_integer(group.stream()),
        TokenTree::Punct(_) => true,
        TokenTree::Ident(_) => false,
    })
}

/// What stands in the parentheses of a rule.
pub(super) fn arguments(rule: &Meta) -> syn::Result<Vec<Meta>> {
    let list = rule.require_list()?;
    let items = list.parse_args_with(Punctuated::<Item, Token![,]>::parse_terminated)?;
    Ok(items.into_iter().map(|item| item.meta).collect())
}

/// The `value` of `rule(name = value)`.
pub(super) fn named(rule: &Meta, name: &str) -> syn::Result<Expr> {
    for argument in arguments(rule).unwrap_or_default() {
        if let Meta::NameValue(pair) = argument
            && pair.path.is_ident(name)
        {
            return Ok(pair.value);
        }
    }
    let usage = format!("write `{}({name} = …)`", key(rule));
    Err(syn::Error::new_spanned(rule, usage))
}

/// validator and schemars take an expression in quotes too, as in `min = "MIN"`.
pub(super) fn unquoted(expr: Expr) -> syn::Result<Expr> {
    if let Expr::Lit(literal) = bare(&expr)
        && let Lit::Str(quoted) = &literal.lit
    {
        return quoted.parse();
    }
    Ok(expr)
}
