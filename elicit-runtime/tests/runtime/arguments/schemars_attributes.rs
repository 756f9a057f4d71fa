//! What schemars' attributes and `from_schema` do in forms, and where they cannot be kept.

use elicit_runtime::form::{Form, Input};
use elicit_runtime::testing::{Client, Protocol, Script};
use elicit_runtime::{Elicit, Server, elicit};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::arguments::session::{ERAS, Session};

/// The result of a call, and each form that it showed.
async fn converse(
    era: Protocol,
    tool: &str,
    arguments: Value,
    answers: Value,
) -> (Value, Vec<Form>) {
    let server = Server::new("attributes").module(module_path!());
    let mut client = Client::connect(server, era).await.unwrap();
    let answers = answers.as_array().unwrap().iter().cloned();
    let person = answers.fold(Script::new(), Script::accept);
    let called = client.call(tool, arguments, &person).await.unwrap();
    assert!(!called.is_error, "{}", called.text);
    (called.structured["result"].clone(), called.forms)
}

#[elicit]
enum Tier {
    #[schemars(title = "Free of charge")]
    Free,
    Paid,
}

#[elicit]
struct Order {
    #[schemars(
        title = "How many",
        description = "Whole boxes",
        range(min = 1, max = 9)
    )]
    count: u8,
    #[validate(required, email)]
    #[schemars(description = format!("{} receipts", "For"))]
    email: Option<String>,
    #[schemars(extend("enum" = ["post", "courier"]))]
    delivery: String,
    tier: Tier,
}

#[elicit(tool)]
fn order(#[elicit(ask)] order: Order) -> Order {
    order
}

#[tokio::test]
async fn a_form_shows_and_enforces_the_rules() {
    for era in ERAS {
        let wrong = json!({"count": 10, "email": "ada", "delivery": "pigeon", "tier": "Free"});
        let right =
            json!({"count": 9, "email": "ada@example.com", "delivery": "post", "tier": "Free"});
        let mended = json!({"count": 9, "email": "ada@example.com", "delivery": "post"});
        let (result, forms) = converse(era, "order", json!({}), json!([wrong, mended])).await;
        assert_eq!(result, right);
        let [count, email, delivery, tier] = &forms[0].fields[..] else {
            panic!("{forms:?}");
        };
        assert_eq!(
            (&*count.title, count.description.as_deref()),
            ("How many", Some("Whole boxes"))
        );
        assert!(matches!(
            count.input,
            Input::Integer {
                min: Some(1),
                max: Some(9),
                ..
            }
        ));
        assert_eq!(
            (email.required, email.description.as_deref()),
            (true, Some("For receipts"))
        );
        assert!(matches!(&delivery.input, Input::Choice(choices) if choices.len() == 2));
        assert!(
            matches!(&tier.input, Input::Choice(choices) if choices[0].label == "Free of charge")
        );
        let again: Vec<_> = forms[1].fields.iter().map(|field| &*field.key).collect();
        assert_eq!(again, ["count", "email", "delivery"]);
    }
}

#[elicit]
struct Both {
    #[elicit(range = 5..=20)]
    #[schemars(range(min = 1, max = 10))]
    number: u8,
    #[elicit(pattern = "^a")]
    #[schemars(regex(pattern = "z$"))]
    word: String,
    #[schemars(ip)]
    host: Option<String>,
}

/// Its schema is written by hand.
#[derive(Serialize, Deserialize, Elicit)]
struct Sku(String);

impl JsonSchema for Sku {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Sku".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "pattern": "^[A-Z]+$"})
    }
}

#[elicit(tool)]
fn both(_value: Both, _sku: Sku) {}

#[test]
fn rules_from_several_places_all_hold() {
    let mut session = Session::current(module_path!());
    let right = json!({"value": {"number": 5, "word": "az", "host": "::1"}, "sku": "AB"});
    session.call("both", right.clone()).unwrap();
    for (pointer, wrong) in [
        ("/value/number", json!(4)),
        ("/value/number", json!(11)),
        ("/value/word", json!("a")),
        ("/value/word", json!("z")),
        ("/value/host", json!("localhost")),
        ("/sku", json!("ab")),
    ] {
        let mut arguments = right.clone();
        *arguments.pointer_mut(pointer).unwrap() = wrong;
        let refusal = session.call("both", arguments).unwrap_err();
        assert!(
            refusal.contains(&pointer[1..].replace('/', ".")),
            "{refusal}"
        );
    }
}

/// Sent as a number or as text, like the decimals of other crates.
#[derive(Serialize, Deserialize)]
#[serde(try_from = "Value")]
struct Price(String);

impl TryFrom<Value> for Price {
    type Error = &'static str;

    fn try_from(sent: Value) -> Result<Self, &'static str> {
        let text = sent
            .as_str()
            .map_or_else(|| sent.to_string(), str::to_owned);
        text.parse::<f64>()
            .map(|_| Self(text))
            .map_err(|_| "not a price")
    }
}

impl JsonSchema for Price {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Price".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number"]})
    }
}

