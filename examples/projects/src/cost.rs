//! The approval in front of `create_project`: nobody is charged a price that they were not shown.

use elicit_runtime::{Consent, Decision, Policy, Prepared, ToolError, elicit};

use crate::settings::{Name, Plan, Settings};
use crate::store::Account;

pub struct Cost<'a> {
    pub account: &'a Account,
    pub name: &'a Name,
    pub settings: &'a Settings,
}

/// What is approved. It travels with the client, signed, so any replica can finish the call.
#[elicit]
pub struct Quote {
    /// Each item, with its price in cents a month.
    items: Vec<(String, u32)>,
}

impl Quote {
    fn of(settings: &Settings) -> Self {
        let plan = match settings.plan {
            Plan::Free => 0,
            Plan::Pro => 2500,
        };
        let extra_replicas = u32::from(settings.replicas.saturating_sub(2));
        let items = [
            ("Pro plan", plan),
            ("Extra replicas", extra_replicas * 500),
            (
                "Nightly backup",
                settings.backup.as_ref().map_or(0, |_| 300),
            ),
        ];
        let charged = items.into_iter().filter(|(_, cents)| *cents > 0);
        Self {
            items: charged.map(|(item, cents)| (item.into(), cents)).collect(),
        }
    }

    pub fn cents(&self) -> u32 {
        self.items.iter().map(|(_, cents)| cents).sum()
    }
}

impl Policy for Cost<'_> {
    const ID: &'static str = "project-cost";
    const VERSION: u32 = 1;
    type Proposal = Quote;
    type Answer = Consent;

    async fn prepare(&self) -> Result<Prepared<Quote>, ToolError> {
        self.account.read()?.check_unused(self.name)?;
        let quote = Quote::of(self.settings);
        Ok(match quote.cents() {
            0 => Prepared::Proceed(quote),
            _ => Prepared::Ask(quote),
        })
    }

    fn question(&self, quote: &Quote) -> String {
        let total = dollars(quote.cents());
        let mut lines = vec![format!("Create {} for {total} a month?", self.name)];
        for (item, cents) in &quote.items {
            lines.push(format!("- {item}: {}", dollars(*cents)));
        }
        lines.join("\n")
    }

    fn decide(&self, _: &Quote, answer: Consent) -> Decision {
        answer.into()
    }

    fn declined(&self, _: &Quote) -> Option<String> {
        let name = self.name;
        Some(format!(
            "The price was declined, so {name} was not created and nothing was charged."
        ))
    }
}

fn dollars(cents: u32) -> String {
    format!("${}.{:02}", cents / 100, cents % 100)
}
