//! serde's attributes keep their meaning, and the shape agrees with what serde writes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroI8;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use elicit_runtime::{Elicit, Prompt, elicit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::types::{refusal, schema, travels_as};

#[elicit]
#[derive(Debug, PartialEq)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Renamed {
    #[elicit(range = 1..)]
    max_count: u8,
    #[serde(rename = "kind", alias = "sort")]
    r#type: String,
    #[elicit(skip)]
    cache: Vec<std::time::Instant>,
    #[elicit(skip, default = 7)]
    seed: u8,
}

#[test]
fn names_aliases_and_skips_follow_serde() {
    let value = || Renamed {
        max_count: 1,
        r#type: "a".into(),
        cache: Vec::new(),
        seed: 7,
    };
    travels_as(value(), json!({"maxCount": 1, "kind": "a"}));
    let aliased: Renamed = serde_json::from_value(json!({"maxCount": 1, "sort": "a"})).unwrap();
    assert_eq!(aliased, value());
    assert!(
        refusal::<Renamed>(json!({"maxCount": 1, "kind": "a", "seed": 1}))
            .contains("unknown field")
    );
    assert!(refusal::<Renamed>(json!(1)).ends_with("expected struct Renamed"));
    let schema = schema::<Renamed>();
    let names: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
    assert_eq!(names, ["maxCount", "kind"]);
}

