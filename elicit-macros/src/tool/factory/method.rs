//! One method of a factory: its signature on the wire, and the call that leads to the trait's own.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{
    Attribute, FnArg, GenericArgument, Pat, PatType, Path, PathArguments, ReturnType, Token, Type,
    TypeParamBound, parse_quote, parse_quote_spanned,
};

use super::Factory;
use super::crossing::{Crossing, TypeMap, Way, owner_of, result_arguments};
use crate::options::{argument_of, mentions};
use crate::tool::syntax::{Function, at, bare, is_named, nameable, referent};

pub(in crate::tool) struct Method {
    path: TokenStream,
    /// Where the compiler reports that the real method differs.
    span: Span,
    inputs: Vec<Option<Conversion>>,
    waiting: Waiting,
    /// The result as it is declared, with `String` for any `impl Trait`.
    pub(in crate::tool) returns: Type,
    has_opaque_result: bool,
    /// How recording names the method.
    pub(in crate::tool) callee: TokenStream,
    /// The implementor, and then the trait's type parameters.
    pub(in crate::tool) generic_types: Vec<Type>,
    /// Converts the variable [`returned`].
    outward: TokenStream,
    /// What `Self` and its associated types must be, to cross the wire where they do.
    pub(super) bounds: Vec<TokenStream>,
}

/// How a proxy becomes what the method takes.
struct Conversion {
    local: Ident,
    /// Converts `local`.
    converted: TokenStream,
    /// Lends `local`, once it is converted, or gives it.
    passed: TokenStream,
    /// The parameter's type, as the trait declares it.
    declared: Type,
    /// What writes the original as code, while `local` refers to the proxy.
    spelled: TokenStream,
}

#[derive(Clone, Copy, PartialEq)]
enum Waiting {
    No,
    /// Its future is declared to be `Send`.
    Await,
    /// Its future may not be `Send`, so it stays on the thread that a sync tool gets.
    OnThisThread,
}

impl Waiting {
    /// An interview that is left unanswered is dropped, which a parked thread cannot be.
    fn admit(self, parameter: &Type) -> syn::Result<()> {
        if self != Self::Await && referent(parameter).is_some_and(|ty| is_named(ty, "Interview")) {
            let message = "an interview needs a future that is `Send`; \
                declare the method as `fn … -> impl Future<Output = …> + Send`";
            return Err(syn::Error::new_spanned(parameter, message));
        }
        Ok(())
    }
}

/// The variable for the method itself. With the span of its name, it is where a mismatch is reported.
fn variable(span: Span) -> Ident {
    Ident::new("__method", span)
}

fn returned() -> Ident {
    Ident::new("__returned", Span::mixed_site())
}

