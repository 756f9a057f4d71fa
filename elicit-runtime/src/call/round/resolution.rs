//! Takes one asked parameter through one round: from its earlier answers to its value or its next forms.

use serde_json::Value;

use super::{Halt, Round, choices};
use crate::call::continuation::QuestionState;
use crate::call::tool::Param;
use crate::form::{Field, Form, FormSettings, KnownTexts, Plan, Subject};
use crate::value::digest::Digest;

const PREFILL_CHANGED: &str = "the current value has changed since it was shown";
const CHOICE_CHANGED: &str = "what was picked has changed since it was shown";

/// One asked parameter, in the course of one round.
pub(super) struct Resolution<'a> {
    round: &'a Round,
    param: &'a Param,
    subject: &'a Subject<'a>,
    settings: FormSettings<'a>,
    /// What the last round knew of the question, and then what the next one will.
    asked: QuestionState,
    /// Whether the request's replies are for this question.
    is_open: bool,
    /// Why the person is asked again, whatever the answers come to.
    refusal: Option<&'a str>,
}

impl<'a> Resolution<'a> {
    /// Takes the parameter's earlier answers out of the round's state.
    pub(super) fn begin(
        round: &'a Round,
        param: &'a Param,
        subject: &'a Subject<'a>,
        refusal: Option<&'a str>,
    ) -> Result<Self, Halt> {
        let settings = round.form_settings();
        let question = Digest::default().text(subject.message).finish();
        let mut state = round.state();
        let earlier = state.progress.questions.remove(param.field.name);

        let mut is_open = round.incoming.is_open(subject.form_name);
        if subject.shared.is_some() {
            // A shared form may have been open without this parameter in it.
            let asked_in = earlier.as_ref().and_then(|earlier| earlier.asked_in);
            is_open &= asked_in == Some(state.progress.round);
        }
        // Answers count only for the question that they were given to.
        let asked = match earlier {
            Some(earlier) if earlier.question == question => earlier,
            Some(_) if is_open => {
                state.changed = true;
                return Err(Halt::Pending);
            }
            _ => QuestionState {
                question,
                ..QuestionState::default()
            },
        };
        Ok(Self {
            round,
            param,
            subject,
            settings,
            asked,
            is_open,
            refusal,
        })
    }

    /// Gives the value, or adds the next forms to the round. `placeholders` has what fills the prompt.
    pub(super) fn finish(mut self, placeholders: &[String]) -> Result<Option<Value>, Halt> {
        let prefilled = self.prefilled_fields()?;
        let known_texts = KnownTexts::new(self.subject, &prefilled);
        self.resume(&prefilled, &known_texts);

        let mut plan = self.plan()?;
        if matches!(plan, Plan::Done(_)) && !self.confirm_choices() {
            self.asked.answers.restart();
            self.refusal = Some(CHOICE_CHANGED);
            plan = self.plan()?;
        }
        if let Plan::Ask(forms) = plan {
            plan = self.offer(forms, placeholders)?;
        }
        let value = self.round.follow(plan, &self.asked.answers);

        self.asked.answers.leave_out(&known_texts);
        let field = &self.param.field;
        if self.param.has_secret
            && let Some(value) = &value
        {
            self.round.note_answer(field, value);
        }
        let name = field.name.to_owned();
        self.round
            .state()
            .progress
            .questions
            .insert(name, self.asked);
        Ok(value)
    }

    /// All that the forms would show of the prefilled value, in every round.
    fn prefilled_fields(&self) -> Result<Vec<Field>, Halt> {
        if self.subject.prefill.is_none() {
            return Ok(Vec::new());
        }
        let subject = Subject {
            offered: None,
            ..*self.subject
        };
        subject.preview(self.settings).map_err(Halt::from_plan)
    }

    /// Drops the earlier answers if the person has declined, or if the value that they edit has changed.
    fn resume(&mut self, prefilled: &[Field], known_texts: &KnownTexts<'_>) {
        let asked = &mut self.asked;
        if asked.declined {
            asked.answers.restart();
            // A `check` that refuses the `None` has the person asked after all.
            asked.declined = self.refusal.is_none();
        }
        let prefill = self.subject.prefill.map(|_| prefill_digest(prefilled));
        let has_changed = match (&asked.prefill, &prefill) {
            (Some(before), Some(now)) => before != now,
            _ => false,
        };
        asked.prefill = prefill;
        if has_changed || asked.answers.restore(known_texts).is_err() {
            let was_asked = asked.answers.restart();
            if was_asked {
                self.refusal = Some(PREFILL_CHANGED);
            }
        }
    }

    fn plan(&mut self) -> Result<Plan, Halt> {
        if self.asked.declined {
            return Ok(Plan::Done(Value::Null));
        }
        let answers = &mut self.asked.answers;
        let plan = if let Some(reason) = self.refusal {
            answers.refuse(self.subject, self.settings, reason)
        } else if self.is_open {
            let replies = &self.round.incoming.replies;
            answers.advance(self.subject, self.settings, Some(replies))
        } else {
            answers.advance(self.subject, self.settings, None)
        };
        plan.map_err(Halt::from_plan)
    }

    /// Whether each ticked choice is as it was shown. From here on, the state keeps only those.
    fn confirm_choices(&mut self) -> bool {
        let (Some(offered), Some(shown)) = (self.subject.offered, &self.asked.choices) else {
            return true;
        };
        let ticked = self.asked.answers.ticked(offered);
        self.asked.choices = choices::if_unchanged(shown, offered.choices, &ticked);
        self.asked.choices.is_some()
    }

    /// Readies the forms to go out. An `optional` parameter that cannot be asked is `None` instead.
    fn offer(&mut self, mut forms: Vec<Form>, placeholders: &[String]) -> Result<Plan, Halt> {
        let round = self.round;
        round.check_showable(placeholders)?;
        if let Some(offered) = self.subject.offered {
            let choices = offered.choices.iter();
            round.check_showable(choices.flat_map(|choice| [&choice.value, &choice.label]))?;
        }
        // A value that was refused, or that the model sent, is not dropped for want of a form.
        let is_sent = self.subject.argument.is_some_and(|sent| !sent.is_null());
        let may_skip = self.param.optional && self.refusal.is_none() && !is_sent;
        if may_skip && round.request.abilities.forms.is_err() {
            return Ok(Plan::Done(Value::Null));
        }

        for form in &mut forms {
            form.optional = self.param.optional;
        }
        self.asked.asked_in = Some(round.state().progress.round + 1);
        let offered = self.subject.offered;
        self.asked.choices = offered.map(|offered| choices::digests(offered.choices));
        Ok(Plan::Ask(forms))
    }
}

/// The value's own JSON will not do for this, since a `HashSet` is written in a new order each time.
fn prefill_digest(prefilled: &[Field]) -> String {
    let mut digest = Digest::default();
    for field in prefilled {
        let shown = field.default.as_ref().unwrap_or(&Value::Null);
        digest = digest.text(&field.key).value(shown);
    }
    digest.finish()
}
