//! What `#[elicit]` and `#[derive(Elicit)]` give a type.

mod compiled;
mod constraints;
#[doc(hidden)]
pub mod foreign;
mod generics;
#[doc(hidden)]
pub mod literals;
mod wire;

use std::fmt::Debug;

use elicit_runtime::ElicitComplete;
use serde::de::DeserializeOwned;
use serde_json::Value;

fn refusal<T: DeserializeOwned + Debug>(json: Value) -> String {
    serde_json::from_value::<T>(json).unwrap_err().to_string()
}

fn schema<T: ElicitComplete>() -> Value {
    schemars::schema_for!(T).to_value()
}

/// The value is written as `json`, is read back from it, and `json` fits the schema of its shape.
#[track_caller]
fn travels_as<T: ElicitComplete + PartialEq + Debug>(value: T, json: Value) {
    assert_eq!(serde_json::to_value(&value).unwrap(), json);
    let schema = schema::<T>();
    assert!(
        jsonschema::is_valid(&schema, &json),
        "{json} against {schema}"
    );
    assert_eq!(serde_json::from_value::<T>(json).unwrap(), value);
}

/// The expression is its own value's literal, so that literal compiles and is equal to the value.
macro_rules! spells_itself {
    ($($ty:ty = $value:expr;)*) => {$(
        let value: $ty = $value;
        let code = elicit_runtime::literal::Code::of(&value).unwrap();
        let dense = |source: &str| source.replace([' ', '\n'], "");
        assert_eq!(dense(code.source()), dense(stringify!($value)));
    )*};
}
use spells_itself;
