//! Reads what `#[schemars]`, `#[validate]` and `#[garde]` say of a type, a variant or a field.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprPath, LitStr, Meta, Token, Type};

use super::rules::{Dialect, RULES, Rules, key};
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

/// One item of an attribute. schemars lets `!name` cancel one of serde's.
pub(super) struct Item {
    negated: bool,
    pub(super) meta: Meta,
}

impl Parse for Item {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let negated = input.parse::<Option<Token![!]>>()?.is_some();
        let meta = input.parse()?;
        Ok(Self { negated, meta })
    }
}

/// The items of the attributes called `name`, or the error of one that does not parse.
pub(super) fn items(attrs: &[Attribute], name: &str) -> Vec<syn::Result<Item>> {
    let mut items = Vec::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident(name)) {
        match attr.parse_args_with(Punctuated::<Item, Token![,]>::parse_terminated) {
            Ok(parsed) => items.extend(parsed.into_iter().map(Ok)),
            Err(error) => items.push(Err(error)),
        }
    }
    items
}

/// What stands in for the schema of the Rust type.
pub(super) enum Substitute {
    Type(Type),
    Function(ExprPath),
}

/// Something that was written and cannot be kept.
pub(super) struct Unkept {
    /// The attribute, as `schemars(rename)`.
    pub(super) written: String,
    pub(super) error: syn::Error,
}

#[derive(Default)]
pub(super) struct Schemars {
    pub(super) title: Option<Expr>,
    pub(super) description: Option<Expr>,
    pub(super) substitute: Option<Substitute>,
    pub(super) rules: Rules,
    /// The statements for `example`, `extend` and `transform`, which come after the rules.
    pub(super) additions: TokenStream,
    /// The function that gives the default.
    pub(super) default: Option<ExprPath>,
    pub(super) rename: Option<LitStr>,
    /// The item that keeps it out of the input schema.
    pub(super) hidden_in_input: Option<syn::Path>,
    pub(super) hidden_in_output: bool,
    /// The attributes of serde that the schema is to ignore.
    pub(super) cancelled: Vec<String>,
    pub(super) unkept: Vec<Unkept>,
}

impl Schemars {
    /// Reads the attributes of a type or a variant, which take no validation rules.
    pub(super) fn of_item(attrs: &[Attribute]) -> Self {
        let mut read = Self::default();
        read.attribute(attrs, "schemars", |read, item| {
            if RULES.contains(&&*key(&item.meta)) {
                let message = "schemars takes this rule on a field; move it there";
                return Err(syn::Error::new_spanned(item.meta.path(), message));
            }
            read.item(attrs, item)
        });
        read
    }

    pub(super) fn of_field(attrs: &[Attribute], garde_context: &str) -> Self {
        let mut read = Self::default();
        read.attribute(attrs, "schemars", |read, item| {
            match !item.negated && read.rules.add(&item.meta, Dialect::Schemars)? {
                true => Ok(()),
                false => read.item(attrs, item),
            }
        });
        let others = [
            ("validate", Dialect::Validator),
            ("garde", Dialect::Garde(garde_context)),
        ];
        for (name, dialect) in others {
            read.attribute(attrs, name, |read, item| {
                read.rules.add(&item.meta, dialect).map(drop)
            });
        }
        read
    }

    fn attribute(
        &mut self,
        attrs: &[Attribute],
        name: &str,
        read: impl Fn(&mut Self, &Item) -> syn::Result<()>,
    ) {
        if name == "schemars" && attrs.iter().any(|attr| attr.path().is_ident("deprecated")) {
            self.additions
                .extend(quote!(__edit.set("deprecated", true);));
        }
        for item in items(attrs, name) {
            let (written, result) = match item {
                Ok(item) => (key(&item.meta), read(self, &item)),
                // The other two have syntax of their own, which schemars passes over too.
                Err(_) if name != "schemars" => continue,
                Err(error) => ("…".to_owned(), Err(error)),
            };
            let written = format!("{name}({written})");
            (self.unkept).extend(result.err().map(|error| Unkept { written, error }));
        }
    }

    fn item(&mut self, attrs: &[Attribute], item: &Item) -> syn::Result<()> {
        let (meta, name) = (&item.meta, key(&item.meta));
        let refuse = |message: String| Err(syn::Error::new_spanned(meta.path(), message));
        let value = || Ok::<_, syn::Error>(meta.require_name_value()?.value.clone());
        let quoted = || syn::parse2::<LitStr>(value()?.into_token_stream());
        if item.negated {
            if MIRRORED[..8].contains(&&*name) || name.starts_with("skip") && !name.ends_with("if")
            {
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
            "extend" => (self.additions).extend(meta.require_list()?.parse_args_with(extensions)?),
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
                let known = [&OTHERS[..], &RULES, &["rename"]].concat();
                return refuse(unknown("schemars attribute", &name, &known));
            }
        }
        Ok(())
    }

    pub(super) fn cannot_keep(&mut self, written: &str, at: impl ToTokens, message: String) {
        self.unkept.push(Unkept {
            written: format!("schemars({written})"),
            error: syn::Error::new_spanned(at, message),
        });
    }

    pub(super) fn cancels(&self, serde_attribute: &str) -> bool {
        self.cancelled.iter().any(|name| name == serde_attribute)
    }

    /// Whether it says which values are valid, beyond what the Rust type says.
    pub(super) fn constrains(&self) -> bool {
        self.substitute.is_some()
            || !self.additions.is_empty()
            || !self.rules.statements().is_empty()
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
        let title = self.title.iter().filter(|_| !title_is_held);
        let description = (self.description.iter()).filter(|text| constant(text).is_none());
        let (rules, additions) = (self.rules.statements(), &self.additions);
        quote! {
            #(__edit.words("title", #title);)*
            #(__edit.words("description", #description);)*
            #rules
            #additions
        }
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
    is_constant.then(|| expr.to_token_stream())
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
    (!statements.is_empty()).then(|| quote!(.edit(|__edit| { #statements })))
}
