//! Resolves a parameter that the model sends.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Halt, Round};
use crate::call::event::Reason;
use crate::call::handle;
use crate::value::json;
use crate::value::wording::clipped;

impl Round {
    pub(crate) fn argument<T: DeserializeOwned>(&self, name: &str) -> Result<T, Halt> {
        let given = self.arguments.get(name);
        let value = handle::reading(self.lease.get(), || json::from_argument(given));
        value.map_err(|error| self.refuse_argument(name, error))
    }

    /// Tells the model what is wrong with an argument. It knows no flattened one by name.
    pub fn refuse_argument(&self, name: &str, reason: impl Display) -> Halt {
        let line = match self.is_flattened(name) {
            true => format!("- {reason}"),
            false => format!("- `{name}`: {reason}"),
        };
        Halt::refuse(Reason::BadArguments, line)
    }

    /// Refuses a value for an `ask_missing` parameter whose `when` is false, which would be lost.
    pub fn refuse_if_sent(&self, name: &str) -> Result<(), Halt> {
        let is_sent = |value: &Value| !value.is_null() && value != "";
        let key = match self.arguments.get(name) {
            // Conversion has filled in defaults, so only the request tells which key came.
            Some(Value::Object(keys)) if self.is_flattened(name) => {
                let came = |key: &&String| self.request.arguments.get(*key).is_some_and(is_sent);
                Some(keys.keys().find(came).map_or(name, String::as_str))
            }
            value => value.is_some_and(is_sent).then_some(name),
        };
        key.map_or(Ok(()), |key| {
            let line = format!(
                "- `{}`: does not apply to this call; leave it out",
                clipped(key)
            );
            Err(Halt::refuse(Reason::BadArguments, line))
        })
    }

    fn is_flattened(&self, name: &str) -> bool {
        (self.tool().params.iter()).any(|param| param.field.flatten && param.field.name == name)
    }
}
