//! Plants markers in secrets, proposals and causes, and looks for them in all that a call gives out.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::form::Reply;
use elicit_runtime::literal::Code;
use elicit_runtime::testing::{Client, Message, Profile, Protocol, Script, Value, json};
use elicit_runtime::{
    Approved, Consent, Decision, EmitCode, Event, Invocation, MemoryStore, Outcome, Policy,
    Prepared, Reason, Recorder, Server, Store, StoreError, ToolError, code, elicit,
};
use proptest::prelude::{Strategy, prop_oneof};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde::{Deserialize, Serialize};
use tracing::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use super::{decoded, received};

const SECRET: &str = "SECRET-MARKER";
const PROPOSAL: &str = "PROPOSAL-MARKER";
const CAUSE: &str = "CAUSE-MARKER";

#[elicit]
#[derive(Debug, Clone)]
pub enum Tree {
    Named {
        #[elicit(secret)]
        key: String,
    },
    Placed(u8, #[elicit(secret)] String),
    List(Vec<Tree>),
    Map(BTreeMap<String, Tree>),
}

impl Tree {
    /// What a careless author might put into a text.
    fn spilled(&self) -> String {
        json!(self).to_string()
    }
}

/// Each tree has secrets of its own, so that knowing one tree's does not hide another's.
fn trees() -> impl Strategy<Value = Tree> {
    let secret = || r#"[a-z]{6}[ "\\`é]{0,3}"#.prop_map(|rest| format!("{SECRET}{rest}"));
    let leaf = prop_oneof![
        secret().prop_map(|key| Tree::Named { key }),
        secret().prop_map(|key| Tree::Placed(1, key)),
    ];
    leaf.prop_recursive(3, 6, 2, |inner| {
        prop_oneof![
            proptest::collection::vec(inner.clone(), 1..3).prop_map(Tree::List),
            proptest::collection::btree_map("[a-z]", inner, 1..3).prop_map(Tree::Map),
        ]
    })
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Ending {
    Completed,
    Failed,
    Panicked,
    Declined,
    Cancelled,
    Refused,
    Expired,
    Replayed,
    /// The question would show a secret.
    Spilled,
}

const ENDINGS: [Ending; 9] = [
    Ending::Completed,
    Ending::Failed,
    Ending::Panicked,
    Ending::Declined,
    Ending::Cancelled,
    Ending::Refused,
    Ending::Expired,
    Ending::Replayed,
    Ending::Spilled,
];

#[derive(Debug, Clone)]
struct Case {
    ending: Ending,
    sent: Tree,
    stored: Tree,
    proposed: Tree,
    /// Whether the emitter writes a secret into its code.
    spills: bool,
}

impl Case {
    fn error(&self) -> anyhow::Error {
        let spilled = self.sent.spilled() + &self.stored.spilled();
        let cause = anyhow::anyhow!("{CAUSE} {spilled}");
        cause.context("on the way").context(spilled)
    }
}

#[derive(Serialize, Deserialize)]
struct Proposal {
    note: String,
    tree: Tree,
}

struct Careless<'a>(&'a Case);

impl Policy for Careless<'_> {
    const ID: &'static str = "careless";
    const VERSION: u32 = 1;
    type Proposal = Proposal;
    type Answer = Consent;

    async fn prepare(&self) -> Result<Prepared<Proposal>, ToolError> {
        Ok(Prepared::Ask(Proposal {
            note: PROPOSAL.to_owned(),
            tree: self.0.proposed.clone(),
        }))
    }

    fn question(&self, proposal: &Proposal) -> String {
        match self.0.ending {
            Ending::Spilled => proposal.tree.spilled(),
            _ => format!("{:?} for {:?}", proposal.tree, self.0.sent),
        }
    }

    fn decide(&self, _: &Proposal, answer: Consent) -> Decision {
        answer.into()
    }

    fn declined(&self, proposal: &Proposal) -> Option<String> {
        Some(proposal.tree.spilled())
    }

