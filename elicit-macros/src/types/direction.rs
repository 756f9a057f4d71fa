//! Says which parts of a type serde reads, which it writes, and which of them are offered.

use quote::ToTokens;
use serde_derive_internals::attr::TagType;
use serde_derive_internals::name::MultiName;
use syn::{LitStr, Type};

use super::model::{Case, Field, Model, Variant};
use super::syntax::is_standard;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Read,
    Write,
}

impl<'a> Model<'a> {
    /// The type of serde's `from` or `try_from`.
    pub(super) fn converted_from(&self) -> Option<&Type> {
        if self.text {
            return None;
        }
        self.serde.type_from().or(self.serde.type_try_from())
    }

    /// The type whose description stands for this one's in input.
    pub(super) fn read_as(&self) -> Option<&Type> {
        if self.schemars.cancels("from") || self.schemars.cancels("try_from") {
            return None;
        }
        self.converted_from()
    }

    /// The type whose description stands for this one's in output.
    pub(super) fn written_as(&self) -> Option<&Type> {
        if self.text {
            return None;
        }
        self.serde.type_into()
    }

    /// The type that serde puts in this one's place, if it is the same both ways.
    pub(super) fn converted(&self) -> Option<&Type> {
        let into = self.written_as()?;
        let from = self.converted_from()?;
        if into.to_token_stream().to_string() != from.to_token_stream().to_string() {
            return None;
        }
        Some(into)
    }

    /// The variant of `#[serde(other)]`, unless there is no other to offer.
    pub(super) fn catch_all(&self) -> Option<&Variant<'a>> {
        let variants = || self.asked_cases().filter_map(|case| case.variant.as_ref());
        variants().find(|variant| variant.serde.other() && variants().count() > 1)
    }

    pub(super) fn has_untagged_variant(&self) -> bool {
        matches!(self.serde.tag(), TagType::None)
            || self.variants().any(|variant| variant.serde.untagged())
    }

    /// The cases that the shape lists.
    pub(super) fn listed_cases(&self, direction: Direction) -> impl Iterator<Item = &Case<'a>> {
        let catch_all = self.catch_all().map(|variant| &variant.original.ident);
        let replaced = match direction {
            Direction::Read => self.read_as(),
            Direction::Write => self.written_as(),
        };
        let is_listed = move |variant: &Variant| match direction {
            Direction::Read => {
                !variant.serde.skip_deserializing()
                    && variant.schemars.hidden_in_input.is_none()
                    && catch_all != Some(&variant.original.ident)
            }
            // A client discards a result that its schema does not list, so none is hidden.
            Direction::Write => !variant.serde.skip_serializing(),
        };
        let is_opaque = self.text || replaced.is_some();
        let cases = self.cases.iter();
        cases.filter(move |case| !is_opaque && case.variant.as_ref().is_none_or(is_listed))
    }

    /// Whether the field's type must have a shape. Any other field is described by a shape or a schema,
    /// whichever its type has.
    pub(super) fn needs_shape(&self, field: &Field) -> bool {
        let mut cases = self.listed_cases(Direction::Read);
        let is_read = field.is_listed(Direction::Read)
            && self.converted_from().is_none()
            && cases.any(|case| case.fields.iter().any(|own| own.number == field.number));
        field.options.value.with.is_some() || is_read && !field.is_described_otherwise()
    }

    /// Whether serde writes the type in another shape than it reads.
    pub(super) fn is_asymmetric(&self) -> bool {
        if self.text || self.converted().is_some() && self.read_as().is_some() {
            return false;
        }
        let read = Direction::Read;
        let write = Direction::Write;
        let variants = |direction| {
            let variants = self
                .listed_cases(direction)
                .filter_map(|case| case.variant.as_ref());
            variants.map(move |variant| variant.name(direction))
        };
        let differs = |field: &Field| {
            let is_skipped = field.is_skipped() && field.serde.skip_serializing();
            let is_alike = field.is_listed(read)
                && field.is_listed(write)
                && field.reader.is_none()
                && field.writer.is_none()
                && field.schemars.rules.required.is_none()
                && field.name(read) == field.name(write);
            !is_skipped && !is_alike
        };
        self.converted_from().or(self.written_as()).is_some()
            || !variants(read).eq(variants(write))
            || self
                .asked_cases()
                .flat_map(|case| &case.fields)
                .any(differs)
    }
}

impl<'a> Case<'a> {
    pub(super) fn listed_fields(&self, direction: Direction) -> impl Iterator<Item = &Field<'a>> {
        let fields = self.fields.iter();
        fields.filter(move |field| field.is_listed(direction))
    }
}

impl Variant<'_> {
    pub(super) fn name(&self, direction: Direction) -> String {
        name(self.serde.name(), &self.schemars.rename, direction)
    }
}

impl Field<'_> {
    pub(super) fn name(&self, direction: Direction) -> String {
        name(self.serde.name(), &self.schemars.rename, direction)
    }

    fn is_listed(&self, direction: Direction) -> bool {
        let is_named = self.original.ident.is_some();
        match direction {
            Direction::Read => !self.is_skipped() && self.schemars.hidden_in_input.is_none(),
            // An object's schema may leave out a key, but a tuple's cannot leave out a position.
            Direction::Write => {
                !(self.serde.skip_serializing() || is_named && self.schemars.hidden_in_output)
            }
        }
    }

    /// Whether a function or a schema stands in for the shape of its type.
    pub(super) fn is_described_otherwise(&self) -> bool {
        self.reader.is_some()
            || self.writer.is_some()
            || self.options.value.from_schema.is_some()
            || self.schemars.substitute.is_some()
    }

    /// Whether the way its type is written shows that it has a shape, and is written as it is read.
    pub(super) fn is_standard(&self) -> bool {
        is_standard(self.ty)
    }
}

fn name(serde: &MultiName, advertised: &Option<LitStr>, direction: Direction) -> String {
    match (direction, advertised) {
        (Direction::Read, Some(name)) => name.value(),
        (Direction::Read, None) => serde.deserialize_name().value.clone(),
        (Direction::Write, _) => serde.serialize_name().value.clone(),
    }
}
