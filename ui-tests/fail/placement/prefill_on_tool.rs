use elicit_runtime::elicit;

#[elicit(tool, prefill = 1)]
fn scale(#[elicit(ask)] _replicas: u8) {}

fn main() {}
