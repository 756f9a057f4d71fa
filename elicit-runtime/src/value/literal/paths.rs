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

/// The `a::B` of `a::B<C>`.
pub(crate) fn without_arguments(type_name: &str) -> &str {
    type_name.split('<').next().unwrap_or_default()
}

/// The first segment of a path.
pub(crate) fn crate_of(path: &str) -> &str {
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
        if self.binary.is_some() {
            let reason =
                "it is declared in a binary, which no program can depend on; move it to a library";
            return ItemPath::refused(&path, reason);
        }
        let (Some(package), Some(directory)) = (self.package, self.directory) else {
            return ItemPath::refused(&path, "its crate was not built by cargo");
        };
        let dependency = Dependency::path(package, directory);
        ItemPath(Ok(Code::new(path).needing(dependency)))
    }

    /// A mirror's original. Its own `type_name` often leads through private modules, so the written path is used.
    pub fn foreign<T>(self, written: &str) -> ItemPath {
        self.named(without_arguments(type_name::<T>()), written)
    }

    /// An item of any crate, by the path where it is declared and the one that was written here.
    pub(crate) fn named(self, declared: &str, written: &str) -> ItemPath {
        let first = crate_of(written);
        if first == "crate" {
            return self.exported(written);
        }
        if crate_of(declared) == crate_of(self.module) {
            return self.exported(declared);
        }
        let is_relative = !written.contains("::") || matches!(first, "self" | "super");
        if is_relative || is_standard(declared) != is_standard(written) {
            let reason = "this path does not start with the name of its crate";
            return ItemPath::refused(written, reason);
        }
        if is_standard(written) {
            return ItemPath(Ok(Code::new(written)));
        }
        let Some(directory) = self.directory else {
            return ItemPath::refused(written, "the crate that names it was not built by cargo");
        };
        let dependency = Dependency::new(first, Source::DeclaredBy(directory.into()));
        ItemPath(Ok(Code::new(written).needing(dependency)))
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
    fn refused(path: &str, reason: &str) -> Self {
        Self(Err(NoLiteral::new(path, reason)))
    }

    /// `Path::Name`
    pub fn variant(self, name: &str) -> Self {
        Self(self.0.map(|path| path.between("", "::").between("", name)))
    }

    /// `Path`
    pub fn unit(self) -> Literal {
        self.0
    }

    /// Makes `code`, which names the item, need the item's crate if that is known.
    pub fn named_in(item: Option<Self>, code: Code) -> Code {
        match item {
            Some(Self(Ok(path))) => code.needing_all_of(&path),
            _ => code,
        }
    }

    /// `Path { a: … }`, or `Path(…)` if the parts are numbered.
    pub fn fields(self, parts: &Parts<'_>) -> Literal {
        let Some((first, _)) = parts.first() else {
            return self.around(" {", Code::new(""), "}");
        };
        let is_named = !first.starts_with(|c: char| c.is_ascii_digit());
        let mut values = Vec::new();
        for (name, value) in parts {
            let mut value = Code::of(*value)?;
            if is_named {
                value = value.between(&format!("{name}: "), "");
            }
            values.push(value);
        }
        if is_named {
            return self.around(" { ", Code::list(values), " }");
        }
        // A list forgets where its scalar is, and a newtype may be a secret.
        if values.len() == 1 {
            return self.around("(", values.remove(0), ")");
        }
        self.around("(", Code::list(values), ")")
    }

    /// Starts from `Default`, which works where a struct expression may not be written.
    pub fn assigned(self, parts: &Parts<'_>) -> Literal {
        let mut block = vec![self.0?.between("{ let mut value = ", "::default(); ")];
        for (name, value) in parts {
            block.push(Code::of(*value)?.between(&format!("value.{name} = "), "; "));
        }
        Ok(Code::from_iter(block).between("", "value }"))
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
