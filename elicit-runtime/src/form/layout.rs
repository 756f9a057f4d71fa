//! Turns open fields into the forms that a given client can draw.

use serde_json::Value;

use super::input::ticked_in;
use super::{Choice, Field, Form, Input, Subject};
use crate::value::escape::without_bidi;
use crate::value::shape::Range;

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
    let (message, fields_before) = match subject.shared {
        Some(shared) => (shared.message, shared.fields_before),
        None => (subject.message, 0),
    };
    let mut forms: Vec<Form> = Vec::new();
    for (index, field) in (fields_before..).zip(fields) {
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

/// A multi-select as one boolean for each member.
fn as_booleans(field: &Field, choices: &[Choice]) -> Vec<Field> {
    let ticked = ticked_in(field.default.as_ref());
    let boolean = Field {
        input: Input::Boolean,
        required: false,
        default: None,
        ..field.clone()
    };
    let member = |choice: &Choice| Field {
        key: member_key(&field.key, &choice.value),
        title: format!("{}: {}", field.title, choice.label),
        default: Some(ticked.contains(choice.value.as_str()).into()),
        ..boolean.clone()
    };
    choices.iter().map(member).collect()
}

fn for_client(field: &Field, supported: SupportedInputs) -> Vec<Field> {
    match &field.input {
        Input::MultiSelect { choices, .. } if !supported.multi_select => {
            as_booleans(field, choices)
        }
        Input::Integer { min, max } if !supported.numbers || is_too_long(field) => {
            vec![as_text(field, "A whole number", Range::between(*min, *max))]
        }
        Input::Number { min, max } if !supported.numbers => {
            vec![as_text(field, "A number", Range::between(*min, *max))]
        }
        _ => vec![field.clone()],
    }
}

/// Whether the default has more digits than a JavaScript client would send back.
fn is_too_long(field: &Field) -> bool {
    let default = field.default.as_ref().and_then(Value::as_f64);
    default.is_some_and(|default| default.abs() >= 2f64.powi(53))
}

fn as_text(field: &Field, what: &str, range: Range) -> Field {
    let default = field.default.as_ref().map(Value::to_string);
    let mut text = Field {
        input: Input::TEXT,
        default: default.map(Value::from),
        ..field.clone()
    };
    if range == Range::ALL {
        text.describe(&format!("{what}."));
    } else {
        text.describe(&format!("{what} {range}."));
    }
    text
}

fn with_safe_text(mut field: Field) -> Field {
    field.title = without_bidi(&field.title).into_owned();
    for text in field.description.iter_mut().chain(&mut field.problem) {
        *text = without_bidi(text).into_owned();
    }
    field
}
