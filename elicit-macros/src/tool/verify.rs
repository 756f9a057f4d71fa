//! Finds what is wrong with a tool, before any of it is written.

use std::collections::HashSet;

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{GenericParam, ReturnType, Safety, Type};

use super::model::{Owner, Param, Role, Tool};
use super::scope::Reader;
use super::syntax::{self, is_named};
use super::template::Template;
use super::{handle, kind, names, placement};
use crate::errors::Errors;
use crate::options::{argument_of, unknown};

const MAX_NAME_LEN: usize = 64;

pub(super) fn verify(tool: &Tool<'_>, errors: &mut Errors) {
    name(tool, errors);
    signature(tool, errors);
    for (index, param) in tool.params.iter().enumerate() {
        // One mistake in a parameter tends to look like several, so the first is enough.
        errors.keep(placement::verify(tool, index).and_then(|()| ty(param)));
        param.options.field.verify(errors);
    }
    names::verify(tool, errors);
    super::lifetime::verify(tool, errors);
    kind::verify(tool, errors);
    meta(tool, errors);
    questions(tool, errors);
    handle::verify(tool, errors);
    for reader in Reader::all(tool) {
        for message in &reader.messages {
            errors.keep(placeholders(tool, &reader, message));
        }
    }
    if let (Some(read_only), Some(true)) = (
        &tool.options.shared.read_only,
        tool.options.is_destructive(),
    ) {
        errors.at(
            &read_only.key,
            "a tool cannot be both `read_only` and `destructive`; remove one",
        );
    }
}

/// Refuses a name, or a prefix, that some clients would.
pub(crate) fn wire_name(name: &str, tokens: impl ToTokens) -> syn::Result<()> {
    if name.is_empty()
        || !name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
    {
        return refuse(
            tokens,
            "clients accept only A-Z, a-z, 0-9, `_` and `-` in a tool's name; choose such a name",
        );
    }
    Ok(())
}

pub(super) fn refuse(tokens: impl ToTokens, message: impl std::fmt::Display) -> syn::Result<()> {
    Err(syn::Error::new_spanned(tokens, message))
}

fn name(tool: &Tool<'_>, errors: &mut Errors) {
    let tokens = tool.options.name.as_deref().map_or_else(
        || tool.sig.ident.to_token_stream(),
        ToTokens::to_token_stream,
    );
    let name = tool.own_name();
    let len = match tool.owner {
        Owner::Module | Owner::Factory { .. } => name.len(),
        Owner::Methods { prefix, .. } | Owner::Plugin { prefix, .. } => {
            prefix.len() + "__".len() + name.len()
        }
    };
    if errors.keep(wire_name(&name, &tokens)).is_some() && len > MAX_NAME_LEN {
        errors.at(tokens, format!("this tool's name has {len} characters, and clients accept {MAX_NAME_LEN}; shorten it with `name = \"…\"`"));
    }
}

fn signature(tool: &Tool<'_>, errors: &mut Errors) {
    let sig = &tool.sig;
    if let Some(generic) = sig
        .generics
        .params
        .iter()
        .find(|param| !matches!(param, GenericParam::Lifetime(_)))
    {
        errors.at(generic, "a tool has one schema, so it cannot be generic; move the parameter to an impl block under `#[elicit(plugin = \"name\")]`");
    }
    if let Safety::Unsafe(keyword) = &sig.safety {
        errors.at(
            keyword,
            "a model cannot uphold a safety contract; wrap this in a safe function",
        );
    }
    if let ReturnType::Type(_, returns) = &sig.output {
        let error_type = match syntax::bare(returns) {
            Type::Path(ty) => ty
                .path
                .segments
                .last()
                .filter(|last| last.ident == "Result"),
            _ => None,
        };
        let opaque_error = error_type.is_some_and(|result| match &result.arguments {
            syn::PathArguments::AngleBracketed(list) => matches!(
                list.args.iter().nth(1),
                Some(syn::GenericArgument::Type(Type::ImplTrait(_)))
            ),
            _ => false,
        });
        let opaque = syntax::nameable(returns).1;
        if opaque.len() > usize::from(opaque_error) {
            errors.at(&opaque[0], "a result needs a schema, so name its type; only the error of a `Result` may be `impl Display`");
        }
    }
}

fn meta(tool: &Tool<'_>, errors: &mut Errors) {
    let mut seen = HashSet::new();
    for (key, _) in tool.options.meta.iter().flat_map(|entries| &entries.0) {
        if !seen.insert(key.value()) {
            errors.at(key, "this key is given twice; remove one");
        }
    }
}

