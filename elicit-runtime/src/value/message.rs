//! Puts values into a message so that they show whole, as Markdown and as plain text.

use std::fmt::Display;

use super::escape::escaped;

/// Keeps a value whole, whether a host shows it as Markdown or as plain text.
///
/// The value is [`escaped`], and goes into a code span unless nothing in it means anything to
/// Markdown. The placeholders of `prompt` and `confirm` do this by themselves. Use it in
/// [`Policy::question`](crate::Policy::question) for any text that a caller chose, with no backticks
/// of your own around it. A question that holds such a text unquoted is shown as plain text on one line.
///
/// ```
/// use elicit_runtime::quoted;
///
/// assert_eq!(quoted("my_app-1.2"), "my_app-1.2");
/// assert_eq!(quoted("src/__init__.py"), "`src/__init__.py`");
/// ```
pub fn quoted(value: impl Display) -> String {
    FilledText::new(&["", ""], &[value.to_string()]).text
}

/// An author's words, with their placeholders filled.
#[derive(Debug, Clone)]
pub struct FilledText {
    pub(crate) text: String,
    /// What fills the placeholders.
    pub(crate) values: Vec<String>,
}

/// A part of the author's words, or a value that fills a placeholder.
enum Token<'a> {
    Words(&'a str),
    Backticks(usize),
    Value(String),
}

impl FilledText {
    /// `words` has the text before each value, and that after the last.
    pub fn new(words: &[&str], values: &[String]) -> Self {
        let mut tokens = Vec::new();
        for (index, words) in words.iter().enumerate() {
            tokenize(words, &mut tokens);
            if let Some(value) = values.get(index) {
                tokens.push(Token::Value(escaped(value)));
            }
        }
        let text = if values.is_empty() {
            words.concat()
        } else {
            markdown(&tokens)
        };
        let values = values.to_vec();
        Self { text, values }
    }
}

impl From<String> for FilledText {
    fn from(text: String) -> Self {
        Self {
            text,
            values: Vec::new(),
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

/// Splits an author's words into runs of backticks and runs of anything else.
fn tokenize<'a>(mut words: &'a str, tokens: &mut Vec<Token<'a>>) {
    while !words.is_empty() {
        let is_backticks = words.starts_with('`');
        let end = words.find(|c| (c == '`') != is_backticks);
        let (run, rest) = words.split_at(end.unwrap_or(words.len()));
        if is_backticks {
            tokens.push(Token::Backticks(run.len()));
        } else {
            tokens.push(Token::Words(run));
        }
        words = rest;
    }
}

fn markdown(mut tokens: &[Token<'_>]) -> String {
    let has_dollar = tokens
        .iter()
        .any(|token| matches!(token, Token::Value(value) if value.contains('$')));
    let mut pieces = Vec::new();
    let mut piece = Piece::default();
    // The longest run of the author's backticks that opens no span, and so must not close one of ours.
    let mut stray = 0;
    while let Some((token, rest)) = tokens.split_first() {
        tokens = rest;
        match token {
            // The author has put a code span around some words and values.
            Token::Backticks(count) if let Some(end) = closing_run(rest, *count) => {
                piece.code.extend(rest[..end].iter().map(Token::text));
                piece.fence = *count;
                tokens = &rest[end + 1..];
            }
            // What touches a code span joins it, since two runs of backticks must not meet.
            Token::Backticks(_) | Token::Value(_) if !piece.code.is_empty() => {
                piece.code += &token.text()
            }
            Token::Value(value) => piece.add_value(value),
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
    // Where a host draws formulas, a dollar sign of the author's would pair with one in a value.
    if has_dollar {
        for piece in &mut pieces {
            piece.text = piece.text.replace("\\$", "$").replace('$', "\\$");
        }
    }
    pieces.into_iter().map(|piece| piece.write(stray)).collect()
}

/// The position of the next run of this many backticks.
fn closing_run(tokens: &[Token<'_>], count: usize) -> Option<usize> {
    tokens
        .iter()
        .position(|token| matches!(token, Token::Backticks(run) if *run == count))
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
    /// Adds a value as plain text if that is safe, and else as the piece's code.
    fn add_value(&mut self, value: &str) {
        // The word so far could make a tag, an entity or an escape of the value.
        let mut words = self.text.rsplit(char::is_whitespace);
        let word = words.next().unwrap_or_default();
        let is_word_harmless = !word.contains(['<', '&']) && !word.ends_with('\\');
        if value.is_empty() || (is_inert(value) && is_word_harmless) {
            self.text += value;
            return;
        }
        // A backslash, a backtick or an address would swallow the opening of the span, so such a
        // word goes inside it.
        if word.contains(['\\', '`']) || word.contains("://") || word.contains("www.") {
            let start = self.text.len() - word.len();
            self.code = self.text.split_off(start);
        }
        self.code += value;
    }

    /// The fence is longer than any run of backticks in the code, and than a `stray` one outside it.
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
pub(crate) fn is_inert(value: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || (!c.is_ascii() && !c.is_whitespace());
    let unsigned = value.strip_prefix(['-', '+', '/']).unwrap_or(value);
    let mut words = unsigned
        .split(", ")
        .flat_map(|part| part.split([' ', '-', '.', ',', '/', ':', '\'']));
    // An underscore is harmless only between letters or digits.
    let is_word = |word: &str| {
        let is_part = |part: &str| !part.is_empty() && part.chars().all(char::is_alphanumeric);
        (!word.is_empty() && word.chars().all(is_letter)) || word.split('_').all(is_part)
    };
    words.all(is_word) && !value.to_ascii_lowercase().contains("www.")
}
