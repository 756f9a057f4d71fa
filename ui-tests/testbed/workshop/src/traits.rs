//! Factories, of the standard library's traits and of this crate's own.

use std::ops::{Add, Range};

use elicit_runtime::{Handle, elicit};

use crate::foreign::Version;
use crate::orders::Ordering;

/// Reads text.
#[elicit(factory = std::str::FromStr)]
pub trait Parsing {
    /// Read one.
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

/// Starts from nothing.
#[elicit(factory = Default)]
pub trait Defaulting {
    /// Give the default.
    fn default() -> Self;
}

/// Adds, by a trait that is imported.
#[elicit(factory = Add<Right>)]
pub trait Adding<Right> {
    /// Add.
    fn add(self, right: Right) -> Self::Output;
}

/// Steps through what a handle holds.
#[elicit(factory = Iterator)]
pub trait Stepping {
    /// Take a step.
    fn next(#[elicit(handle)] &mut self) -> Option<Self::Item>;
    /// Take them all. The real method is generic.
    fn collect(#[elicit(take)] self) -> Vec<Self::Item>;
}

/// Start counting.
#[elicit(tool)]
pub fn count_to(end: u8) -> Handle<Range<u8>> {
    Handle::new(0..end)
}

/// An error without `Display`.
#[derive(Debug)]
pub struct Empty;

impl From<Empty> for String {
    fn from(Empty: Empty) -> Self {
        "there is none".to_owned()
    }
}

pub use shelf::{Sorting, SortingTools};

mod shelf {
    use super::{Empty, Ordering, Version};

    /// Looks through versions.
    #[elicit_runtime::elicit(factory, path = crate::traits::Sorting, type_map(versions::Version => Version, std::cmp::Ordering => Ordering, Empty => String, char => u32))]
    pub trait Sorting {
        /// Give the latest.
        fn latest(
            all: &[versions::Version],
            extra: Option<&versions::Version>,
        ) -> Result<versions::Version, Empty> {
            all.iter().chain(extra).max().cloned().ok_or(Empty)
        }

        /// Say what was given.
        fn echo(pair: (Box<std::cmp::Ordering>, u8), mark: &char) -> impl Future<Output = String> {
            async move { format!("{pair:?} {mark}") }
        }
    }
}

/// Never crosses the wire.
#[derive(Debug)]
pub struct Shelf;

impl Sorting for Shelf {}