fn ty(param: &Param) -> syn::Result<()> {
    let ty = &param.ty;
    if let Some(opaque) = syntax::nameable(ty).1.first() {
        return refuse(
            opaque,
            "a parameter needs a schema, so name its type, as in `String`",
        );
    }
    if let Some(mistake) = handle::mistake(param) {
        return refuse(ty, mistake);
    }
    let message = match param.role {
        Role::Approval if argument_of("Approved", ty).is_none() => {
            "a parameter with a `policy` has the type `Approved<Proposal>`"
        }
        Role::Visit if !is_named(ty, "Visited") => {
            "a parameter with `visit` has the type `Visited`"
        }
        Role::Context if syntax::referent(ty).is_none() => {
            "calls share their context, so take it by `&` reference"
        }
        _ if !param.is_data() || param.is_called("self") => return Ok(()),
        _ if is_named(ty, "Approved") => {
            "only a policy gives this; add `#[elicit(policy = …)]` to the parameter"
        }
        _ if is_named(ty, "Visited") => {
            "only a visit gives this; add `#[elicit(visit = url, until = condition)]` to the parameter"
        }
        _ if is_named(ty, "Consent") => {
            "`Consent` is only for approvals; write `confirm = \"…\"` on the tool, or use a `policy`"
        }
        Role::Argument | Role::Ask | Role::AskMissing if matches!(syntax::bare(ty), Type::Reference(reference) if reference.mutability.is_some()) => {
            "the value arrives as a copy, so a change to it would be lost; take it by value, or add `#[elicit(handle)]` if the server keeps it"
        }
        _ if param.options.when.is_some() && argument_of("Option", ty).is_none() => {
            "with `when`, the person may not be asked; make this an `Option`"
        }
        _ if param.options.optional.is_some() && argument_of("Option", ty).is_none() => {
            "with `optional`, the person may give no answer; make this an `Option`"
        }
        _ if param.options.flatten.is_some() || param.options.rename.is_some() => return Ok(()),
        _ if param.ident.is_none() || param.name.is_empty() => {
            return refuse(
                &param.pattern,
                "this parameter's name goes on the wire, so give it one",
            );
        }
        _ => return Ok(()),
    };
    refuse(ty, message)
}

/// What a tool may ask in all.
fn questions(tool: &Tool<'_>, errors: &mut Errors) {
    let confirm = tool.options.confirm.as_ref();
    let policies = tool
        .with_role(Role::Approval)
        .filter_map(|param| Some(&param.options.policy.as_ref()?.key));
    let approvals: Vec<_> = confirm
        .map(|confirm| &confirm.key)
        .into_iter()
        .chain(policies)
        .collect();
    if let Some(second) = approvals.get(1) {
        errors.at(
            second,
            "a tool has at most one approval; ask for both things in one policy",
        );
    }
    if let Some(one_form) = &tool.options.one_form
        && !tool.params.iter().any(Param::is_asked)
    {
        errors.at(
            &one_form.key,
            "`one_form` joins the forms of asked parameters, and there are none; add `ask` to them, or remove it",
        );
    }
    if let Some(second) = tool.with_role(Role::Visit).nth(1) {
        errors.at(
            &second.ty,
            "a tool has at most one visit; let the first page lead to the second",
        );
    }
    if let Some(interview) = tool.with_role(Role::Interview).next() {
        if !approvals.is_empty() {
            errors.at(&interview.ty, "an approval comes after the last answer, and an interview has none; use `ask` parameters instead");
        } else if tool.sig.asyncness.is_none() {
            errors.at(
                &interview.ty,
                "an interview is awaited, so make this function `async`",
            );
        }
    }
    let reserved = |name: &str| {
        name == "confirm" && confirm.is_some()
            || name == "visit" && tool.with_role(Role::Visit).next().is_some()
    };
    for param in tool.params.iter().filter(|param| {
        matches!(param.role, Role::Ask | Role::AskMissing | Role::Approval) && reserved(&param.name)
    }) {
        errors.at(
            &param.pattern,
            format!(
                "this tool has another form named `{}`; rename the parameter",
                param.name
            ),
        );
    }
    if let (Some(retype), Some(reader)) = (
        confirm.and_then(|confirm| confirm.retype.as_ref()),
        Reader::of_confirm(tool),
    ) {
        errors.keep(showable(tool, &reader, &retype.unraw().to_string(), retype));
    }
}

fn placeholders(tool: &Tool<'_>, reader: &Reader<'_>, message: &syn::LitStr) -> syn::Result<()> {
    let template = Template::parse(message)?;
    template
        .placeholders
        .iter()
        .try_for_each(|placeholder| showable(tool, reader, &placeholder.name, message))
}

/// Whether the parameter of this name may be shown to the person.
fn showable(
    tool: &Tool<'_>,
    reader: &Reader<'_>,
    name: &str,
    tokens: impl ToTokens,
) -> syn::Result<()> {
    match reader.find(name) {
        Some(param) if param.options.field.secret.is_some() => refuse(
            tokens,
            format!("`{name}` is a secret, and cannot be shown; leave it out"),
        ),
        Some(_) => Ok(()),
        None if tool.params.iter().any(|param| param.is_called(name)) => refuse(
            tokens,
            format!(
                "`{name}` has no value yet when this is shown; declare it before this parameter"
            ),
        ),
        None if reader.visible.is_empty() => refuse(
            tokens,
            format!(
                "there is no parameter `{name}`; write `{{{{` and `}}}}` for braces themselves"
            ),
        ),
        None => {
            let names: Vec<_> = reader
                .visible
                .iter()
                .filter_map(|param| Some(param.ident.as_ref()?.unraw().to_string()))
                .collect();
            refuse(
                tokens,
                unknown(
                    "parameter",
                    name,
                    &names.iter().map(String::as_str).collect::<Vec<_>>(),
                ),
            )
        }
    }
}
