//! Reads and writes a field as its `with` type.

use std::any::type_name;
use std::fmt::{Debug, Display};
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::Value;

use super::{Literal, default_json};
use crate::value::constraint::{Invalid, Reason};
use crate::value::json;
use crate::value::literal::{Code, NoLiteral, ToCodeLiteral};
use crate::value::traits::Elicitation;

/// A conversion between a field's type `T` and the type that crosses the wire in its place.
#[diagnostic::on_unimplemented(
    message = "this proxy cannot stand in for `{T}`",
    note = "the proxy needs `#[elicit]` and `From` or `TryFrom` both ways, which `#[elicit(remote = …)]` gives; `{T}` needs `Clone`",
    note = "for a `Vec` or an `Option`, write `with = Vec<Proxy>` or `with = Option<Proxy>`"
)]
pub trait Proxy<T> {
    type Wire: Elicitation;

    fn wire(value: &T) -> Result<Self::Wire, String>;

    fn original(wire: Self::Wire) -> Result<T, String>;

    fn literal(value: &T) -> Literal;

    fn serialize<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        Self::wire(value)
            .map_err(ser::Error::custom)?
            .serialize(serializer)
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        Self::original(Self::Wire::deserialize(deserializer)?).map_err(de::Error::custom)
    }

    fn json(default: T) -> Value {
        Self::wire(&default).map(default_json).unwrap_or_default()
    }

    fn read(json: &Value) -> Result<T, String> {
        Self::original(json::from_value(json).map_err(|error| error.to_string())?)
    }

    fn check(json: &Value, validate: fn(&T) -> Result<(), String>) -> Result<(), String> {
        validate(&Self::read(json)?)
    }

    fn to_check(value: &T, field: &'static str) -> Result<Self::Wire, Invalid> {
        Self::wire(value).map_err(|reason| Invalid::new(field, Reason::Stated(reason)))
    }
}

pub struct Via<P>(PhantomData<P>);
pub struct EachVia<V>(PhantomData<V>);
pub struct OptionVia<V>(PhantomData<V>);
pub struct ArcVia<V>(PhantomData<V>);
pub struct BoxVia<V>(PhantomData<V>);

#[diagnostic::do_not_recommend]
impl<T, P> Proxy<T> for Via<P>
where
    T: Clone + TryInto<P, Error: Display>,
    P: Elicitation + ToCodeLiteral + TryInto<T, Error: Debug + Display>,
{
    type Wire = P;

    fn wire(value: &T) -> Result<P, String> {
        value.clone().try_into().map_err(|error| error.to_string())
    }

    fn original(wire: P) -> Result<T, String> {
        wire.try_into().map_err(|error| error.to_string())
    }

    fn literal(value: &T) -> Literal {
        let wire = Self::wire(value).map_err(|reason| NoLiteral::new(type_name::<T>(), reason))?;
        let code = wire.to_code_literal()?;
        Ok(match wire.mirror_literal() {
            Some(_) => code,
            None => code.between("TryInto::try_into(", ").expect(\"a valid value\")"),
        })
    }
}

#[diagnostic::do_not_recommend]
impl<T, V: Proxy<T>> Proxy<Vec<T>> for EachVia<V> {
    type Wire = Vec<V::Wire>;

    fn wire(items: &Vec<T>) -> Result<Self::Wire, String> {
        items.iter().map(V::wire).collect()
    }

    fn original(wire: Self::Wire) -> Result<Vec<T>, String> {
        wire.into_iter().map(V::original).collect()
    }

    fn literal(items: &Vec<T>) -> Literal {
        let items: Result<Vec<_>, _> = items.iter().map(V::literal).collect();
        Ok(Code::list(items?).between("vec![", "]"))
    }
}

#[diagnostic::do_not_recommend]
impl<T, V: Proxy<T>> Proxy<Option<T>> for OptionVia<V> {
    type Wire = Option<V::Wire>;

    fn wire(value: &Option<T>) -> Result<Self::Wire, String> {
        value.as_ref().map(V::wire).transpose()
    }

    fn original(wire: Self::Wire) -> Result<Option<T>, String> {
        wire.map(V::original).transpose()
    }

    fn literal(value: &Option<T>) -> Literal {
        match value {
            Some(value) => Ok(V::literal(value)?.between("Some(", ")")),
            None => Ok(Code::new("None")),
        }
    }
}

macro_rules! pointers {
    ($($via:ident $pointer:ident $new:literal;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T, V: Proxy<T>> Proxy<$pointer<T>> for $via<V> {
            type Wire = V::Wire;

            fn wire(value: &$pointer<T>) -> Result<V::Wire, String> {
                V::wire(value)
            }

            fn original(wire: V::Wire) -> Result<$pointer<T>, String> {
                V::original(wire).map($pointer::new)
            }

            fn literal(value: &$pointer<T>) -> Literal {
                Ok(V::literal(value)?.between($new, ")"))
            }
        }
    )*};
}

pointers! {
    ArcVia Arc "std::sync::Arc::new(";
    BoxVia Box "Box::new(";
}
