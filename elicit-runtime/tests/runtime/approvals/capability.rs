//! Who can be asked, and what happens to those who cannot.

use elicit_runtime::testing::{Client, ClientError, Profile, Protocol, Script, json};
use elicit_runtime::{Actor, Reason, Server};

use crate::approvals::shop::{Shop, says};

const NEW: Protocol = Protocol::V2026_07_28;

#[tokio::test]
async fn a_declaration_without_modes_or_with_forms_can_be_asked() {
    for modes in [
        json!({}),
        json!({ "form": {} }),
        json!({ "form": {}, "url": {} }),
    ] {
        for protocol in Protocol::ALL {
            let shop = Shop::new();
            let profile = Profile::from(protocol).capabilities(json!({ "elicitation": modes }));
            let called = shop.buy(profile, &says("yes")).await;
            assert_eq!(shop.counts(), (1, 1), "{modes} on {protocol:?}");
            assert_eq!(
                called.rounds,
                usize::from(*protocol == NEW),
                "only new clients get state"
            );
        }
    }
}

#[tokio::test]
async fn urls_alone_or_no_declaration_cannot_be_asked() {
    for declared in [json!({}), json!({ "elicitation": { "url": {} } })] {
        for protocol in Protocol::ALL {
            let shop = Shop::new();
            let mut client = shop
                .connect(Profile::from(protocol).capabilities(declared.clone()))
                .await;
            let text = match client
                .call("buy", json!({ "item": "tea" }), &says("yes"))
                .await
            {
                Err(ClientError::Rpc {
                    code: -32021,
                    message,
                    data,
                    ..
                }) if *protocol == NEW => {
                    assert_eq!(
                        data["requiredCapabilities"],
                        json!({ "elicitation": { "form": {} } })
                    );
                    message
                }
                Ok(called) if called.is_error && *protocol != NEW => called.text,
                other => panic!("{declared} on {protocol:?}: {other:?}"),
            };
            assert!(
                text.contains("(capability)") && text.contains("Use a client"),
                "{text}"
            );
            assert_eq!(
                (shop.counts(), shop.reasons()),
                ((1, 0), vec![Reason::Capability])
            );
        }
    }
}

#[tokio::test]
async fn what_needs_no_question_runs_for_a_client_that_cannot_be_asked() {
    for protocol in Protocol::ALL {
        let shop = Shop::new();
        shop.books().price = 0;
        shop.buy(
            Profile::from(protocol).capabilities(json!({})),
            &Script::new(),
        )
        .await;
        assert_eq!(shop.counts(), (1, 1));
    }
}

#[tokio::test]
async fn an_opt_out_holds_for_its_callers_alone_and_approves_nothing() {
    for protocol in Protocol::ALL {
        let shop = Shop::new();
        let server = shop.server().opt_out(|caller| caller.actor().is_some());
        let mut asked = Client::connect(server, protocol).await.unwrap();
        let mut robot = asked
            .another(Profile::from(protocol).actor(Actor::new("robot")))
            .await
            .unwrap();

        let called = robot
            .call("buy", json!({ "item": "tea" }), &says("yes"))
            .await
            .unwrap();
        assert!(
            called.is_error && called.text.contains("(opt_out)"),
            "{called:?}"
        );
        assert_eq!(
            (shop.counts(), shop.reasons()),
            ((1, 0), vec![Reason::OptOut])
        );

        asked
            .call("buy", json!({ "item": "tea" }), &says("yes"))
            .await
            .unwrap();
        assert_eq!(shop.counts(), (2, 1));
    }
}

#[tokio::test]
async fn one_setting_makes_all_older_clients_incapable() {
    for protocol in Protocol::ALL {
        let shop = Shop::new();
        let mut client = Client::connect(shop.server().live_forms(false), protocol)
            .await
            .unwrap();
        let called = client
            .call("buy", json!({ "item": "tea" }), &says("yes"))
            .await
            .unwrap();
        if *protocol == NEW {
            assert_eq!(shop.counts(), (1, 1));
        } else {
            assert!(
                called.is_error && called.text.contains("(serving_path)"),
                "{called:?}"
            );
            assert_eq!(
                (shop.counts(), shop.reasons()),
                ((1, 0), vec![Reason::ServingPath])
            );
        }
    }
}

#[tokio::test]
async fn a_call_without_a_connection_has_nobody_to_approve_it() {
    let shop = Shop::new();
    let result = shop
        .server()
        .build()
        .unwrap()
        .call("buy", json!({ "item": "tea" }))
        .await;
    assert_eq!((result.is_error, shop.counts()), (Some(true), (1, 0)));
    assert_eq!(shop.reasons(), [Reason::ServingPath]);
}

#[tokio::test]
async fn a_clients_name_plays_no_part() {
    for name in ["claude-code", "cursor-vscode", ""] {
        for (declared, capable) in [(json!({}), false), (json!({ "elicitation": {} }), true)] {
            let mut client = Shop::new()
                .connect(Profile::new(NEW).capabilities(declared))
                .await;
            let meta =
                json!({ "io.modelcontextprotocol/clientInfo": { "name": name, "version": "1" } });
            let params = json!({ "name": "greet", "_meta": meta });
            assert_eq!(client.request("tools/call", params).await.is_ok(), capable);
        }
    }
}

#[tokio::test]
async fn a_filter_knows_the_client_and_whether_it_can_be_asked() {
    let forms = json!({ "elicitation": {} });
    let cards = json!({ "extensions": { "io.modelcontextprotocol/ui": {} } });
    type Configure = fn(Server) -> Server;
    let plain: Configure = |server| server;
    let cases: &[(_, Configure, _)] = &[
        (&forms, plain, true),
        (&cards, plain, false),
        (&json!({ "elicitation": { "url": {} } }), plain, false),
        (&forms, |server| server.opt_out(|_| true), false),
        #[cfg(feature = "cards")]
        (&cards, Server::cards, true),
        #[cfg(feature = "cards")]
        (&json!({}), Server::cards, false),
        #[cfg(feature = "pages")]
        (&json!({}), Server::local_pages, true),
    ];
    for protocol in [NEW, Protocol::V2025_11_25] {
        for &(declared, configure, can_ask) in cases {
            let server = configure(Shop::new().server()).filter(|caller, _| {
                let client = caller.client().unwrap();
                assert_eq!(
                    (&*client.name, &*client.version),
                    ("elicit-testing", env!("CARGO_PKG_VERSION"))
                );
                caller.can_ask()
            });
            let profile = Profile::new(protocol).capabilities(declared.clone());
            let mut client = Client::connect(server, profile).await.unwrap();
            let tools = client.list_tools().await.unwrap();
            assert_eq!(
                tools.iter().any(|tool| tool["name"] == "buy"),
                can_ask,
                "{declared}"
            );
        }
    }
}
