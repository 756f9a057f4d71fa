//! Traits, served once for each type that implements them.

use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Elicitation, Handle, Interview, Server, Tools, Toolset, elicit};

use crate::plugins::{names, refusal, result};

/// Stands for another crate.
mod theirs {
    /// Has neither serde's traits nor `Clone`.
    pub struct Ticket(pub u8);

    #[derive(Clone)]
    pub struct Seat(pub u8);

    pub trait Venue {
        fn seats() -> &'static [Seat];
        fn sell(tickets: Vec<Option<Ticket>>) -> Result<Option<Vec<Ticket>>, String>;
        fn swap(pair: (Box<Ticket>, u8)) -> (u8, Box<Ticket>);
        fn total(first: &Ticket, rest: &[Ticket], extra: Option<&Ticket>) -> u8;
    }
}

/// Only an even number is a ticket, and the ticket 0 cannot be sent.
#[elicit]
struct Ticket(u8);

impl TryFrom<Ticket> for theirs::Ticket {
    type Error = &'static str;

    fn try_from(Ticket(number): Ticket) -> Result<Self, Self::Error> {
        number
            .is_multiple_of(2)
            .then_some(Self(number))
            .ok_or("is odd")
    }
}

impl TryFrom<theirs::Ticket> for Ticket {
    type Error = &'static str;

    fn try_from(theirs::Ticket(number): theirs::Ticket) -> Result<Self, Self::Error> {
        (number > 0).then_some(Self(number)).ok_or("is void")
    }
}

#[elicit(remote = theirs::Seat)]
struct Seat(u8);

#[elicit(factory = theirs::Venue, type_map(theirs::Ticket => Ticket, theirs::Seat => Seat))]
trait VenueTools {
    /// List the seats.
    #[elicit(read_only)]
    fn seats() -> &'static [theirs::Seat];
    fn sell(tickets: Vec<Option<theirs::Ticket>>) -> Result<Option<Vec<theirs::Ticket>>, String>;
    fn swap(pair: (Box<theirs::Ticket>, u8)) -> (u8, Box<theirs::Ticket>);
    fn total(first: &theirs::Ticket, rest: &[theirs::Ticket], extra: Option<&theirs::Ticket>)
    -> u8;
}

/// Never crosses the wire, so it needs no `#[elicit]`.
struct Hall;

impl theirs::Venue for Hall {
    fn seats() -> &'static [theirs::Seat] {
        &[theirs::Seat(1), theirs::Seat(2)]
    }

    fn sell(tickets: Vec<Option<theirs::Ticket>>) -> Result<Option<Vec<theirs::Ticket>>, String> {
        match tickets.len() {
            0 => Err("sold out".to_owned()),
            _ => Ok(tickets.into_iter().collect()),
        }
    }

    fn swap((ticket, number): (Box<theirs::Ticket>, u8)) -> (u8, Box<theirs::Ticket>) {
        (number, ticket)
    }

    fn total(
        first: &theirs::Ticket,
        rest: &[theirs::Ticket],
        extra: Option<&theirs::Ticket>,
    ) -> u8 {
        rest.iter()
            .chain([first])
            .chain(extra)
            .map(|one| one.0)
            .sum()
    }
}

fn serve(toolset: Toolset) -> Tools {
    Server::new("factories").plugin(toolset).build().unwrap()
}

#[tokio::test]
async fn proxies_stand_in_at_any_depth() {
    let tools = serve(VenueTools::of::<Hall>("hall"));
    assert_eq!(
        tools.list()[0].description.as_deref(),
        Some("List the seats.")
    );
    for (tool, arguments, expected) in [
        ("hall__seats", json!({}), json!([1, 2])),
        ("hall__sell", json!({ "tickets": [2, 4] }), json!([2, 4])),
        ("hall__sell", json!({ "tickets": [2, null] }), json!(null)),
        ("hall__swap", json!({ "pair": [2, 7] }), json!([7, 2])),
        (
            "hall__total",
            json!({ "first": 2, "rest": [4, 6] }),
            json!(12),
        ),
        (
            "hall__total",
            json!({ "first": 2, "rest": [], "extra": 8 }),
            json!(10),
        ),
    ] {
        assert_eq!(result(&tools, tool, arguments).await["result"], expected);
    }
}

