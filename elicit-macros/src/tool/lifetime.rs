//! The options `once` and `within`, which say how often and for how long an approval is good.

use std::time::Duration;

use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

use super::model::{Role, Tool};
use crate::errors::Errors;

/// The longest that an approval may live while it can be sent twice.
const REPLAYABLE: Duration = Duration::from_secs(120);
const LONGEST: Duration = Duration::from_secs(12 * 60 * 60);

pub(super) fn verify(tool: &Tool<'_>, errors: &mut Errors) {
    let options = &tool.options;
    let has_policy = tool.params.iter().any(|param| param.role == Role::Approval);
    let needs_approval = |name: &str| {
        format!(
            "`{name}` is about an approval; add `confirm = \"…\"`, or a parameter with a `policy`"
        )
    };
    let error = match (&options.once, &options.within) {
        (Some(once), _) if options.confirm.is_none() && !has_policy => {
            syn::Error::new_spanned(&once.key, needs_approval("once"))
        }
        (_, Some(within)) if options.confirm.is_none() && !has_policy => {
            syn::Error::new_spanned(&within.key, needs_approval("within"))
        }
        (once, Some(within)) => {
            let message = match parse(&within.value) {
                None => {
                    "write a duration in whole seconds, from \"1s\" to \"12h\", such as \"90s\" or \"1h 30m\""
                }
                Some(lifetime) if lifetime > REPLAYABLE && once.is_none() => {
                    "an approval that lives longer than 120 seconds must not run twice; add `once`"
                }
                Some(_) => return,
            };
            syn::Error::new_spanned(&within.value, message)
        }
        (_, None) => return,
    };
    errors.keep::<()>(Err(error));
}

/// The calls that put both options on an `ApprovalSpec`.
pub(super) fn declare(tool: &Tool<'_>) -> TokenStream {
    let once = tool.options.once.as_ref().map(|_| quote!(.once()));
    let seconds = tool
        .options
        .within
        .as_deref()
        .and_then(parse)
        .map(|lifetime| lifetime.as_secs());
    let within = seconds.map(|seconds| quote!(.within(#seconds)));
    quote!(#once #within)
}

fn parse(literal: &LitStr) -> Option<Duration> {
    let lifetime = humantime::parse_duration(&literal.value()).ok()?;
    (lifetime.subsec_nanos() == 0 && !lifetime.is_zero() && lifetime <= LONGEST).then_some(lifetime)
}
