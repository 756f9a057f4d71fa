//! Measures how deep syn will recurse on some tokens.
//!
//! syn recurses on more than brackets: `!!!a`, `a + a + a`, `|a| |a| a` and `A<A<A>>` are all deep
//! trees. No tree is deeper than the chain of tokens that leads to a leaf, so that is measured.

use std::mem::take;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::bad_code::BadCode;

/// The tokens that a chain may have for each level of the nesting limit.
const LINKS_PER_LEVEL: usize = 16;

/// What is inside a pair of brackets, waiting to be measured.
struct Inside {
    tokens: TokenStream,
    /// How deep the brackets are nested.
    depth: usize,
    /// The length of the chains around the brackets.
    outer_links: usize,
}

/// The length of the longest chain among `tokens`, unless they are nested past `limit`.
pub(crate) fn longest_chain(tokens: TokenStream, limit: usize) -> Result<usize, BadCode> {
    let most_links = limit.saturating_mul(LINKS_PER_LEVEL);
    let mut longest = 0;
    let mut pending = vec![Inside {
        tokens,
        depth: 0,
        outer_links: 0,
    }];
    while let Some(inside) = pending.pop() {
        let mut chain = Chain::default();
        let mut previous = None;
        for token in inside.tokens {
            if chain.ends_before(previous.as_ref(), &token) {
                pending.extend(take(&mut chain).finish(inside.outer_links));
            }
            let depth = inside.depth + chain.push(previous.as_ref(), &token);
            if depth > limit {
                return Err(BadCode::TooDeep { limit });
            }
            longest = longest.max(inside.outer_links + chain.links);
            if longest > most_links {
                let tokens = most_links;
                return Err(BadCode::LongChain { limit, tokens });
            }
            if let TokenTree::Group(group) = &token {
                chain.groups.push((group.stream(), depth));
            }
            previous = Some(token);
        }
        pending.extend(chain.finish(inside.outer_links));
    }
    Ok(longest)
}

/// The tokens since the last point, within one pair of brackets, where nothing was left open.
#[derive(Default)]
struct Chain {
    links: usize,
    /// Each `<` that may have opened generic arguments, in which a comma ends nothing.
    angles: usize,
    /// Whether a `|` may have opened a closure's parameters, in which a comma ends nothing either.
    piped: bool,
    /// The prefix operators in a row.
    prefixes: usize,
    /// What is inside each pair of brackets of this chain, and its depth.
    groups: Vec<(TokenStream, usize)>,
}

impl Chain {
    /// Adds a token, and says how deep it is nested within these brackets.
    fn push(&mut self, previous: Option<&TokenTree>, token: &TokenTree) -> usize {
        self.links += 1;
        let symbol = symbol(token);
        self.piped |= symbol == Some('|');
        self.prefixes = match symbol {
            Some('-' | '!' | '*' | '&') => self.prefixes + 1,
            _ => 0,
        };
        let is_arrow = joined(previous) == Some('-');
        match token {
            TokenTree::Group(_) => return 1,
            _ if symbol == Some('<') => self.angles += 1,
            // A `<` may be a comparison, so it counts as nesting only once a `>` closes it.
            _ if symbol == Some('>') && self.angles > 0 && !is_arrow => {
                self.angles -= 1;
                return self.angles + 1;
            }
            _ => {}
        }
        self.prefixes
    }

    /// Whether `token` starts a new statement, list item or match arm.
    fn ends_before(&self, previous: Option<&TokenTree>, token: &TokenTree) -> bool {
        let after_block = matches!(previous, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace);
        if let TokenTree::Ident(word) = token {
            let continues = word == "as" || word == "else" || word == "in";
            return after_block && !continues;
        }
        match symbol(token) {
            Some(';') => true,
            Some(',') => self.angles == 0 && !self.piped,
            // The `=>` of a match arm.
            Some('>') => joined(previous) == Some('='),
            Some('#') => after_block,
            _ => false,
        }
    }

    /// Gives what is inside the chain's brackets. The whole chain counts as being around each,
    /// since `(a) + b + c` buries its first operand under all the later ones.
    fn finish(self, outer_links: usize) -> impl Iterator<Item = Inside> {
        let outer_links = outer_links + self.links;
        self.groups.into_iter().map(move |(tokens, depth)| Inside {
            tokens,
            depth,
            outer_links,
        })
    }
}

/// The character of a punctuation token.
pub(crate) fn symbol(token: &TokenTree) -> Option<char> {
    match token {
        TokenTree::Punct(punct) => Some(punct.as_char()),
        _ => None,
    }
}

/// The symbol that the next one is written against.
pub(crate) fn joined(token: Option<&TokenTree>) -> Option<char> {
    match token? {
        TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint => Some(punct.as_char()),
        _ => None,
    }
}
