//! What a stranger is told of a refused sign-in or scope, and what the operator is.

use std::fmt::Debug;
use std::io;
use std::sync::{Arc, Mutex};

use elicit_runtime::http::request::Parts;
use elicit_runtime::testing::json;
use elicit_runtime::{Actor, Event, Outcome, Reason, Server, ToolKind, elicit};
use tracing::field::Field;
use tracing::subscriber::DefaultGuard;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::http::client::{Client, NEW, OLD};
use crate::http::shop::{host, user};

/// The events of a server, and the log lines of this thread.
#[derive(Clone, Default)]
pub struct Operator {
    events: Arc<Mutex<Vec<Event>>>,
    log: Arc<Mutex<String>>,
}

impl Operator {
    pub fn watch(&self, server: Server) -> Server {
        let events = Arc::clone(&self.events);
        server.on_event(move |event| events.lock().unwrap().push(event.clone()))
    }

    /// The one event since the last look.
    #[track_caller]
    pub fn event(&self) -> Event {
        let mut events = self.events.lock().unwrap();
        assert_eq!(events.len(), 1, "{events:?}");
        events.remove(0)
    }

    /// While tracing has one subscriber, it lets another test's thread turn a log line off for all.
    fn subscribe(&self) -> (tracing::Dispatch, DefaultGuard) {
        let second = tracing::Dispatch::new(tracing_subscriber::registry());
        let subscriber = tracing_subscriber::registry().with(self.clone());
        (second, tracing::subscriber::set_default(subscriber))
    }

    fn log(&self) -> String {
        std::mem::take(&mut self.log.lock().unwrap())
    }
}

impl<S: tracing::Subscriber> Layer<S> for Operator {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        if event.metadata().target() == "elicit" {
            event.record(&mut |field: &Field, value: &dyn Debug| {
                *self.log.lock().unwrap() += &format!(" {field}={value:?}");
            });
        }
    }
}

#[elicit(tool, scopes = "write")]
fn wipe() {}

#[elicit(prompt, scopes = "write")]
fn draft(#[elicit(complete = ["all"])] of: String) -> String {
    of
}

#[elicit(resource = "note://all", scopes = "write")]
fn notes() -> &'static str {
    "none"
}

fn server() -> Server {
    Server::new("notes").module(module_path!()).random_key()
}

/// Fails as a database's driver might, and quotes all that it was given.
fn broken(request: &Parts) -> Result<Actor, io::Error> {
    let values = request
        .headers
        .values()
        .map(|value| value.to_str().unwrap());
    let values = Vec::from_iter(values).join(" ");
    Err(io::Error::other(format!(
        "postgres://db is down: {} {values}",
        request.uri
    )))
}

#[tokio::test]
async fn only_a_text_is_told_to_the_sender_and_no_token_to_the_operator() {
    let operator = Operator::default();
    let _subscribed = operator.subscribe();
    for (server, told, cause) in [
        (server().actor(|_| Err("Who?")), "Who?", "Who?"),
        (
            server().authenticate(async |_| Err("Who?".to_owned())),
            "Who?",
            "Who?",
        ),
        (
            server().actor(|_| Err("s3 is unknown".to_owned())),
            "s3 is unknown",
            "[token] is unknown",
        ),
        (
            server().actor(broken),
            "The sign-in failed.",
            "postgres://db",
        ),
        (
            server().authenticate(async |request| broken(&request)),
            "The sign-in failed.",
            "postgres://db",
        ),
    ] {
        let address = host(operator.watch(server).into_router().unwrap()).await;
        for protocol in [NEW, OLD] {
            let client = Client::new(address, protocol)
                .with("authorization", "Bearer s3")
                .with("x-api-key", "hunter2-key")
                .with("cookie", "a=1; id=hunter2-cookie");
            let mut response = client
                .http("POST", "/mcp?key=hunter2-query", String::new())
                .await;
            assert_eq!(response.status, 401);
            assert_eq!(response.text().await, told);

            let event = operator.event();
            assert_eq!(
                (event.outcome, event.reason),
                (Outcome::Refused, Reason::SignIn)
            );
            for heard in [event.error.unwrap(), operator.log()] {
                assert!(heard.contains(cause), "{heard}");
                assert!(
                    !heard.contains("s3") && !heard.contains("hunter2"),
                    "{heard}"
                );
            }
        }
    }
}

#[tokio::test]
async fn the_same_holds_without_an_endpoint() {
    let operator = Operator::default();
    let profile = elicit_runtime::testing::Profile::new(NEW).header("user", "ada");
    let server = operator.watch(server().actor(broken));
    let mut client = elicit_runtime::testing::Client::connect(server, profile)
        .await
        .unwrap();
    let error = client.request("tools/list", json!({})).await.unwrap_err();
    assert_eq!(
        error.to_string(),
        "JSON-RPC error -32600: The sign-in failed."
    );
    assert!(operator.event().error.unwrap().contains("postgres://db"));
}

#[tokio::test]
async fn a_403_gives_an_event_and_a_log_line() {
    let operator = Operator::default();
    let _subscribed = operator.subscribe();
    let address = host(operator.watch(server().actor(user)).into_router().unwrap()).await;
    let completion = json!({
        "ref": { "type": "ref/prompt", "name": "draft" },
        "argument": { "name": "of", "value": "" },
    });
    for protocol in [NEW, OLD] {
        let ada = Client::new(address, protocol)
            .with("user", "ada@acme")
            .connect()
            .await;
        for (method, params, kind, name) in [
            (
                "tools/call",
                json!({ "name": "wipe" }),
                ToolKind::Tool,
                "wipe",
            ),
            (
                "prompts/get",
                json!({ "name": "draft" }),
                ToolKind::Prompt,
                "draft",
            ),
            (
                "resources/read",
                json!({ "uri": "note://all" }),
                ToolKind::Resource,
                "notes",
            ),
            (
                "completion/complete",
                completion.clone(),
                ToolKind::Prompt,
                "draft",
            ),
        ] {
            assert_eq!(ada.send(method, params).await.status, 403);
            let event = operator.event();
            assert_eq!((event.kind, &*event.tool), (kind, name));
            assert_eq!(
                (event.outcome, event.reason),
                (Outcome::Refused, Reason::Scope)
            );
            assert_eq!(event.actor.unwrap().id(), "ada");
            for heard in [event.error.unwrap(), operator.log()] {
                assert!(heard.contains("needs the scope `write`"), "{heard}");
            }
        }
    }
}

#[tokio::test]
async fn a_panic_in_a_callback_is_an_error_for_that_request_alone() {
    let operator = Operator::default();
    let server = Server::new("panics").random_key().actor(|request| {
        assert!(!request.headers.contains_key("panic"), "a planted fault");
        Ok::<_, &str>(Actor::new("ada"))
    });
    let server = server.opt_out(|caller| {
        assert!(
            !caller.http().unwrap().headers.contains_key("later"),
            "a planted fault"
        );
        false
    });
    let address = host(operator.watch(server).into_router().unwrap()).await;
    for protocol in [NEW, OLD] {
        let client = Client::new(address, protocol).connect().await;
        let mut response = client.with("panic", "").send("tools/list", json!({})).await;
        assert_eq!(response.status, 500);
        assert_eq!(response.text().await, "The sign-in failed.");
        assert_eq!(operator.event().error.unwrap(), "the sign-in panicked");

        let response = client
            .with("later", "")
            .request("tools/list", json!({}))
            .await;
        assert_eq!(response["error"]["code"], -32603);
        assert!(client.tools().await.is_empty());
    }
}
