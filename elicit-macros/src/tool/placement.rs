//! Refuses a parameter's option where it cannot apply, and names the one that can.

use std::collections::BTreeSet;

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, ExprCall, ExprMethodCall, Ident, Path, Token};

use super::model::{Param, Role, Tool};
use super::scope;
use super::verify::refuse;
use crate::options::Given;

/// The first mistake among the options of the parameter at `index`.
pub(super) fn verify(tool: &Tool<'_>, index: usize) -> syn::Result<()> {
    let param = &tool.params[index];
    source(param)?;
    keys(param)?;
    options(tool, param)?;
    default(tool, param)?;
    order(tool, index)
}

fn key<T>(option: &Option<Given<T>>) -> Option<&Path> {
    option.as_ref().map(|given| &given.key)
}

/// A parameter comes from one place.
fn source(param: &Param) -> syn::Result<()> {
    let options = &param.options;
    let flags = [
        &options.ask,
        &options.ask_missing,
        &options.context,
        &options.handle,
        &options.take,
    ]
    .into_iter()
    .flatten()
    .map(|flag| &flag.key);
    let mut keys = flags.chain(
        [&options.load, &options.visit, &options.policy]
            .into_iter()
            .flatten()
            .map(|given| &given.key),
    );
    match (keys.next(), keys.next()) {
        (Some(first), Some(second)) => refuse(
            second,
            format!(
                "this parameter comes from `{}` already; remove one of the two",
                first.to_token_stream()
            ),
        ),
        _ => Ok(()),
    }
}

/// Each option suits the place that the parameter comes from.
fn options(tool: &Tool<'_>, param: &Param) -> syn::Result<()> {
    let options = &param.options;
    let asked = param.is_asked();
    let for_questions = [&options.choices, &options.when, &options.prefill].map(key);
    let mut for_questions = for_questions
        .into_iter()
        .chain([key(&options.optional)])
        .flatten();
    if let Some(key) = for_questions.next().filter(|_| !asked) {
        let fix = match param.role {
            Role::Argument => "add `ask`",
            _ => "remove it",
        };
        return refuse(
            key,
            format!("this option is for a parameter that the person is asked; {fix}"),
        );
    }
    if let Some(check) = key(&options.check).filter(|_| !param.is_data()) {
        let fix = match param.role {
            Role::Load => "let the `load` expression fail instead, with `?`",
            _ => "remove it",
        };
        return refuse(
            check,
            format!("`check` is for a value that the model or the person gives; {fix}"),
        );
    }
    match (&options.visit, &options.until) {
        (Some(visit), None) => {
            return refuse(
                &visit.key,
                "say when the visit is done, as in `until = linked(user).await`",
            );
        }
        (None, Some(until)) => {
            return refuse(
                &until.key,
                "`until` goes with a page to visit; add `visit = url`",
            );
        }
        _ => {}
    }
    if let (Some(prefill), Some(_)) = (key(&options.prefill), &options.field.secret) {
        return refuse(
            prefill,
            "a secret is never shown, so it cannot be prefilled; remove `prefill`",
        );
    }
    let in_form = asked && tool.options.via.is_none();
    if let Some(secret) = options.field.secret.as_ref().filter(|_| in_form) {
        return refuse(
            &secret.key,
            "a secret cannot be asked in a form; write `via = page` on the tool, or collect it on a page of your own, with `visit`",
        );
    }
    if let Role::Handle(_) = param.role {
        let stray = options
            .field
            .keys()
            .find(|key| !key.is_ident("prompt") && !key.is_ident("title"));
        return stray.map_or(Ok(()), |key| {
            refuse(
                key,
                "only an id arrives for this parameter, so the option cannot apply; remove it",
            )
        });
    }
    let stray = options
        .field
        .keys()
        .find(|key| !(param.is_data() || param.role == Role::Visit && key.is_ident("prompt")));
    stray.map_or(Ok(()), |key| {
        refuse(
            key,
            "this option is for an argument or an asked parameter; remove it",
        )
    })
}

/// `flatten`, `rename` and `alias` are about the keys of the model's arguments.
fn keys(param: &Param) -> syn::Result<()> {
    let options = &param.options;
    let alias = options.alias.first().map(|alias| &alias.key);
    let (flatten, name) = (key(&options.flatten), key(&options.rename).or(alias));
    let (key, message) = match param.role {
        _ if !param.is_data() => (
            flatten.or(name),
            "the model does not send this parameter, so it has no key; remove the option",
        ),
        Role::Ask if alias.is_some() => (
            alias,
            "an alias is a key that the model may send; write `ask_missing` in place of `ask`, or remove it",
        ),
        Role::Ask => (
            flatten,
            "an asked struct is one form already; remove `flatten`, or write `ask_missing` to let the model send its fields",
        ),
        Role::Handle(_) => (
            flatten,
            "only an id arrives for this parameter, so it has no fields; remove `flatten`",
        ),
        _ if flatten.is_some() => (
            name,
            "a flattened parameter has no key of its own; put serde's `rename` or `alias` on the field",
        ),
        _ => return Ok(()),
    };
    key.map_or(Ok(()), |key| refuse(key, message))
}

