//! A choice has one label for each option, each label leads back to it, and no other text does.

use crate::proofs::any::{Any, TEXT_BYTES, Verdict, assume, claim, cover};
use crate::proofs::harness::{Harness, Plan, Reach};
use crate::proofs::sample::near_miss;
use crate::proofs::source::Model;
use crate::value::shape::{Kind, Shape};
use crate::value::traits::Select;

/// The oracle: a choice as it is declared, written without its shape or its `Select`.
pub trait Labelled: Select {
    /// In the order of the declaration.
    const LABELS: &'static [&'static str];

    /// The place of this value's label. A skipped variant has none.
    fn position(&self) -> Option<usize>;
}

impl Harness {
    /// Each option has its label, which leads back to it.
    pub const fn labels<T: Labelled>() -> Self {
        if let Kind::Enum(choice) = T::SHAPE.kind {
            assert!(
                choice.variants.len() == T::LABELS.len(),
                "a choice has one label for each option"
            );
        }
        let plan = |_: &Self| {
            Plan::new("labels", "every option", Reach::Symbolic).modelled(Model::Labels(T::LABELS))
        };
        Self::new(plan, |_, any| labels::<T>(any)).about(T::SHAPE, 0)
    }

    /// Whatever text is accepted is the label of the option that it gives.
    pub const fn unknown_label<T: Labelled>() -> Self {
        let plan = |_: &Self| {
            let domain = format!("every ASCII string of up to {TEXT_BYTES} bytes");
            Plan::new("unknown-label", domain, Reach::Symbolic)
                .modelled(Model::UnknownLabel(T::LABELS))
        };
        Self::new(plan, |_, any| unknown_label::<T>(any)).about(T::SHAPE, 0)
    }
}

fn labels<T: Labelled>(any: &mut Any<'_>) -> Verdict {
    let (labels, options, count) = (T::labels(), T::options(), T::LABELS.len());
    let counted = labels.len() == count && options.len() == count;
    claim(counted, "there are not as many labels as options")?;
    let place = any.index(count);
    claim(
        labels[place] == T::LABELS[place],
        "a label is not the declared one",
    )?;
    claim(
        options[place].position() == Some(place),
        "the options are out of order",
    )?;
    let found = T::from_label(labels[place]).and_then(|option| option.position());
    claim(
        found == Some(place),
        "a label does not lead back to its option",
    )?;
    cover(
        &["the first option", "the last option"],
        [place == 0, place == count - 1],
    )
}

fn unknown_label<T: Labelled>(any: &mut Any<'_>) -> Verdict {
    let mut bytes = [0; TEXT_BYTES];
    let near;
    let text = if any.symbolic || any.bool() {
        assume(any.ascii(&mut bytes))?
    } else {
        let spelling = any.one_of(&spellings(T::LABELS, T::SHAPE));
        near = near_miss(any, spelling);
        &near
    };
    let found = T::from_label(text);
    if let Some(option) = &found {
        let declared = option.position().map(|place| T::LABELS[place]);
        claim(
            declared == Some(text),
            "a text that is not the option's label is accepted",
        )?;
    }
    cover(
        &["a text that is refused", "a text that is accepted"],
        [
            found.is_none(),
            found.is_some() | const { all_too_long(T::LABELS) },
        ],
    )
}

/// The labels, and serde's names, which must not pass for labels.
fn spellings(labels: &[&'static str], shape: &Shape) -> Vec<&'static str> {
    let variants = shape.kind.unit_variants().unwrap_or_default();
    let names = variants.iter().map(|variant| variant.name);
    labels.iter().copied().chain(names).collect()
}

/// Whether no label is among the texts that a symbolic engine is given.
const fn all_too_long(labels: &[&str]) -> bool {
    let mut rest = labels;
    while let [label, others @ ..] = rest {
        if label.len() <= TEXT_BYTES && label.is_ascii() {
            return false;
        }
        rest = others;
    }
    true
}