impl Method {
    /// Also gives the function as the wire sees it: with proxies, and `async` only if it is awaited.
    pub(super) fn read(function: &Function, factory: &Factory) -> syn::Result<(Self, Function)> {
        let written = function.to_token_stream();
        if let Some(TokenTree::Group(body)) = written
            .clone()
            .into_iter()
            .last()
            .filter(|_| factory.is_foreign)
        {
            let message =
                "the other crate's method is the one that runs; end this signature with `;`";
            return Err(syn::Error::new(body.span(), message));
        }
        let mut on_wire: Function = syn::parse2(written)?;
        let (sig, served) = (&mut on_wire.sig, &factory.served);
        let mut needs = Needs {
            served,
            bound: quote!(_elicit::ElicitComplete),
            bounds: Vec::new(),
        };

        let (mut returns, waiting) = match (&sig.output, sig.asyncness) {
            (ReturnType::Default, None) => (parse_quote!(()), Waiting::No),
            (ReturnType::Default, Some(_)) => (parse_quote!(()), Waiting::OnThisThread),
            (ReturnType::Type(_, ty), None) => future(ty).unwrap_or(((**ty).clone(), Waiting::No)),
            (ReturnType::Type(_, ty), Some(_)) => ((**ty).clone(), Waiting::OnThisThread),
        };
        sig.asyncness = (waiting == Waiting::Await).then(<Token![async]>::default);

        let mut inputs = Vec::new();
        for (index, input) in sig.inputs.iter_mut().enumerate() {
            inputs.push(match input {
                FnArg::Receiver(receiver) => {
                    needs.of_parameter(&receiver.attrs, &mut parse_quote!(Self));
                    None
                }
                FnArg::Typed(typed) => {
                    waiting.admit(&typed.ty)?;
                    let conversion = Conversion::of(typed, index, &factory.map)?;
                    needs.of_parameter(&typed.attrs, &mut typed.ty);
                    conversion
                }
            });
        }

        let value = returned().into_token_stream();
        let Crossing {
            mut wire,
            converted,
        } = factory.map.cross(&returns, value, Way::Out)?;
        needs.of_result(&mut wire);
        if matches!(sig.output, ReturnType::Type(..)) {
            sig.output = parse_quote!(-> #wire);
        }
        let bounds = std::mem::take(&mut needs.bounds);
        needs.visit_type_mut(&mut returns);
        let (returns, opaque) = nameable(&returns);
        let name = &sig.ident;
        let callee = factory
            .public_path
            .as_ref()
            .map_or(quote!(Private), |path| {
                let names: Vec<_> = path
                    .segments
                    .iter()
                    .map(|part| part.ident.to_string())
                    .collect();
                let (function, written, name) =
                    (variable(name.span()), names.join("::"), name.to_string());
                let is_future = waiting != Waiting::No;
                quote!(Trait(_elicit::name_of(#function), #written, #name, #is_future))
            });
        let parameters = factory.parameters.iter().map(|name| parse_quote!(#name));
        let method = Self {
            path: quote_spanned!(name.span()=> <Self as #served>::#name),
            span: name.span(),
            inputs,
            waiting,
            returns,
            has_opaque_result: !opaque.is_empty(),
            callee,
            generic_types: [parse_quote!(Self)].into_iter().chain(parameters).collect(),
            outward: converted,
            bounds,
        };
        Ok((method, on_wire))
    }

    /// The statement that names the method, so that the call settles any type parameters that it has.
    pub(in crate::tool) fn binding(&self) -> TokenStream {
        let (function, path) = (variable(self.span), &self.path);
        quote!(let #function = #path;)
    }

    /// If `type_map` touches the parameter at `index`, its declared type, and what writes it as code from its `proxy`.
    pub(in crate::tool) fn mapped(
        &self,
        index: usize,
        proxy: &Ident,
    ) -> Option<(&Type, TokenStream)> {
        let Conversion {
            local,
            declared,
            spelled,
            ..
        } = self.inputs.get(index)?.as_ref()?;
        Some((declared, quote!({ let #local = &#proxy; #spelled })))
    }

    /// An expression that calls the trait's method with these values from the wire.
    pub(in crate::tool) fn invoke(&self, arguments: Vec<TokenStream>) -> TokenStream {
        let (mut conversions, mut passed) = (TokenStream::new(), Vec::new());
        for (argument, input) in arguments.into_iter().zip(&self.inputs) {
            passed.push(
                input
                    .as_ref()
                    .map_or_else(|| argument.clone(), |input| input.passed.clone()),
            );
            if let Some(Conversion {
                local, converted, ..
            }) = input
            {
                conversions.extend(quote!(let #local = #argument; let #local = #converted;));
            }
        }
        let (function, outward, returned) = (variable(self.span), &self.outward, returned());
        let call = quote_spanned!(self.span=> #function(#(#passed),*));
        let call = match self.waiting {
            Waiting::No => call,
            Waiting::Await => quote!(#call.await),
            Waiting::OnThisThread => quote!(_elicit::wait_here(#call)),
        };
        let annotation = (!self.has_opaque_result)
            .then_some(&self.returns)
            .into_iter();
        quote!({ #conversions let #returned #(: #annotation)* = #call; #outward })
    }
}

impl Conversion {
    /// Gives the parameter its type on the wire, if `type_map` touches it.
    fn of(typed: &mut PatType, index: usize, map: &TypeMap) -> syn::Result<Option<Self>> {
        let ty = bare(&typed.ty);
        // A `&mut` is left as it is, for the check that explains why it cannot cross.
        let is_exclusive = matches!(ty, Type::Reference(_)) && referent(ty).is_none();
        if is_exclusive || stays_on_server(&typed.attrs) || !map.touches(ty) {
            return Ok(None);
        }
        let local = Ident::new(&format!("__original{index}"), Span::mixed_site());
        let (owned, passed) = match (referent(ty), argument_of("Option", ty).and_then(referent)) {
            (Some(borrowed), _) => (owner_of(borrowed), quote!(&#local)),
            (_, Some(borrowed)) => {
                let owner = owner_of(borrowed);
                let lend = if matches!(borrowed, Type::Slice(_)) {
                    quote!(as_deref)
                } else {
                    quote!(as_ref)
                };
                (
                    parse_quote_spanned!(at(ty)=> _elicit::Option<#owner>),
                    quote!(#local.#lend()),
                )
            }
            _ => (ty.clone(), quote!(#local)),
        };
        let name = match &*typed.pat {
            Pat::Ident(pattern) => pattern.ident.unraw().to_string(),
            _ => String::new(),
        };
        let way = Way::In(name.trim_start_matches('_'));
        let Crossing { wire, converted } = map.cross(&owned, quote!(#local), way)?;
        let spelled = map.spell(&owned, &quote!(#local));
        let declared = std::mem::replace(&mut *typed.ty, wire);
        Ok(Some(Self {
            local,
            converted,
            passed,
            declared,
            spelled,
        }))
    }
}

/// Whether a parameter's options keep its own type off the wire.
fn stays_on_server(attrs: &[Attribute]) -> bool {
    mentions(
        attrs,
        "elicit",
        &["context", "load", "with", "handle", "take"],
    )
}

fn shareable() -> TokenStream {
    quote!(::core::marker::Send + ::core::marker::Sync)
}

/// The output of `impl Future<Output = T>`, and how to wait for it.
fn future(ty: &Type) -> Option<(Type, Waiting)> {
    let Type::ImplTrait(opaque) = bare(ty) else {
        return None;
    };
    let named = |name: &str| {
        opaque.bounds.iter().find_map(|bound| match bound {
            TypeParamBound::Trait(bound) => {
                bound.path.segments.last().filter(|last| last.ident == name)
            }
            _ => None,
        })
    };
    let PathArguments::AngleBracketed(list) = &named("Future")?.arguments else {
        return None;
    };
    let GenericArgument::AssocType(output) = list.args.first()? else {
        return None;
    };
    let waiting = named("Send").map_or(Waiting::OnThisThread, |_| Waiting::Await);
    Some((output.ty.clone(), waiting))
}

/// Spells `Self::Name` in full, and notes a bound for it and for `Self`, wherever they are met.
struct Needs<'a> {
    served: &'a Path,
    bound: TokenStream,
    bounds: Vec<TokenStream>,
}

impl Needs<'_> {
    fn with_bound(&mut self, bound: TokenStream, ty: &mut Type) {
        let outer = std::mem::replace(&mut self.bound, bound);
        self.visit_type_mut(ty);
        self.bound = outer;
    }

    fn of_parameter(&mut self, attrs: &[Attribute], ty: &mut Type) {
        if stays_on_server(attrs) {
            self.with_bound(shareable(), ty);
        } else {
            self.visit_type_mut(ty);
        }
    }

    /// An error is only shown, so it needs no more than `Display`.
    fn of_result(&mut self, ty: &mut Type) {
        if result_arguments(ty).len() == 2
            && let Type::Path(result) = ty
            && let Some(last) = result.path.segments.last_mut()
            && let PathArguments::AngleBracketed(list) = &mut last.arguments
        {
            let bounds = [self.bound.clone(), quote!(::core::fmt::Display)];
            for (argument, bound) in list.args.iter_mut().zip(bounds) {
                if let GenericArgument::Type(ty) = argument {
                    self.with_bound(bound, ty);
                }
            }
        } else {
            self.visit_type_mut(ty);
        }
    }
}

impl VisitMut for Needs<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if argument_of("Handle", ty)
            .or(argument_of("Handles", ty))
            .is_some()
        {
            let outer = std::mem::replace(&mut self.bound, shareable());
            syn::visit_mut::visit_type_mut(self, ty);
            self.bound = outer;
            return;
        }
        let Type::Path(path) = ty else {
            return syn::visit_mut::visit_type_mut(self, ty);
        };
        let starts_at_self = path
            .path
            .segments
            .first()
            .is_some_and(|first| first.ident == "Self");
        match (&path.qself, path.path.segments.get(1)) {
            (Some(qself), _) if is_named(&qself.ty, "Self") => {}
            (None, None) if starts_at_self => {}
            (None, Some(name)) if starts_at_self => {
                let served = self.served;
                *ty = parse_quote_spanned!(name.span()=> <Self as #served>::#name);
            }
            _ => return syn::visit_mut::visit_type_mut(self, ty),
        }
        let bound = &self.bound;
        self.bounds.push(quote!(#ty: #bound));
    }
}

/// The same tokens, for a place outside the impl, where the implementor is `__T` and not `Self`.
pub(super) fn with_implementor(tokens: TokenStream) -> TokenStream {
    let replaced = |token| match token {
        TokenTree::Ident(word) if word == "Self" => Ident::new("__T", Span::call_site()).into(),
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), with_implementor(group.stream())).into()
        }
        token => token,
    };
    tokens.into_iter().map::<TokenTree, _>(replaced).collect()
}
