//! The schemas that `tools/list` advertises.

use std::collections::BTreeMap;

use elicit_runtime::elicit;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arguments::samples;
use crate::arguments::session::{ERAS, Session};

macro_rules! family {
    ($module:ident, $derive:meta) => {
        mod $module {
            use super::*;

            pub(super) const TOOLS: &str = module_path!();

            /// How fast.
            #[$derive]
            enum Speed {
                /// Takes a day.
                Slow,
                Fast,
            }

            #[$derive]
            struct Style {
                format: String,
                #[serde(rename = "$ref", default = "example")]
                reference: Value,
            }

            #[$derive]
            struct Task {
                blob: Value,
                labels: Option<Vec<String>>,
                retries: u32,
                bytes: u64,
                serial: u128,
                /// How soon?
                speed: Option<Speed>,
                style: Style,
                pair: (u8, bool),
            }

            #[elicit(tool)]
            fn run(task: Task) -> Task {
                task
            }

            #[elicit(tool)]
            fn pace(speed: Speed) -> Option<Speed> {
                Some(speed).filter(|speed| matches!(speed, Speed::Fast))
            }
        }
    };
}

family!(own, elicit);
family!(foreign, derive(Serialize, Deserialize, JsonSchema));

/// Data that looks like a schema in need of rewriting.
fn example() -> Value {
    json!({"$ref": "#/$defs/Speed", "format": "uint32", "items": true, "const": 1})
}

#[test]
fn own_and_foreign_types_get_the_same_portable_input_schema() {
    let byte = json!({"type": "integer", "minimum": 0, "maximum": 255});
    let expected = json!({
        "blob": {},
        "labels": {"type": "array", "items": {"type": "string"}},
        "retries": {"type": "integer", "minimum": 0, "maximum": u32::MAX},
        "bytes": {"type": "integer", "minimum": 0},
        "serial": {"anyOf": [
            {"type": "integer", "minimum": 0},
            {"type": "string", "pattern": "^[0-9]+$"},
        ]},
        "speed": {
            "type": "string",
            "enum": ["Fast", "Slow"],
            "description": "How soon?\n\nHow fast.\n- Slow: Takes a day.",
        },
        "style": {
            "type": "object",
            "properties": {"format": {"type": "string"}, "$ref": {"default": example()}},
            "required": ["format"],
        },
        "pair": {
            "type": "array",
            "prefixItems": [byte, {"type": "boolean"}],
            "items": {"anyOf": [byte, {"type": "boolean"}]},
            "minItems": 2,
            "maxItems": 2,
        },
    });
    let required = json!(["blob", "retries", "bytes", "serial", "style", "pair"]);
    let task = json!({"type": "object", "properties": expected, "required": required});
    let root = json!({"type": "object", "properties": {"task": task}, "required": ["task"]});
    for (tools, era) in [own::TOOLS, foreign::TOOLS].into_iter().zip(ERAS) {
        let mut schema = Session::new(tools, era).tool("run")["inputSchema"].take();
        // schemars lists undocumented variants first.
        let speeds = &mut schema["properties"]["task"]["properties"]["speed"]["enum"];
        speeds.as_array_mut().unwrap().sort_by_key(Value::to_string);
        assert_eq!(schema, root, "{tools}");
    }
}

#[test]
fn a_result_with_none_or_a_wide_integer_validates() {
    let task = json!({
        "blob": null, "labels": null, "retries": 1, "bytes": u64::MAX,
        "serial": u128::MAX.to_string(), "style": {"format": "a"}, "pair": [1, true],
    });
    for tools in [own::TOOLS, foreign::TOOLS] {
        let mut session = Session::current(tools);
        let output = session.call("run", json!({"task": task})).unwrap();
        assert_eq!(output.get("labels"), Some(&Value::Null));
        assert_eq!(output["serial"], task["serial"]);
        jsonschema::validate(&session.tool("run")["outputSchema"], &output).unwrap();

        let output = session.call("pace", json!({"speed": "Slow"})).unwrap();
        assert_eq!(output, json!({"result": null}));
        jsonschema::validate(&session.tool("pace")["outputSchema"], &output).unwrap();
    }
}

/// Checks each schema inside a schema, and gives the targets of their references.
fn audit(schema: &Value, references: &mut Vec<String>) {
    let object = schema
        .as_object()
        .unwrap_or_else(|| panic!("bare {schema}"));
    for keyword in ["$schema", "oneOf", "const", "format"] {
        assert!(!object.contains_key(keyword), "{keyword} in {schema}");
    }
    assert!(!schema["type"].is_array(), "{schema}");
    assert!(schema["type"] != "array" || schema["items"].is_object());
    references.extend(schema["$ref"].as_str().map(str::to_owned));
    for (keyword, value) in object {
        let inner: Vec<_> = match (keyword.as_str(), value) {
            ("properties" | "$defs", Value::Object(named)) => named.values().collect(),
            ("anyOf" | "allOf" | "prefixItems", Value::Array(all)) => all.iter().collect(),
            ("additionalProperties", Value::Bool(false)) => Vec::new(),
            ("items" | "additionalProperties", one) => vec![one],
            _ => Vec::new(),
        };
        inner.into_iter().for_each(|inner| audit(inner, references));
    }
}

