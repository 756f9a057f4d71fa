//! Walks a shape with the answers so far, to find its value or the fields still open.

use std::fmt;

use serde_json::Value;

use super::spot::{Given, Spot};
use super::{Choice, Field, Input, Sheet};
use crate::limits::Limits;
use crate::value::convert;
use crate::value::shape::{self, Kind, Shape};

/// A test of a finished value. Its error is shown to the person, who is asked again.
pub(crate) type Judge<'a> = &'a dyn Fn(&Value) -> Result<(), String>;

/// What is being asked for.
pub(crate) struct Subject<'a> {
    pub(crate) form_name: &'a str,
    pub(crate) message: &'a str,
    pub(crate) field: &'a shape::Field,
    /// For `ask_missing`, the model's argument, which is `null` if it gave none.
    pub(crate) given: Option<&'a Value>,
    /// Choices computed at run time, in place of the type's own input.
    pub(crate) choices: Option<&'a [Choice]>,
    /// Only an approval has one. A reply without any answer then counts as wrong, even where
    /// defaults could fill it.
    pub(crate) judge: Option<Judge<'a>>,
}

/// Who is being asked, and how much may be asked of them.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub(crate) style: Option<&'a str>,
    pub(crate) multi_select: bool,
    pub(crate) limits: &'a Limits,
    /// What other questions of the same call have used of `limits.fields`.
    pub(crate) fields_used: usize,
}

/// Why asking cannot go on.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Stop {
    Wrong { key: String, reason: String },
    TooManyFields(usize),
    TooDeep(usize),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wrong { key, reason } => {
                write!(f, "no acceptable answer was given for `{key}`: {reason}")
            }
            Self::TooManyFields(limit) => write!(
                f,
                "this would ask for more than the limit of {limit} fields"
            ),
            Self::TooDeep(limit) => write!(
                f,
                "this value is nested deeper than the limit of {limit} levels"
            ),
        }
    }
}

/// The value at a place, or `None` while some field of it is open.
pub(super) type Walk = Result<Option<Value>, Stop>;

/// The state of one field.
pub(super) enum Answer<T> {
    Open,
    /// Left empty, which the field allows.
    Blank,
    Read(T),
}

