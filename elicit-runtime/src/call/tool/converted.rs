//! A call's converted arguments. One that needed no change is shared with its request, and not copied.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use crate::value::convert::{self, Converted, Fault};
use crate::value::digest::Digest;

/// The arguments of a request, as they came.
pub(crate) struct Sent {
    pub(crate) object: Map<String, Value>,
    digest: OnceLock<String>,
}

impl Sent {
    pub(crate) fn new(object: Map<String, Value>) -> Arc<Self> {
        let digest = OnceLock::new();
        Arc::new(Self { object, digest })
    }

    pub(crate) fn digest(&self) -> &str {
        let digest = || Digest::default().object(&self.object).finish();
        self.digest.get_or_init(digest)
    }
}

/// The arguments as the tool reads them, each under its parameter's name.
pub(crate) struct Arguments {
    sent: Arc<Sent>,
    /// `None` stands for what was sent under the same name.
    entries: Vec<(String, Option<Value>)>,
    /// What is wrong with each `ask_missing` argument that is left as it came.
    pub(super) faults: HashMap<&'static str, Vec<Fault>>,
}

impl Arguments {
    pub(super) fn none_of(sent: &Arc<Sent>) -> Self {
        Self {
            sent: Arc::clone(sent),
            entries: Vec::new(),
            faults: HashMap::new(),
        }
    }

    /// All that was sent, for a tool that has no parameters to read it by.
    pub(super) fn all_of(sent: &Arc<Sent>) -> Self {
        let entries = sent.object.keys().map(|key| (key.clone(), None));
        Self {
            sent: Arc::clone(sent),
            entries: entries.collect(),
            faults: HashMap::new(),
        }
    }

    /// Adds an argument, or replaces the one of that name.
    pub(crate) fn insert(&mut self, name: &str, value: Converted<'_>) {
        let value = match (value, self.sent.object.get(name)) {
            (Cow::Borrowed(read), Some(sent)) if convert::is_as_sent(read, sent) => None,
            (value, _) => Some(value.into_owned()),
        };
        self.faults.remove(name);
        match self.entries.iter_mut().find(|(own, _)| own == name) {
            Some((_, earlier)) => *earlier = value,
            None => self.entries.push((name.to_owned(), value)),
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        let (_, value) = self.entries.iter().find(|(own, _)| own == name)?;
        value.as_ref().or_else(|| self.sent.object.get(name))
    }

    /// What a person is to mend in an argument.
    pub(crate) fn faults_in(&self, name: &str) -> &[Fault] {
        self.faults.get(name).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.entries.iter().map(|(name, value)| match value {
            Some(value) => (name, value),
            None => (name, &self.sent.object[name]),
        })
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    /// The digest of an object that has these arguments.
    pub(crate) fn digest(&self) -> String {
        let is_as_sent = self.entries.len() == self.sent.object.len()
            && self.entries.iter().all(|(_, value)| value.is_none());
        if is_as_sent {
            self.sent.digest().to_owned()
        } else {
            Digest::default().entries(self.iter()).finish()
        }
    }
}
