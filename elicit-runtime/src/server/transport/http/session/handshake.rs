//! Bounds what a session keeps of its `initialize`.

use serde_json::Value;

use crate::server::transport::message::Flaw;
use crate::server::transport::scanner::Scanner;

const MOST_BYTES: usize = 16 << 10;
const MOST_VALUES: usize = 500;

/// Cuts a large `initialize` down to what a server acts on.
pub(in crate::server::transport::http) fn trimmed(
    mut message: Value,
    scanner: &Scanner,
) -> Result<Value, Flaw> {
    if excess(scanner).is_none() {
        return Ok(message);
    }
    for (object, key) in [
        ("/params", "_meta"),
        ("/params/clientInfo", "icons"),
        ("/params/capabilities", "experimental"),
    ] {
        if let Some(Value::Object(object)) = message.pointer_mut(object) {
            object.remove(key);
        }
    }
    let mut rest = Scanner::default();
    rest.feed(message.to_string().as_bytes());
    match excess(&rest) {
        Some(flaw) => Err(flaw),
        None => Ok(message),
    }
}

fn excess(scanner: &Scanner) -> Option<Flaw> {
    if scanner.bytes > MOST_BYTES {
        Some(Flaw::TooLong(MOST_BYTES))
    } else if scanner.values > MOST_VALUES {
        Some(Flaw::TooManyValues(MOST_VALUES))
    } else {
        None
    }
}
