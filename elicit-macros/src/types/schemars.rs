//! Reads what `#[schemars]`, `#[validate]` and `#[garde]` say of a type, a variant or a field.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::{Attribute, Expr, ExprPath, LitStr, Meta, Token, Type};

use super::items::{Item, items, key};
use super::rules::{Owner, Rules, SCHEMARS_RULES};
use crate::options::{bare, mentions, unknown};

/// serde's attributes that change the JSON. Under `#[schemars]` they must say what serde's say.
const MIRRORED: [&str; 11] = [
    "rename",
    "rename_all",
    "rename_all_fields",
    "tag",
    "content",
    "untagged",
    "flatten",
    "remote",
    "from",
    "try_from",
    "into",
];

/// These choose among ways to write one schema, or to bound an impl that is not written here.
const HARMLESS: [&str; 5] = [
    "inline",
    "crate",
    "bound",
    "transparent",
    "_unstable_ref_variants",
];

const OTHERS: [&str; 13] = [
    "title",
    "description",
    "example",
    "extend",
    "transform",
    "with",
    "schema_with",
    "default",
    "skip",
    "skip_serializing",
    "skip_serializing_if",
    "skip_deserializing",
    "deny_unknown_fields",
];

/// What stands in for the schema of the Rust type.
pub(super) enum Substitute {
    Type(Type),
    Function(ExprPath),
}

#[derive(Default)]
pub(super) struct Schemars {
    pub(super) title: Option<Expr>,
    pub(super) description: Option<Expr>,
    pub(super) substitute: Option<Substitute>,
    pub(super) rules: Rules,
    /// The statements for `example`, `extend` and `transform`.
    pub(super) additions: TokenStream,
    /// The function that gives the default.
    pub(super) default: Option<ExprPath>,
    pub(super) rename: Option<LitStr>,
    /// The item that keeps it out of the input schema.
    pub(super) hidden_in_input: Option<syn::Path>,
    pub(super) hidden_in_output: bool,
    /// The attributes of serde that the schema is to ignore.
    pub(super) cancelled: Vec<String>,
    /// One for each attribute that was written and cannot hold.
    pub(super) errors: Vec<syn::Error>,
}

impl Schemars {
    /// Reads the attributes of a type or a variant, which take no validation rules.
    pub(super) fn of_item(attrs: &[Attribute], owner: &Owner) -> Self {
        let mut read = Self::new(attrs, Rules::of_item(attrs, owner));
        for item in items(attrs, "schemars").into_iter().flatten() {
            if item.is_schemars_rule() {
                let message = "schemars takes this rule on a field; move it there";
                read.refuse(item.meta.path(), message);
            }
        }
        read
    }

    pub(super) fn of_field(field: &syn::Field, owner: &Owner) -> Self {
        Self::new(&field.attrs, Rules::of_field(field, owner))
    }

    /// Reads all of `#[schemars]` but the rules.
    fn new(attrs: &[Attribute], rules: Rules) -> Self {
        let mut read = Self {
            rules,
            ..Self::default()
        };
        if attrs.iter().any(|attr| attr.path().is_ident("deprecated")) {
            read.additions = quote!(__edit.set("deprecated", true););
        }
        for item in items(attrs, "schemars") {
            let outcome = match item {
                Ok(item) if item.is_schemars_rule() => Ok(()),
                Ok(item) => read.item(attrs, &item),
                Err(unparsed) => Err(unparsed.error),
            };
            read.errors.extend(outcome.err());
        }
        read
    }

