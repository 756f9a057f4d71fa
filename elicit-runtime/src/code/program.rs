//! Assembles fragments and their dependencies into a cargo project.

use std::fmt;

use proc_macro2::{TokenStream, TokenTree};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use syn::parse_quote;

use super::bad_code::BadCode;
use super::nesting::symbol;
use super::{budget, fragment, manifest, parser};
use crate::value::literal::{Code, Dependency};

const SIGNATURE: &str = "fn main() -> Result<(), Box<dyn std::error::Error>>";

/// How prettyplease begins and ends a `main` that has only its result.
const MAIN_START: &str = "fn main() {\n";
const MAIN_END: &str = "    Ok(())\n}\n";

/// The parts of a binary crate, in order.
///
/// ```
/// use elicit_runtime::literal::{Code, Dependency, Program};
///
/// let id = Code::new("let id = uuid::Uuid::new_v4();")
///     .needing(Dependency::version("uuid", "1").features(["v4"]));
/// let project = Program::new("ids")
///     .step(id)
///     .step(Code::new(r#"println!("{id}")"#))
///     .assemble()?;
///
/// assert!(project.main_rs.contains("    println!(\"{id}\");\n"));
/// assert!(project.cargo_toml.contains("[dependencies.uuid]"));
/// # Ok::<(), elicit_runtime::literal::NoProject>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Program {
    package: String,
    items: Vec<Code>,
    steps: Vec<Code>,
    dependencies: Vec<Dependency>,
}

/// The two files of a cargo project.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Project {
    /// The text of `src/main.rs`.
    pub main_rs: String,
    /// The text of `Cargo.toml`.
    pub cargo_toml: String,
}

impl Program {
    /// A program that does nothing, in a package of this name.
    pub fn new(package: impl Into<String>) -> Self {
        Self {
            package: package.into(),
            items: Vec::new(),
            steps: Vec::new(),
            dependencies: Vec::new(),
        }
    }

    /// Adds items above `main`, such as imports and functions. The same source is written once.
    pub fn item(mut self, items: Code) -> Self {
        self.dependencies.extend_from_slice(items.dependencies());
        if self
            .items
            .iter()
            .all(|known| known.source() != items.source())
        {
            self.items.push(items);
        }
        self
    }

    /// Adds statements, or one expression, to the end of `main`. They may use `?` and `.await`.
    pub fn step(mut self, statements: Code) -> Self {
        self.dependencies
            .extend_from_slice(statements.dependencies());
        self.steps.push(statements);
        self
    }

    /// Adds a crate that no part has asked for.
    pub fn needing(mut self, dependency: Dependency) -> Self {
        self.dependencies.push(dependency);
        self
    }

    /// Writes the project. Nothing is compiled or run.
    ///
    /// `main` returns `Result<(), Box<dyn Error>>`. It runs on tokio if a step awaits, or if tokio
    /// is a dependency.
    pub fn assemble(&self) -> Result<Project, NoProject> {
        manifest::package_name(&self.package).map_err(|reason| {
            NoProject(format!("the package name {:?}: {reason}", self.package))
        })?;
        let items = read_each("item", &self.items, formatted_items)?;
        let formatted_bytes = budget::formatted_bytes();
        let steps = read_each("step", &self.steps, |text, tokens| {
            Step::read(text, tokens, formatted_bytes)
        })?;

        let mut dependencies = self.dependencies.clone();
        let on_tokio = dependencies.iter().any(|needed| needed.name == "tokio")
            || steps.iter().any(|step| step.awaits);
        if on_tokio {
            let tokio = Dependency::version("tokio", "1").features(["macros", "rt-multi-thread"]);
            dependencies.push(tokio);
        }
        let cargo_toml = manifest::write(&self.package, &dependencies)
            .map_err(|reason| NoProject(reason.to_string()))?;
        Ok(Project {
            main_rs: main_rs(items, steps, on_tokio),
            cargo_toml,
        })
    }
}

fn main_rs(items: Vec<String>, steps: Vec<Step>, on_tokio: bool) -> String {
    let mut file = String::new();
    for item in items {
        file += &item;
        file += "\n";
    }
    if on_tokio {
        file += "#[tokio::main]\nasync ";
    }
    file += SIGNATURE;
    file += " {\n";
    for step in steps {
        file += &step.lines;
    }
    file + MAIN_END
}

/// Reads the parts, and names the first that is at fault.
fn read_each<T: Send>(
    kind: &str,
    parts: &[Code],
    read: impl Fn(&str, TokenStream) -> Result<T, BadCode> + Sync,
) -> Result<Vec<T>, NoProject> {
    let texts = Vec::from_iter(parts.iter().map(Code::source));
    parser::each_with_tokens(&texts, budget::assembled_depth(), read)
        .map_err(|(index, reason)| NoProject(format!("{kind} {}: {reason}", index + 1)))
}

fn formatted_items(_: &str, tokens: TokenStream) -> Result<String, BadCode> {
    let file = syn::parse2(tokens).map_err(|error| BadCode::malformed("Rust items", &error))?;
    Ok(prettyplease::unparse(&file))
}

/// A step as it stands in `main`.
struct Step {
    lines: String,
    awaits: bool,
}

impl Step {
    fn read(text: &str, tokens: TokenStream, formatted_bytes: usize) -> Result<Self, BadCode> {
        let awaits = awaits(tokens.clone());
        let lines = if text.len() > formatted_bytes {
            unformatted_lines(text, tokens)
        } else {
            formatted_lines(tokens)?
        };
        Ok(Self { lines, awaits })
    }
}

fn unformatted_lines(text: &str, tokens: TokenStream) -> String {
    let last = tokens.into_iter().last();
    if last.as_ref().and_then(symbol) == Some(';') {
        return format!("    {text}\n");
    }
    // The `;` has a line of its own, in case the step ends in a comment.
    format!("    {text}\n    ;\n")
}

/// Prints a `main` that has only these statements, and cuts them out of it.
fn formatted_lines(tokens: TokenStream) -> Result<String, BadCode> {
    let mut file: syn::File = parse_quote!(
        fn main() {
            Ok(())
        }
    );
    if let [syn::Item::Fn(main)] = &mut file.items[..] {
        main.block.stmts.splice(..0, fragment::statements(tokens)?);
    }
    let main = prettyplease::unparse(&file);
    Ok(main[MAIN_START.len()..main.len() - MAIN_END.len()].to_owned())
}

fn awaits(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == "await",
        TokenTree::Group(group) => awaits(group.stream()),
        _ => false,
    })
}

/// A [`Program`] has a malformed part, a bad package name, or dependencies that disagree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NoProject(String);

impl fmt::Display for NoProject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the program cannot be assembled: {}", self.0)
    }
}

impl std::error::Error for NoProject {}
