//! A conversation with the server's binary, and the program that is recovered from it.

use std::process::Stdio;

use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use serde_json::{Value, json};

#[tokio::test]
async fn the_recovered_program_needs_semver_alone_and_prints_the_same_results() {
    let mut server = tokio::process::Command::new(env!("CARGO_BIN_EXE_example-semver"));
    server.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = server.kill_on_drop(true).spawn().unwrap();
    let pipes = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
    let client = ().serve(pipes).await.unwrap();
    let call = async |tool: &'static str, arguments: Value| {
        let mut params = CallToolRequestParams::new(tool);
        params.arguments = arguments.as_object().cloned();
        let result = client.call_tool(params).await.unwrap();
        let text = result.content[0].as_text().unwrap().text.clone();
        result.structured_content.ok_or(text)
    };

    let parts = |pre| json!({ "major": 1, "minor": 4, "patch": 0, "pre": pre });
    let mut conversation = Vec::new();
    for (tool, arguments) in [
        ("version__parse", json!({ "text": "1.4.0-rc.1+b7" })),
        ("req__parse", json!({ "text": ">= 1.2,<2" })),
        ("release", json!({ "major": 1, "minor": 10, "patch": 0 })),
        (
            "req__matches",
            json!({ "target": "^1.2", "version": "1.10.0" }),
        ),
        (
            "req__matches",
            json!({ "target": "^1.2", "version": "1.4.0-rc.1" }),
        ),
        (
            "version__max",
            json!({ "target": "1.10.0", "other": "1.9.0" }),
        ),
        (
            "version__cmp",
            json!({ "target": "1.4.0+a", "other": "1.4.0+b" }),
        ),
        (
            "precedence",
            json!({ "left": parts("rc.1"), "right": "1.4.0-rc.1+b7" }),
        ),
    ] {
        conversation.push(
            match call(tool, arguments).await.unwrap()["result"].take() {
                Value::String(text) => text,
                other => other.to_string(),
            },
        );
    }
    let expected = [
        "1.4.0-rc.1+b7",
        ">=1.2, <2",
        "1.10.0",
        "true",
        "false",
        "1.10.0",
        "Less",
        "Equal",
    ];
    assert_eq!(conversation, expected);

    // Neither of these is recorded.
    assert!(
        call("version__parse", json!({ "text": "1.4" }))
            .await
            .is_err()
    );
    let unbuilt = call(
        "precedence",
        json!({ "left": parts("01"), "right": "1.4.0" }),
    )
    .await;
    let reason = "01".parse::<semver::Prerelease>().unwrap_err().to_string();
    assert!(
        unbuilt.as_ref().unwrap_err().contains(&reason),
        "{unbuilt:?}"
    );

    let project = call("code__recover", json!({})).await.unwrap();
    let [main_rs, cargo_toml] =
        ["main_rs", "cargo_toml"].map(|file| project[file].as_str().unwrap());
    assert!(
        cargo_toml.ends_with("[dependencies]\nsemver = \"1\"\n\n[workspace]\n"),
        "{cargo_toml}"
    );
    let program = testbed::project!(main_rs, cargo_toml).build();
    assert_eq!(program.warnings(), "", "{main_rs}");
    assert_eq!(Vec::from_iter(program.run().lines()), conversation);
}
