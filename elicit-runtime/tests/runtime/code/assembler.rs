//! Parts and dependencies become a project.

use std::fs;
use std::path::Path;

use elicit_runtime::literal::{Code, Dependency, Program};
use toml::{Table, Value, toml};

fn dependencies(needed: impl IntoIterator<Item = Dependency>) -> Result<Value, String> {
    let program = needed
        .into_iter()
        .fold(Program::new("demo"), Program::needing);
    let project = program.assemble().map_err(|error| error.to_string())?;
    Ok(project.cargo_toml.parse::<Table>().unwrap()["dependencies"].clone())
}

#[test]
fn items_and_steps_are_formatted_in_order() {
    let double = Code::new("fn double(n:u8)->u8{n*2}");
    let project = Program::new("demo")
        .item(double.clone())
        .step(Code::new(
            "let n:u8=\"21\".parse()?; // a comment ends with its step",
        ))
        .item(double)
        .step(Code::new("println!(\"{}\",double(n))"))
        .assemble()
        .unwrap();
    let expected = r#"fn double(n: u8) -> u8 {
    n * 2
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n: u8 = "21".parse()?;
    println!("{}", double(n));
    Ok(())
}
"#;
    assert_eq!(project.main_rs, expected);
    let binary = testbed::project!(project.main_rs, project.cargo_toml).build();
    assert_eq!((&*binary.run(), binary.warnings()), ("42\n", ""));
}

#[test]
fn a_step_that_awaits_runs_on_tokio_beside_a_crate_from_a_path() {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("a \"quoted\" crate");
    fs::create_dir_all(directory.join("src")).unwrap();
    let manifest =
        "[package]\nname = 'the-answer'\nedition = '2024'\n[features]\nknown = []\n[workspace]";
    fs::write(directory.join("Cargo.toml"), manifest).unwrap();
    let library = "#[cfg(feature = \"known\")] pub async fn get() -> u8 { 42 }";
    fs::write(directory.join("src/lib.rs"), library).unwrap();

    let step = Code::new("println!(\"{}\", the_answer::get().await)")
        .needing(Dependency::path("the-answer", directory).features(["known"]));
    let project = Program::new("demo").step(step).assemble().unwrap();
    let binary = testbed::project!(project.main_rs, project.cargo_toml).build();
    assert_eq!(binary.run(), "42\n");
}

#[test]
fn a_program_that_does_not_type_check_fails_on_the_testbed() {
    let project = Program::new("demo").step(Code::new("let n: u8 = ();"));
    let project = project.assemble().unwrap();
    let built = testbed::project!(project.main_rs, project.cargo_toml).try_build();
    assert!(built.unwrap_err().contains("mismatched types"));
}

#[test]
fn what_is_asked_of_one_crate_is_merged() {
    let merged = dependencies([
        Dependency::version("a", "1").features(["y", "x"]),
        Dependency::version("a", "1.4")
            .features(["x", "z"])
            .without_default_features(),
        Dependency::version("b", "0.5").without_default_features(),
        Dependency::version("c", "*"),
        Dependency::version("c", ">2"),
        Dependency::version("d_e", "1"),
        Dependency::path("d-e", "/d\"\n"),
    ]);
    let expected = toml! {
        a = { version = "1, 1.4", features = ["x", "y", "z"] }
        b = { version = "0.5", default-features = false }
        c = ">2"
        d-e = { version = "1", path = "/d\"\n" }
    };
    assert_eq!(merged, Ok(expected.into()));
}

#[test]
fn dependencies_that_cargo_would_refuse_are_refused() {
    let version = |requirement| Dependency::version("a", requirement);
    let cases = [
        (
            vec![version("0.5"), version("0.6")],
            "no version is 0.5 and also 0.6",
        ),
        (vec![version("latest")], "expected a version requirement"),
        (
            vec![version("1").features(["b/c"])],
            "the name of a feature",
        ),
        (vec![Dependency::version("a b", "1")], "ASCII letters"),
        (
            vec![Dependency::path("a", "/x"), Dependency::path("a", "/y")],
            "from both",
        ),
    ];
    for (needed, reason) in cases {
        let error = dependencies(needed).unwrap_err();
        assert!(
            error.contains(reason) && error.contains("the dependency \"a"),
            "{error}"
        );
    }
}

#[test]
fn a_malformed_part_is_named() {
    let fine = || Program::new("demo").step(Code::new("1"));
    let cases = [
        (
            fine().step(Code::new("} fn other() {")),
            "step 2: expected Rust code",
        ),
        (
            fine().step(Code::new("let = 1;")),
            "step 2: expected Rust statements",
        ),
        (
            fine().step(Code::new("!".repeat(100_000))),
            "step 2: expected Rust code nested",
        ),
        (
            fine().item(Code::new("1 + 1")),
            "item 1: expected Rust items",
        ),
        (Program::new("deps"), "the package name \"deps\""),
    ];
    for (program, reason) in cases {
        let error = program.assemble().unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
