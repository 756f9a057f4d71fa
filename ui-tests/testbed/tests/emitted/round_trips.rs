//! Calls are recorded, recovered, built and run, and the program does what the server did.

use std::fs;
use std::path::PathBuf;

use elicit_runtime::testing::{Called, Client, Protocol, Script, Value, json};
use elicit_runtime::{Limits, Plugin, Recorder, Recording, Server, Toolset};
use testbed::Binary;
use workshop::foreign::Version;
use workshop::state::{Printer, Tickets};
use workshop::traits::{Adding, Defaulting, Parsing, Shelf, SortingTools, Stepping};

/// A server that records, and the file that its tools write to.
struct Bench {
    client: Client,
    directory: PathBuf,
    file: PathBuf,
}

fn factories() -> Toolset {
    Toolset::group("factories")
        .with(Parsing::of::<std::net::IpAddr>("ip"))
        .with(Parsing::of::<chrono::DateTime<chrono::Utc>>("time"))
        .with(Parsing::of::<Version>("version"))
        .with(Defaulting::of::<Version>("version"))
        .with(Defaulting::of::<std::collections::HashMap<String, Vec<u8>>>("map"))
        .with(Adding::of::<f64, f64>("float"))
        .with(Stepping::of::<std::ops::Range<u8>>("range"))
        .with(SortingTools::of::<Shelf>("shelf"))
}

/// Adds the time crates as the program of literals has them, since with other features of theirs
/// the runtime would be built a second time. A program that names one must have asked for it itself.
fn with_time_crates(cargo_toml: &str, main_rs: &str) -> String {
    let mut cargo_toml = cargo_toml.to_owned();
    for (name, version) in [("chrono", "0.4"), ("jiff", "1")] {
        if cargo_toml.contains("workshop") && !main_rs.contains(name) {
            cargo_toml += &format!("\n[dependencies.{name}]\nversion = \"{version}\"\n");
        }
    }
    cargo_toml
}

impl Bench {
    async fn new(name: &str, protocol: Protocol) -> Self {
        let name = format!("workshop-{name}-{}", std::process::id());
        let directory = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        let file = directory.join("work");
        let server = Server::new("workshop")
            .module("workshop")
            .plugin(Tickets::from(1))
            .plugin(Tickets::from(100).named("vip"))
            .plugin(factories())
            .context(Printer(file.clone()))
            .plugin(Recorder::new().save_in(directory.join("logs")));
        let client = Client::connect(server, protocol).await.unwrap();
        Self {
            client,
            directory,
            file,
        }
    }

    async fn ask(&mut self, tool: &str, arguments: Value, person: Script) -> Called {
        self.client.call(tool, arguments, &person).await.unwrap()
    }

    async fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let called = self.ask(tool, arguments, Script::new()).await;
        assert!(!called.is_error, "{tool}: {}", called.text);
        called
            .structured
            .get("result")
            .unwrap_or(&called.structured)
            .clone()
    }

    /// The text of the one saved log.
    fn log(&self) -> String {
        let mut logs = fs::read_dir(self.directory.join("logs")).unwrap();
        fs::read_to_string(logs.next().unwrap().unwrap().path()).unwrap()
    }

    /// Builds the recovered program, which must be the one in the saved log too.
    async fn recover(&mut self) -> Binary {
        let recovered = self.call("code__recover", json!({})).await;
        let saved = Recording::read(self.log())
            .unwrap()
            .project("recovered")
            .unwrap();
        assert_eq!(json!(saved), recovered);
        let cargo_toml = with_time_crates(&saved.cargo_toml, &saved.main_rs);
        let binary = testbed::project!(&saved.main_rs, cargo_toml).build();
        assert_eq!(binary.warnings(), "", "{}", saved.main_rs);
        binary
    }

    /// What has been written so far. The file is then gone.
    fn work(&self) -> String {
        let work = fs::read_to_string(&self.file).unwrap();
        fs::remove_file(&self.file).unwrap();
        work
    }
}

impl Drop for Bench {
    /// Values write to the file as they are dropped, so they go first.
    fn drop(&mut self) {
        self.client.advance(Limits::default().handle_idle);
        fs::remove_dir_all(&self.directory).ok();
    }
}

