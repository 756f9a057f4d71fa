//! Readers and writers of the user's own, fields that go one way, catch-alls and lone conversions.

use std::time::Duration;

use elicit_runtime::{Select, elicit};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use crate::arguments::corpus::{annotated, derived};
use crate::arguments::readers::*;
use crate::arguments::session::{ERAS, Session};

#[test]
fn serde_has_the_last_word_on_an_argument() {
    let table = [
        (
            "lenient",
            json!({"number": "#7", "branch": ""}),
            Ok("number: 7, branch: None"),
        ),
        (
            "lenient",
            json!({"number": "#700"}),
            Err("`value.number`: expected a whole number from 0 to 100"),
        ),
        (
            "lenient",
            json!({"number": "seven"}),
            Err("`value.number`: not the number of an issue"),
        ),
        (
            "lenient",
            json!({"number": 7, "branch": 7}),
            Err("`value.branch`: invalid type"),
        ),
        (
            "lists",
            json!({"tags": "a,b", "ids": null}),
            Ok(r#"tags: ["a", "b"], ids: []"#),
        ),
        (
            "lists",
            json!({"tags": "a,b,c"}),
            Err("`value.tags`: expected at most 2 items"),
        ),
        ("lists", json!({"tags": null}), Ok("tags: []")),
        ("patch", json!({}), Ok("assignee: None")),
        (
            "patch",
            json!({"assignee": null}),
            Ok("assignee: Some(None)"),
        ),
        (
            "account",
            json!({"name": "", "quota": {"size": 1}}),
            Ok("size: 1024, used: 0"),
        ),
        ("account", json!({"name": ""}), Ok("size: 2048, used: 1")),
        ("timeouts", json!({"connect": 5}), Ok("connect: 5s")),
        ("timeouts", json!({"connect": 61}), Err("from 1 to 60")),
        (
            "login",
            json!({"user": "", "password": "x"}),
            Ok(r#"password: "x", session: 0"#),
        ),
        (
            "login",
            json!({"user": "", "password": "", "session": 1}),
            Err("`value.session`: is unknown"),
        ),
        (
            "hidden",
            json!({"name": "", "admin": true}),
            Err("`value.admin`: is unknown"),
        ),
        ("defaults", json!({}), Ok("depth: None, page: 0")),
        ("states", json!(["OPEN", "merged"]), Ok("[Open, Unknown]")),
        ("states", json!([7.5]), Err("`value.0`")),
        (
            "event",
            json!({"type": "fork", "owner": "ada"}),
            Ok("Ignored"),
        ),
        (
            "event",
            json!({"type": "push"}),
            Err("`value.branch`: is required"),
        ),
        (
            "span",
            json!({"start": "2", "end": 9}),
            Ok("start: 2, len: 7"),
        ),
        (
            "span",
            json!({"start": 9, "end": 2}),
            Err("`value`: it ends before it starts"),
        ),
        (
            "branch",
            json!("v1.2"),
            Err("`value`: a branch has no dots"),
        ),
    ];
    for module in [derived::MODULE, annotated::MODULE] {
        let mut session = Session::current(module);
        for (tool, value, expected) in &table {
            let got = session.call(tool, json!({"value": value}));
            let holds = match (&got, expected) {
                (Ok(got), Ok(words)) => got["debug"].as_str().unwrap().contains(words),
                (Err(got), Err(words)) => got.contains(words),
                _ => false,
            };
            assert!(holds, "{module} {tool} {value}: {got:?}");
        }
    }
}

#[test]
fn each_schema_lists_what_goes_its_way() {
    let mut session = Session::current(annotated::MODULE);
    let mut schemas = |tool| {
        let tool = session.tool(tool);
        ["inputSchema", "outputSchema"].map(|schema| tool[schema]["properties"]["value"].clone())
    };
    let keys =
        |schema: Value| Vec::from_iter(schema["properties"].as_object().unwrap().keys().cloned());
    assert_eq!(
        schemas("login").map(keys),
        [["user", "password"], ["user", "session"]]
    );
    assert_eq!(
        schemas("span").map(keys),
        [["start", "end"], ["start", "len"]]
    );
    let [input, output] = schemas("states").map(|schema| schema["items"]["enum"].clone());
    assert_eq!(input, json!(["open", "closed"]));
    assert_eq!(output, json!(["open", "closed", "unknown"]));
}

#[elicit]
#[derive(Debug, PartialEq)]
enum Plan {
    Free,
    Pro,
    #[serde(other)]
    Legacy,
}

#[test]
fn a_catch_all_is_no_option() {
    assert_eq!(Plan::options(), [Plan::Free, Plan::Pro]);
    assert_eq!(Plan::labels(), ["Free", "Pro"]);
}

fn in_words<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    humantime::parse_duration(&String::deserialize(from)?).map_err(serde::de::Error::custom)
}

fn as_words<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&humantime::format_duration(*time))
}

