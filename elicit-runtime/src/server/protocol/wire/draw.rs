//! Writes a form as the `elicitation/create` request of a given era.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;
use rmcp::model::{
    BooleanSchema, ConstTitle, ElicitRequestParams, ElicitationSchema, EnumSchema, IntegerSchema,
    LegacyEnumSchema, MultiSelectEnumSchema, NumberSchema, PrimitiveSchemaDefinition as Property,
    SingleSelectEnumSchema, StringFormat, StringSchema, TitledSingleSelectEnumSchema,
};
use serde_json::Value;

use crate::form::{Choice, Field, Form, Input};
use crate::server::protocol::capability::Era;
use crate::value::escape::escaped;
use crate::value::message::quoted;
use crate::value::shape::Format;
use crate::value::wording::clipped;

pub(super) fn form(form: Form, era: Era) -> ElicitRequestParams {
    let message = with_problems(form.message, &form.fields);
    let order = form.fields.iter().map(|field| field.key.clone()).collect();
    let required = form
        .fields
        .iter()
        .filter(|field| field.required)
        .map(|field| field.key.clone())
        .collect();
    let properties = form
        .fields
        .into_iter()
        .map(|mut field| (std::mem::take(&mut field.key), property(field, era)));
    let mut requested_schema = ElicitationSchema::new(properties.collect()).with_required(required);
    requested_schema.property_order = Some(order);
    ElicitRequestParams::FormElicitationParams {
        meta: None,
        message,
        requested_schema,
    }
}

/// Puts the reasons first, on two lines at most, since some clients show four lines of a message.
fn with_problems(message: String, fields: &[Field]) -> String {
    // A check of a whole struct gives all of its fields the same problem, which is said once.
    let groups = fields.chunk_by(|left, right| left.problem == right.problem);
    let mut reasons = Vec::new();
    for group in groups {
        let Some(problem) = group[0].problem_in_brief() else {
            continue;
        };
        let titles = Vec::from_iter(group.iter().map(|field| &*field.title));
        let subject = match titles.len() {
            len if len > 1 && len == fields.len() => "Not accepted".to_owned(),
            len if len > 3 => format!("{} and {} more", titles[0], len - 1),
            _ => titles.join(", "),
        };
        reasons.push(format!("{subject}: {}", sentence(as_markdown(&problem))));
    }
    match reasons.as_slice() {
        [] => message,
        [only] => format!("{only}\n\n{message}"),
        [first, rest @ ..] => format!("{first}\n{}\n\n{message}", rest.join(" ")),
    }
}

/// The description to show at a field.
///
/// It repeats why the last answer was refused, since some clients show one field to a screen. It
/// also repeats the text that is being edited, since some clients do not show a text's default.
fn help(field: &Field) -> Option<String> {
    let mut parts = Vec::new();
    if let Some(problem) = field.problem_beside_choices() {
        parts.push(format!("Not accepted: {}", sentence(escaped(problem))));
    }
    parts.extend(field.description_beside_problem());
    if field.editing
        && matches!(field.input, Input::Text { .. })
        && let Some(Value::String(current)) = &field.default
        && !current.is_empty()
    {
        parts.push(format!("Now: {}", clipped(current)));
    }
    if parts.is_empty() {
        return None;
    }
    Some(parts.join(" "))
}

/// A reason may repeat a pattern or an answer. The words that Markdown would change go into code spans.
fn as_markdown(reason: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\]\(|<[A-Za-z/!?]|&#?\w+;|\\[[:punct:]]|[*~`]|\b_|_\b")
            .expect("the pattern is valid")
    });
    let word = |word: &str| {
        let bare = word.trim_end_matches([',', '.', ':', ';']);
        let code = bare
            .trim_start_matches('(')
            .trim_end_matches(')')
            .strip_prefix('`')
            .and_then(|rest| rest.strip_suffix('`'));
        let is_code = code.is_some_and(|code| !code.is_empty() && !code.contains('`'));
        if is_code || !MARKUP.is_match(bare) {
            word.to_owned()
        } else {
            quoted(bare) + &word[bare.len()..]
        }
    };
    Vec::from_iter(escaped(reason).split(' ').map(word)).join(" ")
}

