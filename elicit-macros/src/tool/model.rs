//! A tool, as the macro understands it: where each parameter comes from.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, FnArg, Ident, Pat, PatType, ReceiverKind, ReturnType, Signature, Type, parse_quote,
    parse_quote_spanned,
};

use super::factory::Method;
use super::handle::{self, Access};
use super::options::{ParamOptions, ToolOptions};
use super::scope::{self, Reader};
use super::syntax::{self, Function};
use super::{names, verify};
use crate::errors::Errors;
use crate::options::argument_of;
use crate::{docs, options};

/// Where a function is declared, which says what its `self` is.
#[derive(Clone, Copy)]
pub(super) enum Owner<'a> {
    Module,
    /// `self` is the argument `target`.
    Methods {
        prefix: &'a str,
        type_name: &'a str,
    },
    /// `self` is state that the server holds. The prefix is added when the plugin is served.
    Plugin {
        prefix: &'a str,
        type_name: &'a str,
    },
    /// `self` is the argument `target`. The prefix is given for each implementor.
    Factory {
        type_name: &'a str,
        method: &'a Method,
    },
}

pub(super) struct Tool<'a> {
    pub(super) owner: Owner<'a>,
    pub(super) sig: Signature,
    pub(super) is_public: bool,
    pub(super) options: ToolOptions,
    pub(super) doc: Option<TokenStream>,
    /// The receiver comes first, if there is one.
    pub(super) params: Vec<Param>,
    pub(super) returns: Type,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Argument,
    Ask,
    AskMissing,
    /// Computed by the `load` expression.
    Load,
    Visit,
    Approval,
    Context,
    Call,
    Interview,
    /// The value behind a handle that the model names.
    Handle(Access),
    /// All of the caller's handles of one type.
    Handles,
    /// The `&self` of a plugin.
    State,
}

pub(super) struct Param {
    pub(super) role: Role,
    /// The name that expressions know it by, unless its pattern has none.
    pub(super) ident: Option<Ident>,
    /// The name on the wire.
    pub(super) name: String,
    /// The variable that holds it in the expansion, which no user's name can clash with.
    pub(super) local: Ident,
    pub(super) ty: Type,
    pub(super) options: ParamOptions,
    pub(super) doc: Option<TokenStream>,
    /// Its pattern, for errors to point at.
    pub(super) pattern: TokenStream,
    /// Whether its local is an `Option` until every question is answered.
    pub(super) may_be_pending: bool,
}

impl<'a> Tool<'a> {
    /// Reads a function, and takes off it the attributes that only this macro understands.
    pub(super) fn new(
        function: &mut Function,
        options: ToolOptions,
        owner: Owner<'a>,
        errors: &mut Errors,
    ) -> Self {
        let inputs = function.sig.inputs.iter_mut().enumerate();
        let params = inputs.map(|(index, input)| match input {
            FnArg::Typed(typed) => Param::typed(typed, index, errors),
            FnArg::Receiver(receiver) => Param::receiver(receiver, owner, errors),
        });
        let params = params.collect();
        let returns = match &function.sig.output {
            ReturnType::Type(_, ty) => syntax::nameable(ty).0,
            ReturnType::Default => parse_quote!(()),
        };
        let mut tool = Self {
            owner,
            sig: function.sig.clone(),
            is_public: matches!(function.vis, syn::Visibility::Public(_)),
            options,
            doc: docs::prose(&function.attrs),
            params,
            returns,
        };
        names::assign(&mut tool);
        for index in 0..tool.params.len() {
            tool.params[index].may_be_pending = tool.waits(index);
        }
        verify::verify(&tool, errors);

        // A parameter that only an option reads is not unused.
        let in_body = scope::words(function.body.to_token_stream());
        for (input, param) in function.sig.inputs.iter_mut().zip(&tool.params) {
            if let FnArg::Typed(typed) = input
                && scope::is_read_by_an_option(&tool, param)
                && !in_body.iter().any(|word| param.is_called(word))
            {
                typed.attrs.push(parse_quote!(#[allow(unused_variables)]));
            }
        }
        tool
    }

    /// Whether the parameter at `index` is a question, or needs the answer to an earlier one.
    fn waits(&self, index: usize) -> bool {
        let param = &self.params[index];
        let reader = match param.role {
            Role::Load => Some(Reader::of_param(self, index)),
            _ => Reader::of_check(self, index),
        };
        param.is_question() || reader.is_some_and(|reader| !reader.awaited().is_empty())
    }

    /// The method that a factory's tool calls.
    pub(super) fn trait_method(&self) -> Option<&'a Method> {
        match self.owner {
            Owner::Factory { method, .. } => Some(method),
            _ => None,
        }
    }

    /// The name, less any prefix.
    pub(super) fn own_name(&self) -> String {
        self.options.name.as_ref().map_or_else(
            || self.sig.ident.unraw().to_string(),
            |name| name.value.value(),
        )
    }

    pub(super) fn with_role(&self, role: Role) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(move |param| param.role == role)
    }

