//! The parameters that stand for a handle's value: `handle`, `take` and `Handles<T>`.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use super::model::{Param, Role, Tool};
use super::options::ParamOptions;
use super::syntax::{self, is_named};
use crate::errors::Errors;
use crate::options::argument_of;

/// What a tool does with the value behind a handle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Shared,
    Mutable,
    Taken,
}

pub(super) fn role(options: &ParamOptions, ty: &Type) -> Option<Role> {
    let access = match syntax::bare(ty) {
        _ if options.take.is_some() => Access::Taken,
        _ if options.handle.is_none() => return argument_of("Handles", ty).map(|_| Role::Handles),
        Type::Reference(reference) if reference.mutability.is_some() => Access::Mutable,
        _ => Access::Shared,
    };
    Some(Role::Handle(access))
}

impl Param {
    /// The type of the value behind the handle, or behind each of the handles.
    pub(super) fn held(&self) -> Type {
        let ty = match syntax::bare(&self.ty) {
            Type::Reference(reference) => &reference.elem,
            ty if self.role == Role::Handles => argument_of("Handles", ty).unwrap_or(ty),
            ty => ty,
        };
        syntax::nameable(ty).0
    }
}

/// What the tool's definition says of the parameter, beside its being an argument.
pub(super) fn declare(param: &Param) -> TokenStream {
    let (name, ty) = (&param.name, param.held());
    match param.role {
        Role::Handle(Access::Mutable) => quote!(.changes(#name)),
        Role::Handle(Access::Taken) => quote!(.takes(#name)),
        Role::Handles => quote_spanned!(ty.span()=> .lists::<#ty>()),
        _ => TokenStream::new(),
    }
}

/// The expression that finds the value. It consumes nothing.
pub(super) fn resolve(param: &Param, round: &Ident) -> TokenStream {
    let (name, ty) = (&param.name, param.held());
    match param.role {
        Role::Handles => quote_spanned!(ty.span()=> #round.handles::<#ty>()?),
        Role::Handle(Access::Shared) => {
            quote_spanned!(syntax::at(&ty)=> _elicit::Probe::<_elicit::Handle<#ty>>::NEW.read(&#round, #name)?)
        }
        _ => quote_spanned!(ty.span()=> #round.claim::<#ty>(#name)?),
    }
}

/// What is passed to the function. This is where a take happens.
pub(super) fn passed(local: &Ident, access: Access) -> TokenStream {
    match access {
        Access::Shared => quote!(&*#local),
        Access::Mutable => quote!(&mut *#local),
        Access::Taken => quote!(_elicit::Claim::take(#local)),
    }
}

/// What is wrong with the type of a parameter marked `handle` or `take`.
pub(super) fn mistake(param: &Param) -> Option<&'static str> {
    let Role::Handle(access) = param.role else {
        return None;
    };
    let is_reference = matches!(syntax::bare(&param.ty), Type::Reference(_));
    let held = param.held();
    let wraps = argument_of("Handle", &held).is_some() || is_named(&held, "AnyHandle");
    Some(match access {
        Access::Taken if wraps => {
            "`take` gives the value itself; write `T` in place of `Handle<T>`"
        }
        Access::Taken if is_reference => {
            "`take` gives the value itself; remove the `&`, or write `handle` to borrow"
        }
        _ if wraps && access == Access::Mutable => {
            "`handle` lends the value itself; write `&mut T`"
        }
        _ if wraps => "a `Handle<T>` needs no option; remove `handle`, or write `&T`",
        Access::Shared if !is_reference => {
            "`handle` lends the value; write `&T` or `&mut T`, or `take` to consume it"
        }
        _ => return None,
    })
}

pub(super) fn verify(tool: &Tool<'_>, errors: &mut Errors) {
    let take = tool
        .params
        .iter()
        .find_map(|param| param.options.take.as_ref());
    if let (Some(take), Some(_)) = (take, tool.with_role(Role::Interview).next()) {
        errors.at(
            &take.key,
            "an interview's body may run again, and the handle would be gone by then; use `ask` parameters instead",
        );
    }
}
