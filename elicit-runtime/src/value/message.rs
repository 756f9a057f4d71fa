//! Puts values into a message so that they show whole, as Markdown and as plain text.

use std::fmt::Display;

use super::escape::{escaped, on_one_line};

/// Keeps a value whole, whether a host shows it as Markdown or as plain text.
///
/// The value is [`escaped`], and goes into a code span unless nothing in it means anything to
/// Markdown. The placeholders of `prompt` and `confirm` do this by themselves. Use it in
/// [`Policy::question`](crate::Policy::question) for any text that a caller chose, with no backticks
/// of your own around it.
///
/// ```
/// use elicit_runtime::quoted;
///
/// assert_eq!(quoted("my_app-1.2"), "my_app-1.2");
/// assert_eq!(quoted("src/__init__.py"), "`src/__init__.py`");
/// ```
pub fn quoted(value: impl Display) -> String {
    Message::new(&["", ""], &[value.to_string()]).text
}

/// An author's words, with their placeholders filled.
#[derive(Debug, Clone)]
pub struct Message {
    pub(crate) text: String,
    /// The same with no Markdown added. A question is recognized by this from round to round.
    pub(crate) plain: String,
}

enum Token<'a> {
    Words(&'a str),
    Backticks(usize),
    Value(String),
}

impl Message {
    /// `words` has the text before each value, and that after the last.
    pub fn new(words: &[&str], values: &[String]) -> Self {
        let (mut plain, mut tokens) = (String::new(), Vec::new());
        for (index, mut rest) in words.iter().copied().enumerate() {
            plain.push_str(rest);
            while let Some(first) = rest.chars().next() {
                let end = rest.find(|c| (c == '`') != (first == '`'));
                let (run, after) = rest.split_at(end.unwrap_or(rest.len()));
                tokens.push(match first {
                    '`' => Token::Backticks(run.len()),
                    _ => Token::Words(run),
                });
                rest = after;
            }
            if let Some(value) = values.get(index) {
                plain.push_str(&on_one_line(value));
                tokens.push(Token::Value(escaped(value)));
            }
        }
        let text = if values.is_empty() {
            plain.clone()
        } else {
            markdown(&tokens)
        };
        Self { text, plain }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self {
            plain: text.clone(),
            text,
        }
    }
}

/// Text that goes out as it is, and the code span after it.
#[derive(Default)]
struct Piece {
    text: String,
    code: String,
    /// The number of backticks that the author put around the code, or 0.
    fence: usize,
}

fn markdown(mut tokens: &[Token<'_>]) -> String {
    let (mut pieces, mut piece) = (Vec::new(), Piece::default());
    // Backticks of the author's that open no span, and so must not close one of ours.
    let mut stray = 0;
    while let Some((token, rest)) = tokens.split_first() {
        tokens = rest;
        let closes = |other: &Token<'_>| matches!((token, other), (Token::Backticks(a), Token::Backticks(b)) if a == b);
        match token {
            Token::Backticks(count) if let Some(end) = rest.iter().position(closes) => {
                piece.code.extend(rest[..end].iter().map(Token::text));
                (piece.fence, tokens) = (*count, &rest[end + 1..]);
            }
            // What touches a code span joins it, since two runs of backticks must not meet.
            Token::Backticks(_) | Token::Value(_) if !piece.code.is_empty() => {
                piece.code += &token.text()
            }
            Token::Value(value) => {
                // The word so far could make a tag, an entity, an escape or a link of the value.
                let mut words = piece.text.rsplit(char::is_whitespace);
                let word = words.next().unwrap_or_default();
                let swallows =
                    word.contains(['\\', '`']) || word.contains("://") || word.contains("www.");
                if value.is_empty()
                    || is_inert(value) && !word.contains(['<', '&']) && !word.ends_with('\\')
                {
                    piece.text += value;
                } else {
                    let start = piece.text.len() - if swallows { word.len() } else { 0 };
                    piece.code = piece.text.split_off(start) + value;
                }
            }
            Token::Backticks(count) => {
                stray = stray.max(*count);
                piece.text += &token.text();
            }
            Token::Words(words) => {
                if !piece.code.is_empty() {
                    pieces.push(std::mem::take(&mut piece));
                }
                piece.text += words;
            }
        }
    }
    pieces.push(piece);
    pieces.into_iter().map(|piece| piece.write(stray)).collect()
}

impl Token<'_> {
    fn text(&self) -> String {
        match self {
            Self::Words(words) => (*words).to_owned(),
            Self::Backticks(count) => "`".repeat(*count),
            Self::Value(value) => value.clone(),
        }
    }
}

impl Piece {
    fn write(self, stray: usize) -> String {
        let Self { text, code, fence } = self;
        if code.is_empty() {
            return text;
        }
        let runs = code.split(|c| c != '`');
        let longest = runs.map(str::len).fold(stray, usize::max);
        let fence = "`".repeat(fence.max(longest + 1));
        // Markdown takes one space off each end of a span that has one at both.
        let loses_spaces =
            code.starts_with(' ') && code.ends_with(' ') && !code.trim_matches(' ').is_empty();
        let needs_pad = loses_spaces || code.starts_with('`') || code.ends_with('`');
        let pad = if needs_pad { " " } else { "" };
        format!("{text}{fence}{pad}{code}{pad}{fence}")
    }
}

/// Whether `value` is words, with one harmless mark between each two, and no web address.
fn is_inert(value: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || !c.is_ascii() && !c.is_whitespace();
    let unsigned = value.strip_prefix(['-', '+', '/']).unwrap_or(value);
    let mut words = unsigned
        .split(", ")
        .flat_map(|part| part.split([' ', '-', '.', ',', '/', ':', '\'']));
    // An underscore is harmless only between letters or digits.
    let is_word = |word: &str| {
        let is_part = |part: &str| !part.is_empty() && part.chars().all(char::is_alphanumeric);
        !word.is_empty() && word.chars().all(is_letter) || word.split('_').all(is_part)
    };
    words.all(is_word) && !value.to_ascii_lowercase().contains("www.")
}
