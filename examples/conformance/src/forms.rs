//! Tools whose forms the suite inspects on a 2025-11-25 session.

use elicit_runtime::elicit;

#[elicit]
struct Account {
    /// Your user name.
    username: String,
    /// Your email address.
    #[elicit(format = "email")]
    email: String,
}

/// Ask for an account, with a message of the caller's.
#[elicit(tool)]
fn test_elicitation(
    message: String,
    #[elicit(ask, prompt = "{message}")] account: Account,
) -> String {
    format!("{message}: {} <{}>", account.username, account.email)
}

// The suite wants a plain `enum` here and in `Plain`. That is sent when each label is its value.
#[elicit]
#[serde(rename_all = "lowercase")]
enum Status {
    #[elicit(label = "active")]
    Active,
    #[elicit(label = "inactive")]
    Inactive,
    #[elicit(label = "pending")]
    Pending,
}

/// Check your profile.
#[elicit]
struct Profile {
    #[elicit(default = "John Doe")]
    name: String,
    #[elicit(default = 30)]
    age: u8,
    #[elicit(default = 95.5)]
    score: f64,
    #[elicit(default = Status::Active)]
    status: Status,
    #[elicit(default = true)]
    verified: bool,
}

/// Ask with a default for each kind of field.
#[elicit(tool)]
fn test_elicitation_sep1034_defaults(#[elicit(ask)] profile: Profile) -> Profile {
    profile
}

#[elicit]
#[serde(rename_all = "lowercase")]
enum Plain {
    #[elicit(label = "option1")]
    Option1,
    #[elicit(label = "option2")]
    Option2,
    #[elicit(label = "option3")]
    Option3,
}

#[elicit]
#[serde(rename_all = "lowercase")]
enum Labelled {
    #[elicit(label = "First")]
    Value1,
    #[elicit(label = "Second")]
    Value2,
    #[elicit(label = "Third")]
    Value3,
}

/// Pick some.
#[elicit]
#[serde(rename_all = "camelCase")]
struct Picks {
    untitled_single: Plain,
    titled_single: Labelled,
    untitled_multi: Vec<Plain>,
    titled_multi: Vec<Labelled>,
}

/// Ask for choices and multi-selects, with labels and without.
#[elicit(tool)]
fn test_elicitation_sep1330_enums(#[elicit(ask)] picks: Picks) -> Picks {
    picks
}
