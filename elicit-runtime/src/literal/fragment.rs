//! Parses the text of a `code` field when it arrives.

use syn::parse::Parser;
use syn::{Block, Expr, Stmt, Type};

use super::nesting;
use crate::Limits;
use crate::shape::Fragment;

/// Says why `text` is not one fragment of this kind.
pub(crate) fn parse(kind: Fragment, text: &str) -> Result<(), String> {
    let links = nesting::longest_chain(text, Limits::default().depth)?;
    nesting::with_stack(links, || {
        let tokens = nesting::tokens(text)?;
        match kind {
            Fragment::Expr => syn::parse2::<Expr>(tokens)
                .map(drop)
                .map_err(|error| format!("expected one Rust expression: {error}")),
            Fragment::Type => syn::parse2::<Type>(tokens)
                .map(drop)
                .map_err(|error| format!("expected one Rust type: {error}")),
            Fragment::Statements => statements(text).map(drop),
        }
    })
}

/// The statements of `text`, the last of them ended so that more can follow.
pub(super) fn statements(text: &str) -> Result<Vec<Stmt>, String> {
    let mut statements = Block::parse_within
        .parse2(nesting::tokens(text)?)
        .map_err(|error| format!("expected Rust statements: {error}"))?;
    match statements.last_mut() {
        Some(Stmt::Expr(Expr::ForLoop(_) | Expr::While(_), _)) => {}
        Some(Stmt::Expr(_, semicolon)) => *semicolon = Some(Default::default()),
        Some(Stmt::Macro(call)) => call.semi_token = Some(Default::default()),
        _ => {}
    }
    Ok(statements)
}
