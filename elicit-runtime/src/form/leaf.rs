//! Values that are asked as one field.

use serde_json::Value;

use super::input::{from_answer, input_for, is_blank, showable, to_answer};
use super::plan::{Planned, Planner};
use super::position::{Argument, Position};
use super::wording::{REQUIRED, reasons, refused_argument};
use super::{Choice, Field, Input, NO_CHOICE, PlanError};
use crate::value::convert;
use crate::value::shape::Kind;

/// Checks the values and the answers for one position.
struct Leaf<'a> {
    kind: &'a Kind,
    at: &'a Position,
    /// Choices computed at run time.
    offered: Option<&'a [Choice]>,
    depth: usize,
}

impl Leaf<'_> {
    /// Reads a value in serde's terms.
    fn value(&self, value: &Value) -> Result<Value, String> {
        let within = |bounds| convert::value(self.kind, bounds, value, self.depth);
        within(self.at.bounds.clone()).map_err(|faults| {
            let Some(hint) = self.at.hint else {
                return self.reason(faults);
            };
            let mut other_rules = self.at.bounds.clone();
            other_rules.patterns.clear();
            match within(other_rules) {
                Ok(_) => format!("not in the expected form. {hint}"),
                Err(faults) => self.reason(faults),
            }
        })
    }

    fn reason(&self, faults: Vec<convert::Fault>) -> String {
        if self.at.secret {
            "this value is not accepted".to_owned()
        } else {
            reasons(faults)
        }
    }

    /// Reads an answer in the form's terms.
    fn answer(&self, answer: &Value) -> Result<Value, String> {
        self.value(&from_answer(self.kind, self.offered, answer)?)
    }

    fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List { .. })
    }

    /// The default in serde's terms. `null` is one only for any JSON that is being edited.
    fn default(&self) -> Option<&Value> {
        let holds_null = matches!(self.kind, Kind::Any) && self.at.editing && !self.at.optional;
        (self.at.default.as_ref()).filter(|default| holds_null || !default.is_null())
    }

    /// The default as an answer to `input`, or why the rules of this round refuse it.
    fn default_answer(&self, input: &Input) -> Option<Result<Value, String>> {
        let checked = self.value(self.default()?).and_then(|default| {
            let answer = to_answer(self.kind, input, &default, self.depth);
            let answer = answer.ok_or("it cannot be shown")?;
            self.answer(&answer).map(|_| answer)
        });
        Some(checked)
    }

    /// The value that is left when there is nothing to choose from, if the type has one.
    fn without_choices(&self) -> Option<Value> {
        let at = self.at;
        if at.optional {
            // A value that is being edited is never cleared unseen.
            (!at.editing || at.some_default().is_none()).then_some(Value::Null)
        } else {
            self.value(self.default().filter(|_| self.is_list())?).ok()
        }
    }

    /// What a blank answer stands for: the default, or `null` for no value. Spaces, and empty text
    /// where it cannot mean `None`, are no blank to a type that reads them.
    fn for_blank(&self, answer: &Value, default: Option<&Value>) -> Option<Value> {
        let at = self.at;
        let may_be_text = matches!(self.kind, Kind::String | Kind::Text(_))
            && answer.is_string()
            && !(answer == "" && (at.optional || at.secret && default.is_some()));
        let is_text = may_be_text
            && (matches!(self.kind, Kind::String)
                || default.is_none() && !at.optional
                || self.answer(answer).is_ok());
        if !is_blank(answer) || is_text || Some(answer) == default {
            return None;
        }
        // `Shown` has put the default that the form showed in place of `null` and `""`. So these
        // are left only where it showed none, which it never does for a secret.
        let keeps_default = match answer {
            Value::Null => at.secret,
            _ if at.editing => !at.optional,
            _ => at.secret || answer != "",
        };
        Some(default.filter(|_| keeps_default).cloned().into())
    }
}

