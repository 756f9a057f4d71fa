//! A server does not start with a rule that would not hold, or with a type that cannot be read.

use elicit_runtime::Server;
use elicit_runtime::testing::{Client, Protocol, Script};
use serde_json::json;

mod unreadable {
    use std::collections::BTreeMap;

    use elicit_runtime::{Elicit, elicit};
    use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
    use serde::{Deserialize, Deserializer, Serialize};

    const MOST: u8 = 9;

    #[elicit]
    #[serde(untagged)]
    enum Ports {
        Open(BTreeMap<u16, bool>),
    }

    #[elicit]
    #[serde(tag = "kind")]
    enum Event {
        Count(u8),
        Serial { serial: u128 },
        Fine { ports: BTreeMap<u16, bool> },
    }

    /// Gives a type a `Deserialize` and a `JsonSchema` that have nothing to do with its fields.
    macro_rules! by_hand {
        ($($ty:ident: $schema:tt;)*) => {$(
            impl<'de> Deserialize<'de> for $ty {
                fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    serde::de::IgnoredAny::deserialize(from).map(|_| Self::default())
                }
            }

            impl JsonSchema for $ty {
                fn schema_name() -> std::borrow::Cow<'static, str> {
                    stringify!($ty).into()
                }

                fn json_schema(_: &mut SchemaGenerator) -> Schema {
                    json_schema!($schema)
                }
            }
        )*};
    }

    #[derive(Default, Serialize, Elicit)]
    struct Version {
        major: u8,
        minor: u8,
    }

    #[derive(Default, Serialize, Elicit)]
    struct Money {
        cents: u64,
    }

    #[derive(Default, Serialize, Elicit)]
    enum Level {
        #[default]
        Low,
    }

    by_hand! {
        Version: {"type": "string"};
        Money: {"type": "object", "properties": {"amount": {"type": "number"}}};
        Level: {"type": "string", "enum": ["low"]};
    }

    #[elicit]
    struct Own {
        #[elicit(range = 1..=MOST, default = MOST + 1)]
        copies: u8,
        ports: Ports,
        event: Event,
        pairs: BTreeMap<(u8, u8), bool>,
        version: Version,
        price: Money,
        level: Level,
    }

    #[elicit(tool)]
    fn take(_own: Own) {}
}

mod unchecked {
    use elicit_runtime::{Elicit, elicit};
    use schemars::JsonSchema;
    use serde::{Deserialize, Serialize};

    #[derive(Deserialize, Serialize, JsonSchema)]
    #[serde(tag = "t", content = "c")]
    enum Adjacent {
        Serial(u128),
        Other(u8),
    }

    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Plain {
        #[schemars(regex(pattern = "^(?!admin)"))]
        user: String,
        #[schemars(extend("not" = {"const": "root"}))]
        group: String,
        #[schemars(extend("contains" = {"const": 1}))]
        ids: Vec<u8>,
        #[schemars(extend("format" = "iban"))]
        account: String,
        #[schemars(extend("enum" = [1, 2]))]
        level: u8,
        #[schemars(extend("multipleOf" = 0))]
        step: u8,
        fine: (Adjacent, std::num::NonZeroI8, std::net::IpAddr),
    }

    #[derive(Deserialize, Serialize, Elicit)]
    #[schemars(extend("anyOf" = [{"required": ["name"]}]))]
    struct Ported {
        #[schemars(range(min = 1, max = 2))]
        name: String,
        #[validate(length(max = 2))]
        size: u8,
        #[garde(inner(email))]
        counts: Vec<u8>,
        #[schemars(inner(length(max = 2)))]
        word: String,
        #[schemars(regex(pattern = r"^(a)\1$"))]
        twice: String,
        #[schemars(extend("not" = {"const": "root"}))]
        group: String,
        #[serde(default)]
        #[schemars(range(min = 1))]
        fine: u8,
    }

    #[derive(Deserialize, Serialize, Elicit)]
    struct Page {
        size: u8,
        #[elicit(range = 1..)]
        number: u8,
    }

    impl JsonSchema for Page {
        fn schema_name() -> std::borrow::Cow<'static, str> {
            "Page".into()
        }

        fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
            let positive = serde_json::json!({"type": "integer", "minimum": 1});
            schemars::json_schema!({"properties": {"size": positive, "number": positive}})
        }
    }

    #[elicit(tool)]
    fn take(_plain: Option<Plain>, _ported: Option<Ported>, _page: Page) {}
}

mod checked {
    use elicit_runtime::elicit;
    use schemars::JsonSchema;
    use serde::Deserialize;

    #[derive(Deserialize, JsonSchema)]
    struct Plain {
        #[schemars(regex(pattern = "^(?!admin)"), length(max = 9))]
        user: String,
    }

    #[elicit]
    struct ByField {
        #[schemars(regex(pattern = "^(?!admin)"), length(max = 9))]
        #[garde(custom(is_free))]
        #[elicit(validate = is_free)]
        user: String,
    }

