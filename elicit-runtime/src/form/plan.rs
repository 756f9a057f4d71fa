//! Walks a shape with the answers so far, to find its value or the fields still open.

use std::borrow::Cow;
use std::collections::HashMap;

use serde_json::Value;

use super::custom::text_alternative;
use super::input::{is_blank, showable};
use super::position::{Argument, Position};
use super::subject::Validator;
use super::{Answers, Field, FormSettings, Input, PlanError, Problem, Subject};
use crate::value::convert;
use crate::value::secret::Secrets;
use crate::value::shape::{self, Kind, Rules, Shape, scalars};

/// A longer refused text is not shown again, since it would have to travel in the state.
const MAX_KEPT_BYTES: usize = 8 << 10;

/// The value at a position, or `None` while some field of it is open.
pub(super) type Planned = Result<Option<Value>, PlanError>;

/// One pass over a shape. Each method plans one position, and adds its unanswered fields to `open`.
pub(crate) struct Planner<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) settings: FormSettings<'a>,
    pub(super) answers: &'a mut Answers,
    pub(crate) open: Vec<Field>,
    /// The person's answers that were refused, by key.
    pub(crate) problems: Vec<(String, Problem)>,
    /// The keys of the answers read so far, in order.
    pub(super) used: Vec<String>,
    /// The answers refused in this pass, by key, which their fields show again.
    refused: HashMap<String, Value>,
    /// The secrets read so far, which no reason may repeat.
    secrets: Secrets,
    /// Whether every field is listed in `open` and taken to be answered by its default.
    previews: bool,
}

impl Subject<'_> {
    /// The fields of every depth that the defaults and the prefilled value lead to.
    pub(crate) fn preview(&self, settings: FormSettings<'_>) -> Result<Vec<Field>, PlanError> {
        let subject = Subject {
            argument: None,
            ..*self
        };
        let mut scratch = Answers::default();
        let mut planner = Planner::new(&subject, settings, &mut scratch);
        planner.previews = true;
        planner.root(None)?;
        Ok(planner.open)
    }
}

impl<'a> Planner<'a> {
    pub(crate) fn new(
        subject: &'a Subject<'a>,
        settings: FormSettings<'a>,
        answers: &'a mut Answers,
    ) -> Self {
        Self {
            subject,
            settings,
            answers,
            open: Vec::new(),
            problems: Vec::new(),
            used: Vec::new(),
            refused: HashMap::new(),
            secrets: Secrets::default(),
            previews: false,
        }
    }

    /// Plans the whole value. With a `refusal`, whatever it comes to is asked again for that reason.
    pub(crate) fn root(&mut self, refusal: Option<&str>) -> Planned {
        let field = self.subject.field;
        let plan = |planner: &mut Self, at| planner.field(field, at);
        let mut at = Position::root(self.subject);
        let Some(reason) = refusal else {
            return self.validated(self.subject.validator, at, &plan);
        };
        at.problem = Some(Problem::new(reason));
        self.validated(Some(&|_| Err(Problem::new(reason))), at, &plan)
    }

    pub(super) fn field(&mut self, field: &shape::Field, mut at: Position<'a>) -> Planned {
        at.bounds = at.bounds.and(&field.rules);
        at.secret |= field.secret;
        at.hint = at.hint.or(field.prompts.hint);
        at.prompt = at.prompt.or(field.prompts.in_style(self.settings.style));
        if at.default.is_none() {
            at.default = field.default.map(|default| Cow::Owned(default()));
            at.editing = false;
        }
        if field.reader.is_some() {
            return self.for_custom_reader(field, at);
        }
        if let Some(sent) = self.for_plain_reader(field, &at) {
            return Ok(Some(sent));
        }
        self.checked(&field.rules, at, &|planner, at| {
            planner.shape(field.shape(), at)
        })
    }

    pub(super) fn shape(&mut self, shape: &Shape, mut at: Position<'a>) -> Planned {
        let limit = self.settings.limits.depth;
        if at.depth > limit {
            return Err(PlanError::TooDeep(limit));
        }
        at.editing &= at.default.is_some();
        if self.is_for_person(&at) {
            at.argument = Argument::Unused;
        }
        if let Some(value) = self.read_whole(shape, &mut at) {
            return Ok(Some(value));
        }

        at.hint = at.hint.or(shape.prompts.hint);
        at.is_path = convert::is_path(shape);
        at.bounds = at.bounds.and(&shape.rules);
        at.prompt = at.prompt.or(shape.prompts.in_style(self.settings.style));
        sort_hashed(shape, &mut at);
        let plan = |planner: &mut Self, at| planner.kind(&shape.kind, at);
        if shape.deserializes.is_none() {
            return self.checked(&shape.rules, at, &plan);
        }
        // Reading the finished value runs its check too, and finds a key that serde would drop.
        let bounds = at.bounds.clone();
        let uses_argument = matches!(at.argument, Argument::Sent(_));
        let reread = |value: &Value| {
            if uses_argument {
                convert::shape(shape, bounds.clone(), value, limit)?;
            } else {
                convert::answered(shape, bounds.clone(), value, limit)?;
            }
            Ok(())
        };
        match self.validated(Some(&reread), at, &plan)? {
            // Only now can serde tell which of the model's parts a field's own reader takes.
            Some(value) if uses_argument && shape.is_plain() => {
                let read = convert::shape(shape, bounds, &value, limit).map(Cow::into_owned);
                Ok(Some(read.unwrap_or(value)))
            }
            planned => Ok(planned),
        }
    }

