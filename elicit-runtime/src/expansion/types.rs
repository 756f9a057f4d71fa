//! What the expansion of a type calls.

mod constraints;
mod literals;
mod proxies;

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use schemars::{Schema, SchemaGenerator};
use serde::de::{self, DeserializeOwned};
use serde::{Deserializer, Serialize};
use serde_json::Value;

pub use std::borrow::Cow;
pub use std::option::Option;
pub use std::result::Result;
pub use std::string::{String, ToString};
pub use std::vec::Vec;

pub use self::constraints::*;
pub use self::literals::*;
pub use self::proxies::*;
pub use crate::literal::splice::Splices;
pub use crate::shape::{Field, Format, Fragment, Shape, Tagging, Variant};
pub use crate::{
    __elicit_origin as origin, __elicit_schema_from_shape as schema_from_shape, Elicitation,
    Invalid, Select, ToCodeLiteral,
};

/// The supertraits of `Elicitation`, as one bound.
pub trait Portable: Serialize + DeserializeOwned + 'static {}

impl<T: Serialize + DeserializeOwned + 'static> Portable for T {}

/// The body of a `JsonSchema` impl that reads the type's shape.
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_schema_from_shape {
    () => {
        fn schema_name() -> $crate::__private::Cow<'static, ::core::primitive::str> {
            $crate::__private::schema_name(<Self as $crate::Elicitation>::SHAPE)
        }

        fn schema_id() -> $crate::__private::Cow<'static, ::core::primitive::str> {
            $crate::__private::schema_id(<Self as $crate::Elicitation>::SHAPE)
        }

        fn inline_schema() -> ::core::primitive::bool {
            true
        }

        fn json_schema(
            generator: &mut $crate::__private::schemars::SchemaGenerator,
        ) -> $crate::__private::schemars::Schema {
            $crate::__private::json_schema(<Self as $crate::Elicitation>::SHAPE, generator)
        }
    };
}

pub fn schema_name(shape: &Shape) -> Cow<'static, str> {
    shape.name.into()
}

pub fn schema_id(shape: &Shape) -> Cow<'static, str> {
    (shape.rust_type)().into()
}

pub fn json_schema(shape: &'static Shape, generator: &mut SchemaGenerator) -> Schema {
    crate::schema::of_shape(shape, generator)
}

/// A default that serde cannot write becomes `null`, which is then refused like any wrong value.
pub fn default_json<T: Serialize>(value: T) -> Value {
    crate::json::to_value(&value).unwrap_or_default()
}

/// Calls a function or a closure, whose argument's type is then known.
pub fn call_with<T, R>(argument: T, function: impl FnOnce(T) -> R) -> R {
    function(argument)
}

/// Compares as `==` does, but only what has `Eq`.
pub fn equal<T: Eq>(left: &T, right: &T) -> bool {
    left == right
}

pub fn from_text<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    struct Text<T>(PhantomData<T>);

    impl<T: FromStr<Err: Display>> de::Visitor<'_> for Text<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a string")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Text(PhantomData))
}
