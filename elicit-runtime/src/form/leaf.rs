//! Values that are asked as one field.

use serde_json::Value;

use super::input::{
    from_answer, input_for, is_blank, is_scalar, read_variant, showable, to_answer,
};
use super::plan::{Planned, Planner};
use super::position::{Argument, Position};
use super::wording::{SPACE_CLEARS, SpellingNote, WRONG_FORM};
use super::{Field, Input, NO_CHOICE, Offered, PlanError, Problem};
use crate::value::convert::{self, Fault};
use crate::value::shape::Kind;

/// A position's default as an answer, or why the rules of this round refuse it.
type DefaultAnswer = Option<Result<Value, Problem>>;

/// Checks the values and the answers for one position.
struct Leaf<'a> {
    kind: &'a Kind,
    at: &'a Position<'a>,
    offered: Option<&'a Offered<'a>>,
    depth: usize,
}

/// What a field has offered the person, which decides what a blank answer means.
struct Offer {
    default: Option<Value>,
    is_required: bool,
    /// Its first choice is [`NO_CHOICE`].
    has_no_choice: bool,
}

/// An answer that was accepted.
struct Accepted {
    value: Value,
    /// The answer to keep in place of a blank one, so that a later round cannot compute another default.
    stand_in: Option<Value>,
}

impl Planner<'_> {
    /// Plans a value that is asked as one field.
    pub(super) fn leaf(&mut self, kind: &Kind, at: Position<'_>) -> Planned {
        let offered = self.subject.offered;
        let leaf = Leaf {
            kind,
            at: &at,
            offered,
            depth: self.depth_left(&at),
        };
        // A field has a copy of every choice, so none is made for a value that is settled.
        let mut sent_problem = None;
        if let Argument::Sent(sent) = &at.argument {
            match leaf.argument(sent) {
                Ok(value) => return Ok(Some(value)),
                Err(problem) => sent_problem = Some(problem),
            }
        } else if let Some(ticked) = self.ticked(&leaf)? {
            return Ok(Some(ticked));
        }

        let mut field = self.field_at(&at, input_for(kind, &at.bounds, offered));
        let default = leaf.default_answer(&field.input);
        let has_no_choices = offered.is_some_and(|offered| offered.choices.is_empty());

        let unasked = match (&at.argument, &default) {
            (Argument::Sent(_), _) => sent_problem.map(Err),
            _ if has_no_choices && !self.answers.by_key.contains_key(&at.key) => {
                leaf.without_choices().map(Ok)
            }
            (Argument::Omitted, Some(Ok(default))) => Some(leaf.answer(default)),
            _ => None,
        };
        match unasked {
            Some(Ok(value)) => return Ok(Some(value)),
            Some(Err(problem)) => field.problem = Some(problem.in_argument().into()),
            None => {}
        }

        let offer = self.complete_field(&mut field, &leaf, default);
        // One wrong member must not lose the others that the model has ticked.
        if let (Argument::Sent(sent), Input::MultiSelect { .. }) = (&at.argument, &field.input)
            && let Some(ticked) = showable(&field.input, &convert::unquote(sent))
            && ticked != Value::Array(Vec::new())
        {
            field.default = Some(ticked);
        }
        match self.ask(field, |answer| leaf.accept(answer, &offer))? {
            None if has_no_choices && !offer.has_no_choice => Err(PlanError::NoChoices(at.key)),
            None => Ok(None),
            Some(Accepted { value, stand_in }) => {
                if let Some(answer) = stand_in {
                    self.answers.by_key.insert(at.key, answer);
                }
                Ok(Some(value))
            }
        }
    }

    /// The value of a multi-select that has a right answer. A list is never blank, so it means the
    /// same whatever its field has offered.
    fn ticked(&mut self, leaf: &Leaf<'_>) -> Planned {
        let at = leaf.at;
        if !leaf.is_list() || at.secret {
            return Ok(None);
        }
        let Some(answer @ Value::Array(_)) = self.answers.by_key.get(&at.key) else {
            return Ok(None);
        };
        let Ok(value) = leaf.answer(answer) else {
            return Ok(None);
        };
        self.reserve(1)?;
        self.used.push(at.key.clone());
        Ok(Some(value))
    }

    /// Gives a field its default and its help, and says whether it is required.
    fn complete_field(&self, field: &mut Field, leaf: &Leaf<'_>, default: DefaultAnswer) -> Offer {
        let at = leaf.at;
        let may_be_empty = at.optional || (leaf.is_list() && at.bounds.min_len == 0);
        field.required = !may_be_empty;
        match &default {
            Some(Ok(default)) => field.default = Some(default.clone()),
            // It is shown all the same, or asked for outright, so that it is not lost unseen.
            Some(Err(problem)) if at.editing => {
                field.default = leaf.refused_default(&field.input);
                field.required = true;
                let problem = format!("the current value is not accepted ({problem})");
                field.problem.get_or_insert(problem);
            }
            Some(Err(_)) | None => {}
        }
        // Left to themselves, some clients start a boolean at true. The view sends all that it
        // shows, so there an approval starts with no answer, and an untouched one approves nothing.
        let must_be_picked = self.subject.is_approval() && self.settings.whole.is_some();
        if field.input == Input::Boolean && !at.optional && !at.secret && !must_be_picked {
            field.default.get_or_insert(false.into());
        }
        field.required &= field.default.is_none();
        if at.secret {
            field.secret = true;
            field.default = None;
        }
        let has_no_choice = at.optional && field.offer_none();
        add_hint(field, leaf.kind, at);
        if leaf.is_cleared_by_spaces() && self.settings.whole.is_none() {
            field.offer_clearing();
        }
        Offer {
            default: default.and_then(Result::ok),
            is_required: field.required,
            has_no_choice,
        }
    }
}

