//! The testing client as a caller on HTTP.

use elicit_runtime::testing::{Client, ClientError, Profile, Protocol, Script, json};
use elicit_runtime::{Actor, Call, Server, elicit};

#[derive(Debug, Clone)]
struct Plan(&'static str);

#[elicit(tool, confirm = "Tell?")]
fn whoami(call: &Call) -> String {
    let actor = call.caller().actor().map_or("nobody", Actor::id);
    let Some(request) = call.caller().http() else {
        return format!("{actor}, not on HTTP");
    };
    let tags: Vec<_> = request.headers.get_all("tag").iter().collect();
    let plan = request
        .extensions
        .get()
        .map_or("no plan", |Plan(plan)| plan);
    format!("{actor}, {}, {tags:?}, {plan}", request.uri)
}

fn open() -> Server {
    Server::new("open").module(module_path!())
}

fn guarded() -> Server {
    open().actor(|request| {
        let user = request.headers.get("user").ok_or("Sign in.")?;
        Ok::<_, &str>(Actor::new(user.to_str().unwrap()))
    })
}

async fn told(client: &mut Client) -> Result<String, ClientError> {
    let person = Script::new().accept(json!({ "decision": "yes" }));
    Ok(client.call("whoami", json!({}), &person).await?.text)
}

#[tokio::test]
async fn a_tool_sees_the_request_of_its_own_clients_profile() {
    for &protocol in Protocol::ALL {
        let plain = || Profile::new(protocol);
        let first = plain().header("tag", "first").actor(Actor::new("first"));
        let first = Client::connect(open(), first).await.unwrap();
        for (profile, expected) in [
            (plain(), "nobody, not on HTTP"),
            (plain().query("a=1&b"), "nobody, /mcp?a=1&b, [], no plan"),
            (plain().extension(Plan("pro")), "nobody, /mcp, [], pro"),
            (
                plain()
                    .header("Tag", "a")
                    .header("tag", "b")
                    .actor(Actor::new("ann")),
                r#"ann, /mcp, ["a", "b"], no plan"#,
            ),
        ] {
            let mut client = first.another(profile).await.unwrap();
            assert_eq!(told(&mut client).await.unwrap(), expected);
        }
    }
}

#[tokio::test]
async fn the_server_derives_the_actor_from_the_request_or_refuses_it() {
    for &protocol in Protocol::ALL {
        let ann = || Profile::new(protocol).actor(Actor::new("ann"));
        let mut ada = Client::connect(guarded(), ann().header("user", "ada"))
            .await
            .unwrap();
        assert_eq!(told(&mut ada).await.unwrap(), "ada, /mcp, [], no plan");

        let mut stranger = ada.another(ann().header("tag", "a")).await.unwrap();
        let refusal = told(&mut stranger).await.unwrap_err();
        assert_eq!(refusal.to_string(), "JSON-RPC error -32600: Sign in.");
    }
}

#[tokio::test]
async fn what_http_does_not_allow_is_refused_at_connection() {
    let plain = || Profile::new(Protocol::V2026_07_28);
    for profile in [
        plain().header("a b", "c"),
        plain().header("a", "\n"),
        plain().query("a b"),
    ] {
        let error = Client::connect(open(), profile).await.unwrap_err();
        assert!(error.to_string().contains("not valid in HTTP"), "{error}");
    }
}
