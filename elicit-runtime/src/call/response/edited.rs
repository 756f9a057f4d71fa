//! Tells the model that the person has changed its arguments.

use rmcp::model::ContentBlock;
use serde_json::{Map, Value};

use super::Response;
use crate::call::tool::Output;
use crate::value::shape::Field;

/// What differs between two values of an argument, under the keys by which the model sends it.
pub(crate) fn difference(field: &Field, sent: &Value, edited: &Value) -> Map<String, Value> {
    let mut difference = Map::new();
    if !field.flatten {
        difference.insert(field.name.to_owned(), edited.clone());
        return difference;
    }
    for side in [edited, sent] {
        for key in side.as_object().into_iter().flat_map(Map::keys) {
            if sent[key] != edited[key] {
                difference.insert(key.clone(), edited[key].clone());
            }
        }
    }
    difference
}

pub(crate) fn sentence(edited: &Map<String, Value>) -> String {
    let edited = serde_json::to_string(edited).unwrap_or_default();
    format!("The user edited the arguments, and these took the place of yours: {edited}")
}

impl Response {
    /// Adds the edit to the response of a body that has run.
    pub(crate) fn with_edit(self, edited: Map<String, Value>) -> Self {
        if edited.is_empty() {
            return self;
        }
        match self {
            Self::Completed(Output::Json(json)) => {
                let value = json.into_value();
                Self::Completed(Output::Edited { value, edited })
            }
            Self::Completed(Output::Raw(mut result)) => {
                result.content.push(ContentBlock::text(sentence(&edited)));
                // None is made, since some hosts would then give the model nothing else.
                if let Some(Value::Object(content)) = &mut result.structured_content {
                    content.entry("edited").or_insert(edited.into());
                }
                Self::Completed(Output::Raw(result))
            }
            Self::Failed(text) => Self::Failed(format!("{text}\n{}", sentence(&edited))),
            Self::Dismissed(mut dismissed) => {
                if let Some(words) = &mut dismissed.explanation.words {
                    *words = format!("{words}\n{}", sentence(&edited));
                }
                Self::Dismissed(dismissed)
            }
            other => other,
        }
    }
}
