//! What a missing key, `null` and a blank word mean for a field that may be left out.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::time::SystemTime;

use elicit_runtime::elicit;
use serde_json::json;

use crate::arguments::session::{ERAS, Session};

macro_rules! family {
    ($module:ident, $derive:meta) => {
        mod $module {
            use super::*;

            pub(super) const TOOLS: &str = module_path!();

            #[$derive]
            #[derive(Debug)]
            enum Order {
                Newest,
            }

            #[$derive]
            #[derive(Debug)]
            struct Filter {
                #[serde(default = "twenty")]
                limit: u32,
                #[serde(default)]
                tags: Vec<String>,
                order: Option<Order>,
                from: Option<std::net::Ipv4Addr>,
                word: Option<String>,
            }

            #[elicit(tool)]
            fn filter(filter: Filter) -> String {
                let Filter {
                    limit,
                    tags,
                    order,
                    from,
                    word,
                } = filter;
                format!("{limit} {tags:?} {order:?} {from:?} {word:?}")
            }

            #[$derive]
            #[derive(Debug, Default)]
            struct Patch {
                note: Option<Option<String>>,
            }

            #[elicit(tool)]
            fn patch(patch: Patch, order: Option<Option<Order>>) -> String {
                format!("{:?} {order:?}", patch.note)
            }

            #[$derive]
            #[derive(Debug)]
            #[serde(tag = "kind")]
            enum Tagged {
                Ports { ports: BTreeMap<i16, bool> },
            }

            #[$derive]
            struct Flat {
                name: String,
                #[serde(flatten)]
                tagged: Tagged,
            }

            #[elicit(tool)]
            fn ports(flat: Flat) -> String {
                format!("{} {:?}", flat.name, flat.tagged)
            }

            #[$derive]
            struct Standard {
                at: SystemTime,
                lines: Range<u32>,
                columns: RangeInclusive<u8>,
            }

            #[elicit(tool)]
            fn standard(standard: Standard) -> Standard {
                standard
            }
        }
    };
}

family!(own, elicit);
family!(
    plain,
    derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)
);

const BOTH: [&str; 2] = [own::TOOLS, plain::TOOLS];

fn twenty() -> u32 {
    20
}

#[test]
fn a_blank_word_for_anything_but_text_is_as_if_left_out() {
    for tools in BOTH {
        for word in ["", "null"] {
            let keys = ["limit", "tags", "order", "from", "word"];
            let filter = BTreeMap::from(keys.map(|key| (key, word)));
            let output = Session::current(tools).call("filter", json!({"filter": filter}));
            let expected = format!("20 [] None None Some({word:?})");
            assert_eq!(output.unwrap()["result"], expected, "{tools}");
        }
    }
}

#[test]
fn a_double_option_tells_null_from_a_missing_key() {
    for tools in BOTH {
        let mut session = Session::current(tools);
        for (arguments, expected) in [
            (json!({"patch": {}}), "None None"),
            (json!({"patch": {}, "order": ""}), "None None"),
            (
                json!({"patch": {"note": null}, "order": null}),
                "Some(None) Some(None)",
            ),
            (
                json!({"patch": {"note": "a"}, "order": "Newest"}),
                r#"Some(Some("a")) Some(Some(Newest))"#,
            ),
        ] {
            assert_eq!(
                session.call("patch", arguments).unwrap()["result"],
                expected,
                "{tools}"
            );
        }
        let schema = &session.tool("patch")["inputSchema"];
        jsonschema::validate(schema, &json!({"patch": {"note": null}, "order": null})).unwrap();
        assert!(!jsonschema::is_valid(
            &session.tool("filter")["inputSchema"],
            &json!({"filter": {"word": null}})
        ));
    }
}

#[test]
fn number_keys_are_read_under_a_tag_and_under_flatten() {
    let flat = json!({"name": "7", "kind": "Ports", "ports": {"80": true, "-1": false}});
    for tools in BOTH {
        let output = Session::current(tools).call("ports", json!({"flat": flat}));
        assert_eq!(
            output.unwrap()["result"],
            "7 Ports { ports: {-1: false, 80: true} }"
        );
    }
}

#[test]
fn times_and_ranges_are_fields_like_any_other() {
    let standard = json!({
        "at": {"secs_since_epoch": 5, "nanos_since_epoch": 6},
        "lines": {"start": 1, "end": 9},
        "columns": {"start": 2, "end": 3},
    });
    for tools in BOTH {
        let output = Session::current(tools).call("standard", json!({"standard": standard}));
        assert_eq!(output.unwrap(), standard);
    }
}

mod asked {
    use super::*;

    #[elicit]
    #[derive(Debug)]
    struct Change {
        id: u8,
        note: Option<Option<u8>>,
        owner: Option<Option<u8>>,
    }

