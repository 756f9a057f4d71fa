//! Carries what a form does not show from a prefilled value to the edited one.
//!
//! Each type has a [`Keeper`], which lists its hidden parts. The keeper copies them out of the old
//! value as [`Hidden`], and that puts them into the new one. All this happens within one round, so
//! nothing of them is in a form or in the state.

mod containers;
mod fields;
mod keys;
mod opaque;

use std::any::{Any, TypeId};
use std::collections::HashSet;
use std::fmt;

use serde_json::Value;

pub use opaque::{Conversion, Traits};

/// Says how the hidden parts of a `T` are kept.
pub struct Keeper<T> {
    rules: Vec<Rule<T>>,
    /// The `Overlay` of a mirror, whose original's type is not known here.
    mirrored: Option<Box<dyn Any>>,
}

/// How one part is kept.
struct Rule<T> {
    audit: Audit,
    take: Take<T>,
}

/// Fails if the type alone shows that the part cannot be kept.
type Audit = Box<dyn Fn(&mut Seen, Surroundings) -> Result<(), Lost>>;
/// Copies the part out of the old value.
type Take<T> = Box<dyn Fn(&T) -> Hidden<T>>;

/// The fields that were audited already, since a type may hold itself.
type Seen = HashSet<(TypeId, &'static str, &'static str, Surroundings)>;

/// What lies between the parameter and a part.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Surroundings {
    /// The part is in a row of a list or a set.
    in_row: bool,
    /// The parameter is a slice or an optional reference, so there is no old value of its type.
    is_borrowed: bool,
    /// It shares a JSON object with a flattened map, which takes every key that the form lacks.
    beside_map: bool,
}

/// The hidden parts of one value.
pub struct Hidden<T>(Vec<Restore<T>>);

/// Takes the edited value, and the JSON that its answers came to.
type Restore<T> = Box<dyn FnOnce(&mut T, &Value) -> Result<(), Lost>>;

/// A part that an edit would lose.
#[derive(Debug)]
pub(crate) struct Lost {
    /// From the part outwards.
    path: Vec<&'static str>,
    cause: Cause,
}

#[derive(Debug, Clone, Copy)]
enum Cause {
    InRow,
    Borrowed,
    BesideMap,
    NoClone,
    NotWritten,
    NoComparison,
    Unreachable,
}

impl<T: 'static> Keeper<T> {
    /// For a type whose form shows all of it.
    pub fn none() -> Self {
        Self {
            rules: Vec::new(),
            mirrored: None,
        }
    }

    /// For a part whose conversions cannot be called.
    pub fn unreachable() -> Self {
        Self::refused(Cause::Unreachable)
    }

    /// For a part that serde writes under a name that it does not read.
    pub fn misnamed() -> Self {
        Self::refused(Cause::NotWritten)
    }

    fn refused(cause: Cause) -> Self {
        Self::none().with(move |_, _| Err(cause.into()), move |_| Hidden::lost(cause))
    }

    fn with(
        mut self,
        audit: impl Fn(&mut Seen, Surroundings) -> Result<(), Lost> + 'static,
        take: impl Fn(&T) -> Hidden<T> + 'static,
    ) -> Self {
        self.rules.push(Rule {
            audit: Box::new(audit),
            take: Box::new(take),
        });
        self
    }

    /// Finds a part that no edit of the parameter `name` could keep.
    pub(crate) fn check(&self, name: &'static str, is_borrowed: bool) -> Result<(), Lost> {
        let around = Surroundings {
            is_borrowed,
            ..Surroundings::default()
        };
        let audited = self.audit(&mut Seen::new(), around);
        audited.map_err(|lost| lost.within(name))
    }

    fn audit(&self, seen: &mut Seen, around: Surroundings) -> Result<(), Lost> {
        for rule in &self.rules {
            (rule.audit)(seen, around)?;
        }
        Ok(())
    }

    pub(crate) fn take(&self, old: &T) -> Hidden<T> {
        let kept = self.rules.iter().flat_map(|rule| (rule.take)(old).0);
        Hidden(kept.collect())
    }
}

impl<T: 'static> Hidden<T> {
    /// Nothing to put back.
    pub fn none() -> Self {
        Self(Vec::new())
    }

    fn new(restore: impl FnOnce(&mut T, &Value) -> Result<(), Lost> + 'static) -> Self {
        Self(vec![Box::new(restore)])
    }

    fn lost(cause: Cause) -> Self {
        Self::new(move |_, _| Err(cause.into()))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The same parts, as those of a value around this one. `restore` finds their place in it.
    fn inside<Outer: 'static>(
        self,
        restore: impl FnOnce(Self, &mut Outer, &Value) -> Result<(), Lost> + 'static,
    ) -> Hidden<Outer> {
        if self.is_empty() {
            return Hidden::none();
        }
        Hidden::new(move |new, answers| restore(self, new, answers))
    }

    pub(crate) fn restore(self, new: &mut T, answers: &Value) -> Result<(), Lost> {
        for restore in self.0 {
            restore(new, answers)?;
        }
        Ok(())
    }
}

impl Lost {
    pub(crate) fn within(mut self, name: &'static str) -> Self {
        self.path.push(name);
        self
    }
}

impl From<Cause> for Lost {
    fn from(cause: Cause) -> Self {
        let path = Vec::new();
        Self { path, cause }
    }
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = Vec::from_iter(self.path.iter().rev().copied()).join(".");
        let cause = match self.cause {
            Cause::InRow => "nothing says which old row of a list a new row is; ",
            Cause::Borrowed => "the parameter is borrowed; take it by value, or ",
            Cause::BesideMap => {
                "a flattened map would show it as an entry; have serde skip it, or "
            }
            Cause::NoClone => "its type lacks `Clone`; derive that, or ",
            Cause::NotWritten => "serde does not write it as it reads it; ",
            Cause::NoComparison => {
                "without `PartialEq` or `Debug` nothing tells whether it has hidden fields; \
                 derive one, or "
            }
            Cause::Unreachable => {
                "it has parts that only its own conversions reach; give it `#[elicit]`, or "
            }
        };
        write!(
            f,
            "`prefill` cannot keep what the form does not show of `{path}`, as {cause}edit a smaller type"
        )
    }
}