/// Ends a reason with a full stop, unless it already ends like a sentence.
fn sentence(reason: String) -> String {
    let end = if reason.ends_with(['.', '!', '?']) {
        ""
    } else {
        "."
    };
    reason + end
}

fn property(field: Field, era: Era) -> Property {
    let description = help(&field);
    let Field {
        title,
        input,
        default,
        ..
    } = field;
    let title = Some(Cow::Owned(title));
    let description = description.map(Cow::Owned);
    let default = default.unwrap_or_default();
    let text = default.as_str().map(str::to_owned);
    // rmcp has a type for each input, all with these three fields.
    macro_rules! described {
        ($schema:expr, $default:expr $(, $field:ident: $value:expr)*) => {{
            let mut schema = $schema;
            schema.title = title;
            schema.description = description;
            schema.default = $default;
            $(schema.$field = $value;)*
            schema
        }};
    }
    let short = |len: usize| u32::try_from(len).ok();

    match input {
        Input::Text {
            min_len,
            max_len,
            format,
        } => Property::String(described!(
            StringSchema::new(), text,
            min_length: short(min_len).filter(|min| *min > 0),
            max_length: max_len.and_then(short),
            format: format.and_then(string_format)
        )),
        Input::Integer { min, max } => Property::Integer(
            described!(IntegerSchema::new(), default.as_i64(), minimum: min, maximum: max),
        ),
        Input::Number { min, max } => Property::Number(
            described!(NumberSchema::new(), default.as_f64(), minimum: min, maximum: max),
        ),
        Input::Boolean => Property::Boolean(described!(BooleanSchema::new(), default.as_bool())),
        Input::Choice(choices) if has_labels(&choices) && era > Era::EarlyForms => {
            let titled = choices
                .into_iter()
                .map(|choice| ConstTitle::new(choice.value, choice.label));
            let schema = described!(TitledSingleSelectEnumSchema::new(titled.collect()), text);
            Property::Enum(EnumSchema::Single(SingleSelectEnumSchema::Titled(schema)))
        }
        Input::Choice(choices) => {
            let (values, labels) = split(choices);
            Property::Enum(EnumSchema::Legacy(
                described!(LegacyEnumSchema::new(values), text, enum_names: labels),
            ))
        }
        Input::MultiSelect { choices, min, max } => {
            let min = if min > 0 { Some(min as u64) } else { None };
            let max = max.map(|max| max as u64);
            let default = default.as_array().map(|values| {
                values
                    .iter()
                    .filter_map(Value::as_str)
                    .map(str::to_owned)
                    .collect()
            });
            Property::Enum(match multi_select(choices) {
                EnumSchema::Multi(MultiSelectEnumSchema::Titled(schema)) => {
                    EnumSchema::Multi(MultiSelectEnumSchema::Titled(
                        described!(schema, default, min_items: min, max_items: max),
                    ))
                }
                EnumSchema::Multi(MultiSelectEnumSchema::Untitled(schema)) => {
                    EnumSchema::Multi(MultiSelectEnumSchema::Untitled(
                        described!(schema, default, min_items: min, max_items: max),
                    ))
                }
                other => other,
            })
        }
    }
}

fn has_labels(choices: &[Choice]) -> bool {
    choices.iter().any(|choice| choice.label != choice.value)
}

/// The values, and the labels if they add anything.
fn split(choices: Vec<Choice>) -> (Vec<String>, Option<Vec<String>>) {
    let labelled = has_labels(&choices);
    let (values, labels) = choices
        .into_iter()
        .map(|choice| (choice.value, choice.label))
        .unzip();
    (values, labelled.then_some(labels))
}

fn multi_select(choices: Vec<Choice>) -> EnumSchema {
    let (values, labels) = split(choices);
    let builder = || EnumSchema::builder(values.clone()).multiselect();
    if let Some(labels) = labels
        && let Ok(titled) = builder().enum_titles(labels)
    {
        return titled.build();
    }
    builder().build()
}

/// Forms know only these four. Clients refuse a form with any other.
fn string_format(format: Format) -> Option<StringFormat> {
    match format {
        Format::Email => Some(StringFormat::Email),
        Format::Uri => Some(StringFormat::Uri),
        Format::Date => Some(StringFormat::Date),
        Format::DateTime => Some(StringFormat::DateTime),
        _ => None,
    }
}
