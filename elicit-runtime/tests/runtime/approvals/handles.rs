//! An approval is for a handle's value as it was when the question was shown.

use std::time::Duration;

use elicit_runtime::testing::{Client, Protocol, Script, json};
use elicit_runtime::{Handle, Handles, Server, Visited, elicit};

use crate::approvals::shop::{Flow, accept};

struct Cart(u8);

#[elicit(tool)]
fn open() -> Handle<Cart> {
    Handle::new(Cart(1))
}

#[elicit(tool)]
fn count(cart: Handle<Cart>) -> u8 {
    cart.0
}

#[elicit(tool, confirm = "Add one?")]
fn add(#[elicit(handle)] cart: &mut Cart) {
    cart.0 += 1;
}

#[elicit(tool, confirm = "Buy it all?")]
fn buy(#[elicit(take)] cart: Cart) -> u8 {
    cart.0
}

#[elicit(tool, confirm = "Buy every cart?")]
fn buy_all(carts: Handles<Cart>) -> usize {
    carts.into_iter().count()
}

#[elicit(tool)]
async fn pay(
    #[elicit(handle)] cart: &mut Cart,
    #[elicit(visit = "https://shop.example/pay", until = cart.0 > 1)] _: Visited,
) -> u8 {
    cart.0
}

#[elicit(tool)]
async fn top_up(#[elicit(handle)] cart: &mut Cart) {
    cart.0 += 1;
}

async fn with_a_cart() -> (Client, String) {
    let server = Server::new("test").module(module_path!());
    let mut client = Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap();
    let cart = client
        .call("open", json!({}), &Script::new())
        .await
        .unwrap()
        .text;
    (client, cart)
}

async fn about_to_confirm(client: &mut Client, mut flow: Flow) -> Flow {
    flow.step(client).await;
    flow.reply("confirm", accept(json!({ "decision": "yes" })))
}

#[tokio::test]
async fn a_change_to_the_value_voids_the_approval_and_a_look_or_a_question_does_not() {
    let (mut client, cart) = with_a_cart().await;
    let on_cart = |tool| Flow::new(tool, json!({ "cart": cart }));

    let stale = about_to_confirm(&mut client, on_cart("buy")).await;
    about_to_confirm(&mut client, on_cart("add"))
        .await
        .complete(&mut client)
        .await;
    assert!(stale.refusal(&mut client).await.contains("has changed"));

    let fresh = about_to_confirm(&mut client, on_cart("buy")).await;
    on_cart("count").send(&mut client).await.unwrap();
    on_cart("add").step(&mut client).await;
    assert_eq!(fresh.complete(&mut client).await, 2);
}

#[tokio::test]
async fn a_new_handle_voids_an_approval_for_all_of_them() {
    let (mut client, _) = with_a_cart().await;
    let flow = about_to_confirm(&mut client, Flow::new("buy_all", json!({}))).await;
    client
        .call("open", json!({}), &Script::new())
        .await
        .unwrap();
    assert!(flow.refusal(&mut client).await.contains("has changed"));
    let flow = about_to_confirm(&mut client, Flow::new("buy_all", json!({}))).await;
    assert_eq!(flow.complete(&mut client).await, 2);
}

/// The condition comes true only through a call that needs the same handle.
#[tokio::test(start_paused = true)]
async fn a_handle_is_free_while_the_person_is_away_on_a_visit() {
    for protocol in [Protocol::V2025_11_25, Protocol::V2026_07_28] {
        let (mut other, cart) = with_a_cart().await;
        let mut client = other.another(protocol).await.unwrap();
        let (arguments, person) = (json!({ "cart": cart }), Script::new().accept(json!({})));
        let meanwhile = async {
            tokio::time::sleep(Duration::from_secs(3)).await;
            other
                .call("top_up", arguments.clone(), &Script::new())
                .await
                .unwrap();
        };
        let (paid, ()) = tokio::join!(client.call("pay", arguments.clone(), &person), meanwhile);
        assert_eq!(paid.unwrap().text, "2");
    }
}