    /// The parameters that the options of the one at `index` can see.
    pub(super) fn visible_to(&self, index: usize) -> Vec<&Param> {
        // An approval comes last wherever it is declared, so it sees them all.
        let end = if self
            .params
            .get(index)
            .is_none_or(|param| param.role == Role::Approval)
        {
            self.params.len()
        } else {
            index
        };
        let (earlier, later) = self.params.split_at(end);
        let earlier = earlier
            .iter()
            .filter(|param| !matches!(param.role, Role::Approval | Role::Interview));
        earlier
            .chain(later.iter().filter(|param| param.is_ambient()))
            .collect()
    }

    /// The parameters that `confirm` can see.
    pub(super) fn visible_to_confirm(&self) -> Vec<&Param> {
        self.visible_to(self.params.len())
    }
}

impl Param {
    fn typed(typed: &mut PatType, index: usize, errors: &mut Errors) -> Self {
        let parsed: Option<ParamOptions> = errors.keep(options::from_attrs(&typed.attrs));
        let doc = docs::prose(&typed.attrs);
        strip(&mut typed.attrs);
        if let Some(cfg) = typed.attrs.iter().find(|attr| attr.path().is_ident("cfg")) {
            errors.at(
                cfg,
                "a tool's parameter cannot be conditional; put the `cfg` on the whole function",
            );
        }

        let ident = match &*typed.pat {
            Pat::Ident(pattern) => Some(pattern.ident.clone()),
            _ => None,
        };
        let written = ident
            .as_ref()
            .map_or_else(|| format!("_{index}"), |ident| ident.unraw().to_string());
        let mut local = ident
            .clone()
            .unwrap_or_else(|| Ident::new(&written, Span::call_site()));
        local.set_span(Span::mixed_site().located_at(typed.pat.span()));
        let options = parsed.unwrap_or_default();
        Self {
            role: role(&options, &typed.ty),
            name: written.trim_start_matches('_').to_owned(),
            ident,
            local,
            ty: (*typed.ty).clone(),
            options,
            doc,
            pattern: typed.pat.to_token_stream(),
            may_be_pending: false,
        }
    }

    fn receiver(receiver: &mut syn::Receiver, owner: Owner<'_>, errors: &mut Errors) -> Self {
        let options: ParamOptions = errors
            .keep(options::from_attrs(&receiver.attrs))
            .unwrap_or_default();
        strip(&mut receiver.attrs);
        let span = receiver.self_token.span;
        let by_reference = matches!(receiver.kind, ReceiverKind::Reference(_, _, None));
        let is_held = options.handle.is_some() || options.take.is_some();
        let refusal = match (owner, &receiver.kind) {
            (Owner::Module, _) => Some(
                "to serve methods, write `#[elicit(plugin = \"name\")]` or `#[elicit(methods = \"name\")]` on the impl block",
            ),
            (Owner::Plugin { .. }, _) if !by_reference => Some(
                "calls share a plugin, so take `&self` and keep what changes in a `Mutex`; or add `#[elicit(skip)]`",
            ),
            (Owner::Plugin { .. }, _) if is_held => {
                Some("a plugin's `self` is the server's state, and no handle; remove the option")
            }
            (_, ReceiverKind::Reference(..)) if is_held => None,
            (_, ReceiverKind::Value | ReceiverKind::Reference(_, _, None)) => None,
            _ => Some(
                "the target arrives as a copy, so a change to it would be lost; take `self` and return it, or add `#[elicit(skip)]`",
            ),
        };
        if let Some(refusal) = refusal {
            errors.at(&*receiver, refusal);
        }
        let ty = if by_reference {
            parse_quote_spanned!(span=> &Self)
        } else if matches!(receiver.kind, ReceiverKind::Reference(..)) {
            parse_quote_spanned!(span=> &mut Self)
        } else {
            parse_quote_spanned!(span=> Self)
        };
        Self {
            role: if matches!(owner, Owner::Plugin { .. }) {
                Role::State
            } else {
                role(&options, &ty)
            },
            ident: Some(Ident::new("self", span)),
            name: "target".to_owned(),
            local: Ident::new("__self", Span::mixed_site()),
            ty,
            options,
            doc: None,
            pattern: receiver.self_token.to_token_stream(),
            may_be_pending: false,
        }
    }

    /// Whether the model or the person gives its value.
    pub(super) fn is_data(&self) -> bool {
        matches!(
            self.role,
            Role::Argument | Role::Ask | Role::AskMissing | Role::Handle(_)
        )
    }

