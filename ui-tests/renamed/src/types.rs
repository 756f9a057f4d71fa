//! Every form of a type, among names that an expansion might take for granted.

use ask::elicit;

shadow!(Result Option Some None Ok Err Vec Box Default From Into TryFrom Shape Field Variant Invalid);

fn even(number: &u64) -> core::result::Result<(), &'static str> {
    [*number]
        .iter()
        .all(|number| number % 2 == 0)
        .then_some(())
        .ok_or("is odd")
}

/// Has every option of a field.
#[elicit(requires = "a project", ensures = "it runs", spec(cost = "none"), crate = ask)]
pub struct Settings<T> {
    /// A number.
    #[elicit(range = 1..=16, default = 2, validate = |count| even(&u64::from(*count)))]
    pub replicas: u8,
    /// A text.
    #[elicit(title = "Host", prompt(terse = "Host?"), len = 1..=40, pattern = "^[a-z]", format = "hostname", default = "web", secret)]
    pub host: String,
    /// A proxy.
    #[elicit(with = core::option::Option<Order>)]
    pub order: core::option::Option<core::cmp::Ordering>,
    /// Not asked.
    #[elicit(skip)]
    pub extra: T,
    /// On its way out.
    #[deprecated]
    pub legacy: bool,
}

/// A choice.
#[elicit(crate = ask)]
pub enum Plan {
    /// The only one.
    #[elicit(label = "Free of charge")]
    Free,
}

/// An enum with data.
#[elicit(crate = ask)]
pub enum Auth {
    /// The only one.
    Token(#[elicit(len = 8..)] String, u8),
}

/// A mirror.
#[elicit(remote = core::cmp::Ordering, non_exhaustive, crate = ask)]
pub enum Order {
    /// The first.
    Less,
    /// The second.
    Equal,
    /// The last.
    Greater,
}

/// A mirrored struct.
#[elicit(remote = core::ops::Range<u8>, default, crate = ask)]
pub struct Upto {
    end: u8,
}

/// A mirror for input alone, whose build may fail.
#[elicit(remote = core::num::NonZero<u8>, try_build = |count| core::num::NonZero::try_from(count.0), input_only, crate = ask)]
pub struct Count(u8);

/// Proxies for a parameter and for the result.
#[elicit(tool, with = std::vec::Vec<Order>, crate = ask)]
pub fn rank(
    #[elicit(with = Count)] count: core::num::NonZero<u8>,
) -> std::vec::Vec<core::cmp::Ordering> {
    std::vec![count.get().cmp(&2)]
}

/// A refined newtype.
#[elicit(range = 1024..=65535, crate = ask)]
pub struct Port(u16);

/// A wrapper that travels as text.
#[elicit(newtype, forward(eq, hash, ord, debug, display, from_str), crate = ask)]
pub struct Address(std::sync::Arc<std::net::IpAddr>);

mod reexport {
    pub(super) use ask as runtime;
}

/// Reaches the runtime through a re-export.
#[elicit(crate = reexport::runtime)]
pub struct Explicit {
    /// Checked.
    #[elicit(range = 1..)]
    pub count: u8,
}
