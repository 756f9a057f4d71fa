//! Runs syn and prettyplease on a thread whose stack is as deep as the code needs.

use std::sync::Mutex;
use std::thread;

use proc_macro2::TokenStream;

use super::bad_code::BadCode;
use super::nesting;
use crate::lock::locked;

/// Unoptimized, syn and prettyplease need up to 32 KiB for each token of a chain.
const STACK_PER_LINK: usize = 64 << 10;
/// What the thread needs for the shortest code.
const BASE_STACK: usize = 2 << 20;

/// A syntax tree and its stack can take tens of MiB, so concurrent calls take turns.
static TURN: Mutex<()> = Mutex::new(());

/// Gives the tokens of `text` to `work`, unless they are nested past `depth`.
///
/// Dropping a syntax tree recurses too, so `work` must not return one.
pub(crate) fn with_tokens<T: Send>(
    text: &str,
    depth: usize,
    work: impl FnOnce(TokenStream) -> Result<T, BadCode> + Send,
) -> Result<T, BadCode> {
    let _turn = locked(&TURN);
    let links = nesting::longest_chain(tokens(text)?, depth)?;
    on_stack_for(links, || work(tokens(text)?))?
}

/// Gives each text and its tokens to `work`, on one thread. An error comes with its text's index.
pub(crate) fn each_with_tokens<T: Send>(
    texts: &[&str],
    depth: usize,
    work: impl Fn(&str, TokenStream) -> Result<T, BadCode> + Sync,
) -> Result<Vec<T>, (usize, BadCode)> {
    let _turn = locked(&TURN);
    let mut chains = Vec::new();
    for text in texts {
        chains.push(tokens(text).and_then(|tokens| nesting::longest_chain(tokens, depth)));
    }
    let Some(links) = chains
        .iter()
        .map(|chain| *chain.as_ref().unwrap_or(&0))
        .max()
    else {
        return Ok(Vec::new());
    };
    let mut done = Vec::new();
    let ran = on_stack_for(links, || {
        for (text, chain) in texts.iter().zip(chains) {
            chain?;
            done.push(work(text, tokens(text)?)?);
        }
        Ok(())
    });
    match ran.flatten() {
        Ok(()) => Ok(done),
        Err(error) => Err((done.len(), error)),
    }
}

/// Tokens cannot be sent to another thread, so `work` must make its own.
fn on_stack_for<T: Send>(links: usize, work: impl FnOnce() -> T + Send) -> Result<T, BadCode> {
    let stack = BASE_STACK.saturating_add(links.saturating_mul(STACK_PER_LINK));
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .name("elicit-syntax".to_owned())
            .stack_size(stack)
            .spawn_scoped(scope, work)
            .map_err(|error| BadCode::NoThread(error.to_string()))?;
        // prettyplease panics on syntax that it does not know.
        thread.join().map_err(|_| BadCode::Unstable)
    })
}

/// Splits `text` into tokens, which takes no recursion.
fn tokens(text: &str) -> Result<TokenStream, BadCode> {
    text.parse().map_err(|_| BadCode::Unclosed)
}