#[tokio::test]
async fn a_conversion_that_fails_says_whether_the_method_ran() {
    let tools = serve(VenueTools::of::<Hall>("hall"));
    for (tickets, expected) in [
        (json!([2, 3]), ["Nothing was run", "`tickets`: is odd"]),
        (json!([0]), ["the tool ran", "cannot be sent: is void"]),
        (json!([]), ["sold out", ""]),
    ] {
        let text = refusal(&tools, "hall__sell", json!({ "tickets": tickets })).await;
        assert!(
            text.starts_with(expected[0]) && text.ends_with(expected[1]),
            "{text}"
        );
    }
}

#[elicit(factory = std::str::FromStr)]
trait Parsing {
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

#[elicit(factory = std::ops::Add<Right>)]
trait Adding<Right> {
    fn add(self, right: Right) -> Self::Output;
}

#[elicit(factory = From<u8>)]
trait Widening {
    fn from(byte: u8) -> Self;
}

#[tokio::test]
async fn associated_types_and_type_parameters_follow_the_implementor() {
    let tools = serve(
        Toolset::group("std")
            .with(Parsing::of::<u8>("byte"))
            .with(Parsing::of::<std::net::IpAddr>("ip"))
            .with(Adding::of::<f64, f64>("float"))
            .with(Widening::of::<char>("char")),
    );
    for (tool, arguments, expected) in [
        ("byte__from_str", json!({ "text": "7" }), json!(7)),
        ("ip__from_str", json!({ "text": "0::1" }), json!("::1")),
        (
            "float__add",
            json!({ "target": 1, "right": 0.5 }),
            json!(1.5),
        ),
        ("char__from", json!({ "byte": 97 }), json!("a")),
    ] {
        assert_eq!(result(&tools, tool, arguments).await["result"], expected);
    }
    let text = refusal(&tools, "byte__from_str", json!({ "text": "256" })).await;
    assert_eq!(text, "256".parse::<u8>().unwrap_err().to_string());
}

#[elicit(factory)]
trait Pet: Sized {
    const LEGS: u8;

    fn name(&self) -> &str;

    fn legs() -> u8 {
        Self::LEGS
    }

    #[elicit(name = "rename", confirm = "Rename it to {name}?")]
    fn renamed(self, #[elicit(ask, choices = [self.name().to_uppercase()])] name: String) -> Self;

    async fn nap(&self, winks: u16) -> u16;

    fn greet(&self, interview: &Interview) -> impl Future<Output = String> + Send;

    #[elicit(skip)]
    fn shout(&mut self);
}

#[elicit]
struct Dog {
    name: String,
}

impl Pet for Dog {
    const LEGS: u8 = 4;

    fn name(&self) -> &str {
        &self.name
    }

    fn renamed(self, name: String) -> Self {
        Self { name }
    }

    /// Holds what is not `Send`, sleeps, and waits more often than tokio's budget allows at once.
    async fn nap(&self, winks: u16) -> u16 {
        let winks = Rc::new(winks);
        tokio::time::sleep(Duration::from_millis(1)).await;
        let lock = tokio::sync::Mutex::new(0);
        for _ in 0..*winks {
            *lock.lock().await += 1;
        }
        lock.into_inner()
    }

    async fn greet(&self, interview: &Interview) -> String {
        let greeting = String::elicit(interview).await.unwrap();
        format!("{greeting}, {}", self.name)
    }