    /// Whether its value depends on no other parameter and no answer, so that every option can see it.
    pub(super) fn is_ambient(&self) -> bool {
        matches!(self.role, Role::Context | Role::Call)
    }

    /// Whether the person may be shown a form for it.
    pub(super) fn is_asked(&self) -> bool {
        matches!(self.role, Role::Ask | Role::AskMissing)
    }

    /// Whether the person may be shown a form or a page for it.
    pub(super) fn is_question(&self) -> bool {
        self.is_asked() || self.role == Role::Visit
    }

    /// Whether its `Option` only says that `when` held, so that the person is asked for what is inside.
    pub(super) fn asks_for_content(&self) -> bool {
        self.options.when.is_some() && self.options.optional.is_none()
    }

    /// Whether it is `&dyn Trait` context, which is supplied as an `Arc<dyn Trait>`.
    pub(super) fn is_dyn_context(&self) -> bool {
        self.role == Role::Context && matches!(self.referent(), Type::TraitObject(_))
    }

    /// The type under which the server holds a context parameter.
    pub(super) fn supplied(&self) -> Type {
        let ty = self.referent();
        if self.is_dyn_context() {
            return parse_quote_spanned!(syntax::at(&ty)=> _elicit::Arc<#ty>);
        }
        ty
    }

    /// The `T` of a parameter that is `&T`, or else its own type.
    pub(super) fn referent(&self) -> Type {
        syntax::nameable(syntax::referent(&self.ty).unwrap_or(&self.ty)).0
    }

    /// The type that holds its value, which a reference borrows from.
    pub(super) fn owned(&self) -> Type {
        if let Role::Handle(_) = self.role {
            return self.held();
        }
        let ty = syntax::nameable(&self.ty).0;
        let span = syntax::at(&ty);
        match argument_of("Option", &ty).and_then(syntax::referent) {
            Some(inner) => {
                let inner = owner_of(inner);
                parse_quote_spanned!(span=> _elicit::Option<#inner>)
            }
            None => syntax::referent(&ty).map_or_else(|| ty.clone(), owner_of),
        }
    }

    /// The type that is asked for or sent: with `when`, the one inside the `Option`.
    pub(super) fn asked(&self) -> Type {
        let owned = self.owned();
        argument_of("Option", &owned)
            .filter(|_| self.asks_for_content())
            .cloned()
            .unwrap_or(owned)
    }

    /// What is passed to the function.
    pub(super) fn passed(&self) -> TokenStream {
        let local = &self.local;
        if let Role::Handle(access) = self.role {
            return handle::passed(local, access);
        }
        if self.is_dyn_context() {
            return quote!(&**#local);
        }
        if self.role == Role::Load {
            return quote!(#local);
        }
        if self.role == Role::Interview || self.is_data() && syntax::referent(&self.ty).is_some() {
            return quote!(&#local);
        }
        match argument_of("Option", &self.ty).and_then(syntax::referent) {
            Some(inner) if is_unsized(inner) => quote!(#local.as_deref()),
            Some(_) => quote!(#local.as_ref()),
            None => quote!(#local),
        }
    }
}

/// Removes `#[elicit]`, and the doc comments that Rust does not allow on a parameter.
pub(super) fn strip(attrs: &mut Vec<Attribute>) {
    attrs.retain(|attr| !attr.path().is_ident("elicit") && !attr.path().is_ident("doc"));
}

fn role(options: &ParamOptions, ty: &Type) -> Role {
    let refers_to = |name| syntax::referent(ty).is_some_and(|ty| syntax::is_named(ty, name));
    match options {
        ParamOptions { ask: Some(_), .. } => Role::Ask,
        ParamOptions {
            ask_missing: Some(_),
            ..
        } => Role::AskMissing,
        ParamOptions { load: Some(_), .. } => Role::Load,
        ParamOptions { visit: Some(_), .. } => Role::Visit,
        ParamOptions {
            policy: Some(_), ..
        } => Role::Approval,
        ParamOptions {
            context: Some(_), ..
        } => Role::Context,
        _ if refers_to("Call") => Role::Call,
        _ if refers_to("Interview") => Role::Interview,
        _ => handle::role(options, ty).unwrap_or(Role::Argument),
    }
}

pub(super) fn is_unsized(ty: &Type) -> bool {
    matches!(ty, Type::Slice(_)) || syntax::is_named(ty, "str") || syntax::is_named(ty, "Path")
}

fn owner_of(referent: &Type) -> Type {
    if let Type::Slice(syn::TypeSlice { elem, .. }) = referent {
        // `ToOwned` would ask for `Clone`.
        parse_quote_spanned!(syntax::at(referent)=> _elicit::Vec<#elem>)
    } else if is_unsized(referent) {
        parse_quote_spanned!(referent.span()=> <#referent as _elicit::ToOwned>::Owned)
    } else {
        referent.clone()
    }
}
