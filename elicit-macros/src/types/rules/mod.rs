//! Turns the validation rules of schemars, validator and garde into calls of the setters that `#[elicit]` uses.
//!
//! The three spell the same rules a little differently. A rule that no setter expresses is an error,
//! unless a `validate` function is there to check it.

mod operand;
#[cfg(test)]
mod tests;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::ParseStream;
use syn::{Attribute, Expr, Meta, Path, Token, Type};

use self::operand::{Operands, arguments, named, unquoted};
use super::items::{items, key};
use crate::options::{argument_of, unknown};

/// The rules that `#[schemars]` takes.
pub(super) const SCHEMARS_RULES: [&str; 12] = [
    "range", "length", "pattern", "regex", "contains", "email", "url", "ip", "ipv4", "ipv6",
    "required", "inner",
];

/// What validator and garde take on a type or a variant that is not a rule.
const SETTINGS: [&str; 7] = [
    "context",
    "mutable",
    "nest_all_fields",
    "crate",
    "allow_unvalidated",
    "transparent",
    "skip",
];

// Each admits exactly the texts that `str::is_ascii`, `char::is_alphanumeric` and `!char::is_control` do.
const ASCII: &str = r"^[\x00-\x7F]*$";
const ALPHANUMERIC: &str = r"^[\p{Alphabetic}\p{N}]*$";
const NO_CONTROL: &str = r"^[^\x00-\x1F\x7F-\x9F]*$";

/// The attribute that a rule is written in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Schemars,
    Validator,
    Garde,
}

/// What the rules of a field need to know of the type that it is in.
pub(super) struct Owner {
    /// The name under which garde's expressions see their context.
    garde_context: String,
    /// The type has a `validate` function.
    is_validated: bool,
}

/// The rules of one field, variant or type.
#[derive(Default)]
pub(super) struct Rules {
    /// One expression of the runtime's type `Rules` for each rule.
    lowered: Vec<TokenStream>,
    /// The first rule that was written, for an error about them all to point at.
    pub(super) first: Option<Path>,
    pub(super) required: Option<Path>,
    /// validator's `nested` or garde's `dive`, which stand for the rules of the field's type.
    pub(super) nested: Option<Path>,
    /// A `validate` function sees the value, and so answers for what is not enforced.
    is_validated: bool,
    pub(super) errors: Vec<syn::Error>,
}

/// Why a rule has no setter.
enum Refusal {
    /// It is miswritten.
    Mistake(syn::Error),
    /// These tokens ask for something that no setter expresses.
    Unenforced(TokenStream),
}

impl From<syn::Error> for Refusal {
    fn from(error: syn::Error) -> Self {
        Self::Mistake(error)
    }
}

impl Owner {
    pub(super) fn new(attrs: &[Attribute]) -> Self {
        Self {
            garde_context: garde_context(attrs).unwrap_or_else(|| "ctx".to_owned()),
            is_validated: has_validate_option(attrs),
        }
    }
}

/// This holds even where another option does not parse, so that one mistake gives one error.
fn has_validate_option(attrs: &[Attribute]) -> bool {
    crate::options::mentions(attrs, "elicit", &["validate"])
}

/// The name that `#[garde(context(Type as name))]` gives.
fn garde_context(attrs: &[Attribute]) -> Option<String> {
    let alias = |input: ParseStream| {
        input.parse::<Type>()?;
        input.parse::<Token![as]>()?;
        input.parse::<Ident>()
    };
    let mut settings = items(attrs, "garde").into_iter().flatten();
    let context = settings.find(|item| item.meta.path().is_ident("context"))?;
    let name = context
        .meta
        .require_list()
        .ok()?
        .parse_args_with(alias)
        .ok()?;
    Some(name.to_string())
}

impl Rules {
    /// Reads the attributes of a type or a variant, whose only rules are functions of the whole value.
    pub(super) fn of_item(attrs: &[Attribute], owner: &Owner) -> Self {
        let mut rules = Self {
            is_validated: owner.is_validated,
            ..Self::default()
        };
        for name in ["validate", "garde"] {
            for item in items(attrs, name).into_iter().flatten() {
                if !SETTINGS.contains(&key(&item.meta).as_str()) {
                    rules.cannot_enforce(item.meta.path(), "");
                }
            }
        }
        rules
    }

    pub(super) fn of_field(field: &syn::Field, owner: &Owner) -> Self {
        let mut rules = Self {
            is_validated: owner.is_validated || has_validate_option(&field.attrs),
            ..Self::default()
        };
        let dialects = [
            ("schemars", Dialect::Schemars),
            ("validate", Dialect::Validator),
            ("garde", Dialect::Garde),
        ];
        for (name, dialect) in dialects {
            let context = match dialect {
                Dialect::Garde => Some(owner.garde_context.as_str()),
                Dialect::Schemars | Dialect::Validator => None,
            };
            let reader = Reader {
                dialect,
                operands: Operands {
                    context,
                    is_validated: rules.is_validated,
                },
                ty: Some(&field.ty),
                is_item: false,
            };
            for item in items(&field.attrs, name) {
                match item {
                    // `#[schemars]` has more than rules. `Schemars` reads the rest, and reports bad syntax.
                    Ok(item) if dialect == Dialect::Schemars && !item.is_schemars_rule() => {}
                    Err(_) if dialect == Dialect::Schemars => {}
                    Ok(item) => {
                        let lowered = reader.read(&item.meta, &mut rules);
                        rules.lowered.extend(lowered);
                    }
                    Err(unparsed) => rules.cannot_enforce(unparsed.attribute.path(), ""),
                }
            }
        }
        rules
    }

