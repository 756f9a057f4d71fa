//! Walks a shape with the answers so far, to find its value or the fields still open.

use std::fmt;

use serde_json::Value;

use super::position::{Argument, Position};
use super::{Answers, Choice, Field, Input};
use crate::limits::Limits;
use crate::value::convert;
use crate::value::shape::{self, Kind, Shape, scalars};

/// A test of a finished value. Its error is shown to the person, who is asked again.
pub(crate) type Validator<'a> = &'a dyn Fn(&Value) -> Result<(), String>;

/// What is being asked for.
pub(crate) struct Subject<'a> {
    pub(crate) form_name: &'a str,
    pub(crate) message: &'a str,
    pub(crate) field: &'a shape::Field,
    /// For `ask_missing`, the model's argument, which is `null` if it gave none.
    pub(crate) argument: Option<&'a Value>,
    /// Choices computed at run time, in place of the type's own input.
    pub(crate) choices: Option<&'a [Choice]>,
    /// Only an approval has one. A reply without any answer then counts as wrong, even where
    /// defaults could fill it.
    pub(crate) validator: Option<Validator<'a>>,
}

impl<'a> Subject<'a> {
    /// Asks the person for all of `field`, in a form of the same name.
    pub(crate) fn new(field: &'a shape::Field, message: &'a str) -> Self {
        Self {
            form_name: field.name,
            message,
            field,
            argument: None,
            choices: None,
            validator: None,
        }
    }
}

/// How to word and draw forms for this person, and how much may be asked.
#[derive(Clone, Copy)]
pub(crate) struct FormSettings<'a> {
    pub(crate) style: Option<&'a str>,
    pub(crate) multi_select: bool,
    pub(crate) limits: &'a Limits,
    /// What other questions of the same call have used of `limits.fields`.
    pub(crate) fields_used: usize,
}

/// Why asking cannot go on.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum PlanError {
    Wrong { key: String, reason: String },
    TooManyFields(usize),
    TooDeep(usize),
}

impl fmt::Display for PlanError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wrong { key, reason } => {
                write!(f, "no acceptable answer was given for `{key}`: {reason}")
            }
            Self::TooManyFields(n) => {
                write!(f, "this would ask for more than the limit of {n} fields")
            }
            Self::TooDeep(n) => write!(
                f,
                "this value is nested deeper than the limit of {n} levels"
            ),
        }
    }
}

/// The value at a position, or `None` while some field of it is open.
pub(super) type Planned = Result<Option<Value>, PlanError>;

/// What the stored answers say about one field.
pub(super) enum FieldState<T> {
    Open,
    /// Left empty, which the field allows.
    Blank,
    Answered(T),
}

