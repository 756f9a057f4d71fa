//! The `std__` tools.

use elicit_runtime::testing::{Client, Protocol, Value, json};
use elicit_runtime::{Fragments, Server};

use crate::code::{call, project, refusal, result};

async fn connect() -> Client {
    let server = Server::new("writer").plugin(Fragments);
    Client::connect(server, Protocol::V2026_07_28)
        .await
        .unwrap()
}

async fn fragment(client: &mut Client, tool: &str, arguments: Value) -> String {
    let fragment = result(client, tool, arguments).await;
    fragment["result"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn fragments_nest_and_assemble_into_a_program_that_prints() {
    let client = &mut connect().await;
    let awkward = "\"); panic!(\"{}\\\n\u{202e}*/ // 日本語";
    let user = fragment(
        client,
        "std__env",
        json!({"var": "GUEST", "error_message": "who?"}),
    )
    .await;
    assert_eq!(user, r#"env!("GUEST", "who?")"#);
    let file = fragment(client, "std__include_str", json!({"path": "a b.txt"})).await;
    let joined = fragment(client, "std__concat", json!({"parts": ["<", awkward, ">"]})).await;
    let inner = json!({"template": "Hi, {}!", "args": [format!("{user} // a comment")]});
    let inner = fragment(client, "std__format", inner).await;
    let outer = json!({
        "template": "{} {{{}}} {} \"{sum:>3}\" {earlier}",
        "args": [inner, file, joined, "sum = 1 + 2"],
    });
    let outer = fragment(client, "std__format", outer).await;

    let steps = json!([
        "let earlier = 7",
        format!("let text = {outer};"),
        "print!(\"{text}\")"
    ]);
    let files = result(
        client,
        "std__assemble",
        json!({"steps": steps, "package_name": "hello"}),
    )
    .await;
    let binary = project(&files)
        .file("src/a b.txt", "filed")
        .env("GUEST", "Ada")
        .build();
    assert_eq!(
        binary.run(),
        format!("Hi, Ada! {{filed}} <{awkward}> \"  3\" 7")
    );
    assert_eq!(binary.warnings(), "");
}

#[tokio::test]
async fn a_program_may_trace_and_name_other_crates() {
    let arguments = json!({
        "steps": ["tracing::info!(\"got {}\", humantime::parse_duration(\"2m\")?.as_secs())"],
        "with_tracing": true,
        "dependencies": [{"name": "humantime", "version": "2"}],
    });
    let files = result(&mut connect().await, "std__assemble", arguments).await;
    let output = project(&files).build().command().output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("got 120"));
}

#[tokio::test]
async fn what_would_not_build_is_refused_on_arrival() {
    let deep = format!("{}1{}", "(".repeat(30_000), ")".repeat(30_000));
    let step = |step: &str| ("std__assemble", json!({"steps": ["1", step]}));
    let name = |name: &str| ("std__assemble", json!({"steps": [], "package_name": name}));
    let needs = |needed: Value| {
        (
            "std__assemble",
            json!({"steps": [], "dependencies": [needed]}),
        )
    };
    let arg = |arg: &str| ("std__format", json!({"template": "{}", "args": [arg]}));
    let cases = [
        (step("let = 1;"), "`steps.1`: expected Rust statements"),
        (step("} fn other() {"), "`steps.1`: expected Rust code with"),
        (
            step("{ macro_rules! m { a } }"),
            "`steps.1`: expected rules",
        ),
        (
            step(&deep),
            "`steps.1`: expected Rust code nested at most 64",
        ),
        (arg("1, 2"), "`args.0`: expected one Rust expression"),
        (arg(""), "`args.0`: expected one Rust expression"),
        (arg(&deep), "`args.0`: expected Rust code nested at most 64"),
        (name(""), "`package_name`: expected at most 64"),
        (name("1st"), "starting with a letter"),
        (name("../up"), "ASCII letters"),
        (name("a\"\n[patch]"), "ASCII letters"),
        (name("fn"), "reserves"),
        (name("build"), "reserves"),
        (needs(json!({"name": "a"})), "a `version` or a `path`"),
        (
            needs(json!({"name": "a", "version": "new"})),
            "`dependencies.0.version`",
        ),
        (("std__env", json!({"var": "A=B"})), "`var`"),
        (("std__include_str", json!({"path": ""})), "`path`"),
    ];
    let client = &mut connect().await;
    for ((tool, arguments), reason) in cases {
        let text = refusal(client, tool, arguments).await;
        assert!(text.contains(reason), "{text}");
    }
}

#[tokio::test]
async fn a_template_is_refused_exactly_when_the_compiler_refuses_it() {
    let templates = [
        "",
        "{",
        "}",
        "{{}}",
        "{}",
        "{{{}}}",
        "{}}",
        "{} {}",
        "{0}{0}",
        "{1}",
        "{1}{}",
        "{v}",
        "{n}{}",
        "{_}",
        "{é}{}",
        "{→}",
        "{ }",
        "{0 }",
        "{ 0}",
        "{:?}",
        "{:#x?}",
        "{:z}",
        "{:}<5}",
        "{:é^+#08.3}",
        "{:1$}",
        "{:0$}",
        "{:v$}",
        "{:.*}",
        "{:.n$}",
        "{:65535}",
        "{:65536}",
        "{v.0}",
        "{:5 }",
        "{:\n>2}",
        "{99999999999999999999}",
    ];
    let lists: [&[&str]; 7] = [
        &[],
        &["v"],
        &["v", "v"],
        &["v", "n = v"],
        &["n = v", "v"],
        &["n = v", "n = v"],
        &["usize::from(v == 1)"],
    ];
    let client = &mut connect().await;
    let mut lines = vec!["fn main() { let (v, n, é) = (1usize, 1usize, 1usize);".to_owned()];
    let mut refused = vec![false];
    for (template, args) in templates.iter().flat_map(|t| lists.map(|args| (t, args))) {
        let called = call(
            client,
            "std__format",
            json!({"template": template, "args": args}),
        )
        .await;
        refused.push(called.is_error);
        lines.push(format!(
            "let _ = format!({template:?}, {});",
            args.join(", ")
        ));
    }
    let mut files = result(client, "std__assemble", json!({"steps": []})).await;
    files["main_rs"] = (lines.join("\n") + "}").into();
    let errors = project(&files).try_build().unwrap_err();
    let errors: Vec<_> = errors
        .split("\n\n")
        .filter(|one| one.starts_with("error"))
        .collect();
    for (index, (line, refused)) in lines.iter().zip(refused).enumerate() {
        let place = format!("--> src/main.rs:{}:", index + 1);
        assert_eq!(
            errors.iter().any(|error| error.contains(&place)),
            refused,
            "{line}"
        );
    }
}
