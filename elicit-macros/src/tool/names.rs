//! The names under which a tool's parameters go on the wire.

use serde_derive_internals::attr::RenameRule;
use syn::{LitStr, Type};

use super::model::{Param, Tool};
use super::syntax;
use crate::errors::Errors;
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
        if param.ident.is_none() && param.options.flatten.is_some() {
            param.name = after_type(&param.referent()).unwrap_or(param.name.clone());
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
    let Type::Path(ty) = syntax::bare(ty) else {
        return None;
    };
    let name = ty.path.segments.last()?.ident.to_string();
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
    if let Some(rule) = rule.filter(|rule| RenameRule::from_str(&rule.value()).is_err()) {
        errors.at(rule, unknown("case", &rule.value(), &RULES));
    }
}

/// Refuses a name that is empty, ambiguous or taken.
pub(super) fn verify(tool: &Tool<'_>, errors: &mut Errors) {
    let mut taken = Vec::new();
    for param in tool.params.iter().filter(|param| param.is_data()) {
        errors.keep(claim(param, &mut taken));
    }
}

fn claim(param: &Param, taken: &mut Vec<String>) -> syn::Result<()> {
    let rename = param.options.rename.as_deref();
    if rename.is_none() && !take(&param.name, taken) {
        return Err(syn::Error::new_spanned(&param.pattern, twice(&param.name)));
    }
    let aliases = param.options.alias.iter().map(|alias| &alias.value);
    for literal in rename.into_iter().chain(aliases) {
        let name = literal.value();
        let is_form_name = name == param.name && param.is_asked();
        let message = if name.is_empty() {
            "a name cannot be empty; write the key that the model sends".to_owned()
        } else if is_form_name && name.contains('.') {
            "in a form, a dot leads to a nested field; choose a name without one".to_owned()
        } else if !take(&name, taken) {
            twice(&name)
        } else {
            continue;
        };
        return Err(syn::Error::new_spanned(literal, message));
    }
    Ok(())
}

/// Whether the name was free.
fn take(name: &str, taken: &mut Vec<String>) -> bool {
    let is_free = !taken.iter().any(|taken| taken == name);
    taken.push(name.to_owned());
    is_free
}

fn twice(name: &str) -> String {
    format!("two parameters are called `{name}` on the wire; rename one")
}
