//! Messages with `{name}` placeholders.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{LitStr, Member};

/// A message, split into a format string and what fills it.
pub(super) struct Template {
    literal: LitStr,
    /// The text, with `{}` for each placeholder.
    format: String,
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
        let (mut format, mut placeholders, mut rest) = (String::new(), Vec::new(), text.as_str());
        while let Some(brace) = rest.find(['{', '}']) {
            let (before, from_brace) = rest.split_at(brace);
            format.push_str(before);
            if from_brace.starts_with("{{") || from_brace.starts_with("}}") {
                format.push_str(&from_brace[..2]);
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
            format.push_str("{}");
            rest = after;
        }
        format.push_str(rest);
        Ok(Self {
            literal: literal.clone(),
            format,
            placeholders,
        })
    }

    /// An expression for the message, with every value escaped. `value_of` finds a name's variable.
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
                        quote_spanned!(span=> _elicit::escaped(::core::format_args!(#spec, #value)))
                    }
                    None => quote_spanned!(span=> _elicit::escaped(#value)),
                }
            },
        );
        let format = &self.format;
        quote!(_elicit::format!(#format #(, #values)*))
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
