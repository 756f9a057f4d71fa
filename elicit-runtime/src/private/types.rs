//! What the expansion of a type calls.

mod operands;
mod probe;
mod proxies;

use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{self, DeserializeOwned};
use serde::{Deserializer, Serialize};
use serde_json::Value;

use crate::call::round::{Halt, Question, Round};

pub use schemars::{Schema, SchemaGenerator};
pub use std::any::type_name;
pub use std::borrow::Cow;
pub use std::option::Option;
pub use std::result::Result;
pub use std::string::{String, ToString};
pub use std::vec::Vec;

pub use self::operands::*;
pub use self::probe::*;
pub use self::proxies::*;
pub use crate::__elicit_origin as origin;
pub use crate::value::constraint::Invalid;
pub use crate::value::constraint::typed::*;
pub use crate::value::json::deserializer;
pub use crate::value::literal::parts::*;
pub use crate::value::literal::paths::*;
pub use crate::value::literal::splice::Splices;
pub use crate::value::literal::{Code, ToCodeLiteral};
pub use crate::value::schema::Edit;
pub use crate::value::shape::rules::Rules;
pub use crate::value::shape::{Field, Format, Fragment, Shape, Tagging, Variant};
pub use crate::value::traits::{Elicitation, Select};

/// The supertraits of `Elicitation`, as one bound.
pub trait Portable: Serialize + DeserializeOwned + 'static {}

impl<T: Serialize + DeserializeOwned + 'static> Portable for T {}

pub type Name = Cow<'static, str>;

pub fn schema_name<T: Elicitation>() -> Name {
    T::SHAPE.name.into()
}

pub fn schema_id<T: Elicitation>() -> Name {
    (T::SHAPE.rust_type)().into()
}

pub fn json_schema<T: Elicitation>(generator: &mut SchemaGenerator) -> Schema {
    crate::value::schema::of_shape(T::SHAPE, generator)
}

/// A default that serde cannot write becomes `null`, which is then refused like any wrong value.
pub fn default_json<T: Serialize>(value: T) -> Value {
    crate::value::json::to_value(&value).unwrap_or_default()
}

/// Calls a function or a closure, whose argument's type is then known.
pub fn call_with<T, R>(argument: T, function: impl FnOnce(T) -> R) -> R {
    function(argument)
}

/// Calls a mirror's `try_build`.
pub fn try_build<M, T, E: Display>(
    mirror: M,
    build: impl FnOnce(M) -> Result<T, E>,
) -> Result<T, Invalid> {
    build(mirror).map_err(unparsed)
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

impl Round {
    /// Has the bound of `Field::new`, so that a type without a shape gets one error and not two.
    pub fn ask_by_shape<T: Elicitation>(
        &self,
        name: &str,
        question: &Question,
    ) -> Result<Option<T>, Halt> {
        self.ask(name, question)
    }
}

/// What a field's own reader gave, if it passes the field's checks.
pub fn validated<T>(
    read: Result<T, impl Display>,
    validate: fn(&T) -> Result<(), String>,
) -> Result<T, String> {
    let value = read.map_err(|error| error.to_string())?;
    validate(&value).map(|()| value)
}

pub fn reason_of(check: impl FnOnce() -> Result<(), Invalid>) -> Result<(), String> {
    check().map_err(|invalid| invalid.to_string())
}

/// A doc comment that a macro wrote, up to its first heading or code block.
pub const fn prose(comment: &'static str) -> &'static str {
    let comment = comment.trim_ascii();
    let mut rest = comment.as_bytes();
    while let [_, tail @ ..] = rest {
        if matches!(
            rest,
            [b'\n', b'#', b' ' | b'#', ..] | [b'\n', b'`', b'`', b'`', ..]
        ) {
            break;
        }
        rest = tail;
    }
    comment
        .split_at(comment.len() - rest.len())
        .0
        .trim_ascii_end()
}
