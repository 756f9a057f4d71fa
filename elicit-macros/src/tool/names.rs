//! The names under which a tool's parameters go on the wire.

use std::collections::HashSet;

use serde_derive_internals::attr::RenameRule;
use syn::{LitStr, Type};

use super::model::Tool;
use super::param::Param;
use super::ty::last_segment;
use crate::errors::{Errors, refuse};
use crate::options::unknown;

const RULES: [&str; 8] = [
    "camelCase",
    "snake_case",
    "kebab-case",
    "PascalCase",
    "lowercase",
    "UPPERCASE",
    "SCREAMING_SNAKE_CASE",
    "SCREAMING-KEBAB-CASE",
];

/// Applies each parameter's `rename`, or else the tool's `rename_all`.
pub(super) fn assign(tool: &mut Tool<'_>) {
    let rule = tool.options.shared.rename_all.as_deref().map(LitStr::value);
    let rule = rule.and_then(|rule| RenameRule::from_str(&rule).ok());
    for param in tool.params.iter_mut().filter(|param| param.is_data()) {
        if param.ident.is_none()
            && param.options.flatten.is_some()
            && let Some(name) = after_type(&param.referent())
        {
            param.name = name;
        }
        if let Some(rename) = param.options.rename.as_deref() {
            param.name = rename.value();
        } else if let Some(rule) = rule {
            param.name = renamed(rule, &param.name);
        }
    }
}

/// A name for a parameter that is a pattern, as in `Lookup { word }: Lookup`.
fn after_type(ty: &Type) -> Option<String> {
    let name = last_segment(ty)?.ident.to_string();
    Some(RenameRule::SnakeCase.apply_to_variant(&name))
}

fn renamed(rule: RenameRule, name: &str) -> String {
    if name.starts_with(|first: char| first.is_ascii_alphanumeric()) {
        return rule.apply_to_field(name);
    }
    // serde slices off the first byte, which panics unless that is a whole character.
    rule.apply_to_field(&format!("x{name}")).split_off(1)
}

/// Refuses a `rename_all` that serde does not know.
pub(super) fn verify_rule(rule: Option<&LitStr>, errors: &mut Errors) {
    if let Some(rule) = rule
        && RenameRule::from_str(&rule.value()).is_err()
    {
        errors.at(rule, unknown("case", &rule.value(), &RULES));
    }
}

/// Refuses a name that is empty, ambiguous or taken.
pub(super) fn verify(tool: &Tool<'_>, errors: &mut Errors) {
    let mut taken = HashSet::new();
    for param in tool.params.iter().filter(|param| param.is_data()) {
        errors.keep(reserve(param, &mut taken));
    }
}

/// Adds the parameter's name and its aliases to those that are `taken`.
fn reserve(param: &Param, taken: &mut HashSet<String>) -> syn::Result<()> {
    let rename = param.options.rename.as_deref();
    if rename.is_none() && !taken.insert(param.name.clone()) {
        return refuse(&param.pattern, twice(&param.name));
    }
    let aliases = param.options.alias.iter().map(|alias| &alias.value);
    for literal in rename.into_iter().chain(aliases) {
        let name = literal.value();
        let is_form_name = name == param.name && param.is_asked();
        let message = if name.is_empty() {
            "a name cannot be empty; write the key that the model sends".to_owned()
        } else if is_form_name && name.contains('.') {
            "in a form, a dot leads to a nested field; choose a name without one".to_owned()
        } else if !taken.insert(name.clone()) {
            twice(&name)
        } else {
            continue;
        };
        return refuse(literal, message);
    }
    Ok(())
}

fn twice(name: &str) -> String {
    format!("two parameters are called `{name}` on the wire; rename one")
}
