//! Draws forms in the terminal.

use std::io::Write;

use inquire::validator::Validation;
use inquire::{Confirm, InquireError, MultiSelect, Password, PasswordDisplayMode, Select, Text};
use serde_json::{Map, Value};

use crate::form::{Choice, Field, Form, Input, Reply};
use crate::{Communicator, ElicitError, escaped};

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
        answers.insert(field.key.clone(), answer(field)?);
    }
    Ok(answers)
}

fn answer(field: &Field) -> Result<Value, InquireError> {
    let title = escaped(&field.title);
    let help = help(field);
    let default = field.default.as_ref();
    let labels = |choices: &[Choice]| {
        choices
            .iter()
            .map(|choice| escaped(&choice.label))
            .collect::<Vec<_>>()
    };
    macro_rules! helped {
        ($prompt:expr) => {{
            let mut prompt = $prompt;
            prompt.help_message = help.as_deref().or(prompt.help_message);
            prompt
        }};
    }

    Ok(match &field.input {
        _ if field.secret => helped!(Password::new(&title))
            .with_display_mode(PasswordDisplayMode::Masked)
            .without_confirmation()
            .prompt()?
            .into(),
        Input::Boolean => {
            let mut prompt = helped!(Confirm::new(&title));
            prompt.default = default.and_then(Value::as_bool);
            prompt.placeholder = Some("y/n");
            prompt.prompt()?.into()
        }
        Input::Choice(choices) => {
            let mut labels = labels(choices);
            labels.extend((!field.required && default.is_none()).then(|| "(none)".to_owned()));
            let start = choices
                .iter()
                .position(|choice| default.is_some_and(|default| *default == *choice.value));
            let picked = helped!(Select::new(&title, labels))
                .with_starting_cursor(start.unwrap_or(0))
                .raw_prompt()?;
            choices
                .get(picked.index)
                .map(|choice| choice.value.as_str())
                .into()
        }
        Input::MultiSelect { choices, .. } => {
            let ticked = |choice: &Choice| {
                default
                    .and_then(Value::as_array)
                    .is_some_and(|all| all.contains(&choice.value.as_str().into()))
            };
            let start: Vec<_> = (0..choices.len())
                .filter(|&index| ticked(&choices[index]))
                .collect();
            let picked = helped!(MultiSelect::new(&title, labels(choices)))
                .with_default(&start)
                .raw_prompt()?;
            picked
                .iter()
                .map(|picked| choices[picked.index].value.as_str())
                .collect()
        }
        input => {
            let shown = default.map(|default| {
                escaped(
                    default
                        .as_str()
                        .map_or_else(|| default.to_string(), str::to_owned),
                )
            });
            let may_be_empty = !field.required || matches!(input, Input::Text { min_len: 0, .. });
            let mut prompt = helped!(Text::new(&title)).with_validator(move |text: &str| {
                Ok(if may_be_empty || !text.is_empty() {
                    Validation::Valid
                } else {
                    Validation::Invalid("An answer is required.".into())
                })
            });
            prompt.default = shown.as_deref();
            let text = prompt.prompt()?;
            match (default, input) {
                (Some(default), _) if Some(&text) == shown.as_ref() => default.clone(),
                // A server may insist on a JSON number. What is not one goes as text, to be refused with a reason.
                (_, Input::Integer { .. } | Input::Number { .. }) => text
                    .trim()
                    .parse()
                    .map_or_else(|_| text.into(), Value::Number),
                _ => text.into(),
            }
        }
    })
}

fn help(field: &Field) -> Option<String> {
    let range = match field.input {
        Input::Integer {
            min: Some(min),
            max: Some(max),
        } => Some(format!("{min} to {max}")),
        Input::Number {
            min: Some(min),
            max: Some(max),
        } => Some(format!("{min} to {max}")),
        _ => None,
    };
    let description = field
        .description
        .as_ref()
        .map(|text| escaped(text.replace('\n', " ")));
    let parts: Vec<_> = description.into_iter().chain(range).collect();
    (!parts.is_empty()).then(|| parts.join(" "))
}
