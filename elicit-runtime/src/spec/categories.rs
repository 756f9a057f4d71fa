//! A type's contract, as statements in categories.

use std::fmt::Write as _;

use schemars::JsonSchema;
use serde::Serialize;

use super::names::TypeNames;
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
    /// The categories that have entries: first `fields`, `variants`, `bounds`, `requires`,
    /// `ensures` and `source`, and then those that the type's `spec` option adds.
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
    /// The entries of a category. The slice is empty if the type has no such category.
    pub fn category(&self, name: &str) -> &[Entry] {
        match self.categories.iter().find(|one| one.name == name) {
            Some(category) => &category.entries,
            None => &[],
        }
    }

    pub(super) fn of(shape: &Shape, names: &TypeNames) -> Self {
        let metadata = TypeMetadata::of(shape, names);
        let mut category_names = STANDARD.to_vec();
        for &(name, _) in shape.notes {
            if !category_names.contains(&name) {
                category_names.push(name);
            }
        }
        let mut categories = Vec::new();
        for name in category_names {
            let mut entries = match name {
                "fields" => metadata.fields.iter().map(field).collect(),
                "variants" => metadata.variants.iter().map(variant).collect(),
                "bounds" => bounds::entries(shape),
                "source" => source(shape),
                _ => Vec::new(),
            };
            for &(category, note) in shape.notes {
                if category == name {
                    entries.push(Entry::new(None, note));
                }
            }
            if !entries.is_empty() {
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
    if field.flatten {
        text.push_str(", flattened");
    }
    if field.secret {
        text.push_str(", secret");
    }
    if let Some(description) = field.description {
        _ = write!(text, ". {description}");
    }
    Entry::about(field.name, text)
}

fn variant(variant: &VariantMetadata) -> Entry {
    let data = |field: &FieldMetadata| format!("`{}: {}`", field.name, field.type_name);
    let data: Vec<_> = variant.fields.iter().map(data).collect();
    let mut text = variant.label.to_owned();
    if !data.is_empty() {
        _ = write!(text, ", with {}", data.join(", "));
    }
    if let Some(description) = variant.description {
        _ = write!(text, ". {description}");
    }
    Entry::about(variant.name, text)
}

/// The entries that name the type's crate and its Rust type.
fn source(shape: &Shape) -> Vec<Entry> {
    let rust_type = (shape.rust_type)();
    // The name comes first, since a mirror is named by the path of its original. Its Rust type
    // would give the user's crate.
    let path = shape.name.split_once("::").or(rust_type.split_once("::"));
    let mut entries = Vec::new();
    if let Some((first, _)) = path
        && first.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        entries.push(Entry::about("crate", first));
    }
    entries.push(Entry::about("type", rust_type));
    entries
}
