//! The options of a field, which a tool's parameter and a newtype take too.

use darling::FromMeta;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, LitStr, Type};

use super::limits::{self, Len, Number, Range};
use super::values::{self, Fragment, Function, Optional, Prompt};
use super::{Flag, Given, argument_of, proxy, unknown};
use crate::errors::Errors;

const FORMATS: [(&str, &str); 8] = [
    ("email", "Email"),
    ("uri", "Uri"),
    ("date", "Date"),
    ("date-time", "DateTime"),
    ("uuid", "Uuid"),
    ("hostname", "Hostname"),
    ("ipv4", "Ipv4"),
    ("ipv6", "Ipv6"),
];

#[derive(Default, FromMeta)]
pub(crate) struct FieldOptions {
    #[darling(multiple)]
    pub(crate) prompt: Vec<Given<Prompt>>,
    pub(crate) title: Option<Given<LitStr>>,
    pub(crate) range: Option<Given<Range>>,
    pub(crate) len: Option<Given<Len>>,
    pub(crate) pattern: Option<Given<LitStr>>,
    pub(crate) format: Option<Given<LitStr>>,
    pub(crate) default: Option<Given<Optional<Expr>>>,
    pub(crate) validate: Option<Given<Function>>,
    pub(crate) with: Option<Given<Type>>,
    pub(crate) code: Option<Given<Fragment>>,
    pub(crate) secret: Flag,
}

/// What the options apply to.
pub(crate) struct Place<'a> {
    /// The type as it is declared, not its proxy.
    pub(crate) ty: &'a Type,
    /// The path of the runtime's `__private` module.
    pub(crate) private: &'a TokenStream,
    /// The doc comment, which is the prompt unless one is given.
    pub(crate) doc: Option<String>,
    /// An expression that replaces the `default` option.
    pub(crate) default: Option<TokenStream>,
    /// Whether other code already fails to compile if `len`, `pattern` or `format` does not suit the type.
    pub(crate) type_checked: bool,
}

