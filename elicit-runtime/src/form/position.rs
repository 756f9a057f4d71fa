//! A position inside a value: its key and title in a form, and what the enclosing types say of it.

use std::borrow::Cow;
use std::mem;
use std::rc::Rc;

use serde_json::Value;

use super::parts::Part;
use super::wording::title_of;
use super::{Problem, Subject};
use crate::value::convert::{self, Fault};
use crate::value::shape::{Bounds, Field, Kind};
use crate::value::wording::readable;

/// What the model sent for a position, under `ask_missing`.
#[derive(Debug, Clone, Default)]
pub(super) enum Argument<'a> {
    /// The model is not consulted, so the person is asked for everything.
    #[default]
    Unused,
    /// It was left out, so the default stands, and the person is asked only where there is none.
    Omitted,
    Sent(Part<'a>),
}

impl<'a> Argument<'a> {
    /// A `null` counts as left out.
    pub(super) fn of(value: Option<Part<'a>>) -> Self {
        match value {
            Some(value) if !value.is_null() => Self::Sent(value),
            _ => Self::Omitted,
        }
    }
}

/// The planner hands one down as it descends, from the whole value to each scalar.
#[derive(Debug, Clone, Default)]
pub(super) struct Position<'a> {
    /// The key of the one field that stands for this position: a scalar, a count or a choice.
    pub(super) key: String,
    /// What the keys of a struct's fields start with here.
    pub(super) prefix: String,
    /// Where the position is in the JSON of a call's arguments.
    pub(super) path: String,
    pub(super) title: String,
    /// What the titles of a struct's fields start with here.
    heading: String,
    pub(super) prompt: Option<&'static str>,
    /// The prompt of the enclosing value, for a position that has none.
    pub(super) outer_prompt: Option<&'static str>,
    /// Whether a count or a yes-or-no has led here. Its prompt is no help with a struct's fields.
    pub(super) introduced: bool,
    pub(super) hint: Option<&'static str>,
    /// The rules of the fields and newtypes around it.
    pub(super) bounds: Bounds,
    pub(super) default: Option<Part<'a>>,
    /// Whether the default is a value that the person edits, rather than a declared one.
    pub(super) editing: bool,
    pub(super) argument: Argument<'a>,
    /// The paths of the faults that the reading of an enclosing value has found.
    fault_paths: Rc<[String]>,
    /// Inside an `Option` that is asked as one field, where a blank is `None`.
    pub(super) optional: bool,
    pub(super) secret: bool,
    pub(super) is_path: bool,
    /// Whether it is an item of a list or a tuple, where one value does not stand for a list.
    pub(super) is_item: bool,
    /// Why a value that includes this position was refused.
    pub(super) problem: Option<Problem>,
    pub(super) depth: usize,
}

// A large value has thousands of positions, and `concat` makes their texts far faster than `format!`.
impl<'a> Position<'a> {
    fn new(key: String, title: String) -> Self {
        Self {
            prefix: [&key, "."].concat(),
            key,
            heading: [&title, " / "].concat(),
            title,
            ..Self::default()
        }
    }

    pub(super) fn root(subject: &Subject<'a>) -> Self {
        let field = subject.field;
        let mut root = Self::new(field.name.to_owned(), title_of(field));
        if subject.shared.is_none() || field.flatten {
            root.prefix.clear();
            root.heading.clear();
        }
        if !field.flatten {
            root.extend_path(field.name);
        }
        if let Some(prefill) = subject.prefill {
            root.edit(Cow::Borrowed(prefill));
        }
        if let Some(sent) = subject.argument {
            root.argument = Argument::of(Some(Cow::Borrowed(sent)));
            root.note_faults(subject.argument_faults);
            if subject.is_null_sent {
                root.take_null(field);
            }
        }
        root
    }

    /// Has the position start from a value that the person edits.
    pub(super) fn edit(&mut self, value: Part<'a>) {
        self.default = Some(value);
        self.editing = true;
    }

    /// Takes a `null` from the model as `None` or as a JSON value, where the field has such a value.
    /// One that is being edited is never cleared unseen.
    pub(super) fn take_null(&mut self, field: &Field) {
        let is_value = match field.shape().core() {
            _ if field.reader.is_some() => false,
            Kind::Option(_) => true,
            Kind::Any => field.default.is_none(),
            _ => false,
        };
        if (is_value && !self.editing) || field.reader_takes(&Value::Null) {
            self.argument = Argument::Sent(Cow::Owned(Value::Null));
        }
    }

    /// Gives an item or an entry its part of what the model sent. These cannot be left out, so a
    /// `null` is a value like any other, unless it would clear one that is being edited.
    pub(super) fn receive_item(&mut self, sent: Part<'a>) {
        self.argument = if self.editing && self.default.is_some() {
            Argument::of(Some(sent))
        } else {
            Argument::Sent(sent)
        };
    }

    /// A tuple's item is a field, where a `null` may stand for the default.
    pub(super) fn read_null_as(&mut self, field: &Field) {
        if matches!(&self.argument, Argument::Sent(sent) if sent.is_null()) {
            self.argument = Argument::Omitted;
            self.take_null(field);
        }
    }

