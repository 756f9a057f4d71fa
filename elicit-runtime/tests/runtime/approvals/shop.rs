//! The server that these tests share. It counts preparations and runs, and keeps its events.

use std::sync::{Arc, Mutex, MutexGuard};

use elicit_runtime::testing::{
    Called, Client, ClientError, Profile, Protocol, Script, Value, json,
};
use elicit_runtime::{
    Approved, Call, Communicator, Consent, Decision, Event, Policy, Prepared, Reason, Server,
    ToolError, elicit, escaped,
};

pub const KEY: [u8; 32] = [7; 32];

#[derive(Default)]
pub struct Books {
    pub price: u64,
    pub currency: &'static str,
    pub gate_closed: bool,
    pub prepared: usize,
    /// The Interaction ID of each run.
    pub runs: Vec<String>,
    pub events: Vec<Event>,
}

#[derive(Clone)]
pub struct Shop(Arc<Mutex<Books>>);

#[elicit]
pub struct Quote {
    pub cents: u64,
}

struct Cost<'a> {
    shop: &'a Shop,
    item: &'a str,
}

impl Policy for Cost<'_> {
    const ID: &'static str = "cost";
    const VERSION: u32 = 1;
    type Proposal = Quote;
    type Answer = Consent;

    async fn prepare(&self) -> Result<Prepared<Quote>, ToolError> {
        let mut books = self.shop.books();
        books.prepared += 1;
        match (self.item, books.price) {
            ("unicorn", _) => Err("there is no price for that".into()),
            (_, 0) => Ok(Prepared::Proceed(Quote { cents: 0 })),
            (_, cents) => Ok(Prepared::Ask(Quote { cents })),
        }
    }

    fn question(&self, quote: &Quote) -> String {
        let currency = self.shop.books().currency;
        format!("Pay {} {currency} for {}?", quote.cents, escaped(self.item))
    }

    fn decide(&self, _: &Quote, answer: Consent) -> Decision {
        answer.into()
    }
}

#[elicit(tool)]
async fn buy(
    item: String,
    note: Option<Value>,
    #[elicit(context)] shop: &Shop,
    #[elicit(policy = Cost { shop, item })] quote: Approved<Quote>,
) -> String {
    drop(note);
    shop.ran(quote.interaction_id());
    format!("{item} for {} ({:?})", quote.cents, quote.grounds())
}

#[elicit(tool)]
fn order(
    #[elicit(context)] shop: &Shop,
    #[elicit(ask)] item: String,
    #[elicit(policy = Cost { shop, item })] quote: Approved<Quote>,
) -> String {
    shop.ran(quote.interaction_id());
    item
}

#[elicit(tool, confirm = "Drop {db}?")]
async fn drop_database(db: String, #[elicit(context)] shop: &Shop, call: &Call) -> String {
    shop.ran(call.interaction_id());
    format!("dropped {db}")
}

#[elicit(tool)]
async fn greet(#[elicit(ask)] name: String, #[elicit(context)] shop: &Shop, call: &Call) -> String {
    shop.ran(call.interaction_id());
    format!("hello {name}")
}

