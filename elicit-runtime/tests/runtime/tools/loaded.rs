//! `load`: a parameter that the server computes.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Server, ToolError, elicit};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::tools::{argument_keys, call, form_keys, outcome, yes};

#[derive(Clone, serde::Serialize)]
struct Project {
    name: String,
    owner: &'static str,
    branches: Vec<&'static str>,
}

#[derive(Clone)]
struct Db(Arc<Mutex<BTreeMap<&'static str, Project>>>, Arc<Mutex<Odd>>);

impl Db {
    fn new() -> Self {
        let blog = Project {
            name: "Blog".into(),
            owner: "ada",
            branches: vec!["main", "dev"],
        };
        let projects = BTreeMap::from([("p1", blog)]);
        Self(Arc::new(Mutex::new(projects)), Arc::default())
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

/// It has none of serde's traits, and needs none.
struct Ticket(u64);

#[elicit(tool, confirm = "Go on?")]
fn enter(#[elicit(load = Ticket(getrandom::u64().unwrap()), volatile)] ticket: Ticket) -> String {
    ticket.0.to_string()
}

#[elicit(tool, confirm = "Go on?")]
fn draw(#[elicit(load = getrandom::u64().unwrap())] lot: u64) -> u64 {
    lot
}

#[elicit(tool, confirm = "Go on?")]
fn date(#[elicit(load = UNIX_EPOCH - Duration::from_secs(1))] born: SystemTime) -> String {
    format!("{born:?}")
}

/// No two of its values are alike, though JSON would write many alike, and cannot write its map.
type Odd = (
    Option<Option<f64>>,
    Vec<Vec<u8>>,
    HashMap<(u8, u8), Option<()>>,
);

#[elicit(tool, confirm = "Go on?")]
async fn odd(
    #[elicit(context)] current: &Arc<Mutex<Odd>>,
    #[elicit(load = rebuilt(current))] _odd: Odd,
) {
}

/// A copy whose map has its entries in a new order.
fn rebuilt(odd: &Mutex<Odd>) -> Odd {
    let (number, lists, map) = odd.lock().unwrap().clone();
    (number, lists, map.into_iter().collect())
}

/// A guard is not `Send`, and is held while the last form is claimed.
#[elicit(tool)]
fn owner(
    #[elicit(context)] db: &Db,
    #[elicit(ask)] id: String,
    #[elicit(load = db.0.lock().unwrap())] projects: &BTreeMap<&'static str, Project>,
) -> String {
    projects[&*id].owner.to_owned()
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
        .context(Arc::clone(&db.1))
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
async fn a_change_under_the_approval_is_told_and_asked_again_whether_or_not_it_shows() {
    let rename: fn(&mut Project) = |project| project.name = "Shop".into();
    let hand_over: fn(&mut Project) = |project| project.owner = "bob";
    let notice = "What this is about has changed since it was shown, so it is asked again.";
    for protocol in Protocol::ALL {
        for (change, name, text) in [
            (rename, "Shop", "dev for ada: fix"),
            (hand_over, "Blog", "dev for bob: fix"),
        ] {
            let db = Db::new();
            let mut client = Client::connect(server(&db), protocol).await.unwrap();
            let person = deployer().otherwise(move |_| {
                db.change(change);
                Reply::accept(yes())
            });
            let called = client.call("deploy", json!({ "id": "p1" }), &person).await;
            let called = called.unwrap();
            let approvals = Vec::from_iter(called.forms[2..].iter().map(|form| &*form.message));
            let again = format!("{notice}\nDeploy dev of {name}?");
            assert_eq!(approvals, ["Deploy dev of Blog?", &again]);
            assert_eq!(called.text, text);
        }
    }
}

#[tokio::test]
async fn a_no_to_a_value_that_has_changed_is_a_no() {
    for protocol in Protocol::ALL {
        let db = Db::new();
        let mut client = Client::connect(server(&db), protocol).await.unwrap();
        let person = deployer().otherwise(move |_| {
            db.change(|project| project.name = "Shop".into());
            Reply::accept(json!({ "decision": "no" }))
        });
        let called = client.call("deploy", json!({ "id": "p1" }), &person).await;
        let called = called.unwrap();
        assert_eq!(called.structured["status"], "declined");
        assert_eq!(called.forms.len(), 3);
    }
}

#[tokio::test]
async fn a_value_that_cannot_be_bound_runs_nothing_and_names_volatile() {
    for protocol in Protocol::ALL {
        for (tool, approvals, cause) in [
            ("draw", 3, "`lot` has changed under the approval 3 times"),
            ("date", 0, "`born`, whose `Serialize` fails"),
        ] {
            let person = Script::new().otherwise(|_| Reply::accept(yes()));
            let called = call(server(&Db::new()), protocol, tool, json!({}), &person).await;
            assert!(called.is_error);
            for part in [cause, "`volatile`", "Nothing was run"] {
                assert!(called.text.contains(part), "{}", called.text);
            }
            assert_eq!(called.forms.len(), approvals);
        }
    }
}

#[tokio::test]
async fn the_approval_is_asked_again_exactly_when_the_value_differs() {
    use proptest::collection::{hash_map, vec};
    use proptest::option::of;

    let number = proptest::sample::select(vec![0.0, f64::INFINITY, f64::NEG_INFINITY]);
    let map = hash_map((0..2u8, 0..2u8), of(proptest::strategy::Just(())), 0..4);
    let values = (of(of(number)), vec(vec(0..2u8, 0..2), 0..3), map);
    let mut runner = TestRunner::deterministic();
    let db = Db::new();
    let client = Client::connect(server(&db), Protocol::V2026_07_28).await;
    let mut client = client.unwrap();
    for turn in 0..400 {
        let [shown, other]: [Odd; 2] =
            [(); 2].map(|()| values.new_tree(&mut runner).unwrap().current());
        // One part changes at a time, so that no difference hides behind another.
        let mut later = shown.clone();
        match turn % 3 {
            0 => later.0 = other.0,
            1 => later.1 = other.1,
            _ => later.2 = other.2,
        }
        let case = format!("{shown:?}, then {later:?}");
        let approvals = 1 + usize::from(later != shown);
        *db.1.lock().unwrap() = shown;
        let current = Arc::clone(&db.1);
        let person = Script::new().otherwise(move |_| {
            *current.lock().unwrap() = later.clone();
            Reply::accept(yes())
        });
        let called = client.call("odd", json!({}), &person).await.unwrap();
        assert_eq!(called.forms.len(), approvals, "{case}");
    }
}

#[tokio::test]
async fn a_volatile_value_is_left_out_of_the_approval() {
    for protocol in Protocol::ALL {
        let person = Script::new().accept(yes());
        let called = call(server(&Db::new()), protocol, "enter", json!({}), &person).await;
        assert_eq!(called.structured["status"], "completed");
    }
}

#[tokio::test]
async fn a_plain_function_that_asks_may_load_a_guard() {
    for protocol in Protocol::ALL {
        let person = Script::new().accept(json!({ "id": "p1" }));
        let called = call(server(&Db::new()), protocol, "owner", json!({}), &person).await;
        assert_eq!(called.text, "ada");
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
