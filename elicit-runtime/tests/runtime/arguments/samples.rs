//! One family of types that uses each of serde's layouts, once with a shape and once without.

use serde_json::{Value, json};

macro_rules! family {
    ($module:ident, $derive:meta) => {
        pub(crate) mod $module {
            use std::collections::{BTreeMap, BTreeSet};

            use elicit_runtime::elicit;

            pub(crate) const TOOLS: &str = module_path!();

            #[$derive]
            #[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
            #[serde(rename_all = "snake_case")]
            pub(crate) enum Color {
                /// Like blood.
                Red,
                DarkBlue,
            }

            #[$derive]
            #[derive(Debug, PartialEq)]
            pub(crate) struct Point {
                x: i16,
                #[serde(default)]
                y: i16,
            }

            #[$derive]
            #[derive(Debug, PartialEq)]
            pub(crate) enum External {
                Off,
                Level(u8),
                Pair(u8, bool),
                Named { id: u16 },
            }

            #[$derive]
            #[derive(Debug, PartialEq)]
            #[serde(tag = "kind")]
            pub(crate) enum Internal {
                Empty,
                At(Point),
                Circle { radius: f64 },
            }

            #[$derive]
            #[derive(Debug, PartialEq)]
            #[serde(tag = "t", content = "c")]
            pub(crate) enum Adjacent {
                Stop,
                Say(String),
                Move { to: Point },
            }

            #[$derive]
            #[derive(Debug, PartialEq)]
            #[serde(untagged)]
            pub(crate) enum Untagged {
                Number(u8),
                Text(String),
                Many(Vec<Untagged>),
                Entry { key: bool },
            }

            #[$derive]
            #[derive(Debug, PartialEq)]
            pub(crate) enum Mixed {
                Auto,
                #[serde(untagged)]
                Fixed(u8),
            }

            #[$derive]
            #[derive(Debug, PartialEq)]
            pub(crate) struct Tree {
                name: String,
                #[serde(default, skip_serializing_if = "Vec::is_empty")]
                children: Vec<Tree>,
            }

            #[$derive]
            #[derive(Debug, PartialEq)]
            pub(crate) struct Labelled {
                #[serde(flatten)]
                at: Point,
                #[serde(flatten)]
                labels: BTreeMap<String, u8>,
            }

            #[$derive]
            #[derive(Debug, PartialEq)]
            pub(crate) struct Drawn {
                id: u8,
                #[serde(flatten)]
                figure: Internal,
                #[serde(flatten)]
                step: Adjacent,
            }

            #[$derive]
            #[derive(Debug, PartialEq)]
            pub(crate) struct Sample {
                color: Option<Color>,
                external: Option<External>,
                internal: Option<Internal>,
                adjacent: Option<Adjacent>,
                untagged: Option<Untagged>,
                mixed: Option<Mixed>,
                tree: Option<Tree>,
                labelled: Option<Labelled>,
                drawn: Option<Drawn>,
                pair: Option<(i8, String)>,
                triple: Option<[Option<u8>; 3]>,
                colors: Option<BTreeSet<Color>>,
                counts: Option<BTreeMap<String, Vec<u16>>>,
                blob: Option<serde_json::Value>,
            }

            #[elicit(tool)]
            fn echo(sample: Sample) -> Sample {
                sample
            }
        }
    };
}

family!(own, elicit);
family!(
    foreign,
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)
);

/// Valid samples, which between them use every variant.
pub(crate) fn valid() -> Vec<Value> {
    vec![
        json!({"color": "red", "external": "Off", "mixed": "Auto"}),
        json!({"external": {"Level": 3}, "mixed": 4}),
        json!({"external": {"Pair": [1, true]}, "internal": {"kind": "Empty"}}),
        json!({"external": {"Named": {"id": 9}}, "adjacent": {"t": "Stop"}}),
        json!({"internal": {"kind": "At", "x": 1, "y": 2}}),
        json!({"internal": {"kind": "Circle", "radius": 0.5}}),
        json!({"adjacent": {"t": "Say", "c": "hi"}, "pair": [-1, "a"]}),
        json!({"adjacent": {"t": "Move", "c": {"to": {"x": 1}}}}),
        json!({"untagged": [1, "a", {"key": true}, [[2]]]}),
        json!({"tree": {"name": "a", "children": [{"name": "b", "children": [{"name": "c"}]}]}}),
        json!({"labelled": {"x": 1, "y": 2, "other": 3}}),
        json!({"drawn": {"id": 1, "kind": "At", "x": 2, "t": "Say", "c": "hi"}}),
        json!({"triple": [1, null, 3], "colors": ["red", "dark_blue"]}),
        json!({"counts": {"a": [1, 2], "b": []}, "blob": {"any": [null, 1.5]}}),
    ]
}
