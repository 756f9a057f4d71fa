//! The plain tools that the features are compared with.

use std::sync::OnceLock;

use bench_every_feature::NAMES;
use elicit_runtime::elicit;
use rmcp::model::CallToolResult;
use serde_json::Value;

#[derive(Default)]
pub struct Plain {
    results: OnceLock<Vec<Value>>,
}

#[elicit(plugin = "plain")]
impl Plain {
    /// Keep the results that a feature gave, for `exchange`. Only the first call counts.
    pub async fn keep(&self, results: Vec<Value>) -> String {
        self.results.get_or_init(|| results).len().to_string()
    }

    /// Take any JSON, and give one of the kept results.
    pub async fn exchange(&self, index: usize, sent: Value) -> CallToolResult {
        drop(sent);
        let kept = self.results.get().and_then(|results| results.get(index));
        // `CallToolResult::structured` would send it a second time, as text.
        let mut result = CallToolResult::success(Vec::new());
        result.structured_content = kept.cloned();
        result
    }

    /// Search the first `count` names as a completion does: ignoring case, for 100 and a total.
    pub async fn search(&self, count: usize, typed: String) -> String {
        let typed = typed.to_lowercase();
        let mut found = Vec::new();
        for name in &NAMES[..count] {
            if name.to_lowercase().contains(&typed) {
                found.push(name.as_str());
            }
        }
        let total = found.len();
        found.truncate(100);
        format!("{total}: {}", found.join(", "))
    }
}
