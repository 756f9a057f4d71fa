//! The server's binary, as rmcp's client meets it, against what clap itself gives.

#[path = "../src/bin/server/sample.rs"]
mod sample;

use std::process::Stdio;

use clap::{Args, CommandFactory, Subcommand, ValueEnum};
use elicit_runtime::testing::{Client, Protocol, Script, Value, json};
use elicit_runtime::{Elicitation, Server, elicit};
use example_clap::Command;
use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use sample::{Action, Cli, Format, Output};

struct Session {
    client: RunningService<RoleClient, ()>,
    _server: tokio::process::Child,
}

impl Session {
    async fn start() -> Self {
        let mut server = tokio::process::Command::new(env!("CARGO_BIN_EXE_example-clap"));
        server.arg("stdio").kill_on_drop(true);
        server
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = server.spawn().unwrap();
        let pipes = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
        Self {
            client: ().serve(pipes).await.unwrap(),
            _server: server,
        }
    }

    /// The tool's value, or the text of its error.
    async fn call(&self, tool: &'static str, arguments: Value) -> Result<Value, String> {
        let mut params = CallToolRequestParams::new(tool);
        params.arguments = arguments.as_object().cloned();
        let result = self.client.call_tool(params).await.unwrap();
        match result.structured_content {
            Some(value) => Ok(value.get("result").cloned().unwrap_or(value)),
            None => Err(result.content[0].as_text().unwrap().text.clone()),
        }
    }
}

#[tokio::test]
async fn the_factories_give_what_clap_gives() {
    let session = Session::start().await;
    let variants = session.call("fmt__value_variants", json!({})).await;
    assert_eq!(variants, Ok(json!(Format::value_variants())));
    for input in ["json", "JSON", "yml", "xml", ""] {
        for ignore_case in [false, true] {
            let arguments = json!({ "input": input, "ignore_case": ignore_case });
            let expected = Format::from_str(input, ignore_case).map(|format| json!(format));
            assert_eq!(session.call("fmt__from_str", arguments).await, expected);
        }
    }
    let yaml = session.call("fmt__to_possible_value", json!({ "target": "yaml" }));
    let expected = json!({ "name": "yaml", "help": "For both", "aliases": ["yml"] });
    assert_eq!(yaml.await, Ok(expected));
    for name in ["add", "list", "ls", "remove"] {
        let has = session.call("cmd__has_subcommand", json!({ "name": name }));
        assert_eq!(has.await, Ok(json!(Action::has_subcommand(name))));
    }
    let id = session.call("args__group_id", json!({})).await;
    assert_eq!(id, Ok(json!(Output::group_id().unwrap().as_str())));
    let augmented = session.call("args__augment_args", json!({ "cmd": { "name": "x" } }));
    assert_eq!(augmented.await.unwrap()["args"][1]["long"], "verbose");
}

#[tokio::test]
async fn the_programs_command_parses_as_the_program_does() {
    let session = Session::start().await;
    let command = session.call("cli__command", json!({})).await.unwrap();
    assert_eq!(command["name"], Cli::command().get_name());
    assert_eq!(command["version"], Cli::command().get_version().unwrap());
    for line in [
        "add milk",
        "-vf yml ls",
        "-f xml ls",
        "-v",
        "add",
        "--version",
        "rm",
    ] {
        let words: Vec<_> = line.split(' ').collect();
        let arguments = json!({ "command": command, "line": words });
        let parsed = session.call("parse_command_line", arguments).await.unwrap();
        match Cli::command()
            .no_binary_name(true)
            .try_get_matches_from(words)
        {
            Err(error) => assert_eq!(parsed["error"]["kind"], format!("{:?}", error.kind())),
            Ok(matches) => {
                let parsed = &parsed["matches"];
                assert_eq!(parsed["subcommand"][0], matches.subcommand_name().unwrap());
                for id in ["format", "verbose"] {
                    let raw = matches.get_raw(id).unwrap().next().unwrap();
                    let source = format!("{:?}", matches.value_source(id).unwrap());
                    let expected = json!({ "values": [raw.to_str()], "source": source });
                    assert_eq!(parsed["args"][id], expected);
                }
            }
        }
    }
}

