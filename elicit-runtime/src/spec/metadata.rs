//! A type's structure, as data.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::names::TypeNames;
use crate::value::shape::{Field, Kind, Shape, Variant};

/// How a person is asked for a type. A newtype has the pattern of what it wraps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pattern {
    /// One variant is chosen, and then its data is asked for.
    Select,
    /// Each field is asked for.
    Survey,
    /// Yes or no.
    Affirm,
    /// One number or text.
    Primitive,
    /// A value, or none.
    Optional,
    /// Any number of items.
    Collection,
}

/// The structure of a type.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TypeMetadata {
    /// Such as `Settings` or `Vec<u8>`. A mirror goes by its original's path.
    pub type_name: String,
    /// Its `prompt`, else its doc comment.
    pub description: Option<&'static str>,
    /// How it is asked for.
    pub pattern: Pattern,
    /// The fields of a struct.
    pub fields: Vec<FieldMetadata>,
    /// The variants of an enum, without the skipped ones.
    pub variants: Vec<VariantMetadata>,
}

/// A field of a struct or of a variant.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FieldMetadata {
    /// serde's name, or the position of an unnamed field.
    pub name: &'static str,
    /// The type that crosses the wire. For a field with the `with` option, that is the proxy type.
    pub type_name: String,
    /// Its `prompt`, else its doc comment.
    pub description: Option<&'static str>,
    /// Whether it has no default, and is no `Option`.
    pub required: bool,
    /// Its default, unless that is a secret or holds one.
    pub default: Option<Value>,
    /// Whether it is marked `#[serde(flatten)]`.
    pub flatten: bool,
    /// Whether it is marked `secret`.
    pub secret: bool,
}

/// A variant of an enum.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct VariantMetadata {
    /// serde's name.
    pub name: &'static str,
    /// What a person sees: its `label`, else its name.
    pub label: &'static str,
    /// Its doc comment.
    pub description: Option<&'static str>,
    /// Its data.
    pub fields: Vec<FieldMetadata>,
}

impl Pattern {
    pub(super) fn of(shape: &Shape) -> Self {
        match shape.core() {
            Kind::Enum(_) => Self::Select,
            Kind::Struct(_) | Kind::Tuple(_) | Kind::Array { .. } | Kind::Unit => Self::Survey,
            Kind::Bool => Self::Affirm,
            Kind::Option(_) => Self::Optional,
            Kind::List { .. } | Kind::Map { .. } => Self::Collection,
            _ => Self::Primitive,
        }
    }
}

impl TypeMetadata {
    pub(super) fn of(shape: &Shape, names: &TypeNames) -> Self {
        let variant = |variant: &Variant| VariantMetadata {
            name: variant.name,
            label: variant.shown(),
            description: variant.doc,
            fields: fields(&variant.payload, names),
        };
        let (fields, variants) = match shape.kind {
            Kind::Enum(choice) => (Vec::new(), choice.variants.iter().map(variant).collect()),
            ref kind => (fields(kind, names), Vec::new()),
        };
        Self {
            type_name: names.of(shape),
            description: shape.prompts.plain,
            pattern: Pattern::of(shape),
            fields,
            variants,
        }
    }
}

fn fields(kind: &Kind, names: &TypeNames) -> Vec<FieldMetadata> {
    let describe = |field: &Field| {
        let default = match field.default {
            Some(default) if !field.holds_secret() => Some(default()),
            _ => None,
        };
        FieldMetadata {
            name: field.name,
            type_name: names.of_field(field),
            description: field.prompts.plain,
            required: field.is_required(),
            default,
            flatten: field.flatten,
            secret: field.secret,
        }
    };
    kind.fields().into_iter().map(describe).collect()
}

/// Each field of a type, with its name: `host`, `Basic.user` in a variant, and none in a newtype.
pub(super) fn places(shape: &Shape) -> Vec<(Option<String>, &'static Field)> {
    let mut places = Vec::new();
    match shape.kind {
        Kind::Enum(choice) => {
            for variant in choice.variants {
                for field in variant.payload.fields() {
                    places.push((Some(format!("{}.{}", variant.name, field.name)), field));
                }
            }
        }
        Kind::Newtype(field) => places.push((None, field)),
        kind => {
            for field in kind.fields() {
                places.push((Some(field.name.to_owned()), field));
            }
        }
    }
    places
}
