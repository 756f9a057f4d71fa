//! How a value becomes forms, and how replies become the value.

mod changes;
mod choices;
mod client;
mod communicator;
mod hidden;
mod interview;
mod large;
mod layout;
mod options;
mod prefill;
mod relabelled;
mod replies;
mod round_trip;
mod settings;
mod starts;
mod wire;
mod wording;

use std::marker::PhantomData;

use elicit_runtime::form::{Field, Form, Reply};
use elicit_runtime::testing::{Called, Client, Profile, Protocol, Script, Value, json};
use elicit_runtime::{Communicator, ElicitComplete, Server, elicit};

use crate::people::{from_pool, picked};

const NEW: Protocol = Protocol::V2026_07_28;

struct Echo<T>(PhantomData<T>);

#[elicit(plugin = "echo")]
impl<T: ElicitComplete> Echo<T> {
    pub async fn ask(&self, #[elicit(ask)] it: T) -> T {
        it
    }
}

/// A server whose one tool, `echo__ask`, asks for a `T` named `it` and returns it.
fn echo<T: ElicitComplete>() -> Server {
    Server::new("echo").plugin(Echo::<T>(PhantomData))
}

async fn ask<T: ElicitComplete>(protocol: &Protocol, person: &impl Communicator) -> Called {
    let mut client = Client::connect(echo::<T>(), protocol).await.unwrap();
    client.call("echo__ask", json!({}), person).await.unwrap()
}

/// Calls one tool of a module.
async fn call(
    module: &'static str,
    profile: impl Into<Profile>,
    tool: &str,
    arguments: Value,
    person: &Script,
) -> Called {
    let server = Server::new("forms").module(module);
    let mut client = Client::connect(server, profile).await.unwrap();
    client.call(tool, arguments, person).await.unwrap()
}

fn without_forms() -> Profile {
    Profile::new(NEW).capabilities(json!({}))
}

/// Sends back each default, as a host does for a person who changes nothing.
fn as_shown(form: &Form) -> Reply {
    let shown = |field: &Field| Some((field.key.clone(), field.default.clone()?));
    Reply::Accept(form.fields.iter().filter_map(shown).collect())
}

/// A client with forms for each protocol, and one with cards.
fn profiles() -> Vec<Profile> {
    let by_form = Protocol::ALL.iter().map(Profile::from);
    #[cfg(feature = "cards")]
    let by_form = by_form.chain([Profile::new(NEW).cards()]);
    by_form.collect()
}

fn with_cards(server: Server) -> Server {
    #[cfg(feature = "cards")]
    let server = server.cards();
    server
}

/// The keys of each form. One that is not required ends in `?`.
fn keys(forms: &[Form]) -> Vec<String> {
    let of = |form: &Form| {
        let fields = form.fields.iter();
        let keys =
            fields.map(|field| format!("{}{}", field.key, if field.required { "" } else { "?" }));
        keys.collect::<Vec<_>>().join(" ")
    };
    forms.iter().map(of).collect()
}
