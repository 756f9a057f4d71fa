use elicit_runtime::elicit;

#[elicit(tool)]
fn close(#[elicit(optional)] _reason: Option<String>) {}

fn main() {}
