//! Resolves a parameter that the model sends.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Halt, Round};
use crate::call::event::Reason;
use crate::call::handle;
use crate::error::ToolError;
use crate::value::convert;
use crate::value::escape::escaped;
use crate::value::shape::{Field, KeySet};
use crate::value::traits::Elicitation;
use crate::value::wording::clipped;

impl Round {
    pub(crate) fn argument<T: DeserializeOwned>(&self, name: &str) -> Result<T, Halt> {
        let given = self.arguments.get(name);
        let param = self.tool().params.iter().find(|one| one.field.name == name);
        let shape = match param {
            Some(param) => param.field.shape(),
            None => Value::SHAPE,
        };
        let value = handle::reading(self.lease.get(), || convert::typed_argument(shape, given));
        value.map_err(|error| self.refuse_argument(name, error))
    }

    /// Tells the model what is wrong with an argument. A flattened one is not named, since the
    /// model knows only its keys. If the person has just edited the arguments, they are told instead.
    pub fn refuse_argument(&self, name: &str, reason: impl Into<ToolError>) -> Halt {
        let reason = escaped(self.reason_from(reason.into()));
        if let Some(halt) = self.refuse_edit(name, &reason) {
            return halt;
        }
        let line = match self.flattened(name) {
            Some(_) => format!("- {reason}"),
            None => format!("- `{name}`: {reason}"),
        };
        Halt::refuse(Reason::BadArguments, line)
    }

    /// Refuses a value for an `ask_missing` parameter whose `when` is false, which would be lost.
    pub fn refuse_if_sent(&self, name: &str) -> Result<(), Halt> {
        let Some(key) = self.key_sent_for(name) else {
            return Ok(());
        };
        let key = clipped(key);
        let line = format!("- `{key}`: does not apply to this call; leave it out");
        Err(Halt::refuse(Reason::BadArguments, line))
    }

    /// A key under which the model sent something for this parameter.
    fn key_sent_for<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        let is_sent = match self.arguments.get(name)? {
            Value::Object(read) if let Some(field) = self.flattened(name) => {
                // Conversion fills in defaults and resolves aliases, so only the request tells which key came.
                let known = KeySet::of_field(field).known;
                for (key, value) in &self.request.sent.object {
                    let is_own = known.contains(&key.as_str()) || read.contains_key(key);
                    if is_own && says_something(value) {
                        return Some(key);
                    }
                }
                read.values().any(says_something)
            }
            value => says_something(value),
        };
        if is_sent { Some(name) } else { None }
    }

    /// The error's message, unless it shows a secret. Its causes are kept for the event.
    pub(crate) fn reason_from(&self, error: ToolError) -> String {
        let mut state = self.state();
        state.causes.extend(error.causes);
        if state.secrets.are_in(&error.message) {
            "is not valid".to_owned()
        } else {
            error.message
        }
    }

    fn flattened(&self, name: &str) -> Option<&Field> {
        let mut fields = self.tool().params.iter().map(|param| &param.field);
        fields.find(|field| field.flatten && field.name == name)
    }
}

/// Models often write `null`, `""` or `"null"` for an argument that they mean to leave out.
fn says_something(value: &Value) -> bool {
    !value.is_null() && !matches!(value.as_str().map(str::trim), Some("" | "null"))
}
