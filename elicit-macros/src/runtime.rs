//! Says where an expansion finds `elicit-runtime`.

use syn::{Path, parse_quote};

/// The `crate` option if there is one, and otherwise the crate's own name.
pub(crate) fn path(option: Option<&Path>) -> Path {
    match option {
        Some(path) => path.clone(),
        None => parse_quote!(::elicit_runtime),
    }
}
