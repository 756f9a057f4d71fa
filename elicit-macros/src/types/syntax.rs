//! Tells what can be told of a type from the way that it is written.

use syn::{Attribute, GenericArgument, PathArguments, Type};

use crate::options::argument_of;

const PLAIN: [&str; 17] = [
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize", "f32",
    "f64", "bool", "char", "String",
];

const STANDARD: [&str; 11] = [
    "Option", "Vec", "Box", "Arc", "HashMap", "BTreeMap", "HashSet", "BTreeSet", "VecDeque",
    "PathBuf", "Duration",
];

/// Whether the type is written as a number, a `bool`, a `char` or a `String`.
pub(super) fn is_plain(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_plain(&group.elem),
        Type::Path(ty) => PLAIN.iter().any(|plain| ty.path.is_ident(plain)),
        _ => false,
    }
}

/// Whether the type is written with the standard library's common names alone.
pub(crate) fn is_standard(ty: &Type) -> bool {
    let last = match ty {
        Type::Group(group) => return is_standard(&group.elem),
        Type::Array(array) => return is_standard(&array.elem),
        Type::Tuple(tuple) => return tuple.elems.iter().all(is_standard),
        Type::Path(ty) => ty.path.segments.last(),
        _ => None,
    };
    let last = last.filter(|last| PLAIN.iter().chain(&STANDARD).any(|name| last.ident == name));
    last.is_some_and(|last| match &last.arguments {
        PathArguments::AngleBracketed(list) => list
            .args
            .iter()
            .all(|argument| matches!(argument, GenericArgument::Type(inner) if is_standard(inner))),
        _ => true,
    })
}

/// The `T` of a type that is written as `T` in any number of `Option`s.
pub(super) fn without_options(mut ty: &Type) -> &Type {
    while let Some(content) = argument_of("Option", ty) {
        ty = content;
    }
    ty
}

pub(super) fn has_non_exhaustive(attrs: &[Attribute]) -> bool {
    attrs
        .iter()
        .any(|attr| attr.path().is_ident("non_exhaustive"))
}

/// A path as people write it, without its generic arguments.
pub(super) fn path_text(path: &syn::Path) -> String {
    let names: Vec<_> = path
        .segments
        .iter()
        .map(|part| part.ident.to_string())
        .collect();
    names.join("::")
}
