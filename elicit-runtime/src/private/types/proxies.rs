//! Reads and writes a field or a parameter as its `with` type.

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

/// The way from the type that crosses the wire to a parameter's type `T`.
#[diagnostic::on_unimplemented(
    message = "this proxy cannot be turned into `{T}`",
    note = "the proxy needs `#[elicit]`, and `{T}` needs `From` or `TryFrom` for it, which `#[elicit(remote = …)]` gives",
    note = "for a `Vec` or an `Option`, write `with = Vec<Proxy>` or `with = Option<Proxy>`"
)]
pub trait Inward<T> {
    type Wire: Elicitation;

    fn original(wire: Self::Wire) -> Result<T, String>;

    /// An expression of type `T`.
    fn spelled(wire: &Self::Wire) -> Literal;

    fn admit(json: &Value, validate: fn(&T) -> Result<(), String>) -> Result<(), String> {
        let wire = json::from_value(json).map_err(|error| error.to_string())?;
        validate(&Self::original(wire)?)
    }
}

/// The way back too, which a field, a `default` and a `prefill` need.
#[diagnostic::on_unimplemented(
    message = "this proxy cannot stand in for `{T}`",
    note = "the proxy needs `#[elicit]` and `From` or `TryFrom` both ways, which `#[elicit(remote = …)]` gives unless it is `input_only`; `{T}` needs `Clone`",
    note = "for a `Vec` or an `Option`, write `with = Vec<Proxy>` or `with = Option<Proxy>`"
)]
pub trait Proxy<T> {
    type Wire: Elicitation;

    /// As a supertrait, this would give a bad proxy a second error.
    type Inward: Inward<T, Wire = Self::Wire>;

    fn wire(value: &T) -> Result<Self::Wire, String>;

    fn literal(value: &T) -> Literal {
        let wire = Self::wire(value).map_err(|reason| NoLiteral::new(type_name::<T>(), reason))?;
        Self::Inward::spelled(&wire)
    }

    fn serialize<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        Self::wire(value)
            .map_err(ser::Error::custom)?
            .serialize(serializer)
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        Self::Inward::original(Self::Wire::deserialize(deserializer)?).map_err(de::Error::custom)
    }

    fn json(default: T) -> Value {
        Self::wire(&default).map(default_json).unwrap_or_default()
    }

    fn check(json: &Value, validate: fn(&T) -> Result<(), String>) -> Result<(), String> {
        Self::Inward::admit(json, validate)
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

/// An expression of type `T`, from the proxy that stands for it.
pub fn proxied<T>(proxy: &dyn ToCodeLiteral) -> Literal {
    if proxy.mirror_literal().is_some() {
        return proxy.to_code_literal();
    } else if proxy.wrapped_type() == Some(type_name::<T>()) {
        return proxy.original_literal();
    }
    let code = proxy.to_code_literal()?;
    Ok(code.between("TryInto::try_into(", ").expect(\"a valid value\")"))
}

#[diagnostic::do_not_recommend]
impl<T, P> Inward<T> for Via<P>
where
    P: Elicitation + ToCodeLiteral + TryInto<T, Error: Debug + Display>,
{
    type Wire = P;

    fn original(wire: P) -> Result<T, String> {
        wire.try_into().map_err(|error| error.to_string())
    }

    fn spelled(wire: &P) -> Literal {
        proxied::<T>(wire)
    }
}

#[diagnostic::do_not_recommend]
impl<T, P> Proxy<T> for Via<P>
where
    T: Clone + TryInto<P, Error: Display>,
    P: Elicitation + ToCodeLiteral + TryInto<T, Error: Debug + Display>,
{
    type Wire = P;
    type Inward = Self;

    fn wire(value: &T) -> Result<P, String> {
        value.clone().try_into().map_err(|error| error.to_string())
    }
}

#[diagnostic::do_not_recommend]
impl<T, V: Inward<T>> Inward<Vec<T>> for EachVia<V> {
    type Wire = Vec<V::Wire>;

    fn original(wire: Self::Wire) -> Result<Vec<T>, String> {
        wire.into_iter().map(V::original).collect()
    }

    fn spelled(wire: &Self::Wire) -> Literal {
        let items: Result<Vec<_>, _> = wire.iter().map(V::spelled).collect();
        Ok(Code::list(items?).between("vec![", "]"))
    }
}

#[diagnostic::do_not_recommend]
impl<T, V: Proxy<T>> Proxy<Vec<T>> for EachVia<V> {
    type Wire = Vec<V::Wire>;
    type Inward = EachVia<V::Inward>;

    fn wire(items: &Vec<T>) -> Result<Self::Wire, String> {
        items.iter().map(V::wire).collect()
    }
}

#[diagnostic::do_not_recommend]
impl<T, V: Inward<T>> Inward<Option<T>> for OptionVia<V> {
    type Wire = Option<V::Wire>;

    fn original(wire: Self::Wire) -> Result<Option<T>, String> {
        wire.map(V::original).transpose()
    }

    fn spelled(wire: &Self::Wire) -> Literal {
        match wire {
            Some(wire) => Ok(V::spelled(wire)?.between("Some(", ")")),
            None => Ok(Code::new("None")),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T, V: Proxy<T>> Proxy<Option<T>> for OptionVia<V> {
    type Wire = Option<V::Wire>;
    type Inward = OptionVia<V::Inward>;

    fn wire(value: &Option<T>) -> Result<Self::Wire, String> {
        value.as_ref().map(V::wire).transpose()
    }
}

macro_rules! pointers {
    ($($via:ident $pointer:ident $new:literal;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T, V: Inward<T>> Inward<$pointer<T>> for $via<V> {
            type Wire = V::Wire;

            fn original(wire: V::Wire) -> Result<$pointer<T>, String> {
                V::original(wire).map($pointer::new)
            }

            fn spelled(wire: &V::Wire) -> Literal {
                Ok(V::spelled(wire)?.between($new, ")"))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T, V: Proxy<T>> Proxy<$pointer<T>> for $via<V> {
            type Wire = V::Wire;
            type Inward = $via<V::Inward>;

            fn wire(value: &$pointer<T>) -> Result<V::Wire, String> {
                V::wire(value)
            }
        }
    )*};
}

pointers! {
    ArcVia Arc "std::sync::Arc::new(";
    BoxVia Box "Box::new(";
}
