//! Keeps what serde has told of plain types and their schemas do not: aliases, own readers, and
//! the fields that lie in a flattened `Option`.
//!
//! `convert::plain` asks the questions. Each answer is a fact about a type, never about a call, so
//! there are only so many and they are kept for good. The shapes of plain types are never freed,
//! so their addresses serve as keys.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use super::{Enum, Field, Link, Variant};

static FACTS: RwLock<Facts> = RwLock::new(Facts {
    count: 0,
    structs: BTreeMap::new(),
    enums: BTreeMap::new(),
    readers: BTreeMap::new(),
    dropped_errors: BTreeMap::new(),
});

struct Facts {
    count: usize,
    /// A copy of each struct's fields, with the aliases found so far.
    structs: BTreeMap<usize, &'static [Field]>,
    /// For each alias in an enum, a copy of its variant under that name.
    enums: BTreeMap<usize, &'static [Variant]>,
    readers: BTreeMap<(usize, Mistype), FieldReader>,
    /// For each field, whether serde drops its error, as it does in a flattened `Option`.
    dropped_errors: BTreeMap<usize, bool>,
}

/// How a value differs from the JSON type that a field's schema gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mistype {
    /// How many lists and maps lie around the part that differs.
    pub(crate) depth: usize,
    pub(crate) sent: JsonType,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum JsonType {
    Null,
    Bool,
    Integer,
    Float,
    Text,
    List,
    Object,
}

/// Who reads a field that was sent with a [`Mistype`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldReader {
    /// The field has a `deserialize_with` that takes such values.
    Own,
    /// The schema holds, so the value is converted.
    Schema,
}

fn facts() -> RwLockReadGuard<'static, Facts> {
    FACTS.read().unwrap_or_else(PoisonError::into_inner)
}

fn keep(add: impl FnOnce(&mut Facts)) {
    let mut facts = FACTS.write().unwrap_or_else(PoisonError::into_inner);
    add(&mut facts);
    facts.count += 1;
}

/// Grows whenever something is learned.
pub(crate) fn count() -> usize {
    facts().count
}

impl Field {
    /// Whether the field was worked out from a schema.
    pub(crate) fn is_inferred(&self) -> bool {
        matches!(self.link, Link::Inferred(_))
    }
}

/// The fields of a struct, with the aliases that are known.
pub(crate) fn with_aliases(fields: &'static [Field]) -> &'static [Field] {
    if !fields.first().is_some_and(Field::is_inferred) {
        return fields;
    }
    let address = fields.as_ptr().addr();
    facts().structs.get(&address).copied().unwrap_or(fields)
}

pub(crate) fn keep_field_alias(fields: &'static [Field], name: &str, alias: &str) {
    keep(|facts| {
        let known = facts.structs.entry(fields.as_ptr().addr());
        let known = known.or_insert(fields);
        let mut copy = known.to_vec();
        for field in &mut copy {
            // Another call may have learned the same in the meantime.
            if field.name == name && !field.aliases.contains(&alias) {
                let alias: &str = alias.to_owned().leak();
                field.aliases = [field.aliases, &[alias]].concat().leak();
            }
        }
        *known = copy.leak();
    });
}

/// The variants that an enum has under their aliases, or `None` if serde has not told yet.
pub(crate) fn variant_aliases(choice: Enum) -> Option<&'static [Variant]> {
    facts().enums.get(&choice.variants.as_ptr().addr()).copied()
}

pub(crate) fn keep_variant_aliases(choice: Enum, aliases: &'static [Variant]) {
    let address = choice.variants.as_ptr().addr();
    keep(|facts| _ = facts.enums.insert(address, aliases));
}

pub(crate) fn reader(field: &Field, mistype: Mistype) -> Option<FieldReader> {
    facts().readers.get(&(identity(field), mistype)).copied()
}

pub(crate) fn keep_reader(field: &Field, mistype: Mistype, reader: FieldReader) {
    keep(|facts| _ = facts.readers.insert((identity(field), mistype), reader));
}

pub(crate) fn is_error_dropped(field: &Field) -> Option<bool> {
    facts().dropped_errors.get(&identity(field)).copied()
}

pub(crate) fn keep_error_dropped(field: &Field, is_dropped: bool) {
    keep(|facts| _ = facts.dropped_errors.insert(identity(field), is_dropped));
}

/// Each inferred field has a name of its own in memory, and its copies share that.
fn identity(field: &Field) -> usize {
    field.name.as_ptr().addr()
}