    fn shout(&mut self) {
        self.name.push('!');
    }
}

#[tokio::test]
async fn the_users_own_trait_stays_a_trait() {
    let mut dog = Dog { name: "Rex".into() };
    dog.shout();
    let tools = serve(PetTools::of::<Dog>("dog"));
    let expected = [
        "dog__greet",
        "dog__legs",
        "dog__name",
        "dog__nap",
        "dog__rename",
    ];
    assert_eq!(names(&tools), expected);
    for (tool, arguments, expected) in [
        ("dog__legs", json!({}), json!(4)),
        ("dog__name", json!({ "target": dog }), json!("Rex!")),
        (
            "dog__nap",
            json!({ "target": dog, "winks": 999 }),
            json!(999),
        ),
    ] {
        assert_eq!(result(&tools, tool, arguments).await["result"], expected);
    }
}

#[tokio::test]
async fn a_traits_method_may_ask_and_seek_approval() {
    for protocol in Protocol::ALL {
        let server = Server::new("pets").plugin(PetTools::of::<Dog>("dog"));
        let mut client = Client::connect(server, protocol).await.unwrap();
        let rex = || json!({ "target": { "name": "Rex" } });
        let person = Script::new()
            .accept(json!({ "name": "REX" }))
            .accept(json!({ "decision": "yes" }))
            .accept(json!({ "value": "Hello" }));
        let renamed = client.call("dog__rename", rex(), &person).await.unwrap();
        assert_eq!(renamed.forms[1].message, "Rename it to REX?");
        assert_eq!(renamed.structured["result"], json!({ "name": "REX" }));
        let greeted = client.call("dog__greet", rex(), &person).await.unwrap();
        assert_eq!(greeted.text, "Hello, Rex");
    }
}

#[elicit(factory = Iterator)]
trait Stepping {
    fn next(#[elicit(handle)] &mut self) -> Option<Self::Item>;
    fn count(#[elicit(take)] self) -> usize;
}

#[elicit(tool)]
fn count_to(end: u8) -> Handle<Range<u8>> {
    Handle::new(0..end)
}

#[tokio::test]
async fn a_target_behind_a_handle_can_change_and_needs_no_shape() {
    let server = Server::new("ranges").module(module_path!());
    let tools = server
        .plugin(Stepping::of::<Range<u8>>("range"))
        .build()
        .unwrap();
    let handle = result(&tools, "count_to", json!({ "end": 5 })).await;
    let target = || json!({ "target": handle["result"] });
    for (tool, expected) in [("range__next", 0), ("range__next", 1), ("range__count", 3)] {
        assert_eq!(result(&tools, tool, target()).await["result"], expected);
    }
    refusal(&tools, "range__next", target()).await;
}

#[cfg(feature = "code")]
#[tokio::test]
async fn a_factorys_calls_are_recovered_through_its_emitter() {
    use elicit_runtime::literal::Code;
    use elicit_runtime::{EmitCode, Invocation, Recorder, ToolError};

    #[elicit(factory = ToString, emit = Print)]
    trait Showing {
        fn to_string(&self) -> String;
    }

    struct Print;

    impl EmitCode for Print {
        fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
            Ok(call.literal("target")?.between("println!(\"{}\", ", ");"))
        }
    }

    let tools = serve(Showing::of::<u8>("byte").with(Recorder::new()));
    result(&tools, "byte__to_string", json!({ "target": 7 })).await;
    let project = result(&tools, "code__recover", json!({})).await;
    let main_rs = project["main_rs"].as_str().unwrap();
    assert!(main_rs.contains("println!(\"{}\", 7u8);"), "{main_rs}");
}

#[cfg(feature = "code")]
#[tokio::test]
async fn recovery_says_what_a_program_could_not_name() {
    #[elicit(factory = Default)]
    trait Defaulting {
        fn default() -> Self;
    }

    #[elicit]
    #[derive(Default)]
    struct Cat {}

    for (toolset, tool, reason) in [
        (PetTools::of::<Dog>("dog"), "dog__legs", "is not `pub`"),
        (
            Defaulting::of::<Cat>("cat"),
            "cat__default",
            "`Cat` cannot be written as code: the type is not `pub`",
        ),
    ] {
        let tools = serve(toolset.with(elicit_runtime::Recorder::new()));
        result(&tools, tool, json!({})).await;
        let text = refusal(&tools, "code__recover", json!({})).await;
        assert!(
            text.contains(reason) && text.contains("`emit = Custom`"),
            "{text}"
        );
    }
}