    async fn recheck(&self, _: &Proposal) -> Result<Option<Proposal>, ToolError> {
        match self.0.ending {
            Ending::Refused => Err(self.0.error().into()),
            _ => Ok(None),
        }
    }
}

impl EmitCode for Case {
    fn emit_code(call: &mut Invocation<'_>) -> Result<Code, ToolError> {
        if *call.value::<bool>("spills")? {
            let spilled = call.value::<Tree>("sent")?.spilled();
            let start = spilled.find(SECRET).unwrap_or_default();
            let mut texts = serde_json::Deserializer::from_str(&spilled[start - 1..]).into_iter();
            let secret: String = texts.next().ok_or("no secret")??;
            return Ok(code!("drop({});", secret)?);
        }
        Ok(call.literal("sent")?.between("drop(", ");"))
    }
}

#[elicit(tool, emit = Case)]
async fn work(
    _sent: Tree,
    spills: bool,
    #[elicit(context)] case: &Case,
    #[elicit(load = case.stored.clone())] stored: Tree,
    #[elicit(policy = Careless(case))] approved: Approved<Proposal>,
) -> anyhow::Result<Vec<Tree>> {
    tracing::info!(?stored, spills, "working");
    match case.ending {
        Ending::Failed => Err(case.error().context(approved.tree.spilled())),
        Ending::Panicked => std::panic::resume_unwind(Box::new(stored.spilled())),
        _ => Ok(vec![stored, approved.tree.clone()]),
    }
}

/// All that was written to one place.
#[derive(Clone, Default)]
struct Written(Arc<Mutex<String>>);

impl Written {
    fn add(&self, text: &str) {
        *self.0.lock().unwrap() += &decoded(text);
    }

    fn text(&self) -> String {
        self.0.lock().unwrap().clone()
    }
}

impl tracing::field::Visit for Written {
    fn record_debug(&mut self, _: &tracing::field::Field, value: &dyn Debug) {
        self.add(&format!("{value:?}"));
    }
}

impl<S: tracing::Subscriber> Layer<S> for Written {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        // rmcp logs whole messages at these levels, and the client's own have its secrets.
        let metadata = event.metadata();
        if !metadata.target().starts_with("rmcp") || *metadata.level() < tracing::Level::DEBUG {
            event.record(&mut self.clone());
        }
    }

    fn on_new_span(&self, span: &Attributes<'_>, _: &Id, _: Context<'_, S>) {
        span.record(&mut self.clone());
    }
}

struct Watched(MemoryStore, Written);

impl Store for Watched {
    async fn get(&self, key: &str) -> Result<Option<String>, StoreError> {
        self.0.get(key).await
    }

    async fn insert(&self, key: &str, value: &str, ttl: Duration) -> Result<bool, StoreError> {
        self.1.add(&format!("{key} {value}"));
        self.0.insert(key, value, ttl).await
    }

    async fn set(&self, key: &str, value: &str, ttl: Duration) -> Result<(), StoreError> {
        self.1.add(&format!("{key} {value}"));
        self.0.set(key, value, ttl).await
    }
}

fn person(ending: Ending, clock: Client) -> Script {
    let clock = Mutex::new(clock);
    Script::new().otherwise(move |_| match ending {
        Ending::Declined => Reply::accept(json!({ "decision": "no" })),
        Ending::Cancelled => Reply::Cancel,
        _ => {
            if ending == Ending::Expired {
                clock.lock().unwrap().advance(Duration::from_secs(600));
            }
            Reply::accept(json!({ "decision": "yes" }))
        }
    })
}

/// Sends the last request that brought state once more, and says whether there was one.
async fn resend(client: &mut Client) -> bool {
    let mut sent = client
        .transcript()
        .iter()
        .filter_map(|message| match message {
            Message::Sent(message) if message["method"] == "tools/call" => Some(&message["params"]),
            _ => None,
        });
    let answer = sent.rfind(|params| params.to_string().contains("decision"));
    let Some(params): Option<Value> = answer.cloned() else {
        return false;
    };
    client.request("tools/call", params).await.unwrap();
    true
}

