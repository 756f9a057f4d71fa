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
    let stack = BASE_STACK.saturating_add(links.saturating_mul(STACK_PER_LINK));
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .name("elicit-syntax".to_owned())
            .stack_size(stack)
            // Tokens cannot be sent to another thread, so it makes its own.
            .spawn_scoped(scope, || work(tokens(text)?))
            .map_err(|error| BadCode::NoThread(error.to_string()))?;
        // prettyplease panics on syntax that it does not know.
        thread.join().unwrap_or(Err(BadCode::Unstable))
    })
}

/// Splits `text` into tokens, which takes no recursion.
fn tokens(text: &str) -> Result<TokenStream, BadCode> {
    text.parse().map_err(|_| BadCode::Unclosed)
}
