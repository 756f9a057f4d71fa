//! A secret stays in, wherever it stands and however its call ends.

#[cfg(all(feature = "cards", feature = "pages", feature = "code"))]
mod markers;
mod results;
mod texts;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use elicit_runtime::elicit;
use elicit_runtime::testing::{Client, Message};

const SECRET: &str = "hunter2";

#[elicit]
#[derive(Debug, Clone)]
struct Login {
    user: String,
    #[elicit(secret)]
    password: String,
}

fn login() -> Login {
    Login {
        user: "ada".to_owned(),
        password: SECRET.to_owned(),
    }
}

/// A text, followed by what each run of base64 in it says.
fn decoded(text: &str) -> String {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c));
    let mut all = text.to_owned();
    for bytes in runs.filter_map(|run| BASE64.decode(run).ok()) {
        all += &String::from_utf8_lossy(&bytes);
    }
    all
}

/// All that the client can read in what the server has sent.
fn received(client: &Client) -> String {
    let mut all = String::new();
    for message in client.transcript() {
        if let Message::Received(message) = message {
            all += &decoded(&message.to_string());
        }
    }
    all
}
