//! Walks a shape with the answers so far, to find its value or the fields still open.

use std::collections::HashMap;

use serde_json::Value;

use super::custom::text_alternative;
use super::input::{is_blank, showable};
use super::position::{Argument, Position};
use super::subject::Validator;
use super::wording::reasons;
use super::{Answers, Field, FormSettings, Input, PlanError, Subject};
use crate::value::convert;
use crate::value::digest::Digest;
use crate::value::shape::{self, Kind, Shape, scalars};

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
    /// The person's answers that were refused, as keys and reasons.
    pub(crate) faults: Vec<(String, String)>,
    /// The keys of the answers read so far, in order.
    used: Vec<String>,
    /// The answers refused in this pass, by key, which their fields show again.
    refused: HashMap<String, Value>,
    /// The secrets read so far, which no reason may repeat.
    secrets: Vec<String>,
    /// Whether every field is listed in `open` and taken to be answered by its default.
    pub(crate) previews: bool,
}

impl Subject<'_> {
    /// A digest of all that the forms would show of the prefilled value, in every round.
    ///
    /// The value's own JSON will not do, since a `HashSet` is written in a new order each time.
    pub(crate) fn prefill_digest(
        &self,
        settings: FormSettings<'_>,
    ) -> Result<Option<String>, PlanError> {
        if self.prefill.is_none() {
            return Ok(None);
        }
        let subject = Subject {
            argument: None,
            choices: None,
            ..*self
        };
        let mut scratch = Answers::default();
        let mut planner = Planner::new(&subject, settings, &mut scratch);
        planner.previews = true;
        planner.root(None)?;
        let mut digest = Digest::default();
        for field in planner.open {
            digest = digest.text(&field.key).value(&field.default.into());
        }
        Ok(Some(digest.finish()))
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
            faults: Vec::new(),
            used: Vec::new(),
            refused: HashMap::new(),
            secrets: Vec::new(),
            previews: false,
        }
    }

    /// Plans the whole value. With a `refusal`, whatever it comes to is asked again for that reason.
    pub(crate) fn root(&mut self, refusal: Option<&str>) -> Planned {
        let (field, mut at) = (self.subject.field, Position::root(self.subject));
        at.problem = refusal.map(str::to_owned);
        let refuse = |_: &Value| refusal.map_or(Ok(()), |reason| Err(reason.to_owned()));
        let validator = refusal.map_or(self.subject.validator, |_| Some(&refuse));
        self.validated(validator, at, &|planner, at| planner.field(field, at))
    }

    pub(super) fn field(&mut self, field: &shape::Field, mut at: Position) -> Planned {
        at.bounds = at.bounds.and(&field.rules);
        at.secret |= field.secret;
        at.hint = at.hint.or(field.prompts.hint);
        at.prompt = at.prompt.or(field.prompts.in_style(self.settings.style));
        if at.default.is_none() {
            (at.default, at.editing) = (field.default.map(|default| default()), false);
        }
        if field.reader.is_some() {
            return self.for_custom_reader(field, at);
        }
        let validator = field.rules.check.as_ref().map(|check| check as _);
        self.validated(validator, at, &|planner, at| {
            planner.shape(field.shape(), at)
        })
    }

    pub(super) fn shape(&mut self, shape: &Shape, mut at: Position) -> Planned {
        let limit = self.settings.limits.depth;
        let depth_left = (limit.checked_sub(at.depth)).ok_or(PlanError::TooDeep(limit))?;
        at.editing &= at.default.is_some();
        let is_for_person = match at.argument {
            Argument::Unused => true,
            // What the model leaves out of a value that is being edited must not be lost.
            Argument::Omitted if at.editing && at.some_default().is_some() => true,
            Argument::Omitted | Argument::Sent(_) => {
                self.answers.refused_arguments.contains(&at.id())
            }
        };
        if is_for_person {
            at.argument = Argument::Unused;
        }
        let known = match &at.argument {
            _ if self.subject.choices.is_some() => None,
            Argument::Sent(sent) => Some(sent),
            Argument::Omitted => at.default.as_ref(),
            Argument::Unused => None,
        };
        if let Some(known) = known.filter(|_| !self.answers.has_any_at(&at))
            && let Ok(value) = convert::shape(shape, at.bounds.clone(), known, depth_left)
        {
            return Ok(Some(value));
        }
        at.hint = at.hint.or(shape.prompts.hint);
        sort_hashed(shape, &mut at.default);
        at.bounds = at.bounds.and(&shape.rules);
        at.prompt = at.prompt.or(shape.prompts.in_style(self.settings.style));
        // Reading the whole value runs its check too, and finds a key that serde would drop.
        let bounds = at.bounds.clone();
        let reread = |value: &Value| {
            let read = convert::shape(shape, bounds.clone(), value, limit);
            read.map(drop).map_err(reasons)
        };
        let validator = match shape.deserializes {
            Some(_) => Some(&reread as Validator<'_>),
            None => shape.rules.check.as_ref().map(|check| check as _),
        };
        self.validated(validator, at, &|planner, at| planner.kind(&shape.kind, at))
    }

    pub(super) fn kind(&mut self, kind: &Kind, mut at: Position) -> Planned {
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
        let has_choices =
            |item: &Shape| self.subject.choices.is_some() || item.core().unit_variants().is_some();
        match *kind {
            Kind::List { item, .. } if has_choices(item.get()) => self.leaf(kind, at),
            Kind::Enum(_) if kind.unit_variants().is_some() => self.leaf(kind, at),
            Kind::Newtype(field) => self.field(field, at),
            Kind::Option(inner) => self.option(inner.get(), at),
            Kind::Struct(fields) => self.structure(fields, at),
            Kind::Tuple(fields) => self.tuple(fields.len(), at, &|planner, index, at| {
                planner.field(&fields[index], at)
            }),
            Kind::Array { item, len } => {
                self.tuple(len, at, &|planner, _, at| planner.shape(item.get(), at))
            }
            Kind::List { item, unique } => self.list(item.get(), unique, at),
            Kind::Map { key, value } => self.map(key.get(), value.get(), at),
            Kind::Enum(choice) => self.variant(choice, at),
            Kind::Unit => Ok(Some(Value::Null)),
            scalars!() | Kind::Duration | Kind::Any => self.leaf(kind, at),
        }
    }

    /// Plans a position. If the validator refuses its value, drops the answers in it and asks again.
    pub(super) fn validated(
        &mut self,
        validator: Option<Validator<'_>>,
        mut at: Position,
        plan: &dyn Fn(&mut Self, Position) -> Planned,
    ) -> Planned {
        if !self.answers.drafts.is_empty()
            && let Some(draft) = self.answers.drafts.get(&at.id())
        {
            (at.default, at.editing) = (Some(draft.clone()), true);
        }
        let Some(validator) = validator.filter(|_| !self.previews) else {
            return plan(self, at);
        };
        let start = self.used.len();
        let value = match plan(self, at.clone())? {
            Some(value) if !(at.optional && value.is_null()) => value,
            open_or_none => return Ok(open_or_none),
        };
        let reason = match validator(&value) {
            Ok(()) => return Ok(Some(value)),
            Err(reason) if self.secrets.iter().any(|secret| reason.contains(secret)) => {
                "this value is not accepted".to_owned()
            }
            Err(reason) => reason,
        };

        // Most of a refused struct or list is likely right, so it is shown again for editing.
        let is_draft = (value.is_object() || value.is_array())
            && (self.used.len() != start + 1 || !matches!(at.argument, Argument::Unused))
            && !self.subject.is_approval();
        if is_draft {
            let drafts = &mut self.answers.drafts;
            drafts.retain(|id, _| !id.starts_with(&at.prefix));
            drafts.insert(at.id(), value.clone());
            (at.default, at.editing) = (Some(value), true);
        }
        if self.used.len() > start {
            self.faults.push((at.key.clone(), reason.clone()));
        }
        for key in self.used.split_off(start) {
            self.drop_answer(key, !is_draft);
        }
        if !matches!(at.argument, Argument::Unused) {
            self.answers.refused_arguments.insert(at.id());
        }
        at.argument = Argument::Unused;
        at.problem = Some(reason.clone());
        let key = at.key.clone();
        match plan(self, at)? {
            None => Ok(None),
            // There is nothing to ask, so the value can never differ.
            Some(_) => Err(PlanError::Wrong { key, reason }),
        }
    }

    /// Reads the answer to a field, or adds the field to the open ones and gives `None`.
    pub(super) fn ask<T>(
        &mut self,
        mut field: Field,
        read: impl FnOnce(&Value) -> Result<T, String>,
    ) -> Result<Option<T>, PlanError> {
        self.reserve(1)?;
        if self.previews {
            let value = read(field.default.as_ref().unwrap_or(&Value::Null));
            self.open.push(field);
            return Ok(value.ok());
        }
        if let Some(answer) = self.answers.by_key.get(&field.key) {
            let secret = answer
                .as_str()
                .filter(|text| field.secret && !text.is_empty());
            self.secrets.extend(secret.map(str::to_owned));
            match read(answer) {
                Ok(value) => {
                    self.used.push(field.key);
                    return Ok(Some(value));
                }
                Err(reason) => {
                    self.drop_answer(field.key.clone(), true);
                    self.faults.push((field.key.clone(), reason.clone()));
                    field.problem = Some(reason);
                }
            }
        }
        let refused = self.refused.remove(&field.key).filter(|_| !field.secret);
        if let Some(kept) = refused.and_then(|answer| showable(&field.input, &answer)) {
            (field.default, field.editing) = (Some(kept), true);
        }
        self.open.push(field);
        Ok(None)
    }

    /// Forgets a refused answer. With `keep`, its field shows it again, unless the person had left
    /// it as it was shown: some clients cannot send an empty field, and would be stuck with it.
    fn drop_answer(&mut self, key: String, keep: bool) {
        let keep = !self.answers.skipped.remove(&key) && keep && !self.subject.is_approval();
        let is_short = |answer: &Value| answer.as_str().map_or(0, str::len) <= MAX_KEPT_BYTES;
        let answer = self.answers.by_key.remove(&key);
        let kept = answer.filter(|answer| keep && !is_blank(answer) && is_short(answer));
        self.refused.extend(kept.map(|answer| (key, answer)));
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
    pub(super) fn field_at(&self, at: &Position, input: Input) -> Field {
        let subject = self.subject;
        let own = subject.field.prompts.in_style(self.settings.style);
        let prompt = match at.prompt.or(at.outer_prompt) {
            // The subject's own prompt, with its placeholders filled, is the message of its form.
            Some(prompt) if prompt == subject.message || Some(prompt) == own => {
                subject.shared.map(|_| subject.message)
            }
            prompt => prompt,
        };
        Field {
            description: prompt.map(str::to_owned),
            required: true,
            problem: at.problem.clone(),
            editing: at.editing,
            argument_path: subject.argument.map(|_| at.path.clone()),
            ..Field::new(at.key.clone(), at.title.clone(), input)
        }
    }

    pub(super) fn depth_left(&self, at: &Position) -> usize {
        self.settings.limits.depth.saturating_sub(at.depth)
    }
}

/// Gives the rows of a hash map or set the same order in every round.
fn sort_hashed(shape: &Shape, default: &mut Option<Value>) {
    if shape.name.starts_with("BTree") {
        return;
    }
    match (shape.kind, default) {
        (Kind::Map { .. }, Some(Value::Object(entries))) => entries.sort_keys(),
        (Kind::List { unique: true, .. }, Some(Value::Array(items))) => {
            items.sort_by_cached_key(Value::to_string)
        }
        _ => {}
    }
}
