//! What an expansion calls to keep the hidden parts of a prefilled value.
//!
//! Each trait is probed for, so a type that lacks one compiles, and fails only under `prefill`.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Inward, LastChoice, Proxy, SecondChoice, TypeProbe, Via};
pub use crate::value::hidden::{Conversion, Hidden, Keeper, Traits};
use crate::value::json;
use crate::value::shape::{Field, Shape};
use crate::value::traits::Elicitation;

/// Why a `prefill` of this parameter could never keep some part, if there is a reason.
pub fn prefill_problem<T: 'static>(
    field: &Field,
    keeper: fn(&Field) -> Keeper<T>,
    is_borrowed: bool,
) -> Option<String> {
    let lost = keeper(field).check(field.name, is_borrowed).err()?;
    Some(lost.to_string())
}

pub fn shape_of(field: &Field) -> &'static Shape {
    field.shape()
}

impl<T: Elicitation> TypeProbe<T> {
    pub fn keeper(&self) -> Keeper<T> {
        T::prefill_keeper()
    }
}

impl<T: Clone> TypeProbe<T> {
    pub fn cloner(&self) -> Option<fn(&T) -> T> {
        Some(T::clone)
    }
}

impl<T: PartialEq> TypeProbe<T> {
    pub fn comparer(&self) -> Option<fn(&T, &T) -> bool> {
        Some(T::eq)
    }
}

impl<T: Debug> SecondChoice<T> {
    pub fn comparer(&self) -> Option<fn(&T, &T) -> bool> {
        Some(|left, right| sorted_lines(left) == sorted_lines(right))
    }
}

/// Sorted, since two equal hash maps print their entries in different orders.
fn sorted_lines(value: &dyn Debug) -> Vec<String> {
    let mut lines = Vec::from_iter(format!("{value:#?}").lines().map(str::to_owned));
    lines.sort_unstable();
    lines
}

impl<T: Serialize> TypeProbe<T> {
    pub fn writer(&self) -> fn(&T) -> Option<Value> {
        |value| json::to_value(value).ok()
    }
}

impl<T: DeserializeOwned> TypeProbe<T> {
    pub fn reader(&self) -> fn(Value) -> Option<T> {
        |value| json::from_value(&value).ok()
    }
}

impl<T: 'static, P> TypeProbe<(T, P)>
where
    Via<P>: Proxy<T>,
{
    pub fn proxied(&self, traits: Traits<T>) -> Keeper<T> {
        let via = Conversion {
            write: |value| Via::<P>::wire(value).ok(),
            read: |proxy| <Via<P> as Proxy<T>>::Inward::original(proxy).ok(),
        };
        Keeper::proxied(traits, via)
    }
}

impl<T: 'static, P> LastChoice<(T, P)> {
    pub fn proxied(&self, _: Traits<T>) -> Keeper<T> {
        Keeper::unreachable()
    }
}

impl<T: 'static> LastChoice<T> {
    /// A type without a shape has had its error already.
    pub fn keeper(&self) -> Keeper<T> {
        Keeper::none()
    }

    pub fn cloner(&self) -> Option<fn(&T) -> T> {
        None
    }

    pub fn comparer(&self) -> Option<fn(&T, &T) -> bool> {
        None
    }

    pub fn writer(&self) -> fn(&T) -> Option<Value> {
        |_| None
    }

    pub fn reader(&self) -> fn(Value) -> Option<T> {
        |_| None
    }
}