async fn check(case: Case, profile: Profile, has_readable_state: bool) {
    let log = Written::default();
    let _guard = tracing::subscriber::set_default(tracing_subscriber::registry().with(log.clone()));
    let stored = Written::default();
    let (sender, events) = std::sync::mpsc::channel();
    let mut server = Server::new("vault")
        .module(module_path!())
        .plugin(Recorder::new())
        .context(case.clone())
        .store(Watched(MemoryStore::new(), stored.clone()))
        .cards()
        .local_pages()
        .on_event(move |event| _ = sender.send(event.clone()));
    if has_readable_state {
        server = server.readable_state();
    }
    let label = format!("{case:?} by {profile:?}");
    let mut client = Client::connect(server, profile.clone()).await.unwrap();
    let person = person(case.ending, client.another(profile).await.unwrap());
    let arguments = json!({ "sent": case.sent, "spills": case.spills });
    client.call("work", arguments, &person).await.unwrap();
    let is_replayed = case.ending == Ending::Replayed && resend(&mut client).await;

    let mut events: Vec<Event> = events.try_iter().collect();
    let expected = match case.ending {
        Ending::Replayed if is_replayed => (Outcome::Replayed, Reason::Replayed),
        Ending::Completed | Ending::Replayed => (Outcome::Completed, Reason::Executed),
        Ending::Failed | Ending::Panicked => (Outcome::Failed, Reason::Executed),
        Ending::Declined => (Outcome::Refused, Reason::Declined),
        Ending::Cancelled => (Outcome::Refused, Reason::Cancelled),
        Ending::Refused | Ending::Spilled => (Outcome::Refused, Reason::Error),
        Ending::Expired => (Outcome::Refused, Reason::StateExpired),
    };
    let has_ended_so = |event: &Event| (event.outcome, event.reason) == expected;
    assert!(events.iter().any(has_ended_so), "{label}: {events:?}");

    let recovered = client
        .call("code__recover", json!({}), &person)
        .await
        .unwrap();
    if case.ending == Ending::Completed {
        let words = if case.spills {
            "wrote a secret"
        } else {
            "TREE_"
        };
        assert!(
            recovered.text.contains(words),
            "{label}: {}",
            recovered.text
        );
    }

    let causes = events
        .iter_mut()
        .flat_map(|event| std::mem::take(&mut event.causes));
    let causes = causes.collect::<String>();
    let has_causes = matches!(case.ending, Ending::Failed | Ending::Refused);
    for (place, text, may_have_causes) in [
        ("the messages and the recording", received(&client), false),
        ("the forms", format!("{:?}", person.shown()), false),
        ("the store", stored.text(), false),
        ("the events", format!("{events:?}"), false),
        ("the events' causes", causes, true),
        ("the log", log.text(), true),
    ] {
        assert!(
            !text.contains(SECRET),
            "a secret in {place}: {label}\n{text}"
        );
        assert!(
            !text.contains(PROPOSAL),
            "a proposal in {place}: {label}\n{text}"
        );
        let expected = has_causes && may_have_causes;
        assert_eq!(
            text.contains(CAUSE),
            expected,
            "causes in {place}: {label}\n{text}"
        );
    }
}

#[tokio::test]
async fn no_marker_gets_out_by_any_carrier_or_ending() {
    // With one subscriber alone, tracing lets another test's thread turn a line off for good.
    let _second = tracing::Dispatch::new(tracing_subscriber::registry());
    let newest = || Profile::new(Protocol::V2026_07_28).capabilities(json!({}));
    let mut carriers = Vec::from_iter(Protocol::ALL.iter().map(Profile::from));
    carriers.push(newest().cards());
    carriers.push(newest());

    let mut runner = TestRunner::deterministic();
    let trees = trees();
    let mut tree = || trees.new_tree(&mut runner).unwrap().current();
    for profile in carriers {
        for ending in ENDINGS {
            for is_careless in [false, true] {
                let case = Case {
                    ending,
                    sent: tree(),
                    stored: tree(),
                    proposed: tree(),
                    spills: is_careless,
                };
                check(case, profile.clone(), is_careless).await;
            }
        }
    }
}
