//! Checks a format string against its arguments, as the compiler will.

use std::fmt;
use std::sync::LazyLock;

use regex_lite::Regex;
use syn::ext::IdentExt;
use syn::parse::Parser;

/// The grammar in the documentation of `std::fmt`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let argument = r"(?:\d+|[A-Za-z_\x{80}-\x{10FFFF}][\w\x{80}-\x{10FFFF}]*)";
    let count = format!(r"{argument}\$|\d+");
    let spec = format!(
        r"(?:.?[<^>])?[+-]?#?0?(?<width>{count})?(?:\.(?<precision>\*|{count}))?(?:[xX]?\?|[oxXpbeE])?"
    );
    Regex::new(&format!(
        r"(?s)^\{{(?<argument>{argument})?\s*(?::{spec})?\s*\}}"
    ))
    .expect("a valid pattern")
});

/// `names` has one entry per argument: its name, if it is written `name = value`.
pub(super) fn check(template: &str, names: &[Option<String>]) -> Result<(), BadTemplate> {
    let mut arguments = Arguments::new(names)?;
    let mut rest = template;
    while let Some(brace) = rest.find(['{', '}']) {
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            rest = &rest[2..];
            continue;
        }
        let Some(found) = PLACEHOLDER.captures(rest) else {
            return Err(BadTemplate::Malformed(rest.chars().take(20).collect()));
        };
        // In `{:.*}`, the precision takes its argument before the value does.
        for count in [found.name("width"), found.name("precision")]
            .into_iter()
            .flatten()
        {
            arguments.use_count(count.as_str())?;
        }
        match found.name("argument") {
            Some(argument) => arguments.use_named(argument.as_str())?,
            None => arguments.use_next()?,
        }
        rest = &rest[found[0].len()..];
    }
    match arguments.used.iter().position(|used| !used) {
        Some(index) => Err(BadTemplate::Unused(index)),
        None => Ok(()),
    }
}

/// The arguments, and which of them the placeholders so far have used.
struct Arguments<'a> {
    names: &'a [Option<String>],
    used: Vec<bool>,
    /// The argument that the next `{}` uses.
    next: usize,
}

impl<'a> Arguments<'a> {
    fn new(names: &'a [Option<String>]) -> Result<Self, BadTemplate> {
        for (index, name) in names.iter().enumerate() {
            let earlier = &names[..index];
            match name {
                Some(text) if earlier.contains(name) => {
                    return Err(BadTemplate::NamedTwice(text.clone()));
                }
                None if earlier.last().is_some_and(Option::is_some) => {
                    return Err(BadTemplate::NamedTooEarly);
                }
                _ => {}
            }
        }
        Ok(Self {
            names,
            used: vec![false; names.len()],
            next: 0,
        })
    }

    /// A width or a precision is `argument$`, `*` or a number.
    fn use_count(&mut self, count: &str) -> Result<(), BadTemplate> {
        if let Some(argument) = count.strip_suffix('$') {
            self.use_named(argument)
        } else if count == "*" {
            self.use_next()
        } else if count.parse::<u16>().is_ok() {
            Ok(())
        } else {
            Err(BadTemplate::CountTooLarge)
        }
    }

    fn use_next(&mut self) -> Result<(), BadTemplate> {
        let index = self.next;
        self.next += 1;
        self.use_at(index)
    }

    /// Uses an argument by its position or its name.
    fn use_named(&mut self, name: &str) -> Result<(), BadTemplate> {
        if name.starts_with(|c: char| c.is_ascii_digit()) {
            return self.use_at(name.parse().unwrap_or(usize::MAX));
        }
        let is_it = |known: &Option<String>| known.as_deref() == Some(name);
        if let Some(index) = self.names.iter().position(is_it) {
            return self.use_at(index);
        }
        // Any other name is a variable, which an earlier step may declare.
        if name == "_" || syn::Ident::parse_any.parse_str(name).is_err() {
            return Err(BadTemplate::NoVariable(name.to_owned()));
        }
        Ok(())
    }

    fn use_at(&mut self, index: usize) -> Result<(), BadTemplate> {
        let given = self.used.len();
        if index >= given {
            return Err(BadTemplate::Missing { index, given });
        }
        self.used[index] = true;
        Ok(())
    }
}

/// Why the compiler would refuse a format string with these arguments.
pub(super) enum BadTemplate {
    NamedTwice(String),
    NamedTooEarly,
    /// No placeholder starts with this text.
    Malformed(String),
    CountTooLarge,
    NoVariable(String),
    Missing {
        index: usize,
        given: usize,
    },
    Unused(usize),
}

impl fmt::Display for BadTemplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NamedTwice(name) => write!(f, "two arguments are named `{name}`"),
            Self::NamedTooEarly => f.write_str("named arguments must come last"),
            Self::Malformed(start) => write!(
                f,
                "no placeholder starts at {start:?}; for a brace itself, write it twice"
            ),
            Self::CountTooLarge => write!(f, "a width or precision is at most {}", u16::MAX),
            Self::NoVariable(name) => write!(f, "`{name}` is not the name of a variable"),
            Self::Missing { index, given } => write!(
                f,
                "a placeholder needs `args.{index}`, but `args` has only {given}"
            ),
            Self::Unused(index) => write!(f, "no placeholder uses `args.{index}`"),
        }
    }
}