/// One pass over a shape. Each method plans one position, and adds its unanswered fields to `open`.
pub(super) struct Planner<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) settings: FormSettings<'a>,
    pub(super) answers: &'a mut Answers,
    pub(super) open: Vec<Field>,
    /// The person's answers that were refused, as keys and reasons.
    pub(super) faults: Vec<(String, String)>,
    /// The keys of the answers read so far, in order.
    used: Vec<String>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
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
        }
    }

    pub(super) fn root(&mut self) -> Planned {
        let Subject {
            field, argument, ..
        } = *self.subject;
        let argument = argument.map_or(Argument::Unused, |sent| Argument::of(Some(sent)));
        let at = Position::root(field, argument);
        self.validated(self.subject.validator, at, &|planner, at| {
            planner.field(field, at)
        })
    }

    pub(super) fn field(&mut self, field: &shape::Field, mut at: Position) -> Planned {
        at.bounds = at.bounds.and(&field.rules);
        at.secret |= field.secret;
        at.prompt = at.prompt.or(field.prompts.in_style(self.settings.style));
        at.default = at
            .default
            .or_else(|| field.default.map(|default| default()));
        let validator = field
            .rules
            .check
            .as_ref()
            .map(|check| check as Validator<'_>);
        self.validated(validator, at, &|planner, at| {
            planner.shape(field.shape(), at)
        })
    }

    pub(super) fn shape(&mut self, shape: &Shape, mut at: Position) -> Planned {
        let limit = self.settings.limits.depth;
        let depth_left = limit
            .checked_sub(at.depth)
            .ok_or(PlanError::TooDeep(limit))?;
        if !matches!(at.argument, Argument::Unused)
            && self.answers.refused_arguments.contains(&at.id())
        {
            at.argument = Argument::Unused;
        }
        let known = match &at.argument {
            Argument::Sent(given) if self.subject.choices.is_none() => Some(given),
            Argument::Omitted => at.default.as_ref(),
            Argument::Sent(_) | Argument::Unused => None,
        };
        if let Some(Ok(value)) =
            known.map(|known| convert::shape(shape, at.bounds.clone(), known, depth_left))
        {
            return Ok(Some(value));
        }
        at.bounds = at.bounds.and(&shape.rules);
        at.prompt = at.prompt.or(shape.prompts.in_style(self.settings.style));
        let validator = shape
            .rules
            .check
            .as_ref()
            .map(|check| check as Validator<'_>);
        self.validated(validator, at, &|planner, at| planner.kind(&shape.kind, at))
    }

    pub(super) fn kind(&mut self, kind: &Kind, at: Position) -> Planned {
        let has_choices =
            |item: &Shape| self.subject.choices.is_some() || item.core().unit_variants().is_some();
        match *kind {
            Kind::List { item, .. } if has_choices(item.get()) => self.leaf(kind, at),
            Kind::Enum { .. } if kind.unit_variants().is_some() => self.leaf(kind, at),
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
            Kind::Enum {
                tagging,
                variants,
                exact,
            } => self.variant(tagging, variants, exact, at),
            Kind::Unit => Ok(Some(Value::Null)),
            scalars!() | Kind::Duration | Kind::Any => self.leaf(kind, at),
        }
    }

    /// Plans a position. If the validator refuses its value, drops the answers in it and asks again.
    pub(super) fn validated(
        &mut self,
        validator: Option<Validator<'_>>,
        mut at: Position,
        walk: &dyn Fn(&mut Self, Position) -> Planned,
    ) -> Planned {
        let Some(validator) = validator else {
            return walk(self, at);
        };
        if let Some(draft) = self.answers.drafts.get(&at.id()) {
            at.default = Some(draft.clone());
        }
        let start = self.used.len();
        let Some(value) = walk(self, at.clone())? else {
            return Ok(None);
        };
        let verdict = if at.optional && value.is_null() {
            Ok(())
        } else {
            validator(&value)
        };
        let Err(reason) = verdict else {
            return Ok(Some(value));
        };

        // Most of a refused struct or list is likely right, so it is shown again for editing.
        // An approval always starts blank.
        let is_compound = (value.is_object() || value.is_array())
            && (self.used.len() != start + 1 || !matches!(at.argument, Argument::Unused));
        if is_compound && self.subject.validator.is_none() {
            self.answers.drafts.insert(at.id(), value.clone());
            at.default = Some(value);
        }
        if self.used.len() > start {
            self.faults.push((at.key.clone(), reason.clone()));
        }
        for key in self.used.drain(start..) {
            self.answers.by_key.remove(&key);
        }
        if !matches!(at.argument, Argument::Unused) {
            self.answers.refused_arguments.insert(at.id());
        }
        at.argument = Argument::Unused;
        at.problem = Some(reason.clone());
        let key = at.key.clone();
        match walk(self, at)? {
            None => Ok(None),
            // There is nothing to ask, so the value can never differ.
            Some(_) => Err(PlanError::Wrong { key, reason }),
        }
    }

    /// Reads the answer to a field, or adds the field to the open ones.
    pub(super) fn ask<T>(
        &mut self,
        mut field: Field,
        read: impl FnOnce(&Value) -> Result<Option<T>, String>,
    ) -> Result<FieldState<T>, PlanError> {
        self.reserve(1)?;
        if let Some(answer) = self.answers.by_key.get(&field.key) {
            match read(answer) {
                Ok(None) if field.required => {
                    field.problem = Some(super::answers::REQUIRED.to_owned())
                }
                Ok(read) => {
                    self.used.push(field.key);
                    return Ok(read.map_or(FieldState::Blank, FieldState::Answered));
                }
                Err(reason) => field.problem = Some(reason),
            }
            self.answers.by_key.remove(&field.key);
            self.faults.extend(
                field
                    .problem
                    .clone()
                    .map(|reason| (field.key.clone(), reason)),
            );
        }
        self.open.push(field);
        Ok(FieldState::Open)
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
        let prompt = at
            .prompt
            .or(at.outer_prompt)
            .filter(|prompt| *prompt != self.subject.message);
        // The root's own prompt is the form's message, in which placeholders have been filled.
        let prompt = prompt.filter(|prompt| {
            Some(*prompt) != self.subject.field.prompts.in_style(self.settings.style)
        });
        Field {
            key: at.key.clone(),
            title: at.title.clone(),
            description: prompt.map(str::to_owned),
            input,
            required: true,
            default: None,
            problem: at.problem.clone(),
            secret: false,
        }
    }

    pub(super) fn depth_left(&self, at: &Position) -> usize {
        self.settings.limits.depth.saturating_sub(at.depth)
    }
}

/// Whether an answer says nothing.
pub(super) fn is_blank(answer: &Value) -> bool {
    answer.is_null() || answer.as_str().is_some_and(|text| text.trim().is_empty())
}

/// The reasons of some faults, as one sentence.
pub(super) fn reasons(faults: Vec<convert::Fault>) -> String {
    Vec::from_iter(faults.into_iter().map(|fault| fault.reason)).join("; ")
}