    /// Notes an error at a rule, unless a `validate` function answers for it. `why` follows its name.
    pub(super) fn cannot_enforce(&mut self, rule: impl ToTokens, why: &str) {
        if self.is_validated {
            return;
        }
        let name = rule.to_token_stream().to_string();
        let name = name.trim_start_matches("r#");
        let message = format!(
            "elicit cannot enforce `{name}`{why}; check it with `#[elicit(validate = function)]` on the field, \
             or on the type, where `validate = Validate::validate` checks every rule"
        );
        self.errors.push(syn::Error::new_spanned(rule, message));
    }

    /// The call that puts the rules on a `Field`.
    pub(super) fn setter(&self) -> Option<TokenStream> {
        if self.lowered.is_empty() {
            return None;
        }
        let lowered = &self.lowered;
        Some(quote!(.also(&[#(|| #lowered),*])))
    }
}

/// Reads the rules of one attribute, for one value.
#[derive(Clone, Copy)]
struct Reader<'a> {
    dialect: Dialect,
    operands: Operands<'a>,
    /// The type of the value, as far as the way that the field is written shows it.
    ty: Option<&'a Type>,
    /// The value is an item of a list, and not the field itself.
    is_item: bool,
}

impl Reader<'_> {
    /// Gives the expressions for a rule, and notes in `rules` whatever else it means.
    fn read(&self, rule: &Meta, rules: &mut Rules) -> Vec<TokenStream> {
        let path = rule.path();
        let outcome = match (key(rule).as_str(), self.dialect) {
            // These only change that crate's own error messages, or say that there is no rule.
            ("skip", Dialect::Validator) | ("skip" | "rename" | "code", Dialect::Garde) => {
                return Vec::new();
            }
            // A bare `#[validate]` is the older spelling of `nested`.
            ("nested" | "validate", Dialect::Validator) | ("dive", Dialect::Garde) => {
                rules.nested = Some(path.clone());
                return Vec::new();
            }
            ("required", _) if !self.is_item => {
                rules.required = Some(path.clone());
                Ok(Vec::new())
            }
            ("inner", Dialect::Schemars | Dialect::Garde) => self.inner(rule, rules),
            _ => self.lower(rule).map(|lowered| vec![lowered]),
        };
        match outcome {
            Ok(lowered) => {
                rules.first.get_or_insert_with(|| path.clone());
                return lowered;
            }
            Err(Refusal::Mistake(error)) if self.dialect == Dialect::Schemars => {
                rules.errors.push(error)
            }
            // Other versions of validator and garde, and other crates, have other syntax.
            Err(Refusal::Mistake(_)) => rules.cannot_enforce(path, " as it is written here"),
            Err(Refusal::Unenforced(tokens)) if tokens.to_string() == key(rule) => {
                rules.cannot_enforce(tokens, "");
            }
            Err(Refusal::Unenforced(tokens)) => {
                rules.cannot_enforce(tokens, &format!(" in `{}`", key(rule)));
            }
        }
        Vec::new()
    }

    fn inner(&self, rule: &Meta, rules: &mut Rules) -> Result<Vec<TokenStream>, Refusal> {
        let content = self.ty.and_then(|ty| argument_of("Option", ty));
        // To garde, the inside of an `Option<Vec<T>>` is the list. To schemars it is each `T`.
        let is_for_items = self.dialect == Dialect::Schemars || content.is_none();
        let mut inside = Self {
            ty: content,
            ..*self
        };
        if is_for_items {
            inside.ty = self.ty.and_then(|ty| argument_of("Vec", ty));
            inside.is_item = true;
        }
        let mut lowered = Vec::new();
        for item in arguments(rule)? {
            if self.dialect == Dialect::Schemars && !SCHEMARS_RULES.contains(&key(&item).as_str()) {
                let message = unknown("rule", &key(&item), &SCHEMARS_RULES);
                return Err(syn::Error::new_spanned(item.path(), message).into());
            }
            lowered.extend(inside.read(&item, rules));
        }
        if is_for_items && !lowered.is_empty() {
            lowered = vec![quote!(_elicit::Rules::NONE.items(&[#(|| #lowered),*]))];
        }
        Ok(lowered)
    }

    /// The expression for a rule on the value itself.
    fn lower(&self, rule: &Meta) -> Result<TokenStream, Refusal> {
        use Dialect::{Garde, Schemars, Validator};
        let sole = || rule.require_list()?.parse_args::<Expr>();
        let pattern = |regex: &str| Ok(quote!(_elicit::Rules::NONE.pattern(#regex)));
        let format = |variant: &str| {
            let variant = format_ident!("{variant}");
            Ok(quote!(_elicit::Rules::NONE.format(_elicit::Format::#variant)))
        };
        match (key(rule).as_str(), self.dialect) {
            ("range", _) => self.range(rule),
            ("length", _) => self.length(rule),
            ("pattern", Schemars | Garde) => self.operands.matching(&sole()?),
            ("regex", Schemars) => self.operands.matching(&named(rule, "pattern")?),
            ("regex", Validator) => self.operands.matching(&unquoted(named(rule, "path")?)?),
            ("contains", _) => {
                let part = match sole() {
                    Ok(Expr::Assign(_)) | Err(_) => named(rule, "pattern")?,
                    Ok(part) => part,
                };
                self.operands.containing("", &part, "")
            }
            ("prefix", Garde) => self.operands.containing("^", &sole()?, ""),
            ("suffix", Garde) => self.operands.containing("", &sole()?, "$"),
            ("ascii", Garde) => pattern(ASCII),
            ("alphanumeric", Garde) => pattern(ALPHANUMERIC),
            ("non_control_character", Validator) => pattern(NO_CONTROL),
            ("email", _) => format("Email"),
            ("url", _) => format("Uri"),
            ("ipv4", _) => format("Ipv4"),
            ("ipv6", _) => format("Ipv6"),
            ("ip", _) => match (has_flag(rule, "v4"), has_flag(rule, "v6")) {
                (true, false) => format("Ipv4"),
                (false, true) => format("Ipv6"),
                _ => format("Ip"),
            },
            _ => Err(Refusal::Unenforced(rule.path().to_token_stream())),
        }
    }

    fn range(&self, rule: &Meta) -> Result<TokenStream, Refusal> {
        let open = quote!(_elicit::Unbounded);
        let mut ranges = Vec::new();
        for limit in arguments(rule)? {
            let end = |bound: TokenStream| {
                let number = self.operands.number(&limit)?;
                Ok::<_, Refusal>(quote!(_elicit::#bound(#number)))
            };
            let (low, high) = match (key(&limit).as_str(), self.dialect) {
                ("min", _) => (end(quote!(Included))?, open.clone()),
                ("max", _) => (open.clone(), end(quote!(Included))?),
                ("equal", _) => (end(quote!(Included))?, end(quote!(Included))?),
                ("exclusive_min", Dialect::Validator) => (end(quote!(Excluded))?, open.clone()),
                ("exclusive_max", Dialect::Validator) => (open.clone(), end(quote!(Excluded))?),
                ("message" | "code", Dialect::Validator) => continue,
                _ => return Err(self.unknown_limit(&limit)),
            };
            ranges.push(quote!((#low, #high)));
        }
        Ok(quote!(_elicit::Rules::NONE.range(|| _elicit::within(&[#(#ranges),*]))))
    }

    fn length(&self, rule: &Meta) -> Result<TokenStream, Refusal> {
        // garde counts a text in bytes, unless it is told to count characters.
        let max_len = if self.dialect == Dialect::Garde && !has_flag(rule, "chars") {
            quote!(max_bytes)
        } else {
            quote!(max_len)
        };
        let mut lowered = quote!(_elicit::Rules::NONE);
        for limit in arguments(rule)? {
            let (is_min, is_max) = match (key(&limit).as_str(), self.dialect) {
                ("min", _) => (true, false),
                ("max", _) => (false, true),
                ("equal", _) => (true, true),
                ("message" | "code", Dialect::Validator) => continue,
                ("simple" | "bytes" | "chars", Dialect::Garde) => continue,
                _ => return Err(self.unknown_limit(&limit)),
            };
            let length = self.operands.length(&limit)?;
            if is_min {
                lowered.extend(quote!(.min_len(#length)));
            }
            if is_max {
                lowered.extend(quote!(.#max_len(#length)));
            }
        }
        Ok(lowered)
    }

    fn unknown_limit(&self, limit: &Meta) -> Refusal {
        if self.dialect != Dialect::Schemars {
            return Refusal::Unenforced(limit.path().to_token_stream());
        }
        let message = unknown("limit", &key(limit), &["min", "max", "equal"]);
        syn::Error::new_spanned(limit.path(), message).into()
    }
}

/// Whether the rule is written as `rule(flag)` or `rule(flag = true)`.
fn has_flag(rule: &Meta, flag: &str) -> bool {
    let is_set = |argument: &Meta| match argument {
        Meta::NameValue(pair) => pair.value.to_token_stream().to_string() == "true",
        _ => true,
    };
    let all = arguments(rule).unwrap_or_default();
    all.iter()
        .any(|argument| key(argument) == flag && is_set(argument))
}
