//! Functions of plain values, given or asked for.

use std::collections::BTreeMap;
use std::path::Path;

use elicit_runtime::elicit;

use crate::note;

/// What a customer wants.
#[elicit]
#[derive(Debug)]
pub struct Order {
    /// Where it goes.
    pub address: Address,
    /// What is in it.
    pub lines: Vec<Line>,
    /// How it is wrapped.
    pub wrapping: Option<Wrapping>,
}

/// A place.
#[elicit]
#[derive(Debug)]
pub struct Address {
    /// The street and the number.
    pub street: String,
}

/// Some of one thing.
#[elicit]
#[derive(Debug)]
pub struct Line {
    /// The thing.
    pub item: String,
    /// How many.
    #[elicit(range = 1..=99, default = 1)]
    pub count: u8,
}

/// What goes around an order.
#[elicit]
#[derive(Debug)]
pub enum Wrapping {
    /// Brown paper.
    Plain,
    /// With a card.
    Gift {
        /// What the card says.
        card: String,
    },
}

/// A way in.
#[elicit]
#[derive(Debug)]
pub struct Login {
    /// Who.
    pub user: String,
    /// What only they know.
    #[elicit(secret)]
    pub password: String,
}

/// The standard `Ordering`, which is not serializable.
#[elicit(remote = std::cmp::Ordering)]
#[derive(Debug)]
pub enum Ordering {
    /// Before.
    Less,
    /// With.
    Equal,
    /// After.
    Greater,
}

/// Place an order.
#[elicit(tool, confirm = "Send it to {order.address.street}?")]
pub async fn place(file: &Path, #[elicit(ask)] order: Order) -> Result<usize, String> {
    if order.lines.is_empty() {
        return Err("the order is empty".to_owned());
    }
    note(file, format_args!("{order:?}")).map_err(|error| error.to_string())?;
    Ok(order.lines.len())
}

/// Write a label.
#[elicit(tool)]
pub fn label(
    file: &Path,
    r#type: Option<&str>,
    to: Option<&Address>,
    sizes: &[i64],
    _marks: BTreeMap<char, f32>,
    #[elicit(with = Ordering)] rank: std::cmp::Ordering,
) -> std::io::Result<()> {
    note(
        file,
        format_args!("{type:?} {to:?} {sizes:?} {_marks:?} {rank:?}"),
    )
}

/// Move to another address.
#[elicit(tool)]
pub fn relocate(
    #[elicit(flatten)] from: Address,
    #[elicit(ask, prefill = Address { street: from.street.to_uppercase() })] to: Address,
) -> String {
    format!("{} to {}", from.street, to.street)
}

/// Sign in.
#[elicit(tool)]
pub fn sign_in(file: &Path, login: Login, #[elicit(secret)] pin: u32) -> std::io::Result<()> {
    note(file, format_args!("{login:?} {pin}"))
}

#[elicit(methods = "address")]
impl Address {
    /// The workshop's own.
    pub fn home() -> Self {
        Self {
            street: "Mill Lane 1".to_owned(),
        }
    }

    /// The street, loudly.
    pub fn shout(&self) -> String {
        self.street.to_uppercase()
    }
}

pub use counter::total;

mod counter {
    /// Add up.
    #[elicit_runtime::elicit(tool, path = crate::orders::total)]
    pub fn total(counts: Vec<u8>) -> u32 {
        counts.into_iter().map(u32::from).sum()
    }
}
