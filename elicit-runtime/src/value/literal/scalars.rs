//! The literals of types without parts.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::{Map, Value};

use super::{Code, Dependency, NoLiteral, ToCodeLiteral};

/// An expression that parses `text` as the type at `path`.
pub(crate) fn parsed(text: &str, path: &str) -> Code {
    Code::scalar(
        format!("{text:?}.parse::<{path}>().expect(\"a valid value\")"),
        false,
    )
}

/// `Debug` escapes quotes, backslashes, and the control and bidirectional characters.
fn string(text: &str) -> Code {
    Code::scalar(format!("String::from({text:?})"), true)
}

/// An expression that parses JSON `text` as serde_json's type at `path`.
fn json(text: &str, path: &str) -> Code {
    let serde_json =
        Dependency::version("serde_json", "1").features(["float_roundtrip", "preserve_order"]);
    parsed(text, path).needing(serde_json)
}

/// Each row has a type, and the expression for the literal of its value.
macro_rules! literals {
    ($($ty:ty, |$value:pat_param| $code:expr;)*) => {$(
        impl ToCodeLiteral for $ty {
            fn to_code_literal(&self) -> Result<Code, NoLiteral> {
                let $value = self;
                Ok($code)
            }
        }
    )*};
}

macro_rules! integers {
    ($($integer:ident)*) => {$(
        literals! {
            $integer, |value| Code::scalar(format!("{value}{}", stringify!($integer)), false);
            NonZero<$integer>, |value| {
                value.get().to_code_literal()?.between("std::num::NonZero::new(", ").expect(\"not zero\")")
            };
        }
    )*};
}

macro_rules! floats {
    ($($float:ident)*) => {$(
        literals! {
            $float, |&value| {
                let name = stringify!($float);
                let source = match value {
                    $float::INFINITY => format!("{name}::INFINITY"),
                    $float::NEG_INFINITY => format!("{name}::NEG_INFINITY"),
                    _ if value.is_nan() => format!("{name}::NAN"),
                    _ => format!("{value:?}{name}"),
                };
                Code::scalar(source, false)
            };
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
floats!(f32 f64);

literals! {
    (), |()| Code::new("()");
    bool, |value| Code::scalar(value.to_string(), false);
    char, |value| Code::scalar(format!("{value:?}"), false);
    &str, |text| Code::new(format!("{text:?}"));
    String, |text| string(text);
    Box<str>, |text| string(text).between("Box::<str>::from(", ")");
    Arc<str>, |text| string(text).between("std::sync::Arc::<str>::from(", ")");
    Cow<'_, str>, |text| string(text).between("std::borrow::Cow::<str>::Owned(", ")");
    PathBuf, |path| {
        let text = path.to_str().ok_or_else(|| NoLiteral::new("PathBuf", "the path is not UTF-8"))?;
        Code::scalar(format!("std::path::PathBuf::from({text:?})"), false)
    };
    Duration, |duration| Code::new(match (duration.as_secs(), duration.subsec_nanos()) {
        (secs, 0) => format!("std::time::Duration::from_secs({secs})"),
        (secs, nanos) => format!("std::time::Duration::new({secs}, {nanos})"),
    });
    SystemTime, |time| match time.duration_since(UNIX_EPOCH) {
        Ok(after) => after.to_code_literal()?.between("(std::time::UNIX_EPOCH + ", ")"),
        Err(before) => before.duration().to_code_literal()?.between("(std::time::UNIX_EPOCH - ", ")"),
    };
    serde_json::Number, |number| json(&number.to_string(), "serde_json::Number");
    Value, |value| json(&value.to_string(), "serde_json::Value");
    Map<String, Value>, |object| {
        json(&Value::Object(object.clone()).to_string(), "serde_json::Map<String, serde_json::Value>")
    };
}

impl<T: ?Sized> ToCodeLiteral for PhantomData<T> {
    fn to_code_literal(&self) -> Result<Code, NoLiteral> {
        Ok(Code::new("std::marker::PhantomData"))
    }
}
