//! Propositions, and the evidence that one holds.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use super::tool::is_within;

/// A fact that a step of a workflow can establish: a unit struct under `#[elicit(prop)]`, or an [`And`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a proposition",
    note = "put `#[elicit(prop)]` on a unit struct"
)]
pub trait Prop: 'static {
    /// The description of this proposition.
    const PROPOSITION: &'static Proposition;

    /// The value that `establish` requires. Only the module that declares the proposition can build it.
    #[doc(hidden)]
    type Seal;
}

/// The proposition that both `P` and `Q` hold.
pub struct And<P, Q>(PhantomData<fn() -> (P, Q)>);

impl<P: Prop, Q: Prop> Prop for And<P, Q> {
    const PROPOSITION: &'static Proposition = &Proposition {
        parts: &[P::PROPOSITION, Q::PROPOSITION],
        ..Proposition::new::<Self>("And", module_path!(), None)
    };

    type Seal = (P::Seal, Q::Seal);
}

/// Evidence that `P` holds. It has no size, and never goes on the wire.
///
/// The module that declares `P` makes it with `P::established()`, and no other module can.
///
/// ```
/// mod account {
///     use elicit_runtime::{Established, elicit};
///
///     /// The password was right.
///     #[elicit(prop)]
///     pub struct SignedIn;
///
///     pub fn sign_in(password: &str) -> Option<Established<SignedIn>> {
///         (password == "swordfish").then(SignedIn::established)
///     }
///
///     pub fn balance(_: Established<SignedIn>) -> u32 { 42 }
/// }
///
/// assert_eq!(account::sign_in("swordfish").map(account::balance), Some(42));
/// ```
pub struct Established<P>(PhantomData<fn(P) -> P>);

/// Makes evidence from the seal that only the declaring module has.
pub fn establish<P: Prop>(_: P, _: P::Seal) -> Established<P> {
    Established(PhantomData)
}

/// Evidence for two propositions at once.
pub const fn both<P: Prop, Q: Prop>(
    _: Established<P>,
    _: Established<Q>,
) -> Established<And<P, Q>> {
    Established(PhantomData)
}

impl<P: Prop, Q: Prop> Established<And<P, Q>> {
    /// The evidence for the first of the two.
    pub const fn left(self) -> Established<P> {
        Established(PhantomData)
    }

    /// The evidence for the second of the two.
    pub const fn right(self) -> Established<Q> {
        Established(PhantomData)
    }
}

impl<P> Clone for Established<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Established<P> {}

impl<P: Prop> fmt::Debug for Established<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Established<{}>", P::PROPOSITION)
    }
}

/// The description of a proposition. It displays as its type's name, without module paths.
#[derive(Debug, Clone, Copy)]
pub struct Proposition {
    name: &'static str,
    module: &'static str,
    meaning: Option<&'static str>,
    rust_type: fn() -> &'static str,
    parts: &'static [&'static Proposition],
}

inventory::collect!(Proposition);

impl Proposition {
    #[doc(hidden)]
    pub const fn new<P>(
        name: &'static str,
        module: &'static str,
        meaning: Option<&'static str>,
    ) -> Self {
        Self {
            name,
            module,
            meaning,
            rust_type: type_name::<P>,
            parts: &[],
        }
    }

    /// The propositions declared in a module and below it, in the order of their paths.
    pub fn declared_in(module: &str) -> Vec<&'static Self> {
        let is_inside = |declared: &&Self| is_within(declared.module, module);
        let mut found: Vec<_> = inventory::iter::<Self>().filter(is_inside).collect();
        found.sort_by_key(|declared| declared.rust_type());
        found
    }

    /// The name of its struct, or `And`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its doc comment.
    pub fn meaning(&self) -> Option<&'static str> {
        self.meaning
    }

    /// Its full type, as [`type_name`] gives it.
    pub(crate) fn rust_type(&self) -> &'static str {
        (self.rust_type)()
    }

    /// The two sides of an [`And`]. A declared proposition has no parts.
    pub fn parts(&self) -> &'static [&'static Self] {
        self.parts
    }

    /// The declared propositions that it consists of, with each [`And`] taken apart and no repeats.
    pub(crate) fn atoms(&'static self) -> Vec<&'static Self> {
        if self.parts.is_empty() {
            return vec![self];
        }
        let mut atoms: Vec<&Self> = Vec::new();
        for atom in self.parts.iter().flat_map(|part| part.atoms()) {
            let is_same = |seen: &&Self| seen.rust_type() == atom.rust_type();
            if !atoms.iter().any(is_same) {
                atoms.push(atom);
            }
        }
        atoms
    }

    /// The lines to add to the description of a tool that establishes this proposition.
    pub(crate) fn announcement(&'static self) -> String {
        let line = |atom: &Self| match atom.meaning {
            Some(meaning) => format!("Establishes `{atom}`: {meaning}"),
            None => format!("Establishes `{atom}`."),
        };
        let lines: Vec<_> = self.atoms().into_iter().map(line).collect();
        lines.join("\n")
    }
}

impl fmt::Display for Proposition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts {
            [left, right] => write!(f, "{}<{left}, {right}>", self.name),
            _ => f.write_str(self.name),
        }
    }
}
