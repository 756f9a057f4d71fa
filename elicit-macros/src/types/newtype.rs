//! Writes the ways into and out of a newtype, and the traits that a wrapper forwards.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Type, Visibility, parse_quote};

use super::bounds::parameters_in;
use super::model::{Field, Model};
use super::syntax::is_plain;
use crate::options::argument_of;

pub(super) const FORWARDED: [&str; 6] = ["eq", "hash", "ord", "debug", "display", "from_str"];

pub(super) fn expand(model: &Model) -> TokenStream {
    let mut tokens = TokenStream::new();
    let Some(field) = model.wrapped() else {
        return tokens;
    };
    let refined = model.is_refined();
    let wrapper = model.options.newtype.is_some();
    if refined {
        tokens.extend(constructors(model, field));
    } else if wrapper {
        tokens.extend(conversions(model, field));
    }
    if refined || wrapper {
        tokens.extend(accessors(model, field));
    }
    let mut seen = Vec::new();
    for word in model.options.forward.iter().flat_map(|words| &words.0) {
        if !seen.contains(&word) {
            seen.push(word);
            tokens.extend(forwarded(model, field, word));
        }
    }
    // An associated type may not be more private than the impl, so a hidden field stays hidden.
    let visible = matches!(model.input.vis, Visibility::Inherited)
        || matches!(field.original.vis, Visibility::Public(_));
    let as_field = model.asked_cases().next().is_some() && field.options.value.with.is_none();
    if as_field && (refined || wrapper || visible || is_plain(field.ty)) {
        let ty = field.ty;
        tokens.extend(implement(
            model,
            quote!(_elicit::Wrapper),
            quote! {
                type Inner = #ty;

                fn inner(&self) -> _elicit::Option<&#ty> {
                    _elicit::Option::Some(&self.0)
                }
            },
        ));
    }
    tokens
}

fn implement(model: &Model, of: TokenStream, items: TokenStream) -> TokenStream {
    let header = model.impl_header(Some(of), Vec::new());
    quote!(#header { #items })
}

fn constructors(model: &Model, field: &Field) -> TokenStream {
    let vis = &model.input.vis;
    let ty = field.ty;
    let header = model.impl_header(None, model.check_bounds());
    let mut tokens = quote! {
        #header {
            /// Takes a value that satisfies the type's constraints.
            ///
            /// # Errors
            ///
            /// Names the first constraint that the value breaks.
            #vis fn new(value: #ty) -> _elicit::Result<Self, _elicit::Invalid> {
                _elicit::Checked::admit(Self(value))
            }
        }
    };
    // `TryFrom<T> for Name<T>` would overlap the standard library's impl.
    let spelled = ty.to_token_stream().to_string();
    let mut parameters = parameters_in(&model.input.generics, ty).into_iter();
    let is_parameter = parameters.any(|one| one.to_token_stream().to_string() == spelled);
    if !is_parameter {
        let header = model.impl_header(
            Some(quote!(::core::convert::TryFrom<#ty>)),
            model.check_bounds(),
        );
        tokens.extend(quote! {
            #header {
                type Error = _elicit::Invalid;

                fn try_from(value: #ty) -> _elicit::Result<Self, _elicit::Invalid> {
                    Self::new(value)
                }
            }
        });
    }
    tokens
}

/// What an `Arc` holds, unless it is a slice or a `str`, which cannot be passed by value.
fn sized_pointee<'a>(field: &Field<'a>) -> Option<&'a Type> {
    argument_of("Arc", field.ty).filter(|pointee| match pointee {
        Type::Slice(_) | Type::TraitObject(_) => false,
        Type::Path(pointee) => !pointee.path.is_ident("str"),
        _ => true,
    })
}

