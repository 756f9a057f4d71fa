//! Evidence composes, has no size, and shows in a tool's description.

use elicit_runtime::testing::json;
use elicit_runtime::{And, Established, Prop, Proposition, Server, VerifiedWorkflow, both, elicit};

use crate::workflows::{connect, value};

/// The order is paid for.
#[elicit(prop)]
struct Paid;

#[elicit(prop)]
struct Packed;

/// Pay for the order.
#[elicit(tool)]
fn pay(cents: u32) -> Result<(u32, Established<Paid>), &'static str> {
    let change = cents.checked_sub(100).ok_or("too little")?;
    Ok((change, Paid::established()))
}

#[elicit(tool)]
fn rush() -> Established<And<Packed, And<Paid, Packed>>> {
    both(
        Packed::established(),
        both(Paid::established(), Packed::established()),
    )
}

#[test]
fn evidence_composes_and_has_no_size() {
    let all = rush();
    assert_eq!(size_of_val(&all), 0);
    assert_eq!(format!("{:?}", all.left()), "Established<Packed>");
    assert_eq!(
        format!("{:?}", all.right()),
        "Established<And<Paid, Packed>>"
    );
}

#[test]
fn a_conjunction_gives_its_parts() {
    type All = And<Packed, And<Paid, Packed>>;
    let names = |all: &[&Proposition]| all.iter().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!(
        names(All::PROPOSITION.parts()),
        ["Packed", "And<Paid, Packed>"]
    );
    assert_eq!(names(&All::propositions()), ["Packed", "Paid"]);
    assert_eq!(
        names(&Proposition::declared_in(module_path!())),
        ["Packed", "Paid"]
    );
    assert!(Proposition::declared_in("runtime::workflows::prop").is_empty());
}

#[tokio::test]
async fn evidence_goes_in_the_description_and_not_in_the_result() {
    let mut client = connect(Server::new("shop").module(module_path!())).await;
    let tools = client.list_tools().await.unwrap();
    let paid = "Establishes `Paid`: The order is paid for.";
    assert_eq!(
        tools[0]["description"],
        format!("Pay for the order.\n\n{paid}")
    );
    assert_eq!(
        tools[0]["outputSchema"]["properties"]["result"]["type"],
        "integer"
    );
    assert_eq!(
        tools[1]["description"],
        format!("Establishes `Packed`.\n{paid}")
    );
    assert_eq!(value(&mut client, "pay", json!({"cents": 130})).await, 30);
    assert_eq!(value(&mut client, "rush", json!({})).await, json!(null));
}
