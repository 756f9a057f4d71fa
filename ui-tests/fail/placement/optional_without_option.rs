use elicit_runtime::elicit;

#[elicit(tool)]
fn close(#[elicit(ask, optional)] _reason: String) {}

fn main() {}
