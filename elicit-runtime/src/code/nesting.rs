//! Bounds how deep syn will recurse on some tokens, and gives it a stack of that size.
//!
//! syn recurses on more than brackets: `!!!a`, `a + a + a`, `|a| |a| a` and `A<A<A>>` are all deep
//! trees. No tree is deeper than the chain of tokens that leads to a leaf, so that is measured.

use std::thread;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use crate::limits::{DEPTH, Limits};

/// The tokens that a chain may have for each level of the nesting limit.
const LINKS_PER_LEVEL: usize = 16;
/// Unoptimized, syn and prettyplease were seen to need between 16 and 32 KiB for a token.
const STACK_PER_LINK: usize = 128 << 10;

/// How deep a fragment may nest.
pub(crate) fn limit() -> usize {
    DEPTH.try_get().unwrap_or(Limits::default().depth)
}

/// A literal spends a few brackets on each level of its value, and fragments are put inside others.
pub(crate) fn assembled_limit() -> usize {
    limit().max(Limits::default().depth).saturating_mul(4)
}

/// Splits `text` into tokens, which takes no recursion.
pub(crate) fn tokens(text: &str) -> Result<TokenStream, String> {
    text.parse()
        .map_err(|_| "expected Rust code with its quotes and brackets closed".to_owned())
}

/// The length of the longest chain of tokens in `text`, unless it is nested past `limit`.
pub(crate) fn longest_chain(text: &str, limit: usize) -> Result<usize, String> {
    let most = limit.saturating_mul(LINKS_PER_LEVEL);
    let mut longest = 0;
    let mut pending = vec![(tokens(text)?, 0, 0)];
    while let Some((stream, depth, outer)) = pending.pop() {
        let mut chain = Chain::default();
        let mut previous = None;
        for token in stream {
            let nested = depth + chain.extend(previous.as_ref(), &token);
            longest = longest.max(outer + chain.links);
            if nested > limit {
                return Err(format!("expected Rust code nested at most {limit} deep"));
            } else if longest > most {
                return Err(format!(
                    "expected Rust code nested at most {limit} deep, in chains of at most {most} \
                     tokens; split it with `let`"
                ));
            }
            if let TokenTree::Group(group) = &token {
                chain.groups.push((group.stream(), nested));
            }
            // A left-leaning tree buries its first operand under all the later ones.
            if let Some(ended) = chain.ended.take() {
                pending.extend(ended.into_iter().map(|(s, d, links)| (s, d, outer + links)));
            }
            previous = Some(token);
        }
        let links = outer + chain.links;
        pending.extend(chain.groups.into_iter().map(|(s, d)| (s, d, links)));
    }
    Ok(longest)
}

/// Runs `work` with the stack that a chain of `links` needs. Syntax trees must be dropped inside.
pub(crate) fn with_stack<T: Send>(
    links: usize,
    work: impl FnOnce() -> Result<T, String> + Send,
) -> Result<T, String> {
    thread::scope(|scope| {
        thread::Builder::new()
            .name("elicit-syntax".to_owned())
            .stack_size((links + 16).saturating_mul(STACK_PER_LINK))
            .spawn_scoped(scope, work)
            .map_err(|error| format!("no thread could be started to parse the code: {error}"))?
            .join()
            // prettyplease panics on syntax that it does not know.
            .unwrap_or_else(|_| Err("expected stable Rust syntax".to_owned()))
    })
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
    /// The brackets of this chain, with their depths.
    groups: Vec<(TokenStream, usize)>,
    /// The brackets of the chain that has just ended, with their depths and its length.
    ended: Option<Vec<(TokenStream, usize, usize)>>,
}

impl Chain {
    /// Adds a token, and says how deep it is nested within these brackets.
    fn extend(&mut self, previous: Option<&TokenTree>, token: &TokenTree) -> usize {
        if self.ends(previous, token) {
            let ended = self.groups.drain(..).map(|(s, d)| (s, d, self.links));
            *self = Self {
                ended: Some(ended.collect()),
                ..Self::default()
            };
        }
        self.links += 1;
        let symbol = symbol(token);
        self.piped |= symbol == Some('|');
        self.prefixes = match symbol {
            Some('-' | '!' | '*' | '&') => self.prefixes + 1,
            _ => 0,
        };
        match (symbol, token) {
            (Some('<'), _) => self.angles += 1,
            (Some('>'), _) if self.angles > 0 && joined(previous) != Some('-') => {
                self.angles -= 1;
                return self.angles + 1;
            }
            (_, TokenTree::Group(_)) => return 1,
            _ => {}
        }
        self.prefixes
    }

    fn ends(&self, previous: Option<&TokenTree>, token: &TokenTree) -> bool {
        let after_block = matches!(previous, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace);
        match (symbol(token), token) {
            (Some(';'), _) => true,
            (Some(','), _) => self.angles == 0 && !self.piped,
            // The `=>` of a match arm.
            (Some('>'), _) => joined(previous) == Some('='),
            (Some('#'), _) => after_block,
            (_, TokenTree::Ident(word)) => {
                after_block && !["as", "else", "in"].iter().any(|link| word == link)
            }
            _ => false,
        }
    }
}

fn symbol(token: &TokenTree) -> Option<char> {
    match token {
        TokenTree::Punct(punct) => Some(punct.as_char()),
        _ => None,
    }
}

/// The symbol that the next one is written against.
fn joined(token: Option<&TokenTree>) -> Option<char> {
    match token? {
        TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint => Some(punct.as_char()),
        _ => None,
    }
}
