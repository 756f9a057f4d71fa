//! Answers the request for an argument's completions.

use std::collections::HashSet;
use std::sync::Arc;

use memchr::memmem::Finder;
use rmcp::model::{CompleteRequestParams, CompleteResult, CompletionInfo, ErrorData};
use serde_json::{Map, Value};

use super::admission::Admission;
use super::handler::Context;
use super::target::{CallParams, Target, referenced};
use crate::call::ask::Replies;
use crate::call::caller::Caller;
use crate::call::response::Response;
use crate::call::tool::{COMPLETE, Output, Tool};
use crate::form::Choice;
use crate::server::catalog::Tools;
use crate::value::convert::{self, separated};
use crate::value::wording::clipped;

impl Tools {
    pub(super) async fn serve_completion(
        &self,
        params: CompleteRequestParams,
        mut context: Context,
    ) -> Result<CompleteResult, ErrorData> {
        let call = CallParams::Completion(&params);
        let Admission {
            caller,
            channel,
            target,
        } = self.admission(Some(call), &mut context).await?;
        let Target::Content(tool, _) = target else {
            let (kind, key) = referenced(&params.r#ref);
            let fallback = self.fallback_for(kind, key, &caller, &context);
            let fallback = fallback.await?;
            let call = |context| fallback.complete(params, context);
            return channel.pass_on(context, call).await;
        };
        self.refuse_without_scopes(&caller, &tool)?;

        let mut filled = Map::new();
        if let Some(arguments) = params.context.and_then(|context| context.arguments) {
            for (key, text) in arguments {
                filled.insert(key, text.into());
            }
        }
        let name = &params.argument.name;
        let typed = &params.argument.value;
        let mut values = match tool.completer(name, typed, filled) {
            Some((completer, filled)) => {
                let choices = self.evaluate(completer, filled, caller, &context).await;
                let choices = choices.map_err(Unevaluated::into_error)?;
                choices.into_iter().map(|choice| choice.value).collect()
            }
            None => from_schema(&tool, name)?,
        };
        if !tool.matches_own_completions(name) {
            values = match tool.field_for(name) {
                Some(field) if separated::has_words(field) => with_last_item(values, typed),
                _ => matching(values, typed),
            };
        }

        let mut completion = CompletionInfo::default();
        let mut seen = HashSet::with_capacity(values.len());
        for value in &values {
            if seen.insert(value) && seen.len() <= CompletionInfo::MAX_VALUES {
                completion.values.push(value.clone());
            }
        }
        completion.total = seen.len().try_into().ok();
        completion.has_more = Some(seen.len() > CompletionInfo::MAX_VALUES);
        let mut result = CompleteResult::new(completion);
        self.sign(&mut result.meta, channel.client.era);
        Ok(result)
    }

    /// Runs the tool that stands for a `complete` or a `list` expression. This makes no event.
    pub(super) async fn evaluate(
        &self,
        expression: Tool,
        arguments: Map<String, Value>,
        caller: Caller,
        context: &Context,
    ) -> Result<Vec<Choice>, Unevaluated> {
        let mut request = self.request(&Arc::new(expression), caller, arguments);
        request.method = COMPLETE;
        request.id = Some(context.id.clone());
        request.meta = context.meta.clone();
        request.cancellation = context.ct.clone();
        match request.serve(None, Replies::new()).await {
            Response::Completed(Output::Json(texts)) => Ok(choices_in(texts.into_value())),
            Response::Failed(text) => Err(Unevaluated::Failed(text)),
            Response::Error(text) => Err(Unevaluated::Refused(text)),
            // An argument that the expression needs is not filled in yet, or wrongly.
            _ => Ok(Vec::new()),
        }
    }
}

/// Reads what the expansion's `candidates` has made.
fn choices_in(texts: Value) -> Vec<Choice> {
    let Value::Array(texts) = texts else {
        return Vec::new();
    };
    let mut texts = texts.into_iter();
    let mut choices = Vec::with_capacity(texts.len() / 2);
    while let Some(Value::String(value)) = texts.next()
        && let Some(Value::String(label)) = texts.next()
    {
        choices.push(Choice { value, label });
    }
    choices
}

/// Why an expression gave no items.
pub(super) enum Unevaluated {
    /// It did not begin, as when there is no context for this caller.
    Refused(String),
    Failed(String),
}

impl Unevaluated {
    pub(super) fn into_error(self) -> ErrorData {
        let (Self::Refused(text) | Self::Failed(text)) = self;
        ErrorData::internal_error(text, None)
    }
}

/// The values that start with what was typed, and then those that have it elsewhere.
fn matching(values: Vec<String>, typed: &str) -> Vec<String> {
    let typed = caseless(typed);
    let finder = Finder::new(&typed);
    let mut starting = Vec::new();
    let mut containing = Vec::new();
    for value in values {
        match finder.find(caseless(&value).as_bytes()) {
            Some(0) => starting.push(value),
            Some(_) => containing.push(value),
            None => {}
        }
    }
    starting.extend(containing);
    starting
}

/// `to_lowercase` will not do, since it spells a Greek sigma by its place in the word.
fn caseless(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        convert::folded(text).collect()
    }
}

/// The most text that may stand before the item that is completed. Each completion repeats it.
const MOST_EARLIER_BYTES: usize = 4 << 10;

/// Completes the last item of a list. A client puts a completion in place of all that was typed.
fn with_last_item(mut values: Vec<String>, typed: &str) -> Vec<String> {
    let last = typed.rsplit(',').next().unwrap_or_default().trim_start();
    let earlier = &typed[..typed.len() - last.len()];
    if earlier.len() > MOST_EARLIER_BYTES {
        return Vec::new();
    }
    let taken = earlier.split(',').map(|item| caseless(item.trim()));
    let taken: HashSet<_> = taken.collect();
    values.retain(|value| !taken.contains(&caseless(value)));
    let items = matching(values, last.trim_end()).into_iter();
    items.map(|item| format!("{earlier}{item}")).collect()
}

/// The completions of an argument that has no expression for them.
fn from_schema(tool: &Tool, argument: &str) -> Result<Vec<String>, ErrorData> {
    let schema = tool.input_schema();
    let Some(property) = schema["properties"].get(argument) else {
        let text = format!("`{}` has no argument `{}`.", tool.name(), clipped(argument));
        return Err(ErrorData::invalid_params(text, None));
    };
    Ok(enumerated(property))
}

/// The values of a schema that admits only a few, or those of its items.
fn enumerated(schema: &Value) -> Vec<String> {
    let list = |keyword| schema[keyword].as_array().into_iter().flatten();
    let mut values = Vec::new();
    for value in list("enum").chain([&schema["const"]]) {
        if let Some(text) = value.as_str() {
            values.push(text.to_owned());
        }
    }
    if schema["type"] == "boolean" || list("type").any(|kind| kind == "boolean") {
        values.push("true".to_owned());
        values.push("false".to_owned());
    }
    for part in list("anyOf").chain(schema.get("items")) {
        values.extend(enumerated(part));
    }
    values
}
