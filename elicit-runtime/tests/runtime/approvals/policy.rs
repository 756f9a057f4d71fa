//! What a policy decides, and what the operator may overrule.

use std::time::Duration;

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Called, Client, Protocol, Script, approved, json};
use elicit_runtime::{
    Approved, Communicator, Decision, Policy, Prepared, Reason, Server, ToolError, elicit,
};

use crate::approvals::shop::{Flow, Shop, accept, says};
use crate::people::Careless;

#[elicit]
struct Offer {
    cents: u64,
    #[serde(skip)]
    fresh: bool,
}

#[elicit]
struct Budget {
    #[elicit(default = 1000)]
    cents: u64,
}

/// Runs if the person's budget covers the price, which it looks at twice.
struct Within<'a>(&'a Shop);

impl Policy for Within<'_> {
    const ID: &'static str = "budget";
    const VERSION: u32 = 3;
    type Proposal = Offer;
    type Answer = Budget;

    async fn prepare(&self) -> Result<Prepared<Offer>, ToolError> {
        let mut books = self.0.books();
        books.prepared += 1;
        let offer = Offer {
            cents: books.price,
            fresh: true,
        };
        Ok(if offer.cents == 0 {
            Prepared::Proceed(offer)
        } else {
            Prepared::Ask(offer)
        })
    }

    fn question(&self, offer: &Offer) -> String {
        format!("It costs {}. What is your budget?", offer.cents)
    }

    fn decide(&self, offer: &Offer, budget: Budget) -> Decision {
        match budget.cents {
            0 => Decision::Decline,
            cents if cents < offer.cents => Decision::AskAgain("that is too little".into()),
            _ => Decision::Run,
        }
    }

    async fn recheck(&self, offer: &Offer) -> Result<Option<Offer>, ToolError> {
        let cents = self.0.books().price;
        Ok((cents != offer.cents).then_some(Offer { cents, fresh: true }))
    }

    fn declined(&self, offer: &Offer) -> Option<String> {
        Some(format!("Saved {} {{cents}}.", offer.cents))
    }

    fn cancelled(&self, _: &Offer) -> Option<String> {
        Some("Maybe later.".into())
    }

    fn refusal(reason: Reason) -> Option<String> {
        (reason == Reason::StateExpired).then(|| "The offer has lapsed.".into())
    }
}

#[elicit(tool)]
fn rent(
    #[elicit(context)] shop: &Shop,
    #[elicit(policy = Within(shop))] offer: Approved<Offer>,
) -> (u64, bool) {
    shop.ran(offer.interaction_id());
    (offer.cents, offer.fresh)
}

async fn connect(shop: &Shop, protocol: &Protocol) -> Client {
    Client::connect(shop.server().module(module_path!()), protocol)
        .await
        .unwrap()
}

async fn rents(shop: &Shop, protocol: &Protocol, person: impl Communicator) -> Called {
    connect(shop, protocol)
        .await
        .call("rent", json!({}), &person)
        .await
        .unwrap()
}

fn budget(cents: u64) -> Script {
    Script::new().accept(json!({ "cents": cents }))
}

#[tokio::test]
async fn a_policy_may_ask_again_and_the_body_gets_the_proposal_as_deserialized() {
    for protocol in Protocol::ALL {
        let shop = Shop::new();
        let called = rents(&shop, protocol, budget(1).accept(json!({ "cents": 600 }))).await;
        assert!(
            called.forms[1]
                .message
                .starts_with("Cents: that is too little"),
            "{called:?}"
        );
        assert_eq!(
            (&called.structured["result"], shop.counts()),
            (&json!([500, false]), (1, 1))
        );

        shop.books().price = 0;
        let called = rents(&shop, protocol, Script::new()).await;
        assert_eq!(called.structured["result"], json!([0, false]));
    }
}

#[tokio::test]
async fn an_empty_accept_never_approves_even_where_defaults_would() {
    for answers in [
        json!({}),
        json!({ "cents": null }),
        json!({ "cents": "" }),
        json!({ "x": 1 }),
    ] {
        for protocol in Protocol::ALL {
            let shop = Shop::new();
            let called = rents(&shop, protocol, Careless::new([answers.clone()])).await;
            assert_eq!(
                (called.is_error, shop.counts()),
                (true, (1, 0)),
                "{answers}"
            );
        }
    }
}