macro_rules! tagged {
    ($name:ident $(, $($tagging:tt)*)?) => {
        #[elicit]
        #[derive(Debug, PartialEq)]
        $(#[serde($($tagging)*)])?
        enum $name {
            Off,
            Fixed {
                #[elicit(range = 1..=9)]
                size: u8,
            },
        }
    };
}

#[test]
fn every_tagging_is_written_and_checked() {
    tagged!(External);
    tagged!(Internal, tag = "t");
    tagged!(Adjacent, tag = "t", content = "c");
    tagged!(Untagged, untagged);

    travels_as(External::Off, json!("Off"));
    travels_as(External::Fixed { size: 1 }, json!({"Fixed": {"size": 1}}));
    travels_as(Internal::Off, json!({"t": "Off"}));
    travels_as(
        Internal::Fixed { size: 1 },
        json!({"t": "Fixed", "size": 1}),
    );
    travels_as(Adjacent::Off, json!({"t": "Off"}));
    travels_as(
        Adjacent::Fixed { size: 1 },
        json!({"t": "Fixed", "c": {"size": 1}}),
    );
    travels_as(Untagged::Off, json!(null));
    travels_as(Untagged::Fixed { size: 1 }, json!({"size": 1}));
    assert_eq!(
        refusal::<Untagged>(json!({"size": 0})),
        "Fixed.size: expected a number from 1 to 9"
    );
}

#[test]
fn every_kind_of_struct_is_written_as_serde_writes_it() {
    #[elicit]
    #[derive(Debug, PartialEq)]
    struct Unit;

    #[elicit]
    #[derive(Debug, PartialEq)]
    struct Point(i8, #[elicit(skip)] bool, #[elicit(default = -1)] i8);

    #[elicit]
    #[derive(Debug, PartialEq)]
    #[serde(transparent)]
    struct Clear {
        #[elicit(skip)]
        seen: bool,
        #[elicit(len = 2)]
        code: String,
    }

    #[elicit]
    #[derive(Debug, PartialEq)]
    struct Flat {
        id: u8,
        #[serde(flatten)]
        rest: BTreeMap<String, bool>,
    }

    travels_as(Unit, json!(null));
    travels_as(Point(1, false, 2), json!([1, 2]));
    assert_eq!(
        serde_json::from_value::<Point>(json!([1])).unwrap(),
        Point(1, false, -1)
    );
    travels_as(
        Clear {
            seen: false,
            code: "no".into(),
        },
        json!("no"),
    );
    assert_eq!(
        refusal::<Clear>(json!("nor")),
        "expected exactly 2 characters"
    );
    travels_as(
        Flat {
            id: 1,
            rest: [("on".into(), true)].into(),
        },
        json!({"id": 1, "on": true}),
    );
}

#[test]
fn each_kind_of_default_reaches_the_shape() {
    fn nine() -> u8 {
        9
    }

    #[elicit]
    #[derive(Debug, PartialEq)]
    #[serde(default)]
    struct Defaults {
        container: u8,
        #[serde(default)]
        own: u8,
        #[serde(default = "nine")]
        function: u8,
        #[elicit(default = 4)]
        optional: Option<u8>,
    }

    impl Default for Defaults {
        fn default() -> Self {
            Self {
                container: 5,
                own: 5,
                function: 5,
                optional: None,
            }
        }
    }

    let read =
        serde_json::to_value(serde_json::from_value::<Defaults>(json!({})).unwrap()).unwrap();
    assert_eq!(
        read,
        json!({"container": 5, "own": 0, "function": 9, "optional": 4})
    );
    for (name, value) in read.as_object().unwrap() {
        assert_eq!(
            &schema::<Defaults>()["properties"][name]["default"],
            value,
            "{name}"
        );
    }
}

#[test]
fn a_type_that_serde_converts_has_the_shape_of_its_proxy() {
    #[elicit]
    #[derive(Debug, Clone, PartialEq)]
    #[serde(try_from = "u8", into = "u8")]
    struct Even {
        half: u8,
    }

    impl From<Even> for u8 {
        fn from(even: Even) -> Self {
            even.half * 2
        }
    }

    impl TryFrom<u8> for Even {
        type Error = &'static str;

        fn try_from(number: u8) -> Result<Self, Self::Error> {
            number
                .is_multiple_of(2)
                .then_some(Self { half: number / 2 })
                .ok_or("is odd")
        }
    }

    travels_as(Even { half: 2 }, json!(4));
    assert_eq!(refusal::<Even>(json!(3)), "is odd");
}

#[test]
fn cfg_decides_which_fields_and_options_exist() {
    #[elicit]
    #[derive(Debug, PartialEq)]
    struct Gated {
        #[cfg(not(test))]
        #[elicit(range = 1..)]
        absent: Missing,
        #[cfg_attr(test, elicit(range = 1..))]
        #[cfg_attr(not(test), elicit(skip))]
        present: u8,
    }

    travels_as(Gated { present: 1 }, json!({"present": 1}));
    assert!(refusal::<Gated>(json!({"present": 0})).starts_with("present: "));
}

#[test]
fn derives_that_the_attribute_supplies_may_be_repeated_below_it() {
    #[elicit(range = 1..)]
    #[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
    struct Count(u8);

    travels_as(Count(1), json!(1));
    assert_eq!(
        refusal::<Count>(json!(0)),
        "expected a number of at least 1"
    );
}

#[test]
fn the_derive_leaves_serde_alone_and_records_the_constraints() {
    #[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema, Elicit)]
    struct Own {
        #[elicit(range = 1..=3)]
        count: u8,
        #[elicit(len = 1..=2, pattern = "a")]
        name: String,
    }

    #[elicit]
    struct Holder(Own);

    travels_as(
        Own {
            count: 0,
            name: String::new(),
        },
        json!({"count": 0, "name": ""}),
    );
    let properties = &schema::<Holder>()["properties"];
    assert_eq!(properties["count"]["maximum"], 3);
    assert_eq!(properties["name"]["maxLength"], 2);
}

#[test]
fn a_prompt_is_the_option_or_else_the_prose_of_the_doc_comment() {
    /// Where should
    /// it run?
    ///
    /// Either is fine.
    ///
    /// # Examples
    ///
    /// Not for people.
    #[elicit(prompt(terse = "Where?"))]
    struct Documented;

    /// For programmers.
    #[elicit(prompt = "For people.", prompt(terse = "Short."))]
    struct Prompted;

    assert_eq!(
        Documented::prompt(),
        Some("Where should it run?\n\nEither is fine.")
    );
    assert_eq!(Documented::prompt_in("terse"), Some("Where?"));
    assert_eq!(Prompted::prompt_in("formal"), Some("For people."));
    assert_eq!(u8::prompt(), None);
}

#[test]
fn the_standard_types_fit_their_shapes() {
    #[elicit]
    #[derive(Debug, PartialEq)]
    struct Field<T>(T);

    travels_as(
        Field(((), true, 'é', -1i64, 0.5f32)),
        json!([null, true, "é", -1, 0.5]),
    );
    travels_as(Field(NonZeroI8::MIN), json!(-128));
    travels_as(Field(PathBuf::from("a/b")), json!("a/b"));
    travels_as(Field(Duration::new(1, 2)), json!({"secs": 1, "nanos": 2}));
    travels_as(Field(IpAddr::from([192, 0, 2, 1])), json!("192.0.2.1"));
    travels_as(
        Field(SocketAddr::from(([192, 0, 2, 1], 80))),
        json!("192.0.2.1:80"),
    );
    travels_as(
        Field(Arc::new(Box::new([Some(1u8), None]))),
        json!([1, null]),
    );
    travels_as(
        Field((
            BTreeSet::from([1u8]),
            HashSet::from([2u8]),
            VecDeque::from([3u8]),
        )),
        json!([[1], [2], [3]]),
    );
    travels_as(
        Field(HashMap::from([(1u8, Value::from("any"))])),
        json!({"1": "any"}),
    );
    assert!(!jsonschema::is_valid(
        &schema::<Field<char>>(),
        &json!("ab")
    ));
    assert!(!jsonschema::is_valid(
        &schema::<Field<[u8; 2]>>(),
        &json!([1])
    ));
}

#[cfg(all(
    feature = "chrono",
    feature = "jiff",
    feature = "url",
    feature = "uuid"
))]
#[test]
fn other_crates_texts_carry_their_formats() {
    #[elicit]
    #[derive(Debug, PartialEq)]
    struct Event {
        id: uuid::Uuid,
        #[elicit(pattern = "^https:")]
        link: url::Url,
        day: chrono::NaiveDate,
        at: jiff::Timestamp,
    }

    let json = json!({
        "id": "67e55044-10b1-426f-9247-bb680e5fe0c8",
        "link": "https://example.com/",
        "day": "2026-03-04",
        "at": "2026-03-04T09:30:00Z",
    });
    travels_as(serde_json::from_value::<Event>(json.clone()).unwrap(), json);
    for (name, format) in [
        ("id", "uuid"),
        ("link", "uri"),
        ("day", "date"),
        ("at", "date-time"),
    ] {
        assert_eq!(schema::<Event>()["properties"][name]["format"], format);
    }
}
