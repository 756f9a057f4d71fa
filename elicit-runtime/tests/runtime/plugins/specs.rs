//! What types say of themselves, in Rust and through the spec plugin.

use std::collections::BTreeMap;

use elicit_runtime::spec::{Pattern, SpecPlugin};
use elicit_runtime::{ElicitComplete, ElicitIntrospect, ElicitSpec, Plugin, Server, Tools, elicit};
use serde_json::{Value, json};

use crate::plugins::{names, refusal, result};

/// A web site.
#[elicit(requires = "the host is yours", ensures = "it is served")]
#[elicit(spec(cost = "$5 a month"), spec(cost = "traffic is extra"))]
struct Site {
    /// Where it is served.
    #[elicit(len = 1..=40, pattern = "^[a-z]+$")]
    host: String,
    #[elicit(range = 1..=16, default = 2)]
    replicas: u8,
    #[serde(rename = "a\"]-->")]
    auth: Option<Auth>,
    mirrors: BTreeMap<String, Vec<Site>>,
    #[elicit(with = Order)]
    order: std::cmp::Ordering,
}

#[elicit]
enum Auth {
    /// Anyone may read.
    #[elicit(label = "No login")]
    Open,
    Basic {
        #[elicit(len = ..=1)]
        users: Option<Vec<Pair<u8>>>,
        #[elicit(secret, default = "hunter2")]
        password: String,
    },
}

#[elicit]
struct Pair<T>(T, T);

#[elicit(remote = std::cmp::Ordering)]
enum Order {
    Less,
    Equal,
    Greater,
}

#[elicit(newtype, forward(display, from_str))]
struct Ipv4Addr(std::net::Ipv4Addr);

mod billing {
    #[elicit_runtime::elicit]
    pub struct Site {
        pub cents: u32,
    }
}

#[elicit(tool, read_only)]
fn count(sites: &[Site]) -> usize {
    sites.len()
}

#[elicit(tool, confirm = "Charge it?")]
fn charge() -> Option<&'static billing::Site> {
    Some(&billing::Site { cents: 500 })
}

fn server() -> Server {
    Server::new("sites").module(module_path!())
}

fn readers_tools() -> Tools {
    let server = server().filter(|_, tool| tool.read_only);
    server.plugin(SpecPlugin::new()).build().unwrap()
}

async fn types(tools: &Tools) -> Vec<Value> {
    let list = result(tools, "list_types", json!({})).await;
    let types = list["types"].as_array().unwrap().iter();
    types.map(|one| one["name"].clone()).collect()
}

fn said<T: ElicitComplete>(category: &str) -> Vec<String> {
    let spec = T::type_spec();
    let entries = spec.category(category).iter().cloned();
    let line = entries.map(|one| format!("{}: {}", one.label.unwrap_or_default(), one.description));
    line.collect()
}

#[test]
fn every_type_has_a_name_and_a_pattern() {
    fn of<T: ElicitComplete>() -> (String, Pattern) {
        (T::metadata().type_name, T::pattern())
    }
    for (actual, name, pattern) in [
        (of::<Site>(), "Site", Pattern::Survey),
        (of::<Order>(), "std::cmp::Ordering", Pattern::Select),
        (of::<Ipv4Addr>(), "std::net::Ipv4Addr", Pattern::Primitive),
        (of::<Pair<Vec<Site>>>(), "Pair<Vec<Site>>", Pattern::Survey),
        (of::<bool>(), "bool", Pattern::Affirm),
        (
            of::<Option<(u8, [Auth; 2])>>(),
            "Option<(u8, [Auth; 2])>",
            Pattern::Optional,
        ),
        (
            of::<Vec<Order>>(),
            "Vec<std::cmp::Ordering>",
            Pattern::Collection,
        ),
    ] {
        assert_eq!(actual, (name.to_owned(), pattern));
    }
}

#[test]
fn a_spec_says_what_the_declaration_does() {
    let fields = [
        "host: `String`. Where it is served.",
        "replicas: `u8`, by default 2",
        "a\"]-->: `Option<Auth>`, optional",
        "mirrors: `BTreeMap<String, Vec<Site>>`",
        "order: `std::cmp::Ordering`",
    ];
    assert_eq!(said::<Site>("fields"), fields);
    let bounds = [
        "host: 1 to 40 characters",
        "host: matches `^[a-z]+$`",
        "replicas: a number from 1 to 16",
    ];
    assert_eq!(said::<Site>("bounds")[..3], bounds);
    assert_eq!(said::<Site>("requires"), [": the host is yours"]);
    assert_eq!(said::<Site>("ensures"), [": it is served"]);
    assert_eq!(said::<Site>("cost"), [": $5 a month", ": traffic is extra"]);
    assert_eq!(
        said::<Auth>("variants")[0],
        "Open: No login. Anyone may read."
    );
    assert_eq!(said::<Auth>("bounds"), ["Basic.users: at most 1 item"]);
    assert_eq!(
        said::<Order>("source")[..2],
        ["crate: std", "type: runtime::plugins::specs::Order"]
    );
}

