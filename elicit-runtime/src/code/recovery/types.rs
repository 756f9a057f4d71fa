//! Names the types and the trait of a call, and says how its value can be printed.
//!
//! A factory knows its implementor only by `type_name`, which gives the module that declares each
//! type. That is often private, so every path in the name is looked up or rewritten.

use super::site::{Callee, Site, Spelling};
use super::type_names::{closing, importable, is_builtin, is_path, pieces, standard};
use crate::value::literal::paths::{ItemPath, Literal, TypeFacts, is_standard, without_arguments};
use crate::value::literal::{Code, NoLiteral};

/// The word of `forward` that passes each of the standard traits on to the original.
const FORWARDED: [(&str, &str); 5] = [
    ("std::str::FromStr", "from_str"),
    ("std::string::ToString", "display"),
    ("std::cmp::PartialEq", "eq"),
    ("std::cmp::PartialOrd", "ord"),
    ("std::cmp::Ord", "ord"),
];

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

    /// Sets its public path, if there is one.
    #[must_use]
    pub fn at_if_known(mut self, path: Option<ItemPath>) -> Self {
        self.path = path.map(ItemPath::unit);
        self
    }

    /// Makes it a mirror or a wrapper.
    #[must_use]
    pub fn standing_for(mut self, original: Self, forwards: &'static [&'static str]) -> Self {
        self.original = Some(Box::new(original));
        self.forwards = forwards;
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
        let Some((implementor, served)) = self.implementor_and_trait(method) else {
            let reason = "its trait cannot be told from this name";
            return Err(NoLiteral::new(method, reason));
        };
        let (declared, arguments) = served.split_at(without_arguments(served).len());
        let path = if is_standard(declared) && !is_standard(written) {
            Code::new(standard(declared))
        } else {
            self.origin.named(importable(declared)?, written).unit()?
        };
        let qualified = |ty: Code, arguments: Code| {
            Code::from_iter([ty.between("<", " as "), path, arguments.between("", ">")])
        };

        if self.is_forwarded(implementor, declared, arguments)
            && let Some(original) = original_path(implementor)
        {
            return Ok((qualified(original, Code::new("")), Spelling::Original));
        }
        let ty = if is_inferred {
            Code::new("_")
        } else {
            self.spelled(implementor.name)?
        };
        Ok((qualified(ty, self.spelled(arguments)?), Spelling::Declared))
    }

    /// Splits a method's `type_name`, which reads `<Implementor as Trait>::method`.
    fn implementor_and_trait<'m>(&self, method: &'m str) -> Option<(&TypeFacts, &'m str)> {
        let implementor = self.types.first()?;
        let rest = method.strip_prefix(&format!("<{} as ", implementor.name))?;
        Some((implementor, &rest[..closing(rest)?]))
    }

    /// Whether a wrapper only passes this trait on, so that the program can call the original's method.
    fn is_forwarded(&self, wrapper: &TypeFacts, declared: &str, arguments: &str) -> bool {
        let is_on_itself = arguments.is_empty() || arguments == format!("<{}>", wrapper.name);
        // The variable of a handle holds the wrapper.
        let has_handles = self.params.iter().any(|param| param.passing.is_handle());
        if !is_on_itself || has_handles || !is_standard(declared) {
            return false;
        }
        let served = standard(declared);
        let mut forwarded = FORWARDED.iter();
        forwarded.any(|(path, word)| *path == served && wrapper.forwards.contains(word))
    }

    /// States the type of a call's value where that settles a parameter of the method, as for `collect`.
    pub(super) fn typed(&self, call: Code) -> Code {
        let Callee::Trait(method, _, name, _) = self.callee else {
            return call;
        };
        let Some((_, arguments)) = method.rsplit_once(&format!(">::{name}<")) else {
            return call;
        };
        let value = self.returns.type_name;
        let is_argument = |piece| is_path(piece) && pieces(arguments).any(|own| own == piece);
        if pieces(value).any(is_argument)
            && let Ok(ty) = self.spelled(value)
        {
            let function = ty.between("std::convert::identity::<", ">");
            return Code::from_iter([function, call.between("(", ")")]);
        }
        call
    }

    /// The placeholder that prints the call's value, or that of the original's function.
    pub(super) fn format(&self, is_original: bool) -> Option<&'static str> {
        let name = self.returns.type_name;
        let bare = name.trim_start_matches('&').trim_start_matches("'_ ");
        if self.types.iter().any(|facts| facts.name == bare)
            && let Some(facts) = self.printed_facts(without_arguments(bare), is_original)
            && facts.has_display
            && !is_builtin(facts.name)
        {
            return Some("{}");
        }
        let path_has_debug = |path| match self.printed_facts(path, is_original) {
            Some(facts) => facts.has_debug || is_builtin(facts.name),
            None => is_builtin(path) && path != "dyn",
        };
        let mut paths = pieces(name).filter(|piece| is_path(piece));
        let each_has_debug = paths.all(path_has_debug);
        let has_debug = match self.callee {
            _ if is_original => each_has_debug,
            // A factory's code is generic, so it may not see that the whole type has `Debug`.
            Callee::Trait(..) => self.returns.has_debug || each_has_debug,
            _ => self.returns.has_debug,
        };
        if has_debug { Some("{:?}") } else { None }
    }

    /// The facts of the type that the program has in place of the one at `path`.
    fn printed_facts(&self, path: &str, is_original: bool) -> Option<&TypeFacts> {
        let facts = self.facts(path)?;
        match &facts.original {
            Some(original) if is_original => Some(original),
            _ => Some(facts),
        }
    }

    fn facts(&self, path: &str) -> Option<&TypeFacts> {
        let mut types = self.types.iter();
        types.find(|facts| without_arguments(facts.name) == path)
    }

    /// A `type_name`, with a public path in place of each path in it.
    fn spelled(&self, name: &str) -> Literal {
        let mut parts = Vec::new();
        let mut rest = name;
        while let Some(mut piece) = pieces(rest).next() {
            if let Some(facts) = self.facts(piece)
                && let Some(path) = facts.path.clone()
            {
                let path = path?;
                // A path that has the type's arguments stands for those too.
                if path.source().ends_with('>') && rest.starts_with(facts.name) {
                    piece = facts.name;
                }
                parts.push(path);
            } else if !is_path(piece) || is_builtin(piece) {
                parts.push(Code::new(standard(piece)));
            } else {
                parts.push(self.origin.named(importable(piece)?, piece).unit()?);
            }
            rest = &rest[piece.len()..];
        }
        Ok(Code::from_iter(parts))
    }
}

/// The path of what a wrapper holds, if that has no type arguments and a program can name it.
fn original_path(wrapper: &TypeFacts) -> Option<Code> {
    let original = wrapper.original.as_ref()?;
    if original.name.contains('<') {
        return None;
    }
    match &original.path {
        Some(path) => path.clone().ok(),
        None if is_builtin(original.name) => Some(Code::new(standard(original.name))),
        None => None,
    }
}
