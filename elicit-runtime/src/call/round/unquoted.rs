//! Keeps the caller's text from becoming markup in a question that an author has put together.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Halt, Round};
use crate::value::escape::escaped;
use crate::value::json::for_each_text;
use crate::value::message::{is_inert, quoted};

/// How many bytes are searched for the call's texts. Past that, they are taken to be there.
const MOST_SEARCHED: usize = 64 << 20;

/// What opens a table's cell, a link's target, a tag or a formula, and what in a value would end it
/// even from inside a code span.
const BREAKS_OUT: [(&str, char); 4] = [("|", '|'), ("](", ')'), ("<", '>'), ("$", '$')];

impl Round {
    /// A question of the author's own making, as it may be shown.
    pub(super) fn authors_question(&self, question: String) -> Result<String, Halt> {
        self.check_showable([&question])?;
        Ok(self.with_texts_kept(question))
    }

    /// The question as it is, or as plain text on one line if it holds a text of the call that
    /// [`quoted`] would change.
    fn with_texts_kept(&self, question: String) -> String {
        let mut texts = BTreeSet::new();
        let mut add = |text: &str| texts.extend(spellings(text, question.len()));
        let state = self.state();
        for value in self.arguments.values().chain(state.answered.values()) {
            for_each_text(value, &mut add);
        }
        if texts.is_empty() {
            return question;
        }
        if texts.len().saturating_mul(question.len()) <= MOST_SEARCHED {
            let code = CodeSpans::in_question(&question);
            if texts.iter().all(|text| code.protects(text)) {
                return question;
            }
        }
        quoted(question)
    }
}

/// The usual ways to write `text` into a question of this length, where they are not inert.
fn spellings(text: &str, length: usize) -> Vec<String> {
    let is_harmless = is_inert(text) && escaped(text) == text;
    if is_harmless || text.trim().len() > length {
        return Vec::new();
    }
    let mut spellings = vec![
        text.to_owned(),
        text.trim().to_owned(),
        text.to_lowercase(),
        text.to_uppercase(),
        escaped(text),
        text.escape_debug().to_string(),
    ];
    // Spaces alone are in every question, and make no markup.
    spellings.retain(|text| !text.trim_matches(' ').is_empty() && quoted(text) != *text);
    spellings
}

/// The code spans of a question.
struct CodeSpans<'a> {
    question: &'a str,
    /// What each span holds, in order.
    spans: Vec<Range<usize>>,
    /// The characters that would break out of something which is opened outside the spans.
    breaking: Vec<char>,
}

impl<'a> CodeSpans<'a> {
    /// Pairs runs of backticks of one length, within each line.
    fn in_question(question: &'a str) -> Self {
        let mut spans = Vec::new();
        let mut outside = String::new();
        let mut opening: Option<Range<usize>> = None;
        let mut position = 0;
        let bytes = question.as_bytes();
        for run in bytes.chunk_by(|a, b| (*a == b'`') == (*b == b'`')) {
            let range = position..position + run.len();
            position = range.end;
            let is_backticks = run[0] == b'`';
            let is_escaped = question[..range.start].ends_with('\\');
            match &opening {
                None if is_backticks && !is_escaped => opening = Some(range),
                None => outside.push_str(&question[range]),
                Some(open) if is_backticks && open.len() == run.len() => {
                    spans.push(open.end..range.start);
                    opening = None;
                }
                // Backticks that stay open at the end of a line may pair with any later ones.
                Some(_) if run.contains(&b'\n') => break,
                Some(_) => {}
            }
        }
        let opened = BREAKS_OUT
            .iter()
            .filter(|(start, _)| outside.contains(start));
        Self {
            question,
            spans,
            breaking: opened.map(|&(_, end)| end).collect(),
        }
    }

    /// Whether `text` is in the question only inside code spans that it cannot break out of.
    fn protects(&self, text: &str) -> bool {
        let can_break_out = text.contains(&*self.breaking) || escaped(text) != text;
        self.question.match_indices(text).all(|(start, _)| {
            let before = self.spans.partition_point(|span| span.start <= start);
            let span = self.spans[..before].last();
            !can_break_out && span.is_some_and(|span| start + text.len() <= span.end)
        })
    }
}