#[test]
fn a_secrets_default_is_not_told() {
    let password = &Auth::metadata().variants[1].fields[1];
    assert!(password.secret && !password.required);
    assert!(!format!("{:?} {:?}", Auth::metadata(), Auth::type_spec()).contains("hunter2"));
}

#[tokio::test]
async fn only_the_types_of_the_callers_tools_are_shown() {
    let read = ["Auth", "Pair<u8>", "Site", "std::cmp::Ordering"];
    assert_eq!(types(&readers_tools()).await, read);

    let plugin = SpecPlugin::new().including::<Pair<bool>>();
    let all = types(&server().plugin(plugin).build().unwrap()).await;
    let sites = [
        "runtime::plugins::specs::Site",
        "runtime::plugins::specs::billing::Site",
    ];
    assert_eq!(all[..3], ["Auth", "Pair<bool>", "Pair<u8>"]);
    assert_eq!(all[3..], [sites[0], sites[1], "std::cmp::Ordering"]);
}

#[tokio::test]
async fn a_type_is_outlined_and_then_explored() {
    let tools = readers_tools();
    let site = result(&tools, "describe_type", json!({ "name": "Site" })).await;
    assert_eq!(site["summary"], "A web site.");
    let categories = site["categories"].as_array().unwrap().iter();
    let categories: Vec<_> = categories.map(|one| &one["name"]).collect();
    assert_eq!(
        categories,
        ["fields", "bounds", "requires", "ensures", "source", "cost"]
    );

    let explore = |name, category| json!({ "name": name, "category": category });
    let order = result(&tools, "explore_type", explore("Ordering", "variants")).await;
    assert_eq!(order["name"], "std::cmp::Ordering");
    assert_eq!(order["entries"][2]["label"], "Greater");
    let none = result(&tools, "explore_type", explore("Site", "variants")).await;
    assert_eq!(none["entries"], json!([]));
    let text = refusal(&tools, "explore_type", explore("Site", "price")).await;
    assert!(text.ends_with("`source`, `cost`."), "{text}");
}

#[tokio::test]
async fn an_unknown_name_gets_the_nearest() {
    let tools = server().plugin(SpecPlugin::new()).build().unwrap();
    for (name, nearest) in [
        ("cmp::Odering", "`std::cmp::Ordering`"),
        ("auth", "`Auth`"),
        (
            "Site",
            "`runtime::plugins::specs::Site`, `runtime::plugins::specs::billing::Site`",
        ),
    ] {
        let text = refusal(&tools, "describe_type", json!({ "name": name })).await;
        assert!(
            text.contains(&format!("The nearest are {nearest}")),
            "{text}"
        );
    }
}

#[tokio::test]
async fn a_graph_has_each_type_once_and_keeps_names_as_text() {
    let graph = result(&readers_tools(), "graph_type", json!({ "name": "Site" })).await;
    let expected = r#"graph TD
    t0["Site"]
    t1["std::cmp::Ordering"]
    t2["Auth"]
    t3["Pair#60;u8#62;"]
    t0 -->|"a#34;]--#62;"| t2
    t0 -->|"mirrors"| t0
    t0 -->|"order"| t1
    t2 -->|"Basic.users"| t3
"#;
    assert_eq!(graph["result"], expected);
}

#[test]
fn the_plugin_can_be_named_or_lazy() {
    let served = |plugin| names(&Server::new("specs").plugin(plugin).build().unwrap());
    assert_eq!(
        served(SpecPlugin::new().named("spec"))[0],
        "spec__describe_type"
    );
    assert_eq!(served(SpecPlugin::new().lazy()), ["types"]);
}

#[test]
fn a_field_that_is_known_by_its_schema_has_the_name_of_its_type() {
    #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Price(u32);

    #[elicit]
    struct Line {
        #[elicit(from_schema)]
        price: Option<Price>,
        #[schemars(extend("enum" = ["a", "b"]))]
        grade: String,
    }

    let fields = Line::metadata().fields;
    let names = Vec::from_iter(fields.iter().map(|field| &field.type_name));
    assert_eq!(names, ["Option<Price>", "String"]);
}