fn three() -> u8 {
    3
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Shipping {
    /// Where it goes.
    #[schemars(title = "Town", length(min = 2))]
    city: String,
    #[serde(default = "three")]
    days: u8,
    note: Option<String>,
}

#[elicit]
struct Line<T> {
    #[elicit(from_schema)]
    price: Price,
    #[elicit(from_schema)]
    shipping: T,
}

#[elicit(tool)]
fn line(#[elicit(ask_missing)] line: Line<Shipping>) -> Line<Shipping> {
    line
}

#[elicit(tool)]
fn ship(#[elicit(ask, from_schema)] shipping: Shipping) -> Shipping {
    shipping
}

#[tokio::test]
async fn a_field_from_a_schema_is_asked_for_and_checked() {
    for era in ERAS {
        let sent = json!({"line": {"price": "cheap", "shipping": {"city": "X"}}});
        let answers = json!([{"price": "dear", "shipping.city": "Oslo"}, {"price": "1.10"}]);
        let (result, forms) = converse(era, "line", sent, answers).await;
        let shipping = json!({"city": "Oslo", "days": 3, "note": null});
        assert_eq!(result, json!({"price": "1.10", "shipping": shipping}));
        assert!(forms[1].message.contains("not a price"), "{forms:?}");
    }
}

#[tokio::test]
async fn a_parameter_from_a_schema_has_its_words_and_defaults_in_the_form() {
    for era in ERAS {
        let answers = json!([{"city": "X"}, {"city": "Oslo"}]);
        let (result, forms) = converse(era, "ship", json!({}), answers).await;
        assert_eq!(result, json!({"city": "Oslo", "days": 3, "note": null}));
        let [city, days, note] = &forms[0].fields[..] else {
            panic!("{forms:?}");
        };
        assert_eq!(
            (&*city.title, city.description.as_deref()),
            ("Town", Some("Where it goes."))
        );
        assert_eq!((&days.default, note.required), (&Some(json!(3)), false));
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Reply {
    to: Option<Box<Comment>>,
}

#[elicit]
struct Comment {
    #[schemars(length(max = 3))]
    text: String,
    #[elicit(from_schema)]
    reply: Option<Reply>,
}

#[elicit(tool)]
fn comment(_value: Comment) {}

#[test]
fn rules_hold_where_plain_and_annotated_types_hold_each_other() {
    let mut session = Session::current(module_path!());
    for (text, is_ok) in [("abc", true), ("abcd", false)] {
        let reply = |to, _| json!({"text": "", "reply": {"to": to}});
        let value = (0..3).fold(json!({"text": text}), reply);
        let got = session.call("comment", json!({"value": value}));
        assert_eq!(got.is_ok(), is_ok, "{got:?}");
    }
}

#[doc = concat!("A ", "note.")]
#[elicit]
struct Note {
    /// Its text.
    ///
    #[doc = include_str!("note.md")]
    text: String,
    kind: NoteKind,
}

#[elicit]
enum NoteKind {
    #[doc = concat!("Seen by ", "all.")]
    Public,
    Private,
}

#[doc = include_str!("note.md")]
#[elicit(tool)]
fn note(_note: Note, #[doc = concat!("At most ", 9)] _copies: u8) {}

#[test]
fn a_doc_comment_may_come_from_a_macro() {
    let tool = Session::current(module_path!()).tool("note");
    assert_eq!(tool["description"], "Keep it short.");
    let parameters = &tool["inputSchema"]["properties"];
    assert_eq!(parameters["copies"]["description"], "At most 9");
    assert_eq!(parameters["note"]["description"], "A note.");
    let fields = &parameters["note"]["properties"];
    assert_eq!(fields["text"]["description"], "Its text.\n\nKeep it short.");
    assert_eq!(fields["kind"]["description"], "- Public: Seen by all.");
}

/// Metres above the sea.
#[elicit]
struct Height(i32);

/// Degrees from the north.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Bearing(u16);

#[elicit]
struct Climb {
    /// Where it starts.
    from: Height,
    /// Where it ends.
    to: Option<Height>,
    /// Where it leads.
    #[elicit(from_schema)]
    bearing: Bearing,
}

#[derive(Deserialize, JsonSchema)]
struct Walk {
    /// Out.
    out: Bearing,
    /// Back.
    back: Option<Bearing>,
}

#[elicit(tool)]
fn trip(_climb: Climb, walk: Walk, #[doc = "The top."] _top: Height) -> (Bearing, Option<Bearing>) {
    (walk.out, walk.back)
}

#[test]
fn a_field_and_its_type_both_keep_their_doc_comments() {
    let tool = Session::current(module_path!()).tool("trip");
    let parameters = &tool["inputSchema"]["properties"];
    for (pointer, expected) in [
        ("/top", "The top.\n\nMetres above the sea."),
        (
            "/climb/properties/from",
            "Where it starts.\n\nMetres above the sea.",
        ),
        (
            "/climb/properties/to",
            "Where it ends.\n\nMetres above the sea.",
        ),
        (
            "/climb/properties/bearing",
            "Where it leads.\n\nDegrees from the north.",
        ),
        ("/walk/properties/out", "Out.\n\nDegrees from the north."),
        ("/walk/properties/back", "Back.\n\nDegrees from the north."),
    ] {
        let schema = parameters.pointer(pointer).unwrap();
        assert_eq!(schema["description"], expected, "{pointer}");
    }
}
