//! A tool as the macro understands it, and which of its parameters can see which.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{FnArg, ReturnType, Signature, Type, parse_quote};

use super::factory::Method;
use super::options::ToolOptions;
use super::param::{Param, Role};
use super::scope::{self, Reader};
use super::syntax::Function;
use super::ty::nameable;
use super::{names, verify};
use crate::docs;
use crate::errors::Errors;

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

impl<'a> Tool<'a> {
    /// Reads a function, and takes off it the attributes that only this macro understands.
    pub(super) fn new(
        function: &mut Function,
        options: ToolOptions,
        owner: Owner<'a>,
        errors: &mut Errors,
    ) -> Self {
        let mut params = Vec::new();
        for (index, input) in function.sig.inputs.iter_mut().enumerate() {
            params.push(match input {
                FnArg::Typed(typed) => Param::typed(typed, index, errors),
                FnArg::Receiver(receiver) => Param::receiver(receiver, owner, errors),
            });
        }
        let returns = match &function.sig.output {
            ReturnType::Type(_, ty) => nameable(ty),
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
        tool.allow_unused_in(function);
        tool
    }

    /// Keeps the compiler from calling a parameter unused if only an option reads it.
    fn allow_unused_in(&self, function: &mut Function) {
        let in_body = scope::words(function.body.to_token_stream());
        for (input, param) in function.sig.inputs.iter_mut().zip(&self.params) {
            if let FnArg::Typed(typed) = input
                && scope::is_read_by_an_option(self, param)
                && !in_body.iter().any(|word| param.is_called(word))
            {
                typed.attrs.push(parse_quote!(#[allow(unused_variables)]));
            }
        }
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
        match self.options.name.as_deref() {
            Some(name) => name.value(),
            None => self.sig.ident.unraw().to_string(),
        }
    }

    pub(super) fn has_approval(&self) -> bool {
        self.options.confirm.is_some() || self.has(Role::Approval)
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.params.iter().any(|param| param.role == role)
    }

    pub(super) fn with_role(&self, role: Role) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(move |param| param.role == role)
    }

    /// The parameters that the options of the one at `index` can see.
    pub(super) fn visible_to(&self, index: usize) -> Vec<&Param> {
        if self.params[index].role == Role::Approval {
            return self.visible_to_approval();
        }
        let (earlier, later) = self.params.split_at(index);
        let mut visible: Vec<_> = earlier.iter().filter(|param| param.is_readable()).collect();
        visible.extend(later.iter().filter(|param| param.is_ambient()));
        visible
    }

    /// An approval comes last wherever it is declared, so it sees all parameters.
    pub(super) fn visible_to_approval(&self) -> Vec<&Param> {
        let readable = self.params.iter().filter(|param| param.is_readable());
        readable.collect()
    }
}
