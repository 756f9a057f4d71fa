//! Reads an `elicitation/create` request back into a form, for the client's side of the wire.

use rmcp::model::{ElicitRequestParams, ElicitResult, ElicitationAction};
use serde_json::Value;

use crate::form::communicator::ElicitError;
use crate::form::{Choice, Field, Form, Input, Reply};
use crate::value::shape::Format;

/// Lets an rmcp client show a server's request through any [`Communicator`](crate::Communicator).
///
/// A request to visit a page becomes a form without fields, whose message ends in the URL.
impl TryFrom<&ElicitRequestParams> for Form {
    type Error = ElicitError;

    fn try_from(request: &ElicitRequestParams) -> Result<Self, ElicitError> {
        let params = serde_json::to_value(request)
            .map_err(|error| ElicitError::Failed(error.to_string()))?;
        Ok(form_from_params("", &params))
    }
}

impl From<Reply> for ElicitResult {
    fn from(reply: Reply) -> Self {
        match reply {
            Reply::Accept(answers) => {
                Self::new(ElicitationAction::Accept).with_content(answers.into())
            }
            Reply::Decline => Self::new(ElicitationAction::Decline),
            Reply::Cancel => Self::new(ElicitationAction::Cancel),
        }
    }
}

pub(crate) fn form_from_params(name: &str, params: &Value) -> Form {
    let lines: Vec<_> = [&params["message"], &params["url"]]
        .into_iter()
        .filter_map(Value::as_str)
        .collect();
    let schema = &params["requestedSchema"];
    let field = |(key, property): (&String, &Value)| Field {
        description: property["description"].as_str().map(str::to_owned),
        required: items(&schema["required"])
            .iter()
            .any(|required| required == key),
        default: property.get("default").cloned(),
        ..Field::new(
            key.clone(),
            property["title"].as_str().unwrap_or(key).to_owned(),
            input(property),
        )
    };
    let fields = schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(field)
        .collect();
    Form {
        name: name.to_owned(),
        message: lines.join("\n"),
        fields,
        optional: false,
        whole: None,
    }
}

fn input(property: &Value) -> Input {
    let size = |key: &str| {
        property[key]
            .as_u64()
            .and_then(|size| usize::try_from(size).ok())
    };
    let min = &property["minimum"];
    let max = &property["maximum"];
    match property["type"].as_str() {
        Some("boolean") => Input::Boolean,
        Some("integer") => Input::Integer {
            min: min.as_i64(),
            max: max.as_i64(),
        },
        Some("number") => Input::Number {
            min: min.as_f64(),
            max: max.as_f64(),
        },
        Some("array") => Input::MultiSelect {
            choices: choices(&property["items"]),
            min: size("minItems").unwrap_or(0),
            max: size("maxItems"),
        },
        _ if property.get("enum").or(property.get("oneOf")).is_some() => {
            Input::Choice(choices(property))
        }
        _ => {
            let formats = [Format::Email, Format::Uri, Format::Date, Format::DateTime];
            let format = formats
                .into_iter()
                .find(|format| property["format"] == format.as_str());
            Input::Text {
                min_len: size("minLength").unwrap_or(0),
                max_len: size("maxLength"),
                format,
            }
        }
    }
}

fn choices(schema: &Value) -> Vec<Choice> {
    let choice = |value: &Value, label: &Value| {
        let value = value.as_str()?;
        Some(Choice::new(value, label.as_str().unwrap_or(value)))
    };
    let mut choices = Vec::new();
    for (index, value) in items(&schema["enum"]).iter().enumerate() {
        choices.extend(choice(value, &schema["enumNames"][index]));
    }
    for keyword in ["oneOf", "anyOf"] {
        for option in items(&schema[keyword]) {
            choices.extend(choice(&option["const"], &option["title"]));
        }
    }
    choices
}

fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        _ => &[],
    }
}
