//! The answers so far to one question, and the step from one round of it to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::known_texts::{KnownTexts, LeftOut, TextChanged};
use super::layout::{self, SupportedInputs};
use super::plan::Planner;
use super::position::Position;
use super::shown::{Received, Shown};
use super::{
    Choice, Field, Form, FormSettings, Offered, PlanError, Problem, Replies, Subject, WholeForms,
};
use crate::value::convert;

/// This many wrong answers in a row to one field end the asking.
const MAX_WRONG_ANSWERS: u8 = 3;

/// What a person has answered so far. It travels in continuations.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Answers {
    /// The good answers as they were given, by key. `null` is a field left blank.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) by_key: BTreeMap<String, Value>,
    /// The keys whose answer is what the form showed, because the person left the field alone.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) skipped: BTreeSet<String>,
    #[serde(skip_serializing_if = "Shown::is_empty")]
    pub(crate) shown: Shown,
    /// The ids of the positions where the model's value failed a check, so the person is asked.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) refused_arguments: BTreeSet<String>,
    /// Structs and lists that failed a check, by position id. They are shown again for editing.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) drafts: BTreeMap<String, Value>,
    /// Wrong answers in a row, by key.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    wrong_answers: BTreeMap<String, u8>,
    /// The same counts as the last round left them. A round may plan twice, and counts once.
    #[serde(skip)]
    wrong_before: BTreeMap<String, u8>,
    /// Whether the client seems unable to draw numbers and multi-selects.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    plain_inputs: bool,
    /// The long texts that are missing from all of the above between two rounds.
    #[serde(skip_serializing_if = "LeftOut::is_empty")]
    left_out: LeftOut,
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
        if let Some(WholeForms(advance)) = settings.whole {
            return advance(self, subject, settings, replies, None);
        }
        self.wrong_before = mem::take(&mut self.wrong_answers);
        let mut received = Received::default();
        if let Some(replies) = replies {
            let mut shown = mem::take(&mut self.shown);
            if shown.is_empty() {
                shown = self.presumably_shown(subject, settings)?;
            }
            received = shown.read(replies, subject.is_approval());
        }
        self.plain_inputs |= received.needs_plain_inputs;
        for (key, answer) in mem::take(&mut received.answers) {
            if answer.is_skipped {
                self.skipped.insert(key.clone());
            }
            self.by_key.insert(key, answer.value);
        }
        self.plan(subject, settings, received, None)
    }

    /// Asks again for the value that [`advance`](Self::advance) gave, saying why.
    pub(crate) fn refuse(
        &mut self,
        subject: &Subject<'_>,
        settings: FormSettings<'_>,
        reason: &str,
    ) -> Result<Plan, PlanError> {
        match settings.whole {
            Some(WholeForms(advance)) => advance(self, subject, settings, None, Some(reason)),
            None => self.plan(subject, settings, Received::default(), Some(reason)),
        }
    }

    /// Forgets all but what the client can draw. Tells whether the person had been asked anything.
    pub(crate) fn restart(&mut self) -> bool {
        let earlier = mem::take(self);
        self.plain_inputs = earlier.plain_inputs;
        !(earlier.by_key.is_empty() && earlier.shown.is_empty())
    }

    /// Takes out the texts that the next round will know, before the answers go into the state.
    pub(crate) fn leave_out(&mut self, known: &KnownTexts<'_>) {
        self.left_out = known.take_from(self.values_mut());
    }

    /// Puts those texts back.
    pub(crate) fn restore(&mut self, known: &KnownTexts<'_>) -> Result<(), TextChanged> {
        let left_out = mem::take(&mut self.left_out);
        known.put_back(left_out, self.values_mut())
    }

    fn values_mut(&mut self) -> Vec<&mut Value> {
        let mut values: Vec<_> = self.by_key.values_mut().collect();
        values.extend(self.drafts.values_mut());
        values.extend(self.shown.values_mut());
        values
    }

    /// How many fields have been answered.
    pub(crate) fn len(&self) -> usize {
        self.by_key.len()
    }

    /// Those of the `offered` choices that the answers name, by value or by label.
    pub(crate) fn ticked<'a>(&self, offered: &Offered<'a>) -> Vec<&'a Choice> {
        let mut ticked = Vec::new();
        for answer in self.by_key.values() {
            // A text may be a list that was sent as text, or one choice that looks like a list.
            if let Value::Array(members) = &*convert::unquote(answer) {
                ticked.extend(members.iter().filter_map(|member| offered.find(member)));
            }
            if !answer.is_array() {
                ticked.extend(offered.find(answer));
            }
        }
        ticked
    }

    /// Whether the form of this name held some of the fields that are open.
    pub(crate) fn is_shown_in(&self, form_name: &str) -> bool {
        self.shown.has_form(form_name)
    }

    /// Whether any field at or below a position has been answered.
    pub(super) fn has_any_at(&self, at: &Position<'_>) -> bool {
        let next = self.by_key.range(at.prefix.clone()..).next();
        next.is_some_and(|(key, _)| key.starts_with(&at.prefix))
            || self.by_key.contains_key(&at.key)
    }

    /// Keeps a refused struct or list for editing, in place of any drafts inside it.
    pub(super) fn keep_draft(&mut self, at: &Position<'_>, draft: Value) {
        self.drafts.retain(|id, _| !id.starts_with(&at.prefix));
        self.drafts.insert(at.id(), draft);
    }

    fn plan(
        &mut self,
        subject: &Subject<'_>,
        settings: FormSettings<'_>,
        mut received: Received,
        refusal: Option<&str>,
    ) -> Result<Plan, PlanError> {
        self.shown = Shown::default();
        let mut planner = Planner::new(subject, settings, self);
        if let Some(value) = planner.root(refusal)? {
            return Ok(Plan::Done(value));
        }
        let mut open = planner.open;
        let mut problems = planner.problems;
        for field in &mut open {
            let needs_answer = field.required || subject.is_approval();
            let problem = match received.problems.remove(&field.key) {
                Some(problem) => problem,
                None if needs_answer && received.unanswered.contains(&field.key) => {
                    Problem::required()
                }
                None => continue,
            };
            field.problem = Some(problem.to_string());
            problems.push((field.key.clone(), problem));
        }
        for (key, problem) in problems {
            self.count_wrong_answer(key, problem)?;
        }
        let (forms, shown) = self.draw(subject, settings, &open);
        self.shown = shown;
        Ok(Plan::Ask(forms))
    }

    fn count_wrong_answer(&mut self, key: String, problem: Problem) -> Result<(), PlanError> {
        let before = self.wrong_before.get(&key).copied().unwrap_or(0);
        let count = before.saturating_add(1);
        if count >= MAX_WRONG_ANSWERS {
            return Err(PlanError::Wrong { key, problem });
        }
        self.wrong_answers.insert(key, count);
        Ok(())
    }

    fn draw(
        &self,
        subject: &Subject<'_>,
        settings: FormSettings<'_>,
        open: &[Field],
    ) -> (Vec<Form>, Shown) {
        let supported = SupportedInputs {
            numbers: !self.plain_inputs,
            multi_select: settings.multi_select && !self.plain_inputs,
        };
        let forms = layout::forms(subject, open, supported);
        let shown = Shown::new(open, &forms, supported.multi_select, subject.is_approval());
        (forms, shown)
    }

    /// What the forms would have shown, for replies that come without state.
    fn presumably_shown(
        &self,
        subject: &Subject<'_>,
        settings: FormSettings<'_>,
    ) -> Result<Shown, PlanError> {
        let mut scratch = self.clone();
        let mut planner = Planner::new(subject, settings, &mut scratch);
        planner.root(None)?;
        // An answer that has turned wrong since it was accepted was not among them.
        let mut open = planner.open;
        open.retain(|field| !self.by_key.contains_key(&field.key));
        let (_, shown) = self.draw(subject, settings, &open);
        Ok(shown)
    }
}