impl FieldOptions {
    /// The names of the options that were given.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &syn::Path> {
        fn key<T>(option: &Option<Given<T>>) -> Option<&syn::Path> {
            option.as_ref().map(|option| &option.key)
        }
        let others = [
            key(&self.title),
            key(&self.range),
            key(&self.len),
            key(&self.pattern),
            key(&self.format),
            key(&self.default),
            key(&self.validate),
            key(&self.with),
            key(&self.code),
            key(&self.secret),
        ];
        let prompts = self.prompt.iter().map(|prompt| &prompt.key);
        prompts.chain(others.into_iter().flatten())
    }

    /// Reports the options that cannot hold, alone or together.
    pub(crate) fn verify(&self, errors: &mut Errors) {
        self.verify_prompts(errors);
        let range = self.range.as_ref().map(|range| &range.0);
        if let Some(range) = range.filter(|range| limits::is_empty(range)) {
            errors.at(range, "no number is in this range; put the lower end first");
        }
        if let Some(len) = self.len.as_ref().filter(|len| len.is_empty()) {
            errors.at(
                &len.written,
                "no length is in this range; put the lower end first",
            );
        }
        let pattern = self.pattern.as_ref().and_then(|pattern| {
            let compiled = regex_lite::Regex::new(&pattern.value.value());
            let refuse = |error| {
                errors.at(
                    &pattern.value,
                    format!("mend this regular expression: {error}"),
                )
            };
            compiled.map_err(refuse).ok()
        });
        if let (Some(format), None) = (&self.format, self.format_variant()) {
            let known = FORMATS.map(|(name, _)| name);
            errors.at(
                &format.value,
                unknown("format", &format.value.value(), &known),
            );
        }
        if let Some(code) = self.code.as_ref().filter(|_| !cfg!(feature = "code")) {
            errors.at(
                &code.key,
                "`code` needs the `code` feature of elicit-runtime; turn it on in Cargo.toml",
            );
        }
        if let Some(default) = self.default.as_ref().and_then(|default| default.0.as_ref())
            && let Some(option) = self.broken_by(default, pattern.as_ref())
        {
            errors.at(
                default,
                format!("this default does not satisfy `{option}`; change one of them"),
            );
        }
    }

    fn verify_prompts(&self, errors: &mut Errors) {
        let plain = self
            .prompt
            .iter()
            .filter(|prompt| matches!(prompt.value, Prompt::Plain(_)));
        for extra in plain.skip(1) {
            errors.at(
                &extra.key,
                "`prompt` is given twice; remove one, or name a style with `prompt(terse = \"…\")`",
            );
        }
        let styles: Vec<_> = self.styles().map(|(style, _)| style).collect();
        for (index, style) in styles.iter().enumerate() {
            if styles[..index].contains(style) {
                errors.at(
                    style,
                    format!("the style `{style}` is given twice; remove one"),
                );
            }
        }
    }

    fn broken_by(&self, default: &Expr, pattern: Option<&regex_lite::Regex>) -> Option<&str> {
        let outside = |range, number| !limits::is_empty(range) && !limits::may_hold(range, number);
        if let (Some(range), Some(number)) = (&self.range, Number::of(default)) {
            return outside(&range.0, number).then_some("range");
        }
        let text = values::text(default)?;
        let length = Number::Whole(text.chars().count() as i128);
        if self
            .len
            .as_ref()
            .is_some_and(|len| outside(&len.written, length))
        {
            return Some("len");
        }
        (!pattern?.is_match(&text)).then_some("pattern")
    }

    fn styles(&self) -> impl Iterator<Item = &(Ident, LitStr)> {
        self.prompt.iter().flat_map(|prompt| match &prompt.value {
            Prompt::Plain(_) => &[][..],
            Prompt::Styled(pairs) => &pairs.0,
        })
    }

    /// Every prompt, with its style unless it is the plain one.
    pub(crate) fn prompts(&self) -> impl Iterator<Item = (Option<&Ident>, &LitStr)> {
        let plain = self.prompt.iter().filter_map(|prompt| match &prompt.value {
            Prompt::Plain(text) => Some((None, text)),
            Prompt::Styled(_) => None,
        });
        plain.chain(self.styles().map(|(style, text)| (Some(style), text)))
    }

    fn format_variant(&self) -> Option<Ident> {
        let format = self.format.as_ref()?.value.value();
        let (_, variant) = FORMATS.iter().find(|(name, _)| *name == format)?;
        Some(Ident::new(variant, Span::call_site()))
    }

    /// The type that crosses the wire in place of `ty`.
    pub(crate) fn wire_type<'a>(&'a self, ty: &'a Type) -> &'a Type {
        self.with.as_deref().unwrap_or(ty)
    }

    /// The type that implements the runtime's `Proxy<ty>`, if there is a `with`.
    pub(crate) fn converter(&self, ty: &Type, private: &TokenStream) -> Option<TokenStream> {
        Some(proxy::converter(ty, self.with.as_ref()?, private))
    }

    /// The `default` option as an expression of type `ty`.
    pub(crate) fn default_value(&self, ty: &Type) -> Option<TokenStream> {
        let default = self.default.as_ref()?;
        let Some(expr) = &default.0 else {
            return Some(quote!(<#ty as ::core::default::Default>::default()));
        };
        let literal = matches!(values::bare(expr), Expr::Lit(_)) || Number::of(expr).is_some();
        let value = match values::text(expr) {
            Some(_) => {
                let span = Span::call_site().located_at(expr.span());
                quote_spanned!(span=> ::core::convert::From::from(#expr))
            }
            None => expr.to_token_stream(),
        };
        Some(match argument_of("Option", ty) {
            Some(_) if literal => quote!(::core::option::Option::Some(#value)),
            _ => value,
        })
    }

    /// The calls that set these options on a `Field`.
    pub(crate) fn chain(&self, mut place: Place) -> TokenStream {
        place.default = place.default.or_else(|| self.default_value(place.ty));
        self.chain_of_type(place)
    }

    /// The same calls for a `Shape`. On a type, the `default` option is not a value.
    pub(crate) fn chain_of_type(&self, place: Place) -> TokenStream {
        let Place { ty, private, .. } = place;
        let wire = self.wire_type(ty);
        let converter = self.converter(ty, private);
        let mut chain = TokenStream::new();
        if let Some(title) = self.title.as_deref() {
            chain.extend(quote!(.title(#title)));
        }
        let plain = self.prompt.iter().find_map(|prompt| match &prompt.value {
            Prompt::Plain(text) => Some(text.value()),
            Prompt::Styled(_) => None,
        });
        if let Some(prompt) = plain.or(place.doc) {
            chain.extend(quote!(.prompt(#prompt)));
        }
        if self.styles().next().is_some() {
            let styles = self.styles().map(|(style, text)| {
                let style = style.to_string();
                quote!((#style, #text))
            });
            chain.extend(quote!(.styles(&[#(#styles),*])));
        }
        if let Some(Range(range)) = self.range.as_deref() {
            chain.extend(quote!(.range(|| <#wire as #private::Numeric<_>>::range(#range))));
        }
        if let Some(Len { min, max, .. }) = self.len.as_deref() {
            let (min, max) = (min.iter(), max.iter());
            chain.extend(quote!(#(.min_len(#min))* #(.max_len(#max))*));
            chain.extend((!place.type_checked).then(|| quote!(.measured::<#wire>())));
        }
        if let Some(pattern) = self.pattern.as_deref() {
            chain.extend(quote!(.pattern(#pattern)));
        }
        if let Some(format) = self.format_variant() {
            chain.extend(quote!(.format(#private::Format::#format)));
        }
        if (self.pattern.is_some() || self.format.is_some()) && !place.type_checked {
            chain.extend(quote!(.textual::<#wire>()));
        }
        if let Some(Fragment(kind)) = self.code.as_deref() {
            chain.extend(quote!(.code(#private::Fragment::#kind)));
        }
        if let Some(default) = place.default {
            chain.extend(match &converter {
                Some(via) => quote!(.default(|| <#via as #private::Proxy<#ty>>::json(#default))),
                None => quote!(.default(|| #private::default_json::<#ty>(#default))),
            });
        }
        match (&converter, self.validator(ty, private)) {
            (Some(via), validator) => {
                let validator = validator.unwrap_or_else(|| quote!(|_| #private::VALID));
                chain.extend(quote!(.check(|__json| <#via as #private::Proxy<#ty>>::check(__json, #validator))));
            }
            (None, Some(validator)) => {
                chain.extend(quote!(.check(|__json| #private::check_json(__json, #validator))));
            }
            (None, None) => {}
        }
        if self.secret.is_some() {
            chain.extend(quote!(.secret()));
        }
        chain
    }

    /// `code` and `validate` as one closure over `&ty`.
    fn validator(&self, ty: &Type, private: &TokenStream) -> Option<TokenStream> {
        let code = self.code.as_deref().map(
            |Fragment(kind)| quote!(#private::parses::<#ty>(__value, #private::Fragment::#kind)),
        );
        let validate = self.validate.as_deref().map(|Function(function)| {
            let span = Span::call_site().located_at(function.span());
            let value = Ident::new("__value", span);
            // A path is called in place, so that `&String` coerces to `&str`.
            let call = match values::bare(function) {
                Expr::Path(_) => quote_spanned!(span=> #function(#value)),
                _ => quote_spanned!(span=> #private::call_with(#value, #function)),
            };
            quote_spanned!(span=> #private::Verdict::reason(#call))
        });
        let body = match (code, validate) {
            (Some(code), Some(validate)) => quote!(#code.and_then(|()| #validate)),
            (code, validate) => code.or(validate)?,
        };
        Some(quote!(|__value: &#ty| #body))
    }

    /// Statements that return an `Invalid` for the field `name` if `value`, a `&ty`, is out of bounds.
    pub(crate) fn bound_checks(
        &self,
        name: &str,
        value: &TokenStream,
        ty: &Type,
        private: &TokenStream,
    ) -> TokenStream {
        let wire = self.wire_type(ty);
        let sent = match self.converter(ty, private) {
            Some(via) => quote!(&<#via as #private::Proxy<#ty>>::to_check(#value, #name)?),
            None => value.clone(),
        };
        let mut checks = TokenStream::new();
        if let Some(Range(range)) = self.range.as_deref() {
            checks.extend(quote!(<#wire as #private::Numeric<_>>::within(#sent, #range, #name)?;));
        }
        if let Some(Len { min, max, .. }) = self.len.as_deref() {
            let closed = max.as_ref().map_or_else(|| quote!(..), |_| quote!(..=));
            checks.extend(
                quote!(<#wire as #private::Measured>::fits(#sent, #min #closed #max, #name)?;),
            );
        }
        if let Some(pattern) = self.pattern.as_deref() {
            checks.extend(quote!(<#wire as #private::Textual>::matches(#sent, #pattern, #name)?;));
        }
        if let Some(format) = self.format_variant() {
            checks.extend(quote!(<#wire as #private::Textual>::spelled(#sent, #private::Format::#format, #name)?;));
        }
        checks
    }

    /// The same for `code` and `validate`.
    pub(crate) fn custom_check(
        &self,
        name: &str,
        value: &TokenStream,
        ty: &Type,
        private: &TokenStream,
    ) -> Option<TokenStream> {
        let validator = self.validator(ty, private)?;
        Some(quote!(#private::check_value(#value, #validator, #name)?;))
    }
}
