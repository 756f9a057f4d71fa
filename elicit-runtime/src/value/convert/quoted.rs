//! Lists and objects that arrive as JSON inside a string.

use std::borrow::Cow;

use std::ops::Deref;
use std::rc::Rc;

use serde_json::Value;

use super::fault::{Place, path};
use super::reader::Reader;
use crate::value::json::{self, Malformed};

/// For all the strings of one value. What they hold is hidden from the limit on a request's values.
const MOST_BYTES: usize = 256 << 10;

/// A string that holds a JSON object or array, parsed; else the value.
///
/// A string with a repeated key stays a string, so that reading it gives the fault.
pub(crate) fn unquote(value: &Value) -> Cow<'_, Value> {
    let text = value
        .as_str()
        .filter(|text| looks_like_json(text) && text.len() <= MOST_BYTES);
    (text.and_then(|text| json::parse(text.as_bytes()).ok()))
        .map_or(Cow::Borrowed(value), Cow::Owned)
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
        Err(Malformed::Syntax(_)) => Ok(text.into()),
        Err(Malformed::Repeated(keys)) => Err(repeated(&keys)),
    }
}

fn too_long() -> String {
    format!("JSON inside strings passes the limit of {MOST_BYTES} bytes")
}

fn repeated(keys: &[String]) -> String {
    format!("the key `{}` is given twice", path(keys))
}

/// A value, out of its string if it came in one.
pub(super) enum Unquoted<'a> {
    Plain(&'a Value),
    Parsed(Rc<Value>),
}

impl Deref for Unquoted<'_> {
    type Target = Value;

    fn deref(&self) -> &Value {
        match self {
            Self::Plain(value) => value,
            Self::Parsed(value) => value,
        }
    }
}

impl Reader {
    pub(super) fn unquote<'a>(&mut self, value: &'a Value, at: Place<'_>) -> Option<Unquoted<'a>> {
        let text = match value {
            Value::String(text) if self.converts && looks_like_json(text) => text,
            _ => return Some(Unquoted::Plain(value)),
        };
        let address = std::ptr::from_ref(value);
        if let Some(parsed) = self.memory.parsed.get(&address) {
            return Some(Unquoted::Parsed(Rc::clone(parsed)));
        }
        self.quoted += text.len();
        if self.quoted > MOST_BYTES {
            return self.fatal(at, || too_long() + "; send the value itself");
        }
        match json::parse(text.as_bytes()).map(Rc::new) {
            Ok(parsed) => {
                self.memory.parsed.insert(address, Rc::clone(&parsed));
                Some(Unquoted::Parsed(parsed))
            }
            Err(Malformed::Syntax(error)) if error.to_string().starts_with("recursion limit") => {
                self.too_deep(at)
            }
            Err(_) if at.secret => self.wrong(at, || "the JSON in this string is not valid".into()),
            Err(Malformed::Repeated(keys)) => self.wrong(at, || repeated(&keys)),
            Err(Malformed::Syntax(error)) => self.wrong(at, || {
                format!("the JSON in this string is not valid: {error}")
            }),
        }
    }
}
