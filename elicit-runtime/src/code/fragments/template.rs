//! Checks a format string against its arguments, as the compiler will.

use std::sync::LazyLock;

use regex_lite::Regex;
use syn::ext::IdentExt;
use syn::parse::Parser;

/// The grammar in the documentation of `std::fmt`. It captures the argument, width and precision.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let argument = r"(?:\d+|[A-Za-z_\x{80}-\x{10FFFF}][\w\x{80}-\x{10FFFF}]*)";
    let count = format!(r"{argument}\$|\d+");
    let spec = format!(r"(?:.?[<^>])?[+-]?#?0?({count})?(?:\.(\*|{count}))?(?:[xX]?\?|[oxXpbeE])?");
    Regex::new(&format!(r"(?s)^\{{({argument})?\s*(?::{spec})?\s*\}}")).expect("a valid pattern")
});

/// `names` has one entry per argument: its name, if it is written `name = value`.
pub(super) fn check(template: &str, names: &[Option<String>]) -> Result<(), String> {
    for (index, name) in names.iter().enumerate() {
        match name {
            Some(known) if names[..index].contains(name) => {
                return Err(format!("two arguments are named `{known}`"));
            }
            None if names[..index].last().is_some_and(Option::is_some) => {
                return Err("named arguments must come last".to_owned());
            }
            _ => {}
        }
    }
    let mut arguments = Arguments {
        names,
        used: vec![false; names.len()],
        next: 0,
    };
    let mut rest = template;
    while let Some(brace) = rest.find(['{', '}']) {
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            rest = &rest[2..];
            continue;
        }
        let found = PLACEHOLDER.captures(rest).ok_or_else(|| {
            let start: String = rest.chars().take(20).collect();
            format!("no placeholder starts at {start:?}; for a brace itself, write it twice")
        })?;
        let part = |index| found.get(index).map(|part| part.as_str());
        for count in [part(2), part(3)].into_iter().flatten() {
            match count.strip_suffix('$') {
                Some(argument) => arguments.take(Some(argument))?,
                None if count == "*" => arguments.take(None)?,
                None if count.parse::<u16>().is_ok() => {}
                None => return Err(format!("a width or precision is at most {}", u16::MAX)),
            }
        }
        arguments.take(part(1))?;
        rest = &rest[found[0].len()..];
    }
    match arguments.used.iter().position(|used| !used) {
        Some(unused) => Err(format!("no placeholder uses `args.{unused}`")),
        None => Ok(()),
    }
}

struct Arguments<'a> {
    names: &'a [Option<String>],
    used: Vec<bool>,
    next: usize,
}

impl Arguments<'_> {
    /// Uses an argument by its position or name, or else the next one.
    fn take(&mut self, argument: Option<&str>) -> Result<(), String> {
        let index = match argument {
            None => {
                self.next += 1;
                self.next - 1
            }
            Some(digits) if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                digits.parse().unwrap_or(usize::MAX)
            }
            Some(name) => match self
                .names
                .iter()
                .position(|known| known.as_deref() == Some(name))
            {
                Some(index) => index,
                // A variable, which an earlier step may declare.
                None if name != "_" && syn::Ident::parse_any.parse_str(name).is_ok() => {
                    return Ok(());
                }
                None => return Err(format!("`{name}` is not the name of a variable")),
            },
        };
        let given = self.names.len();
        *self.used.get_mut(index).ok_or_else(|| {
            format!("a placeholder needs `args.{index}`, but `args` has only {given}")
        })? = true;
        Ok(())
    }
}
