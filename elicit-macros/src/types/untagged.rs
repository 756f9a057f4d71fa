//! Orders the variants of an untagged enum so that serde drops no key.
//!
//! serde takes the first variant that fits and ignores unknown keys, so it would read
//! `Pinned { name, version }` as an earlier `Latest { name }`.

use serde_derive_internals::ast::Style;
use serde_derive_internals::attr::TagType;

use super::model::{Case, Field, Model};
use crate::options::argument_of;

/// Moves each variant before any earlier one that would swallow it, if `Deserialize` is ours.
pub(super) fn reorder(model: &mut Model) {
    if !model.supply.deserialize {
        return;
    }
    let all_untagged = matches!(model.serde.tag(), TagType::None);
    let is_untagged_struct = |case: &Case| {
        let variant = case.variant.as_ref();
        let is_untagged = all_untagged || variant.is_some_and(|variant| variant.serde.untagged());
        is_untagged
            && matches!(case.style, Style::Struct)
            && !case.is_skipped()
            && !case.fields.iter().any(|field| field.serde.flatten())
    };
    for index in 1..model.cases.len() {
        let case = &model.cases[index];
        let swallows = |earlier: &Case| {
            is_untagged_struct(earlier) && is_untagged_struct(case) && extends(case, earlier)
        };
        if let Some(place) = model.cases[..index].iter().position(swallows) {
            model.cases[place..=index].rotate_right(1);
        }
    }
}

/// Whether `case` has every key of `other`, and requires one more. It then fits only where
/// `other` would lose that key.
fn extends(case: &Case, other: &Case) -> bool {
    let has = |case: &Case, field: &Field| {
        let name = field.serde.name().deserialize_name();
        let mut fields = case.asked_fields();
        fields.any(|own| own.serde.aliases().contains(name))
    };
    let is_required = |field: &Field| {
        field.serde.default().is_none()
            && field.options.value.default.is_none()
            && argument_of("Option", field.ty).is_none()
    };
    let has_all_keys = other.asked_fields().all(|field| has(case, field));
    let mut own = case.asked_fields();
    has_all_keys && own.any(|field| is_required(field) && !has(other, field))
}