#[tokio::test]
async fn a_nested_asked_argument_becomes_a_literal() {
    let person = |decision| {
        Script::new()
            .accept(json!({"address.street": "\"Elm\" {St} \\ 1", "lines": 2, "wrapping": true}))
            .accept(json!({"lines.0.item": "nails", "lines.0.count": 40, "lines.1.item": "saw", "wrapping.value": "Gift"}))
            .accept(json!({"wrapping.value.card": "for\nyou"}))
            .accept(json!({"decision": decision}))
    };
    for protocol in [Protocol::V2026_07_28, Protocol::V2025_06_18] {
        let mut bench = Bench::new("asked", protocol).await;
        let arguments = json!({"file": bench.file});
        let declined = bench.ask("place", arguments.clone(), person("no")).await;
        assert_eq!(declined.structured["status"], "declined");
        let empty = Script::new()
            .accept(json!({"address.street": "", "lines": 0, "wrapping": false}))
            .accept(json!({"decision": "yes"}));
        assert_eq!(
            bench.ask("place", arguments.clone(), empty).await.text,
            "the order is empty"
        );
        assert_eq!(
            bench
                .ask("place", arguments, person("yes"))
                .await
                .structured["result"],
            2
        );

        let work = bench.work();
        assert!(work.contains("Gift { card: \"for\\nyou\" }"), "{work}");
        assert_eq!(bench.recover().await.run(), "2\n");
        assert_eq!(bench.work(), work);
    }
}

#[tokio::test]
async fn every_way_of_passing_a_value_compiles() {
    let mut bench = Bench::new("values", Protocol::V2026_07_28).await;
    let file = bench.file.clone();
    bench
        .call(
            "label",
            json!({"file": file, "sizes": [], "marks": {}, "rank": "Less"}),
        )
        .await;
    let full = json!({"file": file, "type": "box", "to": {"street": "Elm"}, "sizes": [-1, i64::MIN], "marks": {"'": 0.1}, "rank": "Equal"});
    bench.call("label", full).await;
    let home = bench.call("address__home", json!({})).await;
    bench.call("address__shout", json!({"target": home})).await;
    bench.call("total", json!({"counts": [200, 200]})).await;
    let as_shown = Script::new().accept(json!({}));
    bench
        .ask("relocate", json!({"street": "Elm"}), as_shown)
        .await;

    let work = bench.work();
    let printed = "Address { street: \"Mill Lane 1\" }\n\"MILL LANE 1\"\n400\n\"Elm to ELM\"\n";
    assert_eq!(bench.recover().await.run(), printed);
    assert_eq!(bench.work(), work);
}

#[tokio::test]
async fn secrets_are_read_from_the_environment() {
    let mut bench = Bench::new("secrets", Protocol::V2026_07_28).await;
    let login = json!({"user": "ann", "password": "hunter2"});
    bench
        .call(
            "sign_in",
            json!({"file": bench.file, "login": login, "pin": 918_273_645}),
        )
        .await;
    let log = bench.log();
    assert!(
        log.contains("ann") && !log.contains("hunter2") && !log.contains("918273645"),
        "{log}"
    );

    let work = bench.work();
    let secrets = [("LOGIN_PASSWORD", "hunter2"), ("SIGN_IN_PIN", "918273645")];
    testbed::stdout(bench.recover().await.command().envs(secrets));
    assert_eq!(bench.work(), work);
}

#[tokio::test]
async fn handles_become_variables_and_are_dropped_where_the_server_dropped_them() {
    let mut bench = Bench::new("handles", Protocol::V2026_07_28).await;
    let file = json!({"file": bench.file});
    bench.call("build", file.clone()).await;
    bench.client.advance(Limits::default().handle_idle);

    let empty = bench.call("build", file.clone()).await;
    assert!(
        bench
            .ask("crate__ship", json!({"target": empty}), Script::new())
            .await
            .is_error
    );

    let built = bench.call("build", file.clone()).await;
    let surprise = bench.call("surprise", file.clone()).await;
    let pallet = bench.call("pallet", file).await;
    let (bottom, top) = (&pallet["bottomCrate"], &pallet["onTop"][0]);
    bench
        .call("count", json!({"pallet": pallet, "other": surprise}))
        .await;
    // The id as text stays text.
    bench
        .call(
            "crate__fill",
            json!({"target": built, "like": surprise, "thing": top}),
        )
        .await;
    bench
        .call(
            "crate__fill",
            json!({"target": top, "like": built, "thing": "lid"}),
        )
        .await;
    bench
        .call("count", json!({"pallet": pallet, "other": built}))
        .await;
    for target in [top, &surprise, bottom, &built] {
        bench.call("crate__ship", json!({"target": target})).await;
    }

    let work = bench.work();
    assert_eq!(work.lines().count(), 6, "{work}");
    assert_eq!(
        bench.recover().await.run(),
        "\"2 and a Crate\"\n\"5 and a Crate\"\n"
    );
    assert_eq!(bench.work(), work);
}

