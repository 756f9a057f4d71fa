//! The answers so far to one question, and the step from one round of it to the next.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::layout::{self, SupportedInputs};
use super::plan::Planner;
use super::position::Position;
use super::shown::{Received, Shown};
use super::wording::REQUIRED;
use super::{Field, Form, FormSettings, PlanError, Replies, Subject, WholeForms};

/// This many wrong answers in a row to one field end the asking.
const MAX_WRONG_ANSWERS: u8 = 3;

/// What a person has answered so far. It travels in continuations, so its serde names are fixed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Answers {
    /// The good answers as they were given, by key. `null` is a field left blank.
    #[serde(rename = "answers", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) by_key: BTreeMap<String, Value>,
    /// The keys whose answer is what the form showed, because the person left the field alone.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) skipped: BTreeSet<String>,
    #[serde(skip_serializing_if = "Shown::is_empty")]
    pub(crate) shown: Shown,
    /// The ids of the positions where the model's value failed a check, so the person is asked.
    #[serde(rename = "overruled", skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) refused_arguments: BTreeSet<String>,
    /// Structs and lists that failed a check, by position id. They are shown again for editing.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) drafts: BTreeMap<String, Value>,
    /// Wrong answers in a row, by key.
    #[serde(rename = "strikes", skip_serializing_if = "BTreeMap::is_empty")]
    wrong_answers: BTreeMap<String, u8>,
    /// The same counts as the last round left them. A round may plan twice, and counts once.
    #[serde(skip)]
    wrong_before: BTreeMap<String, u8>,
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
        if let Some(WholeForms(advance)) = settings.whole {
            return advance(self, subject, settings, replies, None);
        }
        self.wrong_before = mem::take(&mut self.wrong_answers);
        let mut received = Received::default();
        if let Some(replies) = replies {
            let shown = match mem::take(&mut self.shown) {
                shown if shown.is_empty() => self.presumably_shown(subject, settings)?,
                shown => shown,
            };
            received = shown.read(replies, subject.is_approval());
        }
        self.plain_inputs |= received.needs_plain_inputs;
        for (key, (answer, skipped)) in mem::take(&mut received.answers) {
            self.skipped.extend(skipped.then(|| key.clone()));
            self.by_key.insert(key, answer);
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

    /// How many fields have been answered.
    pub(crate) fn len(&self) -> usize {
        self.by_key.len()
    }

    /// Whether the form of this name held some of the fields that are open.
    pub(crate) fn is_shown_in(&self, form_name: &str) -> bool {
        self.shown.has_form(form_name)
    }

    /// Whether any field at or below a position has been answered.
    pub(super) fn has_any_at(&self, at: &Position) -> bool {
        let next = self.by_key.range(at.prefix.clone()..).next();
        next.is_some_and(|(key, _)| key.starts_with(&at.prefix))
            || self.by_key.contains_key(&at.key)
    }

    fn plan(
        &mut self,
        subject: &Subject<'_>,
        settings: FormSettings<'_>,
        received: Received,
        refusal: Option<&str>,
    ) -> Result<Plan, PlanError> {
        self.shown = Shown::default();
        let mut planner = Planner::new(subject, settings, self);
        if let Some(value) = planner.root(refusal)? {
            return Ok(Plan::Done(value));
        }
        let (mut open, mut faults) = (planner.open, planner.faults);
        let unanswered: HashSet<_> = received.unanswered.into_iter().collect();
        let mut problems: HashMap<_, _> = received.faults.into_iter().collect();
        for field in &mut open {
            let is_missed =
                unanswered.contains(&field.key) && (field.required || subject.is_approval());
            let problem = problems.remove(&field.key);
            if let Some(reason) = problem.or_else(|| is_missed.then(|| REQUIRED.to_owned())) {
                faults.push((field.key.clone(), reason.clone()));
                field.problem = Some(reason);
            }
        }
        for (key, reason) in faults {
            let count = (self.wrong_before.get(&key)).map_or(1, |count| count.saturating_add(1));
            if count >= MAX_WRONG_ANSWERS {
                return Err(PlanError::Wrong { key, reason });
            }
            self.wrong_answers.insert(key, count);
        }
        let forms;
        (forms, self.shown) = self.draw(subject, settings, &open);
        Ok(Plan::Ask(forms))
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

    /// For replies that come without state, or with state that does not say what was shown.
    fn presumably_shown(
        &self,
        subject: &Subject<'_>,
        settings: FormSettings<'_>,
    ) -> Result<Shown, PlanError> {
        let mut scratch = self.clone();
        let mut planner = Planner::new(subject, settings, &mut scratch);
        planner.root(None)?;
        // An answer that has turned wrong since it was accepted was not among them.
        (planner.open).retain(|field| !self.by_key.contains_key(&field.key));
        Ok(self.draw(subject, settings, &planner.open).1)
    }
}
