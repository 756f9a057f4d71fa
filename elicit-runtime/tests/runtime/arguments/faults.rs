//! What the text of a refusal says, and what it must never say.

use std::collections::BTreeMap;

use elicit_runtime::{ElicitSpec, elicit};
use serde_json::{Value, json};

use crate::arguments::session::{ERAS, Session};

#[elicit]
struct Route {
    #[elicit(pattern = "^/")]
    path: String,
    #[elicit(range = 1..=16, default = 1)]
    weight: u8,
}

#[elicit(tool)]
fn deploy(project_name: String, routes: Vec<Route>, blob: Option<Value>) -> String {
    format!("{project_name} {} {}", routes.len(), blob.is_some())
}

fn refusal(tool: &str, arguments: Value) -> String {
    let outcome = Session::current(module_path!()).call(tool, arguments);
    outcome.unwrap_err()
}

#[test]
fn every_wrong_path_is_listed() {
    for era in ERAS {
        let routes =
            json!([{"path": "/", "weight": 7.5}, {"path": "x"}, {"path": "/", "wieght": 1}]);
        let arguments = json!({"projectName": "a", "routes": routes});
        let error = Session::new(module_path!(), era).call("deploy", arguments);
        let error = error.unwrap_err();
        for line in [
            "`project_name`: is required; expected text",
            "`routes.0.weight`: expected a whole number from 1 to 16, but got 7.5",
            "`routes.1.path`: expected text that matches the pattern ^/",
            "`routes.2.wieght`: is unknown; the nearest known name is `weight`",
            "`projectName`: is unknown; the nearest known name is `project_name`",
        ] {
            assert!(error.contains(line), "{line}: {error}");
        }
    }
}

#[test]
fn faults_past_a_hundred_are_counted() {
    let error = refusal(
        "deploy",
        json!({"project_name": "a", "routes": vec![0; 5000]}),
    );
    assert!(error.contains("`routes.99`") && !error.contains("`routes.100`"));
    assert!(error.contains("and 4900 more faults"), "{error}");
}

#[test]
fn input_is_quoted_briefly_and_escaped() {
    let forged = format!("a\n\u{202e}{}", "x".repeat(10_000));
    let route = json!({"path": "/", "weight": forged, &forged: 1});
    let error = refusal("deploy", json!({"project_name": "a", "routes": [route]}));
    assert_eq!(error.matches(r"a\n\u{202e}xxx").count(), 2, "{error}");
    assert!(error.len() < 600, "{error}");
}

#[test]
fn nesting_past_the_limit_is_refused_by_name() {
    let nested = |levels| (0..levels).fold(json!(1), |inner, _| json!([inner]));
    let arguments = |blob| json!({"project_name": "a", "routes": [], "blob": blob});
    let fits = Session::current(module_path!()).call("deploy", arguments(nested(64)));
    assert_eq!(fits.unwrap()["result"], "a 0 true");
    let error = refusal("deploy", arguments(nested(65)));
    assert!(
        error.contains("`blob`: nests deeper than the limit of 64"),
        "{error}"
    );
    let error = refusal("deploy", json!({"routes": "[".repeat(100_000)}));
    assert!(
        error.contains("`routes`: nests deeper than the limit of 64"),
        "{error}"
    );
}

#[elicit]
#[serde(untagged)]
enum Endless {
    Again(Box<Endless>),
    Number(u8),
}

#[elicit(tool)]
fn endless(_value: Endless) {}

#[test]
fn a_type_that_wraps_itself_does_not_overflow_the_stack() {
    let mut session = Session::current(module_path!());
    let schema = session.tool("endless")["inputSchema"].clone();
    let name = schema["required"][0].as_str().unwrap();
    let error = session.call("endless", json!({name: 1})).unwrap_err();
    assert!(error.contains("nests deeper"), "{error}");
}

#[elicit]
struct Onion(Option<Box<Onion>>);

#[test]
fn a_type_that_is_an_option_of_itself_has_a_spec() {
    assert_eq!(Onion::type_spec().category("bounds"), []);
}

fn strong(password: &str) -> Result<(), String> {
    match password.len() {
        12.. => Ok(()),
        _ => Err(format!("{password} is weak")),
    }
}

#[elicit]
struct Account {
    #[elicit(secret, default = "hunter2-by-default", validate = strong)]
    password: String,
    #[elicit(secret)]
    pin: Option<u16>,
    #[elicit(secret)]
    tokens: Option<BTreeMap<String, u8>>,
}

#[elicit(tool)]
fn sign_in(account: Account) -> bool {
    account.pin.is_some()
}

#[test]
fn a_secret_is_never_repeated() {
    for account in [
        json!({"password": "hunter2"}),
        json!({"pin": "hunter2"}),
        json!({"tokens": {"hunter2": "hunter2"}}),
        json!({"tokens": r#"{"hunter2": 1, "hunter2": 2}"#}),
        json!(r#"{"password": "hunter2""#),
        json!([{"password": "hunter2"}]),
    ] {
        let error = refusal("sign_in", json!({"account": account}));
        assert!(
            error.contains("`account") && !error.contains("hunter2"),
            "{error}"
        );
    }
    let tool = Session::current(module_path!()).tool("sign_in").to_string();
    assert!(
        tool.contains("password") && !tool.contains("hunter2"),
        "{tool}"
    );
}

#[elicit]
struct Contact {
    #[elicit(format = "email")]
    email: Option<String>,
    #[elicit(format = "uri")]
    uri: Option<String>,
    #[elicit(format = "date-time")]
    time: Option<String>,
    #[elicit(format = "uuid")]
    uuid: Option<String>,
    #[elicit(format = "hostname")]
    host: Option<String>,
}

#[elicit(tool)]
fn contact(contact: Contact) -> Contact {
    contact
}

#[test]
fn formats_are_enforced() {
    let uuid = "67e55044-10b1-426f-9247-bb680e5fe0c8";
    let mut session = Session::current(module_path!());
    for (field, right, wrong) in [
        ("email", "ada+x@example.com", "ada@@example.com"),
        ("email", "zoë@example.com", "ada lovelace@example.com"),
        ("uri", "mailto:ada@example.com", "example.com/a"),
        ("time", "2026-03-04T09:30:00.5-01:00", "2026-03-04T09:30:00"),
        ("time", "9999-12-31T23:59:59Z", "2026-03-04T24:30:00Z"),
        ("uuid", uuid, &uuid[1..]),
        ("host", "a-1.example.com", "-a.example.com"),
    ] {
        let output = session.call("contact", json!({"contact": {field: right}}));
        assert_eq!(output.unwrap()[field], right);
        let error = session.call("contact", json!({"contact": {field: wrong}}));
        assert!(error.unwrap_err().contains(" such as "), "{wrong}");
    }
}
