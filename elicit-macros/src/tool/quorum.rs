//! The options `by` and `count` of `confirm`, which send an approval to other people.

use proc_macro2::TokenStream;
use quote::quote;

use super::confirm::ConfirmOptions;
use super::kind::{Kind, is_scope_character};
use super::model::Tool;
use super::options::key;
use crate::errors::refuse;

/// Each approver is one more entry that every look at a request reads.
const MOST_APPROVERS: usize = 10;

pub(super) fn verify(tool: &Tool<'_>, options: &ConfirmOptions) -> syn::Result<()> {
    let Some(by) = &options.by else {
        let Some(count) = key(&options.count) else {
            return Ok(());
        };
        let message = "say who approves, as in `by = \"refunds:approve\"`";
        return refuse(count, message);
    };
    let scope = by.value.value();
    if scope.is_empty() || !scope.chars().all(is_scope_character) {
        let message = "`by` is the one scope that an approver needs: a word of ASCII without quotes or commas";
        return refuse(&by.value, message);
    }
    if let Some(literal) = options.count.as_deref()
        && count(options).is_none()
    {
        return refuse(
            literal,
            format!("write a number from 1 to {MOST_APPROVERS}"),
        );
    }
    let mut params = tool.params.iter();
    let message = if tool.options.kind() != Kind::Tool {
        "only a tool can wait for another person; remove `by`"
    } else if options.remember.is_some() {
        "with `by` someone approves each call, and `remember` skips that; remove one"
    } else if options.retype.is_some() {
        "an approver answers yes or no, and retypes nothing; remove `retype` or `by`"
    } else if params.any(|param| param.options.editable.is_some()) {
        "an approver cannot change the caller's arguments; remove `editable` or `by`"
    } else {
        return Ok(());
    };
    refuse(&by.key, message)
}

/// The call that puts both options on an `ApprovalSpec`.
pub(super) fn declare(options: &ConfirmOptions) -> Option<TokenStream> {
    let scope = options.by.as_deref()?;
    let count = count(options)?;
    Some(quote!(.by(#scope, #count)))
}

fn count(options: &ConfirmOptions) -> Option<usize> {
    let Some(literal) = options.count.as_deref() else {
        return Some(1);
    };
    match literal.base10_parse() {
        Ok(count @ 1..=MOST_APPROVERS) => Some(count),
        _ => None,
    }
}
