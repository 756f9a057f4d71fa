//! Plays the view for the testing client: a host that shows cards, and a person at a page.

#[cfg(feature = "cards")]
mod card;
#[cfg(feature = "pages")]
pub(crate) mod page;

use std::collections::HashMap;

use rmcp::model::ElicitResult;
use serde_json::{Map, Value, json};

use super::outline::{Control, Outline, Part};
use crate::form::communicator::Communicator;
use crate::form::{Choice, Field, Form, Input, Reply};
use crate::testing::ClientError;

/// Puts the view's rounds to a person, and like the view keeps what they typed.
pub(crate) struct Viewer<'a, P> {
    person: &'a P,
    /// By a question's name and outline, since a changed one is drawn afresh.
    typed: HashMap<String, Map<String, Value>>,
    pub(crate) shown: Vec<Form>,
}

impl<'a, P: Communicator> Viewer<'a, P> {
    pub(crate) fn new(person: &'a P) -> Self {
        Self {
            person,
            typed: HashMap::new(),
            shown: Vec::new(),
        }
    }

    async fn replies(&mut self, round: &Value) -> Result<Value, ClientError> {
        let mut replies = Map::new();
        for question in round["questions"].as_array().into_iter().flatten() {
            let name = question["name"].as_str().unwrap_or_default();
            let outline: Outline =
                serde_json::from_value(question["outline"].clone()).unwrap_or_default();
            let faults = question["faults"].as_object().cloned().unwrap_or_default();
            let id = format!("{name} {}", question["outline"]);
            let kept = self.typed.remove(&id).filter(|_| !faults.is_empty());
            let mut answers = kept.unwrap_or_else(|| outline.root.initial.clone());

            let mut listing = Listing {
                outline: &outline,
                answers: &answers,
                fields: Vec::new(),
            };
            listing.add(&outline.root, &outline.root.name, "");
            let mut fields = listing.fields;
            let words = [&question["message"], &question["url"]];
            let mut lines = Vec::from_iter(words.into_iter().filter_map(Value::as_str));
            for (key, reason) in &faults {
                match fields.iter_mut().find(|field| field.key == *key) {
                    Some(field) => field.problem = reason.as_str().map(str::to_owned),
                    None => lines.extend(reason.as_str()),
                }
            }
            let form = Form {
                name: name.to_owned(),
                message: lines.join("\n"),
                fields,
                optional: false,
                whole: None,
            };

            let mut reply = self
                .person
                .ask(&form)
                .await
                .map_err(ClientError::Unanswered)?;
            self.shown.push(form);
            if let Reply::Accept(given) = &mut reply {
                answers.append(given);
                given.clone_from(&answers);
                self.typed.insert(id, answers);
            }
            replies.insert(name.to_owned(), json!(ElicitResult::from(reply)));
        }
        Ok(replies.into())
    }
}

/// The fields that the view has on its screen, given the answers in it.
struct Listing<'a> {
    outline: &'a Outline,
    answers: &'a Map<String, Value>,
    fields: Vec<Field>,
}

impl Listing<'_> {
    fn add(&mut self, part: &Part, key: &str, prefix: &str) {
        let (outline, answer) = (self.outline, self.answers.get(key));
        let inside = |part: &Part| part.inside.map_or(&[][..], |index| &outline.table[index]);
        let parts = inside(part);
        if let Some(input) = input(part, parts) {
            self.fields.push(Field {
                description: Some(part.help.clone()).filter(|help| !help.is_empty()),
                required: part.required,
                default: answer.cloned().filter(|_| !part.secret),
                secret: part.secret,
                ..Field::new(key.to_owned(), part.title.clone(), input)
            });
        }
        let below = format!("{key}.");
        let mut under = |part: &Part, key: String| self.add(part, &key, &format!("{key}."));
        let count =
            answer.and_then(|count| count.as_u64().or_else(|| count.as_str()?.parse().ok()));
        match part.kind {
            Control::Struct => {
                for member in parts {
                    let key = format!("{prefix}{}", member.name);
                    let own = format!("{key}.");
                    self.add(member, &key, if member.flatten { prefix } else { &own });
                }
            }
            Control::Tuple => (parts.iter().enumerate())
                .for_each(|(index, item)| under(item, format!("{below}{index}"))),
            Control::Array | Control::List | Control::Map => {
                let count = count.filter(|count| *count as f64 <= part.max.unwrap_or(f64::MAX));
                for index in 0..count.unwrap_or(part.min.unwrap_or_default() as u64) {
                    match parts {
                        [item] => under(item, format!("{below}{index}")),
                        _ => (parts.iter())
                            .for_each(|side| under(side, format!("{below}{index}.{}", side.name))),
                    }
                }
            }
            Control::Option if answer == Some(&true.into()) => {
                let spreads = matches!(
                    parts[0].kind,
                    Control::Struct | Control::Tuple | Control::Array
                );
                let key = if spreads {
                    key.to_owned()
                } else {
                    format!("{key}.value")
                };
                self.add(&parts[0], &key, &below);
            }
            Control::Enum => {
                if let Some(variant) = parts
                    .iter()
                    .find(|one| answer.is_some_and(|name| *name == *one.name))
                {
                    let suffix = if variant.kind == Control::Newtype {
                        ".0"
                    } else {
                        ""
                    };
                    self.add(&inside(variant)[0], &format!("{key}{suffix}"), &below);
                }
            }
            _ => {}
        }
    }
}

fn input(part: &Part, inside: &[Part]) -> Option<Input> {
    let offered =
        Vec::from_iter((part.choices.iter()).map(|offer| Choice::new(&offer.value, &offer.label)));
    let (min, max) = (part.min, part.max);
    Some(match part.kind {
        Control::String | Control::Text => Input::TEXT,
        Control::Integer | Control::List | Control::Map => Input::Integer {
            min: min.map(|n| n as i64),
            max: max.map(|n| n as i64),
        },
        Control::Number => Input::Number { min, max },
        Control::Boolean | Control::Option => Input::Boolean,
        Control::Choice | Control::Consent => Input::Choice(offered),
        Control::Enum => Input::Choice(
            inside
                .iter()
                .map(|one| Choice::new(&one.name, &one.title))
                .collect(),
        ),
        Control::Choices => Input::MultiSelect {
            choices: offered,
            min: min.unwrap_or_default() as usize,
            max: max.map(|n| n as usize),
        },
        Control::Unit | Control::Struct | Control::Tuple | Control::Array => return None,
        Control::Newtype | Control::Variant => return None,
    })
}
