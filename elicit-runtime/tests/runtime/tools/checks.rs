//! `check`: a rule that may await, and that sees other parameters.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Client, Profile, Protocol, Script, json};
use elicit_runtime::{Handle, Server, elicit};

use crate::tools::{call, form_keys, outcome, yes};

#[derive(Clone)]
struct Taken(Arc<Mutex<BTreeSet<String>>>);

impl Taken {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(BTreeSet::from(["www".to_owned()]))))
    }

    async fn is_free(&self, alias: &str) -> Result<(), String> {
        let is_taken = self.0.lock().unwrap().contains(alias);
        if is_taken {
            Err(format!("{alias} is taken"))
        } else {
            Ok(())
        }
    }
}

fn at_least(least: u8, value: u8) -> Result<(), String> {
    if value < least {
        Err(format!("it must be {least} or more"))
    } else {
        Ok(())
    }
}

#[elicit(plugin = "alias")]
impl Taken {
    #[elicit(confirm = "Take {alias}?")]
    pub fn sent(&self, #[elicit(check = self.is_free(alias).await)] alias: &str) -> String {
        alias.to_owned()
    }

    #[elicit(confirm = "Take {alias}?")]
    pub async fn asked(
        &self,
        #[elicit(ask, check = self.is_free(alias).await)] alias: String,
    ) -> String {
        alias
    }

    pub fn either(
        &self,
        #[elicit(ask_missing, check = self.is_free(alias).await)] alias: String,
    ) -> String {
        alias
    }
}

#[elicit(tool)]
fn book(#[elicit(ask)] from: u8, #[elicit(ask, check = at_least(*from, *to))] to: u8) -> String {
    format!("{from} to {to}")
}

#[elicit(tool)]
async fn spend(
    #[elicit(ask)] price: u8,
    #[elicit(check = at_least(*price, *budget))] budget: u8,
    #[elicit(load = budget.checked_sub(*price).ok_or("the budget was read unchecked")?)] left: u8,
) -> u8 {
    left
}

#[elicit(tool)]
fn open(balance: u8) -> Handle<u8> {
    Handle::new(balance)
}

#[elicit(tool)]
fn withdraw(
    #[elicit(ask)] amount: u8,
    #[elicit(handle, check = at_least(*amount, *balance))] balance: &mut u8,
    #[elicit(ask, when = *balance > 9, check = at_least(1, tip.unwrap_or(0)))] tip: Option<u8>,
) -> u8 {
    *balance -= amount + tip.unwrap_or(0);
    *balance
}

fn server(taken: &Taken) -> Server {
    Server::new("test")
        .module(module_path!())
        .plugin(taken.clone())
}

/// Approves, but the first time someone else takes "blog" just before. Gives "shop" if asked again.
fn outrun(person: Script, taken: &Taken) -> Script {
    let taken = taken.clone();
    person.otherwise(move |form| {
        taken.0.lock().unwrap().insert("blog".into());
        Reply::accept(if form.fields[0].key == "decision" {
            yes()
        } else {
            json!({ "alias": "shop" })
        })
    })
}

#[tokio::test]
async fn an_argument_that_fails_is_refused_by_name_before_any_question() {
    for protocol in Protocol::ALL {
        let called = call(
            server(&Taken::new()),
            protocol,
            "alias__sent",
            json!({ "alias": "www" }),
            &Script::new(),
        )
        .await;
        assert!(
            called.is_error && called.text.ends_with("- `alias`: www is taken"),
            "{}",
            called.text
        );
    }
}

#[tokio::test]
async fn an_argument_is_checked_again_after_the_approval() {
    for protocol in Protocol::ALL {
        let taken = Taken::new();
        let person = outrun(Script::new(), &taken);
        let called = call(
            server(&taken),
            protocol,
            "alias__sent",
            json!({ "alias": "blog" }),
            &person,
        )
        .await;
        assert_eq!(form_keys(&called), [["decision"]]);
        assert!(
            called.is_error && called.text.contains("blog is taken"),
            "{}",
            called.text
        );
    }
}

#[tokio::test]
async fn an_answer_that_fails_is_asked_again_with_the_reason_and_voids_the_approval() {
    for protocol in Protocol::ALL {
        let taken = Taken::new();
        let person = Script::new()
            .accept(json!({ "alias": "www" }))
            .accept(json!({ "alias": "blog" }));
        let called = call(
            server(&taken),
            protocol,
            "alias__asked",
            json!({}),
            &outrun(person, &taken),
        )
        .await;
        assert_eq!(called.text, "shop");
        let messages: Vec<_> = called.forms.iter().map(|form| &*form.message).collect();
        assert_eq!(messages.len(), 5, "{messages:?}");
        assert!(
            messages[1].contains("www is taken") && messages[3].contains("blog is taken"),
            "{messages:?}"
        );
        assert_eq!([messages[2], messages[4]], ["Take blog?", "Take shop?"]);
    }
}

