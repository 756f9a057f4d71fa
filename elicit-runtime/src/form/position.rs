//! A position inside a value: its key and title in a form, and what the enclosing types say of it.

use serde_json::Value;

use crate::value::shape::{Bounds, Field, Kind};

/// What the model sent for a position, under `ask_missing`.
#[derive(Debug, Clone)]
pub(super) enum Argument {
    /// The model is not consulted, so the person is asked for everything.
    Unused,
    /// The model left it out, so the person is asked only for what is required.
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
#[derive(Debug, Clone)]
pub(super) struct Position {
    /// The key of the one field that stands for this position: a scalar, a count or a choice.
    pub(super) key: String,
    /// What the keys of a struct's fields start with here.
    pub(super) prefix: String,
    pub(super) title: String,
    /// What the titles of a struct's fields start with here.
    pub(super) heading: String,
    pub(super) prompt: Option<&'static str>,
    /// The prompt of the enclosing value, for a position that has none.
    pub(super) outer_prompt: Option<&'static str>,
    /// The rules of the fields and newtypes around it.
    pub(super) bounds: Bounds,
    pub(super) default: Option<Value>,
    pub(super) argument: Argument,
    /// Inside an `Option` that is asked as one field, where a blank is `None`.
    pub(super) optional: bool,
    pub(super) secret: bool,
    /// Why a value that includes this position was refused.
    pub(super) problem: Option<String>,
    pub(super) depth: usize,
}

impl Position {
    pub(super) fn root(field: &Field, argument: Argument) -> Self {
        Self {
            key: field.name.to_owned(),
            prefix: String::new(),
            title: title_of(field),
            heading: String::new(),
            prompt: None,
            outer_prompt: None,
            bounds: Bounds::NONE,
            default: None,
            argument,
            optional: false,
            secret: false,
            problem: None,
            depth: 0,
        }
    }

    fn inside(&self, key: String, title: String) -> Self {
        Self {
            prefix: format!("{key}."),
            key,
            heading: format!("{title} / "),
            title,
            prompt: None,
            outer_prompt: self.prompt.or(self.outer_prompt),
            bounds: Bounds::NONE,
            default: None,
            argument: Argument::Unused,
            optional: false,
            secret: self.secret,
            problem: self.problem.clone(),
            depth: self.depth + 1,
        }
    }

    /// The position of a struct's field.
    pub(super) fn member(&self, field: &Field) -> Self {
        let title = format!("{}{}", self.heading, title_of(field));
        let mut member = self.inside(format!("{}{}", self.prefix, field.name), title);
        if field.flatten {
            member.prefix.clone_from(&self.prefix);
            member.heading.clone_from(&self.heading);
        }
        member
    }

    /// The position of an item of a tuple or a collection. People count from one.
    pub(super) fn item(&self, index: usize) -> Self {
        self.inside(
            format!("{}.{index}", self.key),
            format!("{} #{}", self.title, index + 1),
        )
    }

    /// The position of the key or the value of a map's entry.
    pub(super) fn part(&self, name: &str) -> Self {
        self.inside(
            format!("{}.{name}", self.key),
            format!("{} / {}", self.title, readable(name)),
        )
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
}

/// The problem with a value that the model gave, for a person who has not seen it.
pub(super) fn refused_argument(reason: &str) -> String {
    format!("the model's value was refused ({reason})")
}

/// The parameter's prompt, else its type's, else one made from its name.
pub(crate) fn message_for(field: &Field, style: Option<&str>) -> String {
    let mut shape = field.shape();
    let mut prompt = field
        .prompts
        .in_style(style)
        .or(shape.prompts.in_style(style));
    while let (None, Kind::Option(inner)) = (prompt, shape.kind) {
        shape = inner.get();
        prompt = shape.prompts.in_style(style);
    }
    let name = readable(field.name).to_lowercase();
    prompt.map_or_else(|| format!("Please provide the {name}."), str::to_owned)
}

fn title_of(field: &Field) -> String {
    field
        .title
        .map_or_else(|| readable(field.name), str::to_owned)
}

/// Turns `max_retries`, `max-retries` and `maxRetries` into `Max retries`.
fn readable(name: &str) -> String {
    let mut words = String::with_capacity(name.len() + 2);
    let mut previous = ' ';
    for c in name.trim_matches(['_', '-']).chars() {
        match c {
            '_' | '-' => words.push(' '),
            _ if words.is_empty() => words.extend(c.to_uppercase()),
            _ if c.is_uppercase() && previous.is_lowercase() => {
                words.push(' ');
                words.extend(c.to_lowercase());
            }
            _ => words.push(c),
        }
        previous = c;
    }
    if words.is_empty() {
        "Value".to_owned()
    } else {
        words
    }
}
