//! Tools that the suite takes through `input_required` rounds on 2026-07-28.

use elicit_runtime::elicit;

/// What is your name?
#[elicit]
struct Person {
    name: String,
}

/// Greet the user by name.
#[elicit(tool)]
fn test_input_required_result_elicitation(#[elicit(ask)] user_name: Person) -> String {
    format!("Hello, {}!", user_name.name)
}

/// Ask a question, whose answer comes back with the signed state.
#[elicit(tool)]
fn test_input_required_result_request_state(#[elicit(ask, prompt = "Go on?")] ok: bool) -> String {
    format!("state-ok: {ok}")
}

/// Ask a question, for a client that will alter the signed state.
#[elicit(tool)]
fn test_input_required_result_tampered_state(#[elicit(ask, prompt = "Go on?")] ok: bool) -> bool {
    ok
}

/// Ask two questions. The second names the answer to the first, so it takes a round of its own.
#[elicit(tool)]
fn test_input_required_result_multi_round(
    #[elicit(ask, prompt = "What is your name?")] name: String,
    #[elicit(ask, prompt = "What is your favorite color, {name}?")] color: String,
) -> String {
    format!("{name} likes {color}.")
}

/// Ask a question, for a client that watches the response stream for requests.
#[elicit(tool)]
fn test_streaming_elicitation(#[elicit(ask)] person: Person) -> String {
    person.name
}

/// Ask a question, for a client that has not said that it can show one.
#[elicit(tool)]
fn test_missing_capability(#[elicit(ask)] person: Person) -> String {
    person.name
}
