use elicit_runtime::{Interview, elicit};

#[elicit(tool)]
async fn close(#[elicit(take)] _count: u32, _interview: &Interview) {}

fn main() {}