fn even<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    let number = u8::deserialize(from)?;
    (number % 2 == 0)
        .then_some(number)
        .ok_or(serde::de::Error::custom("must be even"))
}

#[elicit]
#[derive(Debug)]
struct Job {
    #[serde(deserialize_with = "in_words", serialize_with = "as_words")]
    timeout: Duration,
    #[serde(deserialize_with = "even")]
    #[elicit(range = 1..=8)]
    workers: u8,
    #[serde(default, deserialize_with = "present")]
    owner: Option<Option<String>>,
    plan: Plan,
}

#[elicit(tool)]
fn schedule(#[elicit(ask_missing)] job: Job) -> (String, Job) {
    (format!("{job:?}"), job)
}

#[elicit(tool)]
fn compose(#[elicit(ask)] job: Job) -> String {
    format!("{:?} {} {:?}", job.timeout, job.workers, job.plan)
}

#[test]
fn a_person_is_asked_again_until_the_reader_takes_the_answer() {
    for era in ERAS {
        let mut session = Session::new(module_path!(), era);
        let answers = vec![
            json!({"timeout": "90s", "workers": 3, "plan": "Legacy"}),
            json!({"workers": 4, "plan": "Pro"}),
        ];
        let got = session.answer("compose", json!({}), answers).unwrap();
        assert_eq!(got["result"], "90s 4 Pro");
    }
}

#[test]
fn what_the_model_sent_reaches_the_reader_beside_the_answers() {
    for era in ERAS {
        let mut session = Session::new(module_path!(), era);
        let schema = session.tool("schedule")["outputSchema"].clone();
        let sent = json!({"job": {"timeout": "1m", "workers": 10, "plan": "Gold"}});
        let got = session
            .answer("schedule", sent, vec![json!({"workers": 2})])
            .unwrap();
        assert_eq!(
            got["result"][0],
            "Job { timeout: 60s, workers: 2, owner: None, plan: Legacy }"
        );
        assert!(jsonschema::is_valid(&schema, &got), "{got}");
    }
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[serde(remote = "std::ops::Range<u8>")]
struct RangeDef {
    start: u8,
    end: u8,
}

#[elicit]
#[derive(Debug)]
#[serde(tag = "kind")]
enum Source {
    File,
    #[serde(other)]
    Elsewhere,
}

#[elicit]
#[derive(Debug)]
enum Size {
    #[serde(deserialize_with = "kibibytes")]
    Fixed(u64),
}

#[elicit]
#[derive(Debug)]
struct Excerpt {
    #[serde(with = "RangeDef")]
    lines: std::ops::Range<u8>,
    #[serde(skip_serializing_if = "Self::is_small")]
    size: Size,
    #[serde(flatten)]
    source: Source,
}

impl Excerpt {
    fn is_small(Size::Fixed(bytes): &Size) -> bool {
        *bytes < 2048
    }
}

#[elicit(tool)]
fn excerpt(value: Excerpt) -> Excerpt {
    value
}

#[test]
fn functions_work_on_remote_types_variants_and_beside_flattened_fields() {
    let mut session = Session::current(module_path!());
    let lines = json!({"start": 1, "end": 2});
    let mut call = |size: u8| {
        let value = json!({"lines": lines, "size": {"Fixed": size}, "kind": "Url", "url": "x"});
        session.call("excerpt", json!({"value": value})).unwrap()["result"].clone()
    };
    assert_eq!(call(1), json!({"lines": lines, "kind": "Elsewhere"}));
    assert_eq!(call(2)["size"], json!({"Fixed": 2048}));
}

#[test]
fn a_deep_fault_under_nested_readers_is_found_at_once() {
    let leaf = json!({"name": "too long"});
    let tree = (0..14).fold(leaf, |child, _| json!({"name": "", "children": [child]}));
    let refusal = Session::current(annotated::MODULE).call("tree", json!({"value": tree}));
    assert!(refusal.unwrap_err().contains("at most 5 characters"));
}
