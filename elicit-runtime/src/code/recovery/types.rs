//! Names the types and the trait of a call, and says how its value can be printed.
//!
//! A factory knows its implementor only by `type_name`, which gives the module that declares each
//! type. That is often private, so every path in the name is looked up or rewritten.

use super::site::{Callee, Site, Spelling};
use crate::value::literal::paths::{Literal, TypeFacts, is_standard};
use crate::value::literal::{Code, NoLiteral};

/// The word of `forward` that passes each of the standard traits on to the original.
const FORWARDED: [(&str, &str); 5] = [
    ("std::str::FromStr", "from_str"),
    ("std::string::ToString", "display"),
    ("std::cmp::PartialEq", "eq"),
    ("std::cmp::PartialOrd", "ord"),
    ("std::cmp::Ord", "ord"),
];

/// The public modules of the standard library that lie within another.
const NESTED: [&str; 2] = ["atomic", "mpsc"];

impl TypeFacts {
    /// A type of which only the name and these two traits are known.
    pub fn new(name: &'static str, has_debug: bool, has_display: bool) -> Self {
        Self {
            name,
            path: None,
            has_debug,
            has_display,
            original: None,
            forwards: &[],
        }
    }

    /// Sets its public path.
    #[must_use]
    pub fn at(mut self, path: Literal) -> Self {
        self.path = Some(path);
        self
    }

    /// Makes it a mirror or a wrapper.
    #[must_use]
    pub fn standing_for(mut self, original: Self, forwards: &'static [&'static str]) -> Self {
        (self.original, self.forwards) = (Some(Box::new(original)), forwards);
        self
    }

    /// Adds what the type says of itself, which generic code cannot see.
    #[must_use]
    pub fn or_declared(self, declared: Option<Self>) -> Self {
        let Some(declared) = declared else {
            return self;
        };
        Self {
            path: self.path.or(declared.path),
            has_debug: self.has_debug || declared.has_debug,
            has_display: self.has_display || declared.has_display,
            ..declared
        }
    }
}