impl Leaf<'_> {
    /// Reads a value in serde's terms.
    fn value(&self, value: &Value) -> Result<Value, Problem> {
        let read_within = |bounds| convert::value(self.kind, bounds, value, self.depth);
        let faults = match read_within(self.at.bounds.clone()) {
            Ok(value) => return Ok(value),
            Err(faults) => faults,
        };
        let Some(hint) = self.at.hint else {
            return Err(self.problem(faults));
        };
        // A hint stands in for a pattern, and for no other rule.
        let mut other_rules = self.at.bounds.clone();
        other_rules.patterns.clear();
        match read_within(other_rules) {
            Ok(_) => Err(Problem::new(format!("{WRONG_FORM}. {hint}"))),
            Err(faults) => Err(self.problem(faults)),
        }
    }

    fn problem(&self, faults: Vec<Fault>) -> Problem {
        if self.at.secret {
            Problem::withheld()
        } else {
            faults.into()
        }
    }

    /// Reads what the model sent. It names a choice as a person would.
    fn argument(&self, sent: &Value) -> Result<Value, Problem> {
        match self.offered {
            Some(_) => self.answer(sent),
            None => self
                .value(sent)
                .map_err(|problem| self.unknown_variant(sent).unwrap_or(problem)),
        }
    }

    /// The problem that names the nearest variants, if a text names none of many.
    fn unknown_variant(&self, sent: &Value) -> Option<Problem> {
        let Kind::Enum(choice) = *self.kind else {
            return None;
        };
        let is_one_of_many = is_scalar(self.kind) && choice.variants.len() > convert::FEW_CHOICES;
        if !is_one_of_many || !sent.is_string() || self.at.secret {
            return None;
        }
        read_variant(choice, sent).err()
    }

    /// Reads an answer in the form's terms.
    fn answer(&self, answer: &Value) -> Result<Value, Problem> {
        // A path that was offered or shown is meant as it is, quotes and all.
        let is_typed = self.offered.is_none() && self.default() != Some(answer);
        if self.at.is_path
            && is_typed
            && let Some(path) = convert::unquoted_path(answer)
        {
            return self.value(&path);
        }
        self.value(&from_answer(self.kind, self.offered, answer)?)
    }

    /// Reads what the person sent, which may be blank.
    fn accept(&self, answer: &Value, offer: &Offer) -> Result<Accepted, Problem> {
        let at = self.at;
        let stand_in = self.for_blank(answer, offer.default.as_ref());
        let clears = at.editing && at.optional && answer.is_string();
        let value = match stand_in.as_ref().unwrap_or(answer) {
            answer if offer.has_no_choice && answer == NO_CHOICE => Value::Null,
            Value::Null if at.optional && (clears || !offer.is_required) => Value::Null,
            // Some clients leave out a multi-select in which nothing is ticked.
            Value::Null if self.is_list() => self.answer(&Value::Array(Vec::new()))?,
            Value::Null => return Err(Problem::required()),
            answer => self.answer(answer)?,
        };
        // A blank that clears a value is kept as it came, since a `null` might not clear it again.
        let stand_in = if clears { None } else { stand_in };
        Ok(Accepted { value, stand_in })
    }

    fn is_list(&self) -> bool {
        matches!(self.kind, Kind::List { .. })
    }

    /// The default in serde's terms. `null` is one only for any JSON that is being edited.
    fn default(&self) -> Option<&Value> {
        if matches!(self.kind, Kind::Any) && self.at.editing && !self.at.optional {
            self.at.default.as_deref()
        } else {
            self.at.some_default()
        }
    }

    fn default_answer(&self, input: &Input) -> DefaultAnswer {
        let as_answer = |default| {
            let default = self.value(default)?;
            let answer = to_answer(self.kind, input, &default, self.depth);
            let answer = answer.ok_or_else(|| Problem::new("it cannot be shown"))?;
            // It must be among the choices too, if there are any.
            self.answer(&answer)?;
            Ok(answer)
        };
        self.default().map(as_answer)
    }

    /// As much of a default that the rules refuse as the input can show.
    fn refused_default(&self, input: &Input) -> Option<Value> {
        let answer = to_answer(self.kind, input, self.default()?, self.depth)?;
        showable(input, &answer)
    }

    /// The value that is left when there is nothing to choose from, if the type has one.
    fn without_choices(&self) -> Option<Value> {
        let at = self.at;
        if at.optional && at.editing && at.some_default().is_some() {
            // A value that is being edited is never cleared unseen.
            None
        } else if at.optional {
            Some(Value::Null)
        } else if self.is_list() {
            self.value(self.default()?).ok()
        } else {
            None
        }
    }

    /// Whether spaces make an `Option` that starts with a value `None`.
    ///
    /// An empty box cannot do that, since it may stand for the value. A secret's declared default
    /// is never shown, so any blank stands for that.
    fn is_cleared_by_spaces(&self) -> bool {
        let at = self.at;
        let shows_default = at.some_default().is_some() && !at.secret;
        at.optional && (at.editing || shows_default)
    }

    /// Whether an empty text, or one of spaces, is itself the value.
    fn takes_blank_text(&self, answer: &Value, default: Option<&Value>) -> bool {
        let at = self.at;
        if !answer.is_string() || self.is_cleared_by_spaces() {
            return false;
        }
        // An empty text means `None` for an `Option`, and the default for a secret that has one.
        if answer == "" && (at.optional || (at.secret && default.is_some())) {
            return false;
        }
        match self.kind {
            Kind::String => true,
            // With nothing to stand for, it is read as text, so that the type says what it expects.
            Kind::Text(_) if default.is_none() && !at.optional => true,
            Kind::Text(_) => self.answer(answer).is_ok(),
            _ => false,
        }
    }

    /// What a blank answer stands for: the default, or `null` for no value. Gives `None` for an
    /// answer that stands for itself.
    fn for_blank(&self, answer: &Value, default: Option<&Value>) -> Option<Value> {
        let at = self.at;
        if !is_blank(answer) || self.takes_blank_text(answer, default) || Some(answer) == default {
            return None;
        }
        // `Shown` has put the default that the form showed in place of `null` and `""`. So these
        // are left only where it showed none, which it never does for a secret.
        let keeps_default = if answer.is_null() {
            at.secret
        } else if self.is_cleared_by_spaces() {
            false
        } else {
            at.editing || at.secret || answer != ""
        };
        match default {
            Some(default) if keeps_default => Some(default.clone()),
            _ => Some(Value::Null),
        }
    }
}

