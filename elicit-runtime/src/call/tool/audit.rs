//! What is wrong with a tool that only start-up can tell.

use super::{FilledBy, Param, Tool};
use crate::call::handle::holds_handle;
use crate::call::settings::ServerSettings;
use crate::error::Diagnostics;
use crate::form::{self, Answers, FormSettings, Plan, Subject};
use crate::limits::Limits;
use crate::value::audit;
use crate::value::convert::Names;
use crate::value::escape::escaped;
use crate::value::shape::{Field, Kind, Shape};

const MAX_NAME_LEN: usize = 64;

impl Tool {
    pub(crate) fn audit(&self, settings: &ServerSettings, diagnostics: &mut Diagnostics) {
        let (kind, name) = (self.info.kind.noun(), escaped(self.name()));
        let of_tool = |problem| format!("{kind} `{name}` ({}): {problem}", self.origin);
        diagnostics
            .errors
            .extend(self.problems().into_iter().map(of_tool));
        let of_types = (self.params.iter())
            .flat_map(|param| audit::warnings(&param.field, param.filled_by != FilledBy::Person));
        let warnings = self.warnings().into_iter().chain(of_types);
        diagnostics.warnings.extend(warnings.map(of_tool));
        let missing = (self.context.iter()).filter(|(id, _)| !settings.context.contains_key(id));
        diagnostics.errors.extend(missing.map(|(_, context)| {
            format!("{kind} `{name}` takes the context `{context}`: supply exactly that type, with `.context(…)` or `.context_from(…)`")
        }));
    }

    fn problems(&self) -> Vec<String> {
        let mut problems = Vec::from_iter(name_problem(self.name()));
        problems.extend(self.params.iter().filter_map(Param::validates_handle));
        problems.extend(self.flattening_problems());
        for param in self.asked() {
            let keeps_secrets = self.page_only && param.filled_by == FilledBy::Person;
            problems.extend(unaskable(&param.field, keeps_secrets));
            if param.has_choices && !form::can_offer_choices(param.field.shape()) {
                problems.push(format!(
                    "`{}` has `choices`, so it must be a scalar, or a list of scalars",
                    param.field.name
                ));
            }
        }
        if let Some(approval) = &self.approval {
            problems.extend(
                unaskable(&approval.answer, self.page_only)
                    .or_else(|| asks_nothing(&approval.answer)),
            );
            if let Some(secret) = approval.proposal.and_then(Shape::find_secret) {
                problems.push(format!(
                    "its proposal holds the secret `{secret}`, and clients can read proposals"
                ));
            }
        }
        problems
    }

    /// A flattened parameter must have keys, and keys that no other parameter has in the arguments or in a shared form.
    fn flattening_problems(&self) -> Vec<String> {
        let (mut problems, mut earlier) = (Vec::new(), Vec::<(&Param, Names)>::new());
        for param in &self.params {
            let (name, keys) = (param.field.name, param.keys());
            let is_empty_struct =
                matches!(param.field.shape().core(), Kind::Struct(_) | Kind::Unit);
            if keys.known.is_empty() && !keys.open && !is_empty_struct {
                problems.push(format!(
                    "`{name}` has `flatten`, so it must be a struct, a map or an enum"
                ));
            }
            for (other, theirs) in &earlier {
                let neither = |by| param.filled_by != by && other.filled_by != by;
                let meet = neither(FilledBy::Person) || self.one_form && neither(FilledBy::Model);
                let what = match keys.known.iter().find(|key| theirs.known.contains(key)) {
                    _ if !meet => continue,
                    Some(key) => format!("the key `{key}`; rename it in one"),
                    None if keys.open && theirs.open => "any key; flatten only one".to_owned(),
                    None => continue,
                };
                let other = other.field.name;
                problems.push(format!("`{other}` and `{name}` both take {what}"));
            }
            earlier.push((param, keys));
        }
        problems
    }

    fn warnings(&self) -> Vec<String> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        let keys = self.arguments().flat_map(|param| param.keys().known);
        let refused = keys
            .filter(|key| key.is_empty() || key.len() > MAX_NAME_LEN || !key.chars().all(allowed));
        // An alias is not advertised.
        let refused = refused.filter(|key| self.input_schema()["properties"].get(key).is_some());
        let mut warnings = Vec::from_iter(refused.map(|key| {
            format!("some model providers refuse every request that lists the parameter `{}`; give it a `rename` \
                of 1 to {MAX_NAME_LEN} of the characters A-Z, a-z, 0-9, `_`, `-` and `.`", escaped(key))
        }));
        if self.icon.is_some_and(|icon| !icon.contains(':')) {
            warnings.push(
                "clients cannot load its `icon`; give an `https:` or a `data:` URL".to_owned(),
            );
        }
        warnings
    }
}

pub(crate) fn name_problem(name: &str) -> Option<String> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    (name.is_empty() || name.len() > MAX_NAME_LEN || !name.chars().all(allowed)).then(|| {
        format!("its name must be 1 to {MAX_NAME_LEN} of the characters A-Z, a-z, 0-9, `_` and `-`")
    })
}

fn unaskable(field: &Field, keeps_secrets: bool) -> Option<String> {
    let secret = if field.secret {
        Some(field.name.to_owned())
    } else {
        field.shape().find_secret()
    };
    let leak = secret.filter(|_| !keeps_secrets).map(|secret| {
        format!("it would ask for the secret `{secret}` in a form; collect secrets with `visit`, or with `ask` under `via = page`")
    });
    let handle = holds_handle(field.shape()).then(|| {
        format!(
            "it would ask a person for a handle, in `{}`; make the handle an argument of its own",
            field.name
        )
    });
    leak.or(handle).or_else(|| form::audit(field.shape()).err())
}

fn asks_nothing(field: &Field) -> Option<String> {
    let settings = FormSettings {
        style: None,
        multi_select: true,
        limits: &Limits::default(),
        fields_used: 0,
        whole: None,
    };
    let plan = Answers::default().advance(&Subject::new(field, ""), settings, None);
    matches!(plan, Ok(Plan::Done(_))).then(|| {
        "its policy's `Answer` has no field for the person to fill; use `Consent`".to_owned()
    })
}
