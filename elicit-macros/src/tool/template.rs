//! Messages with `{name}` placeholders.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{LitStr, Member};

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
    members: Vec<Member>,
    spec: Option<String>,
}

impl Template {
    pub(super) fn parse(literal: &LitStr) -> syn::Result<Self> {
        let refuse = |message: &str| syn::Error::new_spanned(literal, message);
        let text = literal.value();
        let (mut words, mut placeholders) = (Vec::new(), Vec::new());
        let (mut since_last, mut rest) = (String::new(), text.as_str());
        while let Some(brace) = rest.find(['{', '}']) {
            let (before, from_brace) = rest.split_at(brace);
            since_last.push_str(before);
            if from_brace.starts_with("{{") || from_brace.starts_with("}}") {
                since_last.push_str(&from_brace[..1]);
                rest = &from_brace[2..];
                continue;
            }
            let enclosed = from_brace
                .strip_prefix('{')
                .and_then(|inside| inside.split_once('}'));
            let (inside, after) = enclosed.ok_or_else(|| {
                refuse("a brace here has no partner; write `{{` or `}}` for the brace itself")
            })?;
            let unnamed = || {
                refuse(&format!(
                    "`{{{inside}}}` is not a placeholder; write a parameter or its field, as in `{{name}}` or `{{plan.cents}}`"
                ))
            };
            placeholders.push(Placeholder::parse(inside).ok_or_else(unnamed)?);
            words.push(std::mem::take(&mut since_last));
            rest = after;
        }
        words.push(since_last + rest);
        Ok(Self {
            literal: literal.clone(),
            words,
            placeholders,
        })
    }

    /// An expression for the `Message`. `value_of` finds a name's variable.
    pub(super) fn render(&self, value_of: impl Fn(&str) -> TokenStream) -> TokenStream {
        let span = Span::mixed_site().located_at(self.literal.span());
        let values = self.placeholders.iter().map(
            |Placeholder {
                 name,
                 members,
                 spec,
             }| {
                let value = value_of(name);
                let value = quote_spanned!(span=> &#value #(.#members)*);
                match spec
                    .as_ref()
                    .map(|spec| LitStr::new(&format!("{{:{spec}}}"), span))
                {
                    Some(spec) => {
                        quote_spanned!(span=> _elicit::format!(#spec, #value))
                    }
                    None => quote_spanned!(span=> _elicit::shown(#value)),
                }
            },
        );
        let words = &self.words;
        quote!(_elicit::Message::new(&[#(#words),*], &[#(#values),*]))
    }
}

impl Placeholder {
    fn parse(inside: &str) -> Option<Self> {
        let (path, spec) = inside
            .split_once(':')
            .map_or((inside, None), |(path, spec)| (path, Some(spec.to_owned())));
        let mut parts = path.trim().split('.');
        let name = parts
            .next()
            .filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'))?;
        let is_word = |part: &str| part.chars().all(|c| c.is_alphanumeric() || c == '_');
        let member = |part: &str| {
            is_word(part).then(|| {
                syn::parse_str(part)
                    .or_else(|_| syn::parse_str(&format!("r#{part}")))
                    .ok()
            })?
        };
        let members = parts.map(member).collect::<Option<_>>()?;
        is_word(name).then(|| Self {
            name: name.to_owned(),
            members,
            spec,
        })
    }
}
