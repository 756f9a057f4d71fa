//! Under `ask_missing`, what was sent of a plain value is read as it is in a complete one.

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use crate::arguments::session::Session;

#[derive(Deserialize, Serialize, JsonSchema)]
struct Theme {
    name: String,
    #[serde(default, alias = "colour", deserialize_with = "hexadecimal")]
    color: u32,
    #[serde(default)]
    layers: Vec<Layer>,
    level: Option<Level>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(tag = "is")]
enum Layer {
    #[serde(alias = "Solid")]
    Fill {
        #[serde(alias = "rgb", deserialize_with = "hexadecimal")]
        color: u32,
        opacity: u8,
    },
    Blank,
}

#[derive(Deserialize, Serialize, JsonSchema)]
enum Level {
    Info,
    #[serde(alias = "w")]
    Warning,
}

fn hexadecimal<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    match Value::deserialize(from)? {
        Value::String(digits) => u32::from_str_radix(&digits, 16).map_err(serde::de::Error::custom),
        number => u32::deserialize(number).map_err(serde::de::Error::custom),
    }
}

#[elicit(tool)]
fn theme(#[elicit(ask_missing, from_schema)] theme: Theme) -> Value {
    json!(theme)
}

#[test]
fn aliases_and_readers_hold_beside_a_gap() {
    let fill = json!([{"is": "Fill", "color": 16, "opacity": 1}]);
    for (sent, mut answers, key, read) in [
        (json!({"color": "10"}), json!({}), "color", json!(16)),
        (json!({"colour": "ff"}), json!({}), "color", json!(255)),
        (
            json!({"color": "z"}),
            json!({"color": 7}),
            "color",
            json!(7),
        ),
        (json!({"level": "w"}), json!({}), "level", json!("Warning")),
        (
            json!({"layers": [{"is": "Solid", "rgb": "10", "opacity": "1"}]}),
            json!({}),
            "layers",
            fill.clone(),
        ),
        (
            json!({"layers": [{"is": "Solid", "rgb": "10"}]}),
            json!({"layers.0.opacity": 1}),
            "layers",
            fill.clone(),
        ),
    ] {
        answers["name"] = json!("dark");
        let mut session = Session::current(module_path!());
        let output = session.answer("theme", json!({"theme": sent}), vec![answers]);
        let output = output.unwrap_or_else(|error| panic!("{sent}: {error}"));
        assert_eq!(output["result"][key], read, "{sent}");
    }
}