    #[elicit(validate = |all: &ByType| is_free(&all.user))]
    #[validate(schema(function = "is_free"))]
    struct ByType {
        #[schemars(regex(pattern = "^(?!admin)"), length(max = 9))]
        #[validate(range(min = std::time::UNIX_EPOCH), does_not_contain(pattern = "admin"))]
        user: String,
    }

    fn is_free(user: &str) -> Result<(), &'static str> {
        if user.starts_with("admin") {
            return Err("is reserved");
        }
        Ok(())
    }

    #[elicit(tool)]
    fn by_field(_value: ByField) {}

    #[elicit(tool)]
    fn by_type(_value: ByType) {}

    #[elicit(tool)]
    fn by_parameter(#[elicit(validate = |all: &Plain| is_free(&all.user))] _value: Plain) {}

    #[elicit(tool)]
    fn by_tool(value: Plain) -> Result<(), &'static str> {
        is_free(&value.user)
    }
}

fn server(module: &str) -> Server {
    Server::new("rules").module(format!("{}::{module}", module_path!()))
}

/// The server has these problems, in this order, and no others.
fn assert_problems(server: Server, expected: &[(&str, &str)]) {
    let error = server.build().unwrap_err().to_string();
    let is_problem = |line: &&str| !line.starts_with("the server has");
    let problems: Vec<_> = error.lines().filter(is_problem).collect();
    assert_eq!(problems.len(), expected.len(), "{error}");
    for (problem, (cause, fix)) in problems.iter().zip(expected) {
        assert!(
            problem.contains(cause) && problem.contains(fix),
            "{problem}"
        );
    }
}

#[test]
fn a_type_that_cannot_be_read_is_an_error_even_if_the_tool_checks() {
    let expected = [
        (
            "`own.copies` has a default that does not fit: expected a whole number from 1 to 9",
            "change the default",
        ),
        ("`own.ports.Open` can never be read", "use `String` keys"),
        (
            "`own.event.Count` can never be read",
            "give it a named field",
        ),
        ("`own.event.Serial.serial` can never be read", "use 64"),
        ("`own.pairs` can never be read", "use `String` keys"),
        (
            "`Version`, whose fields need the JSON type `object`",
            "remove `derive(Elicit)`",
        ),
        (
            "`Money`, whose fields need the key `cents`",
            "remove `derive(Elicit)`",
        ),
        (
            "`Level`, whose fields need the name `Low`",
            "remove `derive(Elicit)`",
        ),
    ];
    assert_problems(server("unreadable"), &expected);
    assert_problems(server("unreadable").checked_by_tool("take"), &expected);
}

#[test]
fn each_rule_that_would_not_hold_is_one_error_that_names_the_fix() {
    let causes = [
        "`plain.user` has the pattern `^(?!admin)`",
        "`plain.group` has `not`",
        "`plain.ids` has `contains`",
        "`plain.account` has `format`",
        "`plain.level` has `enum`",
        "`plain.step` has `multipleOf`",
        "`ported` has `anyOf`",
        "`ported.name` has a range on what is not a number",
        "`ported.size` has a length on what is not a text",
        "`ported.counts` has a format on what is not a text",
        "`ported.word` has `inner` on what is not a list",
        r"`ported.twice` has the pattern `^(a)\1$`",
        "`ported.group` has `not`",
        "`page` has a rule for `size` that only its `JsonSchema` states",
    ];
    let fix = "`#[elicit(validate = function)]` on the field or the parameter, or check it in the tool \
        and call `.checked_by_tool(\"take\")`";
    assert_problems(server("unchecked"), &causes.map(|cause| (cause, fix)));
    server("unchecked").checked_by_tool("take").build().unwrap();
}

#[test]
fn checked_by_tool_is_for_the_tool_that_it_names() {
    assert_problems(
        server("checked").checked_by_tool("by_toll"),
        &[
            ("tool `by_tool`", "`.checked_by_tool(\"by_tool\")`"),
            (
                "`checked_by_tool(\"by_toll\")` names no tool",
                "remove the call",
            ),
        ],
    );
}

#[tokio::test]
async fn the_authors_own_check_stands_in_and_the_other_rules_still_hold() {
    let server = server("checked").checked_by_tool("by_tool");
    let mut client = Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap();
    for tool in ["by_field", "by_type", "by_parameter", "by_tool"] {
        for (user, refusal) in [
            ("ada", None),
            ("admin", Some("is reserved")),
            ("ada lovelace", Some("at most 9 characters")),
        ] {
            let arguments = json!({"value": {"user": user}});
            let called = client.call(tool, arguments, &Script::new()).await.unwrap();
            assert_eq!(
                called.is_error,
                refusal.is_some(),
                "{tool}: {}",
                called.text
            );
            assert!(
                called.text.contains(refusal.unwrap_or_default()),
                "{tool}: {}",
                called.text
            );
        }
    }
}
