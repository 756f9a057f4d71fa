//! Finds the subjects: every declared type and proposition, and all that they hold.

use std::any::type_name;
use std::sync::OnceLock;

use super::harness::{Harness, Plan, Proven};
use super::properties::flow::Flow;
use super::properties::{constraint, standard};
use super::source::{self, Verifier};
use crate::call::proposition::{Established, Prop, Proposition};
use crate::complete::VerifiedWorkflow;
use crate::value::shape::{Kind, Shape};
use crate::value::traits::Elicitation;

/// What the expansion registers for a type without generic parameters.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(crate) rust_type: fn() -> &'static str,
    pub(crate) shape: Option<&'static Shape>,
    pub(crate) harnesses: &'static [Harness],
}

inventory::collect!(Entry);

impl Entry {
    /// For a type.
    pub const fn of<T: Elicitation + Proven>() -> Self {
        Self {
            shape: Some(T::SHAPE),
            ..Self::shapeless::<T>()
        }
    }

    /// For a proposition.
    pub const fn shapeless<T: Proven>() -> Self {
        Self {
            rust_type: type_name::<T>,
            shape: None,
            harnesses: T::HARNESSES,
        }
    }
}

/// A type or a proposition, with its own harnesses and not those of its parts.
pub struct Subject {
    /// The path of the type.
    pub(crate) name: String,
    pub(crate) checks: Vec<Check>,
    /// Why it has no harness, if it is someone else's code.
    pub(crate) trusted: Option<&'static str>,
}

pub(crate) struct Check {
    pub(crate) harness: Harness,
    plan: OnceLock<Plan>,
    /// Where the type's table holds it, unless it comes from the shape alone.
    pub(crate) declared: Option<(usize, &'static Harness)>,
}

impl Check {
    /// Made on demand, since it may search for a value that satisfies a constraint.
    pub(crate) fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| (self.harness.plan)(&self.harness))
    }
}

impl Subject {
    pub(crate) fn new(name: &str, declared: &'static [Harness], derived: Vec<Harness>) -> Self {
        let declared = (declared.iter().enumerate()).map(|place| (*place.1, Some(place)));
        let derived = derived.into_iter().map(|harness| (harness, None));
        let check = |(harness, declared): (Harness, _)| Check {
            plan: OnceLock::new(),
            harness,
            declared,
        };
        Self {
            // The compiler's name for it goes through a private module.
            name: name.replace("core::num::nonzero::", "std::num::"),
            checks: declared.chain(derived).map(check).collect(),
            trusted: None,
        }
    }

    /// Harnesses that are expected to fail.
    pub fn mutant(name: &str, harnesses: &'static [Harness]) -> Self {
        Self::new(name, harnesses, Vec::new())
    }

    /// Its own source for Kani, Verus and Creusot.
    pub fn sources(&self) -> [String; 3] {
        Verifier::ALL.map(|verifier| source::write(verifier, std::slice::from_ref(self)))
    }

    fn of_entry(entry: &Entry) -> Self {
        let derived = entry.shape.map(constraint::derived).unwrap_or_default();
        Self::new((entry.rust_type)(), entry.harnesses, derived)
    }

    fn trusted(name: &str, why: &'static str) -> Self {
        Self {
            trusted: Some(why),
            ..Self::new(name, &[], Vec::new())
        }
    }

    /// The subject for a shape, and then one for each type that it can hold.
    pub(crate) fn with_parts(shape: &'static Shape) -> Vec<Self> {
        distinct(shape.reachable().into_iter().flat_map(Self::of_shape))
    }

    fn of_shape(shape: &'static Shape) -> Vec<Self> {
        let name = (shape.rust_type)();
        let generated = shape
            .notes
            .iter()
            .any(|(category, _)| *category == "source");
        let mut entries = inventory::iter::<Entry>
            .into_iter()
            .chain(standard::ENTRIES);
        let mut own = match entries.find(|entry| (entry.rust_type)() == name) {
            Some(entry) => Self::of_entry(entry),
            None => Self::new(name, &[], constraint::derived(shape)),
        };
        if !generated && own.checks.is_empty() {
            let foreign = "its own serde impls, and a hand-written shape";
            return vec![Self::trusted(shape.name, foreign)];
        }
        if matches!(shape.kind, Kind::Text(_)) {
            own.trusted = Some("its own `FromStr` and `Display`");
        }
        // A mirror goes by its original's path.
        let original = (generated && shape.name.contains("::"))
            .then(|| Self::trusted(shape.name, "the original of a mirror"));
        [own].into_iter().chain(original).collect()
    }

    pub(crate) fn of_atom(atom: &Proposition) -> Self {
        let mut entries = inventory::iter::<Entry>.into_iter();
        match entries.find(|entry| (entry.rust_type)() == atom.rust_type()) {
            Some(entry) => Self::of_entry(entry),
            None => Self::trusted(atom.rust_type(), "a hand-written proposition"),
        }
    }

    /// The subject for an `And`, and then one for each declared proposition in it.
    pub(crate) fn with_atoms<P: Prop>() -> Vec<Self> {
        let whole = (!P::PROPOSITION.parts().is_empty()).then(|| {
            let own = vec![
                Harness::zero_sized::<Established<P>>(),
                Harness::carries::<P>(),
            ];
            Self::new(type_name::<P>(), &[], own)
        });
        let atoms = P::propositions().into_iter().map(Self::of_atom);
        whole.into_iter().chain(atoms).collect()
    }

    /// The standard numbers, and the runtime's own decisions.
    pub(crate) fn of_runtime() -> Vec<Self> {
        let flow = Self::new(
            "elicit_runtime::__private::Flow",
            Flow::HARNESSES,
            Vec::new(),
        );
        let standard = standard::ENTRIES.iter().map(Self::of_entry);
        [flow].into_iter().chain(standard).collect()
    }

    /// Everything that is declared in this program, in the order of its names.
    pub(crate) fn declared() -> Vec<Self> {
        let mut entries: Vec<_> = inventory::iter::<Entry>.into_iter().collect();
        entries.sort_by_key(|entry| (entry.rust_type)());
        let shapes = entries.iter().filter_map(|entry| entry.shape);
        let mut parts: Vec<_> = shapes.flat_map(Shape::reachable).collect();
        parts.sort_by_key(|shape| (shape.rust_type)());
        parts.dedup_by_key(|shape| (shape.rust_type)());
        let shapeless = entries.into_iter().filter(|entry| entry.shape.is_none());
        distinct((parts.into_iter().flat_map(Self::of_shape)).chain(shapeless.map(Self::of_entry)))
    }
}

/// Keeps the first subject of each name.
pub(crate) fn distinct(subjects: impl IntoIterator<Item = Subject>) -> Vec<Subject> {
    let mut seen = std::collections::HashSet::new();
    let mut subjects: Vec<_> = subjects.into_iter().collect();
    subjects.retain(|subject| seen.insert(subject.name.clone()));
    subjects
}
