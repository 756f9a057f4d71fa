//! Every kind of parameter, among the same names.

use ask::{
    Approved, Call, Consent, Decision, Elicitation, Interview, Policy, Prepared, ToolError,
    Visited, elicit,
};

use crate::Plan;

shadow!(Result Option Some None Ok Err Vec Box Default From Into ToString ToOwned Tool Param Round Halt);

struct Cost;

impl Policy for Cost {
    const ID: &'static str = "cost";
    const VERSION: u32 = 1;
    type Proposal = u64;
    type Answer = Consent;

    async fn prepare(&self) -> core::result::Result<Prepared<u64>, ToolError> {
        core::result::Result::Ok(Prepared::Ask(5))
    }

    fn question(&self, cents: &u64) -> String {
        format!("Pay {cents}?")
    }

    fn decide(&self, _: &u64, answer: Consent) -> Decision {
        answer.into()
    }
}

#[elicit(tool, title = "Create", idempotent, crate = ask)]
fn create(
    #[elicit(len = 1..=40, default = "web")] name: &str,
    #[elicit(ask_missing)] plan: &Plan,
    #[elicit(ask, prompt = "Where is {name}?", prompt(terse = "Where?"), choices = ["eu", "us"])]
    region: String,
    #[elicit(ask, when = region == "eu")] vat: core::option::Option<u32>,
    #[elicit(visit = "https://example.com", until = name.is_empty())] _: Visited,
    #[elicit(policy = Cost)] cents: Approved<u64>,
) -> String {
    let Plan::Free = plan;
    region + name + &format!("{vat:?} {}", cents.into_inner())
}

#[elicit(tool, destructive, confirm(message = "Delete {name:?}?", when = guarded.starts_with(name), retype = name), crate = ask)]
fn delete(name: &str, #[elicit(context)] guarded: &std::sync::Arc<str>, call: &Call) {
    call.progress_with(1, core::option::Option::None, name);
}

#[elicit(tool, read_only, crate = ask)]
async fn chat(interview: &Interview) -> core::result::Result<u8, ask::ElicitError> {
    u8::elicit(interview).await
}
