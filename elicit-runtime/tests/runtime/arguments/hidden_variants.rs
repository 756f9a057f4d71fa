//! The body never gets an untagged variant that its plain type's schema hides.

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::arguments::session::Session;

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Command {
    #[schemars(skip)]
    Shell(String),
    Name(String),
    Number(u8),
    #[schemars(skip)]
    Raw {
        path: String,
    },
    File {
        path: String,
        mode: u8,
    },
    Link {
        target: String,
    },
    All {
        all: Vec<Command>,
    },
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Only {
    #[schemars(skip)]
    Shell(String),
    #[schemars(skip)]
    Process(u8),
    #[schemars(skip)]
    Everything,
    Name(String),
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Leading {
    #[schemars(skip)]
    Old(bool),
    Name(String),
    Number(u8),
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "String")]
struct Sha(String);

impl TryFrom<String> for Sha {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u32::from_str_radix(&text, 16).map_err(|_| "is no sha")?;
        Ok(Self(text))
    }
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Lenient {
    Number(u8),
    Sha(Sha),
    #[schemars(skip)]
    Unknown(Value),
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
enum Role {
    Reader,
    #[schemars(skip)]
    Root,
    #[serde(untagged)]
    Custom(String),
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
struct Flat {
    id: u8,
    #[serde(flatten)]
    command: Command,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Outer {
    Count(u8),
    Holds { only: Only },
}

/// It hides nothing, although serde tries more than the schema's variants.
#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Open {
    Nothing,
    Small { id: bool },
    Large { id: Id },
    Id(Id),
    Size(#[serde(deserialize_with = "number_or_list")] f32),
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
enum Id {
    Number(u8),
    Text(String),
}

fn number_or_list<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Either {
        Number(f32),
        List([f32; 1]),
    }
    let (Either::Number(number) | Either::List([number])) = Either::deserialize(from)?;
    Ok(number)
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Subject {
    Command(Command),
    Only(Only),
    Leading(Leading),
    Lenient(Lenient),
    Role(Role),
    Flat(Flat),
    Outer(Outer),
    Open(Open),
}

#[elicit(tool)]
fn show(subject: Subject) -> String {
    format!("{subject:?}")
}

#[test]
fn a_value_that_serde_could_read_as_a_hidden_variant_is_refused() {
    let mut session = Session::current(module_path!());
    for sent in [
        json!({"command": "ls"}),
        json!({"command": {"path": "a", "mode": 1}}),
        json!({"command": {"all": [{"target": "a"}, "ls"]}}),
        json!({"only": "ls"}),
        json!({"only": 7}),
        json!({"lenient": "no sha"}),
        json!({"role": "Root"}),
        json!({"flat": {"id": 1, "path": "a", "mode": 1}}),
        json!({"outer": {"only": "ls"}}),
    ] {
        let output = session.call("show", json!({"subject": sent}));
        let error = output.expect_err(&sent.to_string());
        assert!(error.contains("be read as a variant"), "{sent}: {error}");
    }
}

#[test]
fn a_value_that_only_a_visible_variant_takes_is_read() {
    let mut session = Session::current(module_path!());
    for (sent, shown) in [
        (json!({"command": {"target": "a"}}), "Link {"),
        (json!({"command": {"all": [{"target": "a"}]}}), "[Link {"),
        (json!({"leading": "a"}), "Name("),
        (json!({"leading": 7}), "Number(7)"),
        (json!({"lenient": 7}), "Number(7)"),
        (json!({"lenient": "abc"}), "Sha("),
        (json!({"role": "Reader"}), "Reader"),
        (json!({"role": "guest"}), "Custom("),
        (json!({"flat": {"id": 1, "target": "a"}}), "Link {"),
        (json!({"outer": 7}), "Count(7)"),
        (json!({"open": null}), "Nothing"),
        (json!({"open": {"id": "a"}}), "Large {"),
        (json!({"open": "a"}), "Id(Text("),
        (json!({"open": 1.5}), "Size(1.5)"),
    ] {
        let output = session.call("show", json!({"subject": sent}));
        let output = output.unwrap_or_else(|error| panic!("{sent}: {error}"));
        let read = output["result"].as_str().unwrap();
        assert!(read.contains(shown), "{sent}: {read}");
    }
}

#[test]
fn a_hidden_variant_is_not_taken_for_a_fields_own_reader() {
    let output = Session::current(module_path!()).call("show", json!({"subject": {"only": null}}));
    let error = output.unwrap_err();
    assert!(error.contains("`subject.only`: expected"), "{error}");
}
