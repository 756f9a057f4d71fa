//! The variants of an enum, and where serde puts their names.

use serde_json::{Map, Value};

use super::{Edits, Field, Kind};

/// serde's representation of an enum.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tagging {
    /// `"name"` or `{"name": payload}`, which is serde's default.
    External,
    /// `#[serde(tag = "…")]`.
    Internal(&'static str),
    /// `#[serde(tag = "…", content = "…")]`.
    Adjacent(&'static str, &'static str),
    /// `#[serde(untagged)]`.
    Untagged,
}

/// The variants of an enum, and how they are told apart.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Enum {
    pub(crate) tagging: Tagging,
    pub(crate) variants: &'static [Variant],
    /// A variant is matched by its name alone, letter for letter.
    pub(crate) exact: bool,
}

impl Enum {
    pub(crate) const fn new(tagging: Tagging, variants: &'static [Variant]) -> Self {
        Self {
            tagging,
            variants,
            exact: false,
        }
    }

    pub(crate) fn is_tagged(self, variant: &Variant) -> bool {
        variant.tagging(self.tagging) != Tagging::Untagged
    }

    pub(crate) fn is_all_tagged(self) -> bool {
        self.untagged().next().is_none()
    }

    pub(crate) fn tagged(self) -> impl Iterator<Item = &'static Variant> + Clone {
        let variants = self.variants.iter();
        variants.filter(move |variant| self.is_tagged(variant))
    }

    pub(crate) fn untagged(self) -> impl Iterator<Item = &'static Variant> + Clone {
        let variants = self.variants.iter();
        variants.filter(move |variant| !self.is_tagged(variant))
    }
}

/// A variant of an enum.
#[derive(Debug, Clone, Copy)]
pub struct Variant {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) label: Option<&'static str>,
    pub(crate) doc: Option<&'static str>,
    /// `Unit`, `Newtype`, `Tuple` or `Struct`.
    pub(crate) payload: Kind,
    pub(crate) untagged: bool,
    /// In a plain type, the rules of the payload as text, for telling whether two are alike.
    pub(crate) payload_schema: Option<&'static str>,
    pub(crate) edits: Option<Edits>,
}

impl Variant {
    pub(crate) const fn new(name: &'static str, payload: Kind) -> Self {
        Self {
            name,
            aliases: &[],
            label: None,
            doc: None,
            payload,
            untagged: false,
            payload_schema: None,
            edits: None,
        }
    }

    /// A variant without data, under serde's name for it.
    pub const fn unit(name: &'static str) -> Self {
        Self::new(name, Kind::Unit)
    }

    /// A variant with one unnamed field.
    pub const fn newtype(name: &'static str, field: &'static Field) -> Self {
        Self::new(name, Kind::Newtype(field))
    }

    /// A variant with several unnamed fields.
    pub const fn tuple(name: &'static str, fields: &'static [Field]) -> Self {
        Self::new(name, Kind::Tuple(fields))
    }

    /// A variant with named fields.
    pub const fn structure(name: &'static str, fields: &'static [Field]) -> Self {
        Self::new(name, Kind::Struct(fields))
    }

    /// Sets the other names under which the variant is read.
    pub const fn aliases(mut self, aliases: &'static [&'static str]) -> Self {
        self.aliases = aliases;
        self
    }

    /// Sets the words that a person sees in place of the name.
    pub const fn label(mut self, label: &'static str) -> Self {
        self.label = Some(label);
        self
    }

    /// Sets the variant's documentation.
    pub const fn doc(mut self, doc: &'static str) -> Self {
        self.doc = Some(doc);
        self
    }

    /// Marks this variant alone as `#[serde(untagged)]`.
    pub const fn untagged(mut self) -> Self {
        self.untagged = true;
        self
    }

    /// The label, else the name.
    pub(crate) fn shown(&self) -> &'static str {
        self.label.unwrap_or(self.name)
    }

    pub(crate) fn is_unit(&self) -> bool {
        matches!(self.payload, Kind::Unit)
    }

    /// How this variant is tagged, in an enum with this tagging.
    pub(crate) fn tagging(&self, of_enum: Tagging) -> Tagging {
        if self.untagged {
            Tagging::Untagged
        } else {
            of_enum
        }
    }

    /// Writes this variant around its payload, as serde would.
    pub(crate) fn wrap(&self, tagging: Tagging, payload: Value) -> Value {
        let entry = |key: &str, value: Value| Map::from_iter([(key.to_owned(), value)]);
        match self.tagging(tagging) {
            Tagging::Untagged => payload,
            Tagging::External if self.is_unit() => self.name.into(),
            Tagging::External => entry(self.name, payload).into(),
            Tagging::Internal(tag) => {
                let mut object = entry(tag, self.name.into());
                if let Value::Object(fields) = payload {
                    object.extend(fields);
                }
                object.into()
            }
            Tagging::Adjacent(tag, content) => {
                let mut object = entry(tag, self.name.into());
                if !self.is_unit() {
                    object.insert(content.to_owned(), payload);
                }
                object.into()
            }
        }
    }
}