pub(super) struct Planner<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub(super) conditions: Conditions<'a>,
    pub(super) sheet: &'a mut Sheet,
    pub(super) open: Vec<Field>,
    /// The person's answers that were refused, as keys and reasons.
    pub(super) faults: Vec<(String, String)>,
    /// The keys of the answers read so far, in order.
    used: Vec<String>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(
        subject: &'a Subject<'a>,
        conditions: Conditions<'a>,
        sheet: &'a mut Sheet,
    ) -> Self {
        Self {
            subject,
            conditions,
            sheet,
            open: Vec::new(),
            faults: Vec::new(),
            used: Vec::new(),
        }
    }

    pub(super) fn root(&mut self) -> Walk {
        let Subject {
            field,
            given,
            judge,
            ..
        } = *self.subject;
        let spot = Spot::root(
            field,
            given.map_or(Given::NoSay, |given| Given::of(Some(given))),
        );
        self.judged(judge, spot, &|planner, spot| planner.field(field, spot))
    }

    pub(super) fn field(&mut self, field: &shape::Field, mut spot: Spot) -> Walk {
        spot.bounds = spot.bounds.and(&field.rules);
        spot.secret |= field.secret;
        spot.prompt = spot
            .prompt
            .or(field.prompts.in_style(self.conditions.style));
        spot.default = spot
            .default
            .or_else(|| field.default.map(|default| default()));
        let judge = field.rules.check.as_ref().map(|check| check as Judge<'_>);
        self.judged(judge, spot, &|planner, spot| {
            planner.shape(field.shape(), spot)
        })
    }

    pub(super) fn shape(&mut self, shape: &Shape, mut spot: Spot) -> Walk {
        let limit = self.conditions.limits.depth;
        let depth_left = limit.checked_sub(spot.depth).ok_or(Stop::TooDeep(limit))?;
        if !matches!(spot.given, Given::NoSay) && self.sheet.overruled.contains(&spot.id()) {
            spot.given = Given::NoSay;
        }
        let known = match &spot.given {
            Given::Value(given) if self.subject.choices.is_none() => Some(given),
            Given::Absent => spot.default.as_ref(),
            _ => None,
        };
        if let Some(Ok(value)) =
            known.map(|known| convert::shape(shape, spot.bounds.clone(), known, depth_left))
        {
            return Ok(Some(value));
        }
        spot.bounds = spot.bounds.and(&shape.rules);
        spot.prompt = spot
            .prompt
            .or(shape.prompts.in_style(self.conditions.style));
        let judge = shape.rules.check.as_ref().map(|check| check as Judge<'_>);
        self.judged(judge, spot, &|planner, spot| {
            planner.kind(&shape.kind, spot)
        })
    }

    pub(super) fn kind(&mut self, kind: &Kind, spot: Spot) -> Walk {
        if let Some(input) = self.input_for(kind, &spot.bounds) {
            return self.leaf(kind, input, spot);
        }
        match *kind {
            Kind::Newtype(field) => self.field(field, spot),
            Kind::Option(inner) => self.option(inner.get(), spot),
            Kind::Struct(fields) => self.structure(fields, spot),
            Kind::Tuple(fields) => self.tuple(fields.len(), spot, &|planner, index, spot| {
                planner.field(&fields[index], spot)
            }),
            Kind::Array { item, len } => self.tuple(len, spot, &|planner, _, spot| {
                planner.shape(item.get(), spot)
            }),
            Kind::List { item, unique } => self.list(item.get(), unique, spot),
            Kind::Map { key, value } => self.map(key.get(), value.get(), spot),
            Kind::Enum {
                tagging,
                variants,
                exact,
            } => self.variant(tagging, variants, exact, spot),
            _ => Ok(Some(Value::Null)),
        }
    }

    /// Walks a place, and if the judge refuses its value, forgets what led to it and asks again.
    pub(super) fn judged(
        &mut self,
        judge: Option<Judge<'_>>,
        mut spot: Spot,
        walk: &dyn Fn(&mut Self, Spot) -> Walk,
    ) -> Walk {
        let Some(judge) = judge else {
            return walk(self, spot);
        };
        if let Some(draft) = self.sheet.drafts.get(&spot.id()) {
            spot.default = Some(draft.clone());
        }
        let start = self.used.len();
        let Some(value) = walk(self, spot.clone())? else {
            return Ok(None);
        };
        let verdict = if spot.optional && value.is_null() {
            Ok(())
        } else {
            judge(&value)
        };
        let Err(reason) = verdict else {
            return Ok(Some(value));
        };

        // Most of such a value is likely right, and need not be typed again. An approval starts blank.
        let is_compound = (value.is_object() || value.is_array())
            && (self.used.len() != start + 1 || !matches!(spot.given, Given::NoSay));
        if is_compound && self.subject.judge.is_none() {
            self.sheet.drafts.insert(spot.id(), value.clone());
            spot.default = Some(value);
        }
        if self.used.len() > start {
            self.faults.push((spot.key.clone(), reason.clone()));
        }
        for key in self.used.drain(start..) {
            self.sheet.answers.remove(&key);
        }
        if !matches!(spot.given, Given::NoSay) {
            self.sheet.overruled.insert(spot.id());
        }
        spot.given = Given::NoSay;
        spot.problem = Some(reason.clone());
        let key = spot.key.clone();
        match walk(self, spot)? {
            None => Ok(None),
            // There is nothing to ask, so the value can never differ.
            Some(_) => Err(Stop::Wrong { key, reason }),
        }
    }

    /// Reads the answer to a field, or adds the field to the open ones.
    pub(super) fn ask<T>(
        &mut self,
        mut field: Field,
        read: impl FnOnce(&Value) -> Result<Option<T>, String>,
    ) -> Result<Answer<T>, Stop> {
        self.reserve(1)?;
        if let Some(answer) = self.sheet.answers.get(&field.key) {
            match read(answer) {
                Ok(None) if field.required => {
                    field.problem = Some(super::sheet::REQUIRED.to_owned())
                }
                Ok(read) => {
                    self.used.push(field.key);
                    return Ok(read.map_or(Answer::Blank, Answer::Read));
                }
                Err(reason) => field.problem = Some(reason),
            }
            self.sheet.answers.remove(&field.key);
            self.faults.extend(
                field
                    .problem
                    .clone()
                    .map(|reason| (field.key.clone(), reason)),
            );
        }
        self.open.push(field);
        Ok(Answer::Open)
    }

    /// Stops unless `more` fields fit under the limit.
    pub(super) fn reserve(&self, more: usize) -> Result<(), Stop> {
        let limit = self.conditions.limits.fields;
        let so_far = self.conditions.fields_used + self.used.len() + self.open.len();
        if so_far.saturating_add(more) > limit {
            Err(Stop::TooManyFields(limit))
        } else {
            Ok(())
        }
    }

    /// The field that stands for a place, required and without a default.
    pub(super) fn field_at(&self, spot: &Spot, input: Input) -> Field {
        let prompt = spot
            .prompt
            .or(spot.outer_prompt)
            .filter(|prompt| *prompt != self.subject.message);
        // The root's own prompt is the form's message, in which placeholders have been filled.
        let prompt = prompt.filter(|prompt| {
            Some(*prompt) != self.subject.field.prompts.in_style(self.conditions.style)
        });
        Field {
            key: spot.key.clone(),
            title: spot.title.clone(),
            description: prompt.map(str::to_owned),
            input,
            required: true,
            default: None,
            problem: spot.problem.clone(),
            secret: false,
        }
    }

    pub(super) fn depth_left(&self, spot: &Spot) -> usize {
        self.conditions.limits.depth.saturating_sub(spot.depth)
    }
}

/// Whether an answer says nothing.
pub(super) fn is_blank(answer: &Value) -> bool {
    answer.is_null() || answer.as_str().is_some_and(|text| text.trim().is_empty())
}

/// The reasons of some faults, as one sentence.
pub(super) fn reasons(faults: Vec<convert::Fault>) -> String {
    faults
        .into_iter()
        .map(|fault| fault.reason)
        .collect::<Vec<_>>()
        .join("; ")
}
