use elicit_runtime::elicit;

#[elicit(tool)]
fn since(#[elicit(with = String)] _started: std::time::Instant) {}

fn main() {}
