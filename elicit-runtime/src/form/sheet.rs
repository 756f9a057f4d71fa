//! The answers so far to one question, and the step from one round of it to the next.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::compound::read_boolean;
use super::layout::{self, Palette};
use super::plan::{Conditions, Planner, Stop, Subject, is_blank};
use super::{Field, Form, Input};

pub(super) const REQUIRED: &str = "an answer is required";

/// This many wrong answers in a row to one field end the asking.
const STRIKES: u8 = 3;

/// Gives the answers that came back for a form, by its name.
pub(crate) type Replies<'a> = &'a dyn Fn(&str) -> Option<&'a Map<String, Value>>;

/// Part of a continuation, so its serialized form is fixed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sheet {
    /// The good answers as they were given, by key. `null` is a field left blank.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) answers: BTreeMap<String, Value>,
    /// The places where the model's value failed a check, and the person decides instead.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) overruled: BTreeSet<String>,
    /// The values of several fields that failed a check, by place. Each is its place's default from then on.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) drafts: BTreeMap<String, Value>,
    /// Wrong answers in a row, by key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    strikes: BTreeMap<String, u8>,
    /// The client seems unable to draw numbers and multi-selects.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    plain: bool,
}

pub(crate) enum Plan {
    Ask(Vec<Form>),
    Done(Value),
}

impl Sheet {
    /// Takes the replies to the forms that are open, if any came, and says what follows.
    pub(crate) fn advance(
        &mut self,
        subject: &Subject<'_>,
        conditions: Conditions<'_>,
        replies: Option<Replies<'_>>,
    ) -> Result<Plan, Stop> {
        let mut faults = Vec::new();
        if let Some(replies) = replies {
            // Planning again, without the replies, tells which fields were asked. No other is read.
            let mut planner = Planner::new(subject, conditions, self);
            if let Some(value) = planner.root()? {
                return Ok(Plan::Done(value));
            }
            let asked = planner.open;
            faults = self.record(subject, &asked, self.palette(conditions), replies);
        }

        let mut planner = Planner::new(subject, conditions, self);
        if let Some(value) = planner.root()? {
            self.strikes.clear();
            return Ok(Plan::Done(value));
        }
        let Planner {
            mut open,
            faults: mut refused,
            ..
        } = planner;
        let problems: HashMap<_, _> = faults.iter().map(|(key, reason)| (key, reason)).collect();
        for field in &mut open {
            if let Some(&reason) = problems.get(&field.key) {
                field.problem = Some(reason.clone());
            }
        }
        faults.append(&mut refused);
        self.count_strikes(faults)?;
        Ok(Plan::Ask(layout::forms(
            subject,
            &open,
            self.palette(conditions),
        )))
    }

    /// How many fields have been answered.
    pub(crate) fn len(&self) -> usize {
        self.answers.len()
    }

    fn palette(&self, conditions: Conditions<'_>) -> Palette {
        Palette {
            numbers: !self.plain,
            multi_select: conditions.multi_select && !self.plain,
        }
    }

    /// Stores the answers to the asked fields, and gives the faults of the replies themselves.
    fn record(
        &mut self,
        subject: &Subject<'_>,
        asked: &[Field],
        palette: Palette,
        replies: Replies<'_>,
    ) -> Vec<(String, String)> {
        let mut faults = Vec::new();
        let mut received = HashMap::new();
        for form in layout::forms(subject, asked, palette) {
            let Some(answers) = replies(&form.name) else {
                continue;
            };
            let needs_more = |field: &Field| {
                matches!(
                    field.input,
                    Input::Integer { .. } | Input::Number { .. } | Input::MultiSelect { .. }
                )
            };
            let undrawn = answers.is_empty() && form.fields.iter().any(needs_more);
            let is_approval = subject.judge.is_some();
            let is_silent = form
                .fields
                .iter()
                .all(|field| answers.get(&field.key).is_none_or(is_blank));
            if is_silent && is_approval || undrawn && form.fields.iter().any(|field| field.required)
            {
                self.plain |= undrawn;
                let missed = form
                    .fields
                    .into_iter()
                    .filter(|field| field.required || is_approval);
                faults.extend(missed.map(|field| (field.key, REQUIRED.to_owned())));
                continue;
            }
            for field in form.fields {
                let answer = answers.get(&field.key).unwrap_or(&Value::Null);
                received.insert(field.key, answer);
            }
        }
        for field in asked {
            let answer = match &field.input {
                Input::MultiSelect { choices, .. } if !palette.multi_select => {
                    ticked(field, choices, &received)
                }
                _ => Ok(received.get(&field.key).map(|&answer| answer.clone())),
            };
            match answer {
                Ok(answer) => self
                    .answers
                    .extend(answer.map(|answer| (field.key.clone(), answer))),
                Err(reason) => faults.push((field.key.clone(), reason)),
            }
        }
        faults
    }

    fn count_strikes(&mut self, faults: Vec<(String, String)>) -> Result<(), Stop> {
        let earlier = std::mem::take(&mut self.strikes);
        for (key, reason) in faults {
            let strikes = earlier
                .get(&key)
                .map_or(1, |strikes| strikes.saturating_add(1));
            if strikes >= STRIKES {
                return Err(Stop::Wrong { key, reason });
            }
            self.strikes.insert(key, strikes);
        }
        Ok(())
    }
}

/// Gathers a multi-select from the booleans that stood for it, if all of them came back.
fn ticked(
    field: &Field,
    choices: &[super::Choice],
    received: &HashMap<String, &Value>,
) -> Result<Option<Value>, String> {
    let mut values = Vec::new();
    for choice in choices {
        let Some(answer) = received.get(&layout::member_key(field, choice)) else {
            return Ok(None);
        };
        if read_boolean(answer)?.unwrap_or_else(|| layout::is_ticked_by_default(field, choice)) {
            values.push(choice.value.as_str());
        }
    }
    Ok(Some(values.into()))
}
