//! The words of a form: its message, and the titles of its fields and choices.

use std::collections::HashSet;

use super::Choice;
use crate::value::convert::Fault;
use crate::value::shape::{Enum, Field, Kind, Variant};
use crate::value::wording::readable;

pub(crate) const REQUIRED: &str = "an answer is required";

/// The reasons of some faults, as one sentence.
pub(super) fn reasons(faults: Vec<Fault>) -> String {
    Vec::from_iter(faults.into_iter().map(|fault| fault.reason)).join("; ")
}

/// The problem with a value that the model gave, for a person who has not seen it.
pub(super) fn refused_argument(reason: &str) -> String {
    format!("the model's value was refused ({reason})")
}

/// The parameter's prompt, else its type's, else one made from its name.
pub(crate) fn message_for(field: &Field, style: Option<&str>) -> String {
    let mut shape = field.shape();
    let mut prompt = (field.prompts.in_style(style)).or(shape.prompts.in_style(style));
    while let (None, Kind::Option(inner)) = (prompt, shape.kind) {
        shape = inner.get();
        prompt = shape.prompts.in_style(style);
    }
    let name = readable(field.name).to_lowercase();
    prompt.map_or_else(|| format!("Please provide the {name}."), str::to_owned)
}

pub(crate) fn title_of(field: &Field) -> String {
    (field.title).map_or_else(|| readable(field.name), str::to_owned)
}

/// A choice for each variant, titled by its label or else by its name made readable.
pub(crate) fn choices_of(choice: Enum) -> Vec<Choice> {
    let (variants, exact) = (choice.variants, choice.exact);
    let title = |variant: &Variant| match variant.label {
        None if !exact && is_words(variant.name) => readable(variant.name),
        _ => variant.shown().to_owned(),
    };
    let mut titles = Vec::from_iter(variants.iter().map(title));
    if HashSet::<&String>::from_iter(&titles).len() < titles.len() {
        titles = variants.iter().map(|one| one.shown().to_owned()).collect();
    }
    let choice = |(variant, title): (&Variant, _)| Choice::new(variant.name, title);
    variants.iter().zip(titles).map(choice).collect()
}

/// Whether a name is words run together, and not a code such as `us-east-1`, `v2` or `macOS`.
fn is_words(name: &str) -> bool {
    if name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric) {
        return true;
    }
    let following = name.chars().skip(1).chain([' ']);
    let has_acronym =
        (name.chars().zip(following)).any(|(c, next)| c.is_uppercase() && !next.is_lowercase());
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphabetic() || "_-".contains(c))
        && !(name.starts_with(char::is_lowercase) && has_acronym)
}