    fn item(&mut self, attrs: &[Attribute], item: &Item) -> syn::Result<()> {
        let meta = &item.meta;
        let name = key(meta);
        let refuse = |message: String| Err(syn::Error::new_spanned(meta.path(), message));
        let value = || Ok::<_, syn::Error>(meta.require_name_value()?.value.clone());
        let quoted = || syn::parse2::<LitStr>(value()?.into_token_stream());
        if item.negated {
            let is_conversion = matches!(name.as_str(), "from" | "try_from" | "into");
            let is_skip = matches!(
                name.as_str(),
                "skip" | "skip_serializing" | "skip_deserializing"
            );
            if MIRRORED.contains(&&*name) && !is_conversion || is_skip {
                return refuse(format!(
                    "the schema must say what serde does; remove `!{name}`"
                ));
            }
            self.cancelled.push(name);
            return Ok(());
        }
        match name.as_str() {
            "title" => self.title = Some(value()?),
            "description" => self.description = Some(value()?),
            "with" => self.substitute = Some(Substitute::Type(quoted()?.parse()?)),
            "schema_with" => self.substitute = Some(Substitute::Function(quoted()?.parse()?)),
            "example" => {
                let example = value()?;
                self.additions.extend(quote!(__edit.example(#example);));
            }
            "transform" => {
                let transform = value()?;
                self.additions.extend(quote!(__edit.transform(#transform);));
            }
            "extend" => {
                let statements = meta.require_list()?.parse_args_with(extensions)?;
                self.additions.extend(statements);
            }
            "default" if matches!(meta, Meta::Path(_)) => {
                self.default = Some(syn::parse_quote!(::core::default::Default::default));
            }
            "default" => self.default = Some(quoted()?.parse()?),
            "rename" if matches!(meta, Meta::NameValue(_)) => self.rename = Some(quoted()?),
            "skip" | "skip_deserializing" | "skip_serializing" => {
                self.hidden_in_output |= name != "skip_deserializing";
                if name != "skip_serializing" {
                    self.hidden_in_input = Some(meta.path().clone());
                }
            }
            // Whether a field is written is for serde's own attribute to say, and unknown keys are always refused.
            "skip_serializing_if" | "deny_unknown_fields" => {}
            _ if HARMLESS.contains(&&*name) => {}
            _ if MIRRORED.contains(&&*name) => {
                let spelled = meta.to_token_stream().to_string();
                let mut serde = items(attrs, "serde").into_iter().flatten();
                if !serde.any(|item| item.meta.to_token_stream().to_string() == spelled) {
                    return refuse(format!(
                        "the schema must say what serde does; write this `{name}` in `#[serde(…)]`"
                    ));
                }
            }
            _ => {
                let known = [&OTHERS[..], &SCHEMARS_RULES, &["rename"]].concat();
                return refuse(unknown("schemars attribute", &name, &known));
            }
        }
        Ok(())
    }

    pub(super) fn refuse(&mut self, at: impl ToTokens, message: &str) {
        self.errors.push(syn::Error::new_spanned(at, message));
    }

    pub(super) fn cancels(&self, serde_attribute: &str) -> bool {
        self.cancelled.iter().any(|name| name == serde_attribute)
    }

    /// Whether it says which values are valid, beyond what the Rust type says.
    pub(super) fn constrains(&self) -> bool {
        self.substitute.is_some() || !self.additions.is_empty() || self.rules.first.is_some()
    }

    /// The description where it is a constant, else the doc comment unless it is overridden.
    pub(super) fn prose(&self, attrs: &[Attribute]) -> Option<TokenStream> {
        match &self.description {
            Some(description) => constant(description),
            None => crate::docs::prose(attrs),
        }
    }

    /// The statement that swaps in the schema of `with` or `schema_with`.
    pub(super) fn substitution(&self) -> Option<TokenStream> {
        Some(match self.substitute.as_ref()? {
            Substitute::Type(ty) => quote!(__edit.replace_with::<#ty>();),
            Substitute::Function(function) => quote!(__edit.replace(#function);),
        })
    }

    /// The statements for all but the substitution, and the words that the shape holds itself.
    pub(super) fn statements(&self, title_is_held: bool) -> TokenStream {
        let mut statements = TokenStream::new();
        if !title_is_held && let Some(title) = &self.title {
            statements.extend(quote!(__edit.title(#title);));
        }
        if let Some(description) = &self.description
            && constant(description).is_none()
        {
            statements.extend(quote!(__edit.description(#description);));
        }
        statements.extend(self.additions.clone());
        statements
    }
}

/// The expression, if it has one of the forms that give a `&'static str` at compile time.
pub(super) fn constant(expr: &Expr) -> Option<TokenStream> {
    let is_constant = match bare(expr) {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Macro(call) => call.mac.path.segments.last().is_some_and(|name| {
            let known = ["concat", "include_str", "env", "stringify"];
            known.iter().any(|known| name.ident == known)
        }),
        _ => false,
    };
    if !is_constant {
        return None;
    }
    Some(expr.to_token_stream())
}

/// Whether the schema of a struct is to say that it takes no other keys.
pub(super) fn denies_unknown_fields(attrs: &[Attribute], schemars: &Schemars) -> bool {
    let key = ["deny_unknown_fields"];
    (mentions(attrs, "serde", &key) || mentions(attrs, "schemars", &key))
        && !schemars.cancels(key[0])
}

/// `"keyword" = json, …`
fn extensions(input: ParseStream) -> syn::Result<TokenStream> {
    let mut statements = TokenStream::new();
    while !input.is_empty() {
        let keyword: LitStr = input.parse()?;
        input.parse::<Token![=]>()?;
        let mut value = vec![input.parse::<TokenTree>()?];
        while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
            value.push(input.parse()?);
        }
        statements.extend(quote!(__edit.set(#keyword, _elicit::serde_json::json!(#(#value)*));));
    }
    Ok(statements)
}

/// The call that attaches statements to a field, a variant or a shape.
pub(super) fn edit(statements: TokenStream) -> Option<TokenStream> {
    if statements.is_empty() {
        return None;
    }
    Some(quote!(.edit(|__edit| { #statements })))
}
