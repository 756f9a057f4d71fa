//! Draws forms in the terminal.

use std::io::Write;

use inquire::validator::{StringValidator, Validation};
use inquire::{Confirm, InquireError, MultiSelect, Password, PasswordDisplayMode, Select, Text};
use serde_json::{Map, Value};

use crate::form::communicator::{Communicator, ElicitError};
use crate::form::input::ticked_in;
use crate::form::wording::SPACE_CLEARS;
use crate::form::{Choice, Field, Form, Input, NO_CHOICE, Reply};
use crate::value::escape::escaped;
use crate::value::shape::Range;

/// Asks the person at this process's terminal. Esc declines a form, and Ctrl-C cancels it.
///
/// ```no_run
/// use elicit_runtime::{Elicitation, Terminal};
///
/// # async fn ask() -> Result<(), elicit_runtime::ElicitError> {
/// let port = u16::elicit_with(&Terminal::new(), "Which port?").await?;
/// # Ok(())
/// # }
/// ```
#[derive(Debug, Clone, Default)]
pub struct Terminal {
    style: Option<String>,
}

impl Terminal {
    /// A terminal that shows the plain prompts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Prefers the prompts of this style, as in `prompt(terse = "…")`.
    #[must_use]
    pub fn in_style(self, style: impl Into<String>) -> Self {
        Self {
            style: Some(style.into()),
        }
    }
}

impl Communicator for Terminal {
    async fn ask(&self, form: &Form) -> Result<Reply, ElicitError> {
        let Ok(runtime) = tokio::runtime::Handle::try_current() else {
            return draw(form);
        };
        let form = form.clone();
        runtime
            .spawn_blocking(move || draw(&form))
            .await
            .map_err(|error| ElicitError::Failed(error.to_string()))?
    }

    fn style(&self) -> Option<&str> {
        self.style.as_deref()
    }

    fn keeps_secrets(&self) -> bool {
        true
    }
}

fn draw(form: &Form) -> Result<Reply, ElicitError> {
    match fill(form) {
        Ok(answers) => Ok(Reply::Accept(answers)),
        Err(InquireError::OperationCanceled) => Ok(Reply::Decline),
        Err(InquireError::OperationInterrupted) => Ok(Reply::Cancel),
        Err(error) => Err(ElicitError::Failed(format!(
            "the terminal cannot ask: {error}"
        ))),
    }
}

/// A form may come from a remote server, so no control character in it reaches the terminal.
fn fill(form: &Form) -> Result<Map<String, Value>, InquireError> {
    let mut screen = std::io::stderr();
    writeln!(screen)?;
    for line in form.message.lines() {
        writeln!(screen, "{}", escaped(line))?;
    }
    if form.fields.is_empty() && !Confirm::new("Continue?").prompt()? {
        return Err(InquireError::OperationCanceled);
    }
    let mut answers = Map::new();
    for field in &form.fields {
        if let Some(problem) = &field.problem {
            writeln!(screen, "! {}", escaped(problem))?;
        }
        let answer = answer(field)?;
        let is_blank = answer.is_null() || answer == "";
        if can_be_cleared(field) && answer == " " {
            answers.insert(field.key.clone(), "".into());
        } else if field.required || !is_blank {
            answers.insert(field.key.clone(), answer);
        }
    }
    Ok(answers)
}

/// Enter alone keeps the text that a field starts with, so a space stands for an empty answer.
fn can_be_cleared(field: &Field) -> bool {
    let is_typed = matches!(
        field.input,
        Input::Text { .. } | Input::Integer { .. } | Input::Number { .. }
    );
    is_typed && field.editing && field.default.is_some() && !field.required
}