    /// Drops what the model sent for a list, unless that is one.
    pub(super) fn refuse_lone_item(&mut self) {
        if matches!(&self.argument, Argument::Sent(sent) if !convert::unquote(sent).is_array()) {
            self.open_argument::<()>("a list", |_| None);
        }
    }

    /// A copy in which the person is asked for everything.
    pub(super) fn for_person(&mut self) -> Self {
        // The argument is set aside, so that it is not copied too.
        let argument = mem::take(&mut self.argument);
        let copy = self.clone();
        self.argument = argument;
        copy
    }

    fn inside(&self, key: String, title: String) -> Self {
        Self {
            path: self.path.clone(),
            outer_prompt: self.prompt.or(self.outer_prompt),
            editing: self.editing,
            fault_paths: Rc::clone(&self.fault_paths),
            secret: self.secret,
            problem: self.problem.clone(),
            depth: self.depth + 1,
            ..Self::new(key, title)
        }
    }

    pub(super) fn extend_path(&mut self, step: &str) {
        self.path = joined(&self.path, step);
    }

    /// The position of a struct's field.
    pub(super) fn member(&self, field: &Field) -> Self {
        let key = [&self.prefix, field.name].concat();
        let title = [self.heading.as_str(), &title_of(field)].concat();
        let mut member = self.inside(key, title);
        if self.introduced {
            member.outer_prompt = None;
        }
        if field.flatten {
            member.prefix.clone_from(&self.prefix);
            member.heading.clone_from(&self.heading);
            member.introduced = self.introduced;
        } else {
            member.extend_path(field.name);
        }
        member
    }

    /// The position of an item of a tuple. People count from one.
    pub(super) fn item(&self, index: usize) -> Self {
        let mut digits = itoa::Buffer::new();
        let title = [&self.title, " #", digits.format(index + 1)].concat();
        let key = [&self.key, ".", digits.format(index)].concat();
        Self {
            is_item: true,
            ..self.inside(key, title)
        }
    }

    /// The position of an item of a list, or of an entry of a map.
    pub(super) fn row(&self, index: usize) -> Self {
        Self {
            outer_prompt: None,
            introduced: true,
            ..self.item(index)
        }
    }

    /// The position of the key or the value of a map's entry.
    pub(super) fn part(&self, name: &str) -> Self {
        let title = format!("{} / {}", self.title, readable(name));
        Self {
            introduced: true,
            ..self.inside(format!("{}.{name}", self.key), title)
        }
    }

    /// The position of what an `Option` or a variant holds. A struct's fields go right under this key.
    pub(super) fn content(&self, suffix: Option<&str>) -> Self {
        let mut content = self.inside(self.key.clone(), self.title.clone());
        if let Some(suffix) = suffix {
            content.key = format!("{}.{suffix}", self.key);
        }
        content
    }

    /// Names the position in stored answers. The key alone will not do, as an `Option` and its
    /// content may share one.
    pub(super) fn id(&self) -> String {
        [&self.key, "@", itoa::Buffer::new().format(self.depth)].concat()
    }

    /// The default, unless it is `None`.
    pub(super) fn some_default(&self) -> Option<&Value> {
        self.default.as_deref().filter(|default| !default.is_null())
    }

    /// Takes out what the model sent, and has `open` take it apart. If `open` cannot, the person is
    /// told what was expected.
    pub(super) fn open_argument<T>(
        &mut self,
        expected: &str,
        open: impl FnOnce(Part<'a>) -> Option<T>,
    ) -> Option<T> {
        let Argument::Sent(sent) = &mut self.argument else {
            return None;
        };
        let opened = open(convert::unquoted(mem::take(sent)));
        self.argument = Argument::Unused;
        if opened.is_none() {
            self.problem = Some(Problem::new(format_args!("expected {expected}")).in_argument());
        }
        opened
    }

    /// Tells the positions inside this one where the reading of its value has failed.
    pub(super) fn note_faults(&mut self, faults: &[Fault]) {
        let paths = faults.iter().map(|fault| joined(&self.path, &fault.path));
        self.fault_paths = paths.collect();
    }

    /// Whether the reading of an enclosing value has refused this very position.
    pub(super) fn is_fault(&self) -> bool {
        self.fault_paths.contains(&self.path)
    }

    /// Whether a fault is known to lie inside this position, so that reading it whole would fail.
    pub(super) fn holds_fault(&self) -> bool {
        self.faults_inside().next().is_some()
    }

    /// A flattened field has the path of its struct, so only its keys tell which faults are its own.
    pub(super) fn forget_faults_of_siblings(&mut self) {
        let is_own = |fault: &str| match &self.argument {
            Argument::Sent(sent) => {
                let key = fault.split('.').next().unwrap_or(fault);
                sent.get(key).is_some()
            }
            Argument::Unused | Argument::Omitted => false,
        };
        if !self.faults_inside().any(is_own) {
            self.fault_paths = Rc::default();
        }
    }

    /// The paths of the known faults inside this position, from here on.
    fn faults_inside(&self) -> impl Iterator<Item = &str> {
        let start = joined(&self.path, "");
        self.fault_paths
            .iter()
            .filter_map(move |path| path.strip_prefix(&start))
            .filter(|rest| !rest.is_empty())
    }
}

fn joined(path: &str, step: &str) -> String {
    if path.is_empty() {
        step.to_owned()
    } else {
        [path, ".", step].concat()
    }
}