/// Says in words what the input cannot enforce.
fn add_hint(field: &mut Field, kind: &Kind, at: &Position<'_>) {
    if let Some(hint) = at.hint {
        field.note_spelling(hint, hint);
    }
    if !matches!(field.input, Input::Text { .. }) {
        return;
    }
    match kind {
        Kind::Duration => field.note_spelling("A duration, such as 90s or 1h 30m.", "1h 30m"),
        Kind::Integer { .. } => {
            let range = at.bounds.range_of(kind).to_string();
            field.note_spelling(&format!("A whole number {range}."), &range);
        }
        Kind::Text(syntax) => {
            field.note_spelling(&format!("Enter {}.", syntax.expected), syntax.expected)
        }
        Kind::Any => field.describe("JSON, or plain text."),
        Kind::Unit | Kind::Bool | Kind::Float { .. } | Kind::String | Kind::Enum(_) => {}
        Kind::Option(_) | Kind::Newtype(_) | Kind::List { .. } | Kind::Array { .. } => {}
        Kind::Tuple(_) | Kind::Map { .. } | Kind::Struct(_) => {}
    }
    if at.hint.is_none() {
        for pattern in &at.bounds.patterns {
            field.note_spelling(&format!("Must match {pattern}"), pattern);
        }
    }
}

impl Field {
    /// Puts [`NO_CHOICE`] first in a choice, since some clients answer a skipped one with its first.
    ///
    /// Gives `false` if the field is no choice, or if a real choice has that value.
    fn offer_none(&mut self) -> bool {
        let Input::Choice(choices) = &mut self.input else {
            return false;
        };
        if choices.iter().any(|choice| choice.value == NO_CHOICE) {
            return false;
        }
        choices.insert(0, NO_CHOICE.into());
        true
    }

    /// Says how to clear a text, and lifts the rules by which a client would refuse that answer.
    fn offer_clearing(&mut self) {
        if let Input::Text {
            min_len, format, ..
        } = &mut self.input
            && self.default.is_some()
        {
            *min_len = 0;
            *format = None;
            self.describe(SPACE_CLEARS);
        }
    }

    /// Adds a sentence on spelling to the description. A problem with `gist` in it says the same.
    fn note_spelling(&mut self, sentence: &str, gist: &str) {
        self.describe(sentence);
        self.spelling.push(SpellingNote {
            sentence: sentence.to_owned(),
            gist: gist.to_owned(),
        });
    }

    /// Adds a sentence to the description.
    pub(crate) fn describe(&mut self, sentence: &str) {
        self.description = Some(match &self.description {
            Some(description) => format!("{description} {sentence}"),
            None => sentence.to_owned(),
        });
    }
}
