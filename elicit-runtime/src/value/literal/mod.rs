//! Writes a value as the Rust expression that builds it.

mod containers;
mod dependency;
#[doc(hidden)]
pub(crate) mod parts;
pub(crate) mod paths;
mod scalars;
pub(crate) mod splice;

use std::fmt;
use std::ops::Range;

pub use dependency::{Dependency, Source};
pub(crate) use scalars::parsed;

/// A type whose values can be written as Rust source.
///
/// ```
/// use elicit_runtime::ToCodeLiteral;
///
/// let code = vec![Some(1u8), None].to_code_literal()?;
/// assert_eq!(code.source(), "vec![Some(1u8), None]");
/// # Ok::<(), elicit_runtime::literal::NoLiteral>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "a value of `{Self}` cannot be written as Rust code",
    note = "put `#[elicit]` on the type, or implement `ToCodeLiteral` for it"
)]
pub trait ToCodeLiteral {
    /// The expression, for a place whose type is known, such as a field or an argument.
    ///
    /// A mirror gives its original's expression, and a type with `emit` gives the one that it stands
    /// for. [`Code::of`] gives one of the value's own type.
    fn to_code_literal(&self) -> Result<Code, NoLiteral>;

    /// The expression for a mirror or a type with `emit` itself, and `None` for any other type.
    #[doc(hidden)]
    fn mirror_literal(&self) -> Option<Result<Code, NoLiteral>> {
        None
    }

    /// The expression for the other crate's own functions: a wrapper gives what it holds, in a container too.
    #[doc(hidden)]
    fn original_literal(&self) -> Result<Code, NoLiteral> {
        self.to_code_literal()
    }

    /// The `type_name` of what a wrapper holds.
    #[doc(hidden)]
    fn wrapped_type(&self) -> Option<&'static str> {
        None
    }

    /// What a recovered program needs to name the type.
    #[doc(hidden)]
    fn type_facts() -> Option<paths::TypeFacts>
    where
        Self: Sized,
    {
        None
    }
}

/// Rust source, and the crates that it needs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Code {
    source: String,
    dependencies: Vec<Dependency>,
    scalar: Option<Scalar>,
}

/// The place of the one scalar that an expression wraps, where a secret is swapped for its variable.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Scalar {
    at: Range<usize>,
    /// Whether it is a `String`, which needs no parsing.
    is_string: bool,
}

impl Code {
    /// Source that needs nothing but the standard library.
    pub fn new(source: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            dependencies: Vec::new(),
            scalar: None,
        }
    }

    /// The text of a `code` field, as code. If it may end in a comment, a line break follows it.
    ///
    /// The text is not checked here, so do not pass one that has not come through such a field.
    pub fn fragment(text: &str) -> Self {
        let mut source = text.to_owned();
        if text.lines().last().is_some_and(|line| line.contains("//")) {
            source.push('\n');
        }
        Self::new(source)
    }

    /// An expression of exactly the value's type, even if that is a mirror.
    pub fn of(value: &dyn ToCodeLiteral) -> Result<Self, NoLiteral> {
        value
            .mirror_literal()
            .unwrap_or_else(|| value.to_code_literal())
    }

    /// `parts` with commas between them, needing all that they need.
    pub fn list(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut list = Self::new("");
        for (index, part) in parts.into_iter().enumerate() {
            if index > 0 {
                list.source.push_str(", ");
            }
            list.source.push_str(&part.source);
            list = list.needing_all_of(&part);
        }
        list
    }

    /// The values' literals with commas between them. A mirror or a descriptor gives what it stands for.
    pub fn each<'a, T: ToCodeLiteral + 'a>(
        values: impl IntoIterator<Item = &'a T>,
    ) -> Result<Self, NoLiteral> {
        let parts: Result<Vec<_>, _> = values.into_iter().map(T::to_code_literal).collect();
        parts.map(Self::list)
    }

    /// Puts source before and after this source.
    pub fn between(mut self, before: &str, after: &str) -> Self {
        self.source.insert_str(0, before);
        self.source.push_str(after);
        if let Some(Scalar { at, .. }) = &mut self.scalar {
            *at = at.start + before.len()..at.end + before.len();
        }
        self
    }

    /// Adds a crate that the source names.
    pub fn needing(mut self, dependency: Dependency) -> Self {
        if !self.dependencies.contains(&dependency) {
            self.dependencies.push(dependency);
        }
        self
    }

    /// Adds the crates that `other` names, for source that was written around that of `other`.
    pub(crate) fn needing_all_of(self, other: &Self) -> Self {
        other.dependencies.iter().cloned().fold(self, Self::needing)
    }

    /// The source text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The crates that the source names.
    pub fn dependencies(&self) -> &[Dependency] {
        &self.dependencies
    }

    /// The literal of one value whose type has `FromStr`, so that a secret can be read in its place.
    fn scalar(source: String, is_string: bool) -> Self {
        let scalar = Some(Scalar {
            at: 0..source.len(),
            is_string,
        });
        Self {
            scalar,
            ..Self::new(source)
        }
    }

    /// The same expression with its scalar read from the environment, if it has exactly one.
    pub(crate) fn reading(mut self, variable: &str) -> Option<Self> {
        let Some(Scalar { at, is_string }) = self.scalar.take() else {
            // A secret that is absent has nothing to hide.
            if self.source == "None" {
                return Some(self);
            }
            return None;
        };
        let mut read = format!("std::env::var({variable:?}).expect(\"{variable} is set\")");
        if !is_string {
            read.push_str(&format!(".parse().expect(\"{variable} is well formed\")"));
        }
        let end = at.start + read.len();
        self.source.replace_range(at.clone(), &read);
        self.scalar = Some(Scalar {
            at: at.start..end,
            is_string,
        });
        Some(self)
    }
}

/// One part after another, needing all that they need.
impl FromIterator<Self> for Code {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut code = Self::new("");
        for part in parts {
            code.source.push_str(&part.source);
            code = code.needing_all_of(&part);
        }
        code
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}

/// A value cannot be written as Rust source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NoLiteral {
    subject: String,
    reason: String,
}

impl NoLiteral {
    /// Names the type, and says why in a clause such as "its field `id` is not `pub`".
    pub fn new(type_name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            subject: type_name.into(),
            reason: reason.into(),
        }
    }
}

impl fmt::Display for NoLiteral {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{}` cannot be written as code: {}",
            self.subject, self.reason
        )
    }
}

impl std::error::Error for NoLiteral {}
