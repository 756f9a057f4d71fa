//! Takes apart and rewrites the types in a signature, which a macro knows only by their spelling.

use std::mem::replace;

use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericArgument, Lifetime, PathArguments, PathSegment, Type, parse_quote, parse_quote_spanned,
};

use super::syntax::at;
use crate::options::argument_of;

/// The type inside any parentheses, and the invisible ones of `macro_rules!`.
pub(super) fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The `C<D>` of `a::b::C<D>`.
pub(super) fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match bare(ty) {
        Type::Path(ty) => ty.path.segments.last(),
        _ => None,
    }
}

/// Whether the last segment of a type's path is `name`.
pub(super) fn is_named(ty: &Type, name: &str) -> bool {
    last_segment(ty).is_some_and(|last| last.ident == name)
}

/// The `T` of `&T`.
pub(super) fn referent(ty: &Type) -> Option<&Type> {
    match bare(ty) {
        Type::Reference(reference) if reference.mutability.is_none() => Some(bare(&reference.elem)),
        _ => None,
    }
}

/// The `T` of `Option<&T>`.
pub(super) fn optional_referent(ty: &Type) -> Option<&Type> {
    referent(argument_of("Option", ty)?)
}

pub(super) fn is_mutable_reference(ty: &Type) -> bool {
    matches!(bare(ty), Type::Reference(reference) if reference.mutability.is_some())
}

pub(super) fn is_unsized(ty: &Type) -> bool {
    matches!(ty, Type::Slice(_)) || is_named(ty, "str") || is_named(ty, "Path")
}

/// The type that a reference to `borrowed` can borrow from, such as a `String` for a `str`.
pub(super) fn owner_of(borrowed: &Type) -> Type {
    // For a slice, `ToOwned` would ask that its items have `Clone`.
    if is_unsized(borrowed) && !matches!(borrowed, Type::Slice(_)) {
        return parse_quote_spanned!(borrowed.span()=> <#borrowed as _elicit::ToOwned>::Owned);
    }
    slice_as_vec(borrowed)
}

/// `Vec<T>` for `[T]`, and any other type as it is.
pub(super) fn slice_as_vec(ty: &Type) -> Type {
    let Type::Slice(slice) = ty else {
        return ty.clone();
    };
    let item = &slice.elem;
    parse_quote_spanned!(at(ty)=> _elicit::Vec<#item>)
}

/// The types between the brackets of anything that is called `Result`.
pub(super) fn result_arguments(ty: &Type) -> Vec<&Type> {
    let mut types = Vec::new();
    if let Some(last) = last_segment(ty)
        && last.ident == "Result"
        && let PathArguments::AngleBracketed(list) = &last.arguments
    {
        for argument in &list.args {
            if let GenericArgument::Type(ty) = argument {
                types.push(ty);
            }
        }
    }
    types
}

/// The `T` of `Result<T, E>`, and any other type as it is.
pub(super) fn success_of(ty: &Type) -> &Type {
    result_arguments(ty).first().unwrap_or(&ty)
}

/// The types between the brackets at the end of a path.
pub(super) fn arguments_mut(ty: &mut Type) -> Vec<&mut Type> {
    let mut types = Vec::new();
    if let Type::Path(ty) = ty
        && let Some(last) = ty.path.segments.last_mut()
        && let PathArguments::AngleBracketed(list) = &mut last.arguments
    {
        for argument in &mut list.args {
            if let GenericArgument::Type(ty) = argument {
                types.push(ty);
            }
        }
    }
    types
}

/// The type as it can be written outside its signature: without the function's own lifetimes, and
/// with `String` for any `impl Trait`.
pub(super) fn nameable(ty: &Type) -> Type {
    let mut ty = ty.clone();
    Eraser::default().visit_type_mut(&mut ty);
    ty
}

/// Each `impl Trait` in a type.
pub(super) fn opaque_parts(ty: &Type) -> Vec<Type> {
    let mut eraser = Eraser::default();
    eraser.visit_type_mut(&mut ty.clone());
    eraser.opaque_parts
}

/// Replaces the parts of a type that mean something only in its signature.
#[derive(Default)]
struct Eraser {
    opaque_parts: Vec<Type>,
}

impl VisitMut for Eraser {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident != "static" {
            *lifetime = Lifetime::new("'_", lifetime.span());
        }
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::ImplTrait(_) = ty {
            let opaque = replace(ty, parse_quote!(_elicit::String));
            self.opaque_parts.push(opaque);
        } else {
            visit_mut::visit_type_mut(self, ty);
        }
    }
}

/// The type with a `Box` for each reference, which serde writes alike and which can have a shape.
pub(super) fn unborrowed(ty: &Type) -> Type {
    struct Boxer;

    impl VisitMut for Boxer {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            visit_mut::visit_type_mut(self, ty);
            if let Type::Reference(syn::TypeReference { elem, .. }) = ty {
                *ty = parse_quote!(_elicit::Box<#elem>);
            }
        }
    }

    let mut ty = ty.clone();
    Boxer.visit_type_mut(&mut ty);
    ty
}
