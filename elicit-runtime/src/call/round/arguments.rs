//! Resolves a parameter that the model sends.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Halt, Round};
use crate::call::event::Reason;
use crate::call::handle;
use crate::value::convert::{self, Names};
use crate::value::escape::escaped;
use crate::value::json;
use crate::value::shape::Field;
use crate::value::wording::{clipped, repeats};

impl Round {
    pub(crate) fn argument<T: DeserializeOwned>(&self, name: &str) -> Result<T, Halt> {
        let given = self.arguments.get(name);
        let param = self.tool().params.iter().find(|one| one.field.name == name);
        let marked = (param.zip(given))
            .and_then(|(param, given)| convert::marked(param.field.shape(), given));
        let given = marked.as_ref().or(given);
        let value = handle::reading(self.lease.get(), || json::from_argument(given));
        value.map_err(|error| self.refuse_argument(name, error))
    }

    /// Tells the model what is wrong with an argument. It knows no flattened one by name.
    pub fn refuse_argument(&self, name: &str, reason: impl Display) -> Halt {
        let reason = escaped(self.without_secrets(reason.to_string()));
        let line = match self.flattened(name) {
            Some(_) => format!("- {reason}"),
            None => format!("- `{name}`: {reason}"),
        };
        Halt::refuse(Reason::BadArguments, line)
    }

    /// Refuses a value for an `ask_missing` parameter whose `when` is false, which would be lost.
    pub fn refuse_if_sent(&self, name: &str) -> Result<(), Halt> {
        let is_sent = |value: &Value| {
            !value.is_null() && !matches!(value.as_str().map(str::trim), Some("" | "null"))
        };
        let key = match self.arguments.get(name) {
            // Conversion fills in defaults and resolves aliases, so only the request tells which key came.
            Some(Value::Object(read)) if let Some(field) = self.flattened(name) => {
                let known = Names::of(&field.shape().kind).known;
                let sent = self
                    .request
                    .arguments
                    .iter()
                    .filter(|(_, value)| is_sent(value));
                let mut sent = sent.map(|(key, _)| &**key);
                let key = sent.find(|key| known.contains(key) || read.contains_key(*key));
                key.or(read.values().any(is_sent).then_some(name))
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

    /// The reason, unless it repeats a part of some parameter that holds a secret.
    pub(crate) fn without_secrets(&self, reason: String) -> String {
        let state = self.state();
        let fields = self.tool().params.iter().map(|param| &param.field);
        let secret = fields.filter(|field| field.secret || field.shape().find_secret().is_some());
        let mut values = secret.filter_map(|field| {
            state
                .answered
                .get(field.name)
                .or(self.arguments.get(field.name))
        });
        match values.any(|value| repeats(&reason, value)) {
            true => "is not valid".to_owned(),
            false => reason,
        }
    }

    fn flattened(&self, name: &str) -> Option<&Field> {
        let mut fields = self.tool().params.iter().map(|param| &param.field);
        fields.find(|field| field.flatten && field.name == name)
    }
}
