//! `load`: a parameter that the server computes.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Server, ToolError, elicit};

use crate::tools::{argument_keys, call, form_keys, outcome, yes};

/// It has none of serde's traits, and needs none.
#[derive(Clone)]
struct Project {
    name: String,
    owner: &'static str,
    branches: Vec<&'static str>,
}

#[derive(Clone)]
struct Db(Arc<Mutex<BTreeMap<&'static str, Project>>>);

impl Db {
    fn new() -> Self {
        let blog = Project {
            name: "Blog".into(),
            owner: "ada",
            branches: vec!["main", "dev"],
        };
        Self(Arc::new(Mutex::new(BTreeMap::from([("p1", blog)]))))
    }

    async fn project(&self, id: &str) -> Result<Project, ToolError> {
        let found = self.0.lock().unwrap().get(id).cloned();
        Ok(found.ok_or(format!("there is no project {id}"))?)
    }

    fn change(&self, change: impl FnOnce(&mut Project)) {
        change(self.0.lock().unwrap().get_mut("p1").unwrap());
    }
}

#[elicit(tool, confirm = "Deploy {branch} of {project.name}?")]
async fn deploy(
    id: String,
    #[elicit(ask)] aim: String,
    #[elicit(load = db.project(id).await?)] project: Project,
    #[elicit(ask, choices = &project.branches)] branch: String,
    #[elicit(context)] db: &Db,
) -> String {
    format!("{branch} for {}: {aim}", project.owner)
}

#[elicit(tool, confirm(message = "Delete {name}?", retype = name))]
fn delete(
    #[elicit(context)] db: &Db,
    #[elicit(ask)] id: String,
    #[elicit(load = db.project(id).await?)] project: &Project,
    #[elicit(load = &project.name)] name: &str,
    #[elicit(ask, prompt = "Why delete {name}?")] reason: String,
) -> String {
    format!("{name}: {reason}")
}

struct Names(Vec<Arc<str>>);

#[elicit(plugin = "names")]
impl Names {
    pub fn get(
        &self,
        index: usize,
        #[elicit(load = self.0.get(*index).cloned().ok_or("too far")?)] name: &str,
    ) -> String {
        name.to_uppercase()
    }

    pub async fn find(
        &self,
        index: usize,
        #[elicit(load = self.0.get(*index).map(|name| &**name))] name: Option<&str>,
    ) -> bool {
        name.is_some()
    }
}

fn server(db: &Db) -> Server {
    Server::new("test")
        .module(module_path!())
        .context(db.clone())
        .plugin(Names(vec!["ada".into()]))
}

fn deployer() -> Script {
    Script::new()
        .accept(json!({ "aim": "fix" }))
        .accept(json!({ "branch": "dev" }))
}

#[tokio::test]
async fn later_options_the_approval_and_the_body_see_what_was_loaded() {
    for protocol in Protocol::ALL {
        let person = deployer().accept(yes());
        let called = call(
            server(&Db::new()),
            protocol,
            "deploy",
            json!({ "id": "p1" }),
            &person,
        )
        .await;
        assert_eq!(called.text, "dev for ada: fix");
        assert_eq!(called.forms[2].message, "Deploy dev of Blog?");
    }
}

#[tokio::test]
async fn an_error_ends_the_call_before_any_question_even_one_declared_earlier() {
    for protocol in Protocol::ALL {
        let called = call(
            server(&Db::new()),
            protocol,
            "deploy",
            json!({ "id": "p2" }),
            &Script::new(),
        )
        .await;
        assert_eq!(
            (called.is_error, &*called.text),
            (true, "there is no project p2")
        );
        assert_eq!(called.forms, []);
    }
}

#[tokio::test]
async fn it_waits_for_the_answer_that_it_names_and_so_do_those_that_name_it() {
    for protocol in Protocol::ALL {
        let person = Script::new()
            .accept(json!({ "id": "p1" }))
            .accept(json!({ "reason": "old" }))
            .accept(json!({ "name": "Blog" }));
        let called = call(server(&Db::new()), protocol, "delete", json!({}), &person).await;
        assert_eq!(called.text, "Blog: old");
        assert_eq!(called.forms[1].message, "Why delete Blog?");

        let person = Script::new().accept(json!({ "id": "p2" }));
        let called = call(server(&Db::new()), protocol, "delete", json!({}), &person).await;
        assert_eq!(called.text, "there is no project p2");
        assert_eq!(form_keys(&called), [["id"]]);
    }
}

#[tokio::test]
async fn it_is_in_no_schema_and_the_model_cannot_send_it() {
    assert_eq!(argument_keys(server(&Db::new()), "deploy"), ["id"]);
    let sent = json!({ "index": 0, "name": "eve" });
    let refusal = outcome(server(&Db::new()), "names__get", sent)
        .await
        .unwrap_err();
    assert!(refusal.contains("`name`: is unknown"), "{refusal}");
}

#[tokio::test]
async fn consent_covers_what_the_message_shows_and_the_body_gets_the_current_value() {
    let rename: fn(&mut Project) = |project| project.name = "Shop".into();
    let hand_over: fn(&mut Project) = |project| project.owner = "bob";
    for protocol in Protocol::ALL {
        for (change, is_error, text) in [
            (rename, true, "has changed"),
            (hand_over, false, "dev for bob"),
        ] {
            let db = Db::new();
            let mut client = Client::connect(server(&db), protocol).await.unwrap();
            let person = deployer().otherwise(move |_| {
                db.change(change);
                Reply::accept(yes())
            });
            let called = client
                .call("deploy", json!({ "id": "p1" }), &person)
                .await
                .unwrap();
            assert!(
                called.is_error == is_error && called.text.contains(text),
                "{}",
                called.text
            );
        }
    }
}

#[tokio::test]
async fn a_method_loads_from_self_and_may_borrow() {
    for (tool, index, expected) in [
        ("names__get", 0, Ok("ADA")),
        ("names__get", 1, Err("too far")),
        ("names__find", 0, Ok("true")),
        ("names__find", 1, Ok("false")),
    ] {
        let got = outcome(server(&Db::new()), tool, json!({ "index": index })).await;
        assert_eq!(got.as_deref().map_err(String::as_str), expected);
    }
}
