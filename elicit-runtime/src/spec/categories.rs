//! A type's contract, as statements in categories.

use std::fmt::Write as _;

use schemars::JsonSchema;
use serde::Serialize;

use super::names::Names;
use super::{FieldMetadata, TypeMetadata, VariantMetadata, bounds};
use crate::value::shape::Shape;

/// The categories that may be asked of any type, in the order in which they are given.
pub(super) const STANDARD: [&str; 6] = [
    "fields", "variants", "bounds", "requires", "ensures", "source",
];

/// What is known of a type.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TypeSpec {
    /// Such as `Settings`. A mirror goes by its original's path.
    pub type_name: String,
    /// Its `prompt`, else its doc comment.
    pub summary: Option<&'static str>,
    /// Those of `fields`, `variants`, `bounds`, `requires`, `ensures` and `source` that have
    /// entries, and then the type's own.
    pub categories: Vec<Category>,
}

/// The statements of one kind about a type.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Category {
    /// Such as `bounds`.
    pub name: &'static str,
    /// In the order of their declaration.
    pub entries: Vec<Entry>,
}

/// One statement about a type.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Entry {
    /// What it is about, such as a field or a variant, unless that is the whole type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The statement.
    pub description: String,
}

impl Entry {
    pub(super) fn new(label: Option<String>, description: impl Into<String>) -> Self {
        let description = description.into();
        Self { label, description }
    }

    fn about(label: &str, description: impl Into<String>) -> Self {
        Self::new(Some(label.to_owned()), description)
    }
}

impl TypeSpec {
    /// The entries of a category. One that the type lacks has none.
    pub fn category(&self, name: &str) -> &[Entry] {
        let category = self.categories.iter().find(|one| one.name == name);
        category.map_or(&[], |category| &category.entries)
    }

    pub(super) fn of(shape: &Shape, names: &Names) -> Self {
        let metadata = TypeMetadata::of(shape, names);
        let entries = |category| match category {
            "fields" => metadata.fields.iter().map(field).collect(),
            "variants" => metadata.variants.iter().map(variant).collect(),
            "bounds" => bounds::entries(shape),
            "source" => source(shape),
            _ => Vec::new(),
        };
        let mut categories: Vec<Category> = Vec::new();
        for name in STANDARD
            .into_iter()
            .chain(shape.notes.iter().map(|note| note.0))
        {
            let notes = shape.notes.iter().filter(|note| note.0 == name);
            let mut entries = entries(name);
            entries.extend(notes.map(|note| Entry::new(None, note.1)));
            if !entries.is_empty() && categories.iter().all(|known| known.name != name) {
                categories.push(Category { name, entries });
            }
        }
        Self {
            type_name: metadata.type_name,
            summary: metadata.description,
            categories,
        }
    }
}

fn field(field: &FieldMetadata) -> Entry {
    let mut text = format!("`{}`", field.type_name);
    match &field.default {
        Some(default) => _ = write!(text, ", by default {default}"),
        None if field.required => {}
        None => text.push_str(", optional"),
    }
    text.extend(field.flatten.then_some(", flattened"));
    text.extend(field.secret.then_some(", secret"));
    text.extend(field.description.map(|prose| format!(". {prose}")));
    Entry::about(field.name, text)
}

fn variant(variant: &VariantMetadata) -> Entry {
    let data = |field: &FieldMetadata| format!("`{}: {}`", field.name, field.type_name);
    let data: Vec<_> = variant.fields.iter().map(data).collect();
    let mut text = variant.label.to_owned();
    text.extend((!data.is_empty()).then(|| format!(", with {}", data.join(", "))));
    text.extend(variant.description.map(|prose| format!(". {prose}")));
    Entry::about(variant.name, text)
}

/// A mirror's name starts with its original's crate, and its Rust type with the user's.
fn source(shape: &Shape) -> Vec<Entry> {
    let rust_type = (shape.rust_type)();
    let path = shape.name.split_once("::").or(rust_type.split_once("::"));
    let path = path.filter(|(first, _)| first.chars().all(|c| c.is_alphanumeric() || c == '_'));
    let origin = path.map(|(first, _)| Entry::about("crate", first));
    (origin.into_iter().chain([Entry::about("type", rust_type)])).collect()
}
