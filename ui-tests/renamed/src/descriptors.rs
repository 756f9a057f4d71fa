//! Each form of `emit`, on descriptors.

use ask::literal::Dependency;
use ask::{code, elicit};

shadow!(Result Option Ok Err Some None Box Vec Code Descriptor ToCodeLiteral);

/// A template.
#[elicit(descriptor = "map", emit = "Map::new({function}, {times})", crate = ask)]
#[elicit(needs = Dependency::version("map", "1"))]
pub struct Map {
    #[elicit(code)]
    function: String,
    times: u8,
}

/// A function, on a generic type.
#[elicit(descriptor = "once", emit = |once| code!("once({})", once.value), crate = ask)]
pub struct Once<T> {
    value: T,
}

/// The code of a variant's value.
#[elicit(descriptor = "step", emit, crate = ask)]
#[serde(tag = "kind")]
pub enum Step {
    /// The first.
    Map(Map),
    /// The second.
    Once(Once<u8>),
}
