//! Lets the compiler choose what to do with a type by the traits that it has.
//!
//! A method of [`TypeProbe`] applies where its bounds hold. Elsewhere the call goes on, through
//! `Deref`, to the method of the same name on [`SecondChoice`], and then on [`LastChoice`].

use std::any::type_name;
use std::fmt::Display;
use std::marker::PhantomData;
use std::ops::Deref;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{CheckedElsewhere, Edit, Literal, ToCodeLiteral, default_json, no_literal};
use crate::value::shape::{Number, Shape};
use crate::value::traits::Elicitation;

pub struct TypeProbe<T: ?Sized>(PhantomData<T>);
pub struct SecondChoice<T: ?Sized>(PhantomData<T>);
pub struct LastChoice<T: ?Sized>(PhantomData<T>);

impl<T: ?Sized> Deref for TypeProbe<T> {
    type Target = SecondChoice<T>;

    fn deref(&self) -> &SecondChoice<T> {
        &SecondChoice(PhantomData)
    }
}

impl<T: ?Sized> Deref for SecondChoice<T> {
    type Target = LastChoice<T>;

    fn deref(&self) -> &LastChoice<T> {
        &LastChoice(PhantomData)
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has neither a shape nor a schema",
    label = "nothing says what this looks like in JSON",
    note = "put `#[elicit]` on the type, derive `JsonSchema` for it, or name the type that is sent with `#[schemars(with = \"String\")]`"
)]
pub trait Described: JsonSchema {}

#[diagnostic::do_not_recommend]
impl<T: JsonSchema + ?Sized> Described for T {}

impl<T: ?Sized> TypeProbe<T> {
    pub const NEW: Self = Self(PhantomData);

    pub fn of(_: &T) -> Self {
        Self::NEW
    }
}

impl<T: Elicitation> TypeProbe<T> {
    pub fn shape(&self) -> &'static Shape {
        T::SHAPE
    }

    pub fn require_schema(&self, _: &mut Edit<'_>) {}

    pub fn offer_schema(&self, _: &mut Edit<'_>) {}

    /// A type without a shape has had its error already, and gets none for this.
    pub fn require_literal<'a>(&self, value: &'a T) -> &'a dyn ToCodeLiteral
    where
        T: ToCodeLiteral,
    {
        value
    }
}

impl<T: ToCodeLiteral> TypeProbe<T> {
    pub fn offer_literal<'a>(&self, value: &'a T) -> &'a dyn ToCodeLiteral {
        value
    }
}

impl<T: JsonSchema> TypeProbe<T> {
    pub fn offer_rules(&self, edit: &mut Edit<'_>) {
        edit.adopt_schema_of::<T>();
    }

    pub fn own_schema(&self, generator: &mut SchemaGenerator) -> Option<Schema> {
        Some(T::json_schema(generator))
    }

    /// The shape of a field's own type is no guide where this type's schema describes the field.
    pub fn unless_schema(&self, _: &'static Shape) -> &'static Shape {
        Value::SHAPE
    }
}

impl<T: Serialize> TypeProbe<T> {
    pub fn json(&self, value: &T) -> Value {
        default_json(value)
    }
}

impl<T: Copy + Into<Number>> TypeProbe<T> {
    pub fn number<V>(&self, value: &T, _: V) -> Option<Number> {
        Some((*value).into())
    }
}

impl<T: Display + ?Sized> TypeProbe<T> {
    pub fn text<V>(&self, value: &T, _: V) -> Option<String> {
        Some(value.to_string())
    }
}

impl<T: JsonSchema + ?Sized> SecondChoice<T> {
    pub fn offer_schema(&self, edit: &mut Edit<'_>) {
        edit.replace_with::<T>();
    }
}

impl<T: JsonSchema + DeserializeOwned> SecondChoice<T> {
    pub fn require_schema(&self, edit: &mut Edit<'_>) {
        edit.replace_with_readable::<T>();
    }
}

/// Such as a `LazyLock<Regex>`.
impl<T: Deref<Target: Display>> SecondChoice<T> {
    pub fn text<V>(&self, value: &T, _: V) -> Option<String> {
        Some(value.deref().to_string())
    }
}

impl<T: ?Sized> LastChoice<T> {
    pub fn shape(&self) -> &'static Shape {
        Value::SHAPE
    }

    pub fn require_schema(&self, edit: &mut Edit<'_>)
    where
        T: Described,
    {
        edit.replace_with::<T>();
    }

    pub fn offer_schema(&self, _: &mut Edit<'_>) {}

    pub fn offer_rules(&self, _: &mut Edit<'_>) {}

    pub fn own_schema(&self, _: &mut SchemaGenerator) -> Option<Schema> {
        None
    }

    pub fn unless_schema(&self, shape: &'static Shape) -> &'static Shape {
        shape
    }

    pub fn require_literal<'a>(&self, value: &'a T) -> &'a dyn ToCodeLiteral {
        self.offer_literal(value)
    }

    pub fn offer_literal<'a>(&self, _: &'a T) -> &'a dyn ToCodeLiteral {
        &Self(PhantomData)
    }

    pub fn json(&self, _: &T) -> Value {
        Value::Null
    }

    pub fn number<V: CheckedElsewhere>(&self, _: &T, _: V) -> Option<Number> {
        None
    }

    pub fn text<V: CheckedElsewhere>(&self, _: &T, _: V) -> Option<String> {
        None
    }
}

impl<T: ?Sized> ToCodeLiteral for LastChoice<T> {
    fn to_code_literal(&self) -> Literal {
        no_literal(type_name::<T>(), "the type has no `ToCodeLiteral`")
    }
}

/// Stands in for the functions that serde derives, where a field's type lacks serde's traits.
///
/// The type's shape then fails to compile, so these are never built.
pub trait SerdeStubs {
    fn serialize<T, S: Serializer>(_: &T, _: S) -> Result<S::Ok, S::Error> {
        const { panic!("a field's type lacks `Serialize`") }
    }

    fn deserialize<'de, T, D: Deserializer<'de>>(_: D) -> Result<T, D::Error> {
        const { panic!("a field's type lacks `Deserialize`") }
    }
}

impl<T> SerdeStubs for T {}
