//! Splits a text at its `{placeholders}`, as `format!` does. Each caller says what may be inside one.

/// One part of a text with placeholders.
#[derive(Debug, PartialEq)]
pub(crate) enum Piece<'a> {
    /// Text that stands for itself. A doubled brace is given once.
    Text(&'a str),
    /// What is between a pair of braces.
    Placeholder(&'a str),
    /// A brace that is not doubled and has no partner.
    LoneBrace,
}

pub(crate) fn split(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(position) = rest.find(['{', '}']) {
        pieces.push(Piece::Text(&rest[..position]));
        let (brace, after) = rest[position..].split_at(1);
        if let Some(after_pair) = after.strip_prefix(brace) {
            pieces.push(Piece::Text(brace));
            rest = after_pair;
        } else if brace == "{"
            && let Some((inside, after_partner)) = after.split_once('}')
        {
            pieces.push(Piece::Placeholder(inside));
            rest = after_partner;
        } else {
            pieces.push(Piece::LoneBrace);
            rest = after;
        }
    }
    pieces.push(Piece::Text(rest));
    pieces
}

/// The name that each placeholder starts with, such as `plan` in `{plan.cents:>8}`.
pub(crate) fn names(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for piece in split(text) {
        if let Piece::Placeholder(inside) = piece {
            let letters = inside.trim_start().chars();
            names.push(letters.take_while(|&c| is_word_character(c)).collect());
        }
    }
    names
}

/// Whether `text` could be the name of a parameter or a field, or the number of a field.
pub(crate) fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_word_character)
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::Piece::{LoneBrace, Placeholder, Text};

    #[test]
    fn doubled_braces_are_text_and_single_ones_enclose_a_placeholder() {
        for (text, expected) in [
            ("a {b.c:?}", vec![Text("a "), Placeholder("b.c:?")]),
            ("{{{a}}}", vec![Text("{"), Placeholder("a"), Text("}")]),
            ("{{a}}", vec![Text("{"), Text("a"), Text("}")]),
            ("}{a}{", vec![LoneBrace, Placeholder("a"), LoneBrace]),
        ] {
            let mut pieces = super::split(text);
            pieces.retain(|piece| *piece != Text(""));
            assert_eq!(pieces, expected, "{text}");
        }
    }
}
