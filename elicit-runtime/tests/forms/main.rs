//! How a value becomes forms, and how replies become the value.

mod client;
mod communicator;
mod interview;
mod layout;
mod replies;
mod round_trip;
mod settings;
mod wire;

use std::marker::PhantomData;

use elicit_runtime::form::Form;
use elicit_runtime::testing::{Called, Client, Protocol, Script, json};
use elicit_runtime::{ElicitComplete, Server, elicit};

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

async fn ask<T: ElicitComplete>(protocol: &Protocol, person: &Script) -> Called {
    let mut client = Client::connect(echo::<T>(), protocol).await.unwrap();
    client.call("echo__ask", json!({}), person).await.unwrap()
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
