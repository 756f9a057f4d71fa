//! A position inside a value: its key and title in a form, and what the enclosing types say of it.

use serde_json::Value;

use super::Subject;
use super::wording::{refused_argument, title_of};
use crate::value::convert;
use crate::value::shape::{Bounds, Field, Kind};
use crate::value::wording::readable;

/// What the model sent for a position, under `ask_missing`.
#[derive(Debug, Clone, Default)]
pub(super) enum Argument {
    /// The model is not consulted, so the person is asked for everything.
    #[default]
    Unused,
    /// It was left out, so the default stands, and the person is asked only where there is none.
    Omitted,
    Sent(Value),
}

impl Argument {
    pub(super) fn of(value: Option<&Value>) -> Self {
        match value {
            None | Some(Value::Null) => Self::Omitted,
            Some(value) => Self::Sent(value.clone()),
        }
    }
}

/// The planner hands one down as it descends, from the whole value to each scalar.
#[derive(Debug, Clone, Default)]
pub(super) struct Position {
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
    pub(super) default: Option<Value>,
    /// Whether the default is a value that the person edits, rather than a declared one.
    pub(super) editing: bool,
    pub(super) argument: Argument,
    /// Inside an `Option` that is asked as one field, where a blank is `None`.
    pub(super) optional: bool,
    pub(super) secret: bool,
    /// Why a value that includes this position was refused.
    pub(super) problem: Option<String>,
    pub(super) depth: usize,
}

impl Position {
    fn new(key: String, title: String) -> Self {
        Self {
            prefix: format!("{key}."),
            key,
            heading: format!("{title} / "),
            title,
            ..Self::default()
        }
    }

    pub(super) fn root(subject: &Subject<'_>) -> Self {
        let field = subject.field;
        let mut root = Self::new(field.name.to_owned(), title_of(field));
        if subject.shared.is_none() || field.flatten {
            root.prefix.clear();
            root.heading.clear();
        }
        if !field.flatten {
            root.extend_path(field.name);
        }
        root.argument =
            (subject.argument).map_or(Argument::Unused, |sent| Argument::of(Some(sent)));
        (root.default, root.editing) = (subject.prefill.cloned(), subject.prefill.is_some());
        if subject.is_null_sent && subject.argument.is_some() {
            root.take_null(field);
        }
        root
    }

    /// Takes a `null` from the model as `None`, and not as the default. A value that is being
    /// edited is never cleared unseen.
    pub(super) fn take_null(&mut self, field: &Field) {
        let is_option = field.reader.is_none() && matches!(field.shape().core(), Kind::Option(_));
        if is_option && !self.editing || field.reader_takes(&Value::Null) {
            self.argument = Argument::Sent(Value::Null);
        }
    }

    fn inside(&self, key: String, title: String) -> Self {
        Self {
            path: self.path.clone(),
            outer_prompt: self.prompt.or(self.outer_prompt),
            editing: self.editing,
            secret: self.secret,
            problem: self.problem.clone(),
            depth: self.depth + 1,
            ..Self::new(key, title)
        }
    }

    pub(super) fn extend_path(&mut self, step: &str) {
        self.path.extend((!self.path.is_empty()).then_some('.'));
        self.path.push_str(step);
    }

    /// The position of a struct's field.
    pub(super) fn member(&self, field: &Field) -> Self {
        let title = format!("{}{}", self.heading, title_of(field));
        let mut member = self.inside(format!("{}{}", self.prefix, field.name), title);
        member.outer_prompt = member.outer_prompt.filter(|_| !self.introduced);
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
        let title = format!("{} #{}", self.title, index + 1);
        self.inside(format!("{}.{index}", self.key), title)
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
        format!("{}@{}", self.key, self.depth)
    }

    /// The default, unless it is `None`.
    pub(super) fn some_default(&self) -> Option<&Value> {
        self.default.as_ref().filter(|default| !default.is_null())
    }

    /// Takes apart what the model sent. If `open` cannot, the person is told what was expected.
    pub(super) fn read_argument<T>(
        &mut self,
        expected: &str,
        open: impl FnOnce(&Value) -> Option<T>,
    ) -> Option<T> {
        let Argument::Sent(sent) = &self.argument else {
            return None;
        };
        let opened = open(&convert::unquote(sent));
        if opened.is_none() {
            self.problem = Some(refused_argument(&format!("expected {expected}")));
        }
        opened
    }
}
