//! What an approval shows beside its question, and what it offers beside yes and no.

use serde_json::{Map, Value, json};

use crate::form::{Choice, Field, Form, Input};
use crate::value::details::Details;
use crate::value::escape::escaped;

/// The key of the choice between no, yes and the rest.
pub(crate) const DECISION: &str = "decision";
/// The key of the person's reason for a no.
pub(crate) const REASON: &str = "reason";

/// The most characters of a reason that reach the model.
const REASON_CHARS: usize = 2_000;

/// A message of this many lines fits on a small terminal, with its form.
const SHORT_LINES: usize = 12;

/// All of an approval that goes to the person, but its question and its policy's fields.
#[derive(Default)]
pub(crate) struct Review {
    pub(crate) details: Option<Details>,
    /// The words for yes.
    pub(crate) action: Option<String>,
    pub(crate) is_destructive: bool,
    pub(crate) offers_reason: bool,
    pub(crate) offers_edit: bool,
    /// Only a view offers to go back to the answers, since only it still has them.
    pub(crate) offers_back: bool,
    /// The label of `always`.
    pub(crate) always: Option<String>,
}

/// A `decision` that is neither yes nor no.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wish {
    Edit,
    Back,
    Always,
}

impl Wish {
    pub(crate) fn in_answers(answers: &Map<String, Value>) -> Option<Self> {
        match answers.get(DECISION)?.as_str()? {
            "edit" => Some(Self::Edit),
            "back" => Some(Self::Back),
            "always" => Some(Self::Always),
            _ => None,
        }
    }
}

/// The reason that the person has typed. A no must stand, so one that is too long is cut.
pub(crate) fn reason_in(answers: &Map<String, Value>) -> Option<String> {
    let reason = answers.get(REASON)?.as_str()?.trim();
    if reason.is_empty() {
        return None;
    }
    match reason.char_indices().nth(REASON_CHARS) {
        Some((end, _)) => Some(format!("{}…", &reason[..end])),
        None => Some(reason.to_owned()),
    }
}

impl Review {
    /// Puts the review into the form that the planner has made for the policy's answer.
    ///
    /// `text` is the form's message with the details below it.
    pub(crate) fn add_to(&self, form: &mut Form, text: String, is_consent: bool) {
        if let Some(whole) = &mut form.whole {
            whole["review"] = self.to_view();
            return;
        }
        form.message = text;
        if is_consent {
            self.amend_decision(&mut form.fields[0]);
        } else if self.offers_edit || self.offers_reason {
            // The person must be able to say no or `edit` without filling these in.
            for field in &mut form.fields {
                field.required = false;
            }
            let input = Input::Choice(self.choices());
            let mut decision = Field::new(DECISION.to_owned(), "Decision".to_owned(), input);
            decision.required = true;
            form.fields.insert(0, decision);
        }
        if self.offers_reason {
            form.fields.push(reason_field());
        }
        // A terminal may show only the end of a long message, where nothing says that there is more.
        let lines = form.message.lines().count();
        if lines > SHORT_LINES
            && let Some(field) = form.fields.first_mut()
        {
            field.describe(&format!(
                "The question has {lines} lines. Read all of them first."
            ));
        }
    }

    /// Makes it a question for the view, whatever the caller's client shows. Its `text` is for the record.
    pub(crate) fn add_for_approvers(&self, form: &mut Form, text: String) {
        form.whole = Some(json!({ "review": self.to_view(), "text": text }));
    }

    fn amend_decision(&self, field: &mut Field) {
        let offers_more = self.offers_edit || self.always.is_some();
        if offers_more || self.action.is_some() {
            field.input = Input::Choice(self.choices());
        }
        // The planner's own words name only `no` and `yes`.
        if offers_more && field.problem.is_some() {
            field.problem = Some("pick one of the choices".to_owned());
        }
    }

    fn choices(&self) -> Vec<Choice> {
        let yes = self.action.as_deref().unwrap_or("Yes");
        let mut choices = vec![Choice::new("no", "No"), Choice::new("yes", yes)];
        if self.offers_edit {
            choices.push(Choice::new("edit", "Edit first"));
        }
        if let Some(label) = &self.always {
            choices.push(Choice::new("always", label));
        }
        choices
    }

    fn to_view(&self) -> Value {
        let mut review = json!({
            "destructive": self.is_destructive,
            "reason": self.offers_reason,
            "edit": self.offers_edit,
            "back": self.offers_back,
        });
        if let Some(details) = &self.details {
            review["details"] = details.to_view();
        }
        if let Some(action) = &self.action {
            review["action"] = escaped(action).into();
        }
        if let Some(label) = &self.always {
            review["always"] = label.as_str().into();
        }
        review
    }
}

pub(crate) fn reason_field() -> Field {
    let input = Input::Text {
        min_len: 0,
        max_len: Some(REASON_CHARS),
        format: None,
    };
    let mut field = Field::new(REASON.to_owned(), "Reason".to_owned(), input);
    field.description = Some("If you say no, you may tell the assistant why.".to_owned());
    field
}
