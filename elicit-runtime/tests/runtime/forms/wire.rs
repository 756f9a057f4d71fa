//! The JSON of a form in each version of the protocol.

use elicit_runtime::testing::{Client, Protocol, Value, json};
use elicit_runtime::{ElicitComplete, elicit};

use crate::forms::settings::{Plan, Settings};
use crate::forms::{NEW, echo};

async fn first_form<T: ElicitComplete>(protocol: Protocol) -> Value {
    let mut client = Client::connect(echo::<T>(), protocol).await.unwrap();
    client
        .begin("tools/call", json!({ "name": "echo__ask" }))
        .await
        .unwrap();
    let mut message = client.receive().await.unwrap();
    match protocol {
        NEW => message["result"]["inputRequests"]["it"]["params"].take(),
        _ => message["params"].take(),
    }
}

#[tokio::test]
async fn a_form_is_flat_titled_and_in_declaration_order() {
    let expected = json!({
        "type": "object",
        "properties": {
            "replicas": {
                "type": "integer", "title": "Replicas", "description": "How many replicas?",
                "minimum": 1, "maximum": 16, "default": 2,
            },
            "host": {
                "type": "string", "title": "Host", "description": "Must match ^[a-z][a-z0-9-]*$",
                "minLength": 1, "maxLength": 40,
            },
            "plan": {
                "type": "string", "title": "Plan",
                "oneOf": [{ "const": "free", "title": "Free" }, { "const": "pro", "title": "Pro, $25 a month" }],
            },
            "backup": { "type": "boolean", "title": "Backup (include?)", "default": false },
            "routes": { "type": "integer", "title": "Routes (how many?)", "minimum": 0, "maximum": 100, "default": 0 },
        },
        "required": ["host", "plan"],
    });
    for protocol in [Protocol::V2025_11_25, NEW] {
        let form = first_form::<Settings>(protocol).await;
        assert_eq!(
            (&form["message"], &form["requestedSchema"]),
            (&json!("How the project runs."), &expected)
        );
        let order = |schema: &Value| {
            Vec::from_iter(schema["properties"].as_object().unwrap().keys().cloned())
        };
        assert_eq!(order(&form["requestedSchema"]), order(&expected));
    }
}

#[elicit]
struct Extras {
    plan: Plan,
    #[elicit(default = vec![Plan::Pro])]
    trials: Vec<Plan>,
}

#[tokio::test]
async fn the_oldest_protocol_gets_enum_names_and_a_boolean_per_member() {
    let form = first_form::<Extras>(Protocol::V2025_06_18).await;
    let expected = json!({
        "plan": { "type": "string", "title": "Plan", "enum": ["free", "pro"], "enumNames": ["Free", "Pro, $25 a month"] },
        "trials.free": { "type": "boolean", "title": "Trials: Free", "default": false },
        "trials.pro": { "type": "boolean", "title": "Trials: Pro, $25 a month", "default": true },
    });
    assert_eq!(form["requestedSchema"]["properties"], expected);

    let trials = &first_form::<Extras>(NEW).await["requestedSchema"]["properties"]["trials"];
    assert_eq!(
        (&trials["type"], &trials["default"]),
        (&json!("array"), &json!(["pro"]))
    );
    assert_eq!(
        trials["items"]["anyOf"][1],
        json!({ "const": "pro", "title": "Pro, $25 a month" })
    );
}

#[elicit]
struct Awkward {
    big: u64,
    huge: i128,
    #[elicit(format = "uuid")]
    id: String,
    #[elicit(format = "email", title = "Mail\u{202e}")]
    mail: Option<String>,
}

#[tokio::test]
async fn a_form_holds_nothing_that_clients_reject_or_misread() {
    let form = first_form::<Awkward>(NEW).await;
    let fields = &form["requestedSchema"]["properties"];
    assert_eq!(form["message"], "Please provide the it.");
    assert_eq!(
        fields["big"],
        json!({ "type": "integer", "title": "Big", "minimum": 0 })
    );
    assert_eq!(fields["huge"]["type"], "string");
    assert_eq!(fields["id"].get("format"), None);
    assert_eq!(
        fields["mail"],
        json!({ "type": "string", "title": r"Mail\u{202e}", "format": "email" })
    );
}
