//! The answers so far to one question, and the step from one round of it to the next.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::compound::read_boolean;
use super::layout::{self, SupportedInputs};
use super::plan::{FormSettings, PlanError, Planner, Subject, is_blank};
use super::{Field, Form, Input, Replies, Reply};

pub(super) const REQUIRED: &str = "an answer is required";

/// This many wrong answers in a row to one field end the asking.
const MAX_WRONG_ANSWERS: u8 = 3;

/// What a person has answered so far. It travels in continuations, so its serde names are fixed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Answers {
    /// The good answers as they were given, by key. `null` is a field left blank.
    #[serde(rename = "answers", skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) by_key: BTreeMap<String, Value>,
    /// The ids of the positions where the model's value failed a check, so the person is asked.
    #[serde(rename = "overruled", skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) refused_arguments: BTreeSet<String>,
    /// Structs and lists that failed a check, by position id. They are shown again for editing.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) drafts: BTreeMap<String, Value>,
    /// Wrong answers in a row, by key.
    #[serde(rename = "strikes", skip_serializing_if = "BTreeMap::is_empty")]
    wrong_answers: BTreeMap<String, u8>,
    /// The client seems unable to draw numbers and multi-selects.
    #[serde(rename = "plain", skip_serializing_if = "std::ops::Not::not")]
    plain_inputs: bool,
}

/// What follows from the answers so far.
pub(crate) enum Plan {
    Ask(Vec<Form>),
    Done(Value),
}

impl Answers {
    /// Stores the replies to the last forms, if any came, and gives the next forms or the value.
    /// Every way of asking, in a server or outside one, repeats this step.
    pub(crate) fn advance(
        &mut self,
        subject: &Subject<'_>,
        settings: FormSettings<'_>,
        replies: Option<&Replies>,
    ) -> Result<Plan, PlanError> {
        let mut faults = Vec::new();
        if let Some(replies) = replies {
            // Planning again, without the replies, tells which fields were asked. No other is read.
            let mut planner = Planner::new(subject, settings, self);
            if let Some(value) = planner.root()? {
                return Ok(Plan::Done(value));
            }
            let asked = planner.open;
            faults = self.record(subject, &asked, self.supported(settings), replies);
        }

        let mut planner = Planner::new(subject, settings, self);
        if let Some(value) = planner.root()? {
            self.wrong_answers.clear();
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
        self.count_wrong_answers(faults)?;
        let supported = self.supported(settings);
        Ok(Plan::Ask(layout::forms(subject, &open, supported)))
    }

    /// How many fields have been answered.
    pub(crate) fn len(&self) -> usize {
        self.by_key.len()
    }

    fn supported(&self, settings: FormSettings<'_>) -> SupportedInputs {
        SupportedInputs {
            numbers: !self.plain_inputs,
            multi_select: settings.multi_select && !self.plain_inputs,
        }
    }

    /// Stores the answers to the asked fields, and gives the faults of the replies themselves.
    fn record(
        &mut self,
        subject: &Subject<'_>,
        asked: &[Field],
        supported: SupportedInputs,
        replies: &Replies,
    ) -> Vec<(String, String)> {
        let mut faults = Vec::new();
        let mut received = HashMap::new();
        for form in layout::forms(subject, asked, supported) {
            let Some(answers) = replies.get(&form.name).and_then(Reply::answers) else {
                continue;
            };
            // Some clients accept with no answers when they cannot draw one of the inputs.
            let undrawn =
                answers.is_empty() && form.fields.iter().any(|field| !field.input.is_plain());
            let is_approval = subject.validator.is_some();
            let is_silent = form
                .fields
                .iter()
                .all(|field| answers.get(&field.key).is_none_or(is_blank));
            if is_silent && is_approval || undrawn && form.fields.iter().any(|field| field.required)
            {
                self.plain_inputs |= undrawn;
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
                Input::MultiSelect { choices, .. } if !supported.multi_select => {
                    ticked(field, choices, &received)
                }
                _ => Ok(received.get(&field.key).map(|&answer| answer.clone())),
            };
            match answer {
                Ok(answer) => self
                    .by_key
                    .extend(answer.map(|answer| (field.key.clone(), answer))),
                Err(reason) => faults.push((field.key.clone(), reason)),
            }
        }
        faults
    }

    fn count_wrong_answers(&mut self, faults: Vec<(String, String)>) -> Result<(), PlanError> {
        let earlier = std::mem::take(&mut self.wrong_answers);
        for (key, reason) in faults {
            let count = earlier.get(&key).map_or(1, |count| count.saturating_add(1));
            if count >= MAX_WRONG_ANSWERS {
                return Err(PlanError::Wrong { key, reason });
            }
            self.wrong_answers.insert(key, count);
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