impl Site<'_> {
    /// `<Type as Trait>` for the `type_name` of a method, and how that takes its arguments.
    ///
    /// The implementor is the first of the site's types. It is left to the compiler if `is_inferred`.
    pub(super) fn trait_method(
        &self,
        method: &str,
        written: &str,
        is_inferred: bool,
    ) -> Result<(Code, Spelling), NoLiteral> {
        let parts = self.types.first().and_then(|implementor| {
            let rest = method.strip_prefix(&format!("<{} as ", implementor.name))?;
            Some((implementor, &rest[..closing(rest)?]))
        });
        let (implementor, served) = parts
            .ok_or_else(|| NoLiteral::new(method, "its trait cannot be told from this name"))?;
        let (declared, arguments) = served.split_at(head(served).len());
        let path = match is_standard(declared) && !is_standard(written) {
            true => Code::new(standard(declared)),
            false => self.origin.named(importable(declared)?, written).unit()?,
        };

        let is_on_itself = arguments.is_empty() || arguments == format!("<{}>", implementor.name);
        let is_forwarded = |(served, word): &(&str, &str)| {
            is_standard(declared)
                && *served == standard(declared)
                && implementor.forwards.contains(word)
        };
        let original = (implementor.original.as_ref())
            .filter(|_| is_on_itself && FORWARDED.iter().any(is_forwarded))
            .filter(|_| self.params.iter().all(|param| !param.passing.is_handle()))
            .filter(|original| head(original.name) == original.name)
            .and_then(|original| match &original.path {
                Some(path) => path.clone().ok(),
                None => is_builtin(original.name).then(|| Code::new(standard(original.name))),
            });
        let (ty, arguments, spelling) = match original {
            Some(original) => (original, Code::new(""), Spelling::Original),
            None if is_inferred => (Code::new("_"), self.spelled(arguments)?, Spelling::Declared),
            None => (
                self.spelled(implementor.name)?,
                self.spelled(arguments)?,
                Spelling::Declared,
            ),
        };
        let parts = [ty.between("<", " as "), path, arguments.between("", ">")];
        Ok((parts.into_iter().collect(), spelling))
    }

    /// States the type of a call's value where that settles a parameter of the method, as for `collect`.
    pub(super) fn typed(&self, call: Code) -> Code {
        let Callee::Trait(method, _, name, _) = self.callee else {
            return call;
        };
        let arguments = method.rsplit_once(&format!(">::{name}<"));
        let value = self.returns.type_name;
        let settles = arguments.is_some_and(|(_, arguments)| {
            pieces(value).any(|piece| is_path(piece) && pieces(arguments).any(|own| own == piece))
        });
        match self.spelled(value) {
            Ok(ty) if settles => {
                let function = ty.between("std::convert::identity::<", ">");
                Code::from_iter([function, call.between("(", ")")])
            }
            _ => call,
        }
    }

    /// The placeholder that prints the call's value, or that of the original's function.
    pub(super) fn format(&self, is_original: bool) -> Option<&'static str> {
        let facts = |path| {
            let facts = self.facts(path)?;
            Some(
                facts
                    .original
                    .as_deref()
                    .filter(|_| is_original)
                    .unwrap_or(facts),
            )
        };
        let name = self.returns.type_name;
        let bare = name.trim_start_matches('&').trim_start_matches("'_ ");
        let shows = |facts: &TypeFacts| facts.has_display && !is_builtin(facts.name);
        let is_known = self.types.iter().any(|facts| facts.name == bare);
        if is_known && facts(head(bare)).is_some_and(shows) {
            return Some("{}");
        }
        let each_has_debug = pieces(name).filter(|piece| is_path(piece)).all(|path| {
            facts(path).map_or(is_builtin(path) && path != "dyn", |facts| {
                facts.has_debug || is_builtin(facts.name)
            })
        });
        let has_debug = match self.callee {
            _ if is_original => each_has_debug,
            Callee::Trait(..) => self.returns.has_debug || each_has_debug,
            _ => self.returns.has_debug,
        };
        has_debug.then_some("{:?}")
    }

    fn facts(&self, path: &str) -> Option<&TypeFacts> {
        self.types.iter().find(|facts| head(facts.name) == path)
    }

    /// A `type_name`, with a public path in place of each that it has.
    fn spelled(&self, name: &str) -> Literal {
        let (mut parts, mut rest) = (Vec::new(), name);
        while let Some(mut piece) = pieces(rest).next() {
            let known = self
                .facts(piece)
                .and_then(|facts| Some((facts.name, facts.path.clone()?)));
            parts.push(match known {
                // This path has the type's arguments too.
                Some((name, Ok(path)))
                    if path.source().ends_with('>') && rest.starts_with(name) =>
                {
                    piece = name;
                    path
                }
                Some((_, path)) => path?,
                None if !is_path(piece) || is_builtin(piece) => Code::new(standard(piece)),
                None => self.origin.named(importable(piece)?, piece).unit()?,
            });
            rest = &rest[piece.len()..];
        }
        Ok(parts.into_iter().collect())
    }
}

/// A type's name without its arguments.
pub(super) fn head(name: &str) -> &str {
    name.split('<').next().unwrap_or_default()
}

fn in_path(letter: char) -> bool {
    letter.is_alphanumeric() || "_:{}".contains(letter)
}

fn is_path(piece: &str) -> bool {
    piece.starts_with(in_path)
}

/// Whether it is a primitive or a keyword, or in the standard library.
fn is_builtin(path: &str) -> bool {
    !path.contains("::") || is_standard(path)
}

/// The paths of a type's name, and the punctuation between them.
fn pieces(mut name: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = in_path(name.chars().next()?);
        let end = name.find(|letter| in_path(letter) != first);
        let (piece, rest) = name.split_at(end.unwrap_or(name.len()));
        name = rest;
        Some(piece)
    })
}

/// Where the first `>` is that closes nothing in this text.
fn closing(text: &str) -> Option<usize> {
    let mut open = 0;
    let mut brackets = text
        .match_indices(['<', '>'])
        .filter(|(at, _)| !text[..*at].ends_with('-'));
    let found = brackets.find(|(_, bracket)| {
        open += if *bracket == "<" { 1 } else { -1 };
        open < 0
    });
    found.map(|(at, _)| at)
}

/// `std::net::IpAddr` for `core::net::ip_addr::IpAddr`. Any other text stays as it is.
fn standard(path: &str) -> String {
    let segments: Vec<_> = path.split("::").collect();
    match segments[..] {
        [_, module, inner, .., name] if is_standard(path) && NESTED.contains(&inner) => {
            format!("std::{module}::{inner}::{name}")
        }
        [_, module, .., name] if is_standard(path) => format!("std::{module}::{name}"),
        _ => path.to_owned(),
    }
}

fn importable(declared: &str) -> Result<&str, NoLiteral> {
    let reason = "it is declared inside a function; move it to a module";
    (!declared.contains('{'))
        .then_some(declared)
        .ok_or_else(|| NoLiteral::new(declared, reason))
}
