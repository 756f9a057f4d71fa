//! What the last forms showed, so that a reply is read against those and not against what the
//! same question would show now.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::input::{is_blank, read_boolean};
use super::layout::member_key;
use super::{Field, Form, Input, Replies, Reply};

/// It travels in continuations, so its serde names are fixed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Shown {
    forms: Vec<ShownForm>,
    /// The multi-selects that were drawn as a boolean per member, by key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    booleans: BTreeMap<String, Members>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct ShownForm {
    name: String,
    /// Each field's declared default, or `null`. An absent or empty answer stands for it.
    #[serde(skip_serializing_if = "Map::is_empty")]
    defaults: Map<String, Value>,
    /// The fields that showed a value to edit instead. Only an absent answer stands for it.
    #[serde(skip_serializing_if = "Map::is_empty")]
    values: Map<String, Value>,
    /// Whether a reply without answers means that the client could not draw one of the inputs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rich: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Members {
    values: Vec<String>,
    default: Value,
}

/// What some replies come to.
#[derive(Default)]
pub(super) struct Received {
    /// By key, each with whether the person left the field as it was shown.
    pub(super) answers: HashMap<String, (Value, bool)>,
    /// The keys of the forms whose reply does not count, since it holds no answer.
    pub(super) unanswered: Vec<String>,
    /// The multi-selects with a member that is no boolean, and why.
    pub(super) faults: Vec<(String, String)>,
    pub(super) needs_plain_inputs: bool,
}

impl Shown {
    /// Notes `forms`, which draw the `open` fields.
    pub(crate) fn new(
        open: &[Field],
        forms: &[Form],
        multi_select: bool,
        is_approval: bool,
    ) -> Self {
        let form = |form: &Form| {
            let of = |editing: bool| {
                let fields = form.fields.iter().filter(|field| field.editing == editing);
                let entry = |field: &Field| (field.key.clone(), field.default.clone().into());
                fields.map(entry).collect()
            };
            ShownForm {
                name: form.name.clone(),
                defaults: of(false),
                values: of(true),
                rich: form.fields.iter().any(|field| !field.input.is_plain())
                    && (is_approval || form.fields.iter().any(|field| field.required)),
            }
        };
        let members = |field: &Field| match &field.input {
            Input::MultiSelect { choices, .. } if !multi_select => {
                let values = choices.iter().map(|one| one.value.clone()).collect();
                let default = field.default.clone().into();
                Some((field.key.clone(), Members { values, default }))
            }
            _ => None,
        };
        Self {
            forms: forms.iter().map(form).collect(),
            booleans: open.iter().filter_map(members).collect(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    pub(super) fn has_form(&self, name: &str) -> bool {
        self.forms.iter().any(|form| form.name == name)
    }

    /// Reads the answers to the fields that were shown, and no others.
    pub(super) fn read(self, replies: &Replies, is_approval: bool) -> Received {
        let mut received = Received::default();
        for form in self.forms {
            let Some(sent) = replies.get(&form.name).and_then(Reply::answers) else {
                continue;
            };
            let keys = || form.defaults.keys().chain(form.values.keys());
            let undrawn = sent.is_empty() && form.rich;
            if undrawn || is_approval && keys().all(|key| sent.get(key).is_none_or(is_blank)) {
                received.needs_plain_inputs |= undrawn;
                received.unanswered.extend(keys().cloned());
                continue;
            }
            for (fields, editing) in [(form.defaults, false), (form.values, true)] {
                for (key, shown) in fields {
                    let has_default = !shown.is_null();
                    let answer = match sent.get(&key) {
                        None | Some(Value::Null) => (shown, has_default),
                        Some(answer) if answer == "" && has_default && !editing => (shown, true),
                        Some(answer) => (answer.clone(), false),
                    };
                    received.answers.insert(key, answer);
                }
            }
        }
        for (key, members) in self.booleans {
            match members.gather(&key, &mut received.answers) {
                Some(Ok(answer)) => _ = received.answers.insert(key, (answer, false)),
                Some(Err(reason)) => received.faults.push((key, reason)),
                None => {}
            }
        }
        received
    }
}

impl Members {
    /// Takes the members' booleans out of `answers`, and makes one answer if all of them came.
    fn gather(
        self,
        key: &str,
        answers: &mut HashMap<String, (Value, bool)>,
    ) -> Option<Result<Value, String>> {
        let take = |value: &String| answers.remove(&member_key(key, value));
        let taken = Vec::from_iter(self.values.iter().map(take));
        let default = self.default.as_array().map_or(&[][..], Vec::as_slice);
        let (mut ticked, mut changed) = (Vec::new(), false);
        for (value, answer) in self.values.into_iter().zip(taken) {
            let (answer, _) = answer?;
            let was_ticked = default.iter().any(|member| *member == *value);
            let is_ticked = match read_boolean(&answer) {
                _ if is_blank(&answer) => was_ticked,
                Ok(is_ticked) => is_ticked,
                Err(reason) => return Some(Err(reason)),
            };
            changed |= is_ticked != was_ticked;
            ticked.extend(is_ticked.then_some(value));
        }
        // Booleans cannot say in which order the members stood, so an unchanged list stays as it was.
        Some(Ok(if changed { ticked.into() } else { self.default }))
    }
}