#[tokio::test]
async fn state_and_context_have_stand_ins_that_are_built_once() {
    let mut bench = Bench::new("state", Protocol::V2026_07_28).await;
    for tool in [
        "tickets__next",
        "vip__next",
        "tickets__peek",
        "tickets__next",
    ] {
        bench.call(tool, json!({})).await;
    }
    assert_eq!(bench.work(), "1\n100\n2\n");
    assert!(
        !bench.log().contains("workshop-state"),
        "the context is in the log"
    );

    let binary = bench.recover().await;
    assert_eq!(binary.run(), "");
    assert_eq!(
        fs::read_to_string(binary.directory().join("printed")).unwrap(),
        "1\n100\n2\n"
    );
}

#[tokio::test]
async fn a_factorys_calls_and_those_through_proxies_need_no_emitter() {
    let mut bench = Bench::new("factories", Protocol::V2026_07_28).await;
    let range = json!({"target": bench.call("count_to", json!({"end": 3})).await});
    let bound = json!({"op": "Less", "major": 2, "pre": ""});
    let calls = [
        ("ip__from_str", json!({"text": "0::1"}), "::1"),
        ("version__default", json!({}), "0.1.0"),
        ("map__default", json!({}), "{}"),
        ("float__add", json!({"target": 1, "right": 0.5}), "1.5"),
        ("range__next", range.clone(), "Some(0)"),
        ("range__collect", range, "[1, 2]"),
        (
            "shelf__latest",
            json!({"all": ["1.9.0"], "extra": "1.10.0"}),
            "1.10.0",
        ),
        (
            "shelf__echo",
            json!({"pair": ["Less", 7], "mark": 97}),
            "\"(Less, 7) a\"",
        ),
        (
            "comparator__admits",
            json!({"target": bound, "version": "2.0.0"}),
            "false",
        ),
        ("spawn", json!({"wanted": false}), "None"),
    ];
    let mut printed = Vec::new();
    for (tool, arguments, line) in calls {
        bench.call(tool, arguments).await;
        printed.push(line);
    }
    let person = Script::new()
        .accept(json!({"name": "\0"}))
        .accept(json!({"name": "1.2.3"}));
    let spawned = bench.ask("spawn", json!({"wanted": true}), person).await;
    assert_eq!(spawned.structured["result"], "1.2.3");
    assert!(
        json!(spawned.forms[1].message)
            .to_string()
            .contains("has no NUL"),
        "{spawned:?}"
    );
    printed.push("Some(Version { major: 1, minor: 2, patch: 3 })");

    assert_eq!(Vec::from_iter(bench.recover().await.run().lines()), printed);
}

#[tokio::test]
async fn calls_that_are_passed_on_to_another_crate_need_that_crate_alone() {
    let mut bench = Bench::new("originals", Protocol::V2026_07_28).await;
    let bound = bench
        .call("comparator__parse", json!({"text": ">1.2.3-rc.1"}))
        .await;
    bench
        .call("within", json!({"bound": bound, "version": "1.2.3-rc.2"}))
        .await;
    bench.call("later", json!({"right": "1.0.0"})).await;
    bench
        .call("version__from_str", json!({"text": "1.0.0+b"}))
        .await;
    bench
        .call("time__from_str", json!({"text": "2026-03-04T09:30:00Z"}))
        .await;

    let project = bench.call("code__recover", json!({})).await;
    let manifest = project["cargo_toml"].as_str().unwrap();
    assert!(
        !manifest.contains("workshop") && !manifest.contains("elicit"),
        "{manifest}"
    );
    let printed = ">1.2.3-rc.1\ntrue\nSome(Version { major: 1, minor: 0, patch: 0 })\n1.0.0+b\n2026-03-04 09:30:00 UTC\n";
    assert_eq!(bench.recover().await.run(), printed);
}
