//! What makes a function a prompt or a resource, and completes its arguments.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::{Run, Tool, ToolInfo};

/// The method of a completion. It runs for each key that a person types, so it has no event.
pub(crate) const COMPLETE: &str = "completion/complete";

/// What a server offers a function as. All kinds take the same parameters, questions and approvals.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ToolKind {
    /// The model calls it.
    Tool,
    /// A person picks it, and it gives messages for the model.
    Prompt,
    /// It is read by its URI.
    Resource,
}

impl ToolKind {
    pub(crate) fn method(self) -> &'static str {
        match self {
            Self::Tool => "tools/call",
            Self::Prompt => "prompts/get",
            Self::Resource => "resources/read",
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Tool => "tool",
            Self::Prompt => "prompt",
            Self::Resource => "resource",
        }
    }

    /// One of the runtime's refusals, which are written for tools, as it reads for this kind.
    pub(crate) fn reword(self, text: String) -> String {
        if self == Self::Tool {
            return text;
        }
        let text = text.replace("call the tool again", "try again");
        text.replace("Call the tool again", "Try again")
    }
}

impl ToolInfo {
    /// One that says nothing of itself but its name.
    pub(crate) fn new(kind: ToolKind, name: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name: name.into(),
            kind,
            uri: None,
            scopes: &[],
            read_only: false,
            destructive: None,
            idempotent: false,
            open_world: None,
            group: None,
        }
    }
}

/// The source of an argument's completions.
pub(crate) struct Completion {
    argument: &'static str,
    /// The other parameters that its expression needs.
    reads: &'static [&'static str],
    run: Run,
}

impl Tool {
    /// Makes it a prompt.
    #[must_use]
    pub fn prompt(mut self) -> Self {
        self.info.kind = ToolKind::Prompt;
        self.unrecorded()
    }

    /// Makes it the resource at a URI, or at those of a template.
    #[must_use]
    pub fn resource(mut self, uri: &'static str, mime: Option<&'static str>) -> Self {
        self.info.kind = ToolKind::Resource;
        self.info.uri = Some(uri.into());
        self.mime = mime;
        self.unrecorded()
    }

    /// Sets the scopes that a caller needs.
    #[must_use]
    pub fn scopes(mut self, scopes: &'static [&'static str]) -> Self {
        self.info.scopes = scopes;
        self
    }

    /// Completes an argument by `run`, which resolves the parameters in `reads` and gives an array of texts.
    #[must_use]
    pub fn completion(
        mut self,
        argument: &'static str,
        reads: &'static [&'static str],
        run: Run,
    ) -> Self {
        self.completions.push(Completion {
            argument,
            reads,
            run,
        });
        self
    }

    /// The tool that gives an argument's completions, and those of the `filled` arguments that it takes.
    ///
    /// Its call is like any other, so its expression sees only what has been converted and checked.
    pub(crate) fn completer(
        &self,
        argument: &str,
        mut filled: Map<String, Value>,
    ) -> Option<(Self, Map<String, Value>)> {
        let mut completions = self.completions.iter();
        let completion = completions.find(|one| one.argument == argument)?;
        let mut tool = Self::new("", self.origin, completion.run).unrecorded();
        for &param in &self.params {
            if completion.reads.contains(&param.field.name) {
                tool = tool.param(param);
            }
        }
        tool.info = self.info.clone();
        tool.context = self.context.clone();
        tool.state = self.state.clone();
        tool.blocking = self.blocking;
        let keys: Vec<_> = tool
            .arguments()
            .flat_map(|param| param.keys().known)
            .collect();
        filled.retain(|key, _| keys.contains(&key.as_str()));
        Some((tool, filled))
    }
}
