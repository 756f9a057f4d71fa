use elicit_runtime::elicit;

#[elicit(tool)]
fn scale(#[elicit(check = *replicas > 0)] replicas: u8) {}

fn main() {}
