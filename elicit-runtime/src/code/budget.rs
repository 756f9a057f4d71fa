//! Holds the code that one call has parsed to the server's limits.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use super::bad_code::BadCode;
use crate::limits::{LIMITS, Limits, PARSED_CODE};
use crate::value::shape::Fragment;

/// The limits of the current call, or the defaults outside a call.
fn limits() -> Limits {
    LIMITS.try_get().unwrap_or_default()
}

/// How deep the text of a `code` field may nest.
pub(crate) fn field_depth() -> usize {
    limits().depth
}

/// How deep code may nest once it is put together. A literal spends a few brackets on each level
/// of its value, and fragments are put inside others.
pub(crate) fn assembled_depth() -> usize {
    let depth = limits().depth.max(Limits::default().depth);
    depth.saturating_mul(4)
}

/// The longest code that is formatted once it is put together. Its syntax tree could take a
/// thousand times its size.
pub(crate) fn formatted_bytes() -> usize {
    limits().code_bytes.max(Limits::default().code_bytes)
}

/// Refuses more than `Limits::code_bytes`.
pub(crate) fn admit(bytes: usize) -> Result<(), BadCode> {
    let limit = limits().code_bytes;
    if bytes > limit {
        return Err(BadCode::TooLong { limit });
    }
    Ok(())
}

/// The `code` fields that one call has parsed.
#[derive(Default)]
struct Parsed {
    bytes: usize,
    /// A value may be deserialized several times, but its text is parsed and counted once.
    verdicts: HashMap<(Discriminant<Fragment>, String), Result<(), BadCode>>,
}

/// Gives the verdict of `parse` on the text of a `code` field, if the call may still parse that much.
pub(crate) fn parse_once(
    kind: Fragment,
    text: &str,
    parse: impl Fn() -> Result<(), BadCode>,
) -> Result<(), BadCode> {
    admit(text.len())?;
    let in_call = PARSED_CODE.try_with(|slot| {
        let slot = slot.get_or_init(|| Box::new(RefCell::new(Parsed::default())));
        let parsed = slot.downcast_ref::<RefCell<Parsed>>();
        let mut parsed = parsed
            .expect("only this module fills the slot")
            .borrow_mut();
        let key = (discriminant(&kind), text.to_owned());
        if let Some(verdict) = parsed.verdicts.get(&key) {
            return verdict.clone();
        }
        admit(parsed.bytes + text.len())?;
        parsed.bytes += text.len();
        let verdict = parse();
        parsed.verdicts.insert(key, verdict.clone());
        verdict
    });
    in_call.unwrap_or_else(|_outside_a_call| parse())
}
