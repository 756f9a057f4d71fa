use elicit_runtime::{Handle, elicit};

#[elicit(tool)]
fn wrapped(#[elicit(take)] _list: Handle<Vec<u8>>) {}

fn main() {}