impl Planner<'_> {
    /// Plans a value that is asked as one field.
    pub(super) fn leaf(&mut self, kind: &Kind, at: Position) -> Planned {
        let offered = self.subject.choices;
        let leaf = Leaf {
            kind,
            at: &at,
            offered,
            depth: self.depth_left(&at),
        };
        let mut field = self.field_at(&at, input_for(kind, &at.bounds, offered));
        let default = leaf.default_answer(&field.input);
        let has_no_choices = offered.is_some_and(<[Choice]>::is_empty);

        let unasked = match (&at.argument, &default) {
            (Argument::Sent(sent), _) if offered.is_some() => Some(leaf.answer(sent)),
            (Argument::Sent(sent), _) => Some(leaf.value(sent)),
            _ if has_no_choices && !self.answers.by_key.contains_key(&at.key) => {
                leaf.without_choices().map(Ok)
            }
            (Argument::Omitted, Some(Ok(default))) => Some(leaf.answer(default)),
            _ => None,
        };
        match unasked {
            Some(Ok(value)) => return Ok(Some(value)),
            Some(Err(reason)) => field.problem = Some(refused_argument(&reason)),
            None => {}
        }

        let may_be_empty = at.optional || leaf.is_list() && at.bounds.min_len == 0;
        field.required = !may_be_empty;
        match &default {
            Some(Ok(default)) => field.default = Some(default.clone()),
            // It is shown all the same, or asked for outright, so that it is not lost unseen.
            Some(Err(reason)) if at.editing => {
                let answer = leaf
                    .default()
                    .and_then(|value| to_answer(kind, &field.input, value, leaf.depth));
                field.default = answer.and_then(|answer| showable(&field.input, &answer));
                field.required = true;
                (field.problem)
                    .get_or_insert(format!("the current value is not accepted ({reason})"));
            }
            Some(Err(_)) | None => {}
        }
        field.required &= field.default.is_none();
        field.default = field.default.filter(|_| !at.secret);
        field.secret = at.secret;
        let offers_none = at.optional && field.offer_none();
        add_hint(&mut field, kind, &at);

        let (default, required) = (default.and_then(Result::ok), field.required);
        let read = self.ask(field, |answer| {
            let stand_in = leaf.for_blank(answer, default.as_ref());
            let clears = at.editing && at.optional && answer.is_string();
            let value = match stand_in.as_ref().unwrap_or(answer) {
                answer if offers_none && answer == NO_CHOICE => Value::Null,
                Value::Null if at.optional && (clears || !required) => Value::Null,
                // Some clients leave out a multi-select in which nothing is ticked.
                Value::Null if leaf.is_list() => leaf.answer(&Value::Array(Vec::new()))?,
                Value::Null => return Err(REQUIRED.to_owned()),
                answer => leaf.answer(answer)?,
            };
            Ok((value, stand_in.filter(|_| !clears)))
        })?;
        match read {
            None if has_no_choices && !offers_none => Err(PlanError::NoChoices(at.key)),
            None => Ok(None),
            Some((value, stand_in)) => {
                // Kept as the answer, so that a later round cannot compute another default.
                (self.answers.by_key).extend(stand_in.map(|answer| (at.key, answer)));
                Ok(Some(value))
            }
        }
    }
}

/// Says in words what the input cannot enforce.
fn add_hint(field: &mut Field, kind: &Kind, at: &Position) {
    if let Some(hint) = at.hint {
        field.describe(hint);
    }
    if !matches!(field.input, Input::Text { .. }) {
        return;
    }
    match kind {
        Kind::Duration => field.describe("A duration, such as 90s or 1h 30m."),
        Kind::Integer { .. } => {
            field.describe(&format!("A whole number {}.", at.bounds.range_of(kind)))
        }
        Kind::Text(syntax) => field.describe(&format!("Enter {}.", syntax.expected)),
        Kind::Any => field.describe("JSON, or plain text."),
        Kind::Unit | Kind::Bool | Kind::Float { .. } | Kind::String | Kind::Enum(_) => {}
        Kind::Option(_) | Kind::Newtype(_) | Kind::List { .. } | Kind::Array { .. } => {}
        Kind::Tuple(_) | Kind::Map { .. } | Kind::Struct(_) => {}
    }
    for pattern in at.bounds.patterns.iter().filter(|_| at.hint.is_none()) {
        field.describe(&format!("Must match {pattern}"));
    }
}

impl Field {
    /// Puts [`NO_CHOICE`] first in a choice, since some clients answer a skipped one with its first.
    fn offer_none(&mut self) -> bool {
        let Input::Choice(choices) = &mut self.input else {
            return false;
        };
        let is_free = choices.iter().all(|choice| choice.value != NO_CHOICE);
        choices.splice(..0, is_free.then(|| NO_CHOICE.into()));
        is_free
    }

    /// Adds a sentence to the description.
    pub(super) fn describe(&mut self, sentence: &str) {
        self.description = Some(match &self.description {
            Some(description) => format!("{description} {sentence}"),
            None => sentence.to_owned(),
        });
    }
}
