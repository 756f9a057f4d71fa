//! Turns open fields into the forms that a given client can draw.

use serde_json::Value;

use super::plan::Subject;
use super::{Choice, Field, Form, Input};
use crate::value::escape::without_bidi;

const FIELDS_PER_FORM: usize = 25;

/// Which inputs beyond text, booleans and choices may be used.
#[derive(Clone, Copy)]
pub(super) struct SupportedInputs {
    pub(super) numbers: bool,
    pub(super) multi_select: bool,
}

pub(super) fn forms(
    subject: &Subject<'_>,
    open: &[Field],
    supported: SupportedInputs,
) -> Vec<Form> {
    let mut fields = open
        .iter()
        .flat_map(|field| for_client(field, supported))
        .map(with_safe_text);
    let form = |(index, fields): (usize, Vec<Field>)| Form {
        name: match index {
            0 => subject.form_name.to_owned(),
            _ => format!("{}.{}", subject.form_name, index + 1),
        },
        message: without_bidi(subject.message).into_owned(),
        fields,
    };
    std::iter::repeat_with(|| Vec::from_iter(fields.by_ref().take(FIELDS_PER_FORM)))
        .take_while(|fields| !fields.is_empty())
        .enumerate()
        .map(form)
        .collect()
}

/// The key of the boolean that stands for one member of a multi-select.
pub(super) fn member_key(field: &Field, choice: &Choice) -> String {
    format!("{}.{}", field.key, choice.value)
}

pub(super) fn is_ticked_by_default(field: &Field, choice: &Choice) -> bool {
    let default = field.default.as_ref().and_then(Value::as_array);
    default.is_some_and(|default| default.iter().any(|value| *value == *choice.value))
}

fn for_client(field: &Field, supported: SupportedInputs) -> Vec<Field> {
    match &field.input {
        Input::MultiSelect { choices, .. } if !supported.multi_select => {
            let member = |choice: &Choice| Field {
                key: member_key(field, choice),
                title: format!("{}: {}", field.title, choice.label),
                description: field.description.clone(),
                input: Input::Boolean,
                required: false,
                default: Some(is_ticked_by_default(field, choice).into()),
                problem: field.problem.clone(),
                secret: false,
            };
            choices.iter().map(member).collect()
        }
        Input::Integer { min, max } if !supported.numbers => {
            vec![as_text(field, "A whole number", *min, *max)]
        }
        Input::Number { min, max } if !supported.numbers => {
            vec![as_text(field, "A number", *min, *max)]
        }
        _ => vec![field.clone()],
    }
}

fn as_text<N: std::fmt::Display>(
    field: &Field,
    what: &str,
    min: Option<N>,
    max: Option<N>,
) -> Field {
    let default = field
        .default
        .as_ref()
        .map(|default| default.to_string().into());
    let mut text = Field {
        input: Input::TEXT,
        default,
        ..field.clone()
    };
    text.describe(&match (min, max) {
        (Some(min), Some(max)) => format!("{what} from {min} to {max}."),
        (Some(min), None) => format!("{what} of at least {min}."),
        (None, Some(max)) => format!("{what} of at most {max}."),
        (None, None) => format!("{what}."),
    });
    text
}

fn with_safe_text(mut field: Field) -> Field {
    for text in [
        Some(&mut field.title),
        field.description.as_mut(),
        field.problem.as_mut(),
    ]
    .into_iter()
    .flatten()
    {
        if let std::borrow::Cow::Owned(safe) = without_bidi(text) {
            *text = safe;
        }
    }
    field
}
