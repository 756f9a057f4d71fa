//! A tool that runs only at the price that was shown.

use elicit_runtime::{Approved, Consent, Decision, Policy, Prepared, ToolError, elicit};

#[elicit]
struct Quote {
    cents: u64,
}

struct Cost {
    plan: Plan,
}

impl Policy for Cost {
    const ID: &'static str = "project-cost";
    const VERSION: u32 = 1;
    type Proposal = Quote;
    type Answer = Consent; // or any other elicitable type

    async fn prepare(&self) -> Result<Prepared<Quote>, ToolError> {
        let quote = Quote {
            cents: price_of(self.plan).await?,
        };
        Ok(if quote.cents == 0 {
            Prepared::Proceed(quote)
        } else {
            Prepared::Ask(quote)
        })
    }
    fn question(&self, quote: &Quote) -> String {
        format!("Pay {} cents a month?", quote.cents)
    }
    fn decide(&self, _: &Quote, answer: Consent) -> Decision {
        answer.into()
    }
}

/// Create a project.
#[elicit(tool)]
async fn create_project(
    name: String,
    plan: Plan,
    #[elicit(policy = Cost { plan: *plan })] quote: Approved<Quote>,
) -> String {
    format!(
        "{name}: {} cents, ref {}",
        quote.cents,
        quote.interaction_id()
    )
}

#[elicit]
#[derive(Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum Plan {
    Free,
    #[elicit(label = "Pro, $25 a month")]
    Pro,
}

/// Where a real server would ask its billing service.
async fn price_of(plan: Plan) -> Result<u64, ToolError> {
    Ok(match plan {
        Plan::Free => 0,
        Plan::Pro => 2500,
    })
}
