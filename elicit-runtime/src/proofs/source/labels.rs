//! Transcribes the reader of a choice for Verus. Creusot cannot reason about string literals.

use super::Word;
use super::contracts::Transcription;

/// The body has what the reader makes of each word, and the contract the option that it was declared on.
pub(super) fn lookup(words: &[Word]) -> Transcription {
    let each = |spell: fn(&Word) -> String| words.iter().map(spell).collect::<String>();
    let ensures = each(|Word { text, declared, .. }| {
        format!("        text@ == {text:?}@ ==> result == Some({declared}usize),\n")
    });
    let chain =
        each(|Word { text, read, .. }| format!("    if text == {text:?} {{ return {read:?}; }}\n"));
    let function = format!(
        "pub fn read(text: &str) -> (result: Option<usize>)
    ensures
{ensures}{{
    proof {{
{revealed}    }}
{chain}    None
}}
",
        revealed = each(reveal),
    );
    let examples =
        each(|Word { text, read, .. }| format!("assert_eq!(read({text:?}), {read:?});\n"));
    (function, examples)
}

/// A literal is opaque until it is revealed, and the solver compares only the terms that it sees.
fn reveal(Word { text, .. }: &Word) -> String {
    let letters: String = (text.chars().enumerate())
        .map(|(place, letter)| format!(" && {text:?}@[{place}] == {letter:?}"))
        .collect();
    let length = text.chars().count();
    format!(
        "        reveal_strlit({text:?});\n        assert({text:?}@.len() == {length}{letters});\n"
    )
}