#[tokio::test]
async fn getters_are_tools() {
    let session = Session::start().await;
    let arg = json!({ "id": "all", "long": "all", "short": "a" });
    let command = json!({ "name": "git", "subcommands": [{ "name": "add" }] });
    let kind = clap::error::ErrorKind::NoEquals;
    for (tool, target, expected) in [
        ("arg__get_long", &arg, json!("all")),
        ("arg__get_short", &arg, json!("a")),
        ("arg__is_positional", &json!({ "id": "file" }), json!(true)),
        (
            "arg_group__get_args",
            &json!({ "id": "g", "args": ["a"] }),
            json!(["a"]),
        ),
        ("arg_action__takes_values", &json!("SetTrue"), json!(false)),
        ("command__get_name", &command, json!("git")),
        (
            "error_kind__as_str",
            &json!("NoEquals"),
            json!(kind.as_str()),
        ),
        ("id__as_str", &json!("all"), json!("all")),
        (
            "possible_value__get_name",
            &json!({ "name": "on" }),
            json!("on"),
        ),
        (
            "value_range__takes_values",
            &json!({ "min": 0, "max": 0 }),
            json!(false),
        ),
    ] {
        let value = session.call(tool, json!({ "target": target })).await;
        assert_eq!(value, Ok(expected), "{tool}");
    }
}

#[tokio::test]
async fn what_clap_would_panic_on_is_an_error_that_says_why() {
    let session = Session::start().await;
    for (args, expected) in [
        (json!([{ "id": "a", "short": "-" }]), "args.0.short"),
        (
            json!([{ "id": "a", "num_args": { "min": 2, "max": 1 } }]),
            "`min` is above `max`",
        ),
        // clap checks this in debug builds alone.
        #[cfg(debug_assertions)]
        (json!([{ "id": "a" }, { "id": "a" }]), "must be unique"),
    ] {
        let arguments = json!({ "command": { "name": "x", "args": args }, "line": [] });
        let text = session.call("parse_command_line", arguments).await;
        let text = text.unwrap_err();
        assert!(text.contains(expected), "{text}");
    }
}

#[tokio::test]
async fn all_eleven_types_are_described_under_claps_paths() {
    let session = Session::start().await;
    for name in [
        "clap::Arg",
        "clap::ArgAction",
        "clap::ArgGroup",
        "clap::ColorChoice",
        "clap::Command",
        "clap::Id",
        "clap::ValueHint",
        "clap::builder::PossibleValue",
        "clap::builder::ValueRange",
        "clap::error::ErrorKind",
        "clap::parser::ValueSource",
    ] {
        let described = session.call("describe_type", json!({ "name": name }));
        let described = described.await.unwrap();
        assert_eq!(described["name"], name);
        assert!(described["summary"].is_string());
    }
    let misspelled = session.call("describe_type", json!({ "name": "clap::ColourChoice" }));
    let text = misspelled.await.unwrap_err();
    assert!(text.contains("nearest are `clap::ColorChoice`"), "{text}");
}

fn person() -> Script {
    let arguments = json!({
        "args.0.id": "name",
        "args.0.required": true,
        "args.1.id": "loud",
        "args.1.long": "loud",
        "args.1.action": "SetTrue",
    });
    let command = json!({ "name": "greet", "args": 2 });
    Script::new().accept(command).accept(arguments)
}

#[elicit(tool)]
fn greet(#[elicit(ask, with = Command)] command: clap::Command) -> (String, bool) {
    let matches = command.get_matches_from(["greet", "Ada", "--loud"]);
    let name: &String = matches.get_one("name").unwrap();
    (name.clone(), matches.get_flag("loud"))
}

#[tokio::test]
async fn a_command_that_a_person_gave_parses_a_command_line() {
    for protocol in Protocol::ALL {
        let server = Server::new("greeter").module(module_path!());
        let mut client = Client::connect(server, protocol).await.unwrap();
        let called = client.call("greet", json!({}), &person()).await.unwrap();
        assert_eq!(called.structured["result"], json!(["Ada", true]));
    }
    let command = clap::Command::from(Command::elicit(&person()).await.unwrap());
    let error = command.try_get_matches_from(["greet"]).unwrap_err();
    assert_eq!(
        error.kind(),
        clap::error::ErrorKind::MissingRequiredArgument
    );
}
