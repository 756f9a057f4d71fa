//! Asks for a whole value in one form, and reads the answers for every depth at once.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Map, Value, json};

use super::outline::Outline;
use crate::form::input::is_blank;
use crate::form::plan::Planner;
use crate::form::shown::Shown;
use crate::form::wording::REQUIRED;
use crate::form::{
    Answers, Field, Form, FormSettings, Input, NO_CHOICE, Plan, PlanError, Replies, Reply, Subject,
};
use crate::value::convert;
use crate::value::escape::without_bidi;

/// Why answers were refused, by the key of a field or of a group of fields.
type Faults = BTreeMap<String, String>;

/// Stands in for [`Answers::advance`], and with a `refusal` for [`Answers::refuse`].
///
/// A value is accepted whole or not at all. Refused answers are not stored, as the view keeps them.
pub(super) fn advance(
    answers: &mut Answers,
    subject: &Subject<'_>,
    settings: FormSettings<'_>,
    replies: Option<&Replies>,
    refusal: Option<&str>,
) -> Result<Plan, PlanError> {
    let reply = replies.and_then(|replies| replies.get(subject.form_name));
    let earlier = Map::from_iter(std::mem::take(answers).by_key);
    // The person has seen the model's argument in the form, so what they sent replaces it.
    let edited = Subject {
        argument: None,
        ..*subject
    };
    let read = match reply.and_then(Reply::answers) {
        // What is typed is not lost to a limit: the person can take some of it out.
        Some(sent) => read(answers, &edited, settings, sent, refusal)
            .unwrap_or_else(|error| Err(Faults::from([(String::new(), error.to_string())]))),
        None if !earlier.is_empty() => read(answers, &edited, settings, &earlier, refusal)?,
        None => unanswered(subject, settings, refusal)?,
    };
    let faults = match read {
        Ok(value) => return Ok(Plan::Done(value)),
        Err(faults) => faults,
    };
    let forms = vec![form(subject, settings, faults)?];
    *answers = Answers::default();
    // Only the form's name is of use later, and its defaults would swell the state.
    let named = Form {
        fields: Vec::new(),
        whole: None,
        ..forms[0].clone()
    };
    answers.shown = Shown::new(&[], &[named], true, subject.is_approval());
    Ok(Plan::Ask(forms))
}

/// The value if the model's argument is enough, and else what is wrong before anything is typed.
fn unanswered(
    subject: &Subject<'_>,
    settings: FormSettings<'_>,
    refusal: Option<&str>,
) -> Result<Result<Value, Faults>, PlanError> {
    let mut scratch = Answers::default();
    let mut planner = Planner::new(subject, settings, &mut scratch);
    if let Some(value) = planner.root(refusal)? {
        return Ok(Ok(value));
    }
    if let Some(reason) = refusal {
        return Ok(Err(
            [(subject.field.name.to_owned(), reason.to_owned())].into()
        ));
    }
    let problem = |field: Field| Some((field.key, field.problem?));
    Ok(Err(planner.open.into_iter().filter_map(problem).collect()))
}

/// Answers the planner from `sent`, level by level, so that no key is read unless it is asked for.
fn read(
    answers: &mut Answers,
    subject: &Subject<'_>,
    settings: FormSettings<'_>,
    sent: &Map<String, Value>,
    refusal: Option<&str>,
) -> Result<Result<Value, Faults>, PlanError> {
    let (mut seen, mut faults) = (HashSet::new(), Faults::new());
    loop {
        let mut planner = Planner::new(subject, settings, answers);
        if let Some(value) = planner.root(refusal)? {
            return Ok(Ok(value));
        }
        let mut open = planner.open;
        faults.extend(planner.faults);
        // Defaults alone approve nothing.
        let is_silent = subject.is_approval()
            && seen.is_empty()
            && (open.iter()).all(|field| sent.get(&field.key).is_none_or(is_blank));
        open.retain(|field| seen.insert(field.key.clone()));
        if open.is_empty() {
            return Ok(Err(faults));
        }
        for field in open {
            match answer_to(&field, sent.get(&field.key)).filter(|_| !is_silent) {
                Some(answer) => _ = answers.by_key.insert(field.key, answer),
                None => _ = faults.insert(field.key, REQUIRED.to_owned()),
            }
        }
    }
}

/// What the planner is told, or `None` for a field that may not be left empty.
fn answer_to(field: &Field, sent: Option<&Value>) -> Option<Value> {
    let answer = sent.or(field.default.as_ref()).cloned().unwrap_or_default();
    // A blank would stand for the prefilled value at this key, which another row may have had.
    let in_row = field
        .key
        .split('.')
        .any(|step| step.parse::<usize>().is_ok());
    let would_be_kept = match &field.input {
        Input::Choice(choices) => choices.iter().all(|choice| choice.value != NO_CHOICE),
        _ => field.secret && in_row,
    };
    match answer {
        Value::Null if field.editing && would_be_kept => None,
        // Only empty text clears a prefilled value that is no longer accepted.
        Value::Null if field.editing && field.required && field.problem.is_some() => {
            Some("".into())
        }
        answer => Some(answer),
    }
}

fn form(
    subject: &Subject<'_>,
    settings: FormSettings<'_>,
    faults: Faults,
) -> Result<Form, PlanError> {
    let mut fields = preview(subject, settings)?;
    let mut outline = Outline::of(subject, settings)?;
    outline.root.initial = initial_answers(&fields);
    if let Some(argument) = subject.argument.filter(|argument| !argument.is_null()) {
        let argument = convert::unquote(argument);
        let sent = Subject {
            prefill: Some(&argument),
            ..*subject
        };
        let sent = preview(&sent, settings)?;
        let is_shown =
            |field: &&Field| field.editing || !outline.root.initial.contains_key(&field.key);
        let sent = initial_answers(sent.iter().filter(is_shown));
        outline.root.initial.extend(sent);
    }
    let faults: Faults = (faults.into_iter())
        .map(|(key, reason)| (key, without_bidi(&reason).into_owned()))
        .collect();
    for field in &mut fields {
        field.problem = faults.values().next().cloned();
    }
    Ok(Form {
        name: subject.form_name.to_owned(),
        message: without_bidi(subject.message).into_owned(),
        fields,
        optional: false,
        whole: Some(json!({ "outline": outline, "faults": faults })),
    })
}

/// The fields of every depth that the defaults and the prefilled value lead to.
pub(super) fn preview(
    subject: &Subject<'_>,
    settings: FormSettings<'_>,
) -> Result<Vec<Field>, PlanError> {
    let subject = Subject {
        argument: None,
        ..*subject
    };
    let mut scratch = Answers::default();
    let mut planner = Planner::new(&subject, settings, &mut scratch);
    planner.previews = true;
    planner.root(None)?;
    Ok(planner.open)
}

/// The defaults by key. Numbers are text, which JavaScript cannot round.
pub(super) fn initial_answers<'a>(
    fields: impl IntoIterator<Item = &'a Field>,
) -> Map<String, Value> {
    let entry = |field: &Field| {
        let answer = match field.default.clone()? {
            Value::Number(number) => number.to_string().into(),
            answer => answer,
        };
        Some((field.key.clone(), answer))
    };
    fields.into_iter().filter_map(entry).collect()
}
