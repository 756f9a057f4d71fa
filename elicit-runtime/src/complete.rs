//! The traits that gather all that `#[elicit]` gives a type or a proposition, add-ons included.

use schemars::JsonSchema;

use crate::call::proposition::{Prop, Proposition};
use crate::spec::{ElicitIntrospect, ElicitSpec};
use crate::value::literal::ToCodeLiteral;
use crate::value::traits::Elicitation;

/// Everything that `#[elicit]` gives a type, as one bound.
#[diagnostic::on_unimplemented(
    message = "`{Self}` lacks some of what `#[elicit]` gives a type",
    note = "put `#[elicit]` on the type, or derive `Serialize`, `Deserialize`, `JsonSchema` and `Elicit`",
    note = "the type must also be `Send` and `Sync`",
    note = "for another crate's type, declare a mirror with `#[elicit(remote = …)]`"
)]
pub trait ElicitComplete:
    Elicitation + ElicitIntrospect + ElicitSpec + JsonSchema + ToCodeLiteral + Send + Sync
{
    /// The Kani harnesses for this type and the types that it holds, once each.
    #[cfg(feature = "proofs")]
    fn kani_proof() -> String {
        crate::proofs::Verifier::Kani.for_type(Self::SHAPE)
    }

    /// The Verus source for this type and the types that it holds, once each.
    #[cfg(feature = "proofs")]
    fn verus_proof() -> String {
        crate::proofs::Verifier::Verus.for_type(Self::SHAPE)
    }

    /// The Creusot source for this type and the types that it holds, once each.
    #[cfg(feature = "proofs")]
    fn creusot_proof() -> String {
        crate::proofs::Verifier::Creusot.for_type(Self::SHAPE)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Elicitation + JsonSchema + ToCodeLiteral + Send + Sync> ElicitComplete for T {}

/// Holds for every proposition, however it is composed.
pub trait VerifiedWorkflow: Prop {
    /// The declared propositions that make up this one, once each, from left to right.
    fn propositions() -> Vec<&'static Proposition> {
        Self::PROPOSITION.atoms()
    }

    /// The Kani harnesses for this proposition and its parts, once each.
    #[cfg(feature = "proofs")]
    fn kani_proof() -> String {
        crate::proofs::Verifier::Kani.for_atoms(&Self::propositions())
    }

    /// The Verus source for this proposition and its parts, once each.
    #[cfg(feature = "proofs")]
    fn verus_proof() -> String {
        crate::proofs::Verifier::Verus.for_atoms(&Self::propositions())
    }

    /// The Creusot source for this proposition and its parts, once each.
    #[cfg(feature = "proofs")]
    fn creusot_proof() -> String {
        crate::proofs::Verifier::Creusot.for_atoms(&Self::propositions())
    }
}

impl<P: Prop> VerifiedWorkflow for P {}
