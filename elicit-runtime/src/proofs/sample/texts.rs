//! Texts worth trying: some that a rule may accept, and some that miss by a little.

use crate::proofs::any::Any;
use crate::value::shape::Format;

const EXAMPLES: [(Format, &str); 9] = [
    (Format::Email, "ada@example.com"),
    (Format::Uri, "https://example.com/"),
    (Format::Date, "2026-03-04"),
    (Format::DateTime, "2026-03-04T09:30:00Z"),
    (Format::Uuid, "67e55044-10b1-426f-9247-bb680e5fe0c8"),
    (Format::Hostname, "example.com"),
    (Format::Ipv4, "192.0.2.1"),
    (Format::Ipv6, "2001:db8::1"),
    (Format::Ip, "192.0.2.1"),
];

pub(crate) fn example_of(format: Format) -> &'static str {
    let known = EXAMPLES.iter().find(|(known, _)| *known == format);
    known.map_or("", |(_, example)| example)
}

/// Common spellings, and runs of a few kinds of character that are `length` long.
pub(crate) fn words(length: usize) -> Vec<String> {
    let runs = ["a", "A", "1", "é"].map(|letter| letter.repeat(length.max(1)));
    let common = [
        "alpha",
        "web-1",
        "snake_case",
        "Two Words",
        "/path",
        "1.2.3",
        "90s",
        "https://example.com",
    ];
    let others = [
        "09:30:00",
        "192.0.2.1:8080",
        "[2001:db8::1]:8080",
        "2026-03-04T09:30:00",
    ];
    let examples = EXAMPLES.map(|(_, example)| example);
    let written = common.into_iter().chain(others).chain(examples);
    runs.into_iter().chain(written.map(String::from)).collect()
}

/// The text itself, spellings that a lenient reader takes for it, and others that only look alike.
pub(crate) fn respellings(text: &str) -> Vec<String> {
    let widen = |letter| match letter {
        '!'..='~' => char::from_u32(u32::from(letter) + 0xfee0).unwrap_or(letter),
        _ => letter,
    };
    let (upper, wide) = (
        text.to_uppercase(),
        String::from_iter(text.chars().map(widen)),
    );
    let mut texts = vec![
        format!(" {upper}\u{3000}"),
        wide.to_lowercase(),
        upper,
        wide,
    ];
    texts.extend([
        text.to_lowercase(),
        text.repeat(2),
        text.replace([' ', '_', '-'], ""),
    ]);
    let middle = text.floor_char_boundary(text.len() / 2);
    let last = text
        .char_indices()
        .next_back()
        .map_or(0, |(place, _)| place);
    for place in [0, middle, last, text.len()] {
        let (head, tail) = text.split_at(place);
        texts.extend([head.to_owned(), tail.to_owned()]);
        texts.extend([' ', '\n', '\0', '_', 'x'].map(|extra| format!("{head}{extra}{tail}")));
    }
    texts
}

/// The text itself, or what a lenient comparison would take for it.
pub(crate) fn near_miss(any: &mut Any<'_>, text: &str) -> String {
    any.partial = true;
    let mut letters: Vec<_> = text.chars().collect();
    let place = any.index(letters.len() + 1);
    match any.index(8) {
        0 => {}
        1 => return text.to_uppercase(),
        2 => return text.to_lowercase(),
        3 => letters.truncate(place),
        4 => drop(letters.drain(..place)),
        5 => letters.insert(place, any.one_of(&[' ', '\n', '\0', '_', 'x', 'é'])),
        6 => letters.rotate_left(place),
        _ => drop(letters.splice(place..letters.len().min(place + 1), ['?'])),
    }
    letters.into_iter().collect()
}