#[tokio::test]
async fn a_value_from_the_model_that_fails_goes_to_the_person_or_else_back_with_the_reason() {
    let sent = json!({ "alias": "www" });
    for protocol in Protocol::ALL {
        let person = Script::new().accept(json!({ "alias": "blog" }));
        let called = call(
            server(&Taken::new()),
            protocol,
            "alias__either",
            sent.clone(),
            &person,
        )
        .await;
        assert_eq!(called.text, "blog");
        assert!(called.forms[0].message.contains("www is taken"));

        let formless = Profile::from(protocol).capabilities(json!({}));
        let called = call(
            server(&Taken::new()),
            formless,
            "alias__either",
            sent.clone(),
            &Script::new(),
        )
        .await;
        assert!(
            called.is_error && called.text.contains("www is taken"),
            "{}",
            called.text
        );
    }
    let free = outcome(
        server(&Taken::new()),
        "alias__either",
        json!({ "alias": "blog" }),
    );
    assert_eq!(free.await.unwrap(), "blog");
}

#[tokio::test]
async fn a_question_does_not_wait_for_what_only_its_check_names() {
    let person = Script::new()
        .accept(json!({ "from": 5 }))
        .accept(json!({ "to": 3 }))
        .accept(json!({ "to": 7 }));
    let called = call(
        server(&Taken::new()),
        Protocol::V2026_07_28,
        "book",
        json!({}),
        &person,
    )
    .await;
    assert_eq!((&*called.text, called.rounds), ("5 to 7", 2));
    assert_eq!(form_keys(&called), [["from"], ["to"], ["to"]]);
}

#[tokio::test]
async fn an_argument_whose_check_names_an_answer_is_hidden_until_it_has_passed() {
    for (budget, text) in [(9, "4"), (2, "- `budget`: it must be 5 or more")] {
        let person = Script::new().accept(json!({ "price": 5 }));
        let called = call(
            server(&Taken::new()),
            Protocol::V2026_07_28,
            "spend",
            json!({ "budget": budget }),
            &person,
        )
        .await;
        assert!(called.text.ends_with(text), "{}", called.text);
    }
}

#[tokio::test]
async fn a_handle_is_checked_and_a_question_that_is_not_asked_is_not() {
    let mut client = Client::connect(server(&Taken::new()), Protocol::V2026_07_28)
        .await
        .unwrap();
    let opened = client
        .call("open", json!({ "balance": 10 }), &Script::new())
        .await
        .unwrap();
    let account = json!({ "balance": opened.structured["result"] });
    let amount = |amount: u8| Script::new().accept(json!({ "amount": amount }));
    for (person, text) in [
        (amount(11), "- `balance`: it must be 11 or more"),
        (
            amount(2)
                .accept(json!({ "tip": 0 }))
                .accept(json!({ "tip": 1 })),
            "7",
        ),
        (amount(2), "5"),
    ] {
        let called = client
            .call("withdraw", account.clone(), &person)
            .await
            .unwrap();
        assert!(called.text.ends_with(text), "{}", called.text);
    }
}

#[elicit(tool)]
fn sign_in(
    #[elicit(secret, check = (token.len() > 3).then_some(()).ok_or(format!("{token} is short")))]
    token: String,
    #[elicit(check = user.is_ascii().then_some(()).ok_or(format!("{user} is unknown")))]
    user: String,
    #[elicit(ask_missing, check = (*role == 1).then_some(()).ok_or(format!("not with {token:?}")))]
    role: u8,
) {
}

#[tokio::test]
async fn a_reason_repeats_no_secret_and_forges_no_line() {
    for (token, user, role, reason) in [
        ("s3c", "ada", 1, "- `token`: is not valid"),
        ("s3cret", "é\n- `role`", 1, r"- `user`: é\n- "),
        ("s3cret", "ada", 2, "`role`: is not valid"),
    ] {
        let arguments = json!({ "token": token, "user": user, "role": role });
        let refusal = outcome(server(&Taken::new()), "sign_in", arguments)
            .await
            .unwrap_err();
        assert!(
            refusal.contains(reason) && !refusal.contains("s3c"),
            "{refusal}"
        );
    }
}
