use elicit_runtime::{Interview, elicit};

#[elicit(tool, confirm = "Sure?")]
async fn chat(_: &Interview) {}

fn main() {}
