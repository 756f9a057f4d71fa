//! Numbers, strings and the other types without parts.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::value::shape::{Field, Kind, Range, Shape};
use crate::value::traits::Elicitation;

macro_rules! shapes {
    ($($ty:ty => $name:expr, $kind:expr;)*) => {$(
        impl Elicitation for $ty {
            const SHAPE: &'static Shape = &Shape::new::<Self>($name, $kind);
        }
    )*};
}

macro_rules! integers {
    ($($integer:ident)*) => {$(
        shapes! {
            $integer => stringify!($integer), Kind::Integer {
                min: $integer::MIN as i128,
                max: $integer::MAX as u128,
                nonzero: false,
            };
            NonZero<$integer> => concat!("NonZero<", stringify!($integer), ">"), Kind::Integer {
                min: NonZero::<$integer>::MIN.get() as i128,
                max: $integer::MAX as u128,
                nonzero: true,
            };
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

shapes! {
    () => "()", Kind::Unit;
    bool => "bool", Kind::Bool;
    f32 => "f32", Kind::Float { single: true, keeps_integers: false };
    f64 => "f64", Kind::Float { single: false, keeps_integers: false };
    serde_json::Number => "Number", Kind::Float { single: false, keeps_integers: true };
    String => "String", Kind::String;
    PathBuf => "PathBuf", Kind::String;
    Duration => "Duration", Kind::Duration;
    serde_json::Value => "Value", Kind::Any;
}

impl Elicitation for char {
    const SHAPE: &'static Shape = &Shape::new::<Self>("char", Kind::String)
        .min_len(1)
        .max_len(1);
}

impl Elicitation for SystemTime {
    const SHAPE: &'static Shape = &Shape::structure::<Self>(
        "SystemTime",
        &[
            Field::new::<u64>("secs_since_epoch").range(|| Range::new(..=i64::MAX)),
            Field::new::<u32>("nanos_since_epoch")
                .range(|| Range::new(..1_000_000_000))
                .default(|| 0.into()),
        ],
    );
}

impl Elicitation for Box<str> {
    const SHAPE: &'static Shape = String::SHAPE;
}

impl Elicitation for Arc<str> {
    const SHAPE: &'static Shape = String::SHAPE;
}

impl Elicitation for Cow<'static, str> {
    const SHAPE: &'static Shape = String::SHAPE;
}

impl<T: ?Sized + 'static> Elicitation for PhantomData<T> {
    const SHAPE: &'static Shape = <()>::SHAPE;
}
