//! The completions of a prompt's or a template's arguments.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use elicit_runtime::testing::{Client, Protocol, json};
use elicit_runtime::{Server, ToolError, elicit};

use crate::tools::prompts::refusal;

const NEW: Protocol = Protocol::V2026_07_28;

/// Counts how often it is asked.
#[derive(Default)]
struct Forge(AtomicUsize);

impl Forge {
    async fn repos(&self) -> Result<Vec<&'static str>, ToolError> {
        self.0.fetch_add(1, Ordering::SeqCst);
        Ok(vec!["blog", "Bank", "web", "blog"])
    }

    fn branches(&self, repo: &str) -> Result<Vec<String>, ToolError> {
        match repo {
            "broken" => Err("The forge is down.".into()),
            _ => Ok(vec![format!("{repo}-main"), format!("{repo}-next")]),
        }
    }
}

#[elicit]
enum Tone {
    /// Say it as it is.
    Frank,
    Friendly,
    Terse,
}

#[elicit(prompt)]
async fn review(
    #[elicit(context)] forge: &Arc<Forge>,
    #[elicit(complete = forge.repos().await?, check = (repo != "secret").then_some(()).ok_or("no access"))]
    repo: String,
    #[elicit(load = forge.branches(repo)?)] branches: Vec<String>,
    #[elicit(complete = branches)] _branch: String,
    _tone: Tone,
    #[elicit(complete = 0..250)] _line: u32,
) -> String {
    repo
}

#[elicit(prompt)]
fn reply(_tone: Option<Tone>, _draft: bool, note: String) -> String {
    note
}

#[elicit(resource = "repo://{repo}/{branch}")]
async fn branch(
    #[elicit(context)] forge: &Arc<Forge>,
    #[elicit(ask_missing, choices = forge.repos().await?)] repo: String,
    #[elicit(ask_missing, choices = forge.branches(repo)?)] branch: String,
) -> String {
    branch
}

#[elicit(prompt)]
fn walk(#[elicit(complete = ["ΟΔΟΣ", "ΟΔΟΣΑ", "Straße"])] street: String) -> String {
    street
}

struct Shelf(Vec<&'static str>);

#[elicit(plugin = "shelf")]
impl Shelf {
    #[elicit(prompt)]
    fn recite(&self, #[elicit(complete = &self.0)] title: String) -> String {
        title
    }
}

fn server(forge: &Arc<Forge>) -> Server {
    let server = Server::new("forge")
        .module(module_path!())
        .context(Arc::clone(forge));
    server.plugin(Shelf(vec!["Odes"]))
}

#[tokio::test]
async fn values_come_from_the_type_the_choices_or_the_expression() {
    const TEMPLATE: &str = "repo://{repo}/{branch}";
    for protocol in [NEW, Protocol::V2025_11_25] {
        let mut client = Client::connect(server(&Arc::default()), protocol)
            .await
            .unwrap();
        for (of, argument, typed, expected) in [
            ("review", "repo", json!({}), "blog Bank web"),
            ("review", "repo", json!({ "repo": "B" }), "blog Bank web"),
            ("review", "tone", json!({ "tone": "fr" }), "Frank Friendly"),
            ("reply", "tone", json!({}), "Frank Friendly Terse"),
            ("reply", "draft", json!({ "draft": "t" }), "true"),
            ("reply", "note", json!({}), ""),
            (
                "review",
                "branch",
                json!({ "repo": "web", "tone": "half typ", "other": "" }),
                "web-main web-next",
            ),
            ("review", "branch", json!({}), ""),
            ("review", "branch", json!({ "repo": "secret" }), ""),
            (TEMPLATE, "repo", json!({ "repo": "w" }), "web"),
            (
                TEMPLATE,
                "branch",
                json!({ "repo": "web", "branch": "web-n" }),
                "web-next",
            ),
            (TEMPLATE, "branch", json!({ "repo": "secret" }), ""),
            (TEMPLATE, "branch", json!({}), ""),
            ("shelf__recite", "title", json!({}), "Odes"),
            ("walk", "street", json!({ "street": "οδος" }), "ΟΔΟΣ ΟΔΟΣΑ"),
            ("walk", "street", json!({ "street": "STRASS" }), "Straße"),
        ] {
            let values = client.complete(of, argument, typed.clone()).await.unwrap();
            assert_eq!(
                values.join(" "),
                expected,
                "{argument} of {of} after {typed}"
            );
        }
    }
}

#[tokio::test]
async fn at_most_a_hundred_are_given() {
    let mut client = Client::connect(server(&Arc::default()), NEW).await.unwrap();
    let params = json!({ "ref": { "type": "ref/prompt", "name": "review" }, "argument": { "name": "line", "value": "1" } });
    let completion =
        client.request("completion/complete", params).await.unwrap()["completion"].take();
    assert_eq!(completion["values"].as_array().unwrap().len(), 100);
    assert_eq!(
        (&completion["total"], &completion["hasMore"]),
        (&json!(133), &json!(true))
    );
}

#[tokio::test]
async fn a_mistake_or_a_failure_is_an_error() {
    let mut client = Client::connect(server(&Arc::default()), NEW).await.unwrap();
    for (of, argument, typed, code, expected) in [
        (
            "reviews",
            "repo",
            json!({}),
            -32602,
            "no prompt named `reviews`",
        ),
        ("repo://{name}", "name", json!({}), -32602, "no resource at"),
        (
            "review",
            "branches",
            json!({}),
            -32602,
            "`review` has no argument `branches`",
        ),
        (
            "review",
            "branch",
            json!({ "repo": "broken" }),
            -32603,
            "The forge is down.",
        ),
    ] {
        let (given, text) = refusal(client.complete(of, argument, typed).await);
        assert!(given == code && text.contains(expected), "{given} {text}");
    }
}

#[tokio::test]
async fn the_filter_comes_before_any_expression_and_there_is_no_event() {
    let (forge, events) = (Arc::<Forge>::default(), Arc::new(AtomicUsize::new(0)));
    let heard = Arc::clone(&events);
    let server = server(&forge).filter(|_, item| item.name != "review");
    let server = server.on_event(move |_| _ = heard.fetch_add(1, Ordering::SeqCst));
    let mut client = Client::connect(server, NEW).await.unwrap();
    assert_eq!(
        refusal(client.complete("review", "repo", json!({})).await).0,
        -32602
    );
    assert_eq!(forge.0.load(Ordering::SeqCst), 0);
    client
        .complete("repo://{repo}/{branch}", "repo", json!({}))
        .await
        .unwrap();
    assert_eq!(
        (
            forge.0.load(Ordering::SeqCst),
            events.load(Ordering::SeqCst)
        ),
        (1, 0)
    );
}