    /// Whether the person is asked for a position, whatever the model sent for it.
    fn is_for_person(&self, at: &Position<'_>) -> bool {
        match at.argument {
            Argument::Unused => true,
            // What the model leaves out of a value that is being edited must not be lost.
            Argument::Omitted if at.editing && at.some_default().is_some() => true,
            Argument::Omitted | Argument::Sent(_) => {
                self.answers.refused_arguments.contains(&at.id())
            }
        }
    }

    /// The model's value for a position, or else its default, if that is valid as a whole.
    ///
    /// A reading that fails tells where the faults are. The positions on the way to them are then
    /// not read again, or a deep gap would cost one reading of the tree for each level.
    fn read_whole(&self, shape: &Shape, at: &mut Position<'_>) -> Option<Value> {
        let known = match &at.argument {
            Argument::Sent(sent) => sent,
            Argument::Omitted => at.default.as_ref()?,
            Argument::Unused => return None,
        };
        if self.subject.offered.is_some() || self.answers.has_any_at(at) || at.holds_fault() {
            return None;
        }
        let read = if at.is_item {
            convert::item
        } else {
            convert::shape
        };
        match read(shape, at.bounds.clone(), known, self.depth_left(at)) {
            Ok(value) => Some(value.into_owned()),
            Err(faults) => {
                at.note_faults(&faults);
                None
            }
        }
    }

    pub(super) fn kind(&mut self, kind: &Kind, mut at: Position<'a>) -> Planned {
        if let Some(text) = text_alternative(kind) {
            return self.field(text, at);
        }
        // The person's answer stands, even if the model's value or a default has become valid since.
        let has_own_field = !matches!(
            kind,
            Kind::Newtype(_) | Kind::Struct(_) | Kind::Tuple(_) | Kind::Array { .. }
        );
        if has_own_field && self.answers.by_key.contains_key(&at.key) {
            at.argument = Argument::Unused;
        }
        if at.is_item && matches!(kind, Kind::List { .. }) {
            at.refuse_lone_item();
        }
        let has_choices =
            |item: &Shape| self.subject.offered.is_some() || item.core().unit_variants().is_some();
        match *kind {
            Kind::List { item, .. } if has_choices(item.get()) => self.leaf(kind, at),
            Kind::Enum(_) if kind.unit_variants().is_some() => self.leaf(kind, at),
            Kind::Newtype(field) => self.field(field, at),
            Kind::Option(inner) => self.option(inner.get(), at),
            Kind::Struct(fields) => self.structure(fields, at),
            Kind::Tuple(fields) => self.tuple(fields.len(), at, &|planner, index, mut at| {
                at.read_null_as(&fields[index]);
                planner.field(&fields[index], at)
            }),
            Kind::Array { item, len } => {
                let bounds = at.bounds.of_items();
                self.tuple(len, at, &|planner, _, mut at| {
                    at.bounds = bounds.clone();
                    planner.shape(item.get(), at)
                })
            }
            Kind::List { item, unique } => self.list(item.get(), unique, at),
            Kind::Map { key, value } => self.map(key.get(), value.get(), at),
            Kind::Enum(choice) => self.variant(choice, at),
            Kind::Unit => Ok(Some(Value::Null)),
            scalars!() | Kind::Duration | Kind::Any => self.leaf(kind, at),
        }
    }

