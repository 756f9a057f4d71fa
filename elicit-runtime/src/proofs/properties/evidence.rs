//! A proposition's evidence has no size, its author may add proofs, and `And` carries all of those.

use crate::call::proposition::{Prop, Proposition};
use crate::complete::VerifiedWorkflow;
use crate::proofs::any::{Any, Stop, Verdict, claim, cover};
use crate::proofs::harness::{Harness, Plan, Reach};
use crate::proofs::source::{Verifier, write};
use crate::proofs::subject::Subject;

/// A proposition and the source that it gives each verifier. A mutant leaves a part out.
pub trait Carries {
    /// The oracle walks its parts.
    const WHOLE: &'static Proposition;

    /// For Kani, Verus and Creusot.
    fn sources() -> [String; 3];
}

impl<P: Prop> Carries for P {
    const WHOLE: &'static Proposition = P::PROPOSITION;

    fn sources() -> [String; 3] {
        [P::kani_proof(), P::verus_proof(), P::creusot_proof()]
    }
}

impl Harness {
    /// The evidence takes no memory.
    pub const fn zero_sized<Evidence>() -> Self {
        let plan = |_: &Self| Plan::new("zero-sized", "the type of the evidence", Reach::Symbolic);
        Self::new(plan, |_, _| {
            claim(size_of::<Evidence>() == 0, "the evidence has a size")?;
            cover(&["the evidence"], [true])
        })
    }

    /// The text of an author's own harnesses for Kani.
    pub const fn own_kani(text: &'static str) -> Self {
        Self::own(Verifier::Kani, text)
    }

    /// The text of an author's own proofs for Verus.
    pub const fn own_verus(text: &'static str) -> Self {
        Self::own(Verifier::Verus, text)
    }

    /// The text of an author's own proofs for Creusot.
    pub const fn own_creusot(text: &'static str) -> Self {
        Self::own(Verifier::Creusot, text)
    }

    const fn own(verifier: Verifier, text: &'static str) -> Self {
        let plan = |_: &Self| Plan::new("own-proof", "what its author wrote", Reach::Own);
        Self {
            own: Some((verifier, text)),
            ..Self::new(plan, |_, _| Err(Stop::Discarded))
        }
    }

    /// Each verifier's source has each part's proofs once.
    pub const fn carries<C: Carries>() -> Self {
        let plan = |_: &Self| Plan::new("carries", "every part and verifier", Reach::Executed);
        Self::new(plan, |_, any| carries::<C>(any))
    }
}

fn leaves(proposition: &'static Proposition) -> Vec<&'static Proposition> {
    match proposition.parts() {
        [] => vec![proposition],
        parts => parts.iter().copied().flat_map(leaves).collect(),
    }
}

fn carries<C: Carries>(any: &mut Any<'_>) -> Verdict {
    let parts = leaves(C::WHOLE);
    let (part, verifier) = (any.index(parts.len()), any.index(Verifier::ALL.len()));
    let own = write(Verifier::ALL[verifier], &[Subject::of_atom(parts[part])]);
    let count = C::sources()[verifier].matches(&own).count();
    claim(count == 1, "a part's proofs are missing or repeated")?;
    cover(
        &["the left side", "the right side"],
        [part == 0, part == parts.len() - 1],
    )
}
