//! The options of a tool, of its parameters, and of an impl block.

use darling::FromMeta;
use syn::{Expr, Ident, LitBool, LitStr, Meta, Path};

use super::record::Emit;
use crate::options::{FieldOptions, Flag, Given, Optional};

#[derive(Default, FromMeta)]
pub(super) struct ToolOptions {
    pub(super) tool: Flag,
    pub(super) skip: Flag,
    pub(super) name: Option<Given<LitStr>>,
    pub(super) title: Option<Given<LitStr>>,
    pub(super) read_only: Flag,
    pub(super) destructive: Option<Given<Optional<LitBool>>>,
    pub(super) idempotent: Flag,
    pub(super) confirm: Option<Confirm>,
    pub(super) emit: Option<Given<Emit>>,
    pub(super) path: Option<Given<Path>>,
    #[darling(rename = "crate")]
    pub(super) runtime: Option<Given<Path>>,
}

impl ToolOptions {
    pub(super) fn is_destructive(&self) -> Option<bool> {
        self.destructive
            .as_ref()
            .map(|given| given.0.as_ref().is_none_or(LitBool::value))
    }
}

#[derive(Default, FromMeta)]
pub(super) struct ParamOptions {
    pub(super) ask: Flag,
    pub(super) ask_missing: Flag,
    pub(super) choices: Option<Given<Expr>>,
    pub(super) when: Option<Given<Expr>>,
    pub(super) visit: Option<Given<Expr>>,
    pub(super) until: Option<Given<Expr>>,
    pub(super) policy: Option<Given<Expr>>,
    pub(super) context: Flag,
    pub(super) handle: Flag,
    pub(super) take: Flag,
    #[darling(flatten)]
    pub(super) field: FieldOptions,
}

#[derive(Default, FromMeta)]
pub(super) struct ImplOptions {
    pub(super) methods: Option<Given<LitStr>>,
    pub(super) plugin: Option<Given<LitStr>>,
    /// Serves every method that has none of its own.
    pub(super) emit: Option<Given<Emit>>,
    /// Marks every method.
    pub(super) read_only: Flag,
    #[darling(rename = "crate")]
    pub(super) runtime: Option<Given<Path>>,
}

/// `confirm = "…"`, or `confirm(message = "…", when = …, retype = name)`.
pub(super) struct Confirm {
    pub(super) key: Path,
    pub(super) message: LitStr,
    pub(super) when: Option<Expr>,
    pub(super) retype: Option<Ident>,
}

#[derive(FromMeta)]
struct LongConfirm {
    message: Option<Given<LitStr>>,
    when: Option<Given<Expr>>,
    retype: Option<Given<Ident>>,
}

impl FromMeta for Confirm {
    fn from_meta(meta: &Meta) -> darling::Result<Self> {
        let key = meta.path().clone();
        let Meta::List(list) = meta else {
            let message = Given::<LitStr>::from_meta(meta)?.value;
            return Ok(Self {
                key,
                message,
                when: None,
                retype: None,
            });
        };
        let long: LongConfirm = crate::options::from_args(list.tokens.clone())?;
        let missing = || {
            darling::Error::custom(
                "add the question, as in `confirm(message = \"Delete {name}?\", …)`",
            )
            .with_span(&key)
        };
        Ok(Self {
            message: long.message.ok_or_else(missing)?.value,
            when: long.when.map(|when| when.value),
            retype: long.retype.map(|retype| retype.value),
            key,
        })
    }
}
