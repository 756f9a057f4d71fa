//! Parses a message with `{name}` placeholders, and writes the expression that fills them.

use std::mem::take;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{LitStr, Member};

use super::markdown;
use crate::errors::refuse;
use crate::placeholders::{self, Piece, is_word};

/// A message, split into its words and what goes between them.
pub(super) struct Template {
    literal: LitStr,
    /// The text before each placeholder, and that after the last.
    words: Vec<String>,
    pub(super) placeholders: Vec<Placeholder>,
}

/// `{name}`, `{name.field}` or `{name:?}`.
pub(super) struct Placeholder {
    pub(super) name: String,
    pub(super) members: Vec<Member>,
    /// What follows the colon.
    spec: Option<String>,
}

impl Template {
    pub(super) fn parse(literal: &LitStr) -> syn::Result<Self> {
        let mut words = Vec::new();
        let mut placeholders = Vec::new();
        let mut since_last = String::new();
        for piece in placeholders::split(&literal.value()) {
            match piece {
                Piece::Text(text) => since_last.push_str(text),
                Piece::Placeholder(inside) => {
                    let Some(placeholder) = Placeholder::parse(inside) else {
                        let message = format!(
                            "`{{{inside}}}` is not a placeholder; write a parameter or its field, as in `{{name}}` or `{{plan.cents}}`"
                        );
                        return refuse(literal, message);
                    };
                    placeholders.push(placeholder);
                    words.push(take(&mut since_last));
                }
                Piece::LoneBrace => {
                    let message =
                        "a brace here has no partner; write `{{` or `}}` for the brace itself";
                    return refuse(literal, message);
                }
            }
        }
        words.push(since_last);
        Ok(Self {
            literal: literal.clone(),
            words,
            placeholders,
        })
    }

    /// Refuses a placeholder whose value could become markup.
    pub(super) fn verify_places(&self) -> syn::Result<()> {
        for (index, placeholder) in self.placeholders.iter().enumerate() {
            let (before, after) = self.words.split_at(index + 1);
            // A plain word stands in for each of the other placeholders.
            if let Some(place) = markdown::unprotected(&before.join("word"), &after.join("word")) {
                let name = &placeholder.name;
                let message = format!(
                    "`{{{name}}}` is {place}, where its value could rewrite what the person sees; move it into a sentence or a list"
                );
                return refuse(&self.literal, message);
            }
        }
        Ok(())
    }

    /// An expression for the `FilledText`. `variable_of` finds the variable that holds a parameter.
    pub(super) fn render(&self, variable_of: impl Fn(&str) -> TokenStream) -> TokenStream {
        let span = Span::mixed_site().located_at(self.literal.span());
        let mut values = Vec::new();
        for placeholder in &self.placeholders {
            values.push(placeholder.render(&variable_of(&placeholder.name), span));
        }
        let words = &self.words;
        quote!(_elicit::FilledText::new(&[#(#words),*], &[#(#values),*]))
    }
}

impl Placeholder {
    fn parse(inside: &str) -> Option<Self> {
        let (path, spec) = match inside.split_once(':') {
            Some((path, spec)) => (path, Some(spec.to_owned())),
            None => (inside, None),
        };
        let mut parts = path.trim().split('.');
        let name = parts.next()?;
        if !is_word(name) || name.starts_with(char::is_numeric) {
            return None;
        }
        Some(Self {
            name: name.to_owned(),
            members: parts.map(member).collect::<Option<_>>()?,
            spec,
        })
    }

    /// An expression for the text that takes its place.
    fn render(&self, variable: &TokenStream, span: Span) -> TokenStream {
        let members = &self.members;
        let value = quote_spanned!(span=> &#variable #(.#members)*);
        let Some(spec) = &self.spec else {
            return quote_spanned!(span=> _elicit::shown(#value));
        };
        let format = LitStr::new(&format!("{{:{spec}}}"), span);
        quote_spanned!(span=> _elicit::format!(#format, #value))
    }
}

/// The field of this name or number. The name may be a keyword, as in `{file.type}`.
fn member(word: &str) -> Option<Member> {
    if !is_word(word) {
        return None;
    }
    let raw = |_| syn::parse_str(&format!("r#{word}"));
    syn::parse_str(word).or_else(raw).ok()
}