fn answer(field: &Field) -> Result<Value, InquireError> {
    let mut title = escaped(&field.title);
    if !title.ends_with(['?', ':']) {
        title.push(':');
    }
    let mut help = help(field);
    let is_said = help
        .as_ref()
        .is_some_and(|help| help.contains(SPACE_CLEARS));
    if can_be_cleared(field) && !is_said {
        help = match help {
            Some(help) => Some(format!("{help} {SPACE_CLEARS}")),
            None => Some(SPACE_CLEARS.to_owned()),
        };
    }
    let prompt = Prompt {
        field,
        title: &title,
        help: help.as_deref(),
    };
    match &field.input {
        _ if field.secret => prompt.secret(),
        Input::Boolean => prompt.boolean(),
        Input::Choice(choices) => Ok(prompt.pick(choices)?.map(|choice| &*choice.value).into()),
        Input::MultiSelect { choices, .. } => prompt.tick(choices),
        Input::Text { .. } | Input::Integer { .. } | Input::Number { .. } => prompt.line(),
    }
}

/// A field, with its texts made safe to print.
struct Prompt<'a> {
    field: &'a Field,
    title: &'a str,
    help: Option<&'a str>,
}

impl Prompt<'_> {
    fn may_be_none(&self) -> bool {
        !self.field.required && self.field.default.is_none()
    }

    fn secret(&self) -> Result<Value, InquireError> {
        let mut prompt = Password::new(self.title)
            .with_display_mode(PasswordDisplayMode::Masked)
            .without_confirmation()
            .with_validator(validator(self.field));
        prompt.help_message = self.help;
        prompt.prompt().map(Value::from)
    }

    fn boolean(&self) -> Result<Value, InquireError> {
        if self.may_be_none() {
            let choices = ["Yes".into(), "No".into()];
            return Ok(self
                .pick(&choices)?
                .map(|choice| choice.value == "Yes")
                .into());
        }
        let mut prompt = Confirm::new(self.title);
        prompt.help_message = self.help;
        prompt.default = self.field.default.as_ref().and_then(Value::as_bool);
        if prompt.default.is_none() {
            prompt.placeholder = Some("y/n");
        }
        prompt.prompt().map(Value::from)
    }

    /// The cursor starts on what a blank would mean, so that Enter alone never chooses more.
    fn pick<'c>(&self, choices: &'c [Choice]) -> Result<Option<&'c Choice>, InquireError> {
        let mut labels = labels(choices);
        let default = self.field.default.as_ref().and_then(Value::as_str);
        let mut start = choices
            .iter()
            .position(|choice| Some(&*choice.value) == default);
        if self.may_be_none() && choices.first().is_none_or(|first| first.value != NO_CHOICE) {
            labels.push(NO_CHOICE.to_owned());
            start = Some(choices.len());
        }
        let mut prompt = Select::new(self.title, labels).with_starting_cursor(start.unwrap_or(0));
        prompt.help_message = self.help.or(prompt.help_message);
        Ok(choices.get(prompt.raw_prompt()?.index))
    }

    fn tick(&self, choices: &[Choice]) -> Result<Value, InquireError> {
        let default = ticked_in(self.field.default.as_ref());
        let is_default = |&index: &usize| default.contains(choices[index].value.as_str());
        let start: Vec<_> = (0..choices.len()).filter(is_default).collect();
        // How to tick is never left out, since nobody guesses it.
        let help = format!("{} Space ticks, Enter ends.", self.help.unwrap_or_default());
        let ticked = MultiSelect::new(self.title, labels(choices))
            .with_default(&start)
            .with_help_message(help.trim_start())
            .raw_prompt()?;
        Ok(ticked
            .iter()
            .map(|option| &*choices[option.index].value)
            .collect())
    }

    fn line(&self) -> Result<Value, InquireError> {
        let default = self.field.default.as_ref();
        let shown = default.map(|default| match default {
            Value::String(text) => escaped(text),
            other => escaped(other),
        });
        let mut prompt = Text::new(self.title).with_validator(validator(self.field));
        prompt.help_message = self.help;
        prompt.default = shown.as_deref();
        let text = prompt.prompt()?;
        Ok(match (default, &self.field.input) {
            (Some(default), _) if Some(&text) == shown.as_ref() => default.clone(),
            (_, Input::Text { .. }) => text.into(),
            // A server may insist on a JSON number.
            _ => match text.trim().parse() {
                Ok(number) => Value::Number(number),
                Err(_) => text.into(),
            },
        })
    }
}