#[tokio::test]
async fn a_changed_price_is_asked_again_in_place_of_the_run() {
    for protocol in Protocol::ALL {
        let shop = Shop::new();
        let market = shop.clone();
        let person = Script::new().otherwise(move |_| {
            market.books().price = 700;
            Reply::accept(json!({ "cents": 900 }))
        });
        let called = rents(&shop, protocol, person).await;
        let messages: Vec<_> = called
            .forms
            .iter()
            .map(|form| &form.message[..12])
            .collect();
        assert_eq!(messages, ["It costs 500", "It costs 700"]);
        assert_eq!(
            (&called.structured["result"][0], shop.counts()),
            (&json!(700), (1, 1))
        );
    }
}

#[tokio::test]
async fn the_text_of_each_ending_is_the_policys_and_never_a_template() {
    let shop = Shop::new();
    for protocol in Protocol::ALL {
        assert_eq!(
            rents(&shop, protocol, budget(0)).await.text,
            "Saved 500 {cents}."
        );
        assert_eq!(
            rents(&shop, protocol, Script::new().decline()).await.text,
            "Saved 500 {cents}."
        );
        assert_eq!(
            rents(&shop, protocol, Script::new().cancel()).await.text,
            "Maybe later."
        );
    }
    let mut client = connect(&shop, &Protocol::V2026_07_28).await;
    let mut flow = Flow::new("rent", json!({}));
    flow.step(&mut client).await;
    client.advance(Duration::from_secs(120));
    let flow = flow.reply("offer", accept(json!({ "cents": 900 })));
    assert_eq!(flow.refusal(&mut client).await, "The offer has lapsed.");
    assert_eq!(shop.counts().1, 0);
}

#[tokio::test]
async fn a_failed_preparation_asks_nothing_and_runs_nothing() {
    let shop = Shop::new();
    let mut client = shop.connect(Protocol::V2026_07_28).await;
    let text = Flow::new("buy", json!({ "item": "unicorn" }))
        .refusal(&mut client)
        .await;
    assert_eq!(
        (&*text, shop.counts()),
        ("there is no price for that", (1, 0))
    );
}

#[tokio::test]
async fn each_run_that_needed_no_question_has_an_id_of_its_own() {
    let shop = Shop::new();
    shop.books().price = 0;
    for protocol in Protocol::ALL {
        assert_eq!(
            shop.buy(protocol, &Script::new()).await.text,
            "tea for 0 (Unneeded)"
        );
    }
    let mut ids = shop.books().runs.clone();
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), 3);
}

#[tokio::test]
async fn a_waiver_covers_one_tool_and_shows_in_the_body_and_the_event() {
    let shop = Shop::new();
    let mut client = Client::connect(shop.server().waive("buy"), Protocol::V2026_07_28)
        .await
        .unwrap();
    let result = Flow::new("buy", json!({ "item": "tea" }))
        .complete(&mut client)
        .await;
    assert_eq!(
        (result, shop.reasons()),
        (json!("tea for 500 (Waived)"), vec![Reason::Waived])
    );

    let called = client
        .call("drop_database", json!({ "db": "a" }), &says("no"))
        .await
        .unwrap();
    assert_eq!((called.forms.len(), shop.counts()), (1, (1, 1)));
}

#[test]
fn a_needless_waiver_and_a_longer_lifetime_stop_the_start() {
    let problem = |server: Server| server.build().unwrap_err().to_string();
    let server = || Shop::new().server();
    assert!(problem(server().waive("greet")).contains("no tool that has an approval"));
    assert!(problem(server().approval_lifetime(Duration::from_secs(121))).contains("120s"));
}

#[test]
fn a_protected_tool_stays_an_ordinary_function() {
    let shop = Shop::new();
    assert_eq!(
        rent(
            &shop,
            approved(
                Offer {
                    cents: 1,
                    fresh: true
                },
                "id"
            )
        ),
        (1, true)
    );
    assert_eq!(shop.books().runs, ["id"]);
}
