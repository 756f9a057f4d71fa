//! The reasons for which a text is not taken as Rust code.

use std::fmt;

/// Why a text was not parsed, or did not parse.
#[derive(Debug, Clone)]
pub(crate) enum BadCode {
    /// The call has more code than `Limits::code_bytes`.
    TooLong {
        limit: usize,
    },
    TooDeep {
        limit: usize,
    },
    /// One chain of tokens is longer than the limit on nesting allows.
    LongChain {
        limit: usize,
        tokens: usize,
    },
    Unclosed,
    MacroWithoutRules,
    /// syn refused it.
    Malformed {
        expected: &'static str,
        error: String,
    },
    /// prettyplease does not know the syntax.
    Unstable,
    NoThread(String),
}

impl BadCode {
    /// Keeps the text of the error alone, since its span belongs to the thread that parsed.
    pub(crate) fn malformed(expected: &'static str, error: &syn::Error) -> Self {
        let error = error.to_string();
        Self::Malformed { expected, error }
    }
}

impl fmt::Display for BadCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong { limit } => write!(
                f,
                "the Rust code of this call is over the limit of {limit} bytes; send less at once"
            ),
            Self::TooDeep { limit } => write!(f, "expected Rust code nested at most {limit} deep"),
            Self::LongChain { limit, tokens } => write!(
                f,
                "expected Rust code nested at most {limit} deep, in chains of at most {tokens} \
                 tokens; split it with `let`"
            ),
            Self::Unclosed => f.write_str("expected Rust code with its quotes and brackets closed"),
            Self::MacroWithoutRules => {
                f.write_str("expected rules such as `(…) => {…};` in `macro_rules!`")
            }
            Self::Malformed { expected, error } => write!(f, "expected {expected}: {error}"),
            Self::Unstable => f.write_str("expected stable Rust syntax"),
            Self::NoThread(error) => {
                write!(f, "no thread could be started to parse the code: {error}")
            }
        }
    }
}

impl std::error::Error for BadCode {}
