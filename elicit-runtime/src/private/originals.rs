//! Decides whether a recovered program can name the original of a mirror or a wrapper.

use std::any::type_name;

use crate::value::literal::paths::{ItemPath, Origin, crate_of, is_standard};

/// The path of `T` as it is `written` at `origin`, if that starts with a crate that a program can
/// depend on. The macro cannot tell, since `a::B` may as well start with a module or an import.
pub fn original_path<T>(origin: Origin, written: &str) -> Option<ItemPath> {
    let first = crate_of(written);
    // Without the manifest's word, the path must start with the crate that declares the type.
    let is_crate = is_standard(first)
        || is_in_manifest(origin, first).unwrap_or(first == crate_of(type_name::<T>()));
    if !is_crate {
        return None;
    }
    Some(origin.foreign::<T>(written))
}

#[cfg(feature = "code")]
fn is_in_manifest(origin: Origin, name: &str) -> Option<bool> {
    crate::code::declared::is_declared(origin.directory?, name)
}

#[cfg(not(feature = "code"))]
fn is_in_manifest(_: Origin, _: &str) -> Option<bool> {
    None
}