/// A default goes into the schema, so it cannot depend on the call.
fn default(tool: &Tool<'_>, param: &Param) -> syn::Result<()> {
    let default = param.options.field.default.as_ref();
    let Some(default) = default.and_then(|default| default.0.as_ref()) else {
        return Ok(());
    };
    let mut uses = Uses::of(default);
    // An argument may be a function that shares its name with a parameter.
    uses.variables.retain(|name| !uses.passed.contains(name));
    let others = tool.params.iter().filter(|other| !other.is_among(&[param]));
    if !uses.needs_a_call && uses.first_among(others).is_none() {
        return Ok(());
    }
    let fix = match param.role {
        Role::Ask | Role::AskMissing => "to start the form from data, write `prefill = …`",
        _ => {
            "to start a form from data, write `ask, prefill = …`, or compute the value with `load = …`"
        }
    };
    refuse(
        default,
        format!(
            "a default is the same for every call, so it cannot read a parameter, await or fail; {fix}"
        ),
    )
}

/// An expression that names a later parameter would otherwise be told that there is no such value.
fn order(tool: &Tool<'_>, index: usize) -> syn::Result<()> {
    let options = &tool.params[index].options;
    let later = || {
        tool.params[index + 1..]
            .iter()
            .filter(|param| !param.is_ambient())
    };
    for given in [&options.load, &options.prefill, &options.check]
        .into_iter()
        .flatten()
    {
        if let Some(name) = Uses::of(given).first_among(later()) {
            return refuse(
                name,
                format!("`{name}` has no value yet here; declare it before this parameter"),
            );
        }
    }
    Ok(())
}

/// What an expression surely uses. [`scope::words`] errs to the other side.
#[derive(Default)]
struct Uses {
    variables: Vec<Ident>,
    /// The variables that are a whole argument of some call.
    passed: Vec<Ident>,
    /// The names that its own patterns bind.
    bound: BTreeSet<String>,
    /// Whether it has an `.await` or a `?` outside any closure or `async` block.
    needs_a_call: bool,
}

impl Uses {
    fn of(expr: &Expr) -> Self {
        let mut uses = Self::default();
        uses.visit_expr(expr);
        uses
    }

    /// Where it first reads one of these parameters.
    fn first_among<'p>(&self, params: impl Iterator<Item = &'p Param> + Clone) -> Option<&Ident> {
        self.variables.iter().find(|variable| {
            let name = variable.unraw().to_string();
            !self.bound.contains(&name) && params.clone().any(|param| param.is_called(&name))
        })
    }
}

impl<'a> Visit<'a> for Uses {
    fn visit_expr(&mut self, expr: &'a Expr) {
        let outside = self.needs_a_call;
        if let Expr::Call(ExprCall { args, .. }) | Expr::MethodCall(ExprMethodCall { args, .. }) =
            expr
        {
            self.passed
                .extend(args.iter().filter_map(|argument| match argument {
                    Expr::Path(path) => path.path.get_ident().cloned(),
                    _ => None,
                }));
        }
        match expr {
            // A function may share its name with a parameter.
            Expr::Call(call) if matches!(*call.func, Expr::Path(_)) => {
                return call
                    .args
                    .iter()
                    .for_each(|argument| self.visit_expr(argument));
            }
            Expr::Path(path) if path.qself.is_none() => {
                self.variables.extend(path.path.get_ident().cloned())
            }
            Expr::Await(_) | Expr::Try(_) => self.needs_a_call = true,
            _ => {}
        }
        visit::visit_expr(self, expr);
        if matches!(expr, Expr::Closure(_) | Expr::Async(_)) {
            self.needs_a_call = outside;
        }
    }

    fn visit_item(&mut self, _: &'a syn::Item) {}

    fn visit_pat_ident(&mut self, pattern: &'a syn::PatIdent) {
        self.bound.insert(pattern.ident.unraw().to_string());
        visit::visit_pat_ident(self, pattern);
    }

    /// Only `format!` is known to take expressions, and to capture variables.
    fn visit_macro(&mut self, call: &'a syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        let Some(arguments) = arguments.ok().filter(|_| call.path.is_ident("format")) else {
            return;
        };
        if let Some(text) = arguments.first() {
            let captured = scope::words(text.to_token_stream());
            let captured = captured
                .iter()
                .filter_map(|name| syn::parse_str::<Ident>(name).ok());
            self.variables.extend(captured.map(|mut name| {
                name.set_span(text.span());
                name
            }));
        }
        for argument in &arguments {
            match argument {
                Expr::Assign(named) => self
                    .bound
                    .extend(scope::words(named.left.to_token_stream())),
                _ => self.visit_expr(argument),
            }
        }
    }
}