fn labels(choices: &[Choice]) -> Vec<String> {
    choices
        .iter()
        .map(|choice| escaped(&choice.label))
        .collect()
}

fn validator(field: &Field) -> impl StringValidator + 'static {
    let field = field.clone();
    move |text: &str| match refusal(&field, text) {
        Some(why) => Ok(Validation::Invalid(why.into())),
        None => Ok(Validation::Valid),
    }
}

/// Why a text breaks the field's own bounds, which the prompt says at once. Whoever asked checks the rest.
fn refusal(field: &Field, text: &str) -> Option<String> {
    let skips = text.is_empty() && !field.required;
    let clears = text == " " && can_be_cleared(field);
    if skips || clears {
        return None;
    }
    match field.input {
        Input::Text {
            min_len, max_len, ..
        } => match (text.chars().count(), max_len) {
            (0, _) if min_len > 0 => Some("An answer is required.".to_owned()),
            (len, _) if len < min_len => Some(format!("Enter at least {min_len} characters.")),
            (len, Some(max)) if len > max => Some(format!("Enter at most {max} characters.")),
            _ => None,
        },
        Input::Integer { .. } | Input::Number { .. } => {
            let is_whole = matches!(field.input, Input::Integer { .. });
            let (min, max) = bounds(&field.input);
            let fits = text.trim().parse().is_ok_and(|number: f64| {
                number.is_finite()
                    && (!is_whole || number.fract() == 0.0)
                    && min.is_none_or(|min| number >= min)
                    && max.is_none_or(|max| number <= max)
            });
            let kind = if is_whole { "whole number" } else { "number" };
            match range(&field.input) {
                _ if fits => None,
                Some(range) => Some(format!("Enter a {kind}: {range}.")),
                None => Some(format!("Enter a {kind}.")),
            }
        }
        _ => None,
    }
}

/// A form's whole bounds lie within ±2^53, where `f64` is exact.
fn bounds(input: &Input) -> (Option<f64>, Option<f64>) {
    match *input {
        Input::Integer { min, max } => (min.map(|min| min as f64), max.map(|max| max as f64)),
        Input::Number { min, max } => (min, max),
        _ => (None, None),
    }
}

fn range(input: &Input) -> Option<String> {
    let (min, max) = bounds(input);
    Range::between(min, max).caption()
}

fn help(field: &Field) -> Option<String> {
    let description = field
        .description
        .as_ref()
        .map(|text| escaped(text.replace('\n', " ")));
    match (description, range(&field.input)) {
        (Some(description), Some(range)) => Some(format!("{description} ({range})")),
        (description, range) => description.or(range),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_form_rules_out_is_refused_at_the_prompt() {
        let port = Input::Integer {
            min: Some(1024),
            max: Some(65535),
        };
        let share = Input::Number {
            min: Some(0.0),
            max: None,
        };
        let code = Input::Text {
            min_len: 2,
            max_len: Some(3),
            format: None,
        };
        for (input, fitting, unfit) in [
            (
                port,
                &["1024", " +8080 ", "65535.0"][..],
                &["", "80", "65536", "2000.5", "http"][..],
            ),
            (share, &["0", "1e3"], &["-0.1", "NaN", "inf", "1,500"]),
            (code, &["ab", "日本語"], &["", "a", "abcd"]),
            (Input::TEXT, &["", " "], &[]),
        ] {
            let mut field = Field::new("key".into(), "Title".into(), input);
            field.required = true;
            for text in fitting {
                assert_eq!(refusal(&field, text), None, "{text:?}");
            }
            for text in unfit {
                assert!(refusal(&field, text).is_some(), "{text:?}");
            }
            field.required = false;
            assert_eq!(refusal(&field, ""), None);
            field.editing = true;
            field.default = Some("refused".into());
            assert_eq!(refusal(&field, " "), None);
        }
    }
}
