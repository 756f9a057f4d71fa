//! What a type's shape says about asking for it, and the one bound for everything that `#[elicit]` gives.

use schemars::JsonSchema;

use crate::shape::Variant;
use crate::{ElicitIntrospect, ElicitSpec, Elicitation, ToCodeLiteral};

/// The words that ask for a type. Every [`Elicitation`] has them.
pub trait Prompt: Elicitation {
    /// The `prompt` option, else the doc comment.
    fn prompt() -> Option<&'static str> {
        Self::SHAPE.prompts.plain
    }

    /// The prompt in a style, else the plain one.
    fn prompt_in(style: &str) -> Option<&'static str> {
        Self::SHAPE.prompts.in_style(Some(style))
    }
}

impl<T: Elicitation> Prompt for T {}

/// A choice among a fixed list of values.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a choice",
    note = "a choice is an `#[elicit]` enum whose variants hold no data"
)]
pub trait Select: Elicitation {
    /// The values, in the order of their declaration, without the skipped ones.
    fn options() -> Vec<Self>;

    /// What a person sees for each of the [`options`](Self::options): its `label`, else serde's name.
    fn labels() -> Vec<&'static str> {
        let variants = Self::SHAPE.core().unit_variants().unwrap_or_default();
        variants.iter().map(Variant::shown).collect()
    }

    /// The option that has exactly this label.
    fn from_label(label: &str) -> Option<Self> {
        let position = Self::labels().iter().position(|known| *known == label)?;
        Self::options().into_iter().nth(position)
    }
}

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
