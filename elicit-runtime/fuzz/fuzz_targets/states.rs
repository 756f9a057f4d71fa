//! Any text as `requestState`, and any payload under a good signature.
//!
//! An input is a byte for the tool, a byte that is odd if the state is to be signed, a line of
//! state or payload, and a line of `inputResponses`.

#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use elicit_fuzz::{Example, HARNESS, Harness, KEY, NAME, reply, responses, seed, value};
use elicit_runtime::testing::{ClientError, Protocol};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(init: HARNESS.with(seed_corpus), |input: &[u8]| {
    let [tool, mode, text @ ..] = input else { return };
    let mut lines = text.split(|&byte| byte == b'\n');
    let first = lines.next().unwrap_or_default();
    let state = match mode % 2 {
        1 => signed(&BASE64.encode(first)),
        _ => String::from_utf8_lossy(first).into_owned(),
    };
    let responses = lines.next().map(value).filter(Value::is_object).unwrap_or(json!({}));
    let resumed = json!({"requestState": state, "inputResponses": responses});
    match HARNESS.with(|harness| round(harness, harness.example(*tool), resumed)) {
        Err(ClientError::Rpc { code: -32602, .. }) => {}
        Err(error) => panic!("{error}"),
        Ok(result) => {
            let is_authentic = state.split_once('.').is_some_and(|(payload, _)| state == signed(payload));
            // A request that is too deep to parse is refused before its state is looked at.
            let is_unread = result["content"][0]["text"].as_str().is_some_and(|text| text.starts_with("This request ran nothing: a value nests"));
            assert!(is_authentic || is_unread, "a forged state was let in: {result}");
        }
    }
});

fn round(harness: &Harness, example: &Example, mut params: Value) -> Result<Value, ClientError> {
    params["name"] = example.tool.into();
    params["arguments"] = example.arguments.clone();
    harness.connect(Protocol::V2026_07_28, async |client| {
        client.request("tools/call", params).await
    })
}

/// Signs as the server does, for a caller without an actor.
fn signed(payload: &str) -> String {
    let mut mac = Hmac::<sha2::Sha256>::new_from_slice(&KEY).unwrap();
    for part in [
        Some("elicit state"),
        Some(NAME),
        None,
        None,
        Some("tools/call"),
        Some(payload),
    ] {
        mac.update(
            &part
                .map_or(u64::MAX, |part| part.len() as u64)
                .to_be_bytes(),
        );
        mac.update(part.unwrap_or_default().as_bytes());
    }
    format!("{payload}.{}", BASE64.encode(mac.finalize().into_bytes()))
}

/// Saves each state that the examples go through, both as it is and as a payload to sign.
fn seed_corpus(harness: &Harness) {
    for (tool, example) in (0..).zip(&harness.examples) {
        let mut resumed = json!({});
        for (number, answers) in example.answers.iter().enumerate() {
            let result = round(harness, example, resumed).unwrap();
            let state = result["requestState"].as_str().unwrap();
            let (payload, _) = state.split_once('.').unwrap();
            assert_eq!(signed(payload), state, "the server signs differently now");

            let responses = responses(&result, &reply(answers.clone()));
            let payload = String::from_utf8(BASE64.decode(payload).unwrap()).unwrap();
            for (mode, first) in (0..).zip([state.to_owned(), payload]) {
                let name = format!("{}-{number}-{mode}", example.tool);
                seed(
                    "states",
                    &name,
                    [tool, mode],
                    &[first, responses.to_string()],
                );
            }
            resumed = json!({"requestState": state, "inputResponses": responses});
        }
    }
}
