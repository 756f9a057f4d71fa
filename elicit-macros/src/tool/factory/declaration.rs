//! A trait, parsed no further than its signatures, so that default bodies stay the tokens that they were.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, ItemTrait, TraitItem};

use crate::tool::syntax::Function;

pub(super) struct Declaration {
    /// The trait without its members.
    pub(super) header: ItemTrait,
    /// Everything before the braces.
    opening: TokenStream,
    braces: Span,
    members: Vec<Member>,
}

enum Member {
    Method(Box<Function>),
    Other(TokenStream),
}

impl Declaration {
    pub(super) fn parse(item: TokenStream) -> syn::Result<Self> {
        let mut tokens: Vec<_> = item.into_iter().collect();
        let Some(TokenTree::Group(body)) = tokens.pop() else {
            return Err(syn::Error::new(Span::call_site(), "a trait ends in braces"));
        };
        let opening: TokenStream = tokens.into_iter().collect();
        Ok(Self {
            header: syn::parse2(quote!(#opening {}))?,
            opening,
            braces: body.span(),
            members: members.parse2(body.stream())?,
        })
    }

    pub(super) fn methods_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.members.iter_mut().filter_map(|member| match member {
            Member::Method(method) => Some(&mut **method),
            Member::Other(_) => None,
        })
    }
}

fn members(body: ParseStream) -> syn::Result<Vec<Member>> {
    let inner_attrs = body.call(Attribute::parse_inner)?;
    let mut members = vec![Member::Other(quote!(#(#inner_attrs)*))];
    while !body.is_empty() {
        members.push(match Function::parse_if_next(body) {
            Some(method) => Member::Method(method),
            None => Member::Other(body.parse::<TraitItem>()?.into_token_stream()),
        });
    }
    Ok(members)
}

impl ToTokens for Declaration {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let members = self.members.iter().map(|member| match member {
            Member::Method(method) => method.to_token_stream(),
            Member::Other(item) => item.clone(),
        });
        let mut body = Group::new(Delimiter::Brace, members.collect());
        body.set_span(self.braces);
        let opening = &self.opening;
        tokens.extend(quote!(#opening #body));
    }
}
