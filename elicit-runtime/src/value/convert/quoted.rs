//! Lists and objects that arrive as JSON inside a string.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::Value;

use super::fault::path;
use super::location::Location;
use super::reader::{Excess, Reader};
use crate::value::json::{self, Malformed};

/// The most JSON that all the strings of one value may hold. A request's own limits cannot see it.
const MOST_BYTES: usize = 256 << 10;

/// A string that holds a JSON object or array, parsed; else the value.
///
/// A string with a repeated key stays a string, so that reading it gives the fault.
pub(crate) fn unquote(value: &Value) -> Cow<'_, Value> {
    if let Some(text) = value.as_str()
        && looks_like_json(text)
        && text.len() <= MOST_BYTES
        && let Ok(parsed) = json::parse(text.as_bytes())
    {
        return Cow::Owned(parsed);
    }
    Cow::Borrowed(value)
}

pub(super) fn looks_like_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

/// What a person typed for a value of any type: JSON if it is that, else the text.
pub(crate) fn json_or_text(text: &str) -> Result<Value, String> {
    if looks_like_json(text) && text.len() > MOST_BYTES {
        return Err(too_long());
    }
    match json::parse(text.as_bytes()) {
        Ok(value) => Ok(value),
        Err(Malformed::Syntax(_) | Malformed::TooDeep) => Ok(text.into()),
        Err(Malformed::Repeated(keys)) => Err(repeated(&keys)),
    }
}

fn too_long() -> String {
    format!("JSON inside strings passes the limit of {MOST_BYTES} bytes")
}

fn repeated(keys: &[String]) -> String {
    format!("the key `{}` is given twice", path(keys))
}

impl Reader {
    /// Parses a string that holds a list or an object. Any other value gives `Some(None)`.
    pub(super) fn unquote(
        &mut self,
        value: &Value,
        at: &Location<'_>,
    ) -> Option<Option<Rc<Value>>> {
        let text = match value {
            Value::String(text) if self.converts && looks_like_json(text) => text,
            _ => return Some(None),
        };
        let address = std::ptr::from_ref(value);
        if let Some(parsed) = self.cache.parsed.get(&address) {
            return Some(Some(Rc::clone(parsed)));
        }
        self.quoted += text.len();
        if self.quoted > MOST_BYTES {
            return self.fatal(at, || too_long() + "; send the value itself");
        }
        match json::parse(text.as_bytes()).map(Rc::new) {
            Ok(parsed) => {
                self.cache.parsed.insert(address, Rc::clone(&parsed));
                Some(Some(parsed))
            }
            Err(Malformed::TooDeep) => self.stop(Excess::Depth, at),
            Err(_) if at.secret => self.wrong(at, || "the JSON in this string is not valid".into()),
            Err(Malformed::Repeated(keys)) => self.wrong(at, || repeated(&keys)),
            Err(Malformed::Syntax(error)) => self.wrong(at, || {
                format!("the JSON in this string is not valid: {error}")
            }),
        }
    }
}