fn conversions(model: &Model, field: &Field) -> TokenStream {
    let from = |ty: &Type, value: TokenStream| {
        implement(
            model,
            quote!(::core::convert::From<#ty>),
            quote!(fn from(value: #ty) -> Self { Self(#value) }),
        )
    };
    let mut tokens = from(field.ty, quote!(value));
    if let Some(pointee) = sized_pointee(field) {
        tokens.extend(from(pointee, quote!(::std::sync::Arc::new(value))));
    }
    if argument_of("Arc", field.ty).is_none() {
        let items = quote!(
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.0
            }
        );
        tokens.extend(implement(model, quote!(::core::ops::DerefMut), items));
    }
    let ty = field.ty;
    let this = model.ty();
    // The orphan rule refuses `From<Name<T>> for T`.
    if !model.is_generic() {
        tokens.extend(quote! {
            #[automatically_derived]
            impl ::core::convert::From<#this> for #ty {
                fn from(wrapper: #this) -> Self { wrapper.0 }
            }
        });
    }
    tokens
}

fn accessors(model: &Model, field: &Field) -> TokenStream {
    let vis = &model.input.vis;
    let ty = field.ty;
    let target = field.pointee();
    let header = model.impl_header(None, Vec::new());
    let deref = implement(
        model,
        quote!(::core::ops::Deref),
        quote! {
            type Target = #target;

            fn deref(&self) -> &#target { &self.0 }
        },
    );
    let as_ref = implement(
        model,
        quote!(::core::convert::AsRef<#target>),
        quote!(fn as_ref(&self) -> &#target { &self.0 }),
    );
    quote! {
        #header {
            /// Gives up the value inside.
            #vis fn into_inner(self) -> #ty { self.0 }
        }
        #deref
        #as_ref
    }
}

fn forwarded(model: &Model, field: &Field, word: &Ident) -> TokenStream {
    let ty = field.ty;
    let target = field.pointee();
    let span = Span::call_site().located_at(word.span());
    let forward = |of: TokenStream, needs: TokenStream, items: TokenStream| {
        let mut bounds = Vec::new();
        if model.is_generic() {
            bounds.push(parse_quote!(#target: #needs));
        }
        let header = model.impl_header(Some(of), bounds);
        quote!(#header { #items })
    };
    let format = |of: TokenStream| {
        forward(
            of.clone(),
            of.clone(),
            quote_spanned! {span=>
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    <#ty as #of>::fmt(&self.0, f)
                }
            },
        )
    };
    match word.to_string().as_str() {
        "eq" => {
            let mut tokens = forward(
                quote!(::core::cmp::PartialEq),
                quote!(::core::cmp::Eq),
                quote_spanned! {span=>
                    fn eq(&self, other: &Self) -> ::core::primitive::bool {
                        _elicit::equal::<#ty>(&self.0, &other.0)
                    }
                },
            );
            tokens.extend(forward(
                quote!(::core::cmp::Eq),
                quote!(::core::cmp::Eq),
                TokenStream::new(),
            ));
            tokens
        }
        "ord" => {
            let mut tokens = forward(
                quote!(::core::cmp::PartialOrd),
                quote!(::core::cmp::Ord),
                quote! {
                    fn partial_cmp(&self, other: &Self) -> _elicit::Option<::core::cmp::Ordering> {
                        _elicit::Option::Some(::core::cmp::Ord::cmp(self, other))
                    }
                },
            );
            tokens.extend(forward(
                quote!(::core::cmp::Ord),
                quote!(::core::cmp::Ord),
                quote_spanned! {span=>
                    fn cmp(&self, other: &Self) -> ::core::cmp::Ordering {
                        <#ty as ::core::cmp::Ord>::cmp(&self.0, &other.0)
                    }
                },
            ));
            tokens
        }
        "hash" => forward(
            quote!(::core::hash::Hash),
            quote!(::core::hash::Hash),
            quote_spanned! {span=>
                fn hash<__H: ::core::hash::Hasher>(&self, state: &mut __H) {
                    <#ty as ::core::hash::Hash>::hash(&self.0, state);
                }
            },
        ),
        "debug" if field.is_secret() => {
            let header = model.impl_header(Some(quote!(::core::fmt::Debug)), Vec::new());
            quote! {
                #header {
                    fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                        ::core::fmt::Debug::fmt(&_elicit::Masked, __f)
                    }
                }
            }
        }
        "debug" => format(quote!(::core::fmt::Debug)),
        "display" => format(quote!(::core::fmt::Display)),
        "from_str" => {
            let needs = quote!(::core::str::FromStr<Err: ::core::fmt::Display>);
            forward(
                quote!(::core::str::FromStr),
                needs,
                from_str(model, field, span),
            )
        }
        _ => TokenStream::new(),
    }
}

fn from_str(model: &Model, field: &Field, span: Span) -> TokenStream {
    let target = field.pointee();
    let parsed = quote_spanned!(span=> <#target as ::core::str::FromStr>::from_str(text));
    let (error, body) = if model.is_refined() {
        (
            quote!(_elicit::Invalid),
            quote!(Self::new(::core::convert::From::from(#parsed.map_err(_elicit::unparsed)?))),
        )
    } else {
        (
            quote!(<#target as ::core::str::FromStr>::Err),
            quote!(#parsed.map(::core::convert::From::from)),
        )
    };
    quote! {
        type Err = #error;

        fn from_str(text: &::core::primitive::str) -> _elicit::Result<Self, Self::Err> {
            #body
        }
    }
}
