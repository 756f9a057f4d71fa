//! Takes apart the text that `std::any::type_name` gives.

use crate::value::literal::NoLiteral;
use crate::value::literal::paths::is_standard;

/// The public modules of the standard library that lie within another.
const NESTED: [&str; 2] = ["atomic", "mpsc"];

fn in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "_:{}".contains(letter)
}

pub(super) fn is_path(piece: &str) -> bool {
    piece.starts_with(in_path)
}

/// Whether it is a primitive or a keyword, or in the standard library.
pub(super) fn is_builtin(path: &str) -> bool {
    !path.contains("::") || is_standard(path)
}

/// The paths of a type's name, and the punctuation between them.
pub(super) fn pieces(mut name: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = in_path(name.chars().next()?);
        let end = name.find(|letter| in_path(letter) != first);
        let (piece, rest) = name.split_at(end.unwrap_or(name.len()));
        name = rest;
        Some(piece)
    })
}

/// Where the first `>` is that closes nothing in this text.
pub(super) fn closing(text: &str) -> Option<usize> {
    let mut open = 0;
    for (at, letter) in text.char_indices() {
        match letter {
            '<' => open += 1,
            // This is the arrow of a function's type.
            '>' if text[..at].ends_with('-') => {}
            '>' if open == 0 => return Some(at),
            '>' => open -= 1,
            _ => {}
        }
    }
    None
}

/// `std::net::IpAddr` for `core::net::ip_addr::IpAddr`. Any other text stays as it is.
pub(super) fn standard(path: &str) -> String {
    let segments: Vec<_> = path.split("::").collect();
    match segments[..] {
        [_, module, inner, .., name] if is_standard(path) && NESTED.contains(&inner) => {
            format!("std::{module}::{inner}::{name}")
        }
        [_, module, .., name] if is_standard(path) => format!("std::{module}::{name}"),
        _ => path.to_owned(),
    }
}

/// Refuses a path that leads through a `{{closure}}`, which no program can write.
pub(super) fn importable(declared: &str) -> Result<&str, NoLiteral> {
    if declared.contains('{') {
        let reason = "it is declared inside a function; move it to a module";
        return Err(NoLiteral::new(declared, reason));
    }
    Ok(declared)
}
