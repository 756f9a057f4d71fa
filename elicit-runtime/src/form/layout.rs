//! Turns open fields into the forms that a given client can draw.

use std::fmt::Display;

use serde_json::Value;

use super::{Choice, Field, Form, Input, Subject};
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
    let fields = open
        .iter()
        .flat_map(|field| for_client(field, supported))
        .map(with_safe_text);
    let (message, before) = (subject.shared).map_or((subject.message, 0), |shared| {
        (shared.message, shared.fields_before)
    });
    let mut forms: Vec<Form> = Vec::new();
    for (index, field) in (before..).zip(fields) {
        match forms.last_mut() {
            Some(form) if index % FIELDS_PER_FORM > 0 => form.fields.push(field),
            _ => forms.push(Form {
                name: match index / FIELDS_PER_FORM {
                    0 => subject.form_name.to_owned(),
                    full => format!("{}.{}", subject.form_name, full + 1),
                },
                message: without_bidi(message).into_owned(),
                fields: vec![field],
                optional: false,
                whole: None,
            }),
        }
    }
    forms
}

/// The key of the boolean that stands for one member of a multi-select.
pub(super) fn member_key(key: &str, member: &str) -> String {
    format!("{key}.{member}")
}

fn is_ticked_by_default(field: &Field, choice: &Choice) -> bool {
    let default = field.default.as_ref().and_then(Value::as_array);
    default.is_some_and(|default| default.iter().any(|value| *value == *choice.value))
}

fn for_client(field: &Field, supported: SupportedInputs) -> Vec<Field> {
    match &field.input {
        Input::MultiSelect { choices, .. } if !supported.multi_select => {
            let plain = Field {
                input: Input::Boolean,
                ..field.clone()
            };
            let member = |choice: &Choice| Field {
                key: member_key(&field.key, &choice.value),
                title: format!("{}: {}", field.title, choice.label),
                required: false,
                default: Some(is_ticked_by_default(field, choice).into()),
                ..plain.clone()
            };
            choices.iter().map(member).collect()
        }
        Input::Integer { min, max } if !supported.numbers || is_too_long(field) => {
            vec![as_text(field, "A whole number", *min, *max)]
        }
        Input::Number { min, max } if !supported.numbers => {
            vec![as_text(field, "A number", *min, *max)]
        }
        _ => vec![field.clone()],
    }
}

/// Whether the default has more digits than a JavaScript client would send back.
fn is_too_long(field: &Field) -> bool {
    let default = field.default.as_ref().and_then(Value::as_f64);
    default.is_some_and(|default| default.abs() >= 2f64.powi(53))
}

fn as_text<N: Display>(field: &Field, what: &str, min: Option<N>, max: Option<N>) -> Field {
    let default = (field.default.as_ref()).map(|default| default.to_string().into());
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
    let texts = [&mut field.description, &mut field.problem]
        .into_iter()
        .flatten();
    for text in texts.chain([&mut field.title]) {
        *text = without_bidi(text).into_owned();
    }
    field
}
