//! Spells the literal of a user's type from its path and its parts.

use std::any::type_name;
use std::fmt::Display;

use super::{Code, Dependency, NoLiteral, Source, ToCodeLiteral};

/// An expression, or the reason why there is none.
pub type Literal = Result<Code, NoLiteral>;

/// The fields of a value, each under its name or position.
type Parts<'a> = [(&'a str, &'a dyn ToCodeLiteral)];

/// The [`Origin`] of the code that calls it.
#[doc(hidden)]
#[macro_export]
macro_rules! __elicit_origin {
    () => {
        $crate::__private::Origin {
            module: ::core::module_path!(),
            package: ::core::option_env!("CARGO_PKG_NAME"),
            directory: ::core::option_env!("CARGO_MANIFEST_DIR"),
            binary: ::core::option_env!("CARGO_BIN_NAME"),
        }
    };
}

/// Where an item is declared.
#[derive(Debug, Clone, Copy)]
pub struct Origin {
    /// What `module_path!` gives there.
    pub module: &'static str,
    /// The name of its package, if cargo built it.
    pub package: Option<&'static str>,
    /// The folder of that package.
    pub directory: Option<&'static str>,
    /// The name of the binary, if it is in one.
    pub binary: Option<&'static str>,
}

fn crate_of(path: &str) -> &str {
    path.split("::").next().unwrap_or(path)
}

pub(crate) fn is_standard(path: &str) -> bool {
    matches!(crate_of(path), "std" | "core" | "alloc")
}

impl Origin {
    /// An item of this module.
    pub fn own(self, name: &str) -> ItemPath {
        self.exported(&format!("{}::{name}", self.module))
    }

    /// An item of this crate, by its public path.
    pub fn exported(self, path: &str) -> ItemPath {
        let path = match path.strip_prefix("crate::") {
            Some(rest) => format!("{}::{rest}", crate_of(self.module)),
            None => path.to_owned(),
        };
        ItemPath(match (self.binary, self.package.zip(self.directory)) {
            (Some(_), _) => Err(NoLiteral::new(
                path,
                "it is declared in a binary, which no program can depend on; move it to a library",
            )),
            (None, Some((package, directory))) => {
                Ok(Code::new(path).needing(Dependency::path(package, directory)))
            }
            (None, None) => Err(NoLiteral::new(path, "its crate was not built by cargo")),
        })
    }

    /// A mirror's original. Its own `type_name` often leads through private modules, so the written path is used.
    pub fn foreign<T>(self, written: &str) -> ItemPath {
        self.named(
            type_name::<T>().split('<').next().unwrap_or_default(),
            written,
        )
    }

    /// An item of any crate, by the path where it is declared and the one that was written here.
    pub(crate) fn named(self, declared: &str, written: &str) -> ItemPath {
        if crate_of(written) == "crate" {
            return self.exported(written);
        } else if crate_of(declared) == crate_of(self.module) {
            return self.exported(declared);
        }
        let relative = !written.contains("::") || matches!(crate_of(written), "self" | "super");
        ItemPath(match self.directory {
            _ if relative || is_standard(declared) != is_standard(written) => Err(NoLiteral::new(
                written,
                "this path does not start with the name of its crate",
            )),
            _ if is_standard(written) => Ok(Code::new(written)),
            Some(directory) => {
                let source = Source::DeclaredBy(directory.into());
                Ok(Code::new(written).needing(Dependency::new(crate_of(written), source)))
            }
            None => Err(NoLiteral::new(
                written,
                "the crate that names it was not built by cargo",
            )),
        })
    }
}

/// What a program needs to know to name a type, and to print its values.
#[derive(Debug)]
pub struct TypeFacts {
    /// What `type_name` gives.
    pub name: &'static str,
    /// Its public path, where that is known.
    pub path: Option<Literal>,
    /// Whether it is known to have `Debug`.
    pub has_debug: bool,
    /// Whether it is known to have `Display`.
    pub has_display: bool,
    /// What a mirror or a wrapper stands for.
    pub original: Option<Box<Self>>,
    /// The words of a wrapper's `forward`.
    pub forwards: &'static [&'static str],
}

/// The path of an item as another crate writes it, or the reason why it has none.
#[derive(Debug)]
pub struct ItemPath(pub(crate) Literal);

impl ItemPath {
    /// `Path::Name`
    pub fn variant(self, name: &str) -> Self {
        Self(self.0.map(|path| path.between("", "::").between("", name)))
    }

    /// `Path`
    pub fn unit(self) -> Literal {
        self.0
    }

    /// Code that names this item, and so needs its crate.
    pub fn named_in(self, code: Code) -> Code {
        self.0.iter().fold(code, Code::needing_all_of)
    }

    /// `Path { a: … }`, or `Path(…)` if the parts are numbered.
    pub fn fields(self, parts: &Parts<'_>) -> Literal {
        let unnamed = |name: &str| name.starts_with(|c: char| c.is_ascii_digit());
        let each = |label: fn(&str) -> String| -> Result<Vec<_>, _> {
            parts
                .iter()
                .map(|(name, value)| Ok(Code::of(*value)?.between(&label(name), "")))
                .collect()
        };
        match parts {
            [] => self.around(" {", Code::new(""), "}"),
            [(name, value)] if unnamed(name) => self.around("(", Code::of(*value)?, ")"),
            [(name, _), ..] if unnamed(name) => {
                self.around("(", Code::list(each(|_| String::new())?), ")")
            }
            _ => self.around(" { ", Code::list(each(|name| format!("{name}: "))?), " }"),
        }
    }

    /// Starts from `Default`, which works where a struct expression may not be written.
    pub fn assigned(self, parts: &Parts<'_>) -> Literal {
        let mut block = self.0?.between("{ let mut value = ", "::default(); ");
        for (name, value) in parts {
            let assignment = Code::of(*value)?.between(&format!("value.{name} = "), "; ");
            block = block
                .between("", assignment.source())
                .needing_all_of(&assignment);
        }
        Ok(block.between("", "value }"))
    }

    /// `Path::function(argument)`
    pub fn call(self, function: &str, argument: &dyn ToCodeLiteral) -> Literal {
        self.variant(function).around("(", Code::of(argument)?, ")")
    }

    /// The same, for a function that checks its argument.
    pub fn try_call(self, function: &str, argument: &dyn ToCodeLiteral) -> Literal {
        Ok(self
            .call(function, argument)?
            .between("", ".expect(\"a valid value\")"))
    }

    /// Parses the value's text, with `_` for each of the type's parameters.
    pub fn parsed(self, value: &dyn Display, parameters: usize) -> Literal {
        let mut path = self.0?;
        if parameters > 0 {
            path = path.between("", &format!("<{}>", vec!["_"; parameters].join(", ")));
        }
        let code = super::parsed(&value.to_string(), path.source());
        Ok(code.needing_all_of(&path))
    }

    fn around(self, open: &str, inside: Code, close: &str) -> Literal {
        let path = self.0?;
        let code = inside.between(&format!("{path}{open}"), close);
        Ok(code.needing_all_of(&path))
    }
}