    /// Plans a position under the `validate` function of these rules, if they have one.
    fn checked(
        &mut self,
        rules: &Rules,
        at: Position<'a>,
        plan: &dyn Fn(&mut Self, Position<'a>) -> Planned,
    ) -> Planned {
        let Some(check) = rules.check else {
            return self.validated(None, at, plan);
        };
        self.validated(Some(&|value| check(value).map_err(Problem::new)), at, plan)
    }

    /// Plans a position. If the validator refuses its value, drops the answers in it and asks again.
    pub(super) fn validated(
        &mut self,
        validator: Option<Validator<'_>>,
        mut at: Position<'a>,
        plan: &dyn Fn(&mut Self, Position<'a>) -> Planned,
    ) -> Planned {
        if !self.answers.drafts.is_empty()
            && let Some(draft) = self.answers.drafts.get(&at.id())
        {
            at.edit(Cow::Owned(draft.clone()));
        }
        let validator = match validator {
            Some(validator) if !self.previews => validator,
            _ => return plan(self, at),
        };

        let uses_argument = !matches!(at.argument, Argument::Unused);
        let mut again = at.for_person();
        let used_before = self.used.len();
        let Some(value) = plan(self, at)? else {
            return Ok(None);
        };
        if again.optional && value.is_null() {
            return Ok(Some(value));
        }
        let Err(mut problem) = validator(&value) else {
            return Ok(Some(value));
        };
        if self.secrets.are_in(problem.as_str()) {
            problem = Problem::withheld();
        }

        let keys = self.used.split_off(used_before);
        if !keys.is_empty() {
            self.problems.push((again.key.clone(), problem.clone()));
        }
        // Most of a refused struct or list is likely right, so it is shown again for editing.
        let is_one_answer = keys.len() == 1 && !uses_argument;
        let is_draft = (value.is_object() || value.is_array())
            && !is_one_answer
            && !self.subject.is_approval();
        if is_draft {
            self.answers.keep_draft(&again, value.clone());
            again.edit(Cow::Owned(value));
        }
        for key in keys {
            self.drop_answer(key, !is_draft);
        }
        if uses_argument {
            self.answers.refused_arguments.insert(again.id());
        }

        again.problem = Some(problem.clone());
        let key = again.key.clone();
        match plan(self, again)? {
            None => Ok(None),
            // There is nothing to ask, so the value can never differ.
            Some(_) => Err(PlanError::Wrong { key, problem }),
        }
    }

    /// Reads the answer to a field, or adds the field to the open ones and gives `None`.
    pub(super) fn ask<T>(
        &mut self,
        mut field: Field,
        read: impl FnOnce(&Value) -> Result<T, Problem>,
    ) -> Result<Option<T>, PlanError> {
        self.reserve(1)?;
        if self.previews {
            let value = read(field.default.as_ref().unwrap_or(&Value::Null));
            self.open.push(field);
            return Ok(value.ok());
        }
        if let Some(answer) = self.answers.by_key.get(&field.key) {
            if field.secret {
                self.secrets.extend(Secrets::all_of(answer));
            }
            match read(answer) {
                Ok(value) => {
                    self.used.push(field.key);
                    return Ok(Some(value));
                }
                Err(problem) => {
                    self.drop_answer(field.key.clone(), true);
                    self.problems.push((field.key.clone(), problem.clone()));
                    field.problem = Some(problem.into());
                }
            }
        }
        if let Some(refused) = self.refused.remove(&field.key)
            && !field.secret
            && let Some(shown) = showable(&field.input, &refused)
        {
            field.default = Some(shown);
            field.editing = true;
        }
        self.open.push(field);
        Ok(None)
    }

    /// Forgets a refused answer. With `show_again`, its field starts with that answer.
    fn drop_answer(&mut self, key: String, show_again: bool) {
        // Some clients cannot send an empty field, and would be stuck with a value that nobody typed.
        let was_left_alone = self.answers.skipped.remove(&key);
        let Some(answer) = self.answers.by_key.remove(&key) else {
            return;
        };
        if !show_again || was_left_alone || self.subject.is_approval() {
            return;
        }
        let is_too_long = matches!(&answer, Value::String(text) if text.len() > MAX_KEPT_BYTES);
        if !is_blank(&answer) && !is_too_long {
            self.refused.insert(key, answer);
        }
    }

    /// Stops unless `more` fields fit under the limit.
    pub(super) fn reserve(&self, more: usize) -> Result<(), PlanError> {
        let limit = self.settings.limits.fields;
        let so_far = self.settings.fields_used + self.used.len() + self.open.len();
        if so_far.saturating_add(more) > limit {
            Err(PlanError::TooManyFields(limit))
        } else {
            Ok(())
        }
    }

    /// The field that stands for a position, required and without a default.
    pub(super) fn field_at(&self, at: &Position<'_>, input: Input) -> Field {
        let mut field = Field::new(at.key.clone(), at.title.clone(), input);
        field.description = self.description_at(at).map(str::to_owned);
        field.required = true;
        field.problem = at.problem.clone().map(String::from);
        field.editing = at.editing;
        if self.subject.argument.is_some() {
            field.argument_path = Some(at.path.clone());
        }
        field
    }

    fn description_at(&self, at: &Position<'_>) -> Option<&'a str> {
        let subject = self.subject;
        let prompt = at.prompt.or(at.outer_prompt)?;
        let own_prompt = subject.field.prompts.in_style(self.settings.style);
        if prompt != subject.message && Some(prompt) != own_prompt {
            Some(prompt)
        } else if subject.shared.is_some() {
            // This is the subject's own prompt, with its placeholders filled.
            Some(subject.message)
        } else {
            // The form's message says it already.
            None
        }
    }

    pub(super) fn depth_left(&self, at: &Position<'_>) -> usize {
        self.settings.limits.depth.saturating_sub(at.depth)
    }
}

/// Gives the rows of a default that is a hash map or a hash set the same order in every round.
fn sort_hashed(shape: &Shape, at: &mut Position<'_>) {
    let is_map_or_set = matches!(
        shape.kind,
        Kind::Map { .. } | Kind::List { unique: true, .. }
    );
    if !is_map_or_set || shape.name.starts_with("BTree") {
        return;
    }
    match at.default.as_mut().map(Cow::to_mut) {
        Some(Value::Object(entries)) => entries.sort_keys(),
        Some(Value::Array(items)) => items.sort_by_cached_key(Value::to_string),
        _ => {}
    }
}
