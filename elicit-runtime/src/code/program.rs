//! Assembles fragments and their dependencies into a cargo project.

use std::fmt;

use proc_macro2::{TokenStream, TokenTree};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use syn::parse_quote;

use super::{fragment, manifest, nesting};
use crate::value::literal::{Code, Dependency};

/// A longer step is written as it is. Its syntax tree would take a hundred times its size.
const MOST_FORMATTED: usize = 64 << 10;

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
        self.project().map_err(NoProject)
    }

    fn project(&self) -> Result<Project, String> {
        manifest::package_name(&self.package)
            .map_err(|reason| format!("the package name {:?}: {reason}", self.package))?;
        let limit = nesting::assembled_limit();
        let measure = |text: &str| nesting::longest_chain(text, limit);
        let mut chains = each("item", &self.items, measure)?;
        chains.extend(each("step", &self.steps, measure)?);

        let mut dependencies = self.dependencies.clone();
        let on_tokio = dependencies.iter().any(|needed| needed.name == "tokio")
            || each("step", &self.steps, |text| {
                nesting::tokens(text).map(awaits)
            })?
            .contains(&true);
        if on_tokio {
            let tokio = Dependency::version("tokio", "1").features(["macros", "rt-multi-thread"]);
            dependencies.push(tokio);
        }
        let longest = chains.into_iter().max().unwrap_or_default();
        Ok(Project {
            main_rs: nesting::with_stack(longest, || self.main_rs(on_tokio))?,
            cargo_toml: manifest::write(&self.package, &dependencies)?,
        })
    }

    fn main_rs(&self, on_tokio: bool) -> Result<String, String> {
        let mut printed = each("item", &self.items, |text| {
            syn::parse2::<syn::File>(nesting::tokens(text)?)
                .map(|file| prettyplease::unparse(&file))
                .map_err(|error| format!("expected Rust items: {error}"))
        })?;
        let mut main: syn::ItemFn = parse_quote! {
            fn main() -> Result<(), Box<dyn std::error::Error>> { Ok(()) }
        };
        if on_tokio {
            main.attrs.push(parse_quote!(#[tokio::main]));
            main.sig.asyncness = Some(Default::default());
        }
        let mut main = prettyplease::unparse(&parse_quote!(#main));
        let steps = each("step", &self.steps, formatted)?.concat();
        main.insert_str(main.len() - MAIN_END.len(), &steps);
        printed.push(main);
        Ok(printed.join("\n"))
    }
}

/// A step as lines of `main`. Each is formatted alone, so that only one syntax tree exists at a time.
fn formatted(step: &str) -> Result<String, String> {
    if step.len() > MOST_FORMATTED {
        let last = nesting::tokens(step)?.into_iter().last();
        let is_ended = matches!(last, Some(TokenTree::Punct(end)) if end.as_char() == ';');
        // On its own line, in case the step ends in a comment.
        return Ok(format!(
            "    {step}\n{}",
            if is_ended { "" } else { "    ;\n" }
        ));
    }
    let mut main: syn::ItemFn = parse_quote!(
        fn main() {
            Ok(())
        }
    );
    main.block.stmts.splice(..0, fragment::statements(step)?);
    let main = prettyplease::unparse(&parse_quote!(#main));
    Ok(main[MAIN_START.len()..main.len() - MAIN_END.len()].to_owned())
}

/// Reads every part, and names the first one that is at fault.
fn each<T>(
    kind: &str,
    parts: &[Code],
    read: impl Fn(&str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    (1..)
        .zip(parts)
        .map(|(n, part)| read(part.source()).map_err(|reason| format!("{kind} {n}: {reason}")))
        .collect()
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
