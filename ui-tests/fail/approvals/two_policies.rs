use elicit_runtime::{Approved, Consent, Decision, Policy, Prepared, ToolError, elicit};

struct Cost;

impl Policy for Cost {
    const ID: &'static str = "cost";
    const VERSION: u32 = 1;
    type Proposal = u64;
    type Answer = Consent;

    async fn prepare(&self) -> Result<Prepared<u64>, ToolError> { Ok(Prepared::Ask(1)) }
    fn question(&self, _: &u64) -> String { "Pay?".into() }
    fn decide(&self, _: &u64, answer: Consent) -> Decision { answer.into() }
}

#[elicit(tool)]
fn buy(#[elicit(policy = Cost)] _: Approved<u64>, #[elicit(policy = Cost)] _: Approved<u64>) {}

fn main() {}
