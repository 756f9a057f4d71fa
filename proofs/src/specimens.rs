//! One type for each kind of harness, with the widths and spellings that the examples lack.

use elicit_runtime::{Established, elicit};

/// A choice with labels of its own, serde's names, and a variant that is never offered.
#[elicit]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    /// Goes by serde's name, or by an alias.
    #[serde(alias = "gratis")]
    Free,
    /// Has a label.
    #[elicit(label = "Pro, $25")]
    Pro,
    /// Has a label that is not ASCII.
    #[elicit(label = "Café")]
    SmallBusiness,
    /// Is not offered.
    #[elicit(skip)]
    Internal,
}

/// A range over a domain that can be executed whole.
#[elicit(range = 1024..=65535)]
pub struct Port(u16);

/// A range over one that cannot.
#[elicit(range = 1..=9_007_199_254_740_993)]
pub struct Cents(u64);

/// A half-open range of the widest signed type.
#[elicit(range = -100_000_000_000_000_000_000..100_000_000_000_000_000_000)]
pub struct Offset(i128);

/// A range of floats, which NaN is outside.
#[elicit(range = 0.0..1.0)]
pub struct Ratio(f64);

/// A range of floats with one end.
#[elicit(range = -273.15..)]
pub struct Celsius(f32);

/// A length and a pattern.
#[elicit(len = 2..=12, pattern = "^[a-z][a-z0-9-]*$")]
pub struct Slug(String);

/// A wrapper with no constraint.
#[elicit(newtype)]
pub struct Serial(u64);

/// A mirror of an enum.
#[elicit(remote = std::net::Shutdown)]
pub enum Shutdown {
    /// No more reading.
    Read,
    /// No more writing.
    Write,
    /// Neither.
    Both,
}

/// A mirror of a struct.
#[elicit(remote = std::ops::Range<u8>)]
pub struct Span {
    start: u8,
    end: u8,
}

/// Constraints and defaults on fields, and parts that occur twice.
#[elicit]
pub struct Quota {
    /// Has a default.
    #[elicit(range = 1..=16, default = 2)]
    pub replicas: u8,
    /// Is wide and optional.
    #[elicit(range = 4096..)]
    pub bytes: Option<u64>,
    /// Narrows its type's own range.
    #[elicit(range = ..=9000)]
    pub port: Port,
    /// Holds the same type again.
    #[elicit(len = ..=3)]
    pub spare_ports: Vec<Port>,
    /// Holds a choice.
    pub tier: Tier,
}

/// A range beside a text that is longer than any name.
#[elicit]
pub struct Signed {
    /// Is what the harness varies.
    #[elicit(range = 1..)]
    pub version: u8,
    /// Is built at its least length.
    #[elicit(len = 40)]
    pub digest: String,
}

/// Constraints inside variants.
#[elicit]
pub enum Contact {
    /// Has a format.
    Mail(#[elicit(format = "email")] String),
    /// Has a function of its own.
    Pager {
        /// Must be even.
        #[elicit(range = 10.., validate = even)]
        number: u8,
    },
}

fn even(number: &u8) -> Result<(), &'static str> {
    number.is_multiple_of(2).then_some(()).ok_or("is odd")
}

/// The order is paid for.
#[elicit(
    prop,
    kani = "paid/kani.rs",
    verus = "paid/verus.rs",
    creusot = "paid/creusot.rs"
)]
pub struct Paid;

/// Takes a payment, and gives the change.
pub fn pay(price: u32, cents: u32) -> Option<(u32, Established<Paid>)> {
    Some((cents.checked_sub(price)?, Paid::established()))
}

/// The order has left.
#[elicit(prop)]
pub struct Shipped;
