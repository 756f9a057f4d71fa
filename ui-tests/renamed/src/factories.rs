//! Factories, among the same names.

use ask::{Handle, Toolset, elicit};

shadow!(Result Option Some None Ok Err Vec Box Default From Into ToOwned Tool Send Sync Plugin);

/// A trait of the crate's own.
#[elicit(factory, type_map(char => u32), crate = ask)]
pub trait Alphabet: Sized {
    /// Proxies in both directions.
    fn after(
        &self,
        letters: &[char],
        skip: core::option::Option<&char>,
    ) -> core::result::Result<std::vec::Vec<(char, u8)>, String>;

    /// A value that stays on the server.
    fn open() -> Handle<Self>;

    /// A change to that value.
    fn extend(#[elicit(handle)] &mut self, letter: char);

    /// A future, and a body.
    #[elicit(confirm = "Forget {reason}?")]
    fn forget(reason: &str) -> impl Future<Output = usize> + core::marker::Send {
        core::future::ready(reason.len())
    }
}

#[elicit(factory = core::ops::Add<R>, read_only, crate = ask)]
trait Adding<R> {
    fn add(self, right: R) -> Self::Output;
}

/// Keeps the private factory in use.
pub fn sums() -> Toolset {
    Adding::of::<u8, u8>("byte")
}
