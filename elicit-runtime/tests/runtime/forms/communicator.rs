//! `T::elicit`, without a server.

use elicit_runtime::form::{Form, Reply};
use elicit_runtime::testing::{Script, json};
use elicit_runtime::{Communicator, ElicitError, Elicitation, elicit};

use crate::forms::keys;
use crate::forms::settings::{Auth, Route};

#[elicit(prompt = "Please sign in.", prompt(terse = "Login"))]
#[derive(Debug, PartialEq)]
struct Login {
    #[elicit(prompt = "Who are you?")]
    user: String,
    #[elicit(secret, len = 8.., default = "changeme!")]
    password: String,
}

/// Answers every field with its own title.
struct Parrot;

impl Communicator for Parrot {
    async fn ask(&self, form: &Form) -> Result<Reply, ElicitError> {
        let fields = form.fields.iter();
        Ok(Reply::Accept(
            fields
                .map(|field| (field.key.clone(), json!(field.title)))
                .collect(),
        ))
    }
}

#[tokio::test]
async fn a_value_is_asked_round_by_round() {
    let person = Script::new()
        .accept(json!({ "value": "token" }))
        .accept(json!({ "value.0": "t" }));
    assert_eq!(
        Auth::elicit_with(&person, "How?").await,
        Ok(Auth::Token("t".into()))
    );
    assert_eq!(keys(&person.shown()), ["value", "value.0"]);
    assert_eq!(person.shown()[1].message, "How?");
}

#[tokio::test]
async fn a_dismissal_or_three_wrong_answers_are_errors() {
    assert_eq!(
        u8::elicit(&Script::new().decline()).await,
        Err(ElicitError::Declined)
    );
    assert_eq!(
        u8::elicit(&Script::new().cancel()).await,
        Err(ElicitError::Cancelled)
    );
    let error = Route::elicit(&Parrot).await.unwrap_err().to_string();
    assert!(error.contains("`port`"), "{error}");
}

#[tokio::test]
async fn a_style_falls_back_to_the_plain_prompt() {
    for (style, message) in [("terse", "Login"), ("pirate", "Please sign in.")] {
        let person = Script::new().decline().in_style(style);
        Login::elicit(&person).await.unwrap_err();
        let form = &person.shown()[0];
        assert_eq!(
            (&*form.message, form.fields[0].description.as_deref()),
            (message, Some("Who are you?"))
        );
    }
}

#[tokio::test]
async fn a_secret_is_asked_only_where_it_is_kept_and_is_never_shown() {
    let error = Login::elicit(&Parrot).await.unwrap_err().to_string();
    assert!(
        error.contains("password") && error.contains("secret"),
        "{error}"
    );

    let person = Script::new()
        .accept(json!({ "user": "ann", "password": "hunter2" }))
        .accept(json!({ "password": "hunter2!" }));
    assert_eq!(Login::elicit(&person).await.unwrap().password, "hunter2!");
    assert!(person.shown()[1].fields[0].secret);
    let shown = format!("{:?}", person.shown());
    assert!(
        !shown.contains("hunter2") && !shown.contains("changeme"),
        "{shown}"
    );
}
