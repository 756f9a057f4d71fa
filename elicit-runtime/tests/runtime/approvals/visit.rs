//! URL mode: done when the server sees it done. Time is tokio's paused clock.

use std::time::Duration;

use elicit_runtime::form::Reply;
use elicit_runtime::testing::{Called, Client, ClientError, Profile, Protocol, Script, json};
use elicit_runtime::{Visited, elicit};

use crate::approvals::shop::{Flow, Shop};

const WITH_URLS: [Protocol; 2] = [Protocol::V2025_11_25, Protocol::V2026_07_28];

#[elicit(tool)]
async fn link(
    page: String,
    #[elicit(context)] shop: &Shop,
    #[elicit(visit = page, until = is_linked(shop).await, prompt = "Link your card.")] _: Visited,
) {
    shop.ran("");
}

async fn is_linked(shop: &Shop) -> bool {
    shop.books().currency == "linked"
}

async fn connect(shop: &Shop, profile: impl Into<Profile>) -> Client {
    Client::connect(shop.server().module(module_path!()), profile)
        .await
        .unwrap()
}

async fn links(
    shop: &Shop,
    profile: impl Into<Profile>,
    person: Script,
) -> Result<Called, ClientError> {
    let arguments = json!({ "page": "https://shop.example/link" });
    connect(shop, profile)
        .await
        .call("link", arguments, &person)
        .await
}

#[tokio::test(start_paused = true)]
async fn the_tool_runs_once_the_condition_holds_and_then_asks_no_more() {
    for protocol in WITH_URLS {
        let shop = Shop::new();
        let browser = shop.clone();
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_secs(10)).await;
            browser.books().currency = "linked";
        });
        let called = links(&shop, protocol, Script::new().accept(json!({})))
            .await
            .unwrap();
        assert_eq!((called.forms.len(), shop.counts().1), (1, 1));

        links(
            &shop,
            Profile::new(protocol).capabilities(json!({})),
            Script::new(),
        )
        .await
        .unwrap();
        assert_eq!(shop.counts().1, 2);
    }
}

#[tokio::test]
async fn a_visit_goes_under_its_own_key() {
    let mut client = connect(&Shop::new(), Protocol::V2026_07_28).await;
    let asked = Flow::new("link", json!({ "page": "https://shop.example/" }))
        .step(&mut client)
        .await;
    let params = &asked["visit"]["params"];
    assert_eq!(
        [&params["mode"], &params["message"], &params["url"]],
        ["url", "Link your card.", "https://shop.example/"]
    );
}

#[tokio::test(start_paused = true)]
async fn the_clients_word_is_not_enough() {
    for protocol in WITH_URLS {
        let shop = Shop::new();
        let person = Script::new().otherwise(|_| Reply::accept(json!({})));
        assert!(links(&shop, protocol, person).await.unwrap().is_error);
        let declined = links(&shop, protocol, Script::new().decline())
            .await
            .unwrap();
        assert_eq!(
            (declined.structured, shop.counts().1),
            (json!({ "status": "declined" }), 0)
        );
    }
}

#[tokio::test]
async fn a_visit_needs_the_url_capability() {
    let shop = Shop::new();
    let forms_only = |protocol| Profile::new(protocol).capabilities(json!({ "elicitation": {} }));
    for profile in [
        forms_only(Protocol::V2025_11_25),
        Profile::new(Protocol::V2025_06_18),
    ] {
        let called = links(&shop, profile, Script::new()).await.unwrap();
        assert!(
            called.is_error && called.text.contains("URL elicitation"),
            "{called:?}"
        );
    }
    let error = links(&shop, forms_only(Protocol::V2026_07_28), Script::new()).await;
    let Err(ClientError::Rpc {
        code: -32021, data, ..
    }) = error
    else {
        panic!("{error:?}")
    };
    assert_eq!(
        data["requiredCapabilities"],
        json!({ "elicitation": { "url": {} } })
    );
    assert_eq!(shop.counts().1, 0);
}

#[tokio::test]
async fn only_a_web_page_is_offered() {
    let mut client = connect(&Shop::new(), Protocol::V2026_07_28).await;
    for page in [
        "javascript:alert(1)",
        "",
        "https://",
        "http:///path",
        "https://?a=b",
        "https://user@:80",
        "https://a.example/\u{202e}",
        "https://a.example/\n",
    ] {
        let text = Flow::new("link", json!({ "page": page }))
            .refusal(&mut client)
            .await;
        assert!(text.contains("not a plain http or https URL"), "{text}");
    }
}

#[tokio::test]
async fn urls_declared_on_too_old_a_protocol_are_blamed_on_the_protocol() {
    for (modes, cause) in [
        (
            json!({ "form": {}, "url": {} }),
            "protocol version has no URL elicitation",
        ),
        (json!({ "form": {} }), "has not declared"),
    ] {
        let profile =
            Profile::new(Protocol::V2025_06_18).capabilities(json!({ "elicitation": modes }));
        let called = links(&Shop::new(), profile, Script::new()).await.unwrap();
        assert!(called.is_error && called.text.contains(cause), "{called:?}");
    }
}
