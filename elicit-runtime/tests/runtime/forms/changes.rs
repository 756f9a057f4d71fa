//! What was accepted reaches the body, or is asked again, whatever changes between rounds.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use elicit_runtime::form::{Field, Form, Input, Reply};
use elicit_runtime::testing::{Client, Protocol, Script, Value, json};
use elicit_runtime::{Server, elicit};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::forms::{NEW, as_shown, call, keys};

/// What the types and the tools allow just now. Each test has a thread, and so a world, of its own.
#[derive(Default, Clone)]
struct World {
    taken: Option<u8>,
    default: u8,
    choices: Vec<u8>,
}

thread_local!(static WORLD: RefCell<World> = RefCell::default());

fn world() -> World {
    WORLD.with_borrow(World::clone)
}

fn take(number: u8) {
    WORLD.with_borrow_mut(|world| world.taken = Some(number));
}

fn is_free(number: &u8) -> Result<(), &'static str> {
    if world().taken == Some(*number) {
        Err("it is taken")
    } else {
        Ok(())
    }
}

fn is_free_if_any(number: &Option<u8>) -> Result<(), &'static str> {
    number.as_ref().map_or(Ok(()), is_free)
}

#[elicit]
struct Slot {
    #[elicit(validate = is_free_if_any)]
    alias: Option<u8>,
    #[elicit(default = world().default, validate = is_free)]
    port: u8,
    #[elicit(default = Some(world().default).filter(|default| default % 2 == 0))]
    spare: Option<u8>,
}

#[elicit]
struct Site {
    main: Slot,
    backup: Option<Slot>,
    #[elicit(len = ..=2)]
    others: Vec<Slot>,
}

#[elicit(tool)]
async fn create(#[elicit(ask)] site: Site) -> Site {
    site
}

#[elicit(tool)]
async fn complete(
    #[elicit(ask_missing)] slot: Slot,
    #[elicit(ask)] rows: Vec<u8>,
) -> (Slot, Vec<u8>) {
    (slot, rows)
}

#[elicit(tool)]
async fn everything(
    #[elicit(ask)] site: Site,
    #[elicit(ask, choices = world().choices)] zone: Option<u8>,
    #[elicit(ask_missing, default = 1, choices = world().choices.into_iter().chain([9]))] tier: u8,
) -> Value {
    json!({ "main": site.main, "backup": site.backup, "others": site.others, "zone": zone, "tier": tier })
}

/// Gives these answers in turn, and changes the world before each.
fn changing(turns: Vec<(fn(), Value)>) -> Script {
    let turns = Mutex::new(turns.into_iter());
    Script::new().otherwise(move |form| {
        let (change, answers) = turns
            .lock()
            .unwrap()
            .next()
            .unwrap_or_else(|| panic!("{form:?}"));
        change();
        Reply::accept(answers)
    })
}

#[tokio::test]
async fn an_answer_that_a_later_round_refuses_is_asked_again_with_the_reason() {
    for (protocol, key) in Protocol::ALL
        .iter()
        .flat_map(|one| [(one, "alias"), (one, "port")])
    {
        take(0xff);
        let path = format!("main.{key}");
        let person = changing(vec![
            (|| {}, json!({ &path: 7, "backup": true })),
            (|| take(7), json!({ "backup.port": 1 })),
            (|| {}, json!({ &path: 8 })),
        ]);
        let called = call(module_path!(), protocol, "create", json!({}), &person).await;
        let again = &called.forms[2];
        assert_eq!(keys(&called.forms)[2], format!("{path}?"));
        assert!(again.message.contains("it is taken"), "{again:?}");
        assert_eq!(again.fields[0].default, Some(json!(7)));
        let site = &called.structured["result"];
        assert_eq!(
            (&site["main"][key], &site["backup"]["port"]),
            (&json!(8), &json!(1))
        );
    }
}

fn below_taken() -> u8 {
    world()
        .taken
        .map_or(u8::MAX, |taken| taken.saturating_sub(1))
}

#[elicit]
struct Scale {
    #[elicit(range = 1..=below_taken(), default = 2)]
    replicas: u8,
    rows: Vec<u8>,
}

#[elicit(tool)]
async fn scale(#[elicit(ask)] scale: Scale) -> Scale {
    scale
}

#[tokio::test]
async fn an_answer_that_a_narrowed_range_refuses_does_not_become_the_default() {
    let person = changing(vec![
        (|| {}, json!({ "replicas": 12, "rows": 1 })),
        (|| take(9), json!({ "rows.0": 1 })),
        (|| {}, json!({ "replicas": 8 })),
    ]);
    let called = call(module_path!(), NEW, "scale", json!({}), &person).await;
    assert!(
        called.forms[2].message.starts_with("Replicas: "),
        "{called:?}"
    );
    assert_eq!(
        called.structured["result"],
        json!({ "replicas": 8, "rows": [1] })
    );
}

#[tokio::test]
async fn a_skipped_field_gets_the_default_that_was_shown() {
    for answers in [json!({}), json!({ "main.port": "", "main.spare": "" })] {
        WORLD.set(World {
            default: 3,
            ..World::default()
        });
        let person = changing(vec![(
            || WORLD.with_borrow_mut(|world| world.default = 4),
            answers,
        )]);
        let called = call(module_path!(), NEW, "create", json!({}), &person).await;
        let shown = json!({ "alias": null, "port": 3, "spare": null });
        assert_eq!(called.structured["result"]["main"], shown);
    }
}

