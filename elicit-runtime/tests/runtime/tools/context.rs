//! Context that is built by awaiting, and context behind a trait.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use elicit_runtime::testing::{Profile, Protocol, Script, json};
use elicit_runtime::{Actor, Server, elicit};

use crate::tools::{call, outcome, yes};

trait Directory: Send + Sync {
    fn teams(&self) -> Vec<&'static str>;
}

trait Clock {
    fn hour(&self) -> u8;
}

struct Office;

impl Directory for Office {
    fn teams(&self) -> Vec<&'static str> {
        vec!["web", "ops"]
    }
}

impl Clock for Office {
    fn hour(&self) -> u8 {
        9
    }
}

struct Account(String);

#[elicit(tool, confirm(message = "Join {team}?", when = clock.hour() < 12))]
async fn join(
    #[elicit(ask, choices = directory.teams())] team: String,
    #[elicit(context)] directory: &dyn Directory,
    #[elicit(context)] clock: &(dyn Clock + Send + Sync),
) -> String {
    format!("{team} of {} at {}", directory.teams().len(), clock.hour())
}

#[elicit(tool)]
fn whoami(#[elicit(context)] account: &Account) -> String {
    account.0.clone()
}

#[elicit(tool)]
fn ping() {}

fn server(lookups: &Arc<AtomicUsize>) -> Server {
    let lookups = Arc::clone(lookups);
    Server::new("test")
        .module(module_path!())
        .context::<Arc<dyn Directory>>(Arc::new(Office))
        .context_from_async(async |_| Ok(Arc::new(Office) as Arc<dyn Clock + Send + Sync>))
        .context_from_async(move |caller| {
            lookups.fetch_add(1, Ordering::Relaxed);
            async move {
                tokio::task::yield_now().await;
                Ok(Account(
                    caller.actor().ok_or("Sign in first.")?.id().to_owned(),
                ))
            }
        })
}

#[tokio::test]
async fn options_and_the_body_see_a_trait_object() {
    for protocol in Protocol::ALL {
        let person = Script::new().accept(json!({ "team": "ops" })).accept(yes());
        let called = call(
            server(&Arc::default()),
            protocol,
            "join",
            json!({}),
            &person,
        )
        .await;
        assert_eq!((&*called.text, called.forms.len()), ("ops of 2 at 9", 2));
    }
}

#[test]
fn a_server_with_only_the_implementor_names_the_type_to_supply() {
    let error = Server::new("test")
        .module(module_path!())
        .context(Office)
        .build()
        .unwrap_err();
    assert!(
        error
            .to_string()
            .contains("Arc<dyn runtime::tools::context::Directory>"),
        "{error}"
    );
}

#[tokio::test]
async fn awaited_context_is_built_only_for_a_tool_that_takes_it_and_its_error_ends_the_call() {
    let lookups = Arc::default();
    for protocol in Protocol::ALL {
        let ada = Profile::from(protocol).actor(Actor::new("ada"));
        assert_eq!(
            call(server(&lookups), ada, "whoami", json!({}), &Script::new())
                .await
                .text,
            "ada"
        );
    }
    let stranger = outcome(server(&lookups), "whoami", json!({})).await;
    assert_eq!(stranger.unwrap_err(), "Sign in first.");
    outcome(server(&lookups), "ping", json!({})).await.unwrap();
    assert_eq!(lookups.load(Ordering::Relaxed), Protocol::ALL.len() + 1);
}
