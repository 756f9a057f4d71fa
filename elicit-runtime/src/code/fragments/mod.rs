//! Tools for the standard macros, which can only be written as code, and one that assembles code.

mod template;

use std::sync::Arc;

use crate::call::tool::{Plugin, Tool, Toolset, declared_in};
use crate::code::emitted::Crate;
use crate::code::program::{Program, Project};
use crate::code::{budget, fragment, manifest};
use crate::error::ToolError;
use crate::value::literal::{Code, Dependency};
use crate::{code, elicit};

/// The plugin with `std__format`, `std__include_str`, `std__env`, `std__concat` and `std__assemble`.
///
/// The first four give one Rust expression each. The last puts statements into a cargo project.
/// None of them compiles or runs anything, or reads the server's files or environment.
///
/// ```
/// use elicit_runtime::{Fragments, Server};
///
/// let server = Server::new("writer").plugin(Fragments);
/// ```
#[derive(Debug, Clone, Copy, Default)]
pub struct Fragments;

impl Plugin for Fragments {
    fn into_toolset(self) -> Toolset {
        let tools = declared_in(module_path!()).flat_map(|declared| (declared.tools)());
        let description = "Write Rust fragments, and assemble them into a program.";
        Toolset::new(
            "std",
            Some(description),
            Arc::new(self),
            tools.map(Tool::unrecorded).collect(),
        )
    }
}

/// One Rust expression.
#[elicit(code)]
struct Expression(String);

/// Rust statements, or one expression.
#[elicit(code = statements)]
struct Step(String);

/// Write a `format!` expression, for use in another fragment or in a step of `std__assemble`.
#[elicit(tool, read_only)]
fn format(
    /// A format string, such as `Hi, {}!`, without quotes around it.
    template: &str,
    /// The arguments, such as `1 + 2`, `"text"` with its quotes, or `name = 3`.
    #[elicit(len = ..=1000, default)]
    args: Vec<Expression>,
) -> Result<String, ToolError> {
    // The arguments are parsed again as one expression, so one that repeats counts each time.
    let bytes: usize = args.iter().map(|arg| arg.0.len()).sum();
    budget::admit(template.len() + bytes)?;
    let mut names = Vec::new();
    for arg in &args {
        names.push(fragment::assigned_name(&arg.0)?);
    }
    template::check(template, &names).map_err(|reason| format!("`template`: {reason}"))?;
    let args = args.iter().map(|arg| Code::fragment(&arg.0));
    call("format", [code!("{}", template)?].into_iter().chain(args))
}

/// Write an `include_str!` expression: the text of a file, read when the program is compiled.
#[elicit(tool, read_only)]
fn include_str(
    /// The path of the file, absolute or from the program's `src` directory.
    #[elicit(len = 1.., pattern = r"^[^\x00]*$")]
    path: &str,
) -> Result<String, ToolError> {
    call("include_str", [code!("{}", path)?])
}

/// Write an `env!` expression: an environment variable, read when the program is compiled.
#[elicit(tool, read_only)]
fn env(
    /// The name of the variable.
    #[elicit(len = 1.., pattern = r"^[^=\x00]*$")]
    var: &str,
    /// What the compiler says if it is not set.
    error_message: Option<&str>,
) -> Result<String, ToolError> {
    texts("env", [var].into_iter().chain(error_message))
}

/// Write a `concat!` expression, which joins texts into one `&'static str`.
#[elicit(tool, read_only)]
fn concat(
    /// The texts, without quotes around them.
    parts: Vec<String>,
) -> Result<String, ToolError> {
    texts("concat", parts.iter().map(String::as_str))
}

/// Assemble steps into the `main.rs` and the `Cargo.toml` of a program. Nothing is compiled or run.
#[elicit(tool, read_only)]
fn assemble(
    /// The body of `main`, in order. A step sees the earlier ones, and may use `?` and `.await`.
    #[elicit(len = ..=10_000)]
    steps: Vec<Step>,
    /// Whether the program prints `tracing` events, to standard error.
    #[elicit(default)]
    with_tracing: bool,
    /// The name of the package and of its binary.
    #[elicit(validate = manifest::package_name, default = "program")]
    package_name: String,
    /// The crates that the steps name. An `__emit` tool lists those of its code.
    #[elicit(len = ..=1000, default)]
    dependencies: Vec<Crate>,
) -> Result<Project, ToolError> {
    // Each step is parsed again, so one that repeats counts each time.
    budget::admit(steps.iter().map(|step| step.0.len()).sum())?;
    let mut program = Program::new(package_name);
    if with_tracing {
        let start = Code::new("tracing_subscriber::fmt().with_writer(std::io::stderr).init();")
            .needing(Dependency::version("tracing", "0.1"))
            .needing(Dependency::version("tracing-subscriber", "0.3"));
        program = program.step(start);
    }
    for step in steps {
        program = program.step(Code::new(step.0));
    }
    for dependency in dependencies.iter().flat_map(Crate::dependencies) {
        program = program.needing(dependency);
    }
    Ok(program.assemble()?)
}

fn texts<'a>(name: &str, texts: impl Iterator<Item = &'a str>) -> Result<String, ToolError> {
    let literals: Result<Vec<_>, _> = texts.map(|text| code!("{}", text)).collect();
    call(name, literals?)
}

fn call(name: &str, arguments: impl IntoIterator<Item = Code>) -> Result<String, ToolError> {
    let source = format!("{name}!({})", Code::list(arguments));
    Ok(fragment::formatted(&source)?)
}