    #[elicit(tool)]
    fn change(#[elicit(ask_missing)] changes: Vec<Change>) -> String {
        format!("{:?} {:?}", changes[0].note, changes[0].owner)
    }

    #[elicit]
    struct Retry {
        id: u8,
        #[elicit(default = Some(5))]
        times: Option<u8>,
    }

    #[elicit(tool)]
    fn retry(
        #[elicit(ask_missing)] retry: Retry,
        #[elicit(ask_missing, default = Some(7))] wait: Option<u8>,
        #[elicit(ask_missing, default = Some(9), choices = [9, 10])] port: Option<u8>,
        #[elicit(ask_missing)] note: Option<Option<u8>>,
    ) -> String {
        format!("{:?} {wait:?} {port:?} {note:?}", retry.times)
    }

    #[test]
    fn a_null_from_the_model_is_none_and_a_blank_is_the_default() {
        let nulls = json!({"retry": {"times": null}, "wait": null, "port": null, "note": null});
        let blanks = json!({"retry": {"times": ""}, "wait": "", "port": "", "note": ""});
        for era in ERAS {
            for (sent, expected) in [
                (json!({"retry": {}}), "Some(5) Some(7) Some(9) None"),
                (nulls.clone(), "None None None Some(None)"),
                (blanks.clone(), "Some(5) Some(7) Some(9) None"),
            ] {
                let mut session = Session::new(module_path!(), era);
                let output = session.answer("retry", sent, vec![json!({"id": 1})]);
                assert_eq!(output.unwrap()["result"], expected);
            }
        }
    }

    #[test]
    fn a_null_that_the_model_sent_outlasts_the_form_for_what_it_left_out() {
        for era in ERAS {
            for (sent, answers) in [
                (json!({"id": 1, "note": null}), vec![]),
                (json!({"note": null}), vec![json!({"changes.0.id": 1})]),
                (
                    json!({"note": "null", "owner": ""}),
                    vec![json!({"changes.0.id": 1})],
                ),
            ] {
                let mut session = Session::new(module_path!(), era);
                let output = session.answer("change", json!({"changes": [sent]}), answers);
                assert_eq!(output.unwrap()["result"], "Some(None) None");
            }
        }
    }
}

/// serde reads these into a buffer before it knows their types.
mod buffered {
    use serde::{Deserialize, Deserializer};

    use super::*;

    #[elicit]
    #[derive(Debug)]
    struct Notes {
        note: Option<Option<String>>,
        #[serde(default, deserialize_with = "present")]
        due: Option<Option<u8>>,
        extra: Option<serde_json::Value>,
    }

    fn present<'de, D: Deserializer<'de>>(sent: D) -> Result<Option<Option<u8>>, D::Error> {
        Option::deserialize(sent).map(Some)
    }

    #[elicit]
    #[serde(tag = "kind")]
    enum Tagged {
        Edit(Notes),
    }

    #[elicit]
    #[serde(untagged)]
    enum Untagged {
        Edit(Notes),
    }

    #[elicit]
    struct Flat {
        id: u8,
        #[serde(flatten)]
        notes: Notes,
    }

    #[elicit(tool)]
    fn tagged(#[elicit(flatten)] edit: Tagged) -> String {
        let Tagged::Edit(notes) = edit;
        format!("{notes:?}")
    }

    #[elicit(tool)]
    fn untagged(edits: Vec<Untagged>) -> String {
        let Untagged::Edit(notes) = &edits[0];
        format!("{notes:?}")
    }

    #[elicit(tool)]
    fn flat(#[elicit(ask_missing)] edit: Flat) -> String {
        format!("{:?}", edit.notes)
    }

    #[test]
    fn a_double_option_tells_null_from_a_missing_key_under_tag_untagged_and_flatten() {
        let cases = [
            (json!({"extra": null}), "note: None, due: None"),
            (
                json!({"note": null, "due": null, "extra": null}),
                "note: Some(None), due: Some(None)",
            ),
            (
                json!({"note": "a", "due": 1}),
                r#"note: Some(Some("a")), due: Some(Some(1))"#,
            ),
        ];
        for era in ERAS {
            let mut session = Session::new(module_path!(), era);
            for (notes, expected) in &cases {
                let with = |key: &str, value: serde_json::Value| {
                    let mut notes = notes.clone();
                    notes[key] = value;
                    notes
                };
                for (tool, arguments, answers) in [
                    ("tagged", with("kind", json!("Edit")), vec![]),
                    ("untagged", json!({"edits": [notes]}), vec![]),
                    ("flat", json!({"edit": with("id", json!(1))}), vec![]),
                    ("flat", json!({"edit": notes}), vec![json!({"id": 1})]),
                ] {
                    let output = session.answer(tool, arguments.clone(), answers).unwrap();
                    let expected = format!("Notes {{ {expected}, extra: None }}");
                    assert_eq!(output["result"], expected, "{tool} {arguments}");
                }
            }
        }
    }
}
