//! How forms and replies are written to a store. This is a stored format, so its serde names are fixed.
//!
//! The public types have no serde impls, which would make that format a part of the API. Each has a
//! private twin here, and a twin that lacks a field or a variant does not compile.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use super::wording::SpellingNote;
use super::{Choice, Field, Form, Input, Reply};
use crate::value::shape::Format;

/// A type that a store can hold. A field names this as `#[serde(with = "Stored")]`.
pub(crate) trait Stored: Sized {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;
    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

/// Gives `Serialize` to a [`Stored`] value.
pub(crate) struct ToStore<'a, T>(pub(crate) &'a T);

impl<T: Stored> Serialize for ToStore<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::serialize(self.0, serializer)
    }
}

/// Gives `Deserialize` to a [`Stored`] value.
#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct FromStore<T: Stored>(#[serde(with = "Stored")] pub(crate) T);

macro_rules! stored_as_twins {
    ($($public:ty => $twin:ty,)*) => {
        $(impl Stored for $public {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                <$twin>::serialize(self, serializer)
            }

            fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$twin>::deserialize(deserializer)
            }
        })*
    };
}

stored_as_twins! {
    Form => FormTwin,
    Field => FieldTwin,
    Input => InputTwin,
    Choice => ChoiceTwin,
    Format => FormatTwin,
    Reply => ReplyTwin,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Form")]
struct FormTwin {
    name: String,
    message: String,
    #[serde(with = "Stored")]
    fields: Vec<Field>,
    optional: bool,
    whole: Option<Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Field")]
struct FieldTwin {
    key: String,
    title: String,
    description: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spelling: Vec<SpellingNote>,
    #[serde(with = "Stored")]
    input: Input,
    required: bool,
    default: Option<Value>,
    problem: Option<String>,
    secret: bool,
    editing: bool,
    argument_path: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Input", rename_all = "snake_case")]
enum InputTwin {
    Text {
        min_len: usize,
        max_len: Option<usize>,
        #[serde(default, with = "Stored")]
        format: Option<Format>,
    },
    Integer {
        min: Option<i64>,
        max: Option<i64>,
    },
    Number {
        min: Option<f64>,
        max: Option<f64>,
    },
    Boolean,
    Choice(#[serde(with = "Stored")] Vec<Choice>),
    MultiSelect {
        #[serde(with = "Stored")]
        choices: Vec<Choice>,
        min: usize,
        max: Option<usize>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Choice")]
struct ChoiceTwin {
    value: String,
    label: String,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Format", rename_all = "kebab-case")]
enum FormatTwin {
    Email,
    Uri,
    Date,
    DateTime,
    Uuid,
    Hostname,
    Ipv4,
    Ipv6,
    Ip,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Reply", rename_all = "snake_case")]
enum ReplyTwin {
    Accept(Map<String, Value>),
    Decline,
    Cancel,
}

impl<T: Stored> Stored for Option<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_ref().map(ToStore).serialize(serializer)
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value: Option<FromStore<T>> = Deserialize::deserialize(deserializer)?;
        Ok(value.map(|value| value.0))
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter().map(ToStore))
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items: Vec<FromStore<T>> = Deserialize::deserialize(deserializer)?;
        Ok(items.into_iter().map(|item| item.0).collect())
    }
}

impl<T: Stored> Stored for BTreeMap<String, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, value)| (key, ToStore(value))))
    }

    fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let map: BTreeMap<String, FromStore<T>> = Deserialize::deserialize(deserializer)?;
        Ok(map.into_iter().map(|(key, value)| (key, value.0)).collect())
    }
}

#[cfg(test)]
mod tests {
    //! Samples of the stored format. They must go on being read and written, so never edit one.

    use super::{Form, Format, FromStore, Input, Stored, ToStore};
    use crate::form::Replies;

    const FORMS: &str = r#"[{"name":"turn","message":"Which?","fields":[
        {"key":"a","title":"A","description":"Digits.",
         "spelling":[{"sentence":"Digits.","gist":"digits"}],"input":"boolean","required":true,
         "default":false,"problem":"No.","secret":false,"editing":true,"argument_path":"x.a"},
        {"key":"b","title":"B","description":null,"input":"boolean","required":false,
         "default":null,"problem":null,"secret":true,"editing":false,"argument_path":null}
    ],"optional":true,"whole":{"kind":"struct"}}]"#;

    const INPUTS: &str = r#"[
        {"text":{"min_len":1,"max_len":9,"format":"email"}},
        {"text":{"min_len":0,"max_len":null,"format":null}},
        {"integer":{"min":-1,"max":null}},
        {"number":{"min":null,"max":0.5}},
        "boolean",
        {"choice":[{"value":"a","label":"A"}]},
        {"multi_select":{"choices":[{"value":"a","label":"A"}],"min":0,"max":1}}
    ]"#;

    const FORMATS: &str =
        r#"["email","uri","date","date-time","uuid","hostname","ipv4","ipv6","ip"]"#;

    const REPLIES: &str = r#"{"a":{"accept":{"n":1}},"b":"decline","c":"cancel"}"#;

    #[track_caller]
    fn assert_round_trip<T: Stored>(sample: &str) {
        let FromStore::<T>(value) = serde_json::from_str(sample).unwrap();
        let written = serde_json::to_string(&ToStore(&value)).unwrap();
        assert_eq!(written, String::from_iter(sample.split_whitespace()));
    }

    #[test]
    fn each_sample_is_written_as_it_was_read() {
        assert_round_trip::<Vec<Form>>(FORMS);
        assert_round_trip::<Vec<Input>>(INPUTS);
        assert_round_trip::<Vec<Format>>(FORMATS);
        assert_round_trip::<Replies>(REPLIES);
    }
}