#[test]
fn only_recursive_types_are_referred_to() {
    for tools in [samples::own::TOOLS, samples::foreign::TOOLS] {
        let tool = Session::current(tools).tool("echo");
        for schema in [&tool["inputSchema"], &tool["outputSchema"]] {
            jsonschema::meta::validate(schema).unwrap();
            let mut references = Vec::new();
            audit(schema, &mut references);
            references.sort();
            references.dedup();
            assert_eq!(references, ["#/$defs/Tree", "#/$defs/Untagged"], "{tools}");
        }
    }
}

mod roots {
    use super::*;

    #[elicit]
    #[serde(rename_all = "snake_case")]
    enum Plan {
        Free,
        #[elicit(label = "Pro, $25 a month")]
        Pro,
    }

    #[elicit]
    #[serde(tag = "action")]
    enum Action {
        Start { name: String, plan: Plan },
        Stop { name: String },
    }

    #[elicit]
    struct Folder {
        #[elicit(range = 1..=9)]
        size: u8,
        folders: Vec<Folder>,
    }

    #[elicit(tool)]
    fn nothing() {}

    #[elicit(tool)]
    fn act(action: Action) -> Action {
        action
    }

    #[elicit(tool)]
    fn options(
        #[elicit(title = "Copies", prompt = "How many?", range = 1..10, default = 2)] copies: u8,
        #[elicit(len = 1..=8, pattern = "^a")] name: Option<String>,
        plan: Plan,
    ) -> BTreeMap<String, u8> {
        BTreeMap::from([(name.unwrap_or_default(), copies + plan as u8)])
    }

    #[elicit(tool)]
    fn grow(mut folder: Folder) -> Folder {
        folder.size += 100;
        folder
    }

    #[elicit(tool)]
    fn copy(from: Folder, #[elicit(ask_missing)] to: Folder, #[elicit(ask)] sure: bool) -> u8 {
        from.size + to.size + u8::from(sure)
    }

    fn tool(name: &str) -> Value {
        Session::current(module_path!()).tool(name)
    }

    #[derive(Serialize, JsonSchema)]
    struct Ratios {
        all: BTreeMap<u8, Vec<f32>>,
        last: Option<f32>,
    }

    #[elicit(tool)]
    fn divide(first: f32, last: f32) -> Ratios {
        Ratios {
            all: BTreeMap::from([(7, vec![1.0, 1.0 / first])]),
            last: Some(1.0 / last),
        }
    }

    #[test]
    fn a_float_that_json_cannot_hold_never_breaks_the_output_schema() {
        let mut session = Session::current(module_path!());
        let output = session
            .call("divide", json!({"first": 2, "last": 0}))
            .unwrap();
        jsonschema::validate(&tool("divide")["outputSchema"], &output).unwrap();

        let error = session
            .call("divide", json!({"first": 0, "last": 2}))
            .unwrap_err();
        assert!(error.contains("`all.7.1` is inf"), "{error}");
        assert!(
            error.ends_with(r#"{"all":{"7":[1.0,null]},"last":0.5}"#),
            "{error}"
        );
    }

    #[test]
    fn the_root_is_a_plain_object() {
        let empty = json!({"type": "object", "properties": {}});
        assert_eq!(tool("nothing")["inputSchema"], empty);
        let act = tool("act");
        for (schema, key) in [("inputSchema", "action"), ("outputSchema", "result")] {
            let keywords: Vec<_> = act[schema].as_object().unwrap().keys().collect();
            assert_eq!(keywords, ["type", "properties", "required"]);
            assert!(act[schema]["properties"][key]["anyOf"].is_array());
        }
    }

    #[test]
    fn options_and_labels_are_advertised() {
        let expected = json!({
            "copies": {
                "type": "integer", "minimum": 1, "maximum": 9,
                "title": "Copies", "description": "How many?", "default": 2,
            },
            "name": {"type": "string", "minLength": 1, "maxLength": 8, "pattern": "^a"},
            "plan": {
                "type": "string", "enum": ["free", "pro"],
                "description": "- pro: Pro, $25 a month",
            },
        });
        let schema = &tool("options")["inputSchema"];
        assert_eq!(schema["properties"], expected);
        assert_eq!(schema["required"], json!(["plan"]));
    }

    #[test]
    fn a_result_that_breaks_its_fields_rules_still_validates() {
        let folder = json!({"size": 1, "folders": [{"size": 2, "folders": []}]});
        let output = Session::current(module_path!()).call("grow", json!({"folder": folder}));
        let output = output.unwrap();
        assert_eq!(output["size"], 101);
        jsonschema::validate(&tool("grow")["outputSchema"], &output).unwrap();
    }

    #[test]
    fn nothing_is_required_of_an_ask_missing_parameter_at_any_depth() {
        let schema = &tool("copy")["inputSchema"];
        let (whole, part) = (json!({"size": 1, "folders": []}), json!({"folders": [{}]}));
        assert!(jsonschema::is_valid(schema, &json!({"from": whole})));
        assert!(jsonschema::is_valid(
            schema,
            &json!({"from": whole, "to": part})
        ));
        assert!(!jsonschema::is_valid(schema, &json!({"from": part})));
        assert!(schema["properties"].get("sure").is_none());
    }

    #[test]
    fn a_tool_that_asks_advertises_each_status() {
        let schema = &tool("copy")["outputSchema"];
        for (output, is_valid) in [
            (json!({"status": "completed", "result": 3}), true),
            (json!({"status": "declined"}), true),
            (json!({"status": "cancelled"}), true),
            (json!({"status": "completed", "result": "3"}), false),
            (json!({"result": 3}), false),
        ] {
            assert_eq!(jsonschema::is_valid(schema, &output), is_valid, "{output}");
        }
    }
}
