//! Says to the person how far a call is, or how it ended. A result's own words are for the model.

use serde_json::{Map, Value, json};

use crate::call::current::ProgressReport;
use crate::call::response::{Certainty, Response, text_of};
use crate::call::tool::{Output, Tool};
use crate::limits::Limits;
use crate::value::escape::without_bidi;

/// What the runtime's refusals say to the model, and what a person reads in its place.
const REWORDINGS: [(&str, &str); 10] = [
    (
        " Call the tool again to start over, and the user will be asked anew.",
        "",
    ),
    (" Call the tool again to ask once more.", ""),
    (" Call the tool again.", ""),
    (" Ask the user whether to try again.", ""),
    (
        " Find out from the user what is meant before you call the tool again.",
        "",
    ),
    (", and do not ask anew", ""),
    ("Send the same request again later", "Try again later"),
    ("The user's reply", "Your reply"),
    ("the user's no", "your no"),
    (
        "Correct these arguments and call the tool again:",
        "The assistant's request has these faults:",
    ),
];

/// The start of what follows a result for the model, if the person has edited the arguments.
const EDIT_REPORT: &str = "\nThe user edited the arguments";

/// A report, in the shape of MCP's notification of progress.
pub(super) fn progress_for_person(report: &ProgressReport) -> Value {
    let message = report.message.as_deref().map(without_bidi);
    json!({ "progress": report.done, "total": report.total, "message": message })
}

/// The `note` or the `details` that the view shows in place of the result's text.
pub(super) fn for_person(response: &Response, tool: &Tool, limits: &Limits) -> Map<String, Value> {
    let note = match response {
        Response::Completed(output @ (Output::Json(_) | Output::Edited { .. })) => {
            let value = output.value().unwrap_or_default();
            if let Some(details) = details_of(&value, tool, limits) {
                return Map::from_iter([("details".to_owned(), details)]);
            }
            match &*value {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                value => value.to_string(),
            }
        }
        Response::Completed(Output::Raw(raw)) => without_edit_report(&text_of(raw)).to_owned(),
        Response::Dismissed(dismissed) => note(dismissed.certainty).to_owned(),
        Response::Failed(text) | Response::Error(text) | Response::BadRequest(text) => {
            reworded(without_edit_report(text))
        }
        Response::Running(_) => "It is still running. Your chat will say how it ends.".to_owned(),
        Response::Ask(_) | Response::InvalidState | Response::Undeclared { .. } => {
            Certainty::NothingRan.sentence().to_owned()
        }
    };
    Map::from_iter([("note".to_owned(), note.into())])
}

/// Gives `None` for a result that reads better as a sentence, and for one that is past the limit.
fn details_of(value: &Value, tool: &Tool, limits: &Limits) -> Option<Value> {
    if value.is_null() || value.as_str().is_some_and(|text| !text.contains('\n')) {
        return None;
    }
    let details = super::result::details(value, tool.returns.shape);
    details.written(limits).ok()?;
    Some(details.to_view())
}

fn without_edit_report(text: &str) -> &str {
    match text.rsplit_once(EDIT_REPORT) {
        Some((result, _)) => result,
        None => text,
    }
}

fn note(certainty: Certainty) -> &'static str {
    match certainty {
        Certainty::Unknown => "This answer ran nothing, but an earlier one may have.",
        Certainty::NothingRan | Certainty::Begun => certainty.sentence(),
    }
}

fn reworded(text: &str) -> String {
    let mut text = text.to_owned();
    for (for_model, for_person) in REWORDINGS {
        text = text.replace(for_model, for_person);
    }
    text
}