#[tokio::test]
async fn a_models_value_that_a_later_round_refuses_is_asked() {
    let person = changing(vec![
        (|| take(7), json!({ "rows": 0 })),
        (|| {}, json!({ "alias": 8 })),
    ]);
    let called = call(
        module_path!(),
        NEW,
        "complete",
        json!({ "slot": { "alias": 7 } }),
        &person,
    )
    .await;
    assert_eq!(called.structured["result"][0]["alias"], 8);
}

#[tokio::test]
async fn the_persons_answer_stands_when_the_models_value_becomes_valid() {
    for arguments in [json!({ "slot": { "port": 0 } }), json!({})] {
        take(0);
        let person = changing(vec![
            (|| {}, json!({ "port": 8 })),
            (|| take(0xff), json!({ "rows": 0 })),
        ]);
        let called = call(module_path!(), NEW, "complete", arguments, &person).await;
        assert_eq!(called.structured["result"][0]["port"], 8);
    }
}

#[tokio::test]
async fn a_refused_answer_is_shown_again_once_so_that_skipping_can_still_clear_it() {
    take(7);
    let person = Script::new()
        .accept(json!({ "main.alias": 7 }))
        .otherwise(as_shown);
    let called = call(module_path!(), NEW, "create", json!({}), &person).await;
    assert!(
        called.is_error && called.text.contains("it is taken"),
        "{called:?}"
    );

    let person = Script::new()
        .accept(json!({ "main.alias": 7 }))
        .accept(json!({}))
        .accept(json!({}));
    let called = call(module_path!(), NEW, "create", json!({}), &person).await;
    let shown = called
        .forms
        .iter()
        .map(|form| form.fields[0].default.clone());
    assert_eq!(Vec::from_iter(shown), [None, Some(json!(7)), None]);
    assert_eq!(called.structured["result"]["main"]["alias"], Value::Null);
}

/// Answers at random, remembers what each answer meant, and changes the world as it goes.
struct Person {
    random: TestRng,
    meant: HashMap<String, Value>,
    asked_again: usize,
}

impl Person {
    fn below(&mut self, end: usize) -> u8 {
        (self.random.next_u32() as usize % end) as u8
    }

    fn change_the_world(&mut self) {
        let choices = (0..4).filter(|_| self.below(3) > 0).collect();
        WORLD.set(World {
            taken: Some(self.below(12)),
            default: self.below(6),
            choices,
        });
    }

    fn answer(&mut self, field: &Field) -> Option<Value> {
        let answer = match &field.input {
            _ if !field.required && self.below(3) == 0 => None,
            Input::Boolean => Some(json!(self.below(2) == 0)),
            Input::Choice(choices) => {
                Some(json!(choices[usize::from(self.below(choices.len()))].value))
            }
            _ if field.key == "others" => Some(json!(self.below(3))),
            _ => Some(json!(self.below(6))),
        };
        let meant = match answer.clone().or(field.default.clone()) {
            Some(Value::String(choice)) => json!(choice.parse::<u8>().ok()),
            other => other.into(),
        };
        self.asked_again += usize::from(self.meant.insert(field.key.clone(), meant).is_some());
        answer
    }

    fn reply(&mut self, form: &Form) -> Reply {
        let answer = |field: &Field| Some((field.key.clone(), self.answer(field)?));
        let answers = form.fields.iter().filter_map(answer).collect();
        self.change_the_world();
        Reply::Accept(answers)
    }

    /// Checks a part of the body's value against the last answer under its key.
    fn check(&self, key: &str, value: &Value) {
        let meant = self.meant.get(key);
        match value {
            Value::Object(fields) => {
                assert_ne!(meant, Some(&json!(false)), "{key}");
                fields
                    .iter()
                    .for_each(|(name, value)| self.check(&format!("{key}.{name}"), value));
            }
            Value::Array(rows) => {
                assert_eq!(meant, Some(&json!(rows.len())), "{key}");
                (0..)
                    .zip(rows)
                    .for_each(|(index, row)| self.check(&format!("{key}.{index}"), row));
            }
            Value::Null if key == "backup" => assert_eq!(meant, Some(&json!(false))),
            // These two are not asked while there is no choice, or the default is one.
            Value::Null if key == "zone" && meant.is_none() => {}
            _ if key == "tier" && meant.is_none() => assert_eq!(value, 1),
            _ => assert_eq!(Some(value), meant, "{key}"),
        }
    }
}

#[tokio::test]
async fn every_accepted_answer_reaches_the_body_or_is_asked_again() {
    for protocol in Protocol::ALL {
        let random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let person = Arc::new(Mutex::new(Person {
            random,
            meant: HashMap::new(),
            asked_again: 0,
        }));
        let server = Server::new("changes").module(module_path!());
        let mut client = Client::connect(server, protocol).await.unwrap();
        let mut completed = 0;
        for _ in 0..150 {
            person.lock().unwrap().meant.clear();
            let replying = Arc::clone(&person);
            let script = Script::new().otherwise(move |form| replying.lock().unwrap().reply(form));
            let called = client.call("everything", json!({}), &script).await.unwrap();
            for (key, value) in called.structured["result"]
                .as_object()
                .into_iter()
                .flatten()
            {
                person.lock().unwrap().check(key, value);
            }
            completed += usize::from(!called.is_error);
        }
        let asked_again = person.lock().unwrap().asked_again;
        assert!(
            completed > 100 && asked_again > 100,
            "{completed} {asked_again}"
        );
    }
}