impl Shop {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Books {
            price: 500,
            currency: "cents",
            ..Books::default()
        })))
    }

    pub fn books(&self) -> MutexGuard<'_, Books> {
        self.0.lock().unwrap()
    }

    pub fn ran(&self, interaction_id: &str) {
        self.books().runs.push(interaction_id.to_owned());
    }

    /// How often a policy has prepared, and how often a body has run.
    pub fn counts(&self) -> (usize, usize) {
        let books = self.books();
        (books.prepared, books.runs.len())
    }

    pub fn reasons(&self) -> Vec<Reason> {
        self.books()
            .events
            .iter()
            .map(|event| event.reason)
            .collect()
    }

    /// A server without a key.
    pub fn named(&self, name: &str) -> Server {
        let (gate, listener) = (self.clone(), self.clone());
        Server::new(name)
            .module(module_path!())
            .context(self.clone())
            .gate(move |_, _| {
                (!gate.books().gate_closed)
                    .then_some(())
                    .ok_or("Closed today.")
            })
            .on_event(move |event| listener.books().events.push(event.clone()))
    }

    /// The stateless runtime, whose replicas share nothing but the key.
    pub fn server(&self) -> Server {
        self.encrypting().readable_state()
    }

    pub fn encrypting(&self) -> Server {
        self.named("shop").key(KEY).allow_replay()
    }

    pub async fn connect(&self, profile: impl Into<Profile>) -> Client {
        Client::connect(self.server(), profile).await.unwrap()
    }

    pub async fn buy(&self, profile: impl Into<Profile>, person: &impl Communicator) -> Called {
        let mut client = self.connect(profile).await;
        client
            .call("buy", json!({ "item": "tea" }), person)
            .await
            .unwrap()
    }
}

pub fn says(decision: &str) -> Script {
    Script::new().accept(json!({ "decision": decision }))
}

pub fn accept(content: Value) -> Value {
    json!({ "action": "accept", "content": content })
}

/// A call on 2026-07-28, taken one round at a time.
#[derive(Clone)]
pub struct Flow(pub Value);

impl Flow {
    pub fn new(tool: &str, arguments: Value) -> Self {
        Self(json!({ "name": tool, "arguments": arguments }))
    }

    /// A purchase whose question has been asked, and that is about to say yes.
    pub async fn approved_on(client: &mut Client) -> Self {
        let mut flow = Self::new("buy", json!({ "item": "tea" }));
        flow.step(client).await;
        flow.reply("quote", accept(json!({ "decision": "yes" })))
    }

    /// The same on a new shop.
    pub async fn approved() -> (Shop, Client, Self) {
        let shop = Shop::new();
        let mut client = shop.connect(Protocol::V2026_07_28).await;
        let flow = Self::approved_on(&mut client).await;
        (shop, client, flow)
    }

    pub fn state(&self) -> &str {
        self.0["requestState"].as_str().unwrap()
    }

    pub fn with(&self, key: &str, value: impl Into<Value>) -> Self {
        let mut flow = self.clone();
        flow.0[key] = value.into();
        flow
    }

    pub fn reply(&self, form: &str, reply: Value) -> Self {
        self.with("inputResponses", json!({ form: reply }))
    }

    pub async fn send(&self, client: &mut Client) -> Result<Value, ClientError> {
        client.request("tools/call", self.0.clone()).await
    }

    /// Sends a round that must be answered with questions. Keeps the state, and gives them.
    pub async fn step(&mut self, client: &mut Client) -> Value {
        let mut result = self.send(client).await.unwrap();
        assert_eq!(result["resultType"], "input_required", "{result}");
        self.0["requestState"] = result["requestState"].take();
        result["inputRequests"].take()
    }

    /// Sends a round that must run the tool, and gives its value.
    pub async fn complete(&self, client: &mut Client) -> Value {
        let mut result = self.send(client).await.unwrap();
        assert_eq!(
            result["structuredContent"]["status"], "completed",
            "{result}"
        );
        result["structuredContent"]["result"].take()
    }

    /// Sends a round that must be refused in band, and gives the text.
    pub async fn refusal(&self, client: &mut Client) -> String {
        let result = self.send(client).await.unwrap();
        assert_eq!(result["isError"], true, "{result}");
        assert_eq!(result.get("structuredContent"), None);
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    /// Sends a round whose state must not pass as authentic.
    pub async fn rejected(&self, client: &mut Client) {
        match self.send(client).await {
            Err(ClientError::Rpc {
                code,
                message,
                data,
                ..
            }) => assert_eq!(
                (code, &*message, data),
                (
                    -32602,
                    "Invalid requestState. This request ran nothing, but an earlier one may have, \
                     so check that first. Call the tool again without it.",
                    Value::Null
                )
            ),
            other => panic!("{}: {other:?}", self.0),
        }
    }
}
